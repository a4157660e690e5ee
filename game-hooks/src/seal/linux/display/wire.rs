//! One client of the X11 server: its bytes, cut into requests.

use std::io::Write;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;

use x11rb::protocol::xproto::{Screen, Setup};
use x11rb::x11_utils::Serialize;

/// The ids that a client gives its windows have its number above these bits.
pub(super) const ID_BITS: u32 = 20;
/// That of any event, and the least of a reply.
const PACKET_BYTES: usize = 32;

pub(super) struct Client {
    stream: UnixStream,
    number: u32,
    inbox: Vec<u8>,
    has_greeted: bool,
    /// Of its last request.
    sequence: u16,
    pub(super) is_gone: bool,
    /// How often it has been asked for its text, and has yet to give it.
    pub(super) debts: u32,
}

pub(super) struct Request {
    pub(super) opcode: u8,
    body: Vec<u8>,
}

/// 0 past the end. A client in this process has this machine's order of bytes.
fn word_at(bytes: &[u8], at: usize) -> u32 {
    bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |word| u32::from_ne_bytes(*word))
}

fn half_word_at(bytes: &[u8], at: usize) -> usize {
    bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |half| u16::from_ne_bytes(*half).into())
}

impl Request {
    pub(super) fn words<const N: usize>(&self) -> [u32; N] {
        std::array::from_fn(|index| word_at(&self.body, 4 * index))
    }

    pub(super) fn bytes(&self, from: usize, count: usize) -> &[u8] {
        self.body.get(from..from + count).unwrap_or_default()
    }

    /// Of one that holds only a name.
    pub(super) fn name(&self) -> &[u8] {
        self.bytes(4, half_word_at(&self.body, 0))
    }
}

impl Client {
    pub(super) fn new(stream: UnixStream, number: u32) -> Self {
        Self { stream, number, inbox: Vec::new(), has_greeted: false, sequence: 0, is_gone: false, debts: 0 }
    }

    /// Takes what has arrived, without waiting, and says whether anything has.
    pub(super) fn receive(&mut self) -> bool {
        let (mut buffer, had) = ([0_u8; 4096], self.inbox.len());
        loop {
            // SAFETY: the buffer has that length.
            let count = unsafe {
                libc::recv(
                    self.stream.as_raw_fd(),
                    buffer.as_mut_ptr().cast(),
                    buffer.len(),
                    libc::MSG_DONTWAIT,
                )
            };
            let Ok(count @ 1..) = usize::try_from(count) else {
                self.is_gone |= count == 0;
                self.greet();
                return had != self.inbox.len() || count == 0;
            };
            self.inbox.extend(&buffer[..count]);
        }
    }

    fn greet(&mut self) {
        let credentials: usize =
            [6, 8].map(|at| half_word_at(&self.inbox, at).next_multiple_of(4)).iter().sum();
        if self.has_greeted || self.inbox.len() < 12 + credentials {
            return;
        }
        self.inbox.drain(..12 + credentials);
        self.has_greeted = true;
        let mut setup = Setup {
            status: 1,
            protocol_major_version: 11,
            resource_id_base: self.number << ID_BITS,
            resource_id_mask: (1 << ID_BITS) - 1,
            maximum_request_length: u16::MAX,
            roots: vec![Screen::default()],
            ..Setup::default()
        };
        setup.length = (setup.serialize().len() / 4 - 2) as u16;
        _ = self.stream.write_all(&setup.serialize());
    }

    /// The next request, if it is whole and may be answered now.
    pub(super) fn next_request(&mut self, may_answer: impl FnOnce(u8) -> bool) -> Option<Request> {
        let &[opcode, _, _, _] = self.inbox.first_chunk().filter(|_| self.has_greeted)?;
        // A big request has its length after the header.
        let (header, words) = match half_word_at(&self.inbox, 2) {
            0 => (8, word_at(&self.inbox, 4) as usize),
            words => (4, words),
        };
        let body = self.inbox.get(header..4 * words).filter(|_| may_answer(opcode))?.to_vec();
        self.inbox.drain(..4 * words);
        self.sequence = self.sequence.wrapping_add(1);
        Some(Request { opcode, body })
    }

    /// Sends a reply, an event or an error, with its sequence number and a reply's length filled in.
    pub(super) fn send(&mut self, packet: impl Into<Vec<u8>>) {
        const REPLY: u8 = 1;
        let mut packet: Vec<u8> = packet.into();
        packet.resize(packet.len().next_multiple_of(4).max(PACKET_BYTES), 0);
        packet[2..4].copy_from_slice(&self.sequence.to_ne_bytes());
        if packet[0] == REPLY {
            let more_words = ((packet.len() - PACKET_BYTES) / 4) as u32;
            packet[4..8].copy_from_slice(&more_words.to_ne_bytes());
        }
        // A client that has gone shows when it is next read.
        _ = self.stream.write_all(&packet);
    }
}
