//! A game's build for the web.

use std::env;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use super::compile::{self, Built};
use super::metadata::{Package, Target};
use super::{ProjectError, Workspace, cargo};
use crate::game::{Browser, BrowserChoice, Game};

const TARGET: &str = "wasm32-unknown-unknown";

/// A package's `[package.metadata.retake.web]`. A test target cannot tell which features it was built with, and a
/// game's web build often needs others.
#[derive(Debug, serde::Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WebSettings {
    features: Vec<String>,
    default_features: bool,
    profile: Option<String>,
    /// The folder that is served, relative to the asset root.
    assets: PathBuf,
}

impl Default for WebSettings {
    fn default() -> Self {
        Self { features: Vec::new(), default_features: true, profile: None, assets: "assets".into() }
    }
}

impl WebSettings {
    fn of(package: &Package) -> Result<Self, ProjectError> {
        let Some(table) = package.rest.pointer("/metadata/retake/web") else { return Ok(Self::default()) };
        let wrong = |message| ProjectError::WebSettings { manifest: package.manifest_path.clone(), message };
        let settings: Self =
            serde_json::from_value(table.clone()).map_err(|error| wrong(error.to_string()))?;
        let mut parts = settings.assets.components().peekable();
        match parts.peek().is_some() && parts.all(|part| matches!(part, Component::Normal(_))) {
            true => Ok(settings),
            false => Err(wrong("`assets` must be a folder inside the package, such as \"data\"".into())),
        }
    }

    /// Those of the package in `folder`, if there is one.
    pub(super) fn around(folder: &Path) -> Result<Self, ProjectError> {
        let workspace = Workspace::around(folder).ok();
        workspace
            .as_ref()
            .and_then(|workspace| workspace.package_in(folder))
            .map_or_else(|| Ok(Self::default()), Self::of)
    }

    /// For a game that is built already, or whose suites name their own.
    pub(super) fn serve(self, game: Game, choice: &BrowserChoice) -> Result<Game, ProjectError> {
        in_browser(game, Browser::find(choice, self.assets)?)
    }
}

fn in_browser(game: Game, browser: Browser) -> Result<Game, ProjectError> {
    if game.exe.is_absolute() {
        browser.prepare(&game.exe)?;
    }
    Ok(Game { browser: Some(browser), ..game })
}

pub(super) struct WebBuild<'a> {
    pub(super) package: &'a Package,
    pub(super) binary: &'a Target,
    /// Cargo's, from the command line. They go before the package's settings.
    pub(super) options: Vec<String>,
    /// The profile to take if neither names one.
    pub(super) usual_profile: Option<String>,
}

impl WebBuild<'_> {
    pub(super) fn game(self, choice: &BrowserChoice) -> Result<(Game, Built), ProjectError> {
        let Self { package, binary, options, usual_profile } = self;
        let settings = WebSettings::of(package)?;
        // Before the build, which takes minutes.
        let browser = Browser::find(choice, settings.assets)?;
        let has_profile =
            options.iter().any(|option| option == "--release" || option.starts_with("--profile"));
        let profile = settings.profile.or(usual_profile).filter(|_| !has_profile);

        let mut command = cargo::command();
        command.args(["build", "--target", TARGET, "--bin", &binary.name, "--manifest-path"]);
        command.arg(&package.manifest_path).args(profile.map(|profile| format!("--profile={profile}")));
        command.args(settings.features.iter().map(|feature| format!("--features={feature}")));
        let no_defaults = "--no-default-features".to_owned();
        command.args((!settings.default_features && !options.contains(&no_defaults)).then_some(no_defaults));
        // A project that builds the standard library itself needs no target, so only a failure tells.
        let (exe, built) =
            compile::build(command.args(options), package, binary).map_err(|error| match error {
                ProjectError::Build if lacks_target() => ProjectError::NoTarget(TARGET),
                error => error,
            })?;
        Ok((
            in_browser(Game { exe, folder: package.folder().to_owned(), ..Game::default() }, browser)?,
            built,
        ))
    }
}

/// Whether Rust is known to lack the standard library for the web.
fn lacks_target() -> bool {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    let answer = rustc.args(["--print", "target-libdir", "--target", TARGET]).output();
    answer.is_ok_and(|answer| {
        answer.status.success() && !Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_dir()
    })
}

/// The web build of a test target's game, in the same profile. Where suites name their own, it may not be `needed`.
pub(crate) fn web_build_of(game: Game, choice: &BrowserChoice, needed: bool) -> Result<Game, ProjectError> {
    let is_built = game.exe.extension().is_some_and(|extension| extension == "wasm");
    if is_built || !needed {
        let exe = if needed { game.exe } else { PathBuf::new() };
        return WebSettings::around(&game.folder)?.serve(Game { exe, ..game }, choice);
    }
    let workspace = Workspace::around(&game.folder)?;
    let package = workspace.owner_of(&game.exe).ok_or(ProjectError::NoBinary)?;
    let binary = package.binary(game.exe.file_stem().and_then(|name| name.to_str()))?;
    let usual_profile = super::binaries::profile_of(&game.exe);
    // A test target has inherited all that Cargo gives a program.
    Ok(WebBuild { package, binary, options: Vec::new(), usual_profile }.game(choice)?.0)
}
