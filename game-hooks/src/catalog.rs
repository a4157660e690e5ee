//! The types that a game is known to have, by the names that replays use.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use retake_format::baseline::{Layer, Owner};
use retake_format::suggest::nearest;
use retake_protocol::{Problem, TypeRole};

use crate::maps::{HashMap, HashSet};

/// An index into a [`Catalog`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TypeKey(pub(crate) usize);

/// A type in one of its roles.
#[derive(Debug)]
pub(crate) struct TypeEntry {
    pub(crate) role: TypeRole,
    pub(crate) path: String,
    pub(crate) short: String,
    /// Its path in another version of the engine, which finds it too.
    pub(crate) alias: Option<String>,
    /// Whether `with` finds it together with the others of its name that have this.
    pub(crate) shares_name: bool,
    pub(crate) reflected: bool,
    /// The game's or a plugin's, and not the engine's.
    pub(crate) own: bool,
    /// Of a plugin that Retake knows.
    pub(crate) of_known_plugin: bool,
    /// Shown by a default snapshot of version 1.
    pub(crate) notable: bool,
    /// Covered by checksums of version 1.
    pub(crate) gameplay: bool,
    /// Part of the gameplay, and not of the engine's or a plugin's insides. It need not be reflected.
    pub(crate) essential: bool,
    /// A resource that would be essential, but whose name says that it holds timings.
    pub(crate) is_named_as_timing: bool,
    /// For one of the engine's types: what a player notices of it.
    pub(crate) noticed: Option<Noticed>,
    /// False for a marker.
    pub(crate) has_data: bool,
    /// False for a type that is only registered for reflection.
    pub(crate) is_in_use: bool,
}

/// What a player notices of a type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Noticed {
    pub(crate) layer: Layer,
    pub(crate) nature: Nature,
    /// The names of the fields that the engine fills in, at any depth.
    pub(crate) computed: &'static [&'static str],
}

/// What having a type makes of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(engine), allow(dead_code, reason = "only an engine has all of them"))]
pub(crate) enum Nature {
    Plain,
    /// It is the game's own, by a tag or a marker.
    Marked,
    /// It holds data of the game's or of a plugin's.
    Owned,
    Drawn,
    /// It is drawn by a mesh that the engine gives it, which says nothing more.
    Sprite,
    Mesh,
    Text,
    Sound,
}

/// A version of snapshots and checksums. Users store both, so each stays as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    One,
    Two,
}

/// The crates that the game depends on, as far as the harness knows them.
#[derive(Clone, Default)]
pub(crate) struct Dependencies(Arc<HashSet<String>>);

impl Dependencies {
    pub(crate) fn new(crates: Vec<String>) -> Self {
        Self(Arc::new(crates.into_iter().collect()))
    }

    /// Whether a type or a system is of one of them.
    pub(crate) fn have(&self, path: &str) -> bool {
        self.0.contains(crate_of(path))
    }

    pub(crate) fn owner(&self, entry: &TypeEntry) -> Owner {
        match entry.own {
            false => Owner::Engine,
            true if entry.of_known_plugin || self.have(&entry.path) => Owner::Plugin,
            true => Owner::Game,
        }
    }
}

impl TypeEntry {
    /// One of the game's own types.
    pub(crate) fn own(role: TypeRole, path: &str, reflected: bool) -> Self {
        let (path, short) = (path.to_owned(), short_name(path));
        Self {
            role,
            path,
            short,
            alias: None,
            shares_name: false,
            reflected,
            own: true,
            of_known_plugin: false,
            notable: true,
            gameplay: reflected,
            essential: true,
            is_named_as_timing: false,
            noticed: None,
            has_data: true,
            is_in_use: true,
        }
    }

    pub(crate) fn is_in_checksum(&self, version: Version) -> bool {
        match version {
            Version::One => self.gameplay,
            Version::Two => self.essential && self.reflected,
        }
    }

    pub(crate) fn is_in_snapshot(&self, version: Version) -> bool {
        if version == Version::Two && self.own { self.essential } else { self.notable }
    }

    /// Whether the game's author can add a `derive` to it, as far as the hooks can tell.
    pub(crate) fn is_games_own(&self) -> bool {
        self.own && !self.of_known_plugin
    }

    /// The failure to read it, with the Rust that would mend that.
    pub(crate) fn not_reflected(&self) -> Problem {
        let name = self.short.clone();
        if !self.is_games_own() {
            return Problem::Unplayable {
                reason: format!(
                    "`{name}` is a type of {}, and is not registered for reflection",
                    crate_of(&self.path)
                ),
                remedy: Some(format!(
                    "if it implements `Reflect`, add `app.register_type::<{name}>();` to the game.\n\
                     If not, read it in a <Call>. `with` finds the objects that have it all the same"
                )),
            };
        }
        let remedy = match self.role {
            TypeRole::State => format!(
                "#[derive(Reflect)] // on {name}\napp.register_type_mutable_state::<{name}>(); \
                 // or register_type_state, for a computed state"
            ),
            _ if name.contains('<') => {
                format!("#[derive(Reflect)] // on {name}\napp.register_type::<{name}>();")
            }
            _ => format!("#[derive(Reflect)] // on {name}"),
        };
        Problem::NotReflected { role: self.role, name, remedy }
    }
}

/// Grows as the game first uses its types.
#[derive(Debug, Default)]
pub(crate) struct Catalog {
    entries: Vec<TypeEntry>,
    by_short_name: HashMap<String, Vec<TypeKey>>,
    /// Rises with each change.
    revision: u64,
}

