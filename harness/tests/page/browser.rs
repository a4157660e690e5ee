//! Runs a script on a report's page in headless Chromium. The fixtures' tests use it too.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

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

pub(crate) fn find_chromium() -> Option<PathBuf> {
    let folders = Vec::from_iter(env::split_paths(&env::var_os("PATH")?));
    let files = ["chromium", "chromium-browser", "google-chrome"]
        .map(|name| format!("{name}{}", env::consts::EXE_SUFFIX));
    files
        .iter()
        .flat_map(|file| folders.iter().map(move |folder| folder.join(file)))
        .find(|path| path.is_file())
}

/// Chromium with no window, off the network, and with its profile in this folder.
pub(crate) fn chromium(profile: &Path) -> Command {
    let mut command = Command::new(find_chromium().expect("Chromium is on PATH"));
    command.args(OFFLINE).args(is_root().then_some("--no-sandbox"));
    command.arg(format!("--user-data-dir={}", profile.display()));
    command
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
    probe_at(folder, "", 1400, script)
}

/// The same for an address such as `#overview`, on a screen of this width.
pub(crate) fn probe_at(folder: &Path, address: &str, width: u32, script: &str) -> Value {
    let helpers =
        format!("<body><script>{}probe(async () => {{ {script} }});</script>", include_str!("probe.js"));
    let report = fs::read_to_string(folder.join("index.html")).unwrap();
    fs::write(folder.join("probed.html"), report.replacen("<body>", &helpers, 1)).unwrap();
    // Chromium makes no window as narrow as a phone, so the page is in a frame.
    let (page, address) = (folder.join("probe.html"), address.replace('&', "&amp;"));
    let frame = format!(
        r#"<iframe src="probed.html{address}" width="{width}" height="844" onload="this.focus()"></iframe>"#
    );
    let listener = "<script>onmessage = ({ data }) => (answer.textContent = data);</script>";
    fs::write(&page, format!(r#"{listener}<pre id="answer"></pre>{frame}"#)).unwrap();
    let profile = tempfile::tempdir().unwrap();
    let output = chromium(profile.path())
        .args(["--window-size=1500,1000", "--virtual-time-budget=60000", "--dump-dom"])
        .arg(&page)
        .output()
        .unwrap();
    let document = String::from_utf8_lossy(&output.stdout);
    let answer = document.split_once("<pre id=\"answer\">").and_then(|(_, rest)| rest.split_once("</pre>"));
    let (answer, _) = answer
        .filter(|(answer, _)| !answer.is_empty())
        .unwrap_or_else(|| panic!("no answer: {}", String::from_utf8_lossy(&output.stderr)));
    let mut answer: Value = serde_json::from_str(answer).unwrap();
    assert_eq!(answer["errors"], Value::Array(Vec::new()));
    answer["value"].take()
}
