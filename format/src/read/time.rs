//! Times, read as exact decimals: `0.1s` at 30 frames a second is 3 frames, never 4.

use std::time::Duration;

use super::values::{COMMA_HELP, Read, ValueError};
use crate::model::MAX_FRAMES;

/// Each unit in milliseconds.
const UNITS: &[(&str, u128)] = &[("ms", 1), ("s", 1_000), ("m", 60_000), ("min", 60_000), ("h", 3_600_000)];

/// `digits / divisor`.
struct Decimal {
    digits: u128,
    divisor: u128,
}

impl Decimal {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let text = text.strip_prefix('+').unwrap_or(text);
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let digits_of = |fraction| whole.chars().chain(str::chars(fraction));
        if digits_of(fraction).next().is_none() || !digits_of(fraction).all(|digit| digit.is_ascii_digit()) {
            return None;
        }
        let fraction = fraction.trim_end_matches('0');
        // A number too large for 128 bits stays too large for every limit.
        let push =
            |sum: u128, digit: char| sum.saturating_mul(10).saturating_add(u128::from(digit as u8 - b'0'));
        (fraction.len() <= 20).then(|| Self {
            digits: digits_of(fraction).fold(0, push),
            divisor: 10_u128.pow(fraction.len() as u32),
        })
    }

    /// `self * factor / 1000`, rounded up.
    fn thousandths(&self, factor: u128) -> Option<u64> {
        self.digits.checked_mul(factor)?.div_ceil(self.divisor * 1_000).try_into().ok()
    }
}

/// A number, and its unit in milliseconds if it has one.
fn split(text: &str, examples: &str) -> Read<(Decimal, Option<u128>)> {
    let text = text.trim();
    let number = text.trim_end_matches(|character: char| character.is_ascii_alphabetic());
    let unit = &text[number.len()..];
    let known = UNITS.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit)).map(|(_, millis)| *millis);
    match Decimal::parse(number) {
        Some(decimal) if known.is_some() || unit.is_empty() => Ok((decimal, known)),
        None if text.contains(',') => Err(ValueError::new("is not a time").help(COMMA_HELP)),
        None if text.starts_with('-') => Err(ValueError::new("is negative")),
        _ => Err(ValueError::new("is not a time").help(format!("write {examples}"))),
    }
}

pub(super) fn frames(text: &str, fps: u32) -> Read<u64> {
    let frames = match split(text, "whole frames (90), or a number with ms, s, min or h (1.5s)")? {
        (decimal, Some(millis)) => decimal.thousandths(millis * u128::from(fps)),
        (_, None) if text.contains('.') => {
            return Err(ValueError::new("is not a whole number of frames")
                .help(format!("for seconds, write {}s", super::values::brief(text.trim()))));
        }
        (decimal, None) => decimal.digits.try_into().ok(),
    };
    frames.filter(|frames| *frames <= MAX_FRAMES).ok_or_else(|| {
        ValueError::new(format!("is past the limit of {} million frames", MAX_FRAMES / 1_000_000))
    })
}

pub(super) fn wall_time(text: &str) -> Read<Duration> {
    let examples = "a number with ms, s, min or h, such as 30s";
    let (decimal, millis) = split(text, examples)?;
    let millis = millis.ok_or_else(|| ValueError::new("has no unit").help(format!("write {examples}")))?;
    match decimal.thousandths(millis * 1_000_000_000) {
        Some(0) => Err(ValueError::new("is no time at all")),
        Some(nanos) => Ok(Duration::from_nanos(nanos)),
        None => Err(ValueError::new("is too long")),
    }
}

/// A game catches up with a longer time step by running its fixed steps for minutes on end.
pub(crate) const LONGEST_STEP: Duration = Duration::from_secs(86_400);

/// A time step in seconds, rounded up to a nanosecond.
pub(super) fn step(text: &str) -> Read<Duration> {
    let examples = "seconds in decimals, such as 0.25";
    let (decimal, millis) = split(text, examples)?;
    let nanos = decimal.thousandths(millis.unwrap_or(1_000) * 1_000_000_000);
    nanos
        .map(Duration::from_nanos)
        .filter(|step| *step <= LONGEST_STEP)
        .ok_or_else(|| ValueError::new("is more than a day"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_exact_and_rounded_up() {
        for (text, fps, expected) in [
            ("90", 60, 90),
            (" 1.5 S ", 60, 90),
            ("0.1s", 30, 3),
            ("1.1s", 100, 110),
            ("250ms", 60, 15),
            ("1ms", 60, 1),
            (".5s", 61, 31),
            ("2min", 60, 7200),
            ("0s", 60, 0),
        ] {
            assert_eq!(frames(text, fps).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn what_is_no_time_is_refused() {
        let huge = "9".repeat(60);
        for text in [
            "",
            "s",
            ".",
            "1,5s",
            "1.5",
            "1.000",
            "-1",
            "1e3",
            "2 sec",
            "100000001",
            &huge,
            &format!("{huge}h"),
        ] {
            assert!(frames(text, 60).is_err(), "{text}");
        }
    }

    #[test]
    fn steps_and_wall_times_keep_nanoseconds() {
        assert_eq!(step("0.016666667").unwrap(), Duration::from_nanos(16_666_667));
        assert_eq!(wall_time("1.5m").unwrap(), Duration::from_secs(90));
        assert_eq!(wall_time("30").unwrap_err().problem, "has no unit");
    }
}
