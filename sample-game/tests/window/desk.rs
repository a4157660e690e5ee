//! A private X display with a hand on its mouse and keyboard.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Only keeps a broken run from hanging. Nothing here depends on how fast the machine is.
const PATIENCE: Duration = Duration::from_secs(180);

pub(crate) fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        sleep(Duration::from_millis(50));
    }
}

/// A process that does not outlive its test.
pub(crate) struct Running(pub(crate) Child);

impl Running {
    pub(crate) fn ending(&mut self) -> Option<ExitStatus> {
        self.0.try_wait().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) struct Desk {
    display: String,
    _server: Running,
}

impl Desk {
    /// The program that is not installed, if any.
    pub(crate) fn lacks() -> Option<&'static str> {
        ["Xvfb", "xdotool"].into_iter().find(|program| Command::new(program).arg("-help").output().is_err())
    }

    pub(crate) fn new() -> Self {
        // The server picks a free number and prints it. Without `-noreset` it would restart whenever its
        // last client leaves, and refuse the next for a moment.
        let arguments = ["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"];
        let server =
            Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Running(server.unwrap());
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next();
        Self { display: format!(":{}", number.expect("Xvfb starts").unwrap()), _server: server }
    }

    pub(crate) fn start(&self, command: &mut Command) -> Running {
        Running(command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").spawn().unwrap())
    }

    /// Gives what xdotool prints, which is nothing where it fails.
    pub(crate) fn xdotool(&self, words: &str) -> String {
        let output = Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8_lossy(&output.unwrap().stdout).trim().to_owned()
    }

    /// Waits for the game's window. There is no window manager to give it the focus.
    pub(crate) fn focus(&self, game: &mut Running) -> String {
        let window = wait_for("the window", || {
            assert_eq!(game.ending(), None, "the game ended before it had a window");
            Some(self.xdotool("search --onlyvisible --name Arena")).filter(|found| !found.is_empty())
        });
        self.xdotool(&format!("windowfocus {window}"));
        window
    }
}
