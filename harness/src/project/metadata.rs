//! As much of Cargo's JSON as the harness reads.
//!
//! The crate `cargo_metadata` would turn on a feature of serde_json, and so have Cargo build Bevy's glTF loader again.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub(super) struct Metadata {
    pub(super) packages: Vec<Package>,
    pub(super) workspace_root: PathBuf,
    pub(super) workspace_default_members: Vec<String>,
    pub(super) target_directory: PathBuf,
    pub(super) build_directory: Option<PathBuf>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Package {
    pub(crate) name: String,
    pub(super) id: String,
    pub(super) version: String,
    pub(crate) manifest_path: PathBuf,
    pub(crate) dependencies: Vec<Dependency>,
    pub(super) targets: Vec<Target>,
    pub(crate) features: BTreeMap<String, Vec<String>>,
    pub(super) default_run: Option<String>,
    /// The manifest's other keys, such as `license` and `metadata`.
    #[serde(flatten)]
    pub(super) rest: serde_json::Value,
}

#[derive(Debug, PartialEq, Deserialize)]
pub(crate) struct Dependency {
    pub(crate) name: String,
    /// `None` for an ordinary one.
    pub(crate) kind: Option<DependencyKind>,
    pub(crate) rename: Option<String>,
    pub(crate) optional: bool,
    pub(crate) features: Vec<String>,
    pub(crate) uses_default_features: bool,
    /// Of one that is in a folder of this machine.
    pub(crate) path: Option<PathBuf>,
    req: String,
    target: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DependencyKind {
    Dev,
    Build,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Target {
    pub(crate) name: String,
    pub(super) kind: Vec<String>,
    pub(crate) src_path: PathBuf,
    #[serde(default, rename = "required-features")]
    pub(crate) required_features: Vec<String>,
}

/// A line that Cargo prints as it builds.
#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
pub(super) enum Message {
    CompilerArtifact { package_id: String, target: Target, executable: Option<PathBuf> },
    BuildScriptExecuted(BuildScript),
}

#[derive(Debug, Deserialize)]
pub(super) struct BuildScript {
    pub(super) package_id: String,
    pub(super) out_dir: PathBuf,
    pub(super) env: Vec<(String, String)>,
    pub(super) linked_paths: Vec<String>,
}
