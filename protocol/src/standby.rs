//! A game that has built its plugins can *stand by*: it then plays no test itself, but makes a copy of its process for
//! each test that opens alike. One copy runs at a time, and all use the link that the game has opened.
//!
//! The game sends [`Report::StandsBy`](crate::Report::StandsBy), and gets [`Command::Resume`](crate::Command::Resume) or
//! else plays as usual. Its first copy plays the first request. It then makes one for each further request.

use std::time::Duration;

use retake_format::model::{Action, Level, Settings};

use crate::{Job, Request};

/// All of a request that the hooks may go by until the game's plugins are built.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the others are as in a request")]
pub struct Opening {
    /// Those that the game can notice.
    pub settings: Settings,
    pub job: Job,
    pub is_peer: bool,
    pub renderer: bool,
    pub renders_every_frame: bool,
    pub render_world: bool,
    pub display: bool,
    pub threads: bool,
    pub slow_reads: Option<Duration>,
    pub allowed_logs: Vec<String>,
    /// The finest level of the log that anything asks about, if anything does.
    pub checked_log: Option<Level>,
    /// Whether entities are to have the same ids with and without a window.
    pub aligns_ids: bool,
}

impl Request {
    /// The replay may be an outline.
    pub fn opening(&self) -> Opening {
        let actions = || self.replay.events().map(|event| &event.action);
        let checked = actions().filter_map(|action| match action {
            Action::CheckLog(check) => Some(check.level.unwrap_or(Level::Debug)),
            _ => None,
        });
        let mut settings = self.replay.settings.for_same_game();
        self.screen.apply_to(&mut settings);
        Opening {
            settings,
            job: self.job.clone(),
            is_peer: self.is_peer,
            renderer: self.renderer,
            renders_every_frame: self.renders_every_frame,
            render_world: self.render_world,
            display: self.display,
            threads: self.threads,
            slow_reads: self.probe.slow_reads,
            allowed_logs: self.allowed_logs.clone(),
            checked_log: checked.chain(self.fail_on_log).min().map(|level| level.min(Level::Info)),
            // The stored checksums of a replay with no baseline may depend on the ids that it has had.
            aligns_ids: self.job == Job::Record
                || actions().any(|action| matches!(action, Action::Baseline(_))),
        }
    }
}

/// Ends the reports of a copy. It is a piece and no message, since the copy may have died in the middle of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CopyEnd {
    /// As `waitpid` gives it.
    pub status: i32,
    /// Whether no process is left of it, so that another copy can follow.
    pub is_clean: bool,
}

impl CopyEnd {
    /// The pieces of messages are led by 0 or 1.
    const LEAD: u8 = 2;

    /// What is sent.
    pub fn to_piece(self) -> Vec<u8> {
        [&[Self::LEAD, self.is_clean.into()], &self.status.to_le_bytes()[..]].concat()
    }

    /// `None` for a piece of a message.
    pub fn of_piece(piece: &[u8]) -> Option<Self> {
        let [Self::LEAD, is_clean, status @ ..] = piece else { return None };
        Some(Self { status: i32::from_le_bytes(status.try_into().ok()?), is_clean: *is_clean != 0 })
    }
}
