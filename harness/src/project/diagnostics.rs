//! What the compiler says of a game's source.

use std::path::PathBuf;
use std::process::Stdio;

use serde::Deserialize;

use super::{Package, ProjectError, Workspace, cargo};

#[derive(Clone, Debug, Default)]
pub(crate) struct Diagnostic {
    pub(crate) is_error: bool,
    pub(crate) message: String,
    /// As a terminal would show it.
    pub(crate) rendered: String,
    /// Each file and byte that it points to, the chief one first. For a macro's code, those of the call.
    pub(crate) places: Vec<(PathBuf, usize)>,
}

#[derive(Deserialize)]
struct Line {
    message: Said,
}

#[derive(Deserialize)]
struct Said {
    level: String,
    message: String,
    rendered: Option<String>,
    spans: Vec<Span>,
}

#[derive(Deserialize)]
struct Span {
    file_name: PathBuf,
    byte_start: usize,
    is_primary: bool,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

/// Builds the package's binaries, and says whether that has worked.
///
/// `cargo check` would go through all of the engine once more, which most users have only built.
pub(crate) fn diagnose(
    workspace: &Workspace,
    package: &Package,
    shows_progress: bool,
) -> Result<(bool, Vec<Diagnostic>), ProjectError> {
    let mut command = cargo::command();
    command.args(["build", "--bins", "--keep-going", "--message-format=json"]);
    if !workspace.is_default_member(package) {
        command.args(["--package", &package.id]);
    }
    let output = command.stderr(if shows_progress { Stdio::inherit() } else { Stdio::null() }).output()?;
    let lines =
        output.stdout.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
    let diagnostics = lines.map(|Line { message: mut said }| {
        said.spans.sort_by_key(|span| !span.is_primary);
        let calls =
            |span| std::iter::successors(Some(span), |span: &&Span| Some(&span.expansion.as_ref()?.span));
        let places = said
            .spans
            .iter()
            .flat_map(calls)
            .map(|span| (workspace.root().join(&span.file_name), span.byte_start));
        Diagnostic {
            places: places.collect(),
            is_error: said.level == "error",
            message: said.message,
            rendered: said.rendered.unwrap_or_default(),
        }
    });
    Ok((output.status.success(), diagnostics.filter(|said| !said.places.is_empty()).collect()))
}
