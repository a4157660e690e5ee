//! Runs a script on a report's page in headless Chromium.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::paths::find_program;
use crate::report::tests::read;

const OFFLINE: [&str; 7] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

pub(crate) fn find_chromium() -> Option<PathBuf> {
    ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(find_program)
}

fn is_root() -> bool {
    #[cfg(unix)]
    // SAFETY: `geteuid` takes nothing and cannot fail.
    return unsafe { libc::geteuid() } == 0;
    #[cfg(not(unix))]
    false
}

/// What `script`, the body of an async function, returns.
///
/// The script has the helpers of `probe.js`. An error in it or in the page fails the test.
pub(crate) fn probe(folder: &Path, script: &str) -> Value {
    let chromium = find_chromium().expect("Chromium is on PATH");
    let helpers =
        format!("<body><script>{}probe(async () => {{ {script} }});</script>", include_str!("probe.js"));
    let page = folder.join("probe.html");
    fs::write(&page, read(folder, "index.html").replacen("<body>", &helpers, 1)).unwrap();
    let profile = tempfile::tempdir().unwrap();
    let output = Command::new(chromium)
        .args(OFFLINE)
        .args(is_root().then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .args(["--window-size=1400,900", "--virtual-time-budget=60000", "--dump-dom"])
        .arg(&page)
        .output()
        .unwrap();
    let document = String::from_utf8_lossy(&output.stdout);
    let answer = document.split_once("<pre id=\"answer\">").and_then(|(_, rest)| rest.split_once("</pre>"));
    let (answer, _) =
        answer.unwrap_or_else(|| panic!("no answer: {}", String::from_utf8_lossy(&output.stderr)));
    let mut answer: Value = serde_json::from_str(answer).unwrap();
    assert_eq!(answer["errors"], Value::Array(Vec::new()));
    answer["value"].take()
}
