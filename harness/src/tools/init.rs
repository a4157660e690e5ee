//! `retake init`: sets a game's package up. It only adds, and can be run again.

mod advice;
mod engine;
mod features;
mod installed;
mod manifest;
mod offer;
mod origin;
mod plugins;
mod profile;
mod randomness;
mod sources;

use std::path::{Path, PathBuf};
use std::{fs, io};

use toml_edit::DocumentMut;

use self::engine::Engine;
use self::features::BevyFeatures;
use self::offer::Offer;
use self::origin::Origin;
use self::sources::Sources;
use super::Emit;
use crate::base::text::show_path;
use crate::base::{files, paths};
use crate::project::{CrateGraph, Package, ProjectError, TEST_TARGET, Workspace};
use crate::tools::Error;

const TEST_FILE: &str = "tests/replays.rs";
const IGNORE_RULE: &str = "/reports/";

const SMOKE_REPLAY: &str = include_str!("init/smoke.xml");
const SUITE: &str = include_str!("init/suite.xml");
const DISPLAY: &str = "<!-- With display, a test has a real window, which the game asks winit for. -->\n<Suite display=\"true\" ";

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// Take Retake from this checkout [default: where this command was installed from]
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
    /// Take Retake from this git repository
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
    /// The game's package in the workspace
    #[arg(short, long, value_name = "NAME")]
    pub(crate) package: Option<String>,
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
    #[error(
        "the game's dependency `{key}` is the package `{package}`; give it another name, and run this again"
    )]
    NameTaken { key: String, package: String },
    #[error("nothing was changed, since {0}")]
    Spoilt(String),
    #[error("{} is another test already; rename it, and run this again", show_path(.0))]
    TestTaken(PathBuf),
    #[error("there is no Cargo.toml in {} or above it\nRun this in the game's package.", .0.display())]
    NoManifest(PathBuf),
    #[error(
        "no package here has a binary, which the test target needs\n\
         If the game is an example, make its `[[example]]` table in Cargo.toml a `[[bin]]` table with a `path`."
    )]
    NoBinary,
}

impl From<InitError> for Error {
    fn from(error: InitError) -> Self {
        Self::Other(error.into())
    }
}

/// Other commands advise `--game` for these, which this one does not have.
fn without_game_advice(error: ProjectError) -> Error {
    match error {
        ProjectError::NoManifest(folder) => InitError::NoManifest(folder).into(),
        ProjectError::NoBinary => InitError::NoBinary.into(),
        other => other.into(),
    }
}

pub(crate) enum InitEvent {
    Created(PathBuf),
    Changed(PathBuf),
    /// The package with this name lacks nothing.
    SetUpAlready(String),
}

