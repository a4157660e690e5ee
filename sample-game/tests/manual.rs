//! Plays the examples of the README and the manual in the game.
//!
//! An example cannot bring its goldens along, so they are kept in `tests/manual-goldens`, each with the text of
//! the example that it belongs to. `RETAKE_BLESS=1` takes them again.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

const PAGES: [&str; 7] = [
    "README.md",
    "docs/tutorial.md",
    "docs/menus.md",
    "docs/cases.md",
    "docs/format.md",
    "docs/goldens.md",
    "docs/baselines.md",
];
const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/manual-goldens");
const BEVY: &str = if cfg!(feature = "bevy-0-20") { "bevy-0-20" } else { "bevy-0-19" };

fn main() -> io::Result<ExitCode> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("manual");
    let mut examples = Vec::new();
    // nextest starts this once for each test, after a listing that has written them all.
    if env::var_os("NEXTEST_TEST_NAME").is_none() {
        let _ = fs::remove_dir_all(&folder);
        PAGES.iter().try_for_each(|page| save_examples(page, &folder))?;
        for entry in fs::read_dir(folder.join("examples"))?.collect::<io::Result<Vec<_>>>()? {
            let example = Example { text: fs::read_to_string(entry.path())?, path: entry.path() };
            example.fetch_goldens()?;
            examples.push(example);
        }
    }
    let harness = retake::Harness::new(env!("CARGO_BIN_EXE_arena")).replays(folder.join("examples"));
    let code = harness.suites(folder.join("none")).reports(folder.join("reports")).run();
    if env::var_os("RETAKE_BLESS").is_some_and(|bless| bless == "1") {
        examples.iter().try_for_each(Example::store_goldens)?;
    }
    Ok(code)
}

struct Example {
    path: PathBuf,
    /// As the manual has it, before any hash was blessed into it.
    text: String,
}

impl Example {
    fn stored(&self) -> PathBuf {
        Path::new(STORED).join(BEVY).join(self.path.file_name().unwrap_or_default())
    }

    /// An example that has changed gets none, and so fails for want of them.
    fn fetch_goldens(&self) -> io::Result<()> {
        let stored_text = fs::read_to_string(self.stored().with_extension("example")).unwrap_or_default();
        if stored_text.replace('\r', "") == self.text {
            copy_replay(&self.stored(), &self.path)
        } else {
            Ok(())
        }
    }

    fn store_goldens(&self) -> io::Result<()> {
        if fs::read_to_string(&self.path)? == self.text && !self.path.with_extension("golden").exists() {
            return Ok(());
        }
        copy_replay(&self.path, &self.stored())?;
        fs::write(self.stored().with_extension("example"), &self.text)
    }
}

/// With its folder of goldens.
fn copy_replay(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to.with_extension("golden"))?;
    for golden in fs::read_dir(from.with_extension("golden")).into_iter().flatten().flatten() {
        fs::copy(golden.path(), to.with_extension("golden").join(golden.file_name()))?;
    }
    fs::copy(from, to).map(drop)
}

/// An example that begins with `<!-- strips/NAME.xml -->` is that file. One with no root is the inside of a
/// replay. A suite is not a test.
fn save_examples(page: &str, folder: &Path) -> io::Result<()> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(page);
    let text = fs::read_to_string(&path)?.replace('\r', "");
    let examples = text.split("```xml\n").skip(1).filter_map(|rest| Some(rest.split_once("```")?.0));
    for (number, example) in (1..).zip(examples).filter(|(_, example)| !example.contains("<Suite")) {
        let name = match example.strip_prefix("<!-- strips/").and_then(|rest| rest.split_once(" -->")) {
            Some((strip, _)) => format!("strips/{strip}"),
            None => format!("examples/{}-{number}.xml", path.file_stem().unwrap_or_default().display()),
        };
        let is_whole = example.contains("<Replay") || name.starts_with("strips");
        fs::create_dir_all(folder.join(&name).parent().unwrap_or(folder))?;
        fs::write(
            folder.join(name),
            if is_whole { example.to_owned() } else { format!("<Replay>\n{example}</Replay>") },
        )?;
    }
    Ok(())
}
