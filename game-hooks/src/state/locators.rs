//! Choosing the locator that finds an object.

#[cfg(test)]
mod tests;

use retake_format::model::{Locator, TagPart, TagPattern};

use crate::find::{self, HiddenText, Ranks};
use crate::maps::{HashMap, HashSet};
use crate::stage::{ObjectId, Stage};

/// An `index` among more than this many is of no use to a person.
const CROWD: usize = 200;

/// Chooses locators on one frame. It searches once for all tags, once for each component and once for
/// all texts, however many objects share them.
pub(crate) struct Locators<'a> {
    stage: &'a dyn Stage,
    /// In hierarchy order, unless they are a crowd.
    matches: HashMap<Locator, Vec<ObjectId>>,
    searched: HashSet<Search>,
    ranks: Ranks,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Search {
    Tags,
    Texts,
    Component(String),
}

impl<'a> Locators<'a> {
    pub(crate) fn new(stage: &'a dyn Stage) -> Self {
        Self { stage, matches: HashMap::default(), searched: HashSet::default(), ranks: Ranks::default() }
    }

    /// The simplest attributes that find this object alone: a tag, a text or one of the game's own
    /// components, with an index only where none of those will do.
    pub(crate) fn of(&mut self, id: ObjectId) -> Option<Locator> {
        let (stage, catalog) = (self.stage, self.stage.catalog());
        let mut candidates = Vec::new();
        if let Some(tag) = stage.tag(id).filter(|tag| !tag.is_empty()) {
            self.search(Search::Tags);
            candidates.extend(by_tag(stage, id, tag));
        }
        if let Some(locator) = by_text(stage, id) {
            self.search(Search::Texts);
            candidates.push(locator);
        }
        let own = stage.components(id).into_iter().filter(|&key| catalog[key].own);
        let mut own: Vec<&str> = own.map(|key| catalog.name(key)).collect();
        own.sort_unstable();
        for name in own {
            self.search(Search::Component(name.to_owned()));
            candidates.push(by_component(name));
        }

        let matches = |locator: &Locator| self.matches.get(locator).map_or(&[][..], Vec::as_slice);
        if let Some(unique) = candidates.iter().find(|locator| matches(locator) == [id]) {
            return Some(unique.clone());
        }
        candidates.into_iter().filter(|locator| matches(locator).len() <= CROWD).find_map(|locator| {
            let index = matches(&locator).iter().position(|&found| found == id)?;
            Some(Locator { index: Some(index as u32), ..locator })
        })
    }

    fn search(&mut self, search: Search) {
        if !self.searched.insert(search.clone()) {
            return;
        }
        let stage = self.stage;
        let mut found = HashMap::<Locator, Vec<ObjectId>>::default();
        let mut add = |locator: Locator, object: ObjectId| {
            let objects = found.entry(locator).or_default();
            // Two of its ancestors may have the same tag.
            if objects.last() != Some(&object) {
                objects.push(object);
            }
        };
        match &search {
            Search::Tags => {
                for object in stage.tagged(&TagPart::any()) {
                    let Some(tag) = stage.tag(object) else { continue };
                    for locator in by_tag(stage, object, tag) {
                        add(locator, object);
                    }
                }
            }
            Search::Texts => {
                for object in stage.text_objects() {
                    let shown = by_text(stage, object).filter(|_| stage.hidden_by(object).is_none());
                    if let Some(locator) = shown {
                        add(locator, object);
                    }
                }
            }
            Search::Component(name) => {
                let locator = by_component(name);
                let objects = find::unordered(stage, &locator, HiddenText::Skip).unwrap_or_default();
                found.insert(locator, objects);
            }
        }
        for objects in found.values_mut().filter(|objects| objects.len() <= CROWD) {
            self.ranks.sort(stage, objects);
        }
        self.matches.extend(found);
    }
}

/// The tag alone, and then below each tagged ancestor, the nearest first.
fn by_tag(stage: &dyn Stage, id: ObjectId, tag: &str) -> impl Iterator<Item = Locator> {
    let above = find::ancestors(stage, id).filter_map(|ancestor| stage.tag(ancestor));
    let nested =
        above.filter(|outer| !outer.is_empty()).map(move |outer| [outer, tag].map(TagPart::literal).to_vec());
    std::iter::once(vec![TagPart::literal(tag)])
        .chain(nested)
        .map(|parts| Locator { tag: Some(TagPattern(parts)), ..Locator::default() })
}

fn by_text(stage: &dyn Stage, id: ObjectId) -> Option<Locator> {
    let text = Locator::normalise_text(&stage.text(id)?);
    (!text.is_empty()).then(|| Locator { text: Some(text), ..Locator::default() })
}

fn by_component(name: &str) -> Locator {
    Locator { with: vec![name.to_owned()], ..Locator::default() }
}
