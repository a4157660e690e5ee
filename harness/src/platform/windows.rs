//! Windows.

use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::{env, fs, io};

use tempfile::TempDir;
use win32job::{ExtendedLimitInfo, Job};

/// Where the system looks for shared libraries, as Cargo sets it.
pub(crate) const LIBRARY_PATH_VARIABLE: &str = "PATH";

/// Keeps Ctrl-C from the game, so that it is the harness that ends it.
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

/// A game and the processes that it starts. They end when this is dropped, or when the harness dies:
/// either closes the last handle of their job.
pub(crate) struct ProcessTree {
    _job: Job,
}

impl ProcessTree {
    /// Starts the game. Nothing outlives a killed harness here, so its folders would stay.
    pub(crate) fn spawn(command: &mut Command, _leftovers: &[PathBuf]) -> io::Result<(Self, Child)> {
        let mut limits = ExtendedLimitInfo::new();
        limits.limit_kill_on_job_close();
        let job = Job::create_with_limit_info(&limits).map_err(io::Error::other)?;
        let mut game = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        // A process that has already ended cannot join a job, and need not.
        if let Err(error) = job.assign_process(game.as_raw_handle() as isize)
            && game.try_wait()?.is_none()
        {
            game.kill()?;
            return Err(io::Error::other(error));
        }
        Ok((Self { _job: job }, game))
    }

    /// Ends a game that is still running.
    pub(crate) fn kill(self) {
        drop(self);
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
    tempfile::Builder::new().prefix("retake-").tempdir_in(env::temp_dir())
}

/// Makes `home` and `temporary` the game's, and gives its user-data folder.
///
/// The Known Folder API does not promise to follow these variables. A game that uses it should prefer
/// `RETAKE_USER_DATA` where that is set.
pub(crate) fn set_up_home(command: &mut Command, home: &Path, temporary: &Path) -> io::Result<PathBuf> {
    let (data, local) = (home.join(r"AppData\Roaming"), home.join(r"AppData\Local"));
    fs::create_dir_all(&data)?;
    fs::create_dir_all(&local)?;
    command.env("USERPROFILE", home).env("HOME", home).env("APPDATA", &data).env("LOCALAPPDATA", local);
    command.env("TEMP", temporary).env("TMP", temporary);
    Ok(data)
}

/// No game makes copies of itself here, but the search is the same on every system.
pub(crate) fn exit_status(raw: i32) -> std::process::ExitStatus {
    std::os::windows::process::ExitStatusExt::from_raw(raw.cast_unsigned())
}
