//! One page with its server, and the browser that shows it. It plays one game at a time.

use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use std::{io, thread};

use retake_format::suite::Suite;

use super::program::Program;
use super::server::Server;
use super::visit::{End, Visit};
use crate::launch::Ending;
use crate::launch::display::VirtualDisplay;
use crate::launch::scratch::Scratch;
use crate::launch::supervisor::{TICK, is_cancelled};
use crate::outcome::last_lines;
use crate::platform::ProcessTree;
use crate::text::show_path;

/// A page that is free takes a game at once.
const STUCK_PAGE: Duration = Duration::from_secs(5);

/// Of a browser that has ended, this much is shown.
const LAST_WORDS: u64 = 1000;

pub(in crate::launch) struct Seat {
    server: Server,
    /// `None` where a person opens the page. It ends before its folder is removed.
    browser: Option<(ProcessTree, Scratch)>,
}

impl Seat {
    pub(super) fn open(program: Option<&Program>, display: &VirtualDisplay) -> io::Result<Self> {
        let server = Server::open()?;
        let Some(program) = program else {
            let (address, port) = (server.address(), server.port());
            say_aside!(
                "\nOpen this address in a browser, and keep the page in view:\n    {address}\n\
                 For a phone, forward the port first. On Android:\n    adb reverse tcp:{port} tcp:{port}"
            );
            return Ok(Self { server, browser: None });
        };
        let (scratch, name) = (Scratch::new()?, show_path(program.path()));
        let mut command = program.command(&scratch.folder(), &server.one_time_address()?)?;
        scratch.isolate(&mut command, &Suite::default())?;
        command.stdin(Stdio::null());
        if program.is_firefox() {
            // It has WebGL only where there is a display, though it opens no window. Most tests need none.
            let _ = display.provide(&mut command);
        }
        let (processes, mut browser) = ProcessTree::spawn(&mut command, &[scratch.folder()])
            .map_err(|error| io::Error::other(format!("{name}: {error}")))?;
        let (desk, output) = (server.desk.clone(), scratch.output_file());
        thread::Builder::new().spawn(move || {
            let status = browser.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
            let said = last_lines(&output, LAST_WORDS).unwrap_or_default().join("\n");
            desk.close(format!("{name} ended, with {status}\n{said}").trim_end().to_owned());
        })?;
        Ok(Self { server, browser: Some((processes, scratch)) })
    }

    /// A browser whose game was stopped may be stuck in it. A person's is never given up, since only that page can play.
    pub(super) fn is_usable(&self) -> bool {
        self.browser.is_none() || !(self.server.desk.is_closed() || self.may_be_stuck())
    }

    fn may_be_stuck(&self) -> bool {
        self.server.desk.visit().is_some_and(|visit| visit.was_killed())
    }

    /// Waits until the page is about to call the game's `main`, so that no test's time holds the browser's start.
    pub(in crate::launch) fn begin(
        &self,
        visit: &Arc<Visit>,
        limit: Duration,
        cancel: Option<&AtomicBool>,
    ) -> Result<(), Ending> {
        let (started, mut may_be_stuck) = (Instant::now(), self.may_be_stuck());
        self.server.desk.post(visit);
        while visit.wait_for_page(TICK) {
            if may_be_stuck && started.elapsed() > STUCK_PAGE {
                may_be_stuck = false;
                say_aside!(
                    "\nThe page is stuck in the last game. Close it, and open this again:\n    {}",
                    self.server.address()
                );
            }
            let ending = if is_cancelled(cancel) {
                Ending::Interrupted
            } else if self.browser.is_some() && started.elapsed() > limit {
                Ending::CannotStart(format!(
                    "the browser did not load it within {limit:?}; if it is only slow, raise --connect-timeout"
                ))
            } else {
                continue;
            };
            visit.end(End::Killed);
            return Err(ending);
        }
        match visit.crash() {
            Some(reason) if !visit.has_begun() => Err(Ending::CannotStart(reason)),
            _ => Ok(()),
        }
    }
}
