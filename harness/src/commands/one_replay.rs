//! What the commands that play a single replay share.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use retake_format::protocol::{Mode, Request};
use retake_format::source::LoadedReplay;

use crate::discover::{self, SuiteFile};
use crate::error::Error;
use crate::launch::{self, Ending, Game, Launch, Played};
use crate::outcome::words::path_argument;
use crate::outcome::{Case, Fault, FaultKind, Outcome, Output, Scene};
use crate::project::{Folders, GameChoice};
use crate::{paths, report, run, verdict};

/// How to start the game for one replay.
#[derive(Clone, Debug, clap::Args)]
pub(crate) struct GameArgs {
    /// Start the game as this suite does [default: the project's suite that takes the replay]
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    /// How long the game may take to reach its hooks [default: 10s]
    #[arg(long, env = "RETAKE_CONNECT_TIMEOUT", value_name = "TIME", value_parser = retake_format::parse_wall_time)]
    connect_timeout: Option<Duration>,
    #[command(flatten)]
    choice: GameChoice,
}

/// A replay, with the game and the settings that its test would have.
pub(crate) struct OneReplay {
    pub(crate) loaded: LoadedReplay,
    /// Names it in messages.
    pub(crate) case: Case,
    suite: Arc<SuiteFile>,
    game: Game,
    connect_timeout: Option<Duration>,
    _turn: Option<File>,
}

impl OneReplay {
    /// Reads the file, and only then builds the game.
    pub(crate) fn open(file: &Path, args: &GameArgs) -> Result<Self, Error> {
        let path = paths::absolute(file);
        if !path.exists() {
            return Err(Error::NoSuchPath(path));
        }
        Self::of(retake_format::load_replay(&path).map_err(Error::Invalid)?, &path, args)
    }

    /// For a replay that is, or will be, kept in `file`.
    pub(crate) fn of(loaded: LoadedReplay, file: &Path, args: &GameArgs) -> Result<Self, Error> {
        let path = paths::absolute(file);
        let suite = discover::suite_for(&path, args.suite.as_deref(), &Folders::around_here(&args.choice))?;
        let default_game = args.choice.locate(suite.settings.game.is_none())?;
        let game = default_game.for_suite(&suite.settings).require()?;

        let name = path_argument(&path);
        let mut game_options = args.choice.words();
        let rerun = [vec!["retake".into(), "run".into(), name.clone()], game_options.clone()].concat();
        game_options
            .extend(args.suite.iter().flat_map(|suite| ["--suite".into(), suite.to_string_lossy().into()]));
        let case = Case { name, path, rerun, game_options };
        let _turn = run::take_turn(&default_game, &suite.settings)?;
        Ok(Self { loaded, case, suite, game, connect_timeout: args.connect_timeout, _turn })
    }

    pub(crate) fn scene(&self) -> Scene<'_> {
        Scene { case: &self.case, loaded: &self.loaded }
    }

    pub(crate) fn order(&self, mode: Mode) -> Request {
        launch::order(&self.loaded.replay, &self.suite.settings, mode)
    }

    pub(crate) fn launch(&self, order: Request) -> Launch<'_> {
        let mut launch = Launch::new(&self.game, &self.suite.settings, order);
        launch.connect_timeout = self.connect_timeout.unwrap_or(launch.connect_timeout);
        launch
    }

    /// Words why the game did not give what it was asked for.
    pub(crate) fn trouble(&self, played: &Played) -> Error {
        if played.ending == Ending::Interrupted {
            return Error::Interrupted;
        }
        let mut outcome = Outcome::begin(&self.case);
        outcome.faults = match verdict::mishap(played) {
            Some(mishap) => vec![Fault::of_mishap(self.scene(), mishap)],
            None => verdict::failures(played)
                .map(|failure| Fault::of_failure(self.scene(), failure, None))
                .collect(),
        };
        if outcome.faults.is_empty() {
            outcome
                .faults
                .push(Fault::new(FaultKind::Crash, "the game ended without giving what it was asked for"));
        }
        outcome.output = Output::of_file(&played.output());
        Error::Game(report::failure_text(&outcome, report::colour_wanted()))
    }
}
