//! `retake shrink` and `retake repair`.

use std::{fs, io};

use platformer_fixture::{BUGS, playthrough};

use crate::project::Project;

const THREE_MINUTES: &str = include_str!("../../replays/recorded/three-minutes.xml");

/// Each is tried on three levels.
const CHANGES: [&str; 12] = [
    "speed=1.1",
    "speed=1.25",
    "speed=0.9",
    "speed=0.8",
    "gravity=1.25",
    "gravity=0.75",
    "delay=1.2",
    "delay=0.8",
    "speed=1.2 gravity=1.15",
    "speed=0.9 delay=1.25",
    "speed=1.25 gravity=0.85 delay=0.9",
    "speed=0.85 gravity=1.1 delay=0.85",
];

fn blessed_level(level: u64) -> io::Result<Project> {
    let project = Project::new("platformer", &playthrough(level))?;
    let blessed = project.retake("run --bless", "")?;
    if blessed.has_succeeded { Ok(project) } else { Err(io::Error::other(blessed.printed)) }
}

pub(crate) fn shrink() -> io::Result<()> {
    let paused = THREE_MINUTES
        .replace("</Replay>", r#"<Key frame="9500" key="Q"/><Key frame="9505" key="Escape"/></Replay>"#);
    println!("\nShrinking three minutes of play, for up to two minutes");
    for (fault, replay) in
        [("a pause just after a dash", &*paused), ("the results of four pilots", THREE_MINUTES)]
    {
        let answer =
            Project::new("trapped-arena", replay)?.retake("shrink a.xml --out b.xml --for 110s", "")?;
        let lines = answer
            .printed
            .lines()
            .filter(|line| line.starts_with("wrote") || line.starts_with("the failure"));
        println!("  a panic on {fault}: {:.1} s in all", answer.seconds);
        lines.rev().for_each(|line| println!("    {line}"));
    }
    Ok(())
}

/// The only times that a repair may change here are in the last second, and none of them helps.
pub(crate) fn candidate(rounds: usize) -> io::Result<()> {
    let replay = r#"<Replay><Check tag="Beacon" exists="true" duration="rest"/><Check tag="Beacon" exists="true" duration="59s"/>
        <Key key="W" duration="40"/><Check tag="Beacon" exists="false"/></Replay>"#;
    let project = Project::new("arena", replay)?;
    let seconds = |arguments: &str| Ok::<f64, io::Error>(project.retake(arguments, "")?.seconds);
    println!("\nA variant of the last second of a minute of arena, against playing it whole");
    for _ in 0..rounds {
        let whole = seconds("run --trace off")?;
        let variant = (seconds("repair a.xml --jobs 1 --tries 120")?
            - seconds("repair a.xml --jobs 1 --tries 20")?)
            / 100.0;
        println!("  {:.0} ms against {:.0} ms   x {:.3}", variant * 1e3, whole * 1e3, variant / whole);
    }
    Ok(())
}

pub(crate) fn repair() -> io::Result<()> {
    println!("\nRepairing playthroughs of the platformer, for up to a minute each");
    let (mut broken, mut times) = (0, Vec::new());
    for (level, change) in (1..).zip(CHANGES.into_iter().cycle().take(3 * CHANGES.len())) {
        let project = blessed_level(level)?;
        // Blessing alone mends a replay whose checks still hold.
        if blessed_level(level)?.retake("run --bless --trace off", change)?.has_succeeded {
            continue;
        }
        let answer = project.retake("repair a.xml", change)?;
        let passes = answer.has_succeeded && project.retake("run --trace off", change)?.has_succeeded;
        println!(
            "  level {level:<2} {change:<34} {} in {:.1} s",
            if passes { "repaired" } else { "LEFT" },
            answer.seconds
        );
        broken += 1;
        times.extend(passes.then_some(answer.seconds));
    }
    times.sort_by(f64::total_cmp);
    let [median, longest] =
        [times.len() / 2, times.len().saturating_sub(1)].map(|at| times.get(at).copied().unwrap_or(0.0));
    println!("  {} of {broken} repaired: median {median:.1} s, longest {longest:.1} s", times.len());
    Ok(())
}

pub(crate) fn impossible() -> io::Result<()> {
    let mut hidden = Vec::new();
    for (level, bug) in (1..).zip(BUGS) {
        let project = blessed_level(level)?;
        let answer = project.retake("repair a.xml --for 20s", &format!("bug={bug}"))?;
        let has_changed = fs::read_to_string(project.path().join("a.xml"))? != playthrough(level);
        hidden.extend((answer.has_succeeded || has_changed).then_some(bug));
    }
    println!(
        "\nOf {} bugs that make a level impossible, a repair hides {}: {hidden:?}",
        BUGS.len(),
        hidden.len()
    );
    Ok(())
}
