//! What matters most in a game's state, for somebody who has asked for nothing in particular.
//!
//! That is the game's own types and the objects that have them. What lies below those with none of its own, such as the
//! nodes of a model, is folded into a number, and so are the many of one kind.

use std::collections::{HashMap, HashSet};

use retake_protocol::{ComponentState, ObjectState, WorldState};

use super::filter::{Selection, Shown};

/// So many plain objects below another are still listed, and so many of one kind.
const FEW: usize = 3;

/// An object, and the end of its descendants in the state's list.
#[derive(Clone, Copy)]
struct Family {
    end: usize,
    /// Whether it or a descendant has one of the game's own types.
    matters: bool,
    has_tag: bool,
}

struct Overview<'a> {
    objects: &'a [ObjectState],
    of_plugins: HashSet<&'a str>,
    families: Vec<Family>,
    shown: Vec<Shown<'a>>,
}

/// `whole` is the selection of a filter that narrows nothing.
pub(super) fn of<'a>(state: &'a WorldState, whole: &Selection<'a>) -> Selection<'a> {
    let of_plugins = state.plugin_types.iter().map(String::as_str).collect();
    let mut overview =
        Overview { objects: &state.objects, of_plugins, families: Vec::new(), shown: Vec::new() };
    overview.find_families();
    overview.list(0, state.objects.len(), 0);
    Selection {
        state,
        states: whole.states.clone(),
        unread_states: whole.unread_states.clone(),
        resources: whole.resources.iter().copied().filter(|value| overview.is_games(value)).collect(),
        objects: overview.shown,
        is_narrowed: false,
        is_overview: true,
    }
}

impl<'a> Overview<'a> {
    fn is_games(&self, value: &ComponentState) -> bool {
        value.own && value.notable && !self.of_plugins.contains(value.name.as_str())
    }

    fn is_own(&self, object: &ObjectState) -> bool {
        object.components.iter().any(|value| self.is_games(value))
    }

    fn find_families(&mut self) {
        let alone = |(index, object): (usize, &ObjectState)| Family {
            end: index + 1,
            matters: self.is_own(object),
            has_tag: object.tag.is_some(),
        };
        let mut families = Vec::from_iter(self.objects.iter().enumerate().map(alone));
        for index in (0..families.len()).rev() {
            while self
                .objects
                .get(families[index].end)
                .is_some_and(|next| next.depth > self.objects[index].depth)
            {
                let Family { end, matters, has_tag } = families[families[index].end];
                let own = &mut families[index];
                *own = Family { end, matters: own.matters | matters, has_tag: own.has_tag | has_tag };
            }
        }
        self.families = families;
    }

    /// Lists the siblings that begin at `first`. Gives the number of objects that it has folded.
    fn list(&mut self, first: usize, end: usize, depth: usize) -> usize {
        let next = |index: &usize| Some(self.families[*index].end).filter(|next| *next < end);
        let siblings = Vec::from_iter(std::iter::successors((first < end).then_some(first), next));
        let plain = siblings.iter().filter(|index| !self.families[**index].matters);
        let plain_size: usize = plain.map(|index| self.families[*index].end - index).sum();
        // How many there have been of each kind, and where the last that was listed is.
        let (mut kinds, mut folded) = (HashMap::<String, (usize, usize)>::new(), 0);
        for index in siblings {
            let (object, Family { end, matters, has_tag }) = (&self.objects[index], self.families[index]);
            if !matters && (!has_tag || depth > 0 && plain_size > FEW) {
                folded += end - index;
                continue;
            }
            if matters
                && depth > 0
                && !self.is_own(object)
                && end - index > 4 * FEW
                && self.is_mostly_plain(index)
            {
                // A bone on the way to one that the game has marked.
                folded += 1 + self.list(index + 1, end, depth);
                continue;
            }
            let shows =
                |value: &&ComponentState| self.is_games(value) || is_telling_place(value) || is_model(value);
            let components = Vec::from_iter(object.components.iter().filter(shows));
            let (count, last) = kinds.entry(kind_of(object, &components)).or_default();
            *count += 1;
            if *count > FEW + 1 {
                self.shown[*last].more_alike += 1;
                continue;
            }
            let at = self.shown.len();
            *last = at;
            self.shown.push(Shown { object, depth, components, folded: 0, more_alike: 0 });
            self.shown[at].folded = self.list(index + 1, end, depth + 1);
        }
        folded
    }

    fn is_mostly_plain(&self, index: usize) -> bool {
        let family = &self.objects[index..self.families[index].end];
        family.iter().filter(|object| self.is_own(object)).count() * 4 < family.len()
    }
}

/// `Tile 12` and `Tile 13` are alike, if they have the same types and the same model.
fn kind_of(object: &ObjectState, components: &[&ComponentState]) -> String {
    let tag =
        object.tag.as_deref().unwrap_or_default().replace(|character: char| !character.is_alphabetic(), "");
    let models = components.iter().filter(|value| is_model(value)).flat_map(|model| &model.fields);
    let words = components.iter().map(|value| &value.name).chain(models.map(|field| &field.value));
    words.fold(tag, |kind, word| kind + " " + word)
}

/// A group or a folder of objects has the one that changes nothing.
fn is_telling_place(value: &ComponentState) -> bool {
    let identity = ["0, 0, 0", "0, 0, 0, 1", "1, 1, 1"];
    value.name == "Transform" && !value.fields.iter().map(|field| &field.value).eq(identity)
}

/// It names the file whose nodes lie below its object.
fn is_model(value: &ComponentState) -> bool {
    !value.own && ["SceneRoot", "WorldAssetRoot"].contains(&value.name.as_str())
}
