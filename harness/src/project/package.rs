//! What the harness asks of a Cargo package.

use std::path::Path;

use super::metadata::{Package, Target};

use super::ProjectError;
use crate::base::paths;

impl Package {
    pub(crate) fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    /// Whether the command was typed in this package.
    pub(crate) fn is_here(&self) -> bool {
        paths::nearest_package(&paths::here()) == Some(self.folder())
    }

    pub(crate) fn depends_on(&self, name: &str) -> bool {
        self.dependencies.iter().any(|dependency| dependency.name == name)
    }

    pub(crate) fn binaries(&self) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(|target| target.kind == ["bin"])
    }

    #[cfg(feature = "cli")]
    pub(crate) fn library(&self) -> Option<&Target> {
        self.targets.iter().find(|target| target.kind.iter().any(|kind| kind.ends_with("lib")))
    }

    pub(crate) fn tests(&self) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(|target| target.kind == ["test"])
    }

    /// The binary that is named, or else the one that `cargo run` would start, or else the package's namesake.
    pub(crate) fn binary(&self, named: Option<&str>) -> Result<&Target, ProjectError> {
        let binaries = Vec::from_iter(self.binaries());
        if let (None, [only]) = (named, &binaries[..]) {
            return Ok(only);
        }
        let wanted = named.or(self.default_run.as_deref()).unwrap_or(self.name.as_str());
        binaries.iter().copied().find(|binary| binary.name == wanted).ok_or_else(|| ProjectError::Choice {
            problem: match named {
                Some(name) => format!("`{}` has no binary named `{name}`", self.name),
                None => format!("`{}` has several binaries", self.name),
            },
            option: "--bin",
            choices: binaries.iter().map(|binary| binary.name.clone()).collect(),
        })
    }
}
