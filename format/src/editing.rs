//! A replay's file as text in an editor, and the way back to its bytes.

use std::ops::Range;

use crate::xml::{self, Decoded};
use crate::{packed, rewrite, write};

/// The text of a file, with its own line ends. A packed file is given as XML.
pub fn text_of(bytes: &[u8]) -> Result<String, String> {
    if packed::is_packed(bytes) {
        let tree = packed::unpack_tree(bytes).map_err(|error| error.to_string())?;
        return Ok(xml::print(&write::with_version(tree)));
    }
    let Decoded { text, error, .. } = xml::decode(bytes);
    error.map_or(Ok(text), |error| Err(error.message))
}

/// The bytes of an XML file once these ranges of its [text](text_of), in rising order, have been replaced. Every other byte
/// is kept.
pub fn spliced(original: &[u8], splices: &[(Range<usize>, String)]) -> Vec<u8> {
    rewrite::apply(original, &xml::decode(original), splices)
}

/// The packed form of a replay's text, which has no comments.
pub fn pack_text(text: &str) -> Result<Vec<u8>, String> {
    let mut root = xml::parse(text).map_err(|error| error.message)?;
    root.attributes.retain(|attribute| !attribute.name.eq_ignore_ascii_case("version"));
    Ok(packed::pack_tree(&root))
}
