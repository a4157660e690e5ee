use std::fmt::Write;
use std::path::{Path, PathBuf};

use retake_format::model::{Action, Replay, Settings, StripId};
use retake_format::source::{Invalid, LoadedReplay, Place};

pub(crate) fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub(crate) fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format/version-1").join(name)
}

/// Files with what version 1 has gained since those in [`frozen`] were stored.
pub(crate) fn additions(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format/additions").join(name)
}

pub(crate) fn parse(text: &str) -> Result<LoadedReplay, Invalid> {
    retake_format::parse_replay(text, Path::new("test.xml"))
}

pub(crate) fn action(event: &str) -> Action {
    parse(&format!("<Replay>{event}</Replay>")).unwrap().replay.strips[0][0].action.clone()
}

pub(crate) fn messages(invalid: &Invalid) -> Vec<&str> {
    invalid.diagnostics.iter().map(|diagnostic| &*diagnostic.message).collect()
}

/// All that a replay means, without places and the numbers of strips. It shows floats exactly.
pub(crate) fn meaning(replay: &Replay) -> String {
    fn strip(replay: &Replay, id: StripId, depth: usize, out: &mut String) {
        for event in replay.strip(id) {
            writeln!(out, "{:depth$}{:?} {:?}", "", event.start, event.action).unwrap();
            if let Some(children) = &event.children {
                strip(replay, *children, depth + 1, out);
            }
        }
    }
    let mut out = format!("{:?}\n", Settings { place: Place::default(), ..replay.settings.clone() });
    strip(replay, StripId::ROOT, 0, &mut out);
    // The frozen meaning is older than these attributes.
    out.replace(", text_matches: None, role: None", "")
        .replace(", is_recorded: false", "")
        .replace(", date: None", "")
        .replace(", locale: None", "")
        .replace(", mask: []", "")
}

pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// Loads a replay that holds these events.
    pub(crate) fn replay(&self, events: &str) -> Result<LoadedReplay, Invalid> {
        retake_format::load_replay(&self.write("test.xml", format!("<Replay>\n{events}\n</Replay>")))
    }
}

pub(crate) fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}
