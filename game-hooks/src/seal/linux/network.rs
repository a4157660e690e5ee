//! The C library's functions that reach another machine, as a game gets them that is kept to its own.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::net::IpAddr;
use std::slice;
use std::sync::atomic::{AtomicBool, Ordering};

use libc::{addrinfo, mmsghdr, msghdr, sockaddr, socklen_t};
use retake_protocol::Seal;

use super::calls::real;
use super::lan::{self, GamesSocket};
use super::refusal::explain;
use super::{MODE, SEAL, display};
use crate::seal::Mode;
use crate::system_call::raw;

static IS_USED: AtomicBool = AtomicBool::new(false);

/// Whether the game has named the address of a port, even of this machine.
#[cfg(engine)]
pub(super) fn is_used() -> bool {
    IS_USED.load(Ordering::Relaxed)
}

fn is_offline() -> bool {
    SEAL.get().is_some_and(|seal| seal.is_offline)
}

/// Says whether the address is refused, and if so sets `errno`.
///
/// # Safety
///
/// It must be null, or point to so many bytes.
unsafe fn refuses(address: *const sockaddr, length: socklen_t) -> bool {
    // SAFETY: the caller vouches for the length.
    let address = (is_offline() && !address.is_null())
        .then(|| unsafe { slice::from_raw_parts(address.cast(), length as usize) });
    let place = address.and_then(Seal::place_in);
    IS_USED.fetch_or(place.is_some() && MODE.get() != Mode::Own, Ordering::Relaxed);
    let Some(place) = place.filter(|place| Seal::is_beyond(*place)) else { return false };
    explain(place.to_string());
    // SAFETY: the C library gives the address of this thread's `errno`.
    unsafe { *libc::__errno_location() = libc::ENETUNREACH };
    true
}

/// Whether the harness has no need to look at an address that is not refused. It must see a peer's use of a real port.
///
/// # Safety
///
/// It must be null, or point to an address.
unsafe fn is_trusted(address: *const sockaddr) -> bool {
    // SAFETY: the caller vouches for the pointer, and every address begins with its family.
    let family =
        (!address.is_null()).then(|| unsafe { address.cast::<libc::sa_family_t>().read_unaligned() });
    is_offline() && family.is_some_and(|family| !lan::is_on() || c_int::from(family) == libc::AF_UNIX)
}

/// Makes a call that the harness need not hold. A thread that waited for that could lose its turn.
///
/// # Safety
///
/// The arguments must suit the system call, and the last must fit 32 bits.
unsafe fn call_checked(number: libc::c_long, mut arguments: [usize; 6]) -> libc::c_long {
    arguments[5] |= (Seal::CHECKED as usize) << 32;
    // SAFETY: the caller vouches for the arguments.
    unsafe { raw(number, arguments) }
}

/// # Safety
///
/// As for the C library's.
#[unsafe(no_mangle)]
unsafe extern "C" fn connect(socket: c_int, address: *const sockaddr, length: socklen_t) -> c_int {
    let real = real!(connect: fn(c_int, *const sockaddr, socklen_t) -> c_int);
    // SAFETY: the caller vouches for the arguments.
    unsafe {
        if let Some(socket) = GamesSocket::of(socket) {
            return lan::calls::connect(socket, address, length);
        } else if refuses(address, length) {
            return -1;
        }
        let arguments = [socket as usize, address.expose_provenance(), length as usize, 0, 0, 0];
        display::connect(socket, address, length).unwrap_or_else(|| match is_trusted(address) {
            true => call_checked(libc::SYS_connect, arguments) as c_int,
            false => real(socket, address, length),
        })
    }
}

