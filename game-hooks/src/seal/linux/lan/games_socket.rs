//! What the game may ask of one of its virtual sockets.

use std::ffi::c_int;
use std::net::SocketAddr;
use std::os::fd::{AsRawFd, IntoRawFd, RawFd};
use std::time::Duration;

use retake_protocol::{Binding, Packet, Payload, Seal, Transport};

use super::sockets::{self, MOST_BYTES, Phase, Socket, SocketId};
use super::waiting::{Outcome, retry};
use super::{address, claim_port, is_in_use, with_sockets};
use crate::seal::Mode;
use crate::seal::linux::{MODE, refusal};

#[derive(Clone, Copy)]
pub(in crate::seal::linux) struct GamesSocket {
    pub(super) descriptor: RawFd,
    id: SocketId,
    pub(super) transport: Transport,
    is_v6: bool,
}

pub(super) fn last_error() -> c_int {
    std::io::Error::last_os_error().raw_os_error().unwrap_or(libc::EIO)
}

/// Of a call that gives -1 for an error.
pub(super) fn outcome(result: isize) -> Outcome<usize> {
    usize::try_from(result).map_err(|_| last_error())
}

/// It is the test's own machine, or the game is told that there is no other.
fn reachable(to: SocketAddr) -> Outcome<SocketAddr> {
    if Packet::is_for_all(to) {
        Ok(to)
    } else if Seal::is_beyond(to) {
        refusal::explain(to.to_string());
        Err(libc::ENETUNREACH)
    } else {
        Ok(address::definite(to, to))
    }
}

impl GamesSocket {
    /// `None` for any other descriptor, and for Retake's own calls.
    #[inline]
    pub(in crate::seal::linux) fn of(descriptor: RawFd) -> Option<Self> {
        let id = (is_in_use() && MODE.get() != Mode::Own).then(|| SocketId::of(descriptor))??;
        with_sockets(|sockets| {
            sockets.get(id).map(|&mut Socket { transport, is_v6, .. }| Self {
                descriptor,
                id,
                transport,
                is_v6,
            })
        })
    }

    pub(super) fn with<R>(self, change: impl FnOnce(&mut Socket) -> Outcome<R>) -> Outcome<R> {
        with_sockets(|sockets| change(sockets.get(self.id).ok_or(libc::ENOTCONN)?))
    }

    pub(super) fn spell(self, address: SocketAddr) -> Vec<u8> {
        address::spell(address, self.is_v6)
    }

    /// How long a call may wait, by the option with this name. `None` for ever.
    fn timeout(self, flags: c_int, option: c_int) -> Option<Duration> {
        // SAFETY: it only reads the descriptor's flags.
        let status = unsafe { libc::fcntl(self.descriptor, libc::F_GETFL) };
        if flags & libc::MSG_DONTWAIT != 0 || status & libc::O_NONBLOCK != 0 {
            return Some(Duration::ZERO);
        }
        let time =
            self.with(|socket| Ok(socket.options.get(&(libc::SOL_SOCKET, option)).cloned())).ok()??;
        let [seconds, micros] =
            [time.first_chunk()?, time.last_chunk()?].map(|field| u64::from_ne_bytes(*field));
        Some(Duration::from_secs(seconds).saturating_add(Duration::from_micros(micros)))
            .filter(|time| !time.is_zero())
    }

    pub(super) fn bind(self, address: SocketAddr) -> Outcome<()> {
        if Seal::is_beyond(address) && !Packet::is_for_all(address) {
            refusal::explain(address.to_string());
            return Err(libc::EADDRNOTAVAIL);
        }
        let mut binding = self.with(|socket| {
            let has = |name| socket.has_option(libc::SOL_SOCKET, name);
            let is_shared =
                has(libc::SO_REUSEPORT) || self.transport == Transport::Udp && has(libc::SO_REUSEADDR);
            let is_dual = self.is_v6 && !socket.has_option(libc::IPPROTO_IPV6, libc::IPV6_V6ONLY);
            let binding = Binding { transport: self.transport, address, is_dual, is_shared };
            (socket.local.port() == 0).then_some(binding).ok_or(libc::EINVAL)
        })?;
        binding.address.set_port(claim_port(binding).ok_or(libc::EADDRINUSE)?);
        self.with(|socket| {
            (socket.binding, socket.local) = (Some(binding), binding.address);
            Ok(())
        })
    }

    fn bind_if_unbound(self) -> Outcome<()> {
        let is_bound = self.with(|socket| Ok(socket.local.port() != 0))?;
        if is_bound { Ok(()) } else { self.bind(address::anywhere(self.is_v6)) }
    }

