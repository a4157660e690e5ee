//! Adding to a game's `Cargo.toml`, and keeping all that is in it.

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value, value};

use super::origin::{HARNESS, HOOKS};
use super::{Engine, InitError, Origin, advice};
use crate::project::Package;

pub(super) struct Edited {
    pub(super) text: String,
    /// Whether it holds the advised profile, as comments.
    pub(super) offers_profile: bool,
}

/// `profile` is offered only as comments, since a new profile makes Cargo build the engine again.
pub(super) fn edit(
    text: &str,
    package: &Package,
    origin: &Origin,
    engine: &Engine,
    profile: Option<&str>,
) -> Result<Edited, InitError> {
    let unfit = |reason: String| InitError::Manifest { path: package.manifest_path.clone(), reason };
    let mut manifest: DocumentMut = text.parse().map_err(|error| unfit(format!("{error}")))?;
    let has = |name: &str, kinds: &[Option<&str>]| {
        package.dependencies.iter().any(|known| known.name == name && kinds.contains(&known.kind.as_deref()))
    };

    let mut dependencies = Vec::new();
    if !has(HOOKS, &[None]) {
        let mut hooks = origin.dependency(HOOKS);
        if !engine.takes_defaults() {
            hooks.insert("default-features", false.into());
        }
        hooks.insert("features", Array::from_iter(engine.features()).into());
        dependencies.push(("dependencies", HOOKS, hooks));
    }
    if !engine.is_bevy && !has("bevy_reflect", &[None]) {
        dependencies.push((
            "dependencies",
            "bevy_reflect",
            InlineTable::from_iter([("version", engine.version)]),
        ));
    }
    if !has(HARNESS, &[None, Some("dev")]) {
        dependencies.push(("dev-dependencies", HARNESS, origin.dependency(HARNESS)));
    }
    let is_first_time = !dependencies.is_empty();
    for (section, name, dependency) in dependencies {
        let table = manifest.entry(section).or_insert_with(toml_edit::table).as_table_like_mut();
        let version_alone = dependency.get("version").filter(|_| dependency.len() == 1).cloned();
        let dependency = version_alone.unwrap_or(Value::InlineTable(dependency));
        table.ok_or_else(|| unfit(format!("`{section}` is not a table")))?.insert(name, value(dependency));
    }
    add_test_target(&mut manifest).ok_or_else(|| unfit("`test` is not written as [[test]] tables".into()))?;

    let mut edited = manifest.to_string();
    if let Some(tables) = profile.filter(|_| is_first_time && !manifest.contains_key("profile")) {
        edited.push('\n');
        for line in advice::PROFILE_REASON.lines().chain(tables.lines()) {
            edited += format!("# {line}").trim_end();
            edited.push('\n');
        }
    }
    if text.contains("\r\n") {
        edited = edited.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    let offers_profile = advice::PROFILE_REASON.lines().all(|line| edited.contains(line));
    Ok(Edited { text: edited, offers_profile })
}

fn add_test_target(manifest: &mut DocumentMut) -> Option<()> {
    let tests = manifest
        .entry("test")
        .or_insert(Item::ArrayOfTables(ArrayOfTables::new()))
        .as_array_of_tables_mut()?;
    let is_replays = |test: &Table| test.get("name").and_then(Item::as_str) == Some("replays");
    if !tests.iter().any(is_replays) {
        tests.push(Table::from_iter([("name", "replays")]));
    }
    tests.iter_mut().find(|test| is_replays(test))?.entry("harness").or_insert(value(false));
    Some(())
}
