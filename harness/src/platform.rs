//! All that differs between operating systems. Each implementation offers the same items.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(crate) use self::unix::{
    Family, LIBRARY_PATH_VARIABLE, endpoint_folder, furnish_home, private_folder, temporary_folder,
};
#[cfg(windows)]
pub(crate) use self::windows::{
    Family, LIBRARY_PATH_VARIABLE, endpoint_folder, furnish_home, private_folder, temporary_folder,
};
