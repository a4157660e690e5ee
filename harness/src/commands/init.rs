//! `retake init`: sets a game's package up. It only adds, and can be run again.

mod advice;
mod engine;
mod features;
mod installed;
mod manifest;
mod origin;
mod profile;
mod randomness;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::{fs, io};

use cargo_metadata::Package;
use toml_edit::DocumentMut;

use self::engine::Engine;
use self::features::BevyFeatures;
use self::origin::Origin;
use self::profile::FastProfile;
use crate::error::Error;
use crate::project::{CrateGraph, PackageExt, TEST_TARGET, Workspace};
use crate::status::Status;
use crate::text::show_path;
use crate::{paths, report};

const TEST_FILE: &str = "tests/replays.rs";
const IGNORE_RULE: &str = "/reports/";
const PROFILE_OFFER: &str = "Replays run several times faster with a build profile that optimises the crates which a \
    frame spends its time in.\nCargo then builds Bevy again, once.";

const SMOKE_REPLAY: &str = include_str!("init/smoke.xml");
const SUITE: &str = include_str!("init/suite.xml");

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Take Retake from this checkout [default: where this command was installed from]
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
    /// Take Retake from this git repository
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
    /// The game's package in the workspace
    #[arg(short, long, value_name = "NAME")]
    package: Option<String>,
    /// The game's binary in its package
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// Also write a build profile that makes replays fast, without asking. Cargo then builds Bevy again
    #[arg(long)]
    fast: bool,
}

/// Why a package cannot be set up. Nothing has been written then.
#[derive(Debug, thiserror::Error)]
enum InitError {
    #[error("cannot read {}: {source}", show_path(.path))]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot edit {}: {reason}", show_path(.path))]
    Manifest { path: PathBuf, reason: String },
    #[error("{} is not a checkout of Retake: no folder in it holds the package `{package}`", show_path(.path))]
    NotRetake { path: PathBuf, package: &'static str },
    #[error(
        "cannot tell where this command was installed from, and Retake is not on crates.io\n\
         Give `--path DIR` for a checkout of Retake, or `--git URL` for its repository."
    )]
    NoOrigin,
    #[error("the game uses {name} {version}, and Retake works with {}", engine::SUPPORTED.join(" and "))]
    Unsupported { name: String, version: String },
    #[error("{} is another test already; rename it, and run this again", show_path(.0))]
    TestTaken(PathBuf),
}

impl From<InitError> for Error {
    fn from(error: InitError) -> Self {
        Self::Command(error.into())
    }
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let workspace = Workspace::around(&paths::here())?;
    let uses_bevy = |package: &Package| package.depends_on("bevy");
    let package = workspace.choose(args.package.as_deref(), &[&Package::is_here, &uses_bevy])?;
    let binary = package.binary(args.bin.as_deref())?;
    let folder = package.folder();
    let origin = Origin::of(args.path.as_deref(), args.git, folder, workspace.root())?;
    let features = BevyFeatures::of(package, binary);
    let mut graph = CrateGraph::of(package, &features.to_build, false)?;
    if features.key.is_some() && graph.find("bevy").is_none() {
        // The game has Bevy only on other platforms than this one.
        graph = CrateGraph::of(package, &features.to_build, true)?;
    }
    let engine = Engine::of(&graph)?;

    // Everything is worked out before anything is written, so that an error leaves the package as it was.
    let test = package.tests().find(|test| test.name == TEST_TARGET);
    let test_file = test.map_or_else(|| folder.join(TEST_FILE), |test| test.src_path.clone().into());
    let mut changes = Vec::new();
    match read(&test_file)? {
        Some(source) if source.contains("retake") => {}
        Some(_) => return Err(InitError::TestTaken(test_file).into()),
        None => changes.push((test_file, test_source(&binary.name))),
    }
    if is_empty(&folder.join("replays")) {
        changes.push((folder.join("replays/smoke.xml"), SMOKE_REPLAY.into()));
    }
    if is_empty(&folder.join("suites")) {
        changes.push((folder.join("suites/game.xml"), SUITE.into()));
    }
    let ignore_file = folder.join(".gitignore");
    changes
        .extend(with_ignore_rule(&read(&ignore_file)?.unwrap_or_default()).map(|rules| (ignore_file, rules)));

