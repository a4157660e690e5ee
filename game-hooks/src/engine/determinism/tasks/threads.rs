//! What the threads of this process are doing. Only Linux tells; elsewhere every thread seems to sleep.

#[cfg(target_os = "linux")]
mod linux;

#[cfg(not(target_os = "linux"))]
pub(super) use self::elsewhere::{Thread, all_are_parked, any_is_running};
#[cfg(target_os = "linux")]
pub(super) use self::linux::{Thread, all_are_parked, any_is_running};

/// The addresses on which this thread waits when it is in `block_on`, which keeps one parker for each thread, and wakes
/// through it.
#[cfg(any(target_os = "linux", patches_imports))]
pub(super) fn parker() -> std::ops::Range<usize> {
    /// Enough for its few words. The allocator puts nothing else this close.
    const BYTES: usize = 24;
    let start = bevy::tasks::block_on(std::future::poll_fn(|context| {
        std::task::Poll::Ready(context.waker().data().addr())
    }));
    start..start + BYTES
}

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

        pub(crate) fn pause(&self) -> impl Sized + use<> {
            cfg_select! { patches_imports => crate::seal::Hold::main_thread(), _ => Box::<()>::default() }
        }
    }

    pub(crate) fn all_are_parked() -> bool {
        false
    }

    pub(crate) fn any_is_running() -> bool {
        false
    }
}