impl Catalog {
    pub(crate) fn add(&mut self, entry: TypeEntry) -> TypeKey {
        let key = TypeKey(self.entries.len());
        self.by_short_name.entry(entry.short.clone()).or_default().push(key);
        if let Some(alias) = &entry.alias {
            self.by_short_name.entry(short_name(alias)).or_default().push(key);
        }
        self.entries.push(entry);
        self.revision += 1;
        key
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (TypeKey, &TypeEntry)> {
        self.entries.iter().enumerate().map(|(index, entry)| (TypeKey(index), entry))
    }

    pub(crate) fn in_role(&self, role: TypeRole) -> impl Iterator<Item = (TypeKey, &TypeEntry)> {
        self.all().filter(move |(_, entry)| entry.role == role)
    }

    /// Finds a type by its short name or full path. An unknown one's `near` is left for [`Self::near`],
    /// since a check that waits asks on every frame.
    pub(crate) fn resolve(&self, role: TypeRole, name: &str) -> Result<TypeKey, Problem> {
        let found = self.namesakes(role, name);
        let mut first_two = found.clone();
        match (first_two.next(), first_two.next()) {
            (Some(key), None) => Ok(key),
            (None, _) => Err(Problem::UnknownType { role, name: name.to_owned(), near: Vec::new() }),
            _ => {
                let mut paths: Vec<String> = found.map(|key| self[key].path.clone()).collect();
                paths.sort();
                Err(Problem::AmbiguousType { name: name.to_owned(), paths })
            }
        }
    }

    /// As [`Self::resolve`], but the engine's types that share a name are all meant by it.
    pub(crate) fn resolve_all(&self, role: TypeRole, name: &str) -> Result<Vec<TypeKey>, Problem> {
        let found = Vec::from_iter(self.namesakes(role, name));
        let is_clear = found.len() == 1 || found.len() > 1 && found.iter().all(|&key| self[key].shares_name);
        if is_clear { Ok(found) } else { self.resolve(role, name).map(|key| vec![key]) }
    }

    fn namesakes(&self, role: TypeRole, name: &str) -> impl Iterator<Item = TypeKey> + Clone {
        let is_path = name.contains("::");
        let is_it = move |path: &String| without_spaces(path).eq(without_spaces(name));
        let listed = self.by_short_name.get(name).or_else(|| self.by_short_name.get(&short_name(name)));
        let found = listed.into_iter().flatten().copied().filter(move |&key| {
            let entry = &self[key];
            entry.role == role && (!is_path || is_it(&entry.path) || entry.alias.as_ref().is_some_and(is_it))
        });
        // A type's name in another version does not get in the way of the game's own type of that name.
        let is_taken = !is_path && found.clone().any(|key| self[key].own);
        found.filter(move |&key| !is_taken || self[key].alias.is_none() || self[key].short == name)
    }

    /// The names that are most like an unknown one.
    pub(crate) fn near(&self, role: TypeRole, name: &str) -> Vec<String> {
        let by_path = name.contains("::");
        let names = self.in_role(role).map(|(key, entry)| if by_path { &entry.path } else { self.name(key) });
        nearest(name, names, 3)
    }

    /// What a replay must call the type.
    pub(crate) fn name(&self, key: TypeKey) -> &str {
        let entry = &self[key];
        if self.resolve(entry.role, &entry.short).is_ok() { &entry.short } else { &entry.path }
    }
}

impl Index<TypeKey> for Catalog {
    type Output = TypeEntry;

    fn index(&self, key: TypeKey) -> &TypeEntry {
        &self.entries[key.0]
    }
}

impl IndexMut<TypeKey> for Catalog {
    fn index_mut(&mut self, key: TypeKey) -> &mut TypeEntry {
        self.revision += 1;
        &mut self.entries[key.0]
    }
}

fn without_spaces(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|character| *character != ' ')
}

/// The crate of a type, a system or a log target.
pub(crate) fn crate_of(path: &str) -> &str {
    // A closure in a trait's method is named `<krate::Type as Trait>::method::{{closure}}`.
    path.trim_start_matches('<').split("::").next().unwrap_or(path)
}

/// Drops every module from a path, those of its type arguments too.
pub(crate) fn short_name(path: &str) -> String {
    let pieces = path.split_inclusive(['<', '>', ',', '(', ')', '[', ']', '&', ';']);
    let short: String = pieces.map(|piece| piece.rsplit("::").next().unwrap_or(piece).trim()).collect();
    short.replace(',', ", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_short_name_needs_the_full_path() {
        let mut catalog = Catalog::default();
        let ours = catalog.add(TypeEntry::own(TypeRole::Component, "game::ui::Button", true));
        catalog.add(TypeEntry::own(TypeRole::Component, "engine::Button", true));
        let resource = catalog.add(TypeEntry::own(TypeRole::Resource, "game::Button", true));

        assert!(matches!(catalog.resolve(TypeRole::Component, "Button"), Err(Problem::AmbiguousType { .. })));
        assert_eq!(catalog.resolve(TypeRole::Component, "game::ui::Button"), Ok(ours));
        assert_eq!(catalog.resolve(TypeRole::Resource, "Button"), Ok(resource));
        assert_eq!((catalog.name(ours), catalog.name(resource)), ("game::ui::Button", "Button"));
    }

    #[test]
    fn type_arguments_are_shortened_too() {
        assert_eq!(short_name("a::Pair<b::c::One,d::Two<u8>>"), "Pair<One, Two<u8>>");
    }
}
