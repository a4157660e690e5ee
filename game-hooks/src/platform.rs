//! All that differs between operating systems in the hooks, apart from `pin-entropy`.

/// The game's thread, as another thread can watch it.
#[derive(Clone)]
pub(crate) struct MainThread {
    #[cfg(target_os = "linux")]
    system_call: std::path::PathBuf,
}

impl MainThread {
    pub(crate) fn current() -> Self {
        Self {
            #[cfg(target_os = "linux")]
            system_call: std::fs::canonicalize("/proc/thread-self").unwrap_or_default().join("syscall"),
        }
    }

    /// Whether it is waiting for another thread, and not working, sleeping or reading. Only Linux tells.
    pub(crate) fn is_parked(&self) -> bool {
        #[cfg(target_os = "linux")]
        return std::fs::read_to_string(&self.system_call).is_ok_and(|call| {
            call.split(' ').next().and_then(|number| number.parse().ok()) == Some(libc::SYS_futex)
        });
        #[cfg(not(target_os = "linux"))]
        false
    }
}
