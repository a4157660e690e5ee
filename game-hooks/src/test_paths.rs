//! The folders that the harness has made for this one test.

use std::borrow::Cow;
use std::sync::LazyLock;

use retake_protocol::TEST_FOLDERS;

/// Each folder, and what stands for it in text. There are none in ordinary play.
static FOLDERS: LazyLock<Vec<(String, &str)>> = LazyLock::new(|| {
    let named = |(variable, mask): (&str, &'static str)| Some((std::env::var(variable).ok()?, mask));
    TEST_FOLDERS.into_iter().filter_map(named).filter(|(folder, _)| !folder.is_empty()).collect()
});

/// Those that the game can write to.
#[cfg(target_os = "linux")]
pub(crate) fn folders() -> impl Iterator<Item = &'static str> {
    FOLDERS.iter().map(|(folder, _)| folder.as_str())
}

/// The text as it would be in any run. These folders have other names each time, so a log line or a value that holds
/// one could never be compared.
pub(crate) fn masked<'a>(text: impl Into<Cow<'a, str>>) -> Cow<'a, str> {
    let mut text = text.into();
    for (folder, mask) in FOLDERS.iter() {
        if text.len() >= folder.len() && text.contains(folder) {
            text = text.replace(folder, mask).into();
        }
        // `{:?}` doubles each backslash.
        if cfg!(windows) && text.contains(r"\\") {
            text = text.replace(&folder.replace('\\', r"\\"), mask).into();
        }
    }
    text
}
