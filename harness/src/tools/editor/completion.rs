//! What could be typed at a place in a replay: the format's own words, and the names in the running game.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use retake_format::{attribute_terms, attribute_value, element_terms, value_words};
use retake_protocol::{ComponentState, ObjectState, WorldState};
use serde::Serialize;

use crate::base::text::cut;
use crate::tools::inspect::filter::names;

const MOST: usize = 50;

#[derive(Debug, Default, Serialize)]
pub(crate) struct Completions {
    /// What has been typed of it, and is to be replaced.
    typed: String,
    options: Vec<Completion>,
}

#[derive(Debug, Serialize)]
struct Completion {
    label: String,
    /// What goes before the caret, and what after it.
    text: [String; 2],
    about: String,
}

/// A word, and something about it.
type Word = (String, String);

/// The start tag that a text ends in.
static OPEN_TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^<([\w-]*)(?:\s+[\w-]+\s*=\s*(?:"[^"]*"|'[^']*'))*(?:\s+([\w-]*)(?:\s*=\s*(?:"([^"]*)|'([^']*)))?)?$"#)
        .expect("it is a valid pattern")
});
static ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')"#).expect("it is a valid pattern"));

/// `before` and `after` are the text around the caret.
pub(super) fn complete(before: &str, after: &str, states: &[&WorldState]) -> Completions {
    let is_in_comment = before.rfind("<!--") > before.rfind("-->");
    let tag = before.rfind('<').filter(|_| !is_in_comment).map(|start| &before[start..]);
    let Some(parts) = tag.and_then(|tag| OPEN_TAG.captures(tag)) else { return Completions::default() };
    let (element, rest) = (&parts[1], after.split(['<', '>', '\n']).next().unwrap_or_default());
    let whole_tag = format!("{}{rest}", &parts[0]);
    let given = Given(Vec::from_iter(ATTRIBUTE.captures_iter(&whole_tag).map(|found| {
        let [name, value] = found.extract().1;
        (name.to_owned(), quick_xml::escape::unescape(value).unwrap_or_default().into_owned())
    })));
    let owned = |(name, about): (&str, &str)| (name.to_owned(), about.to_owned());
    match (parts.get(2), parts.get(3).or(parts.get(4))) {
        // Just after a value's closing quote.
        (None, _) if parts[0].len() > element.len() + 1 => Completions::default(),
        (None, _) => {
            let end = if rest.trim().is_empty() && !after[rest.len()..].starts_with('>') { "/>" } else { "" };
            matching(element, element_terms().into_iter().map(owned), |name| {
                [format!("{name} "), end.to_owned()]
            })
        }
        (Some(typed), None) => {
            let terms = attribute_terms(element).into_iter().filter(|(name, _)| given.value(name).is_none());
            matching(typed.as_str(), terms.map(owned), |name| [format!("{name}=\""), "\"".to_owned()])
        }
        (Some(attribute), Some(typed)) => {
            let fixed = value_words(element, attribute.as_str()).into_iter().map(|word| owned((word, "")));
            let of_game = states.iter().flat_map(|state| given.words_for(attribute.as_str(), state));
            let escaped = |word: &str| attribute_value(word).replace('\'', "&apos;");
            matching(typed.as_str(), fixed.chain(of_game), |word| [escaped(word), String::new()])
        }
    }
}

/// Those that begin as `typed` does, and then those that contain it, the shortest first.
fn matching(
    typed: &str,
    words: impl Iterator<Item = Word>,
    text: impl Fn(&str) -> [String; 2],
) -> Completions {
    let (wanted, mut seen) = (typed.to_lowercase(), HashSet::new());
    let mut found = Vec::from_iter(
        words.filter(|(word, _)| word.to_lowercase().contains(&wanted) && seen.insert(word.clone())),
    );
    found.sort_by_key(|(word, _)| {
        (!word.to_lowercase().starts_with(&wanted), if typed.is_empty() { 0 } else { word.len() })
    });
    let option =
        |(label, about): Word| Completion { text: text(&label), label, about: cut(&about, 200).into_owned() };
    Completions { typed: typed.to_owned(), options: found.into_iter().take(MOST).map(option).collect() }
}

/// The attributes that the element has already.
struct Given(Vec<(String, String)>);

impl Given {
    fn value(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(given, _)| given == name).map(|(_, value)| value.as_str())
    }

    fn words_for(&self, attribute: &str, state: &WorldState) -> Vec<Word> {
        let bare = |name: &String| (name.clone(), String::new());
        let named = |value: &ComponentState| bare(&value.name);
        let fields = || {
            self.values(state)
                .into_iter()
                .flat_map(|value| value.fields.iter().map(move |field| (value, field)))
        };
        match attribute.trim_start_matches("to-") {
            "tag" => {
                let tag = |object: &ObjectState| {
                    Some((object.locator.as_ref()?.tag.as_ref()?.to_string(), object.path.clone()))
                };
                state.objects.iter().filter_map(tag).collect()
            }
            "text" => {
                let shown = state.objects.iter().filter(|object| object.visible);
                shown
                    .filter_map(|object| object.text.as_ref().filter(|text| !text.is_empty()))
                    .map(bare)
                    .collect()
            }
            "peer" => state.peer.iter().map(bare).collect(),
            "with" => {
                own_first(state.objects.iter().flat_map(|object| &object.components)).map(named).collect()
            }
            "component" => {
                own_first(self.objects(state).flat_map(|object| &object.components)).map(named).collect()
            }
            "resource" => own_first(state.resources.iter()).map(named).collect(),
            "state" => state.states.clone(),
            "property" => {
                let parts = fields().filter(|(_, field)| !field.path.is_empty());
                parts
                    .map(|(value, field)| {
                        (field.path.clone(), format!("{}, now {}", value.name, field.value))
                    })
                    .collect()
            }
            "equals" | "value" => {
                let of_states = state.states.iter().filter(|(name, _)| self.value("state") == Some(name));
                let of_fields =
                    fields().filter(|(_, field)| field.path == self.value("property").unwrap_or_default());
                let values =
                    of_states.map(|(_, value)| value).chain(of_fields.map(|(_, field)| &field.value));
                values.map(|value| (value.clone(), "its value now".to_owned())).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Those that the element may mean, as far as it says.
    fn objects<'s>(&self, state: &'s WorldState) -> impl Iterator<Item = &'s ObjectState> {
        state.objects.iter().filter(|object| {
            let has = |wanted: &str| object.components.iter().any(|component| names(wanted, &component.name));
            self.value("tag").is_none_or(|tag| object.tag.as_deref() == tag.rsplit('/').next())
                && self.value("text").is_none_or(|text| object.text.as_deref() == Some(text))
                && self.value("with").is_none_or(|with| with.split(',').all(has))
        })
    }

    fn values<'s>(&self, state: &'s WorldState) -> Vec<&'s ComponentState> {
        let is_named =
            |role: &str, value: &ComponentState| self.value(role).is_none_or(|name| names(name, &value.name));
        if self.value("resource").is_some() {
            state.resources.iter().filter(|value| is_named("resource", value)).collect()
        } else if self.value("state").is_some() {
            Vec::new()
        } else {
            let components = self.objects(state).flat_map(|object| &object.components);
            own_first(components.filter(|value| is_named("component", value))).collect()
        }
    }
}

