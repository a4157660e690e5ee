//! What can be told of a file without parsing it.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::files;
use crate::{limits, packed, xml};

/// Whether the file's root is `<EventStrip>`. It reads only as far as it must, and validates nothing.
pub fn is_strip(path: &Path) -> bool {
    has_root(path, "EventStrip")
}

/// As [`is_strip`], for `<Suite>`.
pub fn is_suite(path: &Path) -> bool {
    has_root(path, "Suite")
}

fn has_root(path: &Path, wanted: &str) -> bool {
    // The second try is for a root below a very long comment.
    for most in [4096, limits::FILE_BYTES] {
        let bytes = files::read_start(path, most, false).ok().filter(|bytes| !packed::is_packed(bytes));
        let Some(bytes) = bytes else { break };
        match xml::root_name(&xml::decode(&bytes).text) {
            Some(name) => return name.eq_ignore_ascii_case(wanted),
            None if bytes.len() < most => break,
            None => {}
        }
    }
    false
}

/// False only if the file has neither a case nor a parameter.
pub(super) fn may_have_cases(path: &Path) -> bool {
    const CHUNK: u64 = 1 << 16;
    /// More than a match takes.
    const OVERLAP: usize = 32;
    /// UTF-16 has a zero between the letters.
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)c\x00?a\x00?s\x00?e|p\x00?a\x00?r\x00?a\x00?m").expect("it is a valid pattern")
    });
    let Ok(mut bytes) = files::read_start(path, OVERLAP, false) else { return false };
    if packed::is_packed(&bytes) {
        let whole = files::read_start(path, limits::FILE_BYTES + 1, true).ok();
        return whole
            .and_then(|whole| packed::spelt_words(&whole))
            .is_some_and(|words| NAME.is_match(&words));
    }
    let Ok(file) = File::open(path) else { return false };
    let mut rest = file.take(limits::FILE_BYTES as u64);
    bytes.clear();
    while rest.by_ref().take(CHUNK).read_to_end(&mut bytes).is_ok_and(|count| count > 0) {
        if NAME.is_match(&bytes) {
            return true;
        }
        bytes.drain(..bytes.len().saturating_sub(OVERLAP));
    }
    false
}
