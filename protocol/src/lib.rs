//! The messages between Retake's harness and a game. Games and tests use `retake-hooks` and `retake`, which pin the
//! exact version of this crate. No message is ever stored, so all of them may change with any release.
//!
//! The harness opens an ipc-channel one-shot server and names it in [`CONNECT_VARIABLE`]. The game
//! connects and sends `(u32, IpcBytesSender, IpcBytesReceiver)`: its [`VERSION`], the end on which the
//! harness sends, and the end on which the harness receives. That first message never changes shape,
//! so that the harness can tell hooks of another version from its own.
//! The harness then sends one [`Request`], and the game a stream of [`Report`]s, all cut into [`pieces`].
//! The game ends itself when the harness's sending end closes, so that it never outlives a run.
//!
//! In a browser the same pieces travel through the harness's page instead.
//!
//! postcard encodes them, so no type here may use serde's `untagged`, `tag`, `flatten` or
//! `skip_serializing_if`.

mod baseline;
mod explore;
mod failure;
mod film;
mod network;
mod peer;
mod profile;
mod report;
mod request;
mod seal;
mod search;
mod standby;
mod state;

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::baseline::{Comparison, Departure, Difference, Goldens, OddSending, Recorded, Samples};
pub use self::explore::{Brief, Button, ExploreReport, Fact, Instruction, Observation, Reading};
pub use self::failure::{Failure, Flaw, FlawKind, Leak, Problem, TypeRole};
pub use self::film::{Filming, Holdings, Outline, Paint, Shape, Still, TracePlan};
pub use self::network::{Binding, Packet, Payload, Traffic, Transport};
pub use self::peer::{Direction, Parting, PeerReading, PeerReport, is_near};
pub use self::profile::{FrameTime, Timings, Work};
pub use self::report::{Bar, Capture, Curve, ExpectedExit, Lane, LogLine, Picture, Report, Summary};
pub use self::request::{Command, Continuation, Job, Order, Probe, Remembered, Request};
pub use self::seal::Seal;
pub use self::search::{SearchReport, Searching};
pub use self::standby::{CopyEnd, Opening};
pub use self::state::{ComponentState, Field, ObjectState, OnScreen, Swap, WorldState};
use retake_format::lean::EncodedReplay;
pub use retake_format::source::Site;

/// The harness talks only to a game of the same version. Raise it when any message changes; a test says when.
pub const VERSION: u32 = 17;

/// Holds the name of the harness's server. A game without it is being played in the ordinary way.
pub const CONNECT_VARIABLE: &str = "RETAKE_CONNECT";

/// Holds, in decimal, the seed that `pin-entropy` follows. It is needed before `main`, long before the
/// request arrives, and counts only beside [`CONNECT_VARIABLE`].
pub const ENTROPY_VARIABLE: &str = "RETAKE_ENTROPY";

/// Holds a [`Seal`]. It too counts only beside [`CONNECT_VARIABLE`].
pub const SEAL_VARIABLE: &str = "RETAKE_SEAL";

/// Holds the test's home folder.
pub const TEST_HOME_VARIABLE: &str = "RETAKE_TEST_HOME";

/// Holds the test's temporary folder.
pub const TEST_TEMP_VARIABLE: &str = "RETAKE_TEST_TEMP";

/// Holds the folder below which the test's copies of the game's files have their real, absolute paths.
pub const SANDBOX_VARIABLE: &str = "RETAKE_SANDBOX";

/// The variables of those three folders, each with what stands for its folder in the game's log and values.
pub const TEST_FOLDERS: [(&str, &str); 3] =
    [(TEST_HOME_VARIABLE, "~"), (TEST_TEMP_VARIABLE, "$TMPDIR"), (SANDBOX_VARIABLE, "")];

/// Sending much more than this at once can block for ever if the peer dies.
const PIECE_BYTES: usize = 64 * 1024;

/// A message could not be encoded or decoded.
#[derive(Debug, thiserror::Error)]
#[error("a message between the harness and the game is malformed: {0}")]
pub struct WireError(#[from] postcard::Error);

/// Encodes a message as pieces, each led by a byte that says whether it is the last.
pub fn pieces(message: &impl Serialize) -> Result<Vec<Vec<u8>>, WireError> {
    let bytes = postcard::to_allocvec(message)?;
    let count = bytes.len().div_ceil(PIECE_BYTES);
    let lead = |(index, chunk): (usize, &[u8])| [&[u8::from(index + 1 == count)], chunk].concat();
    Ok(bytes.chunks(PIECE_BYTES).enumerate().map(lead).collect())
}

/// As [`pieces`], for `request` with `replay` in place of its own. Each is made when it is asked for.
pub fn request_pieces(
    request: &Request,
    replay: Arc<EncodedReplay>,
) -> Result<impl Iterator<Item = Vec<u8>> + Send + use<>, WireError> {
    // The replay is the request's first field, so its bytes can be swapped for others.
    let rest = postcard::to_allocvec(request)?.split_off(postcard::to_allocvec(&request.replay)?.len());
    let length = replay.bytes().len() + rest.len();
    Ok((0..length).step_by(PIECE_BYTES).map(move |start| {
        let (end, seam) = (length.min(start + PIECE_BYTES), replay.bytes().len());
        let of_replay = &replay.bytes()[start.min(seam)..end.min(seam)];
        let of_rest = &rest[start.saturating_sub(seam)..end.saturating_sub(seam)];
        [&[u8::from(end == length)], of_replay, of_rest].concat()
    }))
}

/// Whether this one of [`pieces`] ends its message.
pub fn is_last_piece(piece: &[u8]) -> bool {
    piece.first().is_some_and(|lead| *lead != 0)
}

/// Puts [`pieces`] together again.
#[derive(Debug, Default)]
pub struct Assembler(Vec<u8>);

impl Assembler {
    /// Takes the next piece, and gives the message that it completes.
    pub fn push<T: DeserializeOwned>(&mut self, piece: &[u8]) -> Result<Option<T>, WireError> {
        let (&last, bytes) = piece.split_first().ok_or(postcard::Error::DeserializeUnexpectedEnd)?;
        self.0.extend_from_slice(bytes);
        if last == 0 {
            return Ok(None);
        }
        Ok(Some(postcard::from_bytes(&std::mem::take(&mut self.0))?))
    }
}
