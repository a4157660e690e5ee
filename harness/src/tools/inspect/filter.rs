//! Chooses the part of a game's state that `inspect` shows.

use retake_format::model::TagPattern;
use retake_format::suggest::nearest;
use retake_protocol::{ComponentState, ObjectState, WorldState};

use super::overview;
use crate::base::text::{alternatives, sanitize};

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Filter {
    /// Only the objects with this tag, as a replay writes it, and their descendants
    #[arg(long, value_name = "TAG", value_parser = parse_tag)]
    pub(crate) tag: Option<TagPattern>,
    /// Only the objects whose text contains this, in any letter case
    #[arg(long, value_name = "TEXT")]
    pub(crate) text: Option<String>,
    /// Only the objects with all of these components, and their descendants
    #[arg(long, value_name = "TYPE", value_delimiter = ',')]
    pub(crate) with: Vec<String>,
    /// Only these components, resources and states, the engine's too
    #[arg(long, visible_alias = "resource", value_name = "TYPE", value_delimiter = ',')]
    pub(crate) component: Vec<String>,
    /// Only this peer, of a replay with several
    #[arg(long, value_name = "NAME")]
    pub(crate) peer: Option<String>,
    /// Also the engine's caches and computed values
    #[arg(long)]
    pub(crate) all: bool,
}

fn parse_tag(text: &str) -> Result<TagPattern, &'static str> {
    TagPattern::parse(text).ok_or("a part of the tag is empty")
}

/// What is shown.
#[derive(Debug)]
pub(crate) struct Selection<'a> {
    /// What it is chosen from.
    pub(super) state: &'a WorldState,
    pub(crate) states: Vec<&'a (String, String)>,
    pub(crate) unread_states: Vec<&'a String>,
    pub(crate) resources: Vec<&'a ComponentState>,
    pub(crate) objects: Vec<Shown<'a>>,
    /// Whether the user asked for something in particular, and so wants checks of all that is shown.
    pub(crate) is_narrowed: bool,
    pub(super) is_overview: bool,
}

impl Selection<'_> {
    /// What matters most in it, unless the user has asked for something in particular.
    pub(crate) fn overview(&self) -> Option<Self> {
        (!self.is_narrowed).then(|| overview::of(self.state, self))
    }
}

#[derive(Debug)]
pub(crate) struct Shown<'a> {
    pub(crate) object: &'a ObjectState,
    /// Below the nearest ancestor that is not shown.
    pub(crate) depth: usize,
    pub(crate) components: Vec<&'a ComponentState>,
    /// In an overview: how many objects below it are left out, and how many of its kind beside it.
    pub(super) folded: usize,
    pub(super) more_alike: usize,
}

/// An object on the way down to the current one.
struct Ancestor<'a> {
    tag: Option<&'a str>,
    is_chosen: bool,
    shown_depth: Option<usize>,
}

