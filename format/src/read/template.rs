//! Converting a replay that has cases or parameters, which must stay as they are written.

use std::collections::BTreeMap;
use std::path::Path;

use super::files::Files;
use super::include::named_params;
use super::{Root, root, root_kind};
use crate::source::Invalid;
use crate::xml::{self, Element, XmlError};
use crate::{escape, limits, packed};

/// A file's parameters, as text that means the same in the document itself.
type Values = BTreeMap<String, String>;

/// The replay at `path` with its strips written out, `packed` or as XML. `way_back` leads from the new file's folder to
/// the old one's, and is empty or ends in a slash. The replay must be valid.
pub fn convert_template(path: &Path, way_back: &str, packed: bool) -> Result<Vec<u8>, Invalid> {
    let mut files = Files::open(path);
    let Some((_, root)) = root(&mut files, Some(Root::Replay)) else { return Err(files.into_invalid()) };
    let mut copier = Copier { files: &mut files, bytes: 0 };
    let mut copy = copier.copy(&root, &Origin { file: 0, way_back: escape::literal(way_back), values: None });
    if files.has_mistakes() {
        return Err(files.into_invalid());
    }
    copy.attributes.retain(|attribute| !attribute.name.eq_ignore_ascii_case("version"));
    Ok(if packed {
        packed::pack_tree(&copy)
    } else {
        xml::print(&crate::write::with_version(copy)).into_bytes()
    })
}

/// Where an element comes from.
struct Origin {
    file: u32,
    /// From the new file's folder to that file's.
    way_back: String,
    /// `None` in the document itself.
    values: Option<Values>,
}

impl Origin {
    fn fill(&self, text: &str) -> String {
        let Some(values) = &self.values else { return text.to_owned() };
        let (mut filled, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once("${") {
            let known =
                after.split_once('}').and_then(|(name, after)| Some((values.get(name.trim())?, after)));
            let (value, after) = known
                .filter(|_| !before.ends_with('$'))
                .map_or(("${", after), |(value, after)| (value, after));
            filled.extend([before, value]);
            rest = after;
        }
        filled + rest
    }
}

struct Copier<'f> {
    files: &'f mut Files,
    bytes: usize,
}

impl Copier<'_> {
    fn copy(&mut self, element: &Element, origin: &Origin) -> Element {
        let mut copy = Element {
            name: element.name.clone(),
            text: origin.fill(element.text.trim()),
            ..Element::default()
        };
        let leads_to_file = |name: &str| {
            element.is("Drop") && name.eq_ignore_ascii_case("path") || name.eq_ignore_ascii_case("files")
        };
        for attribute in
            element.attributes.iter().filter(|attribute| !attribute.name.eq_ignore_ascii_case("include"))
        {
            let mut value = origin.fill(&attribute.value);
            if leads_to_file(&attribute.name) && Path::new(value.trim()).is_relative() {
                value = format!("{}{}", origin.way_back, value.trim());
            }
            self.bytes += attribute.name.len() + value.len();
            copy.attributes.push(xml::Attribute::new(&attribute.name, value));
        }
        self.bytes += size_of::<Element>() + copy.text.len();
        if self.bytes > limits::FILE_BYTES {
            self.files.report(
                0,
                XmlError::of_file(format!("with its strips written out, {}", limits::too_large())),
                &[],
            );
        } else if let Some(include) = element.attribute("include") {
            match self.included(element, &origin.fill(&include.value), origin) {
                Ok(events) => copy.children = events,
                Err(error) => {
                    self.files.report(origin.file, XmlError { at: Some(include.at.clone()), ..error }, &[])
                }
            }
        } else {
            element.for_each_child(|child| copy.children.push(self.copy(child, origin)));
        }
        copy
    }

    fn included(
        &mut self,
        element: &Element,
        written: &str,
        outer: &Origin,
    ) -> Result<Vec<Element>, XmlError> {
        let refusal = |what: &str| {
            XmlError::of_file(format!(
                "a replay with cases or parameters cannot be converted while it includes {what}"
            ))
        };
        if written.contains("${") {
            return Err(refusal("a file whose path they give"));
        }
        let written = written.trim().replace('\\', "/");
        let file = self.files.include(outer.file, &written)?;
        let root = self.files.tree(file)?;
        if root_kind(&root)? != Root::Strip {
            return Err(refusal("another replay").help("move that one's events to a strip".to_owned()));
        }
        let folder = &written[..written.rfind('/').map_or(0, |slash| slash + 1)];
        let mut origin =
            Origin { file, way_back: format!("{}{folder}", outer.way_back), values: Some(Values::new()) };
        for (name, declared) in named_params(&root) {
            let given = named_params(element).find(|(given, _)| *given == name);
            let given = given.and_then(|(_, param)| Some(outer.fill(&param.attribute("value")?.value)));
            let value = given.or_else(|| Some(origin.fill(&declared.attribute("default")?.value)));
            origin.values.get_or_insert_default().insert(name.to_owned(), value.unwrap_or_default());
        }
        let mut events = Vec::new();
        root.for_each_child(|child| events.extend((!child.is("Param")).then(|| self.copy(child, &origin))));
        Ok(events)
    }
}
