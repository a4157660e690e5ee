//! What the harness itself saw go wrong with a game, in words.

use std::process::ExitStatus;
use std::time::Duration;

use super::{Fault, FaultKind, TestContext};
use crate::base::text::{count, show_path};
use crate::game::ProcessFailure;
use crate::game::SystemError;

const SAME_VERSION: &str =
    "take `retake`, `retake-hooks` and the `retake` command from one release, and build the game again";

const INSTALL_XVFB: &str = "install Xvfb, and Retake starts it by itself:\n    \
    sudo apt-get install xvfb libxkbcommon-x11-0 libxcursor1 libxi6  (Debian, Ubuntu)\n    \
    sudo dnf install xorg-x11-server-Xvfb  (Fedora)\n    \
    sudo pacman -S xorg-server-xvfb        (Arch)";

impl Fault {
    pub(crate) fn of_process_failure(context: TestContext<'_>, process_failure: ProcessFailure) -> Self {
        let at = |kind, what: &str, frame: Option<u64>| match frame {
            Some(number) => {
                Self { frame, ..Self::new(kind, format!("{what} at {}", context.moment(number))) }
            }
            None => Self::new(kind, format!("{what} during start-up")),
        };
        let watched = |kind, what: &str, frame: Option<u64>| {
            at(kind, what, frame).step(context.watch_step(frame.unwrap_or(0)))
        };
        let fault = match process_failure {
            ProcessFailure::Panicked { message, location, frame } => {
                let mut fault =
                    panicked(&message, location, frame, |what| watched(FaultKind::Crash, what, frame));
                fault.steps.extend(frame.and_then(|_| context.shrink_step()));
                Self { frame: frame.or(Some(0)), ..fault }
            }
            ProcessFailure::Died { status, error, frame } => {
                let fault = watched(FaultKind::Crash, &format!("the game {}", ending(status)), frame)
                    .because(error.as_deref());
                match status.code() {
                    Some(0) => fault
                        .help("if it is meant to quit here, add <CheckExit/> after the input that makes it"),
                    _ => fault,
                }
            }
            ProcessFailure::CrashedInPage { reason, error, frame } => {
                at(FaultKind::Crash, "the game crashed in the browser", frame)
                    .because(error.as_deref())
                    .facts("browser", reason.lines())
            }
            ProcessFailure::BadExit { status, error, frame } => at(
                FaultKind::Crash,
                &format!("the game {} after the replay ended", ending(status)),
                Some(frame),
            )
            .because(error.as_deref())
            .help("look at what the game does as it shuts down: destructors, threads, the end of `main`"),
            ProcessFailure::CannotStart { game, error } => {
                Self::new(FaultKind::Setup, "the game could not be started")
                    .fact("game", show_path(&game))
                    .facts("reason", error.lines())
            }
            ProcessFailure::NeverConnected { game, status, error, waited } => {
                never_connected(status, waited).because(error.as_deref()).fact("game", show_path(&game))
            }
            ProcessFailure::OtherProtocol { version } => {
                Self::new(FaultKind::Setup, "the game's hooks are of another version of Retake")
                    .fact("game", format!("protocol {version}"))
                    .fact(
                        "harness",
                        format!(
                            "protocol {} (retake {})",
                            retake_protocol::VERSION,
                            env!("CARGO_PKG_VERSION")
                        ),
                    )
                    .help(SAME_VERSION)
            }
            ProcessFailure::NoDisplay { reason } => {
                Self::new(FaultKind::Setup, r#"the suite has display="true", but there is no display"#)
                    .facts("reason", reason.lines())
                    .help(INSTALL_XVFB)
            }
            ProcessFailure::Garbled { error } => {
                Self::new(FaultKind::Setup, "the game sent a message that cannot be read")
                    .fact("reason", error)
                    .help(SAME_VERSION)
            }
            ProcessFailure::TimedOut { limit, frame, running } => {
                let fault = watched(FaultKind::Timeout, "the replay timed out", frame)
                    .fact("limit", format!("{} of real time", seconds(limit)))
                    .facts("played", frame.map(|frame| progress(context, frame)));
                let raise =
                    "if the game is only slow, raise `timeout` on the replay or its suite, or pass --timeout";
                match running {
                    Some(site) => {
                        return context
                            .locate(fault.fact("note", "this line was still running").help(raise), &site);
                    }
                    None => fault.help(raise),
                }
            }
            ProcessFailure::Stalled { limit, frame } => watched(FaultKind::Timeout, "the game hung", frame)
                .fact("reason", format!("it finished no frame for {}", seconds(limit))),
            ProcessFailure::Blocked { limit, frame } => watched(FaultKind::Timeout, "the game hung", frame)
                .fact(
                    "reason",
                    format!(
                        "in the middle of that frame, it has waited for the network for {} of game time",
                        seconds(limit)
                    ),
                ),
            ProcessFailure::NeverExited { limit, frame } => {
                at(FaultKind::Timeout, "the game did not exit after the replay ended", Some(frame))
                    .fact("waited", seconds(limit))
                    .help("look for a thread or a destructor that the game waits for as it shuts down")
            }
        };
        context.locate_at_root(fault)
    }
}

/// `headed` makes a fault whose headline says what happened, and when.
fn panicked(
    message: &str,
    location: Option<String>,
    frame: Option<u64>,
    headed: impl Fn(&str) -> Fault,
) -> Fault {
    let Some(error) = SystemError::parse(message) else {
        // During start-up there is no frame to tell one failure from another.
        let cause = frame.is_none().then_some(message);
        return headed("the game panicked")
            .because(cause)
            .facts("panic", message.lines())
            .facts("at", location);
    };
    // The panic's place is in Bevy's error handler, so it is left out.
    let fault = headed(&format!("{} failed", error.subject())).because(error.lines.first().copied());
    let fault = fault.facts("error", error.lines.iter().filter(|_| error.lines.len() > 1));
    match error.name {
        Some(_) => fault,
        None => fault.help("turn on Bevy's `debug` feature to see its name"),
    }
}

fn never_connected(status: Option<ExitStatus>, waited: Duration) -> Fault {
    let headline = match status {
        Some(status) => format!("the game {} before it connected to the harness", ending(status)),
        None => format!("the game did not connect to the harness within {}", seconds(waited)),
    };
    let fault = Fault::new(FaultKind::Setup, headline).help(
        "a game needs the hooks of `retake-hooks`. In Bevy:\n    use retake_hooks::Replayable;\n    \
         App::new().add_plugins(DefaultPlugins.replayable())",
    );
    match status {
        Some(_) => fault,
        None => fault.help(
            "if it has them and is only slow to start, raise --connect-timeout, and `timeout` if one is set",
        ),
    }
}

/// `73.2 s of game time: 4392 frames of at least 90000`.
fn progress(context: TestContext<'_>, frame: u64) -> String {
    let least = context.loaded.replay.settings.frames;
    let of = if least > frame { format!(" of at least {least}") } else { String::new() };
    format!("{:.1} s of game time: {}{of}", frame as f64 / f64::from(context.fps()), count(frame, "frame"))
}

fn seconds(duration: Duration) -> String {
    format!("{} s", duration.as_millis() as f64 / 1000.0)
}

/// Completes "the game …".
fn ending(status: ExitStatus) -> String {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        let name = match signal {
            libc::SIGABRT => " (SIGABRT, an abort)",
            libc::SIGSEGV => " (SIGSEGV, a bad memory access)",
            libc::SIGBUS => " (SIGBUS, a bad memory access)",
            libc::SIGILL => " (SIGILL, an illegal instruction)",
            libc::SIGFPE => " (SIGFPE, an arithmetic fault)",
            libc::SIGKILL => " (SIGKILL, perhaps for lack of memory)",
            libc::SIGTERM => " (SIGTERM)",
            libc::SIGINT => " (SIGINT)",
            _ => "",
        };
        return format!("was killed by signal {signal}{name}");
    }
    match status.code() {
        Some(code) if code < 0 => format!("exited with code {code:#x}{}", crash_on_windows(code)),
        Some(code) => format!("exited with code {code}"),
        None => format!("ended ({status})"),
    }
}

/// Windows reports a crash as an exit code.
fn crash_on_windows(code: i32) -> &'static str {
    match code.cast_unsigned() {
        0xc000_0005 => " (a bad memory access)",
        0xc000_001d => " (an illegal instruction)",
        0xc000_00fd => " (a stack overflow)",
        0xc000_0135 => " (a DLL is missing)",
        0xc000_0409 => " (an abort)",
        _ => "",
    }
}
