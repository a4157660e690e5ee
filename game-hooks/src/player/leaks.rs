//! `<CheckLeaks>`: what a game holds before and after a round trip.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use retake_format::baseline::unnumbered;
use retake_format::model::TagPattern;
use retake_protocol::{Leak, Problem};

use super::error::EventError;
use crate::catalog::short_name;
use crate::find;
use crate::maps::HashMap;
use crate::stage::{Inventory, ObjectId, Stage, Stock};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Class {
    Entity,
    Observer,
    Asset,
}

impl Class {
    /// Of one, and as `exclude` names them all.
    fn names(self) -> [&'static str; 2] {
        match self {
            Self::Entity => ["entity", "entities"],
            Self::Observer => ["observer", "observers"],
            Self::Asset => ["asset", "assets"],
        }
    }
}

#[derive(Clone)]
pub(super) struct Census {
    /// The kind of each thing that is not left out.
    kinds: HashMap<(Class, u64), String>,
    /// As in the inventory.
    unlisted: Vec<(String, u32)>,
}

/// The names of a `<CheckLeaks>`'s `exclude`.
struct Exclusion<'a> {
    names: &'a [String],
    patterns: Vec<TagPattern>,
}

impl Exclusion<'_> {
    fn has_class(&self, class: Class) -> bool {
        self.names.iter().any(|name| name == class.names()[1])
    }

    /// A type, a system or a path.
    fn has_name(&self, name: &str) -> bool {
        let short = short_name(name.trim_end_matches("::{{closure}}"));
        self.names.iter().any(|excluded| excluded == name || *excluded == short)
    }

    /// By a tag or a component, of its own or of an ancestor.
    fn has_object(&self, stage: &dyn Stage, object: ObjectId) -> bool {
        let is_named = |link: ObjectId| {
            let mut types = stage.components(link).into_iter().map(|key| &stage.catalog()[key]);
            self.patterns.iter().any(|pattern| find::has_tag(stage, link, pattern))
                || types.any(|entry| self.names.contains(&entry.short) || self.names.contains(&entry.path))
        };
        !self.names.is_empty() && std::iter::once(object).chain(find::ancestors(stage, object)).any(is_named)
    }
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// An object's id then lasts only a frame, so the first of a kind stands for the first of that kind, and so on.
fn inventory_of_objects(stage: &dyn Stage) -> Inventory {
    let mut met = HashMap::<String, u64>::default();
    let numbered = |object: ObjectId| {
        let path = find::path(stage, object);
        let id = hash_of((&path, met.get(&path)));
        *met.entry(path).or_default() += 1;
        (id, Stock::Object(object))
    };
    Inventory { stock: stage.objects().into_iter().map(numbered).collect(), ..Inventory::default() }
}

impl Census {
    pub(super) fn take(stage: &dyn Stage, exclude: &[String]) -> Self {
        let excluded = Exclusion {
            names: exclude,
            patterns: exclude.iter().filter_map(|name| TagPattern::parse(name)).collect(),
        };
        let Inventory { stock, mut unlisted } =
            stage.inventory().unwrap_or_else(|| inventory_of_objects(stage));
        let kind_of = |stock: Stock| match stock {
            Stock::Object(object) => (!excluded.has_object(stage, object)).then(|| {
                let path = find::path(stage, object);
                (Class::Entity, unnumbered(&path).filter(|_| !path.ends_with(']')).unwrap_or(path))
            }),
            Stock::Observer { system } => (!excluded.has_name(&system)).then_some((Class::Observer, system)),
            Stock::Asset { type_name, path } => {
                (!path.iter().chain([&type_name]).any(|name| excluded.has_name(name))).then(|| {
                    (Class::Asset, path.iter().fold(short_name(&type_name), |kind, path| kind + " " + path))
                })
            }
        };
        let kinds = stock.into_iter().filter_map(|(id, stock)| {
            let (class, kind) = kind_of(stock).filter(|(class, _)| !excluded.has_class(*class))?;
            Some(((class, id), kind))
        });
        unlisted.retain(|(type_name, _)| !excluded.has_class(Class::Asset) && !excluded.has_name(type_name));
        Self { kinds: kinds.collect(), unlisted }
    }

    /// Changes when something comes or goes.
    pub(super) fn hash(&self) -> u64 {
        self.kinds.keys().fold(hash_of(&self.unlisted), |sum, id| sum.wrapping_add(hash_of(id)))
    }

    /// What has lived all along counts for neither, whatever has become of its tag.
    pub(super) fn compare(&self, now: &Self) -> Result<(), EventError> {
        let mut growth = BTreeMap::<(Class, &str), i64>::new();
        for (census, other, change) in [(now, self, 1), (self, now, -1)] {
            for ((class, _), kind) in census.kinds.iter().filter(|(id, _)| !other.kinds.contains_key(id)) {
                *growth.entry((*class, kind)).or_default() += change;
            }
        }
        growth.retain(|_, more| *more > 0);
        let is_part_of_another = |class: Class, kind: &str| {
            class == Class::Entity
                && kind.match_indices('/').any(|(at, _)| growth.contains_key(&(class, &kind[..at])))
        };
        let leaks = growth.iter().filter(|((class, kind), _)| !is_part_of_another(*class, kind));
        let leaks = Vec::from_iter(leaks.map(|(&(class, kind), &more)| Leak {
            class: class.names()[0].to_owned(),
            kind: kind.to_owned(),
            more: more.unsigned_abs(),
        }));
        if !leaks.is_empty() {
            return Err(Problem::Leaks { leaks }.into());
        }
        let Some((type_name, _)) = now.unlisted.iter().find(|unlisted| !self.unlisted.contains(unlisted))
        else {
            return Ok(());
        };
        let name = short_name(type_name);
        Err(Problem::Unplayable {
            reason: format!("assets of the type `{name}` have changed, and cannot be counted"),
            remedy: Some(format!(
                "derive `Reflect` on it and add `app.register_asset_reflect::<{name}>();` to the game, or name it in `exclude`"
            )),
        }
        .into())
    }
}
