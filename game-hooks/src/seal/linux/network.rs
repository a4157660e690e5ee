//! The C library's functions that reach another machine, as a game gets them that is kept to its own.

use std::collections::BTreeSet;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::net::{IpAddr, SocketAddr};
use std::sync::{Mutex, PoisonError};

use libc::{addrinfo, mmsghdr, msghdr, sockaddr, socklen_t};
use retake_protocol::Seal;

use super::SEAL;
use super::calls::real;
use crate::seal::Mode;

/// So many places are named in hints.
const MOST_NAMED: usize = 5;

fn is_offline() -> bool {
    SEAL.get().is_some_and(|seal| seal.is_offline)
}

fn is_local(address: IpAddr) -> bool {
    address.to_canonical().is_loopback() || address.to_canonical().is_unspecified()
}

fn explain(place: String) {
    static NAMED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    Mode::Own.run(|| {
        let mut named = NAMED.lock().unwrap_or_else(PoisonError::into_inner);
        if named.len() < MOST_NAMED && named.insert(place.clone()) {
            crate::log::hint(Seal::refusal(&place));
        }
    });
}

/// Says whether the address is refused, and if so sets `errno`.
///
/// # Safety
///
/// It must be null, or point to so many bytes.
unsafe fn refuses(address: *const sockaddr, length: socklen_t) -> bool {
    let has = |size: usize| !address.is_null() && length as usize >= size;
    if !is_offline() || !has(size_of::<libc::sa_family_t>()) {
        return false;
    }
    // SAFETY: each read is of no more than `length` bytes.
    let place = unsafe {
        match c_int::from(address.cast::<libc::sa_family_t>().read_unaligned()) {
            libc::AF_INET if has(size_of::<libc::sockaddr_in>()) => {
                let four = address.cast::<libc::sockaddr_in>().read_unaligned();
                SocketAddr::from((four.sin_addr.s_addr.to_ne_bytes(), u16::from_be(four.sin_port)))
            }
            libc::AF_INET6 if has(size_of::<libc::sockaddr_in6>()) => {
                let six = address.cast::<libc::sockaddr_in6>().read_unaligned();
                SocketAddr::from((six.sin6_addr.s6_addr, u16::from_be(six.sin6_port)))
            }
            _ => return false,
        }
    };
    if is_local(place.ip()) {
        return false;
    }
    explain(place.to_string());
    // SAFETY: the C library gives the address of this thread's `errno`.
    unsafe { *libc::__errno_location() = libc::ENETUNREACH };
    true
}

/// # Safety
///
/// As for the C library's.
#[unsafe(no_mangle)]
unsafe extern "C" fn connect(socket: c_int, address: *const sockaddr, length: socklen_t) -> c_int {
    let real = real!(connect: fn(c_int, *const sockaddr, socklen_t) -> c_int);
    // SAFETY: the caller vouches for the arguments.
    unsafe { if refuses(address, length) { -1 } else { real(socket, address, length) } }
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
    unsafe { if refuses(address, length) { -1 } else { real(socket, bytes, count, flags, address, length) } }
}

/// # Safety
///
/// As for the C library's.
#[unsafe(no_mangle)]
unsafe extern "C" fn sendmsg(socket: c_int, message: *const msghdr, flags: c_int) -> isize {
    let real = real!(sendmsg: fn(c_int, *const msghdr, c_int) -> isize);
    // SAFETY: the caller vouches for the arguments.
    unsafe {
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
    if let Some(asked) =
        asked.filter(|asked| !asked.eq_ignore_ascii_case("localhost") && asked.parse::<IpAddr>().is_err())
    {
        explain(asked.into_owned());
        return libc::EAI_AGAIN;
    }
    // SAFETY: the caller vouches for the arguments.
    unsafe { real(name, service, hints, found) }
}
