//! This checkout against an earlier one, in which `cargo build --workspace --bins` has been run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs, io};

use tempfile::TempDir;

const CHECKOUT: &str = "BENCH_EARLIER";
const THIS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// A game with all the features of Bevy that the hooks need, so that those are not counted as Retake's.
const MANIFEST: &str = r#"[workspace]

[package]
name = "first"
edition = "2024"

[dependencies]
bevy = { version = "0.19.1", default-features = false, features = ["std", "default_app", "debug", "bevy_window", "gamepad", "keyboard", "mouse", "touch"] }
"#;
const MAIN: &str =
    "use bevy::prelude::*;\n\nfn main() {\n    App::new().add_plugins(MinimalPlugins).run();\n}\n";

pub(crate) struct Checkout {
    folder: PathBuf,
    retake: PathBuf,
    game: PathBuf,
    reports: TempDir,
}

impl Checkout {
    /// The earlier one and this one. `None` if no earlier one is named.
    pub(crate) fn both() -> io::Result<Option<[Self; 2]>> {
        let Some(earlier) = env::var_os(CHECKOUT).map(fs::canonicalize).transpose()? else {
            println!("\nSet {CHECKOUT} to compare with an earlier checkout");
            return Ok(None);
        };
        succeed(cargo(THIS.as_ref()).args(["build", "--workspace", "--bin", "retake", "--bin", "arena"]))?;
        let own_programs = env::current_exe()?.with_file_name("");
        Ok(Some([
            Self::new(&earlier, &earlier.join("target/debug"))?,
            Self::new(THIS.as_ref(), &own_programs)?,
        ]))
    }

    fn new(folder: &Path, programs: &Path) -> io::Result<Self> {
        let [retake, game] = ["retake", "arena"].map(|name| programs.join(name));
        Ok(Self { folder: folder.canonicalize()?, retake, game, reports: TempDir::new()? })
    }

    /// The seconds that it takes with two jobs for the replays of `other`.
    pub(crate) fn play_replays_of(&self, other: &Self) -> io::Result<f64> {
        let mut command = Command::new(&self.retake);
        command
            .args(["run", "--jobs", "2", "--game"])
            .arg(&self.game)
            .arg("--reports")
            .arg(self.reports.path());
        let started = Instant::now();
        succeed(command.current_dir(&other.folder).env("BEVY_ASSET_ROOT", other.folder.join("sample-game")))?;
        Ok(started.elapsed().as_secs_f64())
    }

    /// The processor seconds of the first build of a game's tests, after `retake init`.
    pub(crate) fn build_first_test(&self, game: &FirstGame) -> io::Result<f64> {
        let folder = game.reset()?;
        succeed(Command::new(&self.retake).current_dir(&folder).args(["init", "--path"]).arg(&self.folder))?;
        let before = processor_seconds();
        succeed(cargo(&folder).args(["test", "--test", "replays", "--no-run", "--target-dir", "target"]))?;
        Ok(processor_seconds() - before)
    }
}

/// A game that has been built without Retake.
pub(crate) struct FirstGame(TempDir);

impl FirstGame {
    pub(crate) fn build() -> io::Result<Self> {
        let base = TempDir::new_in(env::current_exe()?.with_file_name(""))?;
        let folder = base.path().join("game");
        fs::create_dir_all(folder.join("src"))?;
        fs::write(folder.join("Cargo.toml"), MANIFEST)?;
        fs::write(folder.join("src/main.rs"), MAIN)?;
        fs::copy(Path::new(THIS).join("Cargo.lock"), folder.join("Cargo.lock"))?;
        succeed(cargo(&folder).args(["build", "--target-dir", "target"]))?;
        fs::rename(folder, base.path().join("built"))?;
        Ok(Self(base))
    }

    /// Cargo goes by paths and by the times of files, so both are kept.
    fn reset(&self) -> io::Result<PathBuf> {
        succeed(
            Command::new("sh").args(["-c", "rm -rf game && cp -a built game"]).current_dir(self.0.path()),
        )?;
        Ok(self.0.path().join("game"))
    }
}

fn cargo(folder: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(folder);
    cargo
}

fn succeed(command: &mut Command) -> io::Result<()> {
    let output = command.output()?;
    let printed = || String::from_utf8_lossy(&[&*output.stdout, &*output.stderr].concat()).into_owned();
    if output.status.success() { Ok(()) } else { Err(io::Error::other(printed())) }
}

/// Of the child processes that have ended.
fn processor_seconds() -> f64 {
    // SAFETY: all zeros are a valid `rusage`, which outlives the call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &raw mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum()
}
