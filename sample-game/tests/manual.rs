//! Plays the examples of the README and the manual in the game.

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, io};

const PAGES: [&str; 3] = ["README.md", "docs/tutorial.md", "docs/format.md"];

fn main() -> io::Result<ExitCode> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("manual");
    // nextest starts this once for each test, after a listing that has written them all.
    if env::var_os("NEXTEST_TEST_NAME").is_none() {
        let _ = fs::remove_dir_all(&folder);
        PAGES.iter().try_for_each(|page| save_examples(page, &folder))?;
    }
    // An example cannot bring its goldens along, so they are taken and not compared.
    // SAFETY: no other thread exists yet.
    unsafe { env::set_var("RETAKE_BLESS", "1") };
    let harness = retake::Harness::new(env!("CARGO_BIN_EXE_arena"));
    Ok(harness
        .replays(folder.join("examples"))
        .suites(folder.join("none"))
        .reports(folder.join("reports"))
        .run())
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
