//! Building the games that are workspaces by themselves, since they need other features and profiles.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

/// A package in the benchmark's folder, with one of its profiles.
#[derive(Clone, Copy)]
pub(crate) struct Build {
    package: &'static str,
    profile: &'static str,
}

/// With the profile that `retake init --fast` writes.
pub(crate) const FULL_GAME: Build = Build { package: "full-game", profile: "dev" };
pub(crate) const FULL_GAME_AT_LEVEL_3: Build = Build { package: "full-game", profile: "level-3" };
/// With nothing optimised, as in a new project.
pub(crate) const SMALL_GAME: Build = Build { package: "small-game", profile: "dev" };

impl Build {
    /// Builds the package, and gives the path of this binary.
    pub(crate) fn binary(self, name: &str) -> io::Result<PathBuf> {
        let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join(self.package).join("Cargo.toml");
        let mut cargo = Command::new(env!("CARGO"));
        // Bevy 0.20 asks for a newer Rust than it needs.
        cargo.args(["build", "--quiet", "--locked", "--ignore-rust-version", "--profile", self.profile]);
        if !cargo
            .arg("--manifest-path")
            .arg(manifest)
            .arg("--target-dir")
            .arg(self.target()?)
            .status()?
            .success()
        {
            return Err(io::Error::other("Cargo has failed"));
        }
        let folder = if self.profile == "dev" { "debug" } else { self.profile };
        Ok(self.target()?.join(folder).join(name).with_extension(env::consts::EXE_EXTENSION))
    }

    fn target(self) -> io::Result<PathBuf> {
        Ok(env::current_exe()?.with_file_name("bench").join(format!("{}-{}", self.package, self.profile)))
    }
}
