//! What the commands that play a single replay share.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use retake_format::model::Replay;
use retake_format::protocol::{Mode, Request};
use retake_format::source::LoadedReplay;

use crate::discover::{self, Dependants, DiscoverError, Discovery, SuiteFile, Test};
use crate::error::Error;
use crate::launch::{self, Ending, Game, Launch, Playback, lock_if_serial};
use crate::outcome::{Case, Fault, FaultKind, Outcome, TestContext};
use crate::project::{Folders, GameChoice};
use crate::proof::Prover;
use crate::text::path_argument;
use crate::{paths, report, verdict};

/// How to start the game for one replay.
#[derive(Clone, Debug, clap::Args)]
pub(crate) struct GameArgs {
    /// Start the game as this suite does [default: the project's suite that takes the replay]
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    /// How long the game may take to reach its hooks [default: 60s]
    #[arg(long, env = "RETAKE_CONNECT_TIMEOUT", value_name = "TIME", value_parser = retake_format::parse_wall_time)]
    connect_timeout: Option<Duration>,
    #[command(flatten)]
    choice: GameChoice,
}

impl GameArgs {
    /// The tests at these paths whose replays are wanted. The game is built only if there is one.
    pub(crate) fn open_all(
        &self,
        paths: &[PathBuf],
        purpose: Purpose,
        is_wanted: impl Fn(&Replay) -> bool,
    ) -> Result<Vec<SingleReplay>, Error> {
        let folders = Folders::around_here(&self.choice);
        let found = match &self.suite {
            Some(suite) if !paths.is_empty() => Discovery::under_suite(&folders, paths, suite)?,
            suite => Discovery::search(&folders, suite.as_ref().map_or(paths, std::slice::from_ref))?,
        };
        let mut wanted = Vec::new();
        for test in found.require_tests()?.tests {
            let loaded = test.load().map_err(Error::Invalid)?;
            wanted.extend(is_wanted(&loaded.replay).then_some((test, loaded)));
        }
        let setting = self.setting(folders, &Vec::from_iter(wanted.iter().map(|(test, _)| test)), purpose)?;
        wanted.into_iter().map(|(test, loaded)| SingleReplay::new(loaded, test, &setting, self)).collect()
    }

    fn setting(&self, folders: Folders, tests: &[&Test], purpose: Purpose) -> Result<Arc<Setting>, Error> {
        let dependants = Dependants::new(folders);
        let is_needed = |test: &&Test| {
            test.needs_default_game()
                || purpose == Purpose::Change && dependants.need_default_game(&test.path)
        };
        let default_game = self.choice.locate(tests.iter().any(is_needed))?;
        let serial = tests.iter().find(|test| test.suite.settings.serial);
        let serial_lock =
            serial.map(|test| lock_if_serial(&default_game, &test.suite.settings)).transpose()?.flatten();
        Ok(Arc::new(Setting { default_game, dependants, serial_lock, connect_timeout: self.connect_timeout }))
    }
}

/// What a command opens replays for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Play,
    /// They are proved in their other suites too, which may need another game.
    Change,
}

/// What the replays of one command share.
struct Setting {
    default_game: Game,
    dependants: Dependants,
    serial_lock: Option<File>,
    connect_timeout: Option<Duration>,
}

/// A replay, with the game and the settings that its test would have.
pub(crate) struct SingleReplay {
    pub(crate) loaded: LoadedReplay,
    /// Names it in messages.
    pub(crate) case: Case,
    suite: Arc<SuiteFile>,
    game: Game,
    setting: Arc<Setting>,
}

impl SingleReplay {
    /// Reads the file, and only then builds the game.
    pub(crate) fn open(file: &Path, args: &GameArgs) -> Result<Self, Error> {
        let path = paths::absolute(file);
        if !path.exists() {
            return Err(DiscoverError::NoSuchPath(path).into());
        }
        Self::of(retake_format::load_replay(&path).map_err(Error::Invalid)?, &path, args, Purpose::Play)
    }

    /// For a replay that is, or will be, kept in `file`.
    pub(crate) fn of(
        loaded: LoadedReplay,
        file: &Path,
        args: &GameArgs,
        purpose: Purpose,
    ) -> Result<Self, Error> {
        let (path, folders) = (paths::absolute(file), Folders::around_here(&args.choice));
        let suite = discover::suite_for(&path, args.suite.as_deref(), &folders).map_err(Error::Invalid)?;
        let test = Test::new(String::new(), path, suite);
        let setting = args.setting(folders, &[&test], purpose)?;
        Self::new(loaded, test, &setting, args)
    }

