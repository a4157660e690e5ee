//! The build profile that makes a game's replays fast to build and to run, and adding it to a workspace's manifest.

use std::collections::{BTreeMap, BTreeSet};

use toml_edit::{DocumentMut, Item, Table, TableLike, value};

use super::Engine;
use super::origin::HOOKS;
use crate::project::{Crate, CrateGraph};

/// What is known of the engine's crates and of Retake's.
const MEASURED: &str = include_str!("profile.toml");

const LEVEL: &str = "opt-level";
const DEBUG: &str = "debug";
const LARGE_OWN_CRATES: [&str; 3] = ["retake", "retake-format", HOOKS];
/// The package that stands for every dependency outside the workspace.
const DEPENDENCIES: &str = "*";
/// At level 1, rustc reuses the unoptimised copies of generic functions that a crate's dependencies hold.
const OPTIMISED: i64 = 2;
/// From a physics plugin to its engine, and from that to its geometry. Further down are mostly its tools.
const DEPTH_BELOW_A_PLUGIN: usize = 2;

pub(super) struct FastProfile {
    for_dependencies: Table,
    levels: BTreeMap<String, i64>,
}

impl FastProfile {
    /// `None` for a game with its own loop, of whose crates nothing is known.
    pub(super) fn of(graph: &CrateGraph, engine: &Engine) -> Option<Self> {
        if !engine.is_bevy {
            return None;
        }
        let measured: DocumentMut = MEASURED.parse().expect("the profile is valid");
        let packages = measured["profile"]["dev"]["package"].as_table()?;
        // Cargo would warn of each crate that the game lacks.
        let known =
            packages.iter().filter(|(name, _)| graph.find(name).is_some() || name.starts_with("retake-"));
        let known = known.filter_map(|(name, settings)| Some((name.to_owned(), level_in(settings)?)));
        let others =
            beside_the_engine(graph, engine).into_iter().map(|other| (other.name.clone(), OPTIMISED));
        let for_dependencies = packages[DEPENDENCIES].as_table()?.clone();
        Some(Self { for_dependencies, levels: others.chain(known).collect() })
    }

    /// Adds what the manifest does not say otherwise, and lowers no level. `None` if a part of `profile` is no table.
    pub(super) fn add_to(&self, manifest: &mut DocumentMut, is_member: impl Fn(&str) -> bool) -> Option<()> {
        let old = manifest.get("profile").and_then(|profile| profile.get("dev")).cloned().unwrap_or_default();
        let old_package = |name: &str| old.get("package")?.get(name);
        let of_members = level_in(&old).unwrap_or(0);
        let of_dependencies = old_package(DEPENDENCIES).and_then(level_in).unwrap_or(of_members);
        if of_dependencies >= OPTIMISED {
            return Some(());
        }
        let is_set =
            |package: &str, key: &str| old_package(package).is_some_and(|table| table.get(key).is_some());
        let packages = packages_in(manifest)?;
        for (key, setting) in &self.for_dependencies {
            if old.get(key).is_none() && !is_set(DEPENDENCIES, key) {
                table_in(packages, DEPENDENCIES, false)?.insert(key, setting.clone());
            }
        }
        let specs = Vec::from_iter(packages.iter().map(|(spec, _)| spec.to_owned()));
        for (name, &level) in &self.levels {
            let spec = spec_for(name, &specs);
            if !is_set(spec, LEVEL) && level > if is_member(name) { of_members } else { of_dependencies } {
                table_in(packages, spec, true)?.insert(LEVEL, value(level));
            }
        }
        Some(())
    }
}

/// Has Cargo build Retake's own crates without debug information, unless the manifest has a say in that. It is two
/// fifths of the time that they take. `None` if a part of `profile` is no table.
pub(super) fn leave_out_debug_info(manifest: &mut DocumentMut) -> Option<()> {
    let dev = manifest.get("profile").and_then(|profile| profile.get("dev"));
    let of_dependencies = dev.and_then(|dev| dev.get("package")?.get(DEPENDENCIES));
    if dev.into_iter().chain(of_dependencies).any(|settings| settings.get(DEBUG).is_some()) {
        return Some(());
    }
    let packages = packages_in(manifest)?;
    let specs = Vec::from_iter(packages.iter().map(|(spec, _)| spec.to_owned()));
    for name in LARGE_OWN_CRATES {
        table_in(packages, spec_for(name, &specs), true)?.entry(DEBUG).or_insert(value(false));
    }
    Some(())
}

fn packages_in(manifest: &mut DocumentMut) -> Option<&mut dyn TableLike> {
    let dev = table_in(table_in(manifest.as_table_mut(), "profile", false)?, "dev", false)?;
    table_in(dev, "package", false)
}

/// Cargo refuses two tables for one package.
fn spec_for<'a>(name: &'a str, specs: &'a [String]) -> &'a str {
    specs.iter().map(String::as_str).find(|spec| package_named_by(spec) == name).unwrap_or(name)
}

/// The game and its plugins, since a system is compiled in the crate that adds it, and what they compute with.
fn beside_the_engine<'a>(graph: &'a CrateGraph, engine: &Engine) -> BTreeSet<&'a Crate> {
    let is_outside = |other: &Crate| !engine.is_made_of(other) && other.name != HOOKS;
    let uses_engine = |user: &&Crate| {
        graph.below(user, |_| true).iter().any(|used| ["bevy", "bevy_ecs"].contains(&used.name.as_str()))
    };
    let mut found = BTreeSet::from_iter(graph.below(&graph.root, is_outside).into_iter().filter(uses_engine));
    for _ in 0..DEPTH_BELOW_A_PLUGIN {
        let used = found.iter().flat_map(|user| graph.dependencies_of(user));
        found.extend(Vec::from_iter(used.filter(|other| is_outside(other))));
    }
    found
}

/// The name in `game`, `game@0.1.0`, `game:0.1.0`, `URL#game@0.1.0`, `URL/game#0.1.0` or `URL/game`.
fn package_named_by(spec: &str) -> &str {
    let last = spec.rsplit('/').next().unwrap_or(spec);
    let (folder, fragment) = last.split_once('#').unwrap_or((last, ""));
    let named =
        if fragment.starts_with(|character: char| !character.is_ascii_digit()) { fragment } else { folder };
    named.split(['@', ':', '?']).next().unwrap_or(named)
}

/// The levels for size, `"s"` and `"z"`, optimise too.
fn level_in(settings: &Item) -> Option<i64> {
    Some(settings.get(LEVEL)?.as_integer().unwrap_or(OPTIMISED))
}

/// A new one has no header of its own until it holds a value, and never if it `is_dotted`.
fn table_in<'a>(outer: &'a mut dyn TableLike, key: &str, is_dotted: bool) -> Option<&'a mut dyn TableLike> {
    if !outer.contains_key(key) {
        let mut table = Table::new();
        table.set_implicit(true);
        table.set_dotted(is_dotted || outer.is_dotted());
        outer.insert(key, Item::Table(table));
    }
    outer.get_mut(key)?.as_table_like_mut()
}
