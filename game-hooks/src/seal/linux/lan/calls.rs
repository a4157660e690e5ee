//! The C library's functions for sockets, as a peer gets them. Any other descriptor is passed on.

use std::ffi::{c_int, c_uint, c_void};
use std::time::Duration;
use std::{ptr, slice};

use libc::{iovec, mmsghdr, msghdr, pollfd, sockaddr, socklen_t};
use retake_protocol::Transport;

use super::games_socket::{last_error, outcome};
use super::sockets::Phase;
use super::waiting::{Outcome, retry};
use super::{GamesSocket, address, begin_use, is_in_use, is_on, with_sockets};
use crate::seal::Mode;
use crate::seal::linux::MODE;
use crate::seal::linux::calls::{fail, real};

/// As the C library gives it.
fn answer(outcome: Outcome<usize>) -> isize {
    outcome.map_or_else(|error| fail(error) as isize, |count| count as isize)
}

fn status(outcome: Outcome<()>) -> c_int {
    answer(outcome.map(|()| 0)) as c_int
}

/// Defines a function of the C library's whose first argument is a socket. The body is for a virtual one.
macro_rules! for_virtual_socket {
    (fn $name:ident($socket:ident $(, $argument:ident: $kind:ty)*) -> $result:ty $body:block) => {
        /// # Safety
        ///
        /// As for the C library's.
        #[unsafe(no_mangle)]
        #[allow(unused_variables, reason = "some arguments matter only to a real socket")]
        unsafe extern "C" fn $name(descriptor: c_int $(, $argument: $kind)*) -> $result {
            let real = real!($name: fn(c_int $(, $kind)*) -> $result);
            // SAFETY: the caller vouches for the arguments, and each body uses them as the C library would.
            unsafe {
                match GamesSocket::of(descriptor) {
                    Some($socket) => $body,
                    None => real(descriptor $(, $argument)*),
                }
            }
        }
    };
}

#[unsafe(no_mangle)]
extern "C" fn socket(family: c_int, kind: c_int, protocol: c_int) -> c_int {
    let transport = match (kind & !(libc::SOCK_NONBLOCK | libc::SOCK_CLOEXEC), protocol) {
        _ if !is_on() || MODE.get() != Mode::Game || ![libc::AF_INET, libc::AF_INET6].contains(&family) => {
            None
        }
        (libc::SOCK_DGRAM, 0 | libc::IPPROTO_UDP) => Some(Transport::Udp),
        (libc::SOCK_STREAM, 0 | libc::IPPROTO_TCP) => Some(Transport::Tcp),
        _ => None,
    };
    let Some(transport) = transport else {
        let real = real!(socket: fn(c_int, c_int, c_int) -> c_int);
        // SAFETY: it takes only numbers.
        return unsafe { real(family, kind, protocol) };
    };
    begin_use();
    let opened =
        with_sockets(|sockets| sockets.open(transport, family == libc::AF_INET6, kind & libc::SOCK_NONBLOCK));
    opened.unwrap_or_else(|error| fail(error.raw_os_error().unwrap_or(libc::EIO)) as c_int)
}

for_virtual_socket!(fn bind(socket, place: *const sockaddr, length: socklen_t) -> c_int {
    status(address::read(place, length).ok_or(libc::EAFNOSUPPORT).and_then(|place| socket.bind(place)))
});

for_virtual_socket!(fn listen(socket, backlog: c_int) -> c_int { status(socket.listen()) });

for_virtual_socket!(fn accept(socket, place: *mut sockaddr, room: *mut socklen_t) -> c_int {
    accept4(socket.descriptor, place, room, 0)
});

for_virtual_socket!(fn accept4(socket, place: *mut sockaddr, room: *mut socklen_t, flags: c_int) -> c_int {
    let accepted = socket.accept(flags).inspect(|accepted| _ = getpeername(accepted.descriptor, place, room));
    answer(accepted.map(|accepted| accepted.descriptor as usize)) as c_int
});

