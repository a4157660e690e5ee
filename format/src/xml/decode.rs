//! From the bytes of a file to its text.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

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

pub(crate) fn decode(bytes: &[u8]) -> Decoded {
    let (encoding, mark, error) = match detect(bytes) {
        Ok((encoding, mark)) => (encoding, mark, None),
        Err(error) => (UTF_8, 0, Some(error)),
    };
    let (text, malformed) = encoding.decode_without_bom_handling(&bytes[mark..]);
    let error = error.or_else(|| {
        if text.contains('\0') {
            return Some(XmlError::of_file("this is not a text file: it holds NUL bytes"));
        }
        let at = text.find('\u{fffd}').filter(|_| malformed)?;
        let help = "save the file as UTF-8, or name its encoding in the first line: \
                    <?xml version=\"1.0\" encoding=\"windows-1252\"?>";
        let message = format!("these bytes are not valid {}", encoding.name());
        Some(XmlError::new(at..at + '\u{fffd}'.len_utf8(), message).help(help.to_owned()))
    });
    Decoded { text: text.into_owned(), encoding, mark, error }
}

fn detect(bytes: &[u8]) -> Result<(&'static Encoding, usize), XmlError> {
    let resave = || "save the file as UTF-8".to_owned();
    if let [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] = bytes {
        return Err(XmlError::of_file("the file is in UTF-32, which cannot be read").help(resave()));
    }
    if let Some(marked) = Encoding::for_bom(bytes) {
        return Ok(marked);
    }
    match (bytes, declared(bytes)) {
        ([1..=127, 0, 1..=127, 0, ..], _) => Ok((UTF_16LE, 0)),
        ([0, 1..=127, 0, 1..=127, ..], _) => Ok((UTF_16BE, 0)),
        (_, None) => Ok((UTF_8, 0)),
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says. .NET writes
        // such files, and `output_encoding` makes UTF-8 of them.
        (_, Some(label)) => {
            label_encoding(&label).map(|found| (found.output_encoding(), 0)).ok_or_else(|| {
                XmlError::of_file(format!("the declared encoding \"{label}\" is unknown")).help(resave())
            })
        }
    }
}

/// Also takes the spellings of Python and Java, such as `latin-1` and `utf_8`.
fn label_encoding(label: &str) -> Option<&'static Encoding> {
    [label.to_owned(), label.replace('_', "-"), label.replace(['-', '_'], "")]
        .iter()
        .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
}

fn declared(bytes: &[u8]) -> Option<String> {
    let start = bytes.trim_ascii_start();
    let head = String::from_utf8_lossy(&start[..start.len().min(200)]).to_ascii_lowercase();
    let (declaration, _) = head.strip_prefix("<?xml")?.split_once("?>")?;
    let (_, after) = declaration.split_once("encoding")?;
    after.split(['"', '\'']).nth(1).map(str::to_owned)
}
