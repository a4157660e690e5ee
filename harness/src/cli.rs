//! The two entrances: a game's test target, and the `retake` command. Only this part prints, or reads a terminal.

#[macro_use]
mod console;

mod arguments;
#[cfg(feature = "cli")]
mod commands;
mod libtest;
mod progress;
mod status;
mod test_target;

#[cfg(feature = "cli")]
pub use self::commands::command_line;
pub use self::test_target::Harness;
