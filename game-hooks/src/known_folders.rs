//! Keeps a test on Windows from the developer's own saves.
//!
//! Windows finds a known folder in the registry, which need not follow the test's variables, as when OneDrive has moved it.
//! So the game gets its answers from here.

use std::ffi::OsString;
use std::os::windows::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::{env, fs, ptr};

use retake_protocol::{CONNECT_VARIABLE, TEST_HOME_VARIABLE};
use windows_sys::Win32::Globalization::{CP_ACP, WideCharToMultiByte};
use windows_sys::Win32::System::Com::CoTaskMemAlloc;
use windows_sys::Win32::UI::Shell as shell;
use windows_sys::core::{GUID, HRESULT};

use crate::imports::{self, replacement};

/// Where games save: each by its id, by its number in the older functions, and in the test's home. Local data is with the
/// roaming data, which is the suite's `<UserData>`.
const FOLDERS: [(GUID, Option<u32>, &str); 14] = [
    (shell::FOLDERID_Profile, Some(shell::CSIDL_PROFILE), ""),
    (shell::FOLDERID_RoamingAppData, Some(shell::CSIDL_APPDATA), r"\AppData\Roaming"),
    (shell::FOLDERID_LocalAppData, Some(shell::CSIDL_LOCAL_APPDATA), r"\AppData\Roaming"),
    (shell::FOLDERID_LocalAppDataLow, None, r"\AppData\LocalLow"),
    (shell::FOLDERID_SavedGames, None, r"\Saved Games"),
    (shell::FOLDERID_Documents, Some(shell::CSIDL_PERSONAL), r"\Documents"),
    (shell::FOLDERID_Desktop, Some(shell::CSIDL_DESKTOPDIRECTORY), r"\Desktop"),
    (shell::FOLDERID_Desktop, Some(shell::CSIDL_DESKTOP), r"\Desktop"),
    (shell::FOLDERID_Downloads, None, r"\Downloads"),
    (shell::FOLDERID_Music, Some(shell::CSIDL_MYMUSIC), r"\Music"),
    (shell::FOLDERID_Pictures, Some(shell::CSIDL_MYPICTURES), r"\Pictures"),
    (shell::FOLDERID_Screenshots, None, r"\Pictures\Screenshots"),
    (shell::FOLDERID_Videos, Some(shell::CSIDL_MYVIDEO), r"\Videos"),
    (shell::FOLDERID_PublicDocuments, Some(shell::CSIDL_COMMON_DOCUMENTS), r"\Public\Documents"),
];

/// The room that the older functions have for a path.
const MAX_PATH: usize = 260;
const E_FAIL: HRESULT = 0x8000_4005_u32.cast_signed();

static HOME: OnceLock<OsString> = OnceLock::new();

/// The C library runs this before `main`, which may open a save before it reaches the hooks.
#[used]
#[unsafe(link_section = ".CRT$XCU")]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn redirect() {
        if let Some(home) = env::var_os(CONNECT_VARIABLE).and(env::var_os(TEST_HOME_VARIABLE)) {
            HOME.get_or_init(|| home);
            imports::replace(&[&BY_ID, &BY_NUMBER_W, &BY_NUMBER_A, &SPECIAL_W, &SPECIAL_A]);
        }
    }
    redirect
};

/// With a zero at its end. `None` for a folder that stays the system's, such as that of the fonts.
fn locate(is_wanted: impl Fn(&GUID, Option<u32>) -> bool) -> Option<Vec<u16>> {
    let (.., place) = FOLDERS.iter().find(|(id, number, _)| is_wanted(id, *number))?;
    let folder = PathBuf::from(OsString::from_iter([HOME.get()?.as_os_str(), place.as_ref()]));
    // If that fails, the game finds out as it saves.
    _ = fs::create_dir_all(&folder);
    Some(folder.as_os_str().encode_wide().chain([0]).collect())
}

/// The upper bits of the number are flags.
fn by_number(asked: i32) -> Option<Vec<u16>> {
    locate(|_, number| number == Some(asked.cast_unsigned() & 0xff))
}

/// Says whether it fits.
///
/// # Safety
///
/// `out` must have room for [`MAX_PATH`] units.
unsafe fn write_wide(path: &[u16], out: *mut u16) -> bool {
    // SAFETY: the caller vouches for the room.
    (path.len() <= MAX_PATH)
        .then(|| unsafe { out.copy_from_nonoverlapping(path.as_ptr(), path.len()) })
        .is_some()
}

/// # Safety
///
/// As for [`write_wide`].
unsafe fn write_narrow(path: &[u16], out: *mut u8) -> bool {
    // SAFETY: the path ends in a zero, and the caller vouches for the room.
    unsafe {
        WideCharToMultiByte(CP_ACP, 0, path.as_ptr(), -1, out, MAX_PATH as i32, ptr::null(), ptr::null_mut())
            != 0
    }
}

replacement! {
    static BY_ID = c"SHGetKnownFolderPath" |real| (id: *const GUID, flags: u32, user: isize, out: *mut *mut u16) -> HRESULT {
        let parts = |id: &GUID| (id.data1, id.data2, id.data3, id.data4);
        // SAFETY: these are the caller's own arguments. It frees the text as the system's, which is allocated in this way.
        unsafe {
            let Some(path) = id.as_ref().and_then(|asked| locate(|id, _| parts(id) == parts(asked))) else {
                return real(id, flags, user, out);
            };
            let text = CoTaskMemAlloc(size_of_val(&path[..])).cast::<u16>();
            out.write(text);
            if text.is_null() {
                return E_FAIL;
            }
            text.copy_from_nonoverlapping(path.as_ptr(), path.len());
        }
        0
    }
}

/// The two older functions, for one kind of text.
macro_rules! older {
    ($by_number:ident = $name:literal, $special:ident = $special_name:literal, $write:ident($unit:ty)) => {
        replacement! {
            static $by_number = $name |real| (window: isize, number: i32, user: isize, flags: u32, out: *mut $unit) -> HRESULT {
                // SAFETY: these are the caller's own arguments, and it must give that room.
                unsafe {
                    match by_number(number) {
                        Some(path) => if $write(&path, out) { 0 } else { E_FAIL },
                        None => real(window, number, user, flags, out),
                    }
                }
            }
        }
        replacement! {
            static $special = $special_name |real| (window: isize, out: *mut $unit, number: i32, creates: i32) -> i32 {
                // SAFETY: the same.
                unsafe { by_number(number).map_or_else(|| real(window, out, number, creates), |path| $write(&path, out).into()) }
            }
        }
    };
}

older!(BY_NUMBER_W = c"SHGetFolderPathW", SPECIAL_W = c"SHGetSpecialFolderPathW", write_wide(u16));
older!(BY_NUMBER_A = c"SHGetFolderPathA", SPECIAL_A = c"SHGetSpecialFolderPathA", write_narrow(u8));
