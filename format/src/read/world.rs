//! Dates, locales and time zones.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use super::values::{self, Read, ValueError};
use crate::model::Date;
use crate::suite::Surroundings;

pub(super) fn date(text: &str) -> Read<Date> {
    let time = humantime::parse_rfc3339(text.trim()).ok();
    time.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok()).map(Date).ok_or_else(|| {
        ValueError::new("is not a date")
            .help("write a day from 1970 on, and a time in UTC, like 2026-03-01T12:00:00Z")
    })
}

/// As a browser spells it. The spelling of `LANG` will do too.
pub(super) fn locale(text: &str) -> Read<String> {
    let name = text.trim().trim_end_matches(".UTF-8").trim_end_matches(".utf8");
    let are_letters = |part: &str, counts: &[usize]| {
        counts.contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphabetic())
    };
    let mut parts = name.split(['-', '_']).peekable();
    let language = parts.next().filter(|part| are_letters(part, &[2, 3])).map(str::to_ascii_lowercase);
    let script = parts
        .next_if(|part| are_letters(part, &[4]))
        .map(|part| part[..1].to_ascii_uppercase() + &part[1..].to_ascii_lowercase());
    let is_region = |part: &&str| {
        are_letters(part, &[2]) || part.len() == 3 && part.bytes().all(|byte| byte.is_ascii_digit())
    };
    let region = parts.next_if(is_region).map(str::to_ascii_uppercase);
    let language = language.filter(|_| parts.next().is_none());
    let language = language.ok_or_else(|| {
        ValueError::new("is not a locale").help("write a language and a region, like de-DE")
    })?;
    Ok(Vec::from_iter([language].into_iter().chain(script).chain(region)).join("-"))
}

/// The C library would take a zone that it does not have for UTC, and say nothing.
pub(super) fn time_zone(text: &str) -> Read<String> {
    let name = values::name(text)?;
    let is_word = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_uppercase())
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_+-".contains(&byte))
    };
    let folder = env::var_os("TZDIR").map_or("/usr/share/zoneinfo".into(), PathBuf::from);
    let is_known = match folder.is_dir() {
        true => folder.join(&name).is_file(),
        // Elsewhere only a browser takes it, and has its own.
        false => !cfg!(target_os = "linux"),
    };
    if name == Surroundings::DEFAULT_TIME_ZONE || name.split('/').all(is_word) && is_known {
        return Ok(name);
    }
    Err(ValueError::new("is not a time zone that this machine has").help(advice(&name, &folder)))
}

fn advice(name: &str, folder: &Path) -> String {
    if cfg!(target_os = "linux") && !folder.is_dir() {
        return "install the package tzdata".to_owned();
    }
    let table = fs::read_to_string(folder.join("zone.tab")).unwrap_or_default();
    let zones =
        table.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split('\t').nth(2));
    values::hint(name, zones).unwrap_or_else(|| "write it like Europe/Berlin".to_owned())
}
