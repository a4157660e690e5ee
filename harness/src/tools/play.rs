//! `retake play`.

use std::path::PathBuf;

use retake_protocol::{Failure, Job, Problem, Report};

use super::Emit;
use crate::game::GameEvent;
use crate::judge::outcome::Fault;
use crate::judge::verdict::{Cause, Verdict};
use crate::tools::Error;
use crate::tools::opened::{GameOptions, OpenReplay};

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// The replay
    file: PathBuf,
    /// Run the frames before this one without drawing them
    #[arg(long, value_name = "FRAME", default_value_t = 0)]
    skip_to: u64,
    /// 1 is real time
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = parse_speed)]
    speed: f64,
    #[command(flatten)]
    game: GameOptions,
}

pub(crate) enum PlayEvent {
    Output(Vec<u8>),
    Failed(Box<Fault>),
}

pub(crate) struct Shown {
    pub(crate) has_passed: bool,
    /// The hooks' advice, which may come later than the failures that it is for.
    pub(crate) hints: Vec<String>,
}

pub(crate) fn run(options: Options, emit: Emit<'_, PlayEvent>) -> Result<Shown, Error> {
    let opened = OpenReplay::open(&options.file, &options.game)?;
    // Closing the window is how one stops watching.
    let is_closing = |failure: &Failure| matches!(failure.problem, Problem::QuitEarly { code: 0 });
    let tell = |failure: &Failure| {
        if !is_closing(failure) {
            emit(PlayEvent::Failed(Box::new(Fault::of_failure(opened.context(), failure, None))));
        }
    };
    let (game, mut told) =
        (opened.launch(Job::Play { skip_to: options.skip_to, speed: options.speed }).start()?, 0);
    let playback = game.finish_with(|event| match event {
        GameEvent::Output(text) => emit(PlayEvent::Output(text)),
        GameEvent::Report(Report::Failure(failure)) => {
            told += 1;
            tell(&failure);
        }
        _ => {}
    })?;
    if playback.was_cancelled() {
        return Err(Error::INTERRUPTED);
    }
    let mut has_passed = true;
    for (index, cause) in Verdict::without_goldens(&playback).causes().iter().enumerate() {
        match cause {
            Cause::Event(failure) => {
                has_passed &= is_closing(failure);
                if index >= told {
                    tell(failure);
                }
            }
            Cause::Process(failure) if failure.exit_status().is_some_and(|status| status.success()) => {}
            _ => return Err(opened.error(&playback)),
        }
    }
    Ok(Shown { has_passed, hints: playback.hints })
}

fn parse_speed(text: &str) -> Result<f64, &'static str> {
    let speed = text.trim_end_matches('x').parse().ok();
    speed
        .filter(|speed| (0.001..=1000.0).contains(speed))
        .ok_or("expected a number from 0.001 to 1000, such as 0.5 or 4")
}
