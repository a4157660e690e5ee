//! Putting blessed values into a file, with every other byte kept.

mod times;

use std::collections::BTreeMap;
use std::ops::Range;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

pub use self::times::{changed_include, retime};
use crate::model::Checksums;
use crate::source::Place;
use crate::write::lists;
use crate::xml::{self, Attribute, Decoded, Element};
use crate::{escape, packed};

/// A new value for an element.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// For the `equals` of a `<CheckHash>`, in hexadecimal.
    Hash(String),
    /// For the text of a `<Checksums>`. Its `every` stays as it is.
    Checksums(Checksums),
    /// For this attribute of a `<Check>` that a mark has written.
    Mark(&'static str, String),
    /// Makes a `<Baseline>` of a `<Checksums>`, with the same start and this `exclude`.
    Baseline(Vec<String>),
}

type Edits<'a> = BTreeMap<(u32, u32), &'a Edit>;

/// A range of the decoded text, and what takes its place.
type Splice = (Range<usize>, String);

/// The bytes of a replay or strip file after the edits, whose places must all be in that file.
///
/// It refuses to overwrite a `${parameter}`, and to give one element two different values.
pub fn rewrite(original: &[u8], edits: &[(Place, Edit)]) -> Result<Vec<u8>, String> {
    let mut pending = Edits::new();
    for (place, edit) in edits {
        if pending.insert((place.line, place.column), edit).is_some_and(|other| other != edit) {
            return Err(format!(
                "the element {} is played more than once, with different results",
                locate(place.line)
            ));
        }
    }
    if packed::is_packed(original) {
        let mut root = packed::unpack_tree(original).map_err(|error| error.to_string())?;
        visit_all(&mut root, pending, &mut |element, edit| edit_packed(element, edit))?;
        return Ok(packed::pack_tree(&root));
    }
    let mut decoded = xml::decode(original);
    let root = decoded.error.take().map_or_else(|| xml::parse(&decoded.text), Err);
    let mut splices = Vec::new();
    visit_all(&mut root.map_err(|error| error.message)?, pending, &mut |element, edit| match edit {
        Edit::Hash(hash) => splices.push(set_attribute(&decoded.text, element, "equals", hash)),
        Edit::Mark(name, value) => {
            // The attribute may stand in either kind of quotes.
            let value = escape::attribute_value(value).replace('\'', "&apos;");
            splices.push(set_attribute(&decoded.text, element, name, &value));
        }
        Edit::Checksums(list) => splices.extend(set_checksums(&decoded.text, element, list)),
        Edit::Baseline(exclude) => splices.extend(make_baseline(&decoded.text, element, exclude)),
    })?;
    splices.sort_by_key(|(range, _)| range.start);
    Ok(apply(original, &decoded, &splices))
}

fn locate(line: u32) -> String {
    if line == 0 { "in the packed file".to_owned() } else { format!("on line {line}") }
}

fn visit_all(
    root: &mut Element,
    mut pending: Edits,
    change: &mut dyn FnMut(&mut Element, &Edit),
) -> Result<(), String> {
    let mut open = vec![root];
    while let Some(element) = open.pop() {
        if let Some(edit) = pending.remove(&(element.line, element.column)) {
            check_fit(element, edit)?;
            change(element, edit);
        }
        open.extend(&mut element.children);
    }
    pending.keys().next().map_or(Ok(()), |(line, _)| Err(changed(*line)))
}

fn changed(line: u32) -> String {
    format!("the element to bless is no longer {}; the file has changed since it was played", locate(line))
}

fn check_fit(element: &Element, edit: &Edit) -> Result<(), String> {
    let old = match edit {
        Edit::Hash(hash) if !hash.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
            return Err(format!("`{hash}` is not a hash in hexadecimal"));
        }
        Edit::Hash(_) if element.is("CheckHash") => {
            element.attribute("equals").map_or("", |equals| &equals.value)
        }
        Edit::Mark(name, _) if element.is("Check") => element.attribute(name).map_or("", |old| &old.value),
        Edit::Checksums(_) | Edit::Baseline(_) if element.is("Checksums") => &element.text,
        _ => return Err(changed(element.line)),
    };
    if old.replace("$${", "").replace("${U+", "").contains("${") {
        let place = locate(element.line);
        return Err(format!(
            "the value {place} comes from a parameter; write it where the parameter is given"
        ));
    }
    Ok(())
}

