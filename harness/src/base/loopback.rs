//! What a server needs that only this machine's user is to reach.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
#[cfg(unix)]
use std::os::fd::OwnedFd as Socket;
#[cfg(windows)]
use std::os::windows::io::OwnedSocket as Socket;

/// With port 0, the system chooses one.
pub(crate) fn listen(port: u16) -> io::Result<(tiny_http::Server, SocketAddr)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    // Its connections inherit this. Without it, the end of each answer could wait 40 ms for an acknowledgement.
    TcpStream::from(Socket::from(listener.try_clone()?)).set_nodelay(true)?;
    let address = listener.local_addr()?;
    Ok((tiny_http::Server::from_listener(listener, None).map_err(io::Error::other)?, address))
}

/// 128 random bits.
pub(crate) fn secret() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// It takes the same time wherever they differ.
pub(crate) fn is_same_secret(given: &str, secret: &str) -> bool {
    let difference = given.bytes().zip(secret.bytes()).fold(0, |so_far, (one, other)| so_far | (one ^ other));
    given.len() == secret.len() && difference == 0
}
