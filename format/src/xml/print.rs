//! From a tree of elements to tidy text. All the XML that this crate writes goes through here.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::escape::partial_escape;
use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesDecl, BytesStart, BytesText, Event};
use quick_xml::name::QName;

use super::Element;

const INDENT: &str = "  ";

pub(crate) fn print(root: &Element) -> String {
    printed(|out| print_element(root, 0, out))
}

pub(crate) fn print_to(root: &Element, out: impl Write) -> io::Result<()> {
    print_element(root, 0, &mut Writer::new(out))
}

/// The same, led by `<?xml …?>`.
pub(crate) fn print_with_declaration(root: &Element) -> String {
    printed(|out| {
        out.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        print_text("\n", out)?;
        print_element(root, 0, out)
    })
}

fn printed(print: impl FnOnce(&mut Writer<Vec<u8>>) -> io::Result<()>) -> String {
    // The writer's own indenting would leave out the lines of an element's text.
    let mut out = Writer::new(Vec::new());
    print(&mut out).expect("a vector takes any bytes");
    String::from_utf8(out.into_inner()).expect("only text was written")
}

fn print_element(element: &Element, depth: usize, out: &mut Writer<impl Write>) -> io::Result<()> {
    let indent = INDENT.repeat(depth);
    let attributes = element.attributes.iter().map(|attribute| Attribute {
        key: QName(&attribute.name),
        value: escape(&attribute.value, &[]).into(),
    });
    let tag = BytesStart::new(&element.name).with_attributes(attributes);
    print_text(&indent, out)?;
    if element.text.is_empty() && !element.has_children() {
        out.write_event(Event::Empty(tag))?;
        return print_text("\n", out);
    }
    out.write_event(Event::Start(tag.borrow()))?;
    // Indenting RON would change the strings in it.
    let is_ron = element.is("Send") || element.is("Call");
    if !element.has_children() && (is_ron || !element.text.contains('\n')) {
        print_text(&element.text, out)?;
    } else {
        print_text("\n", out)?;
        element.text.lines().try_for_each(|line| print_text(&format!("{indent}{INDENT}{line}\n"), out))?;
        let mut printed = Ok(());
        element.for_each_child(|child| {
            if printed.is_ok() {
                printed = print_element(child, depth + 1, out);
            }
        });
        printed?;
        print_text(&indent, out)?;
    }
    out.write_event(Event::End(tag.to_end()))?;
    print_text("\n", out)
}

fn print_text(text: &str, out: &mut Writer<impl Write>) -> io::Result<()> {
    out.write_event(Event::Text(BytesText::from_escaped(escape(text, &['\n', '\t']))))
}

/// Beyond what XML needs, characters that an editor would not show become numbers, except those in `kept`.
fn escape(text: &str, kept: &[char]) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in partial_escape(text).chars() {
        if (character.is_control() || character == '\u{2028}') && !kept.contains(&character) {
            escaped += &format!("&#{};", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attributes_and_text_are_escaped_as_they_always_were() {
        let text = "<&>\"'\t\n\r\u{1b}\u{85}\u{2028}é";
        let attributes = vec![crate::xml::Attribute::new("a", text.to_owned())];
        let element =
            Element { name: "Send".to_owned(), attributes, text: text.to_owned(), ..Element::default() };
        assert_eq!(
            print(&element),
            "<Send a=\"&lt;&amp;&gt;&quot;'&#9;&#10;&#13;&#27;&#133;&#8232;é\">\
             &lt;&amp;&gt;\"'\t\n&#13;&#27;&#133;&#8232;é</Send>\n"
        );
    }
}
