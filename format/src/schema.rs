//! The XML Schema, made from the same vocabulary that the reader uses.

use crate::input::{MouseButton, PadAxis, PadButton};
use crate::keys::KeyCode;
use crate::vocabulary::{self, Attribute, Content, Kind, Spec};
use crate::xml::{self, Element};

const NUMBER: &str = r"[+\-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+\-]?[0-9]+)?";
const WITH_UNIT: &str = r"([0-9]+\.?[0-9]*|\.[0-9]+) ?(ms|s|m|min|h)";

/// The text of `retake.xsd`, with which editors complete and validate replays, strips and suites.
///
/// It asks for the usual spelling of each name, and knows none of the rules between attributes.
pub fn schema() -> String {
    let about = "Replays, strips and suites of Retake. Made from format/src/vocabulary; do not edit.";
    let events = vocabulary::events().map(|spec| reference(spec.name));
    let mut parts = vec![
        documentation(about),
        node("group", &[("name", "events")], [node("choice", &[], events)]),
        simple_type(Some("parameter"), pattern(r".*[$]\{.+\}.*")),
    ];
    parts.extend(vocabulary::elements().map(element));
    let mut named = Vec::new();
    for kind in vocabulary::elements().flat_map(Spec::attributes).map(|attribute| attribute.kind) {
        if let Some(name) = type_name(kind).filter(|_| !named.contains(&kind)) {
            parts.push(simple_type(Some(&name), forms(kind)));
            named.push(kind);
        }
    }
    let root = node("schema", &[("xmlns:xs", "http://www.w3.org/2001/XMLSchema")], parts);
    xml::print_with_declaration(&root)
}

fn node(name: &str, attributes: &[(&str, &str)], children: impl IntoIterator<Item = Element>) -> Element {
    Element {
        name: format!("xs:{name}"),
        attributes: attributes
            .iter()
            .map(|(name, value)| xml::Attribute::new(name, (*value).to_owned()))
            .collect(),
        children: children.into_iter().collect(),
        ..Element::default()
    }
}

fn documentation(about: &str) -> Element {
    node("annotation", &[], [Element { text: about.to_owned(), ..node("documentation", &[], []) }])
}

fn reference(name: &str) -> Element {
    node("element", &[("ref", name)], [])
}

fn element(spec: &Spec) -> Element {
    let any_of = |events: Option<Element>, names: &[&str]| {
        let choices = events.into_iter().chain(names.iter().copied().map(reference));
        node("choice", &[("minOccurs", "0"), ("maxOccurs", "unbounded")], choices)
    };
    let attributes = spec.attributes().map(attribute);
    let content: Vec<Element> = match spec.content {
        Content::Nothing => attributes.collect(),
        Content::Text => {
            vec![node("simpleContent", &[], [node("extension", &[("base", "xs:string")], attributes)])]
        }
        Content::Only(names) => [any_of(None, names)].into_iter().chain(attributes).collect(),
        Content::Events(names) => [any_of(Some(node("group", &[("ref", "events")], [])), names)]
            .into_iter()
            .chain(attributes)
            .collect(),
    };
    node("element", &[("name", spec.name)], [documentation(spec.about), node("complexType", &[], content)])
}

fn attribute(attribute: &Attribute) -> Element {
    let name = type_name(attribute.kind);
    let mut properties = vec![("name", attribute.name)];
    properties.extend(name.as_deref().map(|name| ("type", name)));
    properties.extend((attribute.kind == Kind::Text).then_some(("type", "xs:string")));
    properties.extend(attribute.required.then_some(("use", "required")));
    let own_type =
        matches!(attribute.kind, Kind::Choice(_)).then(|| simple_type(None, forms(attribute.kind)));
    node("attribute", &properties, [documentation(attribute.about)].into_iter().chain(own_type))
}

/// The name of a type that attributes share.
fn type_name(kind: Kind) -> Option<String> {
    match kind {
        Kind::Text | Kind::Choice(_) => None,
        Kind::Numbers(count) => Some(format!("Numbers{count}")),
        other => Some(format!("{other:?}")),
    }
}

/// The union of all that such a value may look like, a parameter included.
fn forms(kind: Kind) -> Element {
    fn named<T>(controls: &[(&'static str, T)]) -> Vec<Element> {
        vec![words(controls.iter().map(|(name, _)| *name)), pattern("[0-9]+")]
    }
    let time = || pattern(&format!("[0-9]+|{WITH_UNIT}"));
    let forms = match kind {
        Kind::Text => vec![pattern(".*")],
        Kind::Flag => vec![words(["true", "false"])],
        Kind::Whole => vec![pattern(r"\+?[0-9]+")],
        Kind::Integer => vec![pattern(r"[+\-]?[0-9]+")],
        Kind::Number => vec![pattern(NUMBER)],
        Kind::Numbers(count) => vec![pattern(&format!("{NUMBER}( ?, ?{NUMBER}){{{}}}", count - 1))],
        Kind::Size => vec![pattern(&format!("{NUMBER} ?x ?{NUMBER}"))],
        Kind::Time => vec![time()],
        Kind::TimeOrRest => vec![words(["rest", "always"]), time()],
        Kind::WallTime => vec![pattern(WITH_UNIT)],
        // The words are there for completion; chords and other spellings match the pattern.
        Kind::Key => vec![words(KeyCode::words()), pattern(r"[^+]+(\+[^+]+)*")],
        Kind::MouseButton => named(MouseButton::NAMED),
        Kind::PadButton => named(PadButton::NAMED),
        Kind::PadAxis => named(PadAxis::NAMED),
        Kind::Role => vec![words(vocabulary::ROLES.iter().copied())],
        Kind::Choice(choices) => vec![words(choices.iter().copied())],
    };
    node("union", &[("memberTypes", "parameter")], forms.into_iter().map(|form| simple_type(None, form)))
}

fn simple_type(name: Option<&str>, definition: Element) -> Element {
    node("simpleType", name.map(|name| ("name", name)).as_slice(), [definition])
}

fn pattern(pattern: &str) -> Element {
    node("restriction", &[("base", "xs:token")], [node("pattern", &[("value", pattern)], [])])
}

fn words<'a>(words: impl IntoIterator<Item = &'a str>) -> Element {
    let choices = words.into_iter().map(|word| node("enumeration", &[("value", word)], []));
    node("restriction", &[("base", "xs:token")], choices)
}
