//! All that differs between operating systems. Each implementation offers the same items.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(crate) use self::unix::{
    LIBRARY_PATH_VARIABLE, ProcessTree, allow_changes_in, change_time, disarm_openers, endpoint_folder,
    exit_status, exited_with, is_root, link_folder, may_execute, private_folder, set_modified, set_up_home,
    temporary_folder, temporary_folder_in,
};
#[cfg(windows)]
pub(crate) use self::windows::{
    LIBRARY_PATH_VARIABLE, ProcessTree, allow_changes_in, change_time, disarm_openers, endpoint_folder,
    exit_status, exited_with, is_root, link_folder, may_execute, private_folder, set_modified, set_up_home,
    temporary_folder, temporary_folder_in,
};

/// The code that a process chose to exit with. One that crashed has none, though Windows gives it the exception's.
pub(crate) fn chosen_code(status: std::process::ExitStatus) -> Option<i32> {
    let is_exception = |code: &i32| matches!(code.cast_unsigned() >> 16, 0x8000 | 0xc000);
    status.code().filter(|code| !is_exception(code))
}
