//! Adding to a game's `Cargo.toml`, and keeping all that is in it.

use std::path::Path;

use crate::project::DependencyKind;
use crate::project::{Dependency, Package};
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value, value};

use super::origin::{HARNESS, HOOKS};
use super::{BevyFeatures, Engine, InitError, Origin};
use crate::project::TEST_TARGET;

/// Has `change` edit the manifest at `path`, which holds `text`, and gives the new text.
pub(super) fn edit(
    path: &Path,
    text: &str,
    change: impl FnOnce(&mut DocumentMut) -> Result<(), InitError>,
) -> Result<String, InitError> {
    let mut manifest: DocumentMut = text.parse().map_err(|error| unfit(path, format!("{error}")))?;
    let unchanged = manifest.to_string();
    change(&mut manifest)?;
    Ok(match manifest.to_string() {
        edited if edited == unchanged => text.to_owned(),
        edited if text.contains("\r\n") => edited.replace("\r\n", "\n").replace('\n', "\r\n"),
        edited => edited,
    })
}

pub(super) fn unfit(path: &Path, reason: String) -> InitError {
    InitError::Manifest { path: path.to_owned(), reason }
}

/// Adds the dependencies and the test target.
pub(super) fn add_retake(
    manifest: &mut DocumentMut,
    package: &Package,
    origin: &Origin,
    engine: &Engine,
    features: &BevyFeatures,
) -> Result<(), InitError> {
    let unfit = |reason: String| unfit(package.manifest_path.as_path(), reason);
    let has = |name: &str, kinds: &[Option<DependencyKind>]| {
        package.dependencies.iter().any(|known| known.name == name && kinds.contains(&known.kind))
    };

    let mut dependencies = Vec::new();
    if !has(HOOKS, &[None]) {
        let mut hooks = origin.dependency(HOOKS)?;
        if !engine.takes_defaults() {
            hooks.insert("default-features", false.into());
        }
        hooks.insert("features", Array::from_iter(engine.features()).into());
        // The hooks would otherwise bring Bevy into the builds that leave it out.
        if !features.enablers.is_empty() {
            hooks.insert("optional", true.into());
            enable_hooks_with_bevy(manifest, features)
                .ok_or_else(|| unfit("`features` is not a table of lists".into()))?;
        }
        dependencies.push(("dependencies", HOOKS, hooks));
    }
    if !engine.is_bevy && !has("bevy_reflect", &[None]) {
        dependencies.push((
            "dependencies",
            "bevy_reflect",
            InlineTable::from_iter([("version", engine.version)]),
        ));
    }
    if !has(HARNESS, &[None, Some(DependencyKind::Dev)]) {
        // Cargo still reads the old spelling, but only where the new one is missing.
        let is_old = manifest.contains_key("dev_dependencies") && !manifest.contains_key("dev-dependencies");
        let mut harness = origin.dependency(HARNESS)?;
        // The default feature is the `retake` command, which a test target has no use for.
        harness.insert("default-features", false.into());
        dependencies.push((if is_old { "dev_dependencies" } else { "dev-dependencies" }, HARNESS, harness));
    }
    for (section, name, dependency) in dependencies {
        let is_namesake =
            |known: &&Dependency| known.name != name && crate_name(known) == name.replace('-', "_");
        if let Some(known) = package.dependencies.iter().find(is_namesake) {
            return Err(InitError::NameTaken { key: name.to_owned(), package: known.name.clone() });
        }
        let platform = features
            .key
            .as_deref()
            .filter(|_| name == HOOKS)
            .and_then(|key| only_platform_with(manifest, key));
        let table = match platform {
            Some(platform) => &mut manifest["target"][platform][section],
            None => manifest.entry(section).or_insert_with(toml_edit::table),
        };
        let table = table.as_table_like_mut();
        let version_alone = dependency.get("version").filter(|_| dependency.len() == 1).cloned();
        let dependency = version_alone.unwrap_or(Value::InlineTable(dependency));
        table.ok_or_else(|| unfit(format!("`{section}` is not a table")))?.insert(name, value(dependency));
    }
    add_test_target(manifest, &features.to_build)
        .ok_or_else(|| unfit("`test` is not written as [[test]] tables".into()))
}

fn crate_name(dependency: &Dependency) -> String {
    dependency.rename.as_ref().unwrap_or(&dependency.name).replace('-', "_")
}

/// What the package's code calls the harness.
pub(super) fn harness_crate(package: &Package) -> String {
    package
        .dependencies
        .iter()
        .find(|known| known.name == HARNESS)
        .map_or_else(|| HARNESS.to_owned(), crate_name)
}

/// The `[target.…]` table that has the dependency `key`, if no other table has.
fn only_platform_with(manifest: &DocumentMut, key: &str) -> Option<String> {
    let has_it = |item: &Item| item.get("dependencies").and_then(|table| table.get(key)).is_some();
    let platforms = manifest.get("target")?.as_table_like()?.iter().filter(|(_, tables)| has_it(tables));
    match Vec::from_iter(platforms)[..] {
        [(platform, _)] if !has_it(manifest.as_item()) => Some(platform.to_owned()),
        _ => None,
    }
}

fn enable_hooks_with_bevy(manifest: &mut DocumentMut, features: &BevyFeatures) -> Option<()> {
    let table = manifest.entry("features").or_insert_with(toml_edit::table).as_table_like_mut()?;
    for name in &features.enablers {
        // A feature that is not written is the one that Cargo makes for an optional dependency.
        let implicit = value(Array::from_iter([format!("dep:{name}")]));
        table.entry(name).or_insert(implicit).as_array_mut()?.push(format!("dep:{HOOKS}"));
    }
    Some(())
}

/// With `required-features`, a plain `cargo test` does not fail for a game that it has not built.
fn add_test_target(manifest: &mut DocumentMut, features: &[String]) -> Option<()> {
    let tests = manifest
        .entry("test")
        .or_insert(Item::ArrayOfTables(ArrayOfTables::new()))
        .as_array_of_tables_mut()?;
    let is_replays = |test: &Table| test.get("name").and_then(Item::as_str) == Some(TEST_TARGET);
    if !tests.iter().any(is_replays) {
        let mut test = Table::from_iter([("name", TEST_TARGET)]);
        if !features.is_empty() {
            test.insert("required-features", value(Array::from_iter(features)));
        }
        tests.push(test);
    }
    tests.iter_mut().find(|test| is_replays(test))?.entry("harness").or_insert(value(false));
    Some(())
}
