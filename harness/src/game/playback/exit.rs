//! What the end of a game's process amounts to, beside what the game has reported.

use std::process::ExitStatus;

use retake_protocol::{Failure, Problem, Summary};

use super::{Panic, Playback};
use crate::base::platform::chosen_code;
use crate::game::ending::{Ending, ProcessFailure};
use crate::game::printed_error::PrintedError;

impl Playback {
    /// By Ctrl-C, or by the holder of its handle.
    pub(crate) fn was_cancelled(&self) -> bool {
        self.ending == Ending::Cancelled
    }

    /// Of a process that has ended by itself.
    pub(crate) fn exit_status(&self) -> Option<ExitStatus> {
        if let Ending::Exited(status) = self.ending { Some(status) } else { None }
    }

    /// Whether its `timeout` has run out.
    pub(crate) fn has_timed_out(&self) -> bool {
        matches!(self.ending, Ending::TimedOut(_))
    }

    /// What went wrong with the game's process, whatever its checks gave.
    pub(crate) fn process_failure(&self) -> Option<ProcessFailure> {
        if !self.peers.is_empty() {
            return self.failed_peer.as_ref().map(|(_, failure)| failure.clone());
        } else if let Some(panic) = self.panic.clone() {
            return Some(ProcessFailure::Panicked {
                message: panic.message,
                location: panic.location,
                frame: Some(panic.frame).filter(|frame| *frame > 0 || self.frame.is_some()),
            });
        }
        let (frame, game) = (self.frame, self.exe.clone());
        let (summary, error) = (self.final_summary(), self.printed_error.clone());
        if let (Ending::Exited(_), Some(reason)) = (&self.ending, self.crash_in_page.clone()) {
            return Some(ProcessFailure::CrashedInPage { reason, error, frame });
        }
        Some(match (self.ending.clone(), summary) {
            (Ending::Cancelled | Ending::OutlivedPanic, _) => return None,
            (Ending::CannotStart(error), _) => ProcessFailure::CannotStart { game, error },
            (Ending::NeverConnected(waited), _) => {
                ProcessFailure::NeverConnected { game, status: None, error, waited }
            }
            (Ending::OtherProtocol(version), _) => ProcessFailure::OtherProtocol { version },
            (Ending::NoDisplay(reason), _) => ProcessFailure::NoDisplay { reason },
            (Ending::Garbled(error), _) => ProcessFailure::Garbled { error },
            (Ending::TimedOut(limit) | Ending::Stalled(limit), Some(summary)) => {
                ProcessFailure::NeverExited { limit, frame: summary.frames }
            }
            (Ending::TimedOut(limit), None) => {
                ProcessFailure::TimedOut { limit, frame, running: self.running.clone() }
            }
            (Ending::Stalled(limit), None) => ProcessFailure::Stalled { limit, frame },
            (Ending::Exited(status), Some(summary)) => {
                return (!is_clean(summary, status)).then_some(ProcessFailure::BadExit {
                    status,
                    error,
                    frame: summary.frames,
                });
            }
            (Ending::Exited(status), None) if self.connected => ProcessFailure::Died { status, error, frame },
            (Ending::Exited(status), None) => {
                ProcessFailure::NeverConnected { game, status: Some(status), error, waited: self.time }
            }
        })
    }

    /// Only the harness sees the code of a game that calls `process::exit`, so it completes the `<CheckExit>`.
    pub(crate) fn check_exit_code(&mut self) {
        // The status of a game that has crashed in a page only stands in for one.
        let has_chosen = self.finished && self.crash_in_page.is_none();
        let Some(status) = self.exit_status().filter(|_| has_chosen) else { return };
        let Some(summary) = self.summary.as_mut().filter(|summary| is_clean(summary, status)) else { return };
        let Some((wanted, code)) = summary.exit.as_ref().zip(chosen_code(status)) else { return };
        let actual = wanted.seen.unwrap_or(code);
        if actual != wanted.code {
            let [expected, actual] = [wanted.code, actual].map(|code| format!("exit code {code}"));
            let failure =
                Failure::new(wanted.site.clone(), summary.frames, Problem::Mismatch { expected, actual });
            summary.failures.push(Failure { message: wanted.message.clone(), ..failure });
        }
    }

    /// A panic is not reported if it came before the hooks started, or if a later panic hook keeps it from
    /// theirs, as Bevy's does with a system's error when backtraces are on. An `Err` from `main` never is.
    pub(crate) fn look_for_printed_error(&mut self) {
        let Ending::Exited(status) = self.ending else { return };
        if self.panic.is_some() || status.success() {
            return;
        }
        match PrintedError::find(&self.output(), status.code()) {
            Some(PrintedError::Panic { message, location }) if self.connected => {
                self.panic = Some(Panic { message, location, frame: self.frame.unwrap_or(0) });
            }
            Some(PrintedError::Panic { message, .. } | PrintedError::Other(message)) => {
                self.printed_error = Some(message)
            }
            None => {}
        }
    }
}

/// Whether nothing has gone wrong on the way out of a game that has finished its replay.
fn is_clean(summary: &Summary, status: ExitStatus) -> bool {
    let (Some(wanted), Some(code)) = (&summary.exit, chosen_code(status)) else { return status.success() };
    // `main` may drop the code that the game quit with, and Unix keeps only its low byte.
    let quit = wanted.seen.unwrap_or(code);
    [0, quit, quit & 0xff].contains(&code)
}
