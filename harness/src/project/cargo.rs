//! Calling Cargo.

use std::env;
use std::path::Path;
use std::process::{Command, Stdio};

use super::ProjectError;

/// Cargo, without what an outer Cargo said of another package: build scripts watch those variables, and a
/// change makes them run again.
pub(super) fn command() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    for (name, _) in env::vars_os() {
        if name
            .to_str()
            .is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
        {
            command.env_remove(name);
        }
    }
    command.stdin(Stdio::null());
    command
}

/// Runs a Cargo command that only reads, in the package of `manifest`, and gives what it prints.
pub(super) fn ask(manifest: &Path, arguments: &[&str]) -> Result<String, ProjectError> {
    let output = command().current_dir(manifest.with_file_name("")).args(arguments).output()?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr).trim().to_owned();
        return Err(ProjectError::Metadata { manifest: manifest.to_owned(), message });
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