    pub(super) fn listen(self) -> Outcome<()> {
        (self.transport == Transport::Tcp).then_some(()).ok_or(libc::EOPNOTSUPP)?;
        self.bind_if_unbound()?;
        self.with(|socket| {
            socket.remote.is_none().then(|| socket.phase = Phase::Listening).ok_or(libc::EINVAL)
        })
    }

    pub(super) fn connect(self, to: SocketAddr) -> Outcome<()> {
        let (to, is_stream) = (reachable(to)?, self.transport == Transport::Tcp);
        self.bind_if_unbound()?;
        self.with(|socket| match socket.phase {
            Phase::Connecting => Err(if socket.is_open() { libc::EALREADY } else { libc::ECONNREFUSED }),
            Phase::Listening | Phase::Connected | Phase::Finished if is_stream => Err(libc::EISCONN),
            _ => {
                (socket.local, socket.remote) = (address::definite(socket.local, to), Some(to));
                socket.phase = if is_stream { Phase::Connecting } else { Phase::Connected };
                Ok(())
            }
        })?;
        if !is_stream {
            return Ok(());
        }
        with_sockets(|sockets| {
            sockets.send(self.id, to, Payload::Open);
            // A socket that is connecting must not be writable, so it is filled until the answer comes.
            while sockets::put(self.descriptor, &[0; 1 << 16]).is_some() {}
        });
        let answered = retry(self.timeout(0, libc::SO_SNDTIMEO), || {
            self.with(|socket| match socket.phase {
                Phase::Connecting if socket.is_open() => Err(libc::EAGAIN),
                Phase::Connecting => Err(libc::ECONNREFUSED),
                _ => Ok(()),
            })
        });
        answered.map_err(|error| if error == libc::EAGAIN { libc::EINPROGRESS } else { error })
    }

    pub(super) fn accept(self, flags: c_int) -> Outcome<Self> {
        let accepted = retry(self.timeout(0, libc::SO_RCVTIMEO), || {
            self.with(|socket| {
                (socket.phase == Phase::Listening && socket.is_open()).then_some(()).ok_or(libc::EINVAL)?;
                let accepted = socket.arrivals.pop_front().ok_or(libc::EAGAIN)?;
                // SAFETY: the byte outlives the call, and both descriptors are open.
                unsafe {
                    libc::recv(self.descriptor, [0_u8].as_mut_ptr().cast(), 1, libc::MSG_DONTWAIT);
                    libc::fcntl(accepted.as_raw_fd(), libc::F_SETFL, flags & libc::SOCK_NONBLOCK);
                }
                Ok(accepted)
            })
        })?;
        Self::of(accepted.into_raw_fd()).ok_or(libc::ECONNABORTED)
    }

    pub(super) fn send_datagram(self, bytes: Vec<u8>, to: Option<SocketAddr>) -> Outcome<usize> {
        let to = to.map_or_else(|| self.with(|socket| socket.remote.ok_or(libc::EDESTADDRREQ)), reachable)?;
        let count = Some(bytes.len()).filter(|count| *count <= MOST_BYTES).ok_or(libc::EMSGSIZE)?;
        self.bind_if_unbound()?;
        with_sockets(|sockets| sockets.send(self.id, to, Payload::Datagram(bytes)));
        Ok(count)
    }

    /// `write` does not wait.
    pub(super) fn send_to_stream(self, flags: c_int, write: impl Fn() -> isize) -> Outcome<usize> {
        self.with(|socket| socket.remote.ok_or(libc::ENOTCONN))?;
        retry(self.timeout(flags, libc::SO_SNDTIMEO), || {
            with_sockets(|sockets| match outcome(write()) {
                Err(libc::EAGAIN) if sockets.make_room(self.id) => outcome(write()),
                written => written,
            })
        })
    }

    /// `read` does not wait. Of a datagram, it gives the sender too.
    pub(super) fn receive(
        self,
        flags: c_int,
        read: impl Fn() -> isize,
    ) -> Outcome<(usize, Option<SocketAddr>)> {
        retry(self.timeout(flags, libc::SO_RCVTIMEO), || {
            self.with(|socket| {
                socket.feed();
                let count = outcome(read())?;
                let is_peek = flags & libc::MSG_PEEK != 0;
                Ok((
                    count,
                    if is_peek { socket.senders.front().copied() } else { socket.senders.pop_front() },
                ))
            })
        })
    }
}