fn edit_packed(element: &mut Element, edit: &Edit) {
    let name = match edit {
        Edit::Hash(_) => "equals",
        Edit::Mark(name, _) => name,
        Edit::Checksums(_) | Edit::Baseline(_) => "bytes",
    };
    element.attributes.retain(|attribute| !attribute.name.eq_ignore_ascii_case(name));
    match edit {
        Edit::Hash(hash) => element.attributes.push(Attribute::new(name, hash.clone())),
        Edit::Mark(_, value) => element.attributes.push(Attribute::new(name, escape::literal(value))),
        Edit::Checksums(list) => {
            if let Some(version) = new_version(element) {
                element.attributes.retain(|attribute| !attribute.name.eq_ignore_ascii_case("version"));
                element.attributes.push(Attribute::new("version", version));
            }
            element.text = lists::checksums(&list.values, list.bytes);
        }
        Edit::Baseline(exclude) => {
            element.attributes.retain(|attribute| !is_of_checksums(attribute));
            element
                .attributes
                .extend((!exclude.is_empty()).then(|| Attribute::new("exclude", exclude.join(", "))));
            (element.name, element.text) = ("Baseline".to_owned(), String::new());
        }
    }
}

/// That of the first values of an empty list.
fn new_version(checksums: &Element) -> Option<String> {
    checksums.text.trim().is_empty().then(|| Checksums::NEWEST_VERSION.to_string())
}

fn is_of_checksums(attribute: &Attribute) -> bool {
    ["bytes", "version", "every"].iter().any(|name| attribute.name.eq_ignore_ascii_case(name))
}

/// Comments among the checksums come after the new element.
fn make_baseline(text: &str, element: &Element, exclude: &[String]) -> Vec<Splice> {
    let start = match exclude {
        [] => "Baseline".to_owned(),
        _ => format!("Baseline exclude=\"{}\"", escape::attribute_value(&exclude.join(", "))),
    };
    let mut splices = vec![(element.tag.start + 1..element.tag.start + 1 + element.name.len(), start)];
    let dropped = element.attributes.iter().filter(|attribute| is_of_checksums(attribute));
    splices.extend(dropped.map(|attribute| remove_attribute(text, attribute)));
    if text[element.tag.clone()].ends_with("/>") {
        return splices;
    }
    splices.push((element.tag.end - 1..element.tag.end, "/>".to_owned()));
    splices.extend(remove_all_but_comments(text, element));
    splices
}

/// Removes what follows the start tag of an element with no children, up to the end of its end tag.
fn remove_all_but_comments(text: &str, element: &Element) -> Vec<Splice> {
    let (mut splices, mut from) = (Vec::new(), element.tag.end);
    loop {
        let markup = from + text[from..].find('<').unwrap_or_default();
        let is_comment = text[markup..].starts_with("<!--");
        let closer = if is_comment { "-->" } else { ">" };
        let end = markup + text[markup..].find(closer).unwrap_or_default() + closer.len();
        splices.push(if is_comment { (from..markup, " ".to_owned()) } else { (from..end, String::new()) });
        if text[markup..].starts_with("</") {
            return splices;
        }
        from = end;
    }
}

fn set_attribute(text: &str, element: &Element, name: &str, value: &str) -> Splice {
    match element.attribute(name) {
        Some(attribute) => {
            let opening_quote = text[attribute.at.clone()].find(['"', '\'']).unwrap_or_default();
            (attribute.at.start + opening_quote + 1..attribute.at.end - 1, value.to_owned())
        }
        None => {
            let end = end_of_attributes(text, element);
            (end..end, format!(" {name}=\"{value}\""))
        }
    }
}

