//! Peers in lockstep, against one game. They play the sample game, which uses no network.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fs, io, thread};

use crate::project::Project;

/// 0 stands for a game by itself.
pub(crate) const COUNTS: [u32; 4] = [0, 1, 2, 16];

fn project(peers: u32, frames: u32) -> io::Result<Project> {
    let each =
        |element: &str| String::from_iter((0..peers).map(|number| format!(r#"<{element}="p{number}"/>"#)));
    let project =
        Project::new("arena", &format!(r#"<Replay frames="{frames}">{}</Replay>"#, each("On peer")))?;
    let suite = project.path().join("suites/bench.xml");
    fs::write(&suite, fs::read_to_string(&suite)?.replace("</Suite>", &(each("Peer name") + "</Suite>")))?;
    Ok(project)
}

fn seconds(project: &Project) -> io::Result<f64> {
    let answer = project.retake("run", "")?;
    if answer.has_succeeded { Ok(answer.seconds) } else { Err(io::Error::other(answer.printed)) }
}

pub(crate) fn start(peers: u32) -> io::Result<f64> {
    seconds(&project(peers, 1)?)
}

/// Without the start.
pub(crate) fn frame(peers: u32) -> io::Result<f64> {
    let frames = 20_000 / peers.max(2);
    Ok((seconds(&project(peers, 1 + frames)?)? - start(peers)?) / f64::from(frames))
}

/// The most that the games hold together, with shared pages counted once. It needs Linux.
pub(crate) fn megabytes(peers: u32) -> io::Result<f64> {
    let of_game = |process: fs::DirEntry| {
        fs::read(process.path().join("cmdline"))
            .ok()
            .filter(|line| line.ends_with(b"\0game\0retake\0arena\0"))?;
        let sizes = fs::read_to_string(process.path().join("smaps_rollup")).ok()?;
        sizes.split("Pss:").nth(1)?.split_whitespace().next()?.parse::<u64>().ok()
    };
    let (project, is_over) = (project(peers, 1000)?, AtomicBool::new(false));
    thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            let mut most = 0;
            while !is_over.load(Ordering::Relaxed) {
                most =
                    most.max(fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(of_game).sum());
                thread::sleep(Duration::from_millis(50));
            }
            most
        });
        let played = seconds(&project);
        is_over.store(true, Ordering::Relaxed);
        played.map(|_| watcher.join().unwrap_or(0) as f64 / 1000.0)
    })
}
