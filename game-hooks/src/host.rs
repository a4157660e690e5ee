//! The clock, the output and the exit of a game under test. On the web the standard library has none of them.

#[cfg(web)]
pub(crate) use self::browser::*;
#[cfg(not(web))]
pub(crate) use self::system::*;

#[cfg(not(web))]
mod system {
    #[cfg(engine)]
    pub(crate) use std::io::stderr;
    pub(crate) use std::process::exit;
    use std::sync::OnceLock;
    use std::time::{Duration, Instant};

    use crate::seal::Mode;

    /// The real time since some moment that stays the same.
    pub(crate) fn now() -> Duration {
        static FIRST: OnceLock<Instant> = OnceLock::new();
        Mode::Own.run(|| FIRST.get_or_init(Instant::now).elapsed())
    }

    /// By the real clock.
    pub(crate) fn sleep(time: Duration) {
        Mode::Own.run(|| std::thread::sleep(time));
    }
}

#[cfg(web)]
mod browser {
    use std::io::{self, Write};
    use std::time::Duration;

    use crate::page;

    pub(crate) fn now() -> Duration {
        Duration::from_secs_f64(page::call("now", &[]) / 1000.0)
    }

    /// A page's own thread cannot sleep.
    pub(crate) fn sleep(time: Duration) {
        let end = now() + time;
        while page::is_awake() && now() < end {}
    }

    /// The page throws, and so nothing comes back.
    pub(crate) fn exit(code: i32) -> ! {
        page::call("exit", &code.to_le_bytes());
        std::process::exit(code)
    }

    #[cfg_attr(not(engine), expect(dead_code, reason = "only an engine has a log to print"))]
    pub(crate) struct Output;

    #[cfg(engine)]
    pub(crate) fn stderr() -> Output {
        Output
    }

    impl Write for Output {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            page::call("print", bytes);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
}
