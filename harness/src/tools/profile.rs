//! `retake profile`: a replay as a benchmark of the game.

mod comparison;
mod tables;
#[cfg(test)]
mod tests;
mod times;
mod turns;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use retake_protocol::Job;

use self::comparison::Comparison;
use self::times::{Profile, Round};
use super::Emit;
use crate::base::text::show_path;
use crate::game::{Game, Launch};
use crate::judge::verdict::Verdict;
use crate::tools::Error;
use crate::tools::opened::{GameOptions, OpenReplay};

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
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
    game: GameOptions,
}

/// A build of the game, and what has been measured of it.
struct Build {
    game: Game,
    rounds: Vec<Round>,
    is_unoptimised: bool,
}

/// Something about the build with this executable.
pub(crate) enum ProfileEvent {
    /// The error that follows is of this one, which is not the game's own.
    Failed(PathBuf),
    /// So many rounds played other frames than the first, and did not count.
    Strayed(PathBuf, usize),
}

pub(crate) struct Measured {
    pub(crate) tables: String,
    pub(crate) unoptimised: Vec<PathBuf>,
}

pub(crate) fn run(options: Options, emit: Emit<'_, ProfileEvent>) -> Result<Measured, Error> {
    let opened = OpenReplay::open(&options.file, &options.game)?;
    if opened.loaded.replay.has_peers() {
        return Err(Error::Unsuitable(format!(
            "cannot profile {}: it has peers, and a profile is of one game",
            opened.case.name
        )));
    }
    let earlier =
        options.against.as_deref().map(|exe| opened.game().other_build(exe).require()).transpose()?;
    let games = [opened.game().clone()].into_iter().chain(earlier);
    let mut builds =
        Vec::from_iter(games.map(|game| Build { game, rounds: Vec::new(), is_unoptimised: false }));
    for round in 0..options.rounds.get() {
        play_round(&opened, &mut builds, round, emit)?;
    }
    let profiles = builds.iter().map(|build| build.profile(emit)).collect::<Result<Vec<Profile>, Error>>()?;

    let mut text = tables::profile(&profiles[0], opened.context(), options.all);
    if let Some((earlier, exe)) = profiles.get(1).zip(options.against) {
        text += &tables::comparison(&Comparison::of(&profiles[0], earlier), &show_path(&exe));
    }
    let unoptimised = builds.into_iter().filter(|build| build.is_unoptimised).map(|build| build.game.exe);
    Ok(Measured { tables: text, unoptimised: unoptimised.collect() })
}

fn play_round(
    opened: &OpenReplay,
    builds: &mut [Build],
    round: usize,
    emit: Emit<'_, ProfileEvent>,
) -> Result<(), Error> {
    let launches = builds.iter().map(|build| launch(opened, &build.game));
    let played = turns::play(launches.collect(), round)?;
    for (number, (build, (times, playback))) in builds.iter_mut().zip(played).enumerate() {
        // The times of a replay that has failed would be of only a part of it.
        if !Verdict::without_goldens(&playback).has_passed() {
            if number > 0 && !playback.was_cancelled() {
                emit(ProfileEvent::Failed(build.game.exe.clone()));
            }
            return Err(opened.error(&playback));
        }
        build.rounds.push(times);
        build.is_unoptimised = playback.is_unoptimised;
    }
    Ok(())
}

fn launch(opened: &OpenReplay, game: &Game) -> Launch {
    let mut launch = opened.launch_in(game, &opened.loaded.replay, Job::Profile);
    // It would count the other build's turns.
    launch.timeout = None;
    launch
}

impl Build {
    fn profile(&self, emit: Emit<'_, ProfileEvent>) -> Result<Profile, Error> {
        let profile = Profile::of(&self.rounds).ok_or_else(|| {
            Error::Other("the replay has no frame to time after its first; give it more `frames`".into())
        })?;
        let strays = self.rounds.len() - profile.rounds.len();
        if strays > 0 {
            emit(ProfileEvent::Strayed(self.game.exe.clone(), strays));
        }
        Ok(profile)
    }
}
