//! The state as a tree, with colour codes for a stream that strips them where it must.

use anstyle::{AnsiColor, Style};
use retake_format::protocol::ComponentState;

use super::filter::{Selection, Shown};
use crate::outcome::harmless;
use crate::outcome::words::cut;

const HEADING: Style = Style::new().bold().underline();
const OBJECT: Style = Style::new().bold();
const TYPE: Style = AnsiColor::Cyan.on_default();
const TEXT: Style = AnsiColor::Green.on_default();
const FAINT: Style = Style::new().dimmed();

/// A component's values share a line while they fit in this many characters.
const ONE_LINE: usize = 70;

pub(super) fn tree(selection: &Selection<'_>, moment: &str) -> String {
    let states =
        selection.states.iter().map(|(name, value)| format!("  {} = {}", paint(TYPE, name), harmless(value)));
    let sections = [
        ("states", states.collect::<Vec<_>>()),
        ("resources", values(&selection.resources, "  ")),
        ("objects", selection.objects.iter().flat_map(object).collect()),
    ];
    let sections = sections.iter().filter(|(_, lines)| !lines.is_empty());
    let body: String = sections
        .map(|(title, lines)| format!("{}\n{}\n\n", paint(HEADING, title), lines.join("\n")))
        .collect();
    format!("{moment}\n\n{body}")
}

fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", harmless(text))
}

fn object(shown: &Shown<'_>) -> Vec<String> {
    let Shown { object, depth, components } = shown;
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
    [vec![heading], values(components, &format!("{indent}{}  ", paint(FAINT, "│ ")))].concat()
}

/// A line or more for each component with values, and one line for all those without.
fn values(components: &[&ComponentState], indent: &str) -> Vec<String> {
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
        let name = paint(TYPE, &component.name);
        let fields: Vec<_> = component
            .fields
            .iter()
            .map(|field| harmless(format!("{} = {}", field.path, cut(&field.value, 200)).trim_start()))
            .collect();
        match fields.join("; ") {
            whole if whole.starts_with('=') && fields.len() == 1 => {
                lines.push(format!("{indent}{name} {whole}"))
            }
            short if short.chars().count() <= ONE_LINE || fields.len() == 1 => {
                lines.push(format!("{indent}{name}: {short}"))
            }
            _ => {
                lines.push(format!("{indent}{name}:"));
                lines.extend(fields.iter().map(|field| format!("{indent}  {field}")));
            }
        }
    }
    lines
}
