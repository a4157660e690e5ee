//! From a tree of elements to tidy text.

use std::fmt::Write;

use super::Element;

const INDENT: &str = "  ";

pub(crate) fn print(root: &Element) -> String {
    let mut out = String::new();
    print_element(root, 0, &mut out);
    out
}

fn print_element(element: &Element, depth: usize, out: &mut String) {
    let indent = INDENT.repeat(depth);
    out.extend([&indent, "<", &element.name]);
    for attribute in &element.attributes {
        out.extend([" ", &attribute.name, "=\""]);
        escape(&attribute.value, true, out);
        out.push('"');
    }
    if element.text.is_empty() && element.children.is_empty() {
        return out.push_str("/>\n");
    }
    out.push('>');
    // Indenting RON would change the strings in it.
    if element.children.is_empty() && (element.is("Send") || !element.text.contains('\n')) {
        escape(&element.text, false, out);
    } else {
        out.push('\n');
        for line in element.text.lines() {
            out.extend([&indent, INDENT]);
            escape(line, false, out);
            out.push('\n');
        }
        element.children.iter().for_each(|child| print_element(child, depth + 1, out));
        out.push_str(&indent);
    }
    out.extend(["</", &element.name, ">\n"]);
}

fn escape(text: &str, in_attribute: bool, out: &mut String) {
    for character in text.chars() {
        match character {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' if in_attribute => out.push_str("&quot;"),
            '\n' | '\t' if !in_attribute => out.push(character),
            hidden if hidden.is_control() || hidden == '\u{2028}' => {
                write!(out, "&#{};", u32::from(hidden)).expect("a string takes any text");
            }
            other => out.push(other),
        }
    }
}
