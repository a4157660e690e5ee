//! Reading single values: numbers, words, lists and names.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::keys::KeyCode;
use crate::model::{Level, VERSION};
use crate::suggest::nearest;

/// What is wrong with a value. `problem` continues a sentence that begins with the value.
#[derive(Debug)]
pub(super) struct ValueError {
    pub(super) problem: String,
    pub(super) help: Option<String>,
}

pub(super) type Read<T> = Result<T, ValueError>;

impl ValueError {
    pub(super) fn new(problem: impl Into<String>) -> Self {
        Self { problem: problem.into(), help: None }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// The nearest of the valid words, or else all of them if they are few.
pub(super) fn hint<'a>(word: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let valid: Vec<&str> = valid.into_iter().collect();
    match nearest(word.trim(), valid.iter().copied(), 1).first() {
        Some(near) => Some(format!("did you mean `{near}`?")),
        None => (1..=40).contains(&valid.len()).then(|| format!("the choices are {}", valid.join(", "))),
    }
}

/// Cuts what a message quotes from a file.
pub(super) fn brief(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub(super) const COMMA_HELP: &str = "write decimals with a point, and no separator between thousands";

fn not_a_number(text: &str, kind: &str) -> ValueError {
    ValueError { problem: format!("is not {kind}"), help: text.contains(',').then(|| COMMA_HELP.to_owned()) }
}

pub(super) fn whole<T>(text: &str, range: RangeInclusive<T>) -> Read<T>
where
    T: TryFrom<i128> + PartialOrd + Display,
{
    let text = text.trim();
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(not_a_number(text, "a whole number"));
    }
    let number = text.parse::<i128>().ok().and_then(|number| T::try_from(number).ok());
    number.filter(|number| range.contains(number)).ok_or_else(|| outside(&range))
}

fn outside<T: Display>(range: &RangeInclusive<T>) -> ValueError {
    ValueError::new(format!("is not between {} and {}", range.start(), range.end()))
}

pub(super) fn any_u64(text: &str) -> Read<u64> {
    whole(text, 0..=u64::MAX)
}

/// A finite number.
pub(super) fn number<T: FromStr + Into<f64> + Copy>(text: &str) -> Read<T> {
    match text.trim().parse::<T>() {
        Ok(number) if number.into().is_finite() => Ok(number),
        Ok(_) => Err(ValueError::new("is not a finite number")),
        Err(_) => Err(not_a_number(text, "a number")),
    }
}

pub(super) fn number_in<T>(text: &str, range: RangeInclusive<T>) -> Read<T>
where
    T: FromStr + Into<f64> + Copy + PartialOrd + Display,
{
    Some(number(text)?).filter(|number| range.contains(number)).ok_or_else(|| outside(&range))
}

pub(super) fn numbers<const N: usize>(text: &str, example: &str) -> Read<[f32; N]> {
    let all = text.split(',').map(number).collect::<Read<Vec<f32>>>().ok();
    all.and_then(|all| all.try_into().ok()).ok_or_else(|| {
        ValueError::new(format!("is not {N} numbers")).help(format!("write it like {example}"))
    })
}

/// Far above any screen, yet it keeps a size in physical pixels within 32 bits.
pub(crate) const LARGEST_SIDE: f32 = 65_536.0;
pub(crate) const SCALES: RangeInclusive<f32> = 0.01..=100.0;

pub(super) fn size(text: &str) -> Read<[f32; 2]> {
    let side = |text| number(text).ok().filter(|side: &f32| *side > 0.0 && *side <= LARGEST_SIDE);
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or_else(|| {
            ValueError::new("is not a size")
                .help(format!("write it like 1280x720, with sides up to {LARGEST_SIDE}"))
        })
}

pub(super) fn scale(text: &str) -> Read<f32> {
    number_in(text, SCALES)
}

pub(super) fn choice<T: Copy>(text: &str, choices: &[(&str, T)], what: &str) -> Read<T> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    found.map(|(_, value)| *value).ok_or_else(|| ValueError {
        problem: format!("is not {what}"),
        help: hint(text, choices.iter().map(|(name, _)| *name)),
    })
}

pub(super) fn flag(text: &str) -> Read<bool> {
    choice(text, &[("true", true), ("false", false)], "true or false")
}

pub(super) fn level(text: &str) -> Read<Level> {
    let levels = [Level::Trace, Level::Debug, Level::Info, Level::Warn, Level::Error];
    choice(text, &levels.map(|level| (level.name(), level)), "a log level")
}

pub(super) fn chord(text: &str) -> Read<Vec<KeyCode>> {
    let mut keys = Vec::new();
    for word in text.split('+') {
        let key = KeyCode::parse(word).ok_or_else(|| ValueError {
            problem: match word == text || word.trim().is_empty() {
                true => "is not a key".to_owned(),
                false => format!("names `{}`, which is not a key", brief(word.trim())),
            },
            help: hint(word, KeyCode::words()).filter(|_| word.trim().chars().count() > 1).or_else(|| {
                Some(
                    "name a key of a US keyboard, as in A, Space or Shift+Equal; for text, use <Type>"
                        .to_owned(),
                )
            }),
        })?;
        if keys.contains(&key) {
            return Err(ValueError::new(format!("names `{}` twice", word.trim())));
        }
        keys.push(key);
    }
    Ok(keys)
}

/// Text that must say something. Spaces around it do not count.
pub(super) fn name(text: &str) -> Read<String> {
    filled(text.trim())
}

/// Text in which every character counts.
pub(super) fn filled(text: &str) -> Read<String> {
    if text.is_empty() { Err(ValueError::new("is empty")) } else { Ok(text.to_owned()) }
}

/// Names separated by commas. A comma inside a type's brackets separates nothing.
pub(super) fn list(text: &str) -> Read<Vec<String>> {
    let mut depth = 0_usize;
    let separates = |character| {
        match character {
            '<' | '(' | '[' => depth += 1,
            '>' | ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == ',' && depth == 0
    };
    name(text)?;
    text.split(separates).map(|item| name(item).map_err(|_| ValueError::new("has an empty item"))).collect()
}

/// A path, with either kind of slash, so that a file written on Windows works everywhere.
pub(super) fn path(text: &str) -> Read<String> {
    Ok(name(text)?.replace('\\', "/"))
}

pub(super) fn pattern(text: &str) -> Read<String> {
    match regex::Regex::new(text) {
        Ok(_) => filled(text),
        Err(error) => {
            // The lines above the last repeat the pattern.
            let reason = error.to_string().lines().last().unwrap_or_default().replace("error: ", "");
            Err(ValueError::new(format!("is not a regular expression: {reason}")))
        }
    }
}

pub(super) fn version(text: &str) -> Read<()> {
    // People copy the `1.0` of the XML declaration.
    match whole(text.trim().strip_suffix(".0").unwrap_or(text), 1..=u64::MAX)? {
        known if known <= u64::from(VERSION) => Ok(()),
        _ => Err(ValueError::new(format!("is newer than this Retake, which reads up to version {VERSION}"))
            .help("update Retake")),
    }
}
