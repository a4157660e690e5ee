//! The server of one seat. It listens on loopback, and answers only below its token.

use std::io::{self, BufReader};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use super::http::{Head, Response};
use super::visit::{End, Visit};
use super::{lock, routes};

/// How long a page's question for its next game stays open. A browser gives up on one that takes minutes.
const LONGEST_POLL: Duration = Duration::from_secs(20);

pub(super) struct Server {
    address: SocketAddr,
    pub(super) desk: Arc<Desk>,
}

/// What the harness and the page leave for each other.
pub(super) struct Desk {
    token: String,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// Can be traded for the token, once.
    ticket: Option<String>,
    /// How many pages have arrived. Only the last is given games.
    pages: u64,
    visit: Option<Arc<Visit>>,
    /// Why no game can be played here any more.
    closed: Option<String>,
}

impl Server {
    pub(super) fn open() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let desk = Arc::new(Desk { token: secret()?, state: Mutex::default(), changed: Condvar::new() });
        let server = Self { address: listener.local_addr()?, desk: desk.clone() };
        thread::Builder::new().spawn(move || {
            for stream in listener.incoming().take_while(|_| !desk.is_closed()).flatten() {
                let desk = desk.clone();
                let _ = thread::Builder::new().spawn(move || desk.serve(stream));
            }
        })?;
        Ok(server)
    }

    pub(super) fn port(&self) -> u16 {
        self.address.port()
    }

    pub(super) fn address(&self) -> String {
        format!("http://{}/{}/", self.address, self.desk.token)
    }

    /// An address that works once. Other users of the machine can read a browser's command line.
    pub(super) fn one_time_address(&self) -> io::Result<String> {
        let ticket = secret()?;
        let address = format!("http://{}/{ticket}/", self.address);
        lock(&self.desk.state).ticket = Some(ticket);
        Ok(address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.desk.close("the run is over".into());
        // Only a caller wakes the listener.
        let _ = TcpStream::connect(self.address);
    }
}

impl Desk {
    /// Has the page play this in place of the one before.
    pub(super) fn post(&self, visit: &Arc<Visit>) {
        let mut state = lock(&self.state);
        state.closed.iter().for_each(|reason| visit.end(End::Crashed(reason.clone())));
        state.visit = Some(visit.clone());
        self.changed.notify_all();
    }

    pub(super) fn visit(&self) -> Option<Arc<Visit>> {
        lock(&self.state).visit.clone()
    }

    pub(super) fn close(&self, reason: String) {
        let mut state = lock(&self.state);
        state.visit.iter().for_each(|visit| visit.end(End::Crashed(reason.clone())));
        state.closed.get_or_insert(reason);
        self.changed.notify_all();
    }

    pub(super) fn is_closed(&self) -> bool {
        lock(&self.state).closed.is_some()
    }

    /// Gives a page that has been loaded its number.
    pub(super) fn arrive(&self) -> u64 {
        let mut state = lock(&self.state);
        if let Some(visit) = state.visit.as_ref().filter(|visit| visit.has_begun()) {
            visit.end(End::Crashed("the page was opened again".into()));
        }
        state.pages += 1;
        self.changed.notify_all();
        state.pages
    }

    /// Waits a while for a visit after the one with the number `played`. Gives `Err` to a page that is to stop.
    pub(super) fn next(&self, page: u64, played: u64) -> Result<Option<Arc<Visit>>, ()> {
        let is_dismissed = |state: &State| state.pages != page || state.closed.is_some();
        let due = |state: &State| state.visit.clone().filter(|it| it.plan.number > played && it.is_waiting());
        let is_idle = |state: &mut State| !is_dismissed(state) && due(state).is_none();
        let waited = self.changed.wait_timeout_while(lock(&self.state), LONGEST_POLL, is_idle);
        let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        if is_dismissed(&state) { Err(()) } else { Ok(due(&state)) }
    }

    fn serve(&self, mut stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let mut reader = BufReader::new(stream.try_clone()?);
        loop {
            let head = Head::read(&mut reader)?;
            let (key, path) = head.path.trim_start_matches('/').split_once('/').unwrap_or_default();
            if !is_same_secret(key, &self.token) {
                let ticket = lock(&self.state).ticket.take_if(|ticket| is_same_secret(key, ticket));
                let entrance = ticket.map(|_| Response::redirect(&format!("/{}/", self.token)));
                return entrance.unwrap_or_else(Response::not_found).write(&mut stream);
            }
            let body = head.read_body(&mut reader)?;
            routes::answer(self, path, head.is_post.then_some(&body), &mut stream)?;
        }
    }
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