    fn new(loaded: LoadedReplay, test: Test, setting: &Arc<Setting>, args: &GameArgs) -> Result<Self, Error> {
        let Test { path, suite, .. } = test;
        let game = setting.default_game.for_suite(&suite.settings).require()?;
        let name = path_argument(&path);
        let mut game_options = args.choice.arguments();
        game_options
            .extend(args.suite.iter().flat_map(|suite| ["--suite".into(), suite.to_string_lossy().into()]));
        let rerun = [vec!["retake".into(), "run".into(), name.clone()], game_options.clone()].concat();
        let case = Case { name, path, rerun, game_options, platform: Default::default() };
        Ok(Self { loaded, case, suite, game, setting: Arc::clone(setting) })
    }

    /// For changes to its files. Its plays end by the `deadline`.
    pub(crate) fn prover(&self, deadline: Option<Instant>) -> Prover<'_> {
        Prover {
            case: &self.case,
            suite: &self.suite,
            dependants: &self.setting.dependants,
            game: &self.setting.default_game,
            timeout: None,
            connect_timeout: self.setting.connect_timeout,
            deadline,
            require_gpu: false,
            holds_serial_lock: self.setting.serial_lock.is_some(),
            tolerated: &[],
        }
    }

    /// Reads the replay again, which the command may have changed, or one that it includes. Gives its file's bytes.
    pub(crate) fn reload(&mut self) -> Result<Vec<u8>, Error> {
        // First, so that a save between the two is noticed before anything is written over it.
        let bytes = std::fs::read(&self.case.path).unwrap_or_default();
        self.loaded = retake_format::load_replay(&self.case.path).map_err(Error::Invalid)?;
        Ok(bytes)
    }

    pub(crate) fn context(&self) -> TestContext<'_> {
        TestContext { case: &self.case, loaded: &self.loaded, encoded: None }
    }

    /// `None` for the suite that a bare replay implies.
    pub(crate) fn suite_file(&self) -> Option<&Path> {
        self.suite.path.as_deref()
    }

    pub(crate) fn request(&self, mode: Mode) -> Request {
        self.request_for(&self.loaded.replay, mode)
    }

    /// For another replay in the same game.
    pub(crate) fn request_for(&self, replay: &Replay, mode: Mode) -> Request {
        launch::request(replay, &self.suite.settings, mode)
    }

    pub(crate) fn launch(&self, request: Request) -> Launch<'_> {
        self.launch_in(&self.game, request)
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    /// For another build of the game.
    pub(crate) fn launch_in<'a>(&'a self, game: &'a Game, request: Request) -> Launch<'a> {
        let mut launch = Launch::new(game, &self.suite.settings, request);
        launch.connect_timeout = self.setting.connect_timeout.unwrap_or(launch.connect_timeout);
        launch
    }

    /// The launch that a test of another replay would have.
    pub(crate) fn test_of(&self, replay: &Replay) -> Launch<'_> {
        self.launch(self.request_for(replay, Mode::Test))
    }

    /// Says why the game did not give what it was asked for.
    pub(crate) fn error(&self, playback: &Playback) -> Error {
        if playback.ending == Ending::Interrupted {
            return Error::Interrupted;
        }
        let mut outcome = Outcome::begin(&self.case);
        outcome.faults = match verdict::process_failure(playback) {
            Some(process_failure) => vec![Fault::of_process_failure(self.context(), process_failure)],
            None => verdict::failures(playback)
                .map(|failure| Fault::of_failure(self.context(), failure, None))
                .collect(),
        };
        if outcome.faults.is_empty() {
            outcome
                .faults
                .push(Fault::new(FaultKind::Crash, "the game ended without giving what it was asked for"));
        }
        outcome.faults.iter_mut().for_each(|fault| fault.add_hints(&playback.hints));
        outcome.output = playback.read_output();
        Error::Game(report::failure_text(&outcome, report::colour_wanted()))
    }
}

/// Tells of a fault that has not kept a command from its work.
pub(super) fn warn_on_the_way(fault: &Fault) {
    let warning =
        Fault { excerpt: fault.excerpt.clone(), ..Fault::warning(format!("on the way, {}", fault.brief())) };
    say_aside!("{}\n", report::fault_text(&warning, true));
}
