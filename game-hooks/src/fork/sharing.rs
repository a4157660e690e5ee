//! What a copy of the process would share with its original, apart from memory: descriptors, mappings, child
//! processes, and the test's files.
//!
//! Only one process of a chain runs at a time. So the position in a file that is only read can be put back, and a
//! change to the test's files need only be noticed. Anything else rules copies out.

use std::collections::BTreeSet;
use std::ffi::CString;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::os::fd::{AsRawFd, FromRawFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::test_paths;

/// The descriptors that the process has inherited, and those of the link to the harness.
static NOT_THE_GAMES: OnceLock<BTreeSet<RawFd>> = OnceLock::new();
const STATELESS: [&str; 3] = ["/dev/null", "/dev/random", "/dev/urandom"];
static WATCH: OnceLock<Option<Watch>> = OnceLock::new();

/// Opens the link to the harness, and notes its descriptors.
pub(crate) fn open_link<T>(open: impl FnOnce() -> T) -> T {
    // What is closed on `exec` cannot have been inherited.
    let of_the_game = BTreeSet::from_iter(descriptors().filter(|&fd| flags(fd, libc::F_GETFD) != Some(0)));
    let link = open();
    let _ = NOT_THE_GAMES.set(descriptors().filter(|fd| !of_the_game.contains(fd)).collect());
    link
}

fn descriptors() -> impl Iterator<Item = RawFd> {
    let entries = fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let listed = Vec::from_iter(entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()));
    // The one that has read the list is closed by now.
    Vec::from_iter(listed.into_iter().filter(|&fd| flags(fd, libc::F_GETFD).is_some())).into_iter()
}

fn games_descriptors() -> impl Iterator<Item = RawFd> {
    descriptors().filter(|fd| NOT_THE_GAMES.get().is_none_or(|others| !others.contains(fd)))
}

/// Whether copies would share nothing at all. A file that is only read counts too, since a test may replace it.
#[cfg(all(seals, engine))]
pub(super) fn holds_only_memory() -> bool {
    let is_stateless = |fd| {
        fs::read_link(format!("/proc/self/fd/{fd}"))
            .is_ok_and(|target| STATELESS.map(Path::new).contains(&&*target))
    };
    games_descriptors().all(is_stateless) && shared_mapping().is_none() && !has_children()
}

fn flags(fd: RawFd, which: libc::c_int) -> Option<libc::c_int> {
    // SAFETY: both `F_GETFD` and `F_GETFL` only read, and fail for a descriptor that is not open.
    Some(unsafe { libc::fcntl(fd, which) }).filter(|flags| *flags >= 0)
}

fn seek(fd: RawFd, offset: libc::off_t, from: libc::c_int) -> libc::off_t {
    // SAFETY: it takes only numbers, and fails for a descriptor that is not open.
    unsafe { libc::lseek(fd, offset, from) }
}

/// How things stood before a copy was made.
pub(super) struct Shared {
    positions: Vec<(RawFd, libc::off_t)>,
    watch: &'static Watch,
    changes: u64,
}

impl Shared {
    /// The error says why no copy may be made, in words that follow "while".
    pub(super) fn now() -> Result<Self, String> {
        let unwatched = || "the system lets Retake watch no more folders".to_owned();
        let watch = WATCH.get_or_init(Watch::open).as_ref().ok_or_else(unwatched)?;
        let is_of_watch =
            |fd: &RawFd| [&watch.events, &watch.counter].iter().any(|file| file.as_raw_fd() == *fd);
        let positions =
            games_descriptors().filter(|fd| !is_of_watch(fd)).map(position).collect::<Result<_, _>>()?;
        if let Some(name) = shared_mapping() {
            return Err(format!("it has mapped {name} for writing"));
        } else if has_children() {
            return Err("it has a child process".to_owned());
        }
        let changes = watch.changes();
        if watch.walked_at.swap(changes, Ordering::Relaxed) != changes {
            test_paths::folders().try_for_each(|folder| watch.add(folder.as_ref())).ok_or_else(unwatched)?;
        }
        Ok(Self { positions, watch, changes })
    }