/// Gives paragraphs on what is left for the user to do. `agrees` asks whether the fast build profile is to be added
/// to a manifest.
pub(crate) fn run(
    options: Options,
    emit: Emit<'_, InitEvent>,
    agrees: &dyn Fn(&Path) -> bool,
) -> Result<Vec<String>, Error> {
    let workspace = Workspace::around(&paths::here()).map_err(without_game_advice)?;
    let uses_bevy = |package: &Package| package.depends_on("bevy");
    let package = workspace
        .choose(options.package.as_deref(), &[&Package::is_here, &uses_bevy])
        .map_err(without_game_advice)?;
    let binary = package.binary(options.bin.as_deref())?;
    let folder = package.folder();
    let origin = Origin::of(options.path.as_deref(), options.git, folder, workspace.root())?;
    let features = BevyFeatures::of(package, binary);
    let graph = graph_of(package, &features)?;
    let engine = Engine::of(&graph)?;

    // Everything is worked out before anything is written, so that an error leaves the package as it was.
    let test = package.tests().find(|test| test.name == TEST_TARGET);
    let test_file = test.map_or_else(|| folder.join(TEST_FILE), |test| test.src_path.clone());
    let mut changes = Vec::new();
    match read(&test_file)? {
        Some(source) if source.contains("retake") || source.contains("Harness::new") => {}
        Some(_) => return Err(InitError::TestTaken(test_file).into()),
        None => changes.push((test_file, test_source(&manifest::harness_crate(package), &binary.name))),
    }
    if is_empty(&folder.join("replays")) {
        changes.push((folder.join("replays/smoke.xml"), SMOKE_REPLAY.into()));
    }
    let (sources, mut window_note) = (Sources::of(package, binary), None);
    if is_empty(&folder.join("suites")) {
        window_note = sources.need_for_window().filter(|_| engine.is_bevy).map(|place| {
            format!(
                "The game asks winit for its window in {place}, so suites/game.xml has display=\"true\". On Linux with no \
                 display, its tests need Xvfb."
            )
        });
        let suite = if window_note.is_some() { SUITE.replace("<Suite ", DISPLAY) } else { SUITE.into() };
        changes.push((folder.join("suites/game.xml"), suite));
    }
    let ignore_file = folder.join(".gitignore");
    changes
        .extend(with_ignore_rule(&read(&ignore_file)?.unwrap_or_default()).map(|rules| (ignore_file, rules)));

    let manifest_file = package.manifest_path.as_path();
    change_manifest(&mut changes, manifest_file, |manifest| {
        manifest::add_retake(manifest, package, &origin, &engine, &features)
    })?;
    // Only with the hooks, so that it stays away once the user has removed it.
    if !package.depends_on(origin::HOOKS) {
        offer::change_profile(&mut changes, &workspace, profile::leave_out_debug_info)?;
    }
    let offer =
        Offer::make(&mut changes, &graph, &engine, &workspace, |manifest| options.fast || agrees(manifest))?;

    let event = |path: &PathBuf| {
        if path.exists() { InitEvent::Changed(path.clone()) } else { InitEvent::Created(path.clone()) }
    };
    let events = Vec::from_iter(changes.iter().map(|(path, _)| event(path)));
    write(&changes, &workspace)?;
    for event in events {
        emit(event);
    }
    if offer == Offer::Taken {
        // The hooks bring crates of their own. If Cargo cannot fetch them now, the next `init --fast` adds those.
        if let Ok(graph) = graph_of(package, &features) {
            offer::complete(&graph, &engine, &workspace)?;
        }
    }
    if changes.is_empty() {
        emit(InitEvent::SetUpAlready(package.name.clone()));
    }
    let next_steps = advice::next_steps(package, &sources, &engine, &features);
    Ok(offer
        .advice(options.fast)
        .map(str::to_owned)
        .into_iter()
        .chain(window_note)
        .chain(next_steps)
        .collect())
}

fn graph_of(package: &Package, features: &BevyFeatures) -> Result<CrateGraph, ProjectError> {
    let graph = CrateGraph::of(package, &features.to_build, false)?;
    if features.key.is_some() && graph.find("bevy").is_none() {
        // The game has Bevy only on other platforms than this one.
        return CrateGraph::of(package, &features.to_build, true);
    }
    Ok(graph)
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

fn test_source(harness: &str, binary: &str) -> String {
    format!(
        "//! Runs each replay as a test of the game.\n\n\
         fn main() -> std::process::ExitCode {{\n    {harness}::Harness::new(env!(\"CARGO_BIN_EXE_{binary}\")).run()\n}}\n"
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

/// Writes all, and takes all back unless Cargo still reads the workspace and finds each dependency that it had.
fn write(changes: &Changes, workspace: &Workspace) -> Result<(), Error> {
    let mut files = files::Changes::default();
    for (path, content) in changes.iter() {
        files.replace(path, content.clone().into_bytes());
    }
    files.commit_if(|| {
        let now = Workspace::around(&paths::here())
            .map_err(|error| InitError::Spoilt(format!("Cargo would refuse the result: {error}")))?;
        match workspace.dependency_lost_in(&now) {
            Some(name) => Err(InitError::Spoilt(format!("the dependency `{name}` would be lost")).into()),
            None => Ok(()),
        }
    })
}
