//! A line on the terminal that tells how far the long replays are.
//!
//! libtest-mimic prints whenever a test ends, and cannot be asked to make room. So the line is drawn from
//! wherever the cursor is, without moving it, and is wiped before a test ends.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A test is shown once it has run this long.
const LONG: Duration = Duration::from_secs(2);
const REDRAW: Duration = Duration::from_millis(250);

const WIPE: &str = "\x1b[K";
/// Saves the cursor, and keeps a long line from wrapping.
const BEGIN: &str = "\x1b7\x1b[?7l\x1b[2m";
const END: &str = "\x1b[0m\x1b[?7h\x1b8";

pub(super) struct Progress(Option<Mutex<Line>>);

struct Line {
    frames: BTreeMap<String, u64>,
    quiet_until: Instant,
}

impl Progress {
    pub(super) fn new(wanted: bool) -> Self {
        let is_shown = wanted && io::stdout().is_terminal() && io::stderr().is_terminal();
        let understands_codes = anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
        let line = Line { frames: BTreeMap::new(), quiet_until: Instant::now() };
        Self((is_shown && understands_codes).then_some(Mutex::new(line)))
    }

    pub(super) fn show(&self, test: &str, frame: u64, running_for: Duration) {
        let Some(Ok(mut line)) = self.0.as_ref().filter(|_| running_for >= LONG).map(Mutex::lock) else {
            return;
        };
        line.frames.insert(test.to_owned(), frame);
        if Instant::now() >= line.quiet_until {
            let parts =
                Vec::from_iter(line.frames.iter().map(|(test, frame)| format!("{test} at frame {frame}")));
            line.print(&format!("{WIPE}{BEGIN}{}{END}", parts.join(", ")));
        }
    }

    /// Call when a test has ended, before libtest-mimic says so.
    pub(super) fn make_way(&self, test: &str) {
        if let Some(Ok(mut line)) = self.0.as_ref().map(Mutex::lock)
            && !line.frames.is_empty()
        {
            line.frames.remove(test);
            line.print(WIPE);
        }
    }
}

impl Line {
    fn print(&mut self, text: &str) {
        let _ = anstream::stderr().write_all(text.as_bytes());
        self.quiet_until = Instant::now() + REDRAW;
    }
}
