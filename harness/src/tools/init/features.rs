//! The features of a game's package that bring Bevy in, where it is an optional dependency.

use std::collections::BTreeSet;

use crate::project::{Dependency, Package, Target};

/// How a game's package comes by Bevy.
#[derive(Debug, Default)]
pub(super) struct BevyFeatures {
    /// The features to build the binary with, beside the default ones.
    pub(super) to_build: Vec<String>,
    /// What the manifest calls Bevy, if it names it.
    pub(super) key: Option<String>,
    /// The features that turn Bevy on themselves. There are none unless it is optional.
    pub(super) enablers: Vec<String>,
}

impl BevyFeatures {
    pub(super) fn of(package: &Package, binary: &Target) -> Self {
        let mut to_build = binary.required_features.clone();
        let on = enabled(package, &to_build);
        let declared = package
            .dependencies
            .iter()
            .filter(|dependency| dependency.name == "bevy" && dependency.kind.is_none());
        let is_on = |bevy: &Dependency| {
            !bevy.optional || enablers(package, bevy).iter().any(|name| on.contains(name.as_str()))
        };
        let Some(bevy) = declared.min_by_key(|bevy| (bevy.optional, !is_on(bevy))) else {
            return Self { to_build, ..Self::default() };
        };
        let enablers = enablers(package, bevy);
        if !is_on(bevy) {
            to_build.extend(enablers.first().cloned());
        }
        Self { to_build, key: Some(key(bevy).to_owned()), enablers }
    }
}

pub(super) fn key(dependency: &Dependency) -> &str {
    dependency.rename.as_deref().unwrap_or(&dependency.name)
}

/// A feature that names the dependency itself comes before one that is about a feature of it.
fn enablers(package: &Package, bevy: &Dependency) -> Vec<String> {
    let (itself, its_feature) = (format!("dep:{}", key(bevy)), format!("{}/", key(bevy)));
    let enables = |entry: &String| bevy.optional && (*entry == itself || entry.starts_with(&its_feature));
    let mut features =
        Vec::from_iter(package.features.iter().filter(|(_, entries)| entries.iter().any(enables)));
    features.sort_by_key(|(_, entries)| !entries.contains(&itself));
    features.into_iter().map(|(name, _)| name.clone()).collect()
}

/// The default features, `chosen`, and all that they list.
fn enabled<'a>(package: &'a Package, chosen: &[String]) -> BTreeSet<&'a str> {
    let mut on = BTreeSet::new();
    let mut due = Vec::from_iter(chosen.iter().map(String::as_str).chain(["default"]));
    while let Some(name) = due.pop() {
        if let Some((name, entries)) = package.features.get_key_value(name)
            && on.insert(name.as_str())
        {
            due.extend(entries.iter().map(String::as_str));
        }
    }
    on
}
