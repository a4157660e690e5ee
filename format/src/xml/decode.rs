//! From the bytes of a file to its text.

use encoding_rs::{Encoding, UTF_8};
use quick_xml::Reader;
use quick_xml::encoding::detect_encoding;
use quick_xml::events::Event;

use super::XmlError;

pub(crate) struct Decoded {
    /// Without the byte-order mark. Bytes that make no sense are U+FFFD.
    pub(crate) text: String,
    pub(crate) encoding: &'static Encoding,
    /// The length of the byte-order mark.
    pub(crate) mark: usize,
    /// Why the text cannot be trusted.
    pub(crate) error: Option<XmlError>,
}

const HOW_TO_SAVE: &str = "save the file as UTF-8, or name its encoding in the first line: \
    <?xml version=\"1.0\" encoding=\"windows-1252\"?>";

pub(crate) fn decode(bytes: &[u8]) -> Decoded {
    let declared = declared_encoding(bytes);
    // A byte-order mark overrides what is declared.
    let (text, encoding, is_malformed) = declared.as_ref().unwrap_or(&UTF_8).decode(bytes);
    let error = if text.contains('\0') {
        Some(XmlError::of_file(
            "the file holds NUL bytes, so it is no text, or UTF-32, or UTF-16 with no byte-order mark",
        ))
    } else if let Err(label) = declared {
        Some(XmlError::of_file(format!("the declared encoding \"{label}\" is unknown")))
    } else {
        let at = text.find('\u{fffd}').filter(|_| is_malformed);
        let message = format!("these bytes are not valid {}", encoding.name());
        at.map(|at| XmlError::new(at..at + '\u{fffd}'.len_utf8(), message))
    };
    let mark = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
    Decoded {
        text: text.into_owned(),
        encoding,
        mark,
        error: error.map(|error| error.help(HOW_TO_SAVE.to_owned())),
    }
}

/// The error is a name that no encoding has.
fn declared_encoding(bytes: &[u8]) -> Result<&'static Encoding, String> {
    if let Ok(Event::Decl(declaration)) = Reader::from_reader(bytes.trim_ascii_start()).read_event()
        && let Some(Ok(label)) = declaration.encoding()
    {
        // A declaration that reads as ASCII is not in UTF-16, though .NET writes files that say so.
        return declaration.encoder().map(Encoding::output_encoding).ok_or_else(|| label.into_owned());
    }
    Ok(detect_encoding(bytes).map_or(UTF_8, |detected| detected.encoding()))
}
