//! The game's virtual sockets, and the packets that leave and reach them.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::c_int;
use std::io::{self, Read};
use std::net::{Shutdown, SocketAddr};
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;

use retake_protocol::{Binding, Packet, Payload, Traffic, Transport};

use super::address;

/// Linux's usual size. It is set, since how many packets fit must not depend on the machine.
const BUFFER_BYTES: c_int = 106_496;
/// Of a datagram.
pub(super) const MOST_BYTES: usize = 65_507;
/// Beyond so many bytes in a frame, a stream is full.
const MOST_BYTES_IN_A_FRAME: usize = 1 << 20;
/// So many closed sockets are kept, since the game may yet ask for their address or error.
const KEPT_CLOSED: usize = 256;

/// It is the same for every descriptor of a socket.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct SocketId(libc::ino_t, libc::dev_t);

impl SocketId {
    pub(super) fn of(descriptor: RawFd) -> Option<Self> {
        // SAFETY: all zeros are a valid record, and it outlives the call, which fails for a descriptor that is not open.
        unsafe {
            let mut status: libc::stat = std::mem::zeroed();
            (libc::fstat(descriptor, &raw mut status) == 0).then_some(Self(status.st_ino, status.st_dev))
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Phase {
    #[default]
    Unconnected,
    Listening,
    Connecting,
    Connected,
    /// The game writes no more.
    Finished,
}

pub(super) struct Socket {
    id: SocketId,
    /// The other end of the game's. It is not blocking, and is gone once either side has closed.
    own: Option<UnixStream>,
    pub(super) transport: Transport,
    pub(super) is_v6: bool,
    pub(super) phase: Phase,
    /// One that has been accepted has none.
    pub(super) binding: Option<Binding>,
    pub(super) local: SocketAddr,
    pub(super) remote: Option<SocketAddr>,
    /// By level and name.
    pub(super) options: BTreeMap<(c_int, c_int), Vec<u8>>,
    /// For `SO_ERROR`.
    pub(super) error: c_int,
    /// Of each datagram that the game has yet to read.
    pub(super) senders: VecDeque<SocketAddr>,
    /// The game's ends of the connections that it has yet to accept.
    pub(super) arrivals: VecDeque<OwnedFd>,
    /// What has come and does not yet fit into the pair, and whether the stream ends after it.
    backlog: VecDeque<u8>,
    is_ending: bool,
}

pub(super) struct Sockets {
    /// Oldest first.
    all: Vec<Socket>,
    traffic: Vec<Traffic>,
    streamed_bytes: usize,
}

pub(super) fn set_buffer(descriptor: RawFd, bytes: c_int) {
    let size = size_of::<c_int>() as libc::socklen_t;
    // SAFETY: the number outlives the call.
    unsafe {
        libc::setsockopt(descriptor, libc::SOL_SOCKET, libc::SO_SNDBUF, (&raw const bytes).cast(), size)
    };
}

/// Gives how much has fitted.
pub(super) fn put(descriptor: RawFd, bytes: &[u8]) -> Option<usize> {
    let flags = libc::MSG_DONTWAIT | libc::MSG_NOSIGNAL;
    // SAFETY: the bytes outlive the call.
    usize::try_from(unsafe { libc::send(descriptor, bytes.as_ptr().cast(), bytes.len(), flags) }).ok()
}

impl Socket {
    /// With the game's end of it.
    fn new(transport: Transport, is_v6: bool, flags: c_int) -> io::Result<(Self, OwnedFd)> {
        // Unlike a pair for datagrams, this kind tells when the other end is closed.
        let kind = if transport == Transport::Udp { libc::SOCK_SEQPACKET } else { libc::SOCK_STREAM };
        let mut ends = [0; 2];
        // SAFETY: the array outlives the call, and the descriptors that it gets have no other owner.
        let (games, own) = unsafe {
            if libc::socketpair(libc::AF_UNIX, kind | flags | libc::SOCK_CLOEXEC, 0, ends.as_mut_ptr()) < 0 {
                return Err(io::Error::last_os_error());
            }
            (OwnedFd::from_raw_fd(ends[0]), UnixStream::from_raw_fd(ends[1]))
        };
        own.set_nonblocking(true)?;
        ends.into_iter().for_each(|end| set_buffer(end, BUFFER_BYTES));
        let (phase, binding, remote, options, error, senders, arrivals, backlog, is_ending) =
            Default::default();
        let (id, own) = (SocketId::of(ends[0]).ok_or_else(io::Error::last_os_error)?, Some(own));
        let local = address::anywhere(is_v6);
        let socket = Self {
            id,
            own,
            transport,
            is_v6,
            phase,
            binding,
            local,
            remote,
            options,
            error,
            senders,
            arrivals,
            backlog,
            is_ending,
        };
        Ok((socket, games))
    }

    pub(super) fn is_open(&self) -> bool {
        self.own.is_some()
    }

    pub(super) fn has_option(&self, level: c_int, name: c_int) -> bool {
        self.options.get(&(level, name)).is_some_and(|value| value.iter().any(|byte| *byte != 0))
    }

    pub(super) fn packet(&self, to: SocketAddr, payload: Payload) -> Traffic {
        Traffic::Sent(Packet { from: address::definite(self.local, to), to, payload })
    }

    /// Moves on as much of the backlog as fits.
    pub(super) fn feed(&mut self) {
        let Some(own) = &self.own else { return };
        while let Some(count) = Some(self.backlog.as_slices().0)
            .filter(|next| !next.is_empty())
            .and_then(|next| put(own.as_raw_fd(), next))
        {
            self.backlog.drain(..count);
        }
        if self.backlog.is_empty() && std::mem::take(&mut self.is_ending) {
            _ = own.shutdown(Shutdown::Write);
        }
    }

    /// Takes what the game has written.
    fn drain(&mut self, traffic: &mut Vec<Traffic>) -> usize {
        let (Some(mut own), Some(remote), Phase::Connected) = (self.own.as_ref(), self.remote, self.phase)
        else {
            return 0;
        };
        let mut bytes = Vec::new();
        if self.transport == Transport::Udp {
            bytes.resize(MOST_BYTES, 0);
            while let Ok(count @ 1..) = own.read(&mut bytes) {
                traffic.push(self.packet(remote, Payload::Datagram(bytes[..count].to_vec())));
            }
            return 0;
        }
        let (has_ended, count) = (own.read_to_end(&mut bytes).is_ok(), bytes.len());
        traffic.extend((count > 0).then(|| self.packet(remote, Payload::Data(bytes))));
        if has_ended {
            self.phase = Phase::Finished;
            traffic.push(self.packet(remote, Payload::Finish));
        }
        count
    }

    fn close(&mut self, traffic: &mut Vec<Traffic>) {
        let remote = self.remote.filter(|_| self.transport == Transport::Tcp);
        traffic.extend(remote.map(|remote| self.packet(remote, Payload::Close)));
        traffic.extend(self.binding.map(Traffic::Released));
        (self.own, self.senders, self.arrivals, self.backlog) = Default::default();
    }
}

impl Sockets {
    pub(super) const NONE: Self = Self { all: Vec::new(), traffic: Vec::new(), streamed_bytes: 0 };

    /// Gives the game's descriptor.
    pub(super) fn open(&mut self, transport: Transport, is_v6: bool, flags: c_int) -> io::Result<RawFd> {
        let (socket, games) = Socket::new(transport, is_v6, flags)?;
        self.all.push(socket);
        Ok(games.into_raw_fd())
    }

    pub(super) fn get(&mut self, id: SocketId) -> Option<&mut Socket> {
        self.all.iter_mut().find(|socket| socket.id == id)
    }

    pub(super) fn send(&mut self, id: SocketId, to: SocketAddr, payload: Payload) {
        let packet = self.get(id).map(|socket| socket.packet(to, payload));
        self.traffic.extend(packet);
    }

    /// Takes from a stream that is full, unless the frame has carried enough. Says whether there is room now.
    pub(super) fn make_room(&mut self, id: SocketId) -> bool {
        let socket =
            self.all.iter_mut().find(|socket| socket.id == id && self.streamed_bytes < MOST_BYTES_IN_A_FRAME);
        let count = socket.map_or(0, |socket| socket.drain(&mut self.traffic));
        self.streamed_bytes += count;
        count > 0
    }

    pub(super) fn take_traffic(&mut self) -> Vec<Traffic> {
        let watch = |socket: &Socket| libc::pollfd {
            fd: socket.own.as_ref().map_or(-1, AsRawFd::as_raw_fd),
            events: libc::POLLIN,
            revents: 0,
        };
        let mut watches = Vec::from_iter(self.all.iter().map(watch));
        // SAFETY: the list outlives the call, and has that many entries.
        unsafe { libc::poll(watches.as_mut_ptr(), watches.len() as libc::nfds_t, 0) };
        for (socket, watch) in self.all.iter_mut().zip(watches).filter(|(_, watch)| watch.revents != 0) {
            socket.drain(&mut self.traffic);
            if watch.revents & libc::POLLHUP != 0 {
                socket.close(&mut self.traffic);
            }
        }
        let mut surplus =
            self.all.iter().filter(|socket| !socket.is_open()).count().saturating_sub(KEPT_CLOSED);
        self.all
            .retain(|socket| socket.is_open() || surplus.checked_sub(1).map(|less| surplus = less).is_none());
        std::mem::take(&mut self.traffic)
    }

    pub(super) fn deliver(&mut self, packets: Vec<Packet>) {
        self.streamed_bytes = 0;
        for packet in packets {
            let is_taken = match &packet.payload {
                Payload::Datagram(bytes) => self.take_datagram(&packet, bytes),
                Payload::Open => self.grant(&packet).is_some(),
                _ => self.take_segment(&packet).is_some(),
            };
            self.traffic.extend(packet.refusal().filter(|_| !is_taken).map(Traffic::Sent));
        }
        self.all.iter_mut().for_each(Socket::feed);
    }

    /// One that does not fit is lost, as on a real machine.
    fn take_datagram(&mut self, &Packet { from, to, .. }: &Packet, bytes: &[u8]) -> bool {
        let is_for_it = |socket: &&mut Socket| {
            socket.is_open()
                && socket.binding.is_some_and(|binding| binding.takes(Transport::Udp, to))
                && socket.remote.is_none_or(|remote| remote == from)
        };
        for socket in
            self.all.iter_mut().filter(is_for_it).take(if Packet::is_for_all(to) { usize::MAX } else { 1 })
        {
            let fits = socket.own.as_ref().and_then(|own| put(own.as_raw_fd(), bytes)).is_some();
            socket.senders.extend(fits.then_some(from));
        }
        true
    }

    /// A listener is readable by one byte for each connection.
    fn grant(&mut self, packet: &Packet) -> Option<()> {
        let listener = self.all.iter_mut().filter(|socket| socket.is_open()).find(|socket| {
            socket.phase == Phase::Listening
                && socket.binding.is_some_and(|binding| binding.takes(Transport::Tcp, packet.to))
        })?;
        let (socket, games) = Socket::new(Transport::Tcp, listener.is_v6, 0).ok()?;
        put(listener.own.as_ref()?.as_raw_fd(), &[0])?;
        listener.arrivals.push_back(games);
        self.all.push(Socket {
            phase: Phase::Connected,
            local: packet.to,
            remote: Some(packet.from),
            ..socket
        });
        self.traffic.push(Traffic::Sent(packet.answer(Payload::Accept)));
        Some(())
    }

    fn take_segment(&mut self, packet: &Packet) -> Option<()> {
        let socket = self
            .all
            .iter_mut()
            .filter(|socket| socket.is_open() && socket.transport == Transport::Tcp)
            .find(|socket| (socket.local, socket.remote) == (packet.to, Some(packet.from)))?;
        match &packet.payload {
            Payload::Accept => {
                // That is what has kept the game's end from being writable.
                _ = io::copy(&mut socket.own.as_ref()?, &mut io::sink());
                socket.phase = Phase::Connected;
            }
            Payload::Data(bytes) => socket.backlog.extend(bytes),
            Payload::Finish | Payload::Close => socket.is_ending = true,
            Payload::Reset => {
                socket.error =
                    if socket.phase == Phase::Connecting { libc::ECONNREFUSED } else { libc::ECONNRESET };
                socket.feed();
                socket.drain(&mut Vec::new());
                socket.close(&mut self.traffic);
            }
            Payload::Datagram(_) | Payload::Open => {}
        }
        Some(())
    }
}
