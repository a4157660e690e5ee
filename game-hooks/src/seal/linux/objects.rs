//! Telling the game's code from a driver's, by its address.

use std::ffi::{CStr, c_int, c_void};
use std::ops::Range;
use std::sync::OnceLock;

/// Of the executable, and of Rust's standard library where that is a file of its own.
static OF_GAME: OnceLock<Vec<Range<usize>>> = OnceLock::new();

pub(super) fn is_games(address: usize) -> bool {
    OF_GAME.get().is_some_and(|ranges| ranges.iter().any(|range| range.contains(&address)))
}

pub(super) fn find() {
    unsafe extern "C" fn note(object: *mut libc::dl_phdr_info, _: usize, ranges: *mut c_void) -> c_int {
        // SAFETY: the C library describes one loaded object, with its name and its headers. `ranges` is the list below.
        let (object, name, headers, ranges) = unsafe {
            let object = &*object;
            let headers = std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into());
            (object, CStr::from_ptr(object.dlpi_name), headers, &mut *ranges.cast::<Vec<Range<usize>>>())
        };
        let file = name.to_bytes().rsplit(|byte| *byte == b'/').next().unwrap_or_default();
        // The executable has no name.
        if file.is_empty() || file.starts_with(b"libstd-") {
            let code = headers
                .iter()
                .filter(|header| header.p_type == libc::PT_LOAD && header.p_flags & libc::PF_X != 0);
            ranges.extend(code.map(|header| {
                let start = (object.dlpi_addr + header.p_vaddr) as usize;
                start..start + header.p_memsz as usize
            }));
        }
        0
    }
    let mut ranges: Vec<Range<usize>> = Vec::new();
    // SAFETY: `note` takes the pointer for what it is, and only during the call.
    unsafe { libc::dl_iterate_phdr(Some(note), (&raw mut ranges).cast()) };
    OF_GAME.get_or_init(|| ranges);
}