for_virtual_socket!(fn getsockname(socket, place: *mut sockaddr, room: *mut socklen_t) -> c_int {
    status(socket.with(|own| Ok(own.local)).map(|local| address::hand_out(&socket.spell(local), place, room)))
});

for_virtual_socket!(fn getpeername(socket, place: *mut sockaddr, room: *mut socklen_t) -> c_int {
    let remote = socket.with(|own| own.remote.filter(|_| own.phase != Phase::Connecting).ok_or(libc::ENOTCONN));
    status(remote.map(|remote| address::hand_out(&socket.spell(remote), place, room)))
});

// Options are only kept. Those of UDP's own level would have the system cut and join datagrams.
for_virtual_socket!(fn setsockopt(socket, level: c_int, name: c_int, value: *const c_void, length: socklen_t) -> c_int {
    let value = if value.is_null() { &[] } else { slice::from_raw_parts(value.cast::<u8>(), length as usize) };
    status(socket.with(|own| {
        (level != libc::SOL_UDP).then(|| _ = own.options.insert((level, name), value.to_vec())).ok_or(libc::ENOPROTOOPT)
    }))
});

for_virtual_socket!(fn getsockopt(socket, level: c_int, name: c_int, value: *mut c_void, room: *mut socklen_t) -> c_int {
    let kind = if socket.transport == Transport::Udp { libc::SOCK_DGRAM } else { libc::SOCK_STREAM };
    status(socket.with(|own| {
        let bytes = match (level, name, own.options.get(&(level, name))) {
            (libc::SOL_SOCKET, libc::SO_ERROR, _) => std::mem::take(&mut own.error).to_ne_bytes().to_vec(),
            (libc::SOL_SOCKET, libc::SO_TYPE, _) => kind.to_ne_bytes().to_vec(),
            (_, _, Some(kept)) => kept.clone(),
            (libc::SOL_SOCKET, ..) => return outcome(getsockopt(socket.descriptor, level, name, value, room) as isize).map(drop),
            _ => vec![0; size_of::<c_int>()],
        };
        address::hand_out(&bytes, value, room);
        Ok(())
    }))
});

for_virtual_socket!(fn send(socket, bytes: *const c_void, count: usize, flags: c_int) -> isize {
    send_to(socket, bytes, count, flags, ptr::null(), 0)
});

for_virtual_socket!(fn recv(socket, bytes: *mut c_void, count: usize, flags: c_int) -> isize {
    recvfrom(socket.descriptor, bytes, count, flags, ptr::null_mut(), ptr::null_mut())
});

for_virtual_socket!(
    fn recvfrom(socket, bytes: *mut c_void, count: usize, flags: c_int, place: *mut sockaddr, room: *mut socklen_t) -> isize {
        let mut part = iovec { iov_base: bytes, iov_len: count };
        let mut message = message_of(&mut part, place, room.as_ref().map_or(0, |room| *room));
        let count = recvmsg(socket.descriptor, &raw mut message, flags);
        room.as_mut().into_iter().for_each(|room| *room = message.msg_namelen);
        count
    }
);

for_virtual_socket!(fn recvmsg(socket, message: *mut msghdr, flags: c_int) -> isize {
    let mut room = (*message).msg_namelen;
    let received = socket.receive(flags, || recvmsg(socket.descriptor, message, flags | libc::MSG_DONTWAIT));
    if let Ok((_, Some(sender))) = received {
        address::hand_out(&socket.spell(sender), (*message).msg_name, &raw mut room);
        (*message).msg_namelen = room;
    }
    answer(received.map(|(count, _)| count))
});

for_virtual_socket!(
    fn recvmmsg(socket, messages: *mut mmsghdr, count: c_uint, flags: c_int, timeout: *mut libc::timespec) -> c_int {
        each_message(messages, count, |message, is_first| {
            let flags = flags & !libc::MSG_WAITFORONE | if is_first { 0 } else { libc::MSG_DONTWAIT };
            recvmsg(socket.descriptor, message, flags)
        })
    }
);

