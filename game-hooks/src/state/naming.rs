//! The shortest names that tell a table's objects apart.

use std::cmp::Reverse;

use retake_format::baseline::{Content, Owner};
use retake_format::model::{Locator, TagPart};

use super::table::{Origin, Row, Table};
use crate::catalog::{Nature, TypeKey};
use crate::find::{self, Ranks, TELLING};
use crate::maps::HashMap;
use crate::stage::{ObjectId, Stage};

const LONGEST_TEXT: usize = 40;

/// What several objects may have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Trait<'a> {
    Tag(&'a str),
    Type(TypeKey),
}

pub(crate) struct Namer<'a> {
    stage: &'a dyn Stage,
    table: &'a Table,
    /// Filled when it is first needed. Each list is put into hierarchy order when it is, which the flag says.
    holders: HashMap<Trait<'a>, (Vec<ObjectId>, bool)>,
    ranks: Ranks,
}

impl<'a> Namer<'a> {
    pub(crate) fn new(stage: &'a dyn Stage, table: &'a Table) -> Self {
        Self { stage, table, holders: HashMap::default(), ranks: Ranks::default() }
    }

    /// With a reference spelt out.
    pub(crate) fn show(&mut self, content: &Content) -> String {
        let Content::Object(id) = *content else { return content.to_string() };
        let name = self.table.slot_of(ObjectId(id)).and_then(|slot| self.name(slot));
        format!("-> {}", name.as_deref().unwrap_or("nothing"))
    }

    /// The id of what a picture would show for it.
    pub(crate) fn shown_id(&self, slot: usize) -> Option<u64> {
        let row = &self.table.rows[slot];
        let shown = if row.origin == Origin::Asset { self.user_of(row)?.1 } else { row };
        (shown.origin == Origin::Object).then_some(shown.id.0)
    }

    /// `None` for the resources. A number counts those with the same name, from 1 and in hierarchy order.
    pub(crate) fn name(&mut self, slot: usize) -> Option<String> {
        let (stage, row) = (self.stage, &self.table.rows[slot]);
        match row.origin {
            Origin::Globals => return None,
            Origin::Asset => {
                let user = self.user_of(row).and_then(|(slot, _)| self.name(slot));
                return Some(user.map_or("an asset".to_owned(), |user| format!("the asset of {user}")));
            }
            Origin::Object => {}
        }
        let Some(telling) = self.telling_trait(row) else { return Some("[object]".to_owned()) };
        let (label, count) = (self.spell(telling), self.holders[&telling].0.len());
        if count == 1 {
            return Some(label);
        }
        let text = stage
            .text(row.id)
            .map(|text| Locator::normalise_text(&text))
            .filter(|text| (1..=LONGEST_TEXT).contains(&text.len()));
        let is_own = self.is_own(telling);
        let above =
            Vec::from_iter(find::ancestors(stage, row.id).filter(|&above| stage.tag(above).is_some()));
        let is_alone_in = |above: &&ObjectId| {
            let is_inside = |other: &&ObjectId| find::ancestors(stage, **other).any(|link| link == **above);
            self.holders[&telling].0.iter().filter(is_inside).nth(1).is_none()
        };
        let outer = above.first().filter(is_alone_in).and_then(|&above| self.table.slot_of(above));
        if let Some(outer) = outer.filter(|&outer| outer != slot).and_then(|outer| self.name(outer)) {
            return Some(format!("{outer}/{label}"));
        } else if let Some(text) = text.filter(|_| !is_own) {
            return Some(format!("the text \"{text}\""));
        }
        let (holders, is_sorted) = self.holders.get_mut(&telling)?;
        if !std::mem::replace(is_sorted, true) {
            self.ranks.sort(stage, holders);
        }
        Some(format!("{label} #{}", holders.iter().position(|&other| other == row.id)? + 1))
    }

    /// Its tag, or its most telling type in brackets. Others may have the same.
    pub(crate) fn label(&mut self, row: &'a Row) -> String {
        self.telling_trait(row).map_or("[object]".to_owned(), |telling| self.spell(telling))
    }

    fn spell(&self, telling: Trait<'_>) -> String {
        match telling {
            Trait::Tag(tag) => TagPart::literal(tag).to_string(),
            Trait::Type(key) => format!("[{}]", self.stage.catalog().name(key)),
        }
    }

    fn is_own(&self, telling: Trait<'_>) -> bool {
        match telling {
            Trait::Tag(_) => true,
            Trait::Type(key) => self.stage.catalog()[key].own,
        }
    }

    /// Of the game's types the rarest says most, and a marker more than data.
    fn telling_trait(&mut self, row: &'a Row) -> Option<Trait<'a>> {
        if self.holders.is_empty() {
            for (_, row) in self.table.living().filter(|(_, row)| row.origin == Origin::Object) {
                for telling in self.traits(row) {
                    self.holders.entry(telling).or_default().0.push(row.id);
                }
            }
        }
        let rank = |telling: &Trait<'a>| {
            let Trait::Type(key) = *telling else { return (0, 0, false, 0, "") };
            let (entry, count) = (&self.stage.catalog()[key], self.holders[telling].0.len());
            let is_sound = entry.noticed.is_some_and(|noticed| noticed.nature == Nature::Sound);
            let (class, rarity) = match self.table.selection.dependencies.owner(entry) {
                Owner::Game => (1, count),
                Owner::Plugin => (2, count),
                Owner::Engine => TELLING
                    .iter()
                    .position(|name| *name == entry.short)
                    .map_or((4 + u8::from(!is_sound), count), |at| (3, at)),
            };
            (class, rarity, entry.has_data, entry.short.len(), entry.short.as_str())
        };
        self.traits(row).into_iter().min_by_key(rank)
    }

    fn traits(&self, row: &Row) -> Vec<Trait<'a>> {
        let (stage, catalog) = (self.stage, self.stage.catalog());
        let is_telling = |&key: &TypeKey| {
            catalog[key].own && catalog[key].essential
                || catalog[key].noticed.is_some()
                || TELLING.contains(&catalog[key].short.as_str())
        };
        let types = stage.components(row.id).into_iter().filter(is_telling).map(Trait::Type);
        types.chain(stage.tag(row.id).filter(|tag| !tag.is_empty()).map(Trait::Tag)).collect()
    }

    /// The oldest object that refers to an asset, or else the resources.
    fn user_of(&self, asset: &Row) -> Option<(usize, &'a Row)> {
        let users = self.table.living().filter(|(_, row)| {
            row.origin != Origin::Asset && row.cells().any(|cell| cell.target() == Some(asset.id))
        });
        users.max_by_key(|(_, row)| (row.origin == Origin::Object, Reverse(row.serial)))
    }
}
