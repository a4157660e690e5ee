//! Many objects with one path, as one section of a snapshot.

use std::collections::BTreeMap;
use std::fmt::Write;

use xxhash_rust::xxh64::xxh64;

/// The most objects with one path that are listed one by one.
const FEW: usize = 20;

/// Takes paths with their bodies, sorted by path.
pub(super) fn fold(sections: Vec<(String, String)>) -> Vec<(String, String)> {
    let fold_one = |alike: &[(String, String)]| match alike.len() {
        ..=FEW => alike.to_vec(),
        count => vec![(format!("{} (a crowd of {count})", alike[0].0), body(alike))],
    };
    sections.chunk_by(|(one, _), (next, _)| one == next).flat_map(fold_one).collect()
}

/// A field that all have alike keeps its line. Any other gets a hash of who has which value.
fn body(crowd: &[(String, String)]) -> String {
    let mut fields: BTreeMap<&str, Vec<(usize, &str)>> = BTreeMap::new();
    for (number, (_, body)) in crowd.iter().enumerate() {
        for line in body.lines() {
            let field = line.split_once(" = ").map_or(line, |(field, _)| field);
            fields.entry(field).or_default().push((number, line));
        }
    }
    let mut body = String::new();
    for (field, lines) in fields {
        if lines.len() == crowd.len() && lines.iter().all(|(_, line)| *line == lines[0].1) {
            let _ = writeln!(body, "{}", lines[0].1);
        } else {
            let hash = lines.iter().fold(0_u64, |hash, (number, line)| {
                xxh64(line.as_bytes(), hash.wrapping_add(*number as u64))
            });
            let _ = writeln!(body, "{field} = in {} of them, hash {:08x}", lines.len(), hash as u32);
        }
    }
    body
}
