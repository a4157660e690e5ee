//! Keeps from the network what the hooks cannot: a game's child processes, and code that goes past the C library. Linux holds
//! each of their calls that names an address until a thread here has looked at it.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::sync::mpsc::Sender;
use std::thread;

use libc::{seccomp_data, seccomp_notif, seccomp_notif_resp, sock_filter};
use retake_protocol::Seal;

use super::host::Refusal;

/// How seccomp names this machine's kind of system calls. Those of another, as from a 32-bit program, have other numbers.
const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") { 0xc000_003e } else { 0xc000_00b7 };

/// Runs `spawn` so that the processes which it starts reach only this machine, or with `is_peer` no real port at all.
/// `refused` is told of each attempt.
///
/// Where the kernel will not do that, as inside another such filter, only the hooks keep the game from the network.
pub(super) fn confine<T: Send + 'static>(
    spawn: impl FnOnce() -> T + Send + 'static,
    is_peer: bool,
    refused: Sender<Refusal>,
) -> io::Result<T> {
    // A filter stays with its thread for good, and passes to what that starts.
    let confined = thread::Builder::new().spawn(move || (install_filter(is_peer), spawn()))?;
    let (listener, spawned) = confined.join().map_err(|_| io::Error::other("its start panicked"))?;
    if let Some(listener) = listener {
        thread::Builder::new().spawn(move || while answer_next(&listener, is_peer, &refused).is_some() {})?;
    }
    Ok(spawned)
}

fn install_filter(is_peer: bool) -> Option<OwnedFd> {
    let step = |code: u32, k: u32, jt: u8, jf: u8| sock_filter { code: code as u16, jt, jf, k };
    let load = |offset: usize| step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset as u32, 0, 0);
    // It passes over so many steps.
    let compare =
        |value: u32, if_equal: u8, if_not: u8| step(libc::BPF_JMP | libc::BPF_JEQ, value, if_equal, if_not);
    // Of `sendto`, that is the length of the address.
    let last_argument = std::mem::offset_of!(seccomp_data, args) + 5 * size_of::<u64>();
    let mut steps = [
        load(std::mem::offset_of!(seccomp_data, arch)),
        compare(ARCHITECTURE, 0, 9),
        load(last_argument + size_of::<u32>()),
        compare(Seal::CHECKED, 7, 0),
        load(std::mem::offset_of!(seccomp_data, nr)),
        compare(if is_peer { libc::SYS_bind } else { libc::SYS_connect } as u32, 4, 0),
        compare(libc::SYS_connect as u32, 3, 0),
        compare(libc::SYS_sendto as u32, 0, 3),
        load(last_argument),
        compare(0, 1, 0),
        step(libc::BPF_RET, libc::SECCOMP_RET_USER_NOTIF, 0, 0),
        step(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0, 0),
    ];
    let program = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
    // Without the second, older kernels slow the game down to guard it against speculation.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // Only Linux 5.7 knows this one. It changes nothing here, but an older kernel could not let a held call go on.
    let flags = flags | libc::SECCOMP_FILTER_FLAG_TSYNC_ESRCH;
    // SAFETY: the program outlives the calls, which change only this thread. The descriptor is new, and so has no owner.
    unsafe {
        libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        let listener =
            libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program);
        (listener >= 0).then(|| OwnedFd::from_raw_fd(listener as i32))
    }
}

/// `None` once all the processes have ended.
fn answer_next(listener: &OwnedFd, is_peer: bool, refused: &Sender<Refusal>) -> Option<()> {
    let mut watch = libc::pollfd { fd: listener.as_raw_fd(), events: libc::POLLIN, revents: 0 };
    // SAFETY: all zeros are a valid notice, and both records outlive the calls that fill them in.
    let notice = unsafe {
        let mut notice: seccomp_notif = std::mem::zeroed();
        libc::poll(&raw mut watch, 1, -1);
        (watch.revents & !libc::POLLIN == 0).then_some(())?;
        // A signal may have ended the wait, or the call.
        if watch.revents == 0 || libc::ioctl(watch.fd, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut notice) < 0 {
            return Some(());
        }
        notice
    };
    let place = address_in(&notice).and_then(|address| Seal::place_in(&address));
    let (error, flags) = match place.filter(|place| is_peer || Seal::is_beyond(*place)) {
        Some(place) => {
            let thread = std::fs::read_to_string(format!("/proc/{}/comm", notice.pid)).unwrap_or_default();
            _ = refused.send(Refusal { place, thread: thread.trim_end().to_owned() });
            (-libc::ENETUNREACH, 0)
        }
        None => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
    };
    let mut answer = seccomp_notif_resp { id: notice.id, val: 0, error, flags };
    // SAFETY: the record outlives the call.
    unsafe { libc::ioctl(watch.fd, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut answer) };
    Some(())
}

fn address_in(notice: &seccomp_notif) -> Option<Vec<u8>> {
    let first = if libc::c_long::from(notice.data.nr) == libc::SYS_sendto { 4 } else { 1 };
    let [start, length] = [first, first + 1].map(|index| notice.data.args[index]);
    let mut address = vec![0; size_of::<libc::sockaddr_in6>().min(length as u32 as usize)];
    File::open(format!("/proc/{}/mem", notice.pid)).ok()?.read_exact_at(&mut address, start).ok()?;
    Some(address)
}
