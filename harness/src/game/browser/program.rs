//! Which browser plays, and how it is started.

use std::convert::Infallible;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;
use std::{fmt, fs, io};

use super::BrowserError;
use super::installed::{CHROMIUMS, FIREFOXES};
use crate::base::{paths, platform};

const CHROMIUM_FLAGS: [&str; 16] = [
    "--headless",
    "--no-first-run",
    "--mute-audio",
    // It talks to the harness alone.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    // The same software renderer on every machine, so that screenshots hold.
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    // It is the harness that tells when a game has hung.
    "--disable-hang-monitor",
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
    // A container has little of it.
    "--disable-dev-shm-usage",
    // A new profile must not ask for the user's keyring.
    "--password-store=basic",
    "--use-mock-keychain",
    "--window-size=1920,1200",
];

/// What `--browser` says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum BrowserChoice {
    /// The game is played natively.
    Off,
    Auto,
    Chromium,
    Firefox,
    /// A person opens the page.
    None,
    Program(PathBuf),
}

impl BrowserChoice {
    /// Those that need no `=` after `--browser`.
    pub(crate) const NAMED: [Self; 4] = [Self::Auto, Self::Chromium, Self::Firefox, Self::None];

    /// The same choice as arguments of a command.
    pub(crate) fn arguments(&self) -> Vec<String> {
        match self {
            Self::Auto => vec!["--browser".into()],
            named if Self::NAMED.contains(named) => vec!["--browser".into(), named.to_string()],
            other => vec![format!("--browser={other}")],
        }
    }
}

impl FromStr for BrowserChoice {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let word = text.to_lowercase();
        Ok(match word.as_str() {
            "0" | "false" | "no" | "off" => Self::Off,
            "1" | "true" | "yes" | "on" => Self::Auto,
            _ => Self::NAMED
                .into_iter()
                .find(|choice| choice.to_string() == word)
                .unwrap_or(Self::Program(text.into())),
        })
    }
}

impl fmt::Display for BrowserChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Off => "off",
            Self::Auto => "auto",
            Self::Chromium => "chromium",
            Self::Firefox => "firefox",
            Self::None => "none",
            Self::Program(path) => return path.display().fmt(f),
        })
    }
}

/// A browser on this machine.
#[derive(Debug)]
pub(super) struct Program(PathBuf);

impl Program {
    /// Those to try, in order. There are none if a person is to open the page.
    pub(super) fn find(choice: &BrowserChoice) -> Result<Vec<Self>, BrowserError> {
        let (found, wanted, package) = match choice {
            BrowserChoice::Off | BrowserChoice::None => return Ok(Vec::new()),
            BrowserChoice::Auto => {
                ([CHROMIUMS.programs(), FIREFOXES.programs()].concat(), "Chromium or Firefox", "chromium")
            }
            BrowserChoice::Chromium => (CHROMIUMS.programs(), "Chromium", "chromium"),
            BrowserChoice::Firefox => (FIREFOXES.programs(), "Firefox", "firefox-esr"),
            BrowserChoice::Program(path) => {
                let beside = Some(paths::typed_in().join(path)).filter(|path| path.is_file());
                let found = beside.or_else(|| paths::find_program(path.to_str()?));
                return Ok(vec![Self(found.ok_or_else(|| BrowserError::NoProgram(path.clone()))?)]);
            }
        };
        if found.is_empty() {
            return Err(BrowserError::NoBrowser { wanted, package });
        }
        Ok(found.into_iter().map(Self).collect())
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }

    /// Any other is taken for one of Chromium's kin.
    pub(super) fn is_firefox(&self) -> bool {
        self.0.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("firefox"))
    }

    /// Opens `address` with no window, in a new profile in `folder`.
    pub(super) fn command(&self, folder: &Path, address: &str) -> io::Result<Command> {
        let (mut command, profile) = (Command::new(&self.0), folder.join("profile"));
        fs::create_dir(&profile)?;
        if self.is_firefox() {
            fs::write(profile.join("user.js"), include_str!("firefox.js"))?;
            // Without this variable it ignores the setting that keeps it from Mozilla's server.
            command.env("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1").env("MOZ_CRASHREPORTER_DISABLE", "1");
            command.args(["--headless", "--no-remote", "--profile"]).arg(profile);
        } else {
            // Chromium refuses to start as root with its sandbox.
            command.args(CHROMIUM_FLAGS).args(platform::is_root().then_some("--no-sandbox"));
            command.arg(OsString::from_iter(["--user-data-dir=".as_ref(), profile.as_os_str()]));
        }
        command.arg(address);
        Ok(command)
    }
}
