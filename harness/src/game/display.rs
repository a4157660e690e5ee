//! A display for the tests that play in a real window, on a machine that has none.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;
use std::{env, thread};

use tempfile::TempDir;

use crate::base::{paths, platform};

/// Windows and macOS always have a display.
const NEEDS_A_SERVER: bool = cfg!(all(unix, not(target_os = "macos")));

const START_TIMEOUT: Duration = Duration::from_secs(60);

/// Starts the server, and waits for its own input to close, which it does however the harness ends. It then
/// asks the server to end, so that it removes its socket.
const REAPER: &str = r#"folder=$1; shift; "$@" & exec >&-; read -r _; kill $!; wait; rm -rf -- "$folder""#;

/// One Xvfb for all the games of a run. It starts when the first needs it, and stops with the last clone.
#[derive(Clone, Debug, Default)]
pub(crate) struct VirtualDisplay(Arc<OnceLock<Result<Xvfb, String>>>);

impl VirtualDisplay {
    /// Gives `command` a display unless it has one, or says why that cannot be done.
    pub(super) fn provide(&self, command: &mut Command) -> Result<(), String> {
        let has_one = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| variable_of(command, name).is_some());
        if has_one || !NEEDS_A_SERVER {
            return Ok(());
        }
        let server = self.0.get_or_init(|| {
            let program = paths::find_program("Xvfb").ok_or("DISPLAY is not set, and Xvfb is not on PATH")?;
            Xvfb::start(&program)
                .map_err(|error| format!("DISPLAY is not set, and Xvfb did not start: {error}"))
        });
        let server = server.as_ref().map_err(String::clone)?;
        command
            .env("DISPLAY", format!(":{}", server.number))
            .env("XAUTHORITY", authority_file(&server.folder));
        Ok(())
    }
}

/// The value that `command` would see, unless it is empty.
fn variable_of(command: &Command, name: &str) -> Option<OsString> {
    let given = command.get_envs().find(|(given, _)| *given == name);
    given
        .map_or_else(|| env::var_os(name), |(_, value)| value.map(Into::into))
        .filter(|value| !value.is_empty())
}

#[derive(Debug)]
struct Xvfb {
    reaper: Child,
    number: u32,
    folder: TempDir,
}

impl Xvfb {
    fn start(program: &Path) -> io::Result<Self> {
        let folder = platform::temporary_folder()?;
        let log = folder.path().join("log");
        fs::write(authority_file(&folder), new_authority()?)?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", REAPER, "retake-reaper"]).arg(folder.path()).arg(program);
        // Without `-noreset`, a game that connects just as the last one leaves would be turned away.
        command.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1920x1080x24"]);
        command.arg("-auth").arg(authority_file(&folder));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(&log)?);
        // Ctrl-C must not take the display away before the games have been stopped.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);

        let mut server = Self { reaper: command.spawn()?, number: 0, folder };
        server.number = server.read_number()?.ok_or_else(|| {
            let said = fs::read_to_string(&log).unwrap_or_default();
            io::Error::other(if said.trim().is_empty() { "it gave no display" } else { said.trim() })
        })?;
        Ok(server)
    }

    /// The server picks a free number, and prints it once it is ready.
    fn read_number(&mut self) -> io::Result<Option<u32>> {
        let (output, (sender, first_line)) = (self.reaper.stdout.take(), mpsc::channel());
        thread::Builder::new()
            .spawn(move || sender.send(BufReader::new(output?).lines().next()?.ok()?).ok())?;
        Ok(first_line.recv_timeout(START_TIMEOUT).ok().and_then(|line| line.trim().parse().ok()))
    }
}

impl Drop for Xvfb {
    fn drop(&mut self) {
        // This closes the reaper's input first.
        let _ = self.reaper.wait();
    }
}

fn authority_file(folder: &TempDir) -> PathBuf {
    folder.path().join("authority")
}

/// An Xauthority file with a fresh secret, so that other users of the machine cannot connect.
fn new_authority() -> io::Result<Vec<u8>> {
    const ANY_FAMILY: [u8; 2] = [0xff; 2];
    let mut secret = [0; 16];
    File::open("/dev/urandom")?.read_exact(&mut secret)?;
    let (any_host, any_display) = (b"", b"");
    let fields: [&[u8]; 4] = [any_host, any_display, b"MIT-MAGIC-COOKIE-1", &secret];
    let counted = fields.map(|field| [&(field.len() as u16).to_be_bytes(), field].concat());
    Ok([&ANY_FAMILY[..], &counted.concat()].concat())
}
