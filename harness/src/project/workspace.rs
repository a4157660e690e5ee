//! A Cargo workspace, and which of its packages is the game.

use std::path::{Path, PathBuf};

use super::metadata::{Metadata, Package};
use super::{ProjectError, TEST_TARGET, cargo};
use crate::base::paths;

/// What Cargo says of the workspace's own packages.
#[derive(Debug)]
pub(crate) struct Workspace(Metadata);

impl Workspace {
    pub(crate) fn around(folder: &Path) -> Result<Self, ProjectError> {
        let package =
            paths::nearest_package(folder).ok_or_else(|| ProjectError::NoManifest(folder.to_owned()))?;
        let manifest = package.join("Cargo.toml");
        let json = cargo::ask(&manifest, &["metadata", "--no-deps", "--format-version", "1"])?;
        let unreadable =
            |error: serde_json::Error| ProjectError::Metadata { manifest, message: error.to_string() };
        serde_json::from_str(&json).map(Self).map_err(unreadable)
    }

    pub(crate) fn root(&self) -> &Path {
        &self.0.workspace_root
    }

    pub(crate) fn has_member(&self, name: &str) -> bool {
        self.0.packages.iter().any(|package| package.name == name)
    }

    /// One that a package has here, and no longer in the workspace as it is `later`.
    pub(crate) fn dependency_lost_in(&self, later: &Self) -> Option<&str> {
        let mut all = self
            .0
            .packages
            .iter()
            .flat_map(|package| package.dependencies.iter().map(move |dependency| (package, dependency)));
        let (_, lost) = all.find(|(package, dependency)| {
            later
                .package_in(package.folder())
                .is_none_or(|package| !package.dependencies.contains(dependency))
        })?;
        Some(&lost.name)
    }

    /// Whether a Cargo command that is typed here without `--package` is about `package`.
    pub(super) fn is_default_member(&self, package: &Package) -> bool {
        self.0.workspace_default_members.contains(&package.id)
    }

    /// The package that has a binary named like `exe`.
    pub(super) fn owner_of(&self, exe: &Path) -> Option<&Package> {
        self.package_with(exe.file_stem()?.to_str()?)
    }

    pub(super) fn package_with(&self, binary: &str) -> Option<&Package> {
        self.0.packages.iter().find(|package| package.binaries().any(|own| own.name == binary))
    }

    pub(super) fn package_in(&self, folder: &Path) -> Option<&Package> {
        self.0.packages.iter().find(|package| package.folder() == folder)
    }

    /// `package`, and the members that its code depends on.
    #[cfg(feature = "cli")]
    pub(crate) fn members_behind<'w>(&'w self, package: &'w Package) -> Vec<&'w Package> {
        let (mut found, mut pending) = (Vec::<&Package>::new(), vec![package]);
        while let Some(next) = pending.pop() {
            if found.iter().all(|known| known.id != next.id) {
                found.push(next);
                let ordinary = next.dependencies.iter().filter(|dependency| dependency.kind.is_none());
                pending
                    .extend(ordinary.filter_map(|dependency| self.package_in(dependency.path.as_deref()?)));
            }
        }
        found
    }

    /// The folder with what `exe` was built from. `build.build-dir` moves it away from the executable.
    pub(super) fn deps_folder(&self, exe: &Path) -> PathBuf {
        let beside = exe.with_file_name("deps");
        match (&self.0.build_directory, beside.strip_prefix(&self.0.target_directory)) {
            (Some(build_folder), Ok(below)) => build_folder.join(below),
            _ => beside,
        }
    }

    /// The package that is the game: the one named, or else the likeliest.
    pub(crate) fn game(&self, named: Option<&str>) -> Result<&Package, ProjectError> {
        let is_hooked =
            |package: &Package| package.depends_on("retake-hooks") || package.depends_on("retake");
        let has_replays = |package: &Package| package.tests().any(|test| test.name == TEST_TARGET);
        self.choose(named, &[&is_hooked, &Package::is_here, &has_replays])
    }

    /// A package with a binary. Each of `likelier` narrows the choice, unless it would leave none.
    pub(crate) fn choose(
        &self,
        named: Option<&str>,
        likelier: &[&dyn Fn(&Package) -> bool],
    ) -> Result<&Package, ProjectError> {
        let mut candidates = Vec::from_iter(self.0.packages.iter().filter(|p| p.binaries().next().is_some()));
        if candidates.is_empty() {
            return Err(ProjectError::NoBinary);
        }
        let unclear = |problem, candidates: &[&Package]| {
            let choices = candidates.iter().map(|package| package.name.to_string()).collect();
            ProjectError::Choice { problem, option: "--package", choices }
        };
        if let Some(name) = named {
            let found = candidates.iter().copied().find(|package| package.name == name);
            return found
                .ok_or_else(|| unclear(format!("no package with a binary is named `{name}`"), &candidates));
        }
        for is_likelier in likelier {
            if candidates.iter().any(|package| is_likelier(package)) {
                candidates.retain(|package| is_likelier(package));
            }
        }
        match candidates[..] {
            [only] => Ok(only),
            _ => Err(unclear("several packages could be the game".into(), &candidates)),
        }
    }
}
