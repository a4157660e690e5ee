//! Where each system installs browsers.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::base::paths;

/// Browsers that are started alike.
pub(super) struct Family {
    on_path: &'static [&'static str],
    on_linux: &'static [&'static str],
    /// Below a folder of applications.
    on_macos: &'static [&'static str],
    /// Below a folder of programs.
    on_windows: &'static [&'static str],
}

pub(super) const CHROMIUMS: Family = Family {
    on_path: &[
        "chromium",
        "chromium-browser",
        "google-chrome",
        "google-chrome-stable",
        "chrome",
        "microsoft-edge",
        "msedge",
    ],
    on_linux: &[
        "/opt/google/chrome/google-chrome",
        "/opt/microsoft/msedge/microsoft-edge",
        "/snap/bin/chromium",
    ],
    on_macos: &[
        "Chromium.app/Contents/MacOS/Chromium",
        "Google Chrome.app/Contents/MacOS/Google Chrome",
        "Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    ],
    on_windows: &[
        r"Chromium\Application\chrome.exe",
        r"Google\Chrome\Application\chrome.exe",
        r"Microsoft\Edge\Application\msedge.exe",
    ],
};

pub(super) const FIREFOXES: Family = Family {
    on_path: &["firefox", "firefox-esr"],
    on_linux: &["/snap/bin/firefox"],
    on_macos: &["Firefox.app/Contents/MacOS/firefox"],
    on_windows: &[r"Mozilla Firefox\firefox.exe"],
};

impl Family {
    /// Those on `PATH` come first.
    pub(super) fn programs(&self) -> Vec<PathBuf> {
        let (places, roots): (&[&str], Vec<PathBuf>) = if cfg!(windows) {
            let roots =
                ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].into_iter().filter_map(env::var_os);
            (self.on_windows, roots.map(PathBuf::from).collect())
        } else if cfg!(target_os = "macos") {
            let roots = [Some("/".into()), env::home_dir()].into_iter().flatten();
            (self.on_macos, roots.map(|root| root.join("Applications")).collect())
        } else {
            (self.on_linux, vec![PathBuf::new()])
        };
        let installed = places.iter().flat_map(|place| roots.iter().map(move |root| root.join(place)));
        let mut programs: Vec<PathBuf> = Vec::new();
        for found in self.on_path.iter().filter_map(|name| paths::find_program(name)).chain(installed) {
            if found.is_file() && programs.iter().all(|known| identity(known) != identity(&found)) {
                programs.push(found);
            }
        }
        programs
    }
}

/// All snaps are links to one program.
fn identity(program: &Path) -> PathBuf {
    snap_of(program).map_or_else(|| paths::real(program), PathBuf::from)
}

/// The name of the snap that this program is, or that it starts, as Ubuntu's scripts in `/usr/bin` do.
fn snap_of(program: &Path) -> Option<String> {
    const LONGEST_SCRIPT: u64 = 64 << 10;
    if paths::real(program).ends_with("snap") {
        return Some(program.file_name()?.to_str()?.to_owned());
    }
    fs::metadata(program).ok().filter(|file| file.len() <= LONGEST_SCRIPT)?;
    let script = fs::read_to_string(program).ok()?;
    let (_, rest) = script.split_once("/snap/bin/")?;
    Some(rest.chars().take_while(|letter| letter.is_ascii_alphanumeric() || *letter == '-').collect())
}

/// A snap has a `/tmp` of its own. This is a folder that both it and the harness can see.
pub(super) fn folder_of_snap(program: &Path) -> Option<PathBuf> {
    Some(env::home_dir()?.join("snap").join(snap_of(program)?).join("common"))
}
