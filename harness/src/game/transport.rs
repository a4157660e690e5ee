//! The way between the harness and one game, whatever carries it.

use std::io;
use std::process::ExitStatus;

/// A game that has been started.
pub(super) struct Process {
    /// Blocks until it has ended.
    pub(super) wait: Box<dyn FnOnce() -> io::Result<ExitStatus> + Send>,
    /// Ends it. It is dropped unused if the game ends by itself.
    pub(super) kill: Box<dyn FnOnce() + Send>,
}

/// Carries one request to a game, its reports back, and the number of its current frame.
///
/// Messages travel as the protocol's pieces. A broken way is no error: the game's exit tells what happened.
pub(super) trait Transport: Send + Sync {
    /// Waits for the game, without a limit. Gives nothing if the wait was cancelled or the way broke.
    fn accept(&self) -> Option<Connection>;

    /// Ends the wait for a game that will never connect.
    fn cancel_accept(&self);

    /// The frame that the game is at, once its start-up is over. It can be read even after a crash.
    fn frame(&self) -> Option<u64>;
}

/// A game that has connected.
pub(super) struct Connection {
    /// The version of the protocol that it speaks.
    pub(super) version: u32,
    /// The game ends itself when this is dropped.
    pub(super) sender: Sender,
    /// The pieces of its reports. Taking one blocks until it comes, or until the game is gone.
    pub(super) pieces: Box<dyn Iterator<Item = Vec<u8>>>,
}

/// Sends a piece to the game, and tells whether that worked. It may block.
pub(super) type Sender = Box<dyn Fn(&[u8]) -> bool + Send>;
