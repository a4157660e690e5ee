//! A suite's user data, as a browser keeps it.

use std::path::Path;
use std::{fs, io};

use retake_format::suite::Suite;

use crate::base::paths;
use crate::base::text::show_path;
use crate::game::scratch::user_data_entries;

/// The items of `localStorage`: each file's text, under the path that it has in a native game's folder.
pub(crate) fn user_data(suite: &Suite) -> Result<Vec<(String, String)>, String> {
    let mut items = Vec::new();
    for entry in suite.user_data.iter().flat_map(|(source, _)| user_data_entries(source)) {
        let (entry, path) = entry.map_err(|error| error.to_string())?;
        if entry.file_type().is_file() {
            items.push((paths::with_forward_slashes(&path), text(entry.path())?));
        }
    }
    Ok(items)
}

fn text(file: &Path) -> Result<String, String> {
    fs::read_to_string(file).map_err(|error| match error.kind() {
        io::ErrorKind::InvalidData => {
            format!("{} is no UTF-8, and `localStorage` holds only text", show_path(file))
        }
        _ => format!("{}: {error}", show_path(file)),
    })
}
