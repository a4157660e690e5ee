//! A profile, as text.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use retake_protocol::Work;

use super::comparison::{Change, Comparison};
use super::times::{Frame, Profile};
use crate::base::text::{count, sanitize};
use crate::judge::outcome::TestContext;

/// Work with a smaller part of the frame is summed up, unless all is asked for.
const LEAST_LISTED: f64 = 0.01;

pub(super) fn profile(profile: &Profile, context: TestContext<'_>, lists_all: bool) -> String {
    let (average, times) = (profile.average_frame(), &profile.frame_times);
    let mut text = format!(
        "{}: {} after the start, the least times of {}\n\
         A frame takes {} on average. Half take at most {}, and 99% at most {}.\n",
        sanitize(&context.case.name),
        count(times.len() as u64, "frame"),
        count(profile.rounds.len() as u64, "round"),
        time(average),
        time(times[times.len().div_ceil(2) - 1] as f64),
        time(times[(times.len() * 99).div_ceil(100) - 1] as f64),
    );
    let least = if lists_all { 0.0 } else { average * LEAST_LISTED };
    let by_system = profile.shares.iter().map(|(work, share)| (title(work), *share));
    text += &shares("By system", by_system.collect(), average, least);

    let mut by_crate = BTreeMap::<String, f64>::new();
    for (work, share) in &profile.shares {
        *by_crate.entry(owner(work)).or_default() += share;
    }
    if by_crate.len() < profile.shares.len() {
        text += &shares("By crate", by_crate.into_iter().collect(), average, least);
    }

    text += "\nThe slowest frames\n";
    text.extend(profile.slowest.iter().map(|slow| frame(slow, &context.moment(slow.number))));
    text += "\nThe start, which is not counted above\n";
    text.extend(
        profile.starts.iter().map(|slow| frame(slow, &format!("start-up and frame {}", slow.number))),
    );
    text
}

fn shares(heading: &str, mut rows: Vec<(String, f64)>, whole: f64, least: f64) -> String {
    rows.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let listed = rows.partition_point(|(_, share)| *share >= least);
    if rows.len() > listed + 1 {
        let rest = rows.split_off(listed);
        rows.push((
            format!("{} more, which --all lists", rest.len()),
            rest.iter().map(|(_, share)| share).sum(),
        ));
    }
    let row = |(name, share): (String, f64)| {
        format!("{:>7.1}% {:>9}  {name}\n", 100.0 * share / whole, time(share))
    };
    format!("\n{heading}, in the average frame\n{}", String::from_iter(rows.into_iter().map(row)))
}

fn frame(frame: &Frame, name: &str) -> String {
    // Only what explains it.
    let longest =
        frame.longest.iter().enumerate().filter(|(index, (_, time))| *index == 0 || time * 10 >= frame.time);
    let lines = longest.map(|(_, (work, part))| format!("{:>18}  {}\n", time(*part as f64), title(work)));
    format!("  {name}: {}\n{}", time(frame.time as f64), String::from_iter(lines))
}

pub(super) fn comparison(comparison: &Comparison, earlier: &str) -> String {
    let Comparison { frame, frames: [before, now], slower, faster } = comparison;
    let mut text = format!("\nAgainst {earlier}\n{}  the average frame\n", change(frame));
    if before != now {
        text += &format!(
            "That build played {before} frames and this one {now}, so they did not do the same work.\n"
        );
    }
    for (heading, changes) in [("Slower", slower), ("Faster", faster)] {
        if !changes.is_empty() {
            text += &format!("\n{heading}\n");
            text.extend(changes.iter().map(|(work, times)| format!("{}  {}\n", change(times), title(work))));
        }
    }
    if slower.is_empty() {
        text += "\nNo system got slower.\n";
    }
    text
}

fn change(&Change { before, now }: &Change) -> String {
    let ratio = match (before > 0.0, now > 0.0) {
        (true, true) => format!("x {:.2}", now / before),
        (true, false) => "gone".to_owned(),
        (false, _) => "new".to_owned(),
    };
    format!("{:>10} to {:>9} {ratio:>9}", time(before), time(now))
}

fn time(nanoseconds: f64) -> String {
    match nanoseconds {
        ..1e6 => format!("{:.1} µs", nanoseconds / 1e3),
        ..1e9 => format!("{:.2} ms", nanoseconds / 1e6),
        _ => format!("{:.2} s", nanoseconds / 1e9),
    }
}

pub(super) fn title(work: &Work) -> String {
    match work {
        Work::Game => "the game's loop".to_owned(),
        Work::Replay => "Retake's own work".to_owned(),
        Work::Tasks => "background tasks".to_owned(),
        Work::Renderer => "the renderer, or what stands in for it".to_owned(),
        Work::Schedule(schedule) => format!("commands and run conditions ({})", sanitize(schedule)),
        Work::System { schedule, name } => sanitize(&format!("{} ({schedule})", short_name(name))),
    }
}

/// Without the paths of its type parameters.
fn short_name(name: &str) -> String {
    static PATH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([<,(&\[] ?)(\w+::)+").expect("it is valid"));
    PATH.replace_all(name, "$1").into_owned()
}

/// The crate of a system.
pub(super) fn owner(work: &Work) -> String {
    match work {
        Work::System { name, .. } => {
            // A system that is piped or mapped has more before its path.
            let before_path = name.split_once("::").map_or(name.as_str(), |(before, _)| before);
            sanitize(
                before_path
                    .rsplit(|character: char| !character.is_alphanumeric() && character != '_')
                    .next()
                    .unwrap_or(name),
            )
        }
        Work::Schedule(_) => "commands and run conditions".to_owned(),
        other => title(other),
    }
}
