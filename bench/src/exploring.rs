//! `retake explore`, on the dungeon and the games of its arcade.

use std::{fs, io};

use dungeon_fixture::{ARCADE, BUGS, CONTROLS, Cabinet, RULES};

use crate::project::Project;

const SEEDS: std::ops::RangeInclusive<u64> = 1..=5;
/// Shrinking comes after the time that is measured, so it is kept short.
const COMMAND: &str = "explore a.xml --always rules.xml --jobs 2 --hang-after 2s --shrink-for 200ms";
/// About as many as two jobs play of a Bevy game in a minute, with the faster profile.
const ARCADE_FRAMES: u64 = 100_000;

/// What one exploration has found.
struct Haul {
    /// The planted bugs that have been written as replays, each with the seconds and the frames until it was met.
    found: Vec<(&'static str, u64, u64)>,
    /// All faults, flaky ones too.
    reported: usize,
    frames: u64,
}

fn numbers(line: &str) -> Vec<u64> {
    line.split(' ').filter_map(|word| word.parse().ok()).collect()
}

/// The seconds and the frames until the fault with these words was met.
fn met_after(printed: &str, words: &str) -> Option<(u64, u64)> {
    let met = numbers(printed.lines().find(|line| line.contains(": met ") && line.contains(words))?);
    Some((*met.first()?, *met.get(1)?))
}

fn explore(limit: &str, seed: u64, bugs: &str) -> io::Result<Haul> {
    let project = Project::new("dungeon", CONTROLS)?;
    fs::write(project.path().join("rules.xml"), RULES)?;
    let answer = project.retake(&format!("{COMMAND} --seed {seed} {limit}"), bugs)?;
    let page = fs::read_to_string(project.path().join("explored/index.html"))?.replace("&quot;", "\"");
    let proved = Vec::from_iter(
        page.split("<article class=\"proved\">").skip(1).filter_map(|it| it.split_once("</h3>")),
    );
    let found = BUGS
        .iter()
        .filter(|(_, words)| proved.iter().any(|(headline, _)| headline.contains(words)))
        .filter_map(|(bug, words)| {
            met_after(&answer.printed, words).map(|(seconds, frames)| (*bug, seconds, frames))
        });
    let total = answer
        .printed
        .lines()
        .find(|line| line.starts_with("explored "))
        .and_then(|line| numbers(line).first().copied());
    let frames = total.ok_or_else(|| io::Error::other(answer.printed.clone()))?;
    Ok(Haul { found: found.collect(), reported: page.matches("<article").count(), frames })
}

pub(crate) fn planted() -> io::Result<()> {
    println!(
        "\nExploring the dungeon with {} bugs for two minutes, against as many frames of random input",
        BUGS.len()
    );
    let bugs = BUGS.map(|(bug, _)| bug).join(" ");
    for seed in SEEDS {
        let explored = explore("--for 2min", seed, &bugs)?;
        let random = explore(&format!("--random --frames {}", explored.frames), seed, &bugs)?;
        let (_, seconds, frames) =
            explored.found.iter().copied().max_by_key(|(.., frames)| *frames).unwrap_or_default();
        let missed =
            BUGS.iter().map(|(bug, _)| *bug).filter(|bug| explored.found.iter().all(|it| it.0 != *bug));
        println!(
            "  seed {seed}: {} found in {} frames, the last after {seconds} s and {frames} frames; {} reported; missed {:?}",
            explored.found.len(),
            explored.frames,
            explored.reported,
            Vec::from_iter(missed),
        );
        println!(
            "          random finds {}: {:?}",
            random.found.len(),
            Vec::from_iter(random.found.iter().map(|it| it.0))
        );
    }
    ARCADE.iter().try_for_each(arcade)
}

/// It counts frames and has one job, so its figures are the same on any machine.
fn arcade(&Cabinet { name, controls, bugs, .. }: &Cabinet) -> io::Result<()> {
    println!("\nExploring the {name} for {ARCADE_FRAMES} frames: the frames until each bug is met, by seed");
    let explore = |seed: u64| {
        let command =
            format!("explore a.xml --jobs 1 --shrink-for 200ms --frames {ARCADE_FRAMES} --seed {seed}");
        Project::new("dungeon", controls)?.retake(&command, &format!("game={name} {}", bugs.join(" ")))
    };
    let answers = SEEDS.map(explore).collect::<io::Result<Vec<_>>>()?;
    for bug in bugs {
        let met = answers.iter().map(|answer| met_after(&answer.printed, &format!("the {bug} bug")));
        let frames = met.map(|met| met.map_or("missed".to_owned(), |(_, frames)| frames.to_string()));
        println!("  {bug}: {}", Vec::from_iter(frames).join(", "));
    }
    Ok(())
}

pub(crate) fn clean() -> io::Result<()> {
    println!("\nExploring the dungeon with no bug for two minutes");
    for seed in SEEDS {
        let Haul { reported, frames, .. } = explore("--for 2min", seed, "")?;
        println!("  seed {seed}: {reported} reported in {frames} frames");
    }
    Ok(())
}