/// # Safety
///
/// As for the C library's.
#[unsafe(no_mangle)]
unsafe extern "C" fn sendto(
    socket: c_int,
    bytes: *const c_void,
    count: usize,
    flags: c_int,
    address: *const sockaddr,
    length: socklen_t,
) -> isize {
    let real = real!(sendto: fn(c_int, *const c_void, usize, c_int, *const sockaddr, socklen_t) -> isize);
    // SAFETY: the caller vouches for the arguments.
    unsafe {
        if let Some(socket) = GamesSocket::of(socket) {
            return lan::calls::send_to(socket, bytes, count, flags, address, length);
        } else if refuses(address, length) {
            return -1;
        } else if !is_trusted(address) {
            return real(socket, bytes, count, flags, address, length);
        }
        let (bytes, address) = (bytes.expose_provenance(), address.expose_provenance());
        call_checked(
            libc::SYS_sendto,
            [socket as usize, bytes, count, flags as usize, address, length as usize],
        ) as isize
    }
}

/// # Safety
///
/// As for the C library's.
#[unsafe(no_mangle)]
unsafe extern "C" fn sendmsg(socket: c_int, message: *const msghdr, flags: c_int) -> isize {
    let real = real!(sendmsg: fn(c_int, *const msghdr, c_int) -> isize);
    // SAFETY: the caller vouches for the arguments.
    unsafe {
        if let Some((socket, message)) = GamesSocket::of(socket).zip(message.as_ref()) {
            return lan::calls::send_message(socket, message, flags);
        }
        let is_refused =
            message.as_ref().is_some_and(|message| refuses(message.msg_name.cast(), message.msg_namelen));
        if is_refused { -1 } else { real(socket, message, flags) }
    }
}

/// # Safety
///
/// As for the C library's.
#[unsafe(no_mangle)]
unsafe extern "C" fn sendmmsg(socket: c_int, messages: *mut mmsghdr, count: c_uint, flags: c_int) -> c_int {
    let real = real!(sendmmsg: fn(c_int, *mut mmsghdr, c_uint, c_int) -> c_int);
    // SAFETY: the caller vouches for the arguments, and so for that many messages.
    unsafe {
        if let Some(socket) = GamesSocket::of(socket) {
            return lan::calls::each_message(messages, count, |message, _| {
                lan::calls::send_message(socket, message, flags)
            });
        }
        let header = |at: c_uint| &(*messages.add(at as usize)).msg_hdr;
        match (0..count).find(|&at| refuses(header(at).msg_name.cast(), header(at).msg_namelen)) {
            Some(0) => -1,
            refused => real(socket, messages, refused.unwrap_or(count), flags),
        }
    }
}

/// Looking a name up would ask another machine.
///
/// # Safety
///
/// As for the C library's.
#[unsafe(no_mangle)]
unsafe extern "C" fn getaddrinfo(
    name: *const c_char,
    service: *const c_char,
    hints: *const addrinfo,
    found: *mut *mut addrinfo,
) -> c_int {
    let real =
        real!(getaddrinfo: fn(*const c_char, *const c_char, *const addrinfo, *mut *mut addrinfo) -> c_int);
    // SAFETY: a name that is not null ends in a zero.
    let asked = (is_offline() && !name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_string_lossy());
    if lan::is_on() && asked.as_ref().is_some_and(|asked| asked.eq_ignore_ascii_case("localhost")) {
        // To sort the addresses of a name, the C library would connect real sockets to them. And machines differ in which it has.
        let mut end = found;
        // SAFETY: the caller vouches for the arguments. The C library frees each entry by itself, so its lists can be joined.
        let errors = [c"127.0.0.1", c"::1"].map(|address| unsafe {
            let error = real(address.as_ptr(), service, hints, end);
            while error == 0 && !(*end).is_null() {
                end = &raw mut (**end).ai_next;
            }
            error
        });
        return if errors.contains(&0) { 0 } else { errors[0] };
    } else if let Some(asked) =
        asked.filter(|asked| !asked.eq_ignore_ascii_case("localhost") && asked.parse::<IpAddr>().is_err())
    {
        explain(asked.into_owned());
        return libc::EAI_AGAIN;
    }
    // SAFETY: the caller vouches for the arguments.
    unsafe { real(name, service, hints, found) }
}
