//! Linux, macOS and their kin.

use std::fs::{self, DirBuilder, Metadata, Permissions};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::SystemTime;
use std::{env, io};

use tempfile::TempDir;

const MACOS: bool = cfg!(target_os = "macos");

/// Where the system looks for shared libraries, as Cargo sets it.
pub(crate) const LIBRARY_PATH_VARIABLE: &str =
    if MACOS { "DYLD_FALLBACK_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };

/// Waits for its input to close, which it does however the harness ends. It then asks its process group to
/// end, removes the folders that it was given, and kills what is left of the group, itself included.
const REAPER: &str = r#"trap '' HUP INT TERM; read -r _; kill 0; rm -rf -- "$@"; kill -s KILL 0"#;

/// A game and the processes that it starts. They end when this is dropped, or when the harness dies.
///
/// They are a process group led by a small shell, the reaper. Unlike Linux's parent-death signal, that
/// reaches helper processes too, and it keeps the group's id from being reused.
pub(crate) struct ProcessTree {
    reaper: Child,
    game: u32,
}

impl ProcessTree {
    /// Starts the game. `leftovers` are folders to remove if the harness dies before it can.
    pub(crate) fn spawn(command: &mut Command, leftovers: &[PathBuf]) -> io::Result<(Self, Child)> {
        let reaper = Command::new("/bin/sh")
            .args(["-c", REAPER, "retake-reaper"])
            .args(leftovers)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .map_err(|error| io::Error::other(format!("/bin/sh is needed to watch over it: {error}")))?;
        let mut processes = Self { reaper, game: 0 };
        let game = command.process_group(processes.reaper.id().cast_signed()).spawn()?;
        processes.game = game.id();
        Ok((processes, game))
    }

    /// Ends a game that is still running, even one that has left its group.
    pub(crate) fn kill(self) {
        kill(self.game.cast_signed());
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        kill(-self.reaper.id().cast_signed());
        let _ = self.reaper.wait();
    }
}

fn kill(process_or_group: i32) {
    // SAFETY: `kill` takes two integers and touches no memory.
    unsafe { libc::kill(process_or_group, libc::SIGKILL) };
}

/// The status that `waitpid` has given a game for a copy of itself.
pub(crate) fn exit_status(raw: i32) -> ExitStatus {
    ExitStatus::from_raw(raw)
}

/// The status of a process that has exited with this code.
pub(crate) fn exited_with(code: i32) -> ExitStatus {
    exit_status((code & 0xff) << 8)
}

pub(crate) fn is_root() -> bool {
    user() == 0
}

fn user() -> u32 {
    // SAFETY: `geteuid` takes nothing and cannot fail.
    unsafe { libc::geteuid() }
}

/// A folder for sockets and locks, which only this user can enter.
pub(crate) fn private_folder() -> io::Result<PathBuf> {
    // A socket's path holds little more than 100 bytes, and ipc-channel needs it to be UTF-8.
    const LONGEST_BASE: usize = 60;
    let usable =
        |base: &PathBuf| base.is_absolute() && base.to_str().is_some_and(|text| text.len() <= LONGEST_BASE);
    let base = Some(env::temp_dir()).filter(usable).unwrap_or_else(|| "/tmp".into());
    let user = user();
    let folder = base.join(format!("retake-{user}"));
    claim(&folder, user)
        .map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", folder.display())))?;
    Ok(folder)
}

fn claim(folder: &Path, user: u32) -> io::Result<()> {
    match DirBuilder::new().mode(0o700).create(folder) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
        made => return made,
    }
    let found = fs::symlink_metadata(folder)?;
    if found.is_dir() && found.uid() == user && found.mode() & 0o077 == 0 {
        return Ok(());
    }
    Err(io::Error::other("it is not private to this user; remove it, or set TMPDIR"))
}

/// The folder that ipc-channel made for the server with this name. On macOS a name is not a path.
pub(crate) fn endpoint_folder(name: &str) -> Option<PathBuf> {
    Path::new(name).parent().filter(|folder| folder.is_absolute()).map(Path::to_owned)
}

