//! Having Cargo build a game.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::metadata::{BuildScript, Message, Package, Target};
use super::{ProjectError, TEST_TARGET, Workspace, cargo};

/// What a build gave. It is empty for a game that was built earlier.
#[derive(Debug, Default)]
pub(super) struct Built {
    /// The package's executables, by name.
    pub(super) binaries: BTreeMap<String, PathBuf>,
    /// Of the package and of all that it depends on.
    pub(super) scripts: Vec<BuildScript>,
}

/// Builds a binary, and gives its path.
///
/// It asks for what `cargo test --test replays` would build. Another command could turn on other
/// features of the engine, and so build it all again.
pub(super) fn compile(
    workspace: &Workspace,
    package: &Package,
    binary: &Target,
    package_was_named: bool,
    options: &[String],
) -> Result<(PathBuf, Built), ProjectError> {
    let mut command = cargo::command();
    match package.tests().min_by_key(|test| test.name != TEST_TARGET) {
        Some(test) => command.args(["test", "--no-run", "--test", &test.name]),
        None => command.args(["build", "--bin", &binary.name]),
    };
    if package_was_named || !workspace.is_default_member(package) {
        command.args(["--package", &package.id]);
    }
    build(command.args(options), package, binary)
}

/// Runs a command of Cargo that builds `binary`.
pub(super) fn build(
    command: &mut Command,
    package: &Package,
    binary: &Target,
) -> Result<(PathBuf, Built), ProjectError> {
    command.arg("--message-format=json-render-diagnostics");
    let output = command.stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(ProjectError::Build);
    }
    let mut built = Built::default();
    // Cargo has other messages, and a procedural macro may print anything between them.
    for message in
        output.stdout.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok())
    {
        match message {
            Message::CompilerArtifact { package_id, target, executable }
                if package_id == package.id && target.kind == ["bin"] =>
            {
                built.binaries.extend(executable.map(|exe| (target.name, exe)));
            }
            Message::CompilerArtifact { .. } => {}
            Message::BuildScriptExecuted(script) => built.scripts.push(script),
        }
    }
    let exe = built.binaries.get(&binary.name).cloned();
    Ok((exe.ok_or_else(|| ProjectError::NotBuilt(binary.name.clone()))?, built))
}
