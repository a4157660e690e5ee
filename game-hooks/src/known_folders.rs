//! Keeps a test on Windows from the developer's own saves.
//!
//! The harness gives the game a home by environment variables. Windows finds a known folder in the registry,
//! which follows them only if the folder has not been moved. So the game asks where they are, as `dirs` would.

use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::{env, process, ptr, slice};

use retake_protocol::CONNECT_VARIABLE;
use retake_protocol::known_folders::{EXIT_CODE, HOME_VARIABLE, StrayFolder, UNUSED_VARIABLE};
use windows_sys::Win32::Globalization::lstrlenW;
use windows_sys::Win32::System::Com::CoTaskMemFree;
use windows_sys::Win32::UI::Shell::{
    FOLDERID_Documents, FOLDERID_LocalAppData, FOLDERID_LocalAppDataLow, FOLDERID_RoamingAppData,
    FOLDERID_SavedGames, KF_FLAG_DONT_VERIFY, SHGetKnownFolderPath,
};
use windows_sys::core::GUID;

/// Where games save. `Profile` is not among them: no variable moves it, so it would stop every test.
const GUARDED: [(&str, GUID); 5] = [
    ("RoamingAppData", FOLDERID_RoamingAppData),
    ("LocalAppData", FOLDERID_LocalAppData),
    ("LocalAppDataLow", FOLDERID_LocalAppDataLow),
    ("SavedGames", FOLDERID_SavedGames),
    ("Documents", FOLDERID_Documents),
];

/// The C library runs this before `main`, which may open a save before it reaches the hooks.
#[used]
#[unsafe(link_section = ".CRT$XCU")]
static GUARD: extern "C" fn() = stop_if_any_strays;

extern "C" fn stop_if_any_strays() {
    let Some(home) = env::var_os(CONNECT_VARIABLE).and(env::var_os(HOME_VARIABLE)) else { return };
    let unused = env::var(UNUSED_VARIABLE).unwrap_or_default();
    let is_used = |name: &str| !unused.split(',').any(|folder| folder.trim().eq_ignore_ascii_case(name));
    let strays = Vec::from_iter(GUARDED.iter().filter(|(name, _)| is_used(name)).filter_map(|(name, id)| {
        // What Windows cannot find for the hooks, it cannot find for the game.
        let path = locate(id).filter(|path| !lies_in(path, Path::new(&home)))?;
        Some(StrayFolder { name: (*name).to_owned(), path: path.display().to_string() })
    }));
    if !strays.is_empty() {
        for stray in &strays {
            eprintln!("{}", stray.to_line());
        }
        process::exit(EXIT_CODE);
    }
}

/// One folder has many spellings: in another case, or with short names such as `RUNNER~1`.
fn lies_in(path: &Path, home: &Path) -> bool {
    let existing = path.ancestors().find_map(|folder| folder.canonicalize().ok());
    existing.zip(home.canonicalize().ok()).is_some_and(|(path, home)| path.starts_with(home))
}

/// Also where the folder is missing, since a game may have it made.
fn locate(id: &GUID) -> Option<PathBuf> {
    let mut text = ptr::null_mut();
    // SAFETY: both pointers are to live values, and a null token means this user. On success `text` is a string
    // that ends in a zero, and it is copied before it is freed. On failure it is null, which may be freed.
    unsafe {
        let result = SHGetKnownFolderPath(id, KF_FLAG_DONT_VERIFY as u32, ptr::null_mut(), &mut text);
        let path =
            (result == 0).then(|| OsString::from_wide(slice::from_raw_parts(text, lstrlenW(text) as usize)));
        CoTaskMemFree(text.cast());
        path.map(PathBuf::from)
    }
}