fn remove_attribute(text: &str, attribute: &Attribute) -> Splice {
    (text[..attribute.at.start].trim_end().len()..attribute.at.end, String::new())
}

fn end_of_attributes(text: &str, element: &Element) -> usize {
    element.tag.start + text[element.tag.clone()].trim_end_matches(['>', '/']).trim_end().len()
}

fn set_checksums(text: &str, element: &Element, list: &Checksums) -> Vec<Splice> {
    let width = list.bytes.to_string();
    let other_width =
        element.attribute("bytes").is_some_and(|old| old.value.trim() != width && !old.value.contains('$'));
    let mut splices = Vec::from_iter(other_width.then(|| set_attribute(text, element, "bytes", &width)));
    splices.extend(new_version(element).map(|version| set_attribute(text, element, "version", &version)));

    let words = element.text_pieces.iter().flat_map(|piece| text[piece.clone()].split_whitespace());
    let words: Vec<&str> = words.collect();
    if words.len() == list.values.len() && words.iter().copied().eq(element.text.split_whitespace()) {
        // Word for word, so that the author's lines and the comments between them still fit.
        let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
        let replace =
            |(word, value): (&&str, &u64)| (start(word)..start(word) + word.len(), list.show(*value));
        splices.extend(words.iter().zip(&list.values).map(replace));
        return splices;
    }

    splices.extend(set_text(text, element, &lists::checksums(&list.values, list.bytes)));
    splices
}

fn set_text(text: &str, element: &Element, values: &str) -> Vec<Splice> {
    let mut splices = Vec::new();
    let line_end = line_end(text);
    let outer = indent_before(text, element.tag.start).unwrap_or_default();
    let indented = |indent: &str| values.replace('\n', &format!("{line_end}{indent}"));
    let block = || match values.contains('\n') {
        true => format!("{line_end}{outer}  {}{line_end}{outer}", indented(&format!("{outer}  "))),
        false => values.to_owned(),
    };
    let tag = &text[element.tag.clone()];
    match element.text_pieces.split_first() {
        Some((first, others)) => {
            splices.push((first.clone(), indent_before(text, first.start).map_or_else(block, indented)));
            splices.extend(others.iter().map(|piece| (piece.clone(), String::new())));
        }
        None if tag.ends_with("/>") => {
            let name =
                tag[1..].split(|end: char| end.is_whitespace() || end == '/').next().unwrap_or_default();
            splices
                .push((end_of_attributes(text, element)..element.tag.end, format!(">{}</{name}>", block())));
        }
        None => splices.push((element.tag.end..element.tag.end, block())),
    }
    splices
}

fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|end| &text[end..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

/// The blanks before an offset, if nothing else is between it and the start of its line.
fn indent_before(text: &str, offset: usize) -> Option<&str> {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    before.ends_with(['\r', '\n']).then(|| &text[before.len()..offset])
}

/// Works on the original bytes, since encoding the text again need not give the same ones.
pub(crate) fn apply(original: &[u8], decoded: &Decoded, splices: &[Splice]) -> Vec<u8> {
    let encoding = decoded.encoding;
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (mut byte, mut text_offset) = (decoded.mark, 0);
    let mut byte_offset = |wanted: usize| {
        if encoding == UTF_8 {
            return decoded.mark + wanted;
        }
        while text_offset < wanted && byte < original.len() {
            text_offset += decoder.decode_to_utf8(&original[byte..=byte], &mut [0; 32], false).2;
            byte += 1;
        }
        byte
    };
    let (mut out, mut kept_from) = (Vec::new(), 0);
    for (range, replacement) in splices {
        out.extend(&original[kept_from..byte_offset(range.start)]);
        kept_from = byte_offset(range.end);
        match encoding {
            little if little == UTF_16LE => out.extend(replacement.encode_utf16().flat_map(u16::to_le_bytes)),
            big if big == UTF_16BE => out.extend(replacement.encode_utf16().flat_map(u16::to_be_bytes)),
            other => out.extend(&*other.encode(replacement).0),
        }
    }
    out.extend(&original[kept_from..]);
    out
}
