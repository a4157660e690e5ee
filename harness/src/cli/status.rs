//! The exit code of every ending.

use crate::base::interrupt;
use crate::tools::Error;

/// How a command or a test run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Success,
    /// A replay failed or is invalid, or a fault was found.
    Failure,
    /// A wrong call or set-up.
    Unusable,
    Interrupted,
}

impl Status {
    pub(crate) fn of(is_well: bool) -> Self {
        if is_well { Self::Success } else { Self::Failure }
    }

    /// Prints the error.
    pub(crate) fn of_error(error: &Error) -> Self {
        let status = match error {
            _ if error.is_interruption() => Self::Interrupted,
            Error::Invalid(_) | Error::Game(_) | Error::Unsuitable(_) | Error::OutOfTime => Self::Failure,
            _ => Self::Unusable,
        };
        let has_label = matches!(error, Error::InvalidArgument(_));
        say_aside!("{}{error}", if status == Self::Unusable && !has_label { "error: " } else { "" });
        status
    }

    /// Prints what is wrong with a command line, or the help that it asked for.
    pub(crate) fn of_usage(error: &clap::Error) -> Self {
        if error.use_stderr() && crate::base::ci::obeys_commands() {
            say_aside!("{}", error.to_string().trim_end());
        } else {
            let _ = error.print();
        }
        if error.use_stderr() { Self::Unusable } else { Self::Success }
    }

    pub(crate) fn command_code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Failure => 1,
            Self::Unusable => 2,
            Self::Interrupted => interrupt::EXIT_CODE,
        }
    }

    /// A test target follows libtest.
    pub(crate) fn test_code(self) -> u8 {
        match self {
            Self::Failure | Self::Unusable => 101,
            Self::Success | Self::Interrupted => self.command_code(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_success_exits_with_0() {
        let all = [Status::Success, Status::Failure, Status::Unusable, Status::Interrupted];
        assert_eq!(all.map(Status::command_code), [0, 1, 2, 130]);
        assert_eq!(all.map(Status::test_code), [0, 101, 101, 130]);
    }
}
