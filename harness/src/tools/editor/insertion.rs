//! Putting an element into a replay's text, with all else left as it is.

use quick_xml::Reader;
use quick_xml::events::Event;
use retake_format::source::Place;

/// The new text, and the line that the element is on. It goes above the root's child at `before`, or else last.
///
/// The text is that of a valid replay, with LF for line ends.
pub(super) fn insert(text: &str, before: Option<Place>, element: &str) -> (String, u32) {
    let root = Root::of(text);
    let indent = root.children.last().and_then(|&last| indent_at(text, last)).unwrap_or("  ");
    let (head, tail) = match (before, root.end) {
        (Some(place), _) => {
            let (head, tail) = text.split_at(above_comments(text, offset_of(text, place)));
            (head.to_owned(), tail.to_owned())
        }
        (None, RootEnd::Tag(at)) => {
            let (head, tail) = text.split_at(text[..at].trim_end().len());
            (head.to_owned(), tail.to_owned())
        }
        (None, RootEnd::Slash(at, name)) => {
            (format!("{}>", text[..at].trim_end()), format!("</{name}>{}", &text[at + 2..]))
        }
    };
    // An element that shared the line must not be taken for a part of the new one.
    let gap = if tail.trim_start_matches([' ', '\t']).starts_with('\n') { "" } else { "\n" };
    let kept = tail.find('\n').filter(|_| gap.is_empty()).unwrap_or(0);
    let line = head.matches('\n').count() as u32 + 2;
    (format!("{head}{}\n{indent}{element}{gap}{}", &tail[..kept], &tail[kept..]), line)
}

struct Root {
    /// Where each begins.
    children: Vec<usize>,
    end: RootEnd,
}

enum RootEnd {
    Tag(usize),
    /// Of a root with no end tag, and its name.
    Slash(usize, String),
}

impl Root {
    fn of(text: &str) -> Self {
        let (mut reader, mut children, mut depth) = (Reader::from_str(text), Vec::new(), 0);
        reader.config_mut().check_end_names = false;
        let end = loop {
            let start = reader.buffer_position() as usize;
            match reader.read_event() {
                Ok(Event::Empty(root)) if depth == 0 => {
                    break RootEnd::Slash(
                        reader.buffer_position() as usize - 2,
                        root.name().as_ref().to_owned(),
                    );
                }
                Ok(Event::End(_)) if depth == 1 => break RootEnd::Tag(start),
                Ok(Event::End(_)) => depth -= 1,
                Ok(event @ (Event::Start(_) | Event::Empty(_))) => {
                    children.extend((depth == 1).then_some(start));
                    depth += u32::from(matches!(event, Event::Start(_)));
                }
                Ok(Event::Eof) | Err(_) => break RootEnd::Tag(text.len()),
                Ok(_) => {}
            }
        };
        Self { children, end }
    }
}

fn offset_of(text: &str, Place { line, column, .. }: Place) -> usize {
    let start: usize = text.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
    start + text[start..].chars().take(column as usize - 1).map(char::len_utf8).sum::<usize>()
}

/// The blanks before an offset, if nothing else is on its line before it.
fn indent_at(text: &str, offset: usize) -> Option<&str> {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    before.ends_with('\n').then(|| &text[before.len()..offset])
}

/// Where the element before ends. A comment on a line of its own is about what follows it.
fn above_comments(text: &str, offset: usize) -> usize {
    let mut head = text[..offset].trim_end();
    while let Some(start) = head.strip_suffix("-->").and_then(|rest| rest.rfind("<!--"))
        && indent_at(head, start).is_some()
    {
        head = head[..start].trim_end();
    }
    head.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_element_gets_a_line_of_its_own_and_comments_stay_with_theirs() {
        let commented = "<Replay>\n\t<A/> <!-- a -->  \n\n\t<!-- b\n -->\n\t<B>é</B>\n\t<!-- c -->\n</Replay>\n<!-- </Replay> -->";
        for (text, before, expected, line) in [
            (commented, Some((6, 2)), commented.replace("a -->  \n", "a -->  \n\t<X/>\n"), 3),
            (commented, None, commented.replace("c -->\n", "c -->\n\t<X/>\n"), 8),
            ("<Replay>é<A/></Replay>", Some((1, 10)), "<Replay>é\n  <X/>\n<A/></Replay>".to_owned(), 2),
            ("<Replay><A/></Replay>", None, "<Replay><A/>\n  <X/>\n</Replay>".to_owned(), 2),
            ("<replay frames='2' />\n", None, "<replay frames='2'>\n  <X/>\n</replay>\n".to_owned(), 2),
        ] {
            let before = before.map(|(line, column)| Place { file: 0, line, column });
            assert_eq!(insert(text, before, "<X/>"), (expected, line));
        }
    }
}