fn own_first<'s>(
    values: impl Iterator<Item = &'s ComponentState>,
) -> impl Iterator<Item = &'s ComponentState> {
    let (own, others): (Vec<_>, Vec<_>) = values.partition(|value| value.own);
    own.into_iter().chain(others)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::inspect::tests::world;

    #[test]
    fn each_place_in_a_tag_has_words_of_its_own() {
        let world = world();
        for (text, expected) in [
            ("<Replay>\n<cli|", "<Click |/>, <Clipboard |/>, <CheckClipboard |/>"),
            ("<Sui|", ""),
            (r#"<Click count="2"|/>"#, ""),
            (r#"<Click count="2" cou|/>"#, ""),
            ("<Click cou|/>", r#"<count="|">"#),
            (r#"<Check tag="r|"/>"#, "<Red|>, <Players|>"),
            (r#"<Check component="|" tag="Blue"/>"#, "<Team|>"),
            (r#"<Check tag='Red' component="Shield" property='|"#, "<active|>, <image|>"),
            (r#"<Check resource="Score" property="points[0]" equals="|"#, "<3|>"),
            (r#"<Check state="Screen" equals="|"#, "<Match|>"),
            (r#"<Check visible="f|"#, "<false|>"),
            ("<!-- <Cli|", ""),
            ("<Click/> cli|", ""),
        ] {
            let (before, after) = text.split_once('|').unwrap();
            let options = complete(before, after, &[&world]).options;
            let show = |Completion { text: [before, after], .. }: &Completion| {
                format!("<{before}|{}>", after.trim_end_matches('>'))
            };
            assert_eq!(Vec::from_iter(options.iter().map(show)).join(", "), expected, "{text}");
        }
    }
}
