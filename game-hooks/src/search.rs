//! The game's part in a search: resting at checkpoints, and playing what the harness wants tried.
//!
//! [`retake_protocol::Searching`] tells how the processes take turns.

use retake_format::input::Input;
use retake_format::suite::Screen;
use retake_protocol::{Command, Report, SearchReport, Searching};

use crate::fork::{self, Fork, Original, Threads};
use crate::link::Link;
use crate::player::{Frame, Player};
use crate::record::buttons;
use crate::stage::Stage;

pub(crate) struct Searcher {
    searching: Searching,
    screen: Screen,
}

impl Searcher {
    pub(crate) fn new(searching: Searching, screen: Screen) -> Self {
        Self { searching, screen }
    }

    /// Leaves a checkpoint here if one is due. It comes back in the process that is to play on.
    pub(crate) fn before_frame(&mut self, player: &mut Player, link: &Link, threads: Threads) {
        let Searching::WhenAsked { checkpoint_every: every } = self.searching else { return };
        let is_due = every.is_some_and(|every| player.frame().is_multiple_of(every)) && !player.has_failed();
        if is_due || player.is_fresh() {
            (threads.keep)(&mut || {
                let original = match is_due.then(|| fork::original(threads.dispensable)) {
                    Some(Err(obstacle)) => {
                        link.send(&Report::Search(SearchReport::Unforkable(obstacle)));
                        None
                    }
                    original => original.and_then(Result::ok),
                };
                (original.is_some() || player.is_fresh())
                    && rest(player, link, original.as_ref(), self.screen)
            });
        }
        // Only a copy may end without a word, so the first process cannot become a checkpoint later.
        if !fork::is_copy() {
            self.searching = Searching::AtOnce;
        }
    }

    /// Names what a mouse button goes down on.
    pub(crate) fn see(&self, stage: &dyn Stage, player: &Player, number: u64, frame: &Frame, link: &Link) {
        let presses = frame.inputs.iter().any(|input| matches!(input, Input::Mouse(_, true)));
        if let Some(name) = player.pointer().filter(|_| presses).and_then(|at| buttons::under(stage, at)) {
            link.send(&Report::Search(SearchReport::Pressed(number, name)));
        }
    }
}

/// Says whether it has come back in a copy.
fn rest(player: &mut Player, link: &Link, original: Option<&Original>, screen: Screen) -> bool {
    let frame = player.frame();
    link.send(&Report::Search(SearchReport::Checkpoint(frame)));
    // A replay is under way at any checkpoint but the first.
    let (mut goes_on, mut successor, mut status) = (!player.is_fresh(), None, 0);
    loop {
        let mut is_stale = false;
        if goes_on {
            match original.and_then(fork::fork_and_wait) {
                Some(Fork::CopyHasEnded { status: ended, has_changed_files }) => {
                    (status, is_stale) = (ended, has_changed_files);
                }
                here => {
                    if let Some(successor) = successor {
                        player.hand_over(successor);
                    }
                    return here.is_some();
                }
            }
        }
        link.send(&Report::Search(SearchReport::Resting { frame, status }));
        let Some(Command::Try { mut replay, until }) = link.command(None).filter(|_| !is_stale) else {
            fork::leave(0)
        };
        screen.apply_to(&mut replay.settings);
        successor = Some(player.rehearse(*replay, until).unwrap_or_else(|| fork::leave(0)));
        goes_on = true;
    }
}
