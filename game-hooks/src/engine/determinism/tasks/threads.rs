//! What the threads of this process are doing. Only Linux tells; elsewhere every thread seems to sleep.

#[cfg(target_os = "linux")]
mod linux;

#[cfg(not(target_os = "linux"))]
pub(super) use self::elsewhere::{Thread, all_are_parked, any_is_running};
#[cfg(target_os = "linux")]
pub(super) use self::linux::{Thread, all_are_parked, any_is_running};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux tells"))]
pub(super) enum Activity {
    Running,
    /// It waits for a timer, a file or a socket, and so may wake by itself.
    Sleeping,
    /// Only another thread can wake it.
    Parked,
    /// It is parked in Bevy's `block_on`.
    InBlockOn,
}

#[cfg(not(target_os = "linux"))]
mod elsewhere {
    pub(crate) struct Thread;

    impl Thread {
        pub(crate) fn current() -> Self {
            Self
        }

        pub(crate) fn with_block_on(self) -> Self {
            self
        }

        pub(in super::super) fn activity(&self) -> super::Activity {
            super::Activity::Sleeping
        }

        pub(crate) fn pause(&self) -> Box<()> {
            Box::default()
        }
    }

    pub(crate) fn all_are_parked() -> bool {
        false
    }

    pub(crate) fn any_is_running() -> bool {
        false
    }
}
