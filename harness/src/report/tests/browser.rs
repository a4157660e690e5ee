//! Runs a script on a report's page in headless Chromium.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

const OFFLINE: [&str; 7] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

fn find_chromium() -> Option<PathBuf> {
    let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    let names = ["chromium", "chromium-browser", "google-chrome"];
    names
        .iter()
        .flat_map(|name| folders.iter().map(move |folder| folder.join(name)))
        .find(|path| path.is_file())
}

fn is_root() -> bool {
    #[cfg(unix)]
    // SAFETY: `geteuid` takes nothing and cannot fail.
    return unsafe { libc::geteuid() } == 0;
    #[cfg(not(unix))]
    false
}

/// What `script`, the body of an async function, returns. `None` if there is no browser to run it.
///
/// The script has the helpers of `probe.js`. An error in it or in the page fails the test.
pub(super) fn probe(folder: &Path, script: &str) -> Option<Value> {
    let Some(chromium) = find_chromium() else {
        assert!(
            std::env::var_os("RETAKE_NO_SKIP").is_none_or(|value| value != "1"),
            "no Chromium is on PATH"
        );
        // Past libtest's capture, which would hide it.
        writeln!(std::io::stderr(), "skipped a test of the report's page: no Chromium is on PATH").unwrap();
        return None;
    };
    let helpers =
        format!("<body><script>{}probe(async () => {{ {script} }});</script>", include_str!("probe.js"));
    let page = folder.join("probe.html");
    fs::write(&page, super::read(folder, "index.html").replacen("<body>", &helpers, 1)).unwrap();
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
    Some(answer["value"].take())
}
