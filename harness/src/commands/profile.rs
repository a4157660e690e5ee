//! `retake profile`: a replay as a benchmark of the game.

mod comparison;
mod tables;
#[cfg(test)]
mod tests;
mod times;
mod turns;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use retake_format::protocol::{Mode, Request};

use self::comparison::Comparison;
use self::times::{Profile, Round};
use super::{GameArgs, SingleReplay};
use crate::error::Error;
use crate::launch::{Ending, Game, Launch, Playback};
use crate::run::UNOPTIMISED_ADVICE;
use crate::status::Status;
use crate::text::{count, show_path};
use crate::verdict::{self, Demands};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The replay
    file: PathBuf,
    /// Take turns with this earlier build of the game, and name the systems that are slower than in it
    #[arg(long, value_name = "EXE")]
    against: Option<PathBuf>,
    /// Play it this many times, and take the least of each time
    #[arg(long, value_name = "N", default_value = "3")]
    rounds: NonZeroUsize,
    /// List every system, however small its share
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    game: GameArgs,
}

/// A build of the game, and what has been measured of it.
struct Build {
    game: Game,
    rounds: Vec<Round>,
    is_unoptimised: bool,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let single = SingleReplay::open(&args.file, &args.game)?;
    let earlier = args.against.as_deref().map(|exe| single.game().other_build(exe).require()).transpose()?;
    let games = [single.game().clone()].into_iter().chain(earlier);
    let mut builds =
        Vec::from_iter(games.map(|game| Build { game, rounds: Vec::new(), is_unoptimised: false }));
    for round in 0..args.rounds.get() {
        play_round(&single, &mut builds, round)?;
    }
    let profiles = builds.iter().map(Build::profile).collect::<Result<Vec<Profile>, Error>>()?;

    let mut text = tables::profile(&profiles[0], single.context(), args.all);
    if let Some((earlier, exe)) = profiles.get(1).zip(args.against) {
        text += &tables::comparison(&Comparison::of(&profiles[0], earlier), &show_path(&exe));
    }
    crate::ci::print_listing(&text);
    for build in builds.iter().filter(|build| build.is_unoptimised) {
        say_aside!("\nnote: {} is not optimised. {UNOPTIMISED_ADVICE}", show_path(&build.game.exe));
    }
    Ok(Status::Success)
}

fn play_round(single: &SingleReplay, builds: &mut [Build], round: usize) -> Result<(), Error> {
    let launches = builds.iter().map(|build| launch(single, &build.game));
    let played = turns::play(launches.collect(), round)?;
    for (number, (build, (times, playback))) in builds.iter_mut().zip(played).enumerate() {
        if !has_passed(single, &playback) {
            if number > 0 && playback.ending != Ending::Interrupted {
                say_aside!("with {}:", show_path(&build.game.exe));
            }
            return Err(single.error(&playback));
        }
        build.rounds.push(times);
        build.is_unoptimised = playback.is_unoptimised;
    }
    Ok(())
}

fn launch<'a>(single: &'a SingleReplay, game: &'a Game) -> Launch<'a> {
    let mut launch = single.launch_in(game, Request { profiling: true, ..single.request(Mode::Test) });
    // It would count the other build's turns.
    launch.timeout = None;
    launch
}

/// The times of a replay that has failed would be of only a part of it.
fn has_passed(single: &SingleReplay, playback: &Playback) -> bool {
    playback.ending != Ending::Interrupted
        && verdict::objections(&Demands::of(&single.loaded.replay, true), playback).is_empty()
}

impl Build {
    fn profile(&self) -> Result<Profile, Error> {
        let profile = Profile::of(&self.rounds).ok_or_else(|| {
            Error::Command("the replay has no frame to time after its first; give it more `frames`".into())
        })?;
        let strays = self.rounds.len() - profile.rounds.len();
        if strays > 0 {
            say_aside!(
                "warning: {} of {} played other frames than the first, and did not count; `retake doctor` looks for the cause",
                count(strays as u64, "round"),
                show_path(&self.game.exe)
            );
        }
        Ok(profile)
    }
}
