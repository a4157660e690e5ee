//! The state as a tree, with colour codes for a stream that strips them where it must.

use anstyle::{AnsiColor, Style};
use retake_format::attribute_value;
use retake_format::model::Locator;
use retake_protocol::{ComponentState, Field, ObjectState, OnScreen, WorldState};

use super::filter::{Selection, Shown};
use crate::base::text::{cut, sanitize};

const HEADING: Style = Style::new().bold().underline();
const OBJECT: Style = Style::new().bold();
const TYPE: Style = AnsiColor::Cyan.on_default();
const TEXT: Style = AnsiColor::Green.on_default();
const FAINT: Style = Style::new().dimmed();

/// A component's values share a line while they fit in this many characters.
const WIDTH: usize = 90;

/// In an overview: of one value's fields, and of the lines for the screen.
const MOST_FIELDS: usize = 12;
const MOST_ON_SCREEN: usize = 40;

pub(crate) fn tree(selection: &Selection<'_>, moment: &str) -> String {
    let readable =
        selection.states.iter().map(|(name, value)| format!("  {} = {}", paint(TYPE, name), sanitize(value)));
    let remedy = paint(FAINT, "(not reflected; `retake reflect` mends that)");
    let unread = selection.unread_states.iter().map(|name| format!("  {} {remedy}", paint(TYPE, name)));
    let most_fields = if selection.is_overview { MOST_FIELDS } else { usize::MAX };
    let sections = [
        ("states", readable.chain(unread).collect::<Vec<_>>()),
        ("on screen", if selection.is_overview { screen(selection.state) } else { Vec::new() }),
        ("objects", selection.objects.iter().flat_map(|shown| object(shown, most_fields)).collect()),
        ("resources", values(&selection.resources, "  ", most_fields)),
    ];
    let sections = sections.iter().filter(|(_, lines)| !lines.is_empty());
    let body: String = sections
        .map(|(title, lines)| format!("{}\n{}\n\n", paint(HEADING, title), lines.join("\n")))
        .collect();
    let rest = "The rest, with the engine's and the plugins' values, shows with --tag, --with, --component or --all.";
    let rest = if selection.is_overview { format!("{}\n\n", paint(FAINT, rest)) } else { String::new() };
    format!("{moment}\n\n{body}{rest}")
}

/// Each text, and each button with the line that clicks it.
fn screen(state: &WorldState) -> Vec<String> {
    let quoted = |text: &str| paint(TEXT, &format!("\"{}\"", cut(text, 200)));
    let line = |object: &ObjectState| match object.on_screen.as_ref()? {
        OnScreen::Text => Some(format!("  {}", quoted(object.text.as_deref()?))),
        OnScreen::Button { caption, locator, is_enabled } => {
            let name = caption.as_deref().map_or_else(|| paint(OBJECT, &object.path), quoted);
            let attribute =
                |(name, value): (&str, String)| format!(" {name}=\"{}\"", attribute_value(&value));
            let click = |locator: &Locator| {
                format!("<Click{}/>", String::from_iter(locator.attributes().map(attribute)))
            };
            let way = if *is_enabled { locator.as_ref().map(click) } else { Some("(disabled)".to_owned()) };
            Some(format!(
                "  button {name}{}",
                way.map(|way| format!("  {}", paint(FAINT, &way))).unwrap_or_default()
            ))
        }
    };
    let mut lines = Vec::from_iter(state.objects.iter().filter_map(line));
    let more = lines.drain(lines.len().min(MOST_ON_SCREEN)..).count();
    lines.extend(
        (more > 0).then(|| format!("  {}", paint(FAINT, &format!("and {more} more; --text finds one")))),
    );
    lines
}

fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", sanitize(text))
}

fn object(shown: &Shown<'_>, most_fields: usize) -> Vec<String> {
    let Shown { object, depth, components, folded, more_alike } = shown;
    let indent = "  ".to_owned() + &paint(FAINT, &"│ ".repeat(*depth));
    let name = match (depth, &object.tag) {
        (0, _) => &object.path,
        (_, Some(tag)) => tag,
        (_, None) => object.path.rfind("/[").map_or(object.path.as_str(), |slash| &object.path[slash + 1..]),
    };
    let mut heading = format!("{indent}{}", paint(OBJECT, name));
    heading.extend(
        object.text.iter().map(|text| format!(" {}", paint(TEXT, &format!("\"{}\"", cut(text, 200))))),
    );
    if !object.visible {
        heading += &format!(" {}", paint(FAINT, "(hidden)"));
    }
    for (number, words) in [(folded, "more below it"), (more_alike, "more like it")] {
        heading.extend((*number > 0).then(|| paint(FAINT, &format!(" (and {number} {words})"))));
    }
    [vec![heading], values(components, &format!("{indent}{}  ", paint(FAINT, "│ ")), most_fields)].concat()
}

/// A line or more for each component with values, and one line for all those without.
fn values(components: &[&ComponentState], indent: &str, most_fields: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for (is_reflected, remark) in [(true, ""), (false, " (not reflected)")] {
        let bare = components
            .iter()
            .filter(|component| component.fields.is_empty() && component.reflected == is_reflected);
        let names: Vec<_> = bare.map(|component| paint(TYPE, &component.name)).collect();
        if !names.is_empty() {
            lines.push(format!("{indent}{}{}", names.join(", "), paint(FAINT, remark)));
        }
    }
    for component in components.iter().filter(|component| !component.fields.is_empty()) {
        let colon = if component.fields[0].path.is_empty() { "" } else { ":" };
        let mut line = format!("{indent}{}{colon}", paint(TYPE, &component.name));
        let mut width = component.name.len();
        let more = component.fields.len().checked_sub(most_fields).filter(|more| *more > 0);
        let fields = component.fields.iter().take(most_fields).map(field);
        for (index, field) in fields.chain(more.map(|more| format!("and {more} more"))).enumerate() {
            let length = field.chars().count() + 2;
            if index > 0 {
                line.push(';');
                if width + length > WIDTH {
                    lines.push(std::mem::replace(&mut line, format!("{indent} ")));
                    width = 0;
                }
            }
            line += &format!(" {field}");
            width += length;
        }
        lines.push(line);
    }
    lines
}

fn field(field: &Field) -> String {
    let value = if field.value.is_empty() { "\"\"".into() } else { cut(&field.value, 200) };
    sanitize(format!("{} = {value}", field.path).trim_start())
}
