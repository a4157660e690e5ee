//! Checks against what an earlier run gave.

use super::fields::Fields;
use super::recorded::words;
use super::subjects::{locator, tag_or_type};
use super::values::{self, Read, ValueError};
use crate::defaults;
use crate::model::{
    Action, Baseline, Checksums, Comparison, Mask, Region, Screenshot, SnapshotKind, StateSelection,
};

pub(super) fn snapshot(fields: &mut Fields) -> Action {
    let kinds = [("state", SnapshotKind::State), ("layers", SnapshotKind::Layers)];
    let kind = fields.get("kind", |text| values::choice(text, &kinds, "a kind of snapshot"));
    Action::Snapshot {
        name: fields.get("name", file_name).unwrap_or_default(),
        kind: kind.unwrap_or(SnapshotKind::State),
        selection: selection(fields),
    }
}

pub(super) fn check_hash(fields: &mut Fields) -> Action {
    let hash =
        |text: &str| match text.trim().bytes().all(|byte| byte.is_ascii_hexdigit()) {
            true => Ok(text.trim().to_ascii_lowercase()),
            false => Err(ValueError::new("is not a hash in hexadecimal")
                .help("leave it out, and let --bless fill it in")),
        };
    Action::CheckHash { selection: selection(fields), equals: fields.get("equals", hash).unwrap_or_default() }
}

fn selection(fields: &mut Fields) -> Box<StateSelection> {
    Box::new(StateSelection {
        root: locator(fields),
        components: fields.get("components", values::list).unwrap_or_default(),
        exclude: fields.get("exclude", values::list).unwrap_or_default(),
        precision: fields.get("precision", |text| values::whole(text, 0..=17)),
    })
}

fn rectangle(text: &str) -> Read<[f32; 4]> {
    match values::numbers(text, "0, 0, 320, 180 (x, y, width, height)")? {
        region @ [x, y, width, height] if x >= 0.0 && y >= 0.0 && width > 0.0 && height > 0.0 => Ok(region),
        _ => Err(ValueError::new("is empty or begins outside the window")),
    }
}

/// Tags, components in brackets and regions of four numbers, with commas or semicolons between.
fn mask(text: &str) -> Read<Vec<Mask>> {
    let is_number = |item: &String| item.parse::<f32>().is_ok_and(f32::is_finite);
    let mut masks = Vec::new();
    for group in text.split(';') {
        for run in values::list(group)?.chunk_by(|one, next| is_number(one) && is_number(next)) {
            if is_number(&run[0]) {
                for numbers in run.chunks(4) {
                    masks.push(Mask::Rectangle(rectangle(&numbers.join(","))?));
                }
            } else {
                masks.push(Mask::Objects(tag_or_type(&run[0])?));
            }
        }
    }
    Ok(masks)
}

pub(super) fn screenshot(fields: &mut Fields) -> Action {
    let region = match locator(fields) {
        Some(locator) => {
            fields.forbid("region", "cannot be combined with an object", None);
            Region::Object(locator)
        }
        None => fields.get("region", rectangle).map_or(Region::Window, Region::Rectangle),
    };
    let name = fields.get("name", file_name).unwrap_or_default();
    let mask = fields.get("mask", mask).unwrap_or_default();
    Action::Screenshot(Box::new(Screenshot { name, region, compare: comparison(fields), mask }))
}

fn comparison(fields: &mut Fields) -> Comparison {
    let ways = [("pixels", false), ("histogram", true)];
    let histogram = fields.get("compare", |text| values::choice(text, &ways, "a way to compare"));
    match histogram {
        Some(true) => fields.forbid("outliers", "does not apply to a histogram", Some("use `distance`")),
        None if fields.has("compare") => {}
        _ => fields.forbid("distance", "applies to compare=\"histogram\"", None),
    }
    // At 255 levels, or a distance of 1, any two pictures would be the same.
    let tolerance = fields.get("tolerance", |text| values::whole(text, 0..=254));
    let tolerance = tolerance.unwrap_or(defaults::SCREENSHOT_TOLERANCE);
    let outliers = fields.get("outliers", values::any_u64).unwrap_or(0);
    let distance = fields.get("distance", |text| values::number_in(text, 0.0..=0.99));
    match histogram {
        Some(true) => {
            Comparison::Histogram { tolerance, distance: distance.unwrap_or(defaults::HISTOGRAM_DISTANCE) }
        }
        _ => Comparison::Pixels { tolerance, outliers },
    }
}

fn every(fields: &mut Fields) -> u64 {
    let every = fields.time("every").unwrap_or(u64::from(fields.fps));
    if every == 0 {
        fields.forbid("every", "must be one frame at least", None);
    }
    every
}

pub(super) fn baseline(fields: &mut Fields) -> Action {
    Action::Baseline(Box::new(Baseline {
        name: fields.get("name", file_name).unwrap_or_else(|| Baseline::DEFAULT_NAME.to_owned()),
        every: fields.has("every").then(|| every(fields)),
        components: fields.get("components", values::list).unwrap_or_default(),
        exclude: fields.get("exclude", values::list).unwrap_or_default(),
        strict: fields.get("strict", values::flag).unwrap_or(false),
        looks: fields.get("looks", values::flag).unwrap_or(true),
        sounds: fields.get("sounds", values::flag).unwrap_or(true),
    }))
}

pub(super) fn checksums(fields: &mut Fields) -> Action {
    let every = every(fields);
    let version =
        fields.get("version", |text| values::choice(text, &[("1", 1), ("2", 2)], "a version of checksums"));
    let mut bytes = fields.get("bytes", |text| values::whole(text, 1..=8_u8));
    let values = words(fields, |word| {
        let hexadecimal =
            word.len() % 2 == 0 && word.len() <= 16 && word.bytes().all(|b| b.is_ascii_hexdigit());
        let value = u64::from_str_radix(word, 16).ok().filter(|_| hexadecimal);
        let value =
            value.ok_or_else(|| ValueError::new("is not a checksum of 1 to 8 bytes in hexadecimal"))?;
        match usize::from(*bytes.get_or_insert(word.len() as u8 / 2)) * 2 {
            digits if digits == word.len() => Ok(value),
            digits => {
                Err(ValueError::new(format!("should have {digits} digits, like all checksums of this list")))
            }
        }
    });
    let bytes = bytes.unwrap_or(Checksums::DEFAULT_BYTES);
    let list = Checksums { every, bytes, values: values.unwrap_or_default() };
    if version == Some(2) { Action::Checksums2(list) } else { Action::Checksums(list) }
}

/// A name that is one ordinary file on Linux, macOS and Windows alike.
pub(super) fn file_name(text: &str) -> Read<String> {
    let name = values::name(text)?;
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let reason = if let Some(bad) = name.chars().find(|c| c.is_control() || r#"/\:*?"<>|"#.contains(*c)) {
        format!("it holds {bad:?}")
    } else if name.starts_with('.') || name.ends_with('.') {
        "it begins or ends with a dot".to_owned()
    } else if ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str())
        || port.is_some_and(|number| number.chars().count() == 1 && number.chars().all(char::is_numeric))
    {
        "Windows keeps that name for a device".to_owned()
    } else if name.len() > 200 {
        "it is longer than 200 bytes".to_owned()
    } else {
        return Ok(name);
    };
    Err(ValueError::new(format!("is not a plain file name: {reason}")))
}
