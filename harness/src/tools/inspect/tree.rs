//! The state as a tree, with colour codes for a stream that strips them where it must.

use anstyle::{AnsiColor, Style};
use retake_protocol::{ComponentState, Field};

use super::filter::{Selection, Shown};
use crate::base::text::{cut, sanitize};

const HEADING: Style = Style::new().bold().underline();
const OBJECT: Style = Style::new().bold();
const TYPE: Style = AnsiColor::Cyan.on_default();
const TEXT: Style = AnsiColor::Green.on_default();
const FAINT: Style = Style::new().dimmed();

/// A component's values share a line while they fit in this many characters.
const WIDTH: usize = 90;

pub(crate) fn tree(selection: &Selection<'_>, moment: &str) -> String {
    let states =
        selection.states.iter().map(|(name, value)| format!("  {} = {}", paint(TYPE, name), sanitize(value)));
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
    format!("{style}{}{style:#}", sanitize(text))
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
        let colon = if component.fields[0].path.is_empty() { "" } else { ":" };
        let mut line = format!("{indent}{}{colon}", paint(TYPE, &component.name));
        let mut width = component.name.len();
        for (index, field) in component.fields.iter().map(field).enumerate() {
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