    let manifest_file = package.manifest_path.as_std_path();
    change_manifest(&mut changes, manifest_file, |manifest| {
        manifest::add_retake(manifest, package, &origin, &engine, &features)
    })?;
    let mut profile_advice = None;
    if let Some(profile) = FastProfile::of(&graph, &engine) {
        profile_advice = offer_profile(&mut changes, &profile, &workspace, args.fast)?;
    } else if args.fast {
        profile_advice =
            Some("--fast knows only the crates of Bevy, so no profile was written for this game.");
    }

    for (path, content) in &changes {
        let verb = if path.exists() { "changed" } else { "created" };
        write(path, content).map_err(|source| Error::Write { path: path.clone(), source })?;
        say!("{verb} {}", show_path(path));
    }
    if changes.is_empty() {
        say!("{} is set up already", package.name);
    }
    let next_steps = advice::next_steps(package, binary, &engine, &features);
    for paragraph in profile_advice.map(str::to_owned).into_iter().chain(next_steps) {
        say!("\n{paragraph}");
    }
    Ok(Status::Success)
}

/// Files and what they are to hold.
type Changes = Vec<(PathBuf, String)>;

/// Edits a manifest as the changes so far leave it.
fn change_manifest(
    changes: &mut Changes,
    path: &Path,
    change: impl FnOnce(&mut DocumentMut) -> Result<(), InitError>,
) -> Result<(), InitError> {
    let on_disk = read(path)?.unwrap_or_default();
    let earlier = changes.extract_if(.., |(changed, _)| changed == path).last();
    let edited = manifest::edit(path, earlier.as_ref().map_or(&on_disk, |(_, text)| text), change)?;
    changes.extend((edited != on_disk).then(|| (path.to_owned(), edited)));
    Ok(())
}

/// Adds the profile if the user wants it, since Cargo then builds the engine again. Gives what to say of it.
fn offer_profile(
    changes: &mut Changes,
    profile: &FastProfile,
    workspace: &Workspace,
    is_wanted: bool,
) -> Result<Option<&'static str>, InitError> {
    let (root, mut with_profile) = (workspace.root().join("Cargo.toml"), changes.clone());
    change_manifest(&mut with_profile, &root, |manifest| {
        let added = profile.add_to(manifest, |name| workspace.has_member(name));
        added.ok_or_else(|| manifest::unfit(&root, "`profile.dev.package` is not made of tables".into()))
    })?;
    if with_profile == *changes {
        return Ok(
            is_wanted.then_some("The build profile optimises the engine already, and was left as it is.")
        );
    }
    if !is_wanted && !agrees(&format!("{PROFILE_OFFER}\nAdd it to {}? [y/N]", show_path(&root))) {
        return Ok(Some(
            "For faster replays, `retake init --fast` adds a build profile. Cargo then builds Bevy again, once.",
        ));
    }
    *changes = with_profile;
    Ok(Some(
        "The build profile now optimises the crates that a frame spends its time in. Cargo will build Bevy again, once.",
    ))
}

/// With no terminal to ask on, the answer is no.
fn agrees(question: &str) -> bool {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return false;
    }
    say!("{question}");
    let answer = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())
}

fn test_source(binary: &str) -> String {
    format!(
        "//! Runs each replay as a test of the game.\n\n\
         fn main() -> std::process::ExitCode {{\n    retake::Harness::new(env!(\"CARGO_BIN_EXE_{binary}\")).run()\n}}\n"
    )
}

/// The ignore file with the rule for reports, unless it has one.
fn with_ignore_rule(rules: &str) -> Option<String> {
    if rules.lines().any(|rule| rule.trim().trim_matches(['/', '*']) == "reports") {
        return None;
    }
    let line_end = if rules.contains("\r\n") { "\r\n" } else { "\n" };
    let gap = if rules.is_empty() || rules.ends_with('\n') { "" } else { line_end };
    Some(format!("{rules}{gap}{IGNORE_RULE}{line_end}"))
}

fn is_empty(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.all(|entry| entry.file_name().as_encoded_bytes().starts_with(b"."))
}

fn read(path: &Path) -> Result<Option<String>, InitError> {
    match fs::read_to_string(path) {
        Ok(text) => Ok(Some(text)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(source) => Err(InitError::Read { path: path.to_owned(), source }),
    }
}

fn write(path: &Path, content: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    report::replace_file(path, content.as_bytes())
}