/// A new folder in the system's temporary one, for this user only.
pub(crate) fn temporary_folder() -> io::Result<TempDir> {
    // The game is told paths in it as text.
    let base = Some(env::temp_dir()).filter(|base| base.to_str().is_some()).unwrap_or_else(|| "/tmp".into());
    temporary_folder_in(&base)
}

pub(crate) fn temporary_folder_in(base: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix("retake-").permissions(Permissions::from_mode(0o700)).tempdir_in(base)
}

/// Makes `home` and `temporary` the game's, and gives its user-data folder.
///
/// Settings and data share that folder, so that one `<UserData>` serves on every system.
pub(crate) fn set_up_home(command: &mut Command, home: &Path, temporary: &Path) -> io::Result<PathBuf> {
    let data = home.join(if MACOS { "Library/Application Support" } else { ".local/share" });
    fs::create_dir_all(&data)?;
    link_once(&data, &home.join(".config"))?;
    command.env("HOME", home).env("TMPDIR", temporary);
    if MACOS {
        // Bevy keeps its own settings there.
        link_once(&data, &home.join("Library/Preferences"))?;
        // CoreFoundation, and so SDL, asks the password database before it reads `HOME`.
        command.env("CFFIXED_USER_HOME", home);
    }
    command.env("XDG_CONFIG_HOME", &data).env("XDG_DATA_HOME", &data).env("XDG_STATE_HOME", &data);
    let cache = home.join(if MACOS { "Library/Caches" } else { ".cache" });
    fs::create_dir_all(&cache)?;
    command.env("XDG_CACHE_HOME", cache);

    let Some(real_home) = env::home_dir() else { return Ok(data) };
    // These default to places in the home folder, and hold no state of the game.
    for (variable, place) in
        [("XAUTHORITY", ".Xauthority"), ("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")]
    {
        let is_given = command.get_envs().any(|(name, _)| name == variable);
        if !is_given && env::var_os(variable).is_none_or(|value| value.is_empty()) {
            command.env(variable, real_home.join(place));
        }
    }
    Ok(data)
}

/// After a `<Restart/>` the link is there already.
fn link_once(target: &Path, link: &Path) -> io::Result<()> {
    if link.is_symlink() { Ok(()) } else { symlink(target, link) }
}

/// Puts programs that do nothing in the place of those by which a game opens a link in the developer's browser.
pub(crate) fn disarm_openers(command: &mut Command, folder: &Path) -> io::Result<()> {
    let Some(nothing) = ["/usr/bin/true", "/bin/true"].into_iter().map(Path::new).find(|path| path.exists())
    else {
        return Ok(());
    };
    fs::create_dir_all(folder)?;
    link_once(nothing, &folder.join(if MACOS { "open" } else { "xdg-open" }))?;
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = [folder.to_owned()].into_iter().chain(env::split_paths(&path));
    command.env("PATH", env::join_paths(folders).unwrap_or(path)).env("BROWSER", nothing);
    Ok(())
}

pub(crate) fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    symlink(target, link)
}

/// When anything about the file last changed. Unlike the time of its content, no program can set it.
pub(crate) fn change_time(_path: &Path, file: &Metadata) -> Option<i128> {
    Some(i128::from(file.ctime()) * 1_000_000_000 + i128::from(file.ctime_nsec()))
}

/// Also for a file that is read-only.
pub(crate) fn set_modified(path: &Path, time: SystemTime) -> io::Result<()> {
    fs::File::open(path)?.set_modified(time)
}

pub(crate) fn may_execute(file: &Metadata) -> bool {
    file.mode() & 0o111 != 0
}

pub(crate) fn allow_changes_in(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_folder_that_is_private_to_the_user_is_claimed() {
        let base = tempfile::tempdir().unwrap();
        let user = base.path().metadata().unwrap().uid();
        let (folder, link) = (base.path().join("folder"), base.path().join("link"));
        claim(&folder, user).unwrap();
        assert_eq!(folder.metadata().unwrap().mode() & 0o777, 0o700);
        claim(&folder, user).unwrap();

        assert!(claim(&folder, user + 1).is_err());
        symlink(&folder, &link).unwrap();
        assert!(claim(&link, user).is_err());
        fs::set_permissions(&folder, Permissions::from_mode(0o755)).unwrap();
        assert!(claim(&folder, user).is_err());
    }
}
