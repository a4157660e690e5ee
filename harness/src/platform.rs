//! All that differs between operating systems. Each implementation offers the same items.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(crate) use self::unix::{
    LIBRARY_PATH_VARIABLE, ProcessTree, endpoint_folder, exit_status, exited_with, is_root, private_folder,
    set_up_home, temporary_folder,
};
#[cfg(windows)]
pub(crate) use self::windows::{
    LIBRARY_PATH_VARIABLE, ProcessTree, endpoint_folder, exit_status, exited_with, is_root, private_folder,
    set_up_home, temporary_folder,
};