impl Filter {
    /// Of one game's state, or of each peer's. A peer that has nothing to show is left out, unless all are.
    pub(crate) fn select_each<'a>(
        &self,
        states: impl Iterator<Item = &'a WorldState>,
    ) -> Result<Vec<(Option<&'a str>, Selection<'a>)>, String> {
        let (chosen, others): (Vec<_>, Vec<_>) =
            states.partition(|state| self.peer.is_none() || state.peer == self.peer);
        let (mut selections, mut miss) = (Vec::new(), None);
        for state in chosen {
            match self.select(state) {
                Ok(selection) => selections.push((state.peer.as_deref(), selection)),
                Err(why) => miss = miss.or(Some(why)),
            }
        }
        let no_peer =
            || match Vec::from_iter(others.iter().filter_map(|state| state.peer.as_deref())).join(", ") {
                none if none.is_empty() => "no peer is running".to_owned(),
                running => format!(
                    "no peer named `{}` is running, only {running}",
                    sanitize(self.peer.as_deref().unwrap_or_default())
                ),
            };
        if selections.is_empty() { Err(miss.unwrap_or_else(no_peer)) } else { Ok(selections) }
    }

    /// The error says what matches nothing, and what would.
    pub(crate) fn select<'a>(&self, state: &'a WorldState) -> Result<Selection<'a>, String> {
        self.check_type_names(state)?;
        let is_about_objects = self.tag.is_some() || self.text.is_some() || !self.with.is_empty();
        let is_named = |name: &str| self.component.iter().any(|wanted| names(wanted, name));
        let shows = |component: &&ComponentState| match self.component.is_empty() {
            true => self.all || component.notable,
            false => is_named(&component.name),
        };
        let mut objects = Vec::new();
        let mut ancestors: Vec<Ancestor<'_>> = Vec::new();
        for object in &state.objects {
            ancestors.truncate(object.depth as usize);
            let parent = ancestors.last();
            let is_chosen = parent.is_some_and(|parent| parent.is_chosen) || self.chooses(object, &ancestors);
            let components: Vec<_> = object.components.iter().filter(shows).collect();
            let says_something = !components.is_empty()
                || (self.component.is_empty()
                    && (object.tag.is_some() || object.text.is_some() || is_about_objects || self.all));
            let depth = parent.and_then(|parent| parent.shown_depth).map_or(0, |depth| depth + 1);
            let is_shown = is_chosen && says_something && self.has_text(object);
            if is_shown {
                objects.push(Shown { object, depth, components, folded: 0, more_alike: 0 });
            }
            ancestors.push(Ancestor {
                tag: object.tag.as_deref(),
                is_chosen,
                shown_depth: is_shown.then_some(depth),
            });
        }
        if is_about_objects && objects.is_empty() {
            return Err(self.no_object(state));
        }
        let states = state.states.iter().filter(|(name, _)| self.component.is_empty() || is_named(name));
        let unread = state.unread_states.iter().filter(|name| self.component.is_empty() || is_named(name));
        Ok(Selection {
            state,
            unread_states: unread.filter(|_| !is_about_objects).collect(),
            is_overview: false,
            states: states.filter(|_| !is_about_objects).collect(),
            resources: state.resources.iter().filter(shows).filter(|_| !is_about_objects).collect(),
            objects,
            is_narrowed: is_about_objects || self.all || !self.component.is_empty(),
        })
    }

    fn chooses(&self, object: &ObjectState, ancestors: &[Ancestor<'_>]) -> bool {
        let has_tag =
            self.tag.as_ref().and_then(|pattern| pattern.0.split_last()).is_none_or(|(last, above)| {
                let mut tags = ancestors.iter().filter_map(|ancestor| ancestor.tag);
                object.tag.as_ref().is_some_and(|tag| last.matches(tag))
                    && above.iter().all(|part| tags.any(|tag| part.matches(tag)))
            });
        has_tag
            && self
                .with
                .iter()
                .all(|wanted| object.components.iter().any(|component| names(wanted, &component.name)))
    }

    fn has_text(&self, object: &ObjectState) -> bool {
        let contains = |wanted: &String| {
            object.text.as_ref().is_some_and(|text| text.to_lowercase().contains(&wanted.to_lowercase()))
        };
        self.text.as_ref().is_none_or(contains)
    }

    fn check_type_names(&self, state: &WorldState) -> Result<(), String> {
        let values = state.objects.iter().flat_map(|object| &object.components).chain(&state.resources);
        let states = state.states.iter().map(|(name, _)| name).chain(&state.unread_states);
        let known = values.map(|value| &value.name).chain(states).map(String::as_str);
        match self
            .with
            .iter()
            .chain(&self.component)
            .find(|wanted| !known.clone().any(|name| names(wanted, name)))
        {
            Some(wanted) => Err(with_suggestion(
                format!("nothing has the type `{}`", sanitize(wanted)),
                &nearest(wanted, known, 3),
            )),
            None => Ok(()),
        }
    }

    fn no_object(&self, state: &WorldState) -> String {
        let tag = self.tag.as_ref().and_then(|pattern| pattern.0.last()?.exact());
        let tags =
            tag.map(|tag| nearest(tag, state.objects.iter().filter_map(|object| object.tag.as_deref()), 3));
        let texts = self
            .text
            .as_ref()
            .map(|text| nearest(text, state.objects.iter().filter_map(|object| object.text.as_deref()), 3));
        let near: Vec<_> =
            tags.into_iter().chain(texts).flatten().filter(|word| Some(word.as_str()) != tag).collect();
        with_suggestion("no object matches the filters".into(), &near)
    }
}

/// A short name also finds the types that need their full paths to be told apart.
pub(crate) fn names(wanted: &str, name: &str) -> bool {
    name.strip_suffix(wanted.trim()).is_some_and(|rest| rest.is_empty() || rest.ends_with("::"))
}

fn with_suggestion(message: String, near: &[String]) -> String {
    if near.is_empty() { message } else { format!("{message}\nhelp: did you mean {}?", alternatives(near)) }
}
