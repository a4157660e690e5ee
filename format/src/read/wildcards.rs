//! The files that a `<Cases>` names.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::files::similar_file;
use super::values::{Read, ValueError};
use crate::model::{TagPart, TagPattern};

/// Each file in order, with its path from the pattern's first wildcard on, less an ending that the pattern spells out.
/// `pattern` is relative to the file `from`. It stops after about `most`. The folders that it lists are added to `listed`.
pub(super) fn expand(
    from: &Path,
    pattern: &str,
    most: usize,
    listed: &mut Vec<PathBuf>,
) -> Read<Vec<(String, PathBuf)>> {
    let first_wildcard = pattern.find('*').unwrap_or(pattern.len());
    let (fixed, rest) = pattern.split_at(pattern[..first_wildcard].rfind('/').map_or(0, |slash| slash + 1));
    let base = from.with_file_name("").join(if fixed.is_empty() { "." } else { fixed });
    let TagPattern(parts) = TagPattern::parse(rest).ok_or_else(|| {
        ValueError::new(format!("{pattern} names no file")).help("write it like ../assets/levels/*.ron")
    })?;
    if rest.contains("**") {
        return Err(ValueError::new("`**` is no wildcard here").help("write */ for each level of folders"));
    }
    let mut found = vec![(base.clone(), String::new())];
    for (depth, part) in parts.iter().enumerate() {
        let is_wanted = |path: &Path| path.is_dir() == (depth + 1 < parts.len());
        let mut below: Vec<(PathBuf, String)> = Vec::new();
        for (folder, above) in &found {
            listed.push(folder.clone());
            let names = names_in(folder, part, most.saturating_sub(below.len())).map_err(|error| {
                let help =
                    similar_file(folder).unwrap_or_else(|| "the path is relative to this file".to_owned());
                ValueError::new(format!("cannot list {}: {error}", folder.display())).help(help)
            })?;
            let slash = if above.is_empty() { "" } else { "/" };
            let entries = names.into_iter().map(|name| (folder.join(&name), format!("{above}{slash}{name}")));
            below.extend(entries.filter(|(path, _)| is_wanted(path)));
        }
        found = below;
    }
    let ending = rest.rfind('.').map(|dot| &rest[dot..]).filter(|ending| !ending.contains(['*', '/']));
    // All of `*.level.ron` after its wildcard is an ending.
    let after_wildcard = rest.rsplit_once('*').map(|(_, after)| after);
    let ending = after_wildcard.filter(|after| after.starts_with('.') && !after.contains('/')).or(ending);
    let bare = |name: &str| name.strip_suffix(ending.unwrap_or_default()).unwrap_or(name).to_owned();
    let mut names = Vec::from_iter(found.into_iter().map(|(path, name)| (bare(&name), path)));
    names.sort();
    if names.is_empty() {
        return Err(
            ValueError::new(format!("no file matches {pattern}")).help("the path is relative to this file")
        );
    }
    Ok(names)
}

/// Hidden files are left out, since editors and file managers leave such copies about.
fn names_in(folder: &Path, part: &TagPart, most: usize) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && part.matches(&name) {
            names.push(name);
        }
        if names.len() >= most {
            break;
        }
    }
    Ok(names)
}
