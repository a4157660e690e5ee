//! The game's end of its connection to the harness, over any [`Transport`].

#[cfg(not(web))]
mod ipc;
#[cfg(test)]
pub(crate) mod memory;
#[cfg(web)]
mod page;
mod panics;
mod transport;

use std::error::Error;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use retake_protocol::{CONNECT_VARIABLE, Command, Report, Request};

#[cfg(not(web))]
use self::ipc::Ipc as ToHarness;
#[cfg(web)]
use self::page::Page as ToHarness;
pub(crate) use self::transport::NO_HARNESS;
use self::transport::Transport;
use crate::log::{self, Log};
use crate::seal::Mode;

/// Any thread may panic or log, so the link of a real game belongs to its process.
static OF_PROCESS: LazyLock<Arc<Link>> = LazyLock::new(Arc::default);

/// From when the link is opened until the hooks start.
static UNCLAIMED: Mutex<Option<Request>> = Mutex::new(None);

/// Until it is opened it leads nowhere, as when a game plays a replay with no harness.
#[derive(Default)]
pub(crate) struct Link {
    transport: OnceLock<Box<dyn Transport>>,
    frame: AtomicU64,
}

impl Link {
    pub(crate) fn of_process() -> Arc<Self> {
        Arc::clone(&OF_PROCESS)
    }

    fn open(&self, mut transport: impl Transport + 'static) -> Result<Request, Box<dyn Error>> {
        let request = transport.receive_request()?;
        self.transport.set(Box::new(transport)).map_err(|_| "the link is open already")?;
        Ok(self.begin(request))
    }

    fn begin(&self, mut request: Request) -> Request {
        request.screen.apply_to(&mut request.replay.settings);
        self.frame.store(request.continuation.first_frame, Ordering::Relaxed);
        request
    }

    /// In a game that stands by.
    #[cfg(all(seals, engine))]
    pub(crate) fn next_request(&self) -> Result<Request, Box<dyn Error>> {
        Ok(self.begin(self.transport.get().ok_or("the link is not open")?.next_request()?))
    }

    #[cfg(all(seals, engine))]
    pub(crate) fn end_copy(&self, end: retake_protocol::CopyEnd) {
        self.transport.get().into_iter().for_each(|transport| transport.end_copy(end));
    }

    pub(crate) fn send(&self, report: &Report) {
        if let Some(transport) = self.transport.get() {
            Mode::Own.run(|| transport.send(report));
        }
    }

    /// The next command of a shell. `None` if there is none within `patience`.
    pub(crate) fn command(&self, patience: Option<Duration>) -> Option<Command> {
        self.transport
            .get()
            .map_or(Some(Command::End), |transport| Mode::Own.run(|| transport.command(patience)))
    }

    /// The frame being played, for panics and log lines of any thread.
    pub(crate) fn frame(&self) -> u64 {
        self.frame.load(Ordering::Relaxed)
    }

    pub(crate) fn set_frame(&self, frame: u64) {
        self.frame.store(frame, Ordering::Relaxed);
        if let Some(transport) = self.transport.get() {
            transport.show_progress(frame);
        }
    }
}

/// The harness's request, if a harness started this process. Only the first call gets it.
pub(crate) fn connect() -> Option<Request> {
    open();
    let request = UNCLAIMED.lock().unwrap_or_else(PoisonError::into_inner).take()?;
    panics::report(send, frame);
    Log::of_process().allow(&request.allowed_logs);
    log::send_hints();
    Some(request)
}

/// Reaches the harness, unless that is done. A peer may use the network before it starts the hooks.
pub(crate) fn open() {
    if cfg!(feature = "inert") || is_open() {
        return;
    }
    let Some(opened) = Mode::Own.run(|| ToHarness::find().map(|way| OF_PROCESS.open(way?))) else { return };
    // Going on as an ordinary game would open a window that nobody is there to close.
    let request = opened.unwrap_or_else(|error| {
        eprintln!("retake: {CONNECT_VARIABLE} is set, but the harness cannot be reached: {error}");
        crate::host::exit(NO_HARNESS);
    });
    *UNCLAIMED.lock().unwrap_or_else(PoisonError::into_inner) = Some(request);
}

pub(crate) fn is_open() -> bool {
    OF_PROCESS.transport.get().is_some()
}

/// Puts the report of a panic in front of the hooks that have been set since [`connect`]. One of them may keep
/// the hook before it, and not always call it.
///
/// It is not for every frame: std swaps a hook in two steps, and a panic between them goes unheard.
pub(crate) fn renew_panic_hook() {
    if is_open() {
        panics::report(send, frame);
    }
}

/// [`Link::send`] on the link of the process.
pub(crate) fn send(report: &Report) {
    OF_PROCESS.send(report);
}

/// [`Link::frame`] of the link of the process.
pub(crate) fn frame() -> u64 {
    OF_PROCESS.frame()
}