    /// Call it once the copy has ended. Says whether all is as it was.
    pub(super) fn restore(&self) -> bool {
        for &(fd, position) in &self.positions {
            seek(fd, position, libc::SEEK_SET);
        }
        self.watch.changes() == self.changes
    }
}

fn position(fd: RawFd) -> Result<(RawFd, libc::off_t), String> {
    let link = PathBuf::from(format!("/proc/self/fd/{fd}"));
    let target = fs::read_link(&link).unwrap_or_default();
    let is_read_only =
        flags(fd, libc::F_GETFL).is_some_and(|flags| flags & libc::O_ACCMODE == libc::O_RDONLY);
    let is_harmless = fs::metadata(&link).is_ok_and(|file| {
        let is_stateless = STATELESS.map(Path::new).contains(&&*target);
        // What has no name, such as a timer, can pass for a file.
        let is_on_disk = target.is_absolute() && (file.is_file() || file.is_dir());
        is_read_only && is_on_disk || file.file_type().is_char_device() && is_stateless
    });
    if is_harmless {
        Ok((fd, seek(fd, 0, libc::SEEK_CUR)))
    } else {
        Err(format!("it has {} open", test_paths::masked(target.to_string_lossy())))
    }
}

fn shared_mapping() -> Option<String> {
    let maps = fs::read_to_string("/proc/self/maps").ok()?;
    // The first is the file in which the link keeps the frame.
    let mut shared = maps.lines().filter(|line| line.contains(" rw-s ") && !line.ends_with("/progress"));
    let name = shared.next()?.splitn(6, ' ').last()?.trim_start();
    Some(test_paths::masked(name).into_owned())
}

pub(super) fn has_children() -> bool {
    // SAFETY: all zeros are a valid `siginfo_t`, which outlives the call. `WNOWAIT` leaves each child as it is.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        libc::waitid(libc::P_ALL, 0, &raw mut info, libc::WEXITED | libc::WNOHANG | libc::WNOWAIT) == 0
    }
}

/// Hears of each change in the test's folders.
struct Watch {
    events: File,
    /// Its position counts the changes. All processes of a chain share it, whichever of them has read the events.
    counter: File,
    /// The count at which this process last looked for new folders.
    walked_at: AtomicU64,
}

impl Watch {
    fn open() -> Option<Self> {
        // SAFETY: it takes only flags.
        let fd = unsafe { libc::inotify_init1(libc::IN_NONBLOCK | libc::IN_CLOEXEC) };
        // SAFETY: the descriptor is new, and nothing else owns it.
        let events = (fd >= 0).then(|| unsafe { File::from_raw_fd(fd) })?;
        Some(Self { events, counter: File::open("/proc/self/exe").ok()?, walked_at: u64::MAX.into() })
    }

    fn add(&self, folder: &Path) -> Option<()> {
        // A write to a mapped file shows only when that is closed.
        const CHANGES: u32 = libc::IN_MODIFY
            | libc::IN_CLOSE_WRITE
            | libc::IN_ATTRIB
            | libc::IN_CREATE
            | libc::IN_DELETE
            | libc::IN_MOVE;
        let path = CString::new(folder.as_os_str().as_bytes()).ok()?;
        // SAFETY: the path ends in a zero, and outlives the call.
        (unsafe { libc::inotify_add_watch(self.events.as_raw_fd(), path.as_ptr(), CHANGES) } >= 0)
            .then_some(())?;
        let entries = fs::read_dir(folder).ok()?.flatten();
        let mut folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        folders.try_for_each(|entry| self.add(&entry.path()))
    }

    fn changes(&self) -> u64 {
        let (mut events, mut is_changed) = ([0; 4096], false);
        while (&self.events).read(&mut events).is_ok_and(|length| length > 0) {
            is_changed = true;
        }
        (&self.counter).seek(SeekFrom::Current(is_changed.into())).unwrap_or(u64::MAX)
    }
}
