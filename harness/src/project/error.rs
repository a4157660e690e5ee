//! Why a project's game cannot be found or built.

use std::io;
use std::path::PathBuf;

use crate::base::text::show_path;
use crate::game::{BrowserError, LaunchError};

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProjectError {
    #[error("there is no Cargo.toml in {} or above it\nRun this in the game's package, or name the game with --game.", .0.display())]
    NoManifest(PathBuf),
    #[error("cannot run Cargo: {0}")]
    Start(#[from] io::Error),
    #[error("Cargo cannot read {}:\n{message}", show_path(.manifest))]
    Metadata { manifest: PathBuf, message: String },
    #[error("cannot read Cargo's configuration: {0}")]
    Config(String),
    #[error("{problem}\nChoose with {option}: {}", .choices.join(", "))]
    Choice { problem: String, option: &'static str, choices: Vec<String> },
    #[error("no package here has a binary\nName the game with --game.")]
    NoBinary,
    #[error("the game does not build")]
    Build,
    #[error("Cargo did not build `{0}`; if it has `required-features`, pass them with --features")]
    NotBuilt(String),
    #[error(
        "the game does not build for the web, since Rust lacks that target\nInstall it:\n    rustup target add {0}"
    )]
    NoTarget(&'static str),
    #[error("{} is a web build, which only `retake run --browser` plays", show_path(.0))]
    NeedsBrowser(PathBuf),
    #[error("cannot read [package.metadata.retake.web] in {}: {message}", show_path(.manifest))]
    WebSettings { manifest: PathBuf, message: String },
    #[error(transparent)]
    Browser(#[from] BrowserError),
    #[error(transparent)]
    Launch(#[from] LaunchError),
}
