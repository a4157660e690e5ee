//! `retake reflect`: adds `Reflect` to a game's own types.
//!
//! Only the compiler knows which fields can be reflected. So the change is tried, and made more modest wherever it does not
//! build, until it does.

mod modules;
mod plan;
mod render;
mod source;
#[cfg(test)]
mod tests;
mod vcs;

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

use self::plan::Plan;
pub(crate) use self::plan::Summary;
use self::render::{Draft, Purpose};
use self::source::Source;
use super::{Emit, Error};
use crate::base::files::{Changes, WriteError};
use crate::base::text::show_path;
use crate::base::{interrupt, paths};
use crate::project::{Diagnostic, Package, Workspace, diagnose};

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Options {
    /// The game's package in the workspace
    #[arg(short, long, value_name = "NAME")]
    package: Option<String>,
    /// Only show the change
    #[arg(long)]
    dry_run: bool,
    /// Go on although files have changes that are not committed
    #[arg(long)]
    allow_dirty: bool,
    /// The same, for changes that are staged
    #[arg(long)]
    allow_staged: bool,
    /// Go on although the game is in no git repository
    #[arg(long)]
    allow_no_vcs: bool,
    #[arg(skip)]
    minds_only_its_files: bool,
}

impl Options {
    /// For a command that has just written other files itself.
    pub(crate) fn beside_other_changes(package: Option<String>) -> Self {
        Self { package, minds_only_its_files: true, ..Self::default() }
    }
}

/// Why the game is left as it was.
#[derive(Debug, thiserror::Error)]
enum ReflectError {
    #[error("cannot read {}: {source}", show_path(.path))]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot parse {}:{}: {source}", show_path(.path), .source.span().start().line)]
    Parse { path: PathBuf, source: syn::Error },
    #[error(
        "nothing was changed, since git could not take it back: {0}\n\
         Commit the game first, or run `retake reflect --allow-no-vcs`."
    )]
    NoRepository(String),
    #[error(
        "nothing was changed, since these files have changes that are not committed:\n  {}\n\
         Commit them first, or run `retake reflect --allow-dirty`.",
        Vec::from_iter(.0.iter().map(|path| show_path(path).to_string())).join("\n  ")
    )]
    Dirty(Vec<PathBuf>),
    #[error("nothing was changed, since the game does not build as it is\n{0}")]
    Broken(String),
    #[error("nothing was changed, since the game would not build with `Reflect`\n{0}")]
    Stuck(String),
}

impl From<ReflectError> for Error {
    fn from(error: ReflectError) -> Self {
        Self::Other(error.into())
    }
}

pub(crate) enum ReflectEvent {
    /// The change to so many types is being built.
    Trying(usize),
    /// A unified diff, which is not made yet.
    Proposed(String, Summary),
    Written(usize),
    /// With what cannot be reflected.
    NothingToAdd(Summary),
    Declined,
    /// Why a command that has offered this could not do it.
    Refused(String),
}

/// How many types lack `Reflect`. It builds nothing.
pub(crate) fn count(options: &Options) -> Result<usize, Error> {
    let workspace = Workspace::around(&paths::here())?;
    let source = modules::read(&workspace, workspace.game(options.package.as_deref())?)?;
    Ok(Plan::of(&source).summary(&source).types)
}

/// `agrees` asks whether the change that was shown is to be made.
pub(crate) fn run(
    options: &Options,
    emit: Emit<'_, ReflectEvent>,
    agrees: &dyn Fn() -> bool,
) -> Result<(), Error> {
    let workspace = Workspace::around(&paths::here())?;
    let package = workspace.game(options.package.as_deref())?;
    let source = modules::read(&workspace, package)?;
    let mut plan = Plan::of(&source);
    let first = Draft::of(&source, &plan, Purpose::Change);
    if !first.texts.is_empty() {
        // A dry run writes the files too, for as long as it builds them.
        vcs::refuse_uncommitted(
            package.folder(),
            first.texts.keys().map(|&file| source.files[file].path.as_path()),
            options,
        )?;
        let (builds, said) = diagnose(&workspace, package, true)?;
        if !builds {
            return Err(if interrupt::requested() {
                Error::INTERRUPTED
            } else {
                ReflectError::Broken(errors(&said)).into()
            });
        }
        // So that Ctrl-C leaves no trial behind.
        interrupt::listen();
        emit(ReflectEvent::Trying(plan.summary(&source).types));
        settle(&source, &mut plan, &|draft| try_out(&workspace, package, &changes_of(&source, draft)))?;
    }
    let (draft, summary) = (Draft::of(&source, &plan, Purpose::Change), plan.summary(&source));
    if draft.texts.is_empty() {
        emit(ReflectEvent::NothingToAdd(summary));
        return Ok(());
    }
    emit(ReflectEvent::Proposed(draft.diff(&source), summary));
    if options.dry_run || !agrees() {
        emit(ReflectEvent::Declined);
        return Ok(());
    }
    changes_of(&source, &draft).commit()?;
    emit(ReflectEvent::Written(draft.texts.len()));
    Ok(())
}

/// Whether a draft builds, and what the compiler says of it.
type Verdict = Result<(bool, Vec<Diagnostic>), Error>;

/// Gives up parts of the plan until it builds.
fn settle(source: &Source, plan: &mut Plan, build: &dyn Fn(&Draft) -> Verdict) -> Result<(), Error> {
    let probe = Draft::of(source, plan, Purpose::Probe);
    if !probe.texts.is_empty() {
        let said = build(&probe)?.1;
        plan.keep_only_compiled(
            source,
            &Vec::from_iter(said.iter().filter_map(|said| probe.site_of(source, said))),
        );
    }
    loop {
        let draft = Draft::of(source, plan, Purpose::Change);
        let (builds, said) = build(&draft)?;
        let refusals =
            said.iter().filter(|said| said.is_error).map(|said| (draft.site_of(source, said), said));
        match builds {
            true => return Ok(()),
            false if plan.retreat(source, &Vec::from_iter(refusals)) => {}
            false => return Err(ReflectError::Stuck(errors(&said)).into()),
        }
    }
}

fn changes_of(source: &Source, draft: &Draft) -> Changes {
    let mut changes = Changes::default();
    for (&file, text) in &draft.texts {
        changes.edit(&source.files[file].path, source.files[file].text.clone().into(), text.clone().into());
    }
    changes
}

/// Builds the game with the changes, and takes them back.
fn try_out(workspace: &Workspace, package: &Package, changes: &Changes) -> Verdict {
    let verdict = changes.while_made(|| diagnose(workspace, package, false))?;
    for path in changes.paths() {
        // Or Cargo would take what it has just built for the build of the old text.
        let touch = |file: File| file.set_modified(SystemTime::now());
        File::options().write(true).open(path).and_then(touch).map_err(WriteError::at(path))?;
    }
    if interrupt::requested() { Err(Error::INTERRUPTED) } else { Ok(verdict?) }
}

fn errors(said: &[Diagnostic]) -> String {
    said.iter().filter(|said| said.is_error).take(3).map(|said| said.rendered.as_str()).collect()
}