/// # Safety
///
/// As for the C library's.
#[unsafe(no_mangle)]
unsafe extern "C" fn poll(watches: *mut pollfd, count: libc::nfds_t, timeout: c_int) -> c_int {
    let real = real!(poll: fn(*mut pollfd, libc::nfds_t, c_int) -> c_int);
    // SAFETY: the caller vouches for the arguments, and so for that many entries.
    unsafe {
        let is_virtual = |at| GamesSocket::of((*watches.add(at as usize)).fd).is_some();
        if !is_in_use() || !(0..count).any(is_virtual) {
            return real(watches, count, timeout);
        }
        let timeout = u64::try_from(timeout).ok().map(Duration::from_millis);
        let look = || {
            outcome(real(watches, count, 0) as isize)
                .and_then(|ready| (ready > 0).then_some(ready).ok_or(libc::EAGAIN))
        };
        answer(retry(timeout, look).or_else(|error| if error == libc::EAGAIN { Ok(0) } else { Err(error) }))
            as c_int
    }
}

fn message_of(part: &mut iovec, place: *mut sockaddr, length: socklen_t) -> msghdr {
    // SAFETY: all zeros are a valid message.
    let mut message: msghdr = unsafe { std::mem::zeroed() };
    (message.msg_iov, message.msg_iovlen, message.msg_name, message.msg_namelen) =
        (part, 1, place.cast(), length);
    message
}

/// Gives how many have been passed before one failed, or -1 if the first has.
///
/// # Safety
///
/// There must be so many.
pub(in crate::seal::linux) unsafe fn each_message(
    messages: *mut mmsghdr,
    count: c_uint,
    mut pass: impl FnMut(&mut msghdr, bool) -> isize,
) -> c_int {
    for at in 0..count as usize {
        // SAFETY: the caller vouches for the count.
        let message = unsafe { &mut *messages.add(at) };
        match c_uint::try_from(pass(&mut message.msg_hdr, at == 0)) {
            Ok(length) => message.msg_len = length,
            Err(_) if at == 0 => return fail(last_error()) as c_int,
            Err(_) => return at as c_int,
        }
    }
    count as c_int
}

/// # Safety
///
/// As for the C library's.
pub(in crate::seal::linux) unsafe fn connect(
    socket: GamesSocket,
    place: *const sockaddr,
    length: socklen_t,
) -> c_int {
    // SAFETY: the caller vouches for the length.
    status(
        unsafe { address::read(place, length) }
            .ok_or(libc::EAFNOSUPPORT)
            .and_then(|place| socket.connect(place)),
    )
}

/// # Safety
///
/// As for the C library's `sendto`.
pub(in crate::seal::linux) unsafe fn send_to(
    socket: GamesSocket,
    bytes: *const c_void,
    count: usize,
    flags: c_int,
    place: *const sockaddr,
    length: socklen_t,
) -> isize {
    let mut part = iovec { iov_base: bytes.cast_mut(), iov_len: count };
    // SAFETY: the caller vouches for what the message points to, and nothing is written there.
    unsafe { send_message(socket, &message_of(&mut part, place.cast_mut(), length), flags) }
}

/// # Safety
///
/// As for the C library's `sendmsg`.
pub(in crate::seal::linux) unsafe fn send_message(
    socket: GamesSocket,
    message: &msghdr,
    flags: c_int,
) -> isize {
    // SAFETY: the caller vouches for all that the message points to.
    answer(unsafe {
        if socket.transport == Transport::Udp {
            let parts =
                (0..message.msg_iovlen).map(|at| *message.msg_iov.add(at)).filter(|part| part.iov_len > 0);
            let bytes = Vec::from_iter(
                parts.map(|part| slice::from_raw_parts(part.iov_base.cast::<u8>(), part.iov_len)),
            );
            socket.send_datagram(bytes.concat(), address::read(message.msg_name.cast(), message.msg_namelen))
        } else {
            let bare = msghdr { msg_name: ptr::null_mut(), msg_namelen: 0, ..*message };
            socket.send_to_stream(flags, || {
                libc::sendmsg(socket.descriptor, &raw const bare, flags | libc::MSG_DONTWAIT)
            })
        }
    })
}
