//! The server of one tab. It listens on loopback, and answers only below its token.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::{io, thread};

use tiny_http::{Method, Request};

use super::mailbox::Mailbox;
use super::{lock, routes};
use crate::base::loopback::{self, is_same_secret, secret};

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
        let (http, address) = loopback::listen(0)?;
        let http = Arc::new(http);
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
