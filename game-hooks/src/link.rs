//! The game's end of its connection to the harness.

use std::error::Error;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use ipc_channel::ipc::{self, IpcBytesReceiver, IpcBytesSender, IpcSender};
use retake_format::protocol::{self, Assembler, CONNECT_VARIABLE, Report, Request};

/// The exit code of a game whose harness is gone or cannot be reached.
const NO_HARNESS: i32 = 70;

/// Any thread may panic, so these two belong to the process.
static REPORTS: OnceLock<Mutex<IpcBytesSender>> = OnceLock::new();
static FRAME: AtomicU64 = AtomicU64::new(0);

/// The harness's order, if a harness started this process. Only the first call gets it.
pub(crate) fn connect() -> Option<Request> {
    if cfg!(feature = "inert") || REPORTS.get().is_some() {
        return None;
    }
    let server = std::env::var(CONNECT_VARIABLE).ok()?;
    // Going on as an ordinary game would open a window that nobody is there to close.
    let request = handshake(server).unwrap_or_else(|error| {
        eprintln!("retake: {CONNECT_VARIABLE} is set, but the harness cannot be reached: {error}");
        std::process::exit(NO_HARNESS);
    });
    report_panics();
    Some(request)
}

fn handshake(server: String) -> Result<Request, Box<dyn Error>> {
    let (request_sender, requests) = ipc::bytes_channel()?;
    let (reports, report_receiver) = ipc::bytes_channel()?;
    IpcSender::<(u32, IpcBytesSender, IpcBytesReceiver)>::connect(server)?.send((
        protocol::VERSION,
        request_sender,
        report_receiver,
    ))?;
    let mut assembler = Assembler::default();
    let request = loop {
        if let Some(request) = assembler.push::<Request>(&requests.recv()?)? {
            break request;
        }
    };
    REPORTS.get_or_init(|| Mutex::new(reports));
    std::thread::Builder::new().name("retake watchdog".to_owned()).spawn(move || {
        while requests.recv().is_ok() {}
        std::process::exit(NO_HARNESS);
    })?;
    Ok(request)
}

fn report_panics() {
    let previous = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // First, so that the harness has the backtrace by the time it learns of the crash.
        previous(panic);
        let message = panic.payload_as_str().unwrap_or("a panic with no message").to_owned();
        send(&Report::Panic { message, location: panic.location().map(ToString::to_string), frame: frame() });
    }));
}

/// Does nothing without a harness. If the harness has gone, the watchdog is ending the process.
pub(crate) fn send(report: &Report) {
    let Some(reports) = REPORTS.get() else { return };
    let pieces = protocol::pieces(report).unwrap_or_default();
    let reports = reports.lock().unwrap_or_else(PoisonError::into_inner);
    let _ = pieces.iter().try_for_each(|piece| reports.send(piece));
}

/// The frame being played, for panics and log lines of any thread.
pub(crate) fn frame() -> u64 {
    FRAME.load(Ordering::Relaxed)
}

pub(crate) fn set_frame(frame: u64) {
    FRAME.store(frame, Ordering::Relaxed);
}
