//! A peer's end of the virtual network. The harness carries the packets, between frames.
//!
//! Each socket that the game opens is really one end of a pair of Unix sockets, and this module has the other. So reading,
//! closing, copying and polling one need no help. Only the calls that name an address or wait do.

mod address;
pub(super) mod calls;
mod games_socket;
mod sockets;
mod waiting;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use retake_protocol::{Binding, Command, Direction, Packet, PeerReport, Report, Traffic};

pub(super) use self::games_socket::GamesSocket;
use self::sockets::Sockets;
use super::{SEAL, clock, reactor, referee, turns};
use crate::link::{self, Link};
use crate::seal::Mode;

static SOCKETS: Mutex<Sockets> = Mutex::new(Sockets::NONE);
static IS_IN_USE: AtomicBool = AtomicBool::new(false);
/// Held from a question to the harness until its answer.
static CONVERSATION: Mutex<()> = Mutex::new(());

pub(in crate::seal) fn is_on() -> bool {
    SEAL.get().is_some_and(|seal| seal.has_virtual_network)
}

/// Whether the game has opened a socket.
pub(super) fn is_in_use() -> bool {
    IS_IN_USE.load(Ordering::Relaxed)
}

fn begin_use() {
    /// A game says goodbye in its last Update, or in a destructor.
    extern "C" fn send_last_traffic() {
        Mode::Own.run(tell_traffic);
    }
    if !IS_IN_USE.swap(true, Ordering::Relaxed) {
        link::open();
        referee::start();
        // SAFETY: the function lives as long as the process.
        unsafe { libc::atexit(send_last_traffic) };
    }
}

fn with_sockets<R>(change: impl FnOnce(&mut Sockets) -> R) -> R {
    Mode::Own.run(|| change(&mut SOCKETS.lock().unwrap_or_else(PoisonError::into_inner)))
}

fn converse<R>(talk: impl FnOnce() -> R) -> R {
    Mode::Own.run(|| {
        let _alone = CONVERSATION.lock().unwrap_or_else(PoisonError::into_inner);
        talk()
    })
}

/// It first waits for any answer that the harness owes another thread.
pub(in crate::seal) fn take_traffic() -> Vec<Traffic> {
    if is_in_use() { converse(|| with_sockets(Sockets::take_traffic)) } else { Vec::new() }
}

pub(in crate::seal) fn deliver(packets: Vec<Packet>) {
    if is_in_use() {
        with_sockets(|sockets| sockets.deliver(packets));
    }
}

fn tell_traffic() {
    let traffic = with_sockets(Sockets::take_traffic);
    if !traffic.is_empty() {
        link::send(&Report::Peer(PeerReport::Traffic(traffic)));
    }
}

fn ask(question: PeerReport) -> Option<Direction> {
    tell_traffic();
    link::send(&Report::Peer(question));
    if let Command::Peer(answer) = Link::of_process().command(None)? { Some(answer) } else { None }
}

/// `None` if the port is taken.
fn claim_port(binding: Binding) -> Option<u16> {
    turns::regain_turn();
    if let Direction::Bound(port) = converse(|| ask(PeerReport::Bind(binding)))? { port } else { None }
}

/// If the frame cannot go on, has the other peers play one, and takes what they have sent. Says whether it has.
pub(super) fn let_others_play_if_stalled() -> bool {
    let is_stalled = || turns::with_table(|table| table.is_stalled()) == Some(true);
    let answer = is_stalled().then(|| converse(|| is_stalled().then(|| ask(PeerReport::Blocked))));
    let Some(Some(Some(Direction::Advance(packets, step)))) = answer else { return false };
    // Within the table, so that no thread runs between the two.
    turns::with_table(|table| {
        deliver(packets);
        clock::miss_frame(step);
        table.note_news();
    });
    reactor::show_time();
    true
}
