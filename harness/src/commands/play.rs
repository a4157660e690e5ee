//! `retake play`.

use std::path::PathBuf;

use retake_format::protocol::{Failure, Mode, Problem, Report};

use super::{GameArgs, SingleReplay};
use crate::error::Error;
use crate::launch::Ending;
use crate::outcome::Fault;
use crate::report;
use crate::status::Status;
use crate::text::sanitize;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The replay
    file: PathBuf,
    /// Run the frames before this one without drawing them
    #[arg(long, value_name = "FRAME", default_value_t = 0)]
    skip_to: u64,
    /// 1 is real time
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = parse_speed)]
    speed: f64,
    #[command(flatten)]
    game: GameArgs,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let single = SingleReplay::open(&args.file, &args.game)?;
    let mut status = Status::Success;
    let mut tell = |failure: &Failure| {
        // Closing the window is how one stops watching.
        if !matches!(failure.problem, Problem::QuitEarly { code: 0 }) {
            let fault = Fault::of_failure(single.context(), failure, None);
            say!("{}\n", report::fault_text(&fault, report::colour_wanted()));
            status = Status::Failure;
        }
    };
    let request = single.request(Mode::Play { skip_to: args.skip_to, speed: args.speed });
    let playback = single.launch(request).play_with(|report| match report {
        Report::Failure(failure) => tell(failure),
        Report::Finished(summary) => summary.failures.iter().for_each(&mut tell),
        _ => {}
    })?;
    let expects_exit = playback.summary.as_ref().is_some_and(|summary| summary.exit.is_some());
    let has_quit = matches!(playback.ending, Ending::Exited(exit) if exit.success() || (expects_exit && crate::platform::chosen_code(exit).is_some()));
    if playback.connected && has_quit && playback.panic.is_none() {
        // Failures were printed as they came, and a hint may come later.
        for hint in playback.hints.iter().filter(|_| status == Status::Failure) {
            hint.lines().enumerate().for_each(|(index, line)| {
                say!("{} {}", if index == 0 { "help:" } else { "     " }, sanitize(line));
            });
        }
        Ok(status)
    } else {
        Err(single.error(&playback))
    }
}

fn parse_speed(text: &str) -> Result<f64, &'static str> {
    let speed = text.trim_end_matches('x').parse().ok();
    speed
        .filter(|speed| (0.001..=1000.0).contains(speed))
        .ok_or("expected a number from 0.001 to 1000, such as 0.5 or 4")
}
