//! Addresses, as the C library spells them and as the virtual network does.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::slice;

use libc::{sockaddr, socklen_t};
use retake_protocol::Seal;

/// # Safety
///
/// It must be null, or point to so many bytes.
pub(super) unsafe fn read(address: *const sockaddr, length: socklen_t) -> Option<SocketAddr> {
    // SAFETY: the caller vouches for the length.
    let bytes =
        (!address.is_null()).then(|| unsafe { slice::from_raw_parts(address.cast(), length as usize) })?;
    Seal::place_in(bytes).map(|place| SocketAddr::new(place.ip().to_canonical(), place.port()))
}

/// The bytes of a `sockaddr_in`, or for a socket of IPv6 those of a `sockaddr_in6`.
pub(super) fn spell(address: SocketAddr, is_v6: bool) -> Vec<u8> {
    let family = if is_v6 { libc::AF_INET6 } else { libc::AF_INET } as libc::sa_family_t;
    let host = match address.ip() {
        IpAddr::V4(host) if !is_v6 => [&host.octets()[..], &[0; 8]].concat(),
        IpAddr::V4(host) => [&[0; 4], &host.to_ipv6_mapped().octets()[..], &[0; 4]].concat(),
        IpAddr::V6(host) => [&[0; 4], &host.octets()[..], &[0; 4]].concat(),
    };
    [&family.to_ne_bytes()[..], &address.port().to_be_bytes(), &host].concat()
}

/// Copies as much as fits, and leaves the whole length in `room`.
///
/// # Safety
///
/// Either may be null. Otherwise `room` must hold the size of `place`.
pub(super) unsafe fn hand_out<T>(bytes: &[u8], place: *mut T, room: *mut socklen_t) {
    // SAFETY: the caller vouches for both.
    unsafe {
        if let Some(room) = room.as_mut().filter(|_| !place.is_null()) {
            place.cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len().min(*room as usize));
            *room = bytes.len() as socklen_t;
        }
    }
}

pub(super) fn anywhere(is_v6: bool) -> SocketAddr {
    SocketAddr::new(if is_v6 { Ipv6Addr::UNSPECIFIED.into() } else { Ipv4Addr::UNSPECIFIED.into() }, 0)
}

/// An address that stands for any becomes loopback, of the same version as `other`.
pub(super) fn definite(address: SocketAddr, other: SocketAddr) -> SocketAddr {
    let loopback = if other.is_ipv6() { Ipv6Addr::LOCALHOST.into() } else { Ipv4Addr::LOCALHOST.into() };
    let is_vague = address.ip().is_unspecified() || address.ip().is_multicast();
    if is_vague { SocketAddr::new(loopback, address.port()) } else { address }
}
