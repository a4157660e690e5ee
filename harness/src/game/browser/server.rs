//! The server of one tab. It listens on loopback, and answers only below its token.

use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
#[cfg(unix)]
use std::os::fd::OwnedFd as Socket;
#[cfg(windows)]
use std::os::windows::io::OwnedSocket as Socket;
use std::sync::{Arc, Mutex};
use std::{io, thread};

use tiny_http::{Method, Request};

use super::mailbox::Mailbox;
use super::{lock, routes};

pub(super) struct Server {
    address: SocketAddr,
    http: Arc<tiny_http::Server>,
    keys: Arc<Keys>,
    pub(super) mailbox: Arc<Mailbox>,
}

struct Keys {
    token: String,
    /// Can be traded for the token, once.
    ticket: Mutex<Option<String>>,
}

impl Server {
    pub(super) fn open() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        // Its connections inherit this. Without it, the end of each answer could wait 40 ms for an acknowledgement.
        TcpStream::from(Socket::from(listener.try_clone()?)).set_nodelay(true)?;
        let address = listener.local_addr()?;
        let http = Arc::new(tiny_http::Server::from_listener(listener, None).map_err(io::Error::other)?);
        let (keys, mailbox) =
            (Arc::new(Keys { token: secret()?, ticket: Mutex::default() }), Arc::<Mailbox>::default());
        let server = Self { address, http: http.clone(), keys: keys.clone(), mailbox: mailbox.clone() };
        thread::Builder::new().spawn(move || {
            for request in http.incoming_requests() {
                // Each on a thread of its own, since the page's question for its next game stays open.
                let (keys, mailbox) = (keys.clone(), mailbox.clone());
                let _ = thread::Builder::new().spawn(move || serve(request, &keys, &mailbox));
            }
        })?;
        Ok(server)
    }

    pub(super) fn port(&self) -> u16 {
        self.address.port()
    }

    pub(super) fn address(&self) -> String {
        format!("http://{}/{}/", self.address, self.keys.token)
    }

    /// An address that works once. Other users of the machine can read a browser's command line.
    pub(super) fn one_time_address(&self) -> io::Result<String> {
        let ticket = secret()?;
        let address = format!("http://{}/{ticket}/", self.address);
        *lock(&self.keys.ticket) = Some(ticket);
        Ok(address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.mailbox.close("the run is over".into());
        self.http.unblock();
    }
}

fn serve(mut request: Request, keys: &Keys, mailbox: &Mailbox) -> io::Result<()> {
    let address = request.url().split('?').next().unwrap_or_default().to_owned();
    let (key, path) = address.trim_start_matches('/').split_once('/').unwrap_or_default();
    if !is_same_secret(key, &keys.token) {
        let ticket = lock(&keys.ticket).take_if(|ticket| is_same_secret(key, ticket));
        let entrance = ticket.map(|_| routes::redirect(&format!("/{}/", keys.token)));
        return request.respond(entrance.unwrap_or_else(routes::not_found));
    }
    // The body is read only once the token is known to be right.
    let mut body = Vec::new();
    request.as_reader().read_to_end(&mut body)?;
    let posted = (*request.method() == Method::Post).then_some(&body[..]);
    request.respond(routes::answer(mailbox, path, posted)?)
}

/// 128 random bits.
fn secret() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// It takes the same time wherever they differ.
fn is_same_secret(given: &str, secret: &str) -> bool {
    let difference = given.bytes().zip(secret.bytes()).fold(0, |so_far, (one, other)| so_far | (one ^ other));
    given.len() == secret.len() && difference == 0
}
