//! One page with its server, and the browser that shows it. It plays one game at a time.

use std::process::Stdio;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, thread};

use retake_format::suite::Suite;

use super::game::{End, WebGame};
use super::installed::folder_of_snap;
use super::program::Program;
use super::server::Server;
use crate::base::interrupt;
use crate::base::platform::ProcessTree;
use crate::base::text::show_path;
use crate::game::display::VirtualDisplay;
use crate::game::ending::Ending;
use crate::game::output::last_lines;
use crate::game::scratch::Scratch;
use crate::game::watchdog::TICK;

/// A page that is free takes a game at once.
const STUCK_PAGE: Duration = Duration::from_secs(5);

/// Of a browser that has ended, this much is shown.
const LAST_WORDS: u64 = 1000;

pub(crate) struct Tab {
    server: Server,
    /// `None` where a person opens the page. It ends before its folder is removed.
    browser: Option<(ProcessTree, Scratch)>,
}

impl Tab {
    pub(super) fn open(program: Option<&Program>, display: &VirtualDisplay) -> io::Result<Self> {
        let server = Server::open()?;
        let Some(program) = program else { return Ok(Self { server, browser: None }) };
        let scratch =
            folder_of_snap(program.path()).map_or_else(Scratch::new, |folder| Scratch::within(&folder))?;
        let name = show_path(program.path());
        let mut command = program.command(&scratch.folder(), &server.one_time_address()?)?;
        scratch.isolate(&mut command, &Suite::default())?;
        scratch.take_output(&mut command)?;
        command.stdin(Stdio::null());
        if program.is_firefox() {
            // It has WebGL only where there is a display, though it opens no window. Most tests need none.
            let _ = display.provide(&mut command);
        }
        let (processes, mut browser) = ProcessTree::spawn(&mut command, &[scratch.folder()])
            .map_err(|error| io::Error::other(format!("{name}: {error}")))?;
        let (mailbox, output) = (server.mailbox.clone(), scratch.output_file());
        thread::Builder::new().spawn(move || {
            let status = browser.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
            let said = last_lines(&output, LAST_WORDS).unwrap_or_default().join("\n");
            mailbox.close(format!("{name} ended, with {status}\n{said}").trim_end().to_owned());
        })?;
        Ok(Self { server, browser: Some((processes, scratch)) })
    }

    /// Fails if the browser ends before it shows the page. It gives up waiting after `limit`, or at Ctrl-C.
    pub(super) fn wait_for_page(&self, limit: Duration) -> io::Result<()> {
        let began = Instant::now();
        while began.elapsed() < limit
            && !interrupt::requested()
            && !self.server.mailbox.has_page(TICK).map_err(io::Error::other)?
        {}
        Ok(())
    }

    /// A browser whose game was stopped may be stuck in it. A person's is never given up, since only that page can play.
    pub(super) fn is_usable(&self) -> bool {
        self.browser.is_none() || !(self.server.mailbox.is_closed() || self.may_be_stuck())
    }

    fn may_be_stuck(&self) -> bool {
        self.server.mailbox.game().is_some_and(|game| game.was_killed())
    }

    /// Has the page load a game. A person has all the time that they need, and a browser has `limit`.
    pub(crate) fn load(&self, game: Arc<WebGame>, limit: Duration) -> Loading {
        let (address, port) = (self.server.address(), self.server.port());
        let is_new_to_person = self.browser.is_none() && self.server.mailbox.game().is_none();
        let notice = match self.may_be_stuck() {
            true => Some((STUCK_PAGE, PageNotice::Stuck { address })),
            false => is_new_to_person.then_some((Duration::ZERO, PageNotice::Open { address, port })),
        };
        self.server.mailbox.post(&game);
        Loading { game, since: Instant::now(), limit: self.browser.is_some().then_some(limit), notice }
    }
}

/// What a person who opens the page has to do.
#[derive(Debug)]
pub(crate) enum PageNotice {
    Open {
        address: String,
        port: u16,
    },
    /// It is stuck in the last game, and must be opened again.
    Stuck {
        address: String,
    },
}

/// A game until its page is about to call its `main`.
pub(crate) struct Loading {
    game: Arc<WebGame>,
    since: Instant,
    limit: Option<Duration>,
    /// With how long to wait before it is given.
    notice: Option<(Duration, PageNotice)>,
}

pub(crate) enum Load {
    Pending(Option<PageNotice>),
    Begun(Arc<WebGame>),
    Failed(Ending),
}

impl Loading {
    /// Waits for one tick at most.
    pub(crate) fn poll(&mut self, is_cancelled: bool) -> Load {
        let waited = self.since.elapsed();
        if !self.game.wait_for_page(TICK) {
            let crash = self.game.crash().filter(|_| !self.game.has_begun());
            return crash.map_or_else(
                || Load::Begun(self.game.clone()),
                |reason| Load::Failed(Ending::CannotStart(reason)),
            );
        }
        match self.limit.filter(|limit| waited > *limit) {
            _ if is_cancelled => Load::Failed(Ending::Cancelled),
            Some(limit) => Load::Failed(Ending::CannotStart(format!(
                "the browser did not load it within {limit:?}; if it is only slow, raise --connect-timeout"
            ))),
            None => {
                Load::Pending(self.notice.take_if(|(after, _)| waited >= *after).map(|(_, notice)| notice))
            }
        }
    }
}

/// The page must not go on to play a game that nobody waits for.
impl Drop for Loading {
    fn drop(&mut self) {
        if self.game.is_waiting() {
            self.game.end(End::Killed);
        }
    }
}
