//! The ways in which a game's process ends.

use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use retake_protocol::Site;

/// What has ended a game's process. Whether that is a [`ProcessFailure`] depends on what the game had reported.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ending {
    /// By itself.
    Exited(ExitStatus),
    /// It never began, for this reason.
    CannotStart(String),
    /// It was not started, since it needs a display and, for this reason, there is none.
    NoDisplay(String),
    /// It had not connected after this long.
    NeverConnected(Duration),
    /// It speaks this version of the protocol.
    OtherProtocol(u32),
    /// It sent something that cannot be decoded.
    Garbled(String),
    /// It ran past this limit.
    TimedOut(Duration),
    /// It finished no frame for this long.
    Stalled(Duration),
    /// It went on running after a panic.
    OutlivedPanic,
    /// By Ctrl-C, or by the holder of its handle.
    Cancelled,
}

/// A failure that the harness saw, as a [`Failure`](retake_protocol::Failure) is one that the game reported.
///
/// A `frame` is the last one reached; `None` means start-up.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ProcessFailure {
    Panicked {
        message: String,
        location: Option<String>,
        frame: Option<u64>,
    },
    /// The process ended before the replay did. An `error` is the reason that it printed.
    Died {
        status: ExitStatus,
        error: Option<String>,
        frame: Option<u64>,
    },
    /// A web build has trapped with no panic, or its browser has gone.
    CrashedInPage {
        reason: String,
        error: Option<String>,
        frame: Option<u64>,
    },
    /// The replay ended, and then the process did not exit cleanly.
    BadExit {
        status: ExitStatus,
        error: Option<String>,
        frame: u64,
    },
    CannotStart {
        game: PathBuf,
        error: String,
    },
    /// `status` is `None` if the process was still running.
    NeverConnected {
        game: PathBuf,
        status: Option<ExitStatus>,
        error: Option<String>,
        waited: Duration,
    },
    OtherProtocol {
        version: u32,
    },
    NoDisplay {
        reason: String,
    },
    /// A message could not be decoded.
    Garbled {
        error: String,
    },
    TimedOut {
        limit: Duration,
        frame: Option<u64>,
        /// The long event that had not ended.
        running: Option<Site>,
    },
    /// No frame was finished for this long.
    Stalled {
        limit: Duration,
        frame: Option<u64>,
    },
    /// A peer has waited for the network for this much game time, in the middle of one frame.
    Blocked {
        limit: Duration,
        frame: Option<u64>,
    },
    /// The replay ended, but the process stayed.
    NeverExited {
        limit: Duration,
        frame: u64,
    },
}

impl ProcessFailure {
    /// Whether the harness has given up waiting for a game that had connected.
    pub(crate) fn is_hang(&self) -> bool {
        matches!(
            self,
            Self::TimedOut { .. } | Self::Stalled { .. } | Self::Blocked { .. } | Self::NeverExited { .. }
        )
    }

    /// Of a panic: its place in the game's source, or else its message.
    pub(crate) fn panic_site(&self) -> Option<&str> {
        if let Self::Panicked { message, location, .. } = self {
            Some(location.as_ref().unwrap_or(message))
        } else {
            None
        }
    }

    /// Of a process that has ended when or how it should not have.
    pub(crate) fn exit_status(&self) -> Option<ExitStatus> {
        if let Self::Died { status, .. } | Self::BadExit { status, .. } = self { Some(*status) } else { None }
    }

    /// Whether the game did not start or could not be talked to, so that the replay is not to blame.
    pub(crate) fn is_of_setup(&self) -> bool {
        !self.is_hang()
            && self.exit_status().is_none()
            && !matches!(self, Self::Panicked { .. } | Self::CrashedInPage { .. })
    }

    /// The last frame reached. `None` before the end of start-up.
    pub(crate) fn frame(&self) -> Option<u64> {
        match *self {
            Self::Panicked { frame, .. } | Self::Died { frame, .. } | Self::CrashedInPage { frame, .. } => {
                frame
            }
            Self::TimedOut { frame, .. } | Self::Stalled { frame, .. } | Self::Blocked { frame, .. } => frame,
            Self::BadExit { frame, .. } | Self::NeverExited { frame, .. } => Some(frame),
            _ => None,
        }
    }
}
