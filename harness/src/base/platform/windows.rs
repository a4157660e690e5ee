//! Windows.

use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant, SystemTime};
use std::{env, fs, io, thread};

use tempfile::TempDir;
use win32job::{ExtendedLimitInfo, Job};

/// Where the system looks for shared libraries, as Cargo sets it.
pub(crate) const LIBRARY_PATH_VARIABLE: &str = "PATH";

/// Keeps Ctrl-C from the game, so that it is the harness that ends it.
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

/// The game waits until it is in its job. A process that it started before that would be outside.
const CREATE_SUSPENDED: u32 = 0x4;

/// What a shell on Unix reports for a process that was killed.
const KILLED_CODE: u32 = 137;

/// Only a process that is stuck in a driver takes this long to end.
const ENDING_TIMEOUT: Duration = Duration::from_secs(5);

/// Rights to a file that leave its content alone.
const READ_ATTRIBUTES: u32 = 0x80;
const WRITE_ATTRIBUTES: u32 = 0x100;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn TerminateJobObject(job: isize, exit_code: u32) -> i32;
    fn GetFileInformationByHandleEx(
        file: RawHandle,
        class: i32,
        information: *mut [i64; 5],
        bytes: u32,
    ) -> i32;
}

// The documented way needs the handle of the game's thread, which the standard library keeps to itself.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: RawHandle) -> i32;
}

/// A game and the processes that it starts. They end when this is dropped, or when the harness dies, which
/// closes the last handle of their job.
pub(crate) struct ProcessTree {
    job: Job,
}

impl ProcessTree {
    /// Starts the game. Nothing outlives a killed harness here, so its folders stay until the next run.
    pub(crate) fn spawn(command: &mut Command, _leftovers: &[PathBuf]) -> io::Result<(Self, Child)> {
        let mut limits = ExtendedLimitInfo::new();
        limits.limit_kill_on_job_close();
        let processes = Self { job: Job::create_with_limit_info(&limits).map_err(io::Error::other)? };
        let mut game = command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED).spawn()?;
        if let Err(error) = processes.adopt(&game) {
            game.kill()?;
            return Err(error);
        }
        Ok((processes, game))
    }

    fn adopt(&self, game: &Child) -> io::Result<()> {
        self.job.assign_process(game.as_raw_handle() as isize).map_err(io::Error::other)?;
        // SAFETY: the call takes only a handle, which is open for as long as `game` lives.
        match unsafe { NtResumeProcess(game.as_raw_handle()) } {
            0.. => Ok(()),
            status => Err(io::Error::other(format!("it could not be resumed: status {status:#x}"))),
        }
    }

    /// Ends a game that is still running.
    pub(crate) fn kill(self) {
        drop(self);
    }
}

/// Waits for them to have ended, since a folder cannot be removed while a process uses it.
impl Drop for ProcessTree {
    fn drop(&mut self) {
        // Closing the job would end them too, but with the code 0, which is that of a clean exit.
        // SAFETY: the call takes two integers, and the handle is open for as long as `job` lives.
        unsafe { TerminateJobObject(self.job.handle(), KILLED_CODE) };
        let deadline = Instant::now() + ENDING_TIMEOUT;
        while self.job.query_process_id_list().is_ok_and(|left| !left.is_empty()) && Instant::now() < deadline
        {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

/// A folder for locks. The temporary folder is the user's own here.
pub(crate) fn private_folder() -> io::Result<PathBuf> {
    let folder = env::temp_dir().join("retake");
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// A server is a named pipe, which has no folder. Only its maker and administrators may write to one.
pub(crate) fn endpoint_folder(_name: &str) -> Option<PathBuf> {
    None
}

/// A new folder in the user's temporary one.
pub(crate) fn temporary_folder() -> io::Result<TempDir> {
    temporary_folder_in(&env::temp_dir())
}

pub(crate) fn temporary_folder_in(base: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix("retake-").tempdir_in(base)
}

/// Makes `home` and `temporary` the game's, and gives its user-data folder.
///
/// The hooks give the game known folders in that home. Local data shares the roaming data's folder there, as on Linux, so that
/// one `<UserData>` serves on every system.
pub(crate) fn set_up_home(command: &mut Command, home: &Path, temporary: &Path) -> io::Result<PathBuf> {
    let data = home.join(r"AppData\Roaming");
    // A child process has no hooks. Windows may follow `USERPROFILE` for it, but gives no path for a folder that is missing.
    let others =
        [r"AppData\Local", r"AppData\LocalLow", "Saved Games", "Documents"].map(|folder| home.join(folder));
    [&data].into_iter().chain(&others).try_for_each(fs::create_dir_all)?;
    let mut below_drive = home.components();
    command.envs(below_drive.next().map(|drive| ("HOMEDRIVE", drive))).env("HOMEPATH", below_drive);
    command.env("USERPROFILE", home).env("HOME", home);
    command.env("APPDATA", &data).env("LOCALAPPDATA", &data).env("TEMP", temporary).env("TMP", temporary);
    Ok(data)
}

/// No game makes copies of itself here, but the search is the same on every system.
pub(crate) fn exit_status(raw: i32) -> std::process::ExitStatus {
    std::os::windows::process::ExitStatusExt::from_raw(raw.cast_unsigned())
}

/// The status of a process that has exited with this code.
pub(crate) fn exited_with(code: i32) -> std::process::ExitStatus {
    exit_status(code)
}

/// Windows has no such user.
pub(crate) fn is_root() -> bool {
    false
}

/// It needs Developer Mode, or an administrator.
pub(crate) fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_dir(target, link)
}

/// When anything about the file last changed, such as its name. The standard library does not give that.
pub(crate) fn change_time(path: &Path, _file: &fs::Metadata) -> Option<i128> {
    const BASIC_INFORMATION: i32 = 0;
    let file = fs::File::options().access_mode(READ_ATTRIBUTES).open(path).ok()?;
    // The times of its making, its last use, its last writing and its last change, and then its attributes.
    let mut basics = [0_i64; 5];
    let bytes = size_of_val(&basics) as u32;
    // SAFETY: the file is open, and the buffer has the size and the alignment of `FILE_BASIC_INFO`.
    let is_read = unsafe {
        GetFileInformationByHandleEx(file.as_raw_handle(), BASIC_INFORMATION, &raw mut basics, bytes)
    };
    // FAT keeps no such time.
    (is_read != 0 && basics[3] != 0).then(|| basics[3].into())
}

/// Also for a file that is read-only.
pub(crate) fn set_modified(path: &Path, time: SystemTime) -> io::Result<()> {
    fs::File::options().access_mode(WRITE_ATTRIBUTES).open(path)?.set_modified(time)
}

/// Only its extension tells a program here.
pub(crate) fn may_execute(_file: &fs::Metadata) -> bool {
    false
}

#[expect(clippy::permissions_set_readonly_false, reason = "it only clears an attribute here")]
pub(crate) fn allow_changes_in(folder: &Path) -> io::Result<()> {
    let mut permissions = folder.metadata()?.permissions();
    permissions.set_readonly(false);
    fs::set_permissions(folder, permissions)
}

/// Windows opens a link through no program that a folder could stand in for.
pub(crate) fn disarm_openers(_command: &mut Command, _folder: &Path) -> io::Result<()> {
    Ok(())
}
