//! A replay that a tool has opened, with the game and the suite that its test would have.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use retake_format::cases::CaseChoice;
use retake_format::model::Replay;
use retake_format::source::LoadedReplay;
use retake_format::suite::Suite;
use retake_protocol::Job;

use crate::base::paths;
use crate::base::text::path_argument;
use crate::discover::{self, Dependants, DiscoverError, Discovery, SuiteFile, Test};
use crate::game::{Game, Launch, LaunchError, Playback, lock_if_serial};
use crate::judge::golden::{self, Policy};
use crate::judge::outcome::{Case, Fault, FaultKind, Outcome, TestContext, choice_options};
use crate::judge::verdict::Verdict;
use crate::project::{Folders, GameChoice};
use crate::tools::Error;
use crate::tools::proof::Prover;
use crate::tools::run::RunError;

/// How to start the game for one replay.
#[derive(Clone, Debug, clap::Args)]
pub(crate) struct GameOptions {
    /// Start the game as this suite does [default: the project's suite that takes the replay]
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    /// Which of the replay's cases, as its test's name ends
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// How long the game may take to reach its hooks [default: 60s]
    #[arg(long, env = "RETAKE_CONNECT_TIMEOUT", value_name = "TIME", value_parser = retake_format::parse_wall_time)]
    connect_timeout: Option<Duration>,
    #[command(flatten)]
    choice: GameChoice,
}

impl GameOptions {
    /// For a game that a suite has chosen already, or that needs none.
    pub(crate) fn of(choice: GameChoice, suite: Option<PathBuf>) -> Self {
        Self { suite, case: None, connect_timeout: None, choice }
    }

    pub(crate) fn package(&self) -> Option<String> {
        self.choice.package.clone()
    }

    /// The tests at these paths whose replays are wanted. The game is built only if there is one.
    pub(crate) fn open_all(
        &self,
        paths: &[PathBuf],
        purpose: Purpose,
        is_wanted: impl Fn(&Replay) -> bool,
    ) -> Result<Vec<OpenReplay>, Error> {
        let folders = self.choice.folders();
        let found = match &self.suite {
            Some(suite) if !paths.is_empty() => Discovery::under_suite(&folders, paths, suite)?,
            suite => Discovery::search(&folders, suite.as_ref().map_or(paths, std::slice::from_ref))?,
        };
        let mut wanted = Vec::new();
        let mut tests = found.require_tests()?.tests;
        if let Some(case) = &self.case {
            tests.retain(|test| test.is_in_case(case));
            if tests.is_empty() {
                return Err(RunError::NoSuchCase(case.clone()).into());
            }
        }
        for test in tests {
            let loaded = test.load().map_err(Error::Invalid)?;
            wanted.extend(is_wanted(&loaded.replay).then_some((test, loaded)));
        }
        let shared = self.shared(folders, &Vec::from_iter(wanted.iter().map(|(test, _)| test)), purpose)?;
        wanted.into_iter().map(|(test, loaded)| OpenReplay::new(loaded, test, &shared, self)).collect()
    }

    fn shared(&self, folders: Folders, tests: &[&Test], purpose: Purpose) -> Result<Arc<Shared>, Error> {
        let dependants = Dependants::new(folders);
        let is_needed = |test: &&Test| {
            test.needs_default_game()
                || purpose == Purpose::Change && dependants.need_default_game(&test.path)
        };
        let default_game = self.choice.locate(tests.iter().any(is_needed))?;
        let default_game =
            self.choice.add_binaries(default_game, tests.iter().map(|test| &test.suite.settings))?;
        let serial = tests.iter().find(|test| test.suite.settings.serial);
        let serial_lock =
            serial.map(|test| lock_if_serial(&default_game, &test.suite.settings)).transpose()?.flatten();
        Ok(Arc::new(Shared { default_game, dependants, serial_lock, connect_timeout: self.connect_timeout }))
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
struct Shared {
    default_game: Game,
    dependants: Dependants,
    serial_lock: Option<File>,
    connect_timeout: Option<Duration>,
}

/// A replay, with the game and the settings that its test would have.
pub(crate) struct OpenReplay {
    pub(crate) loaded: LoadedReplay,
    /// Names it in messages.
    pub(crate) case: Case,
    suite: Arc<SuiteFile>,
    game: Game,
    shared: Arc<Shared>,
}

impl OpenReplay {
    /// Reads the file, and only then builds the game.
    pub(crate) fn open(file: &Path, options: &GameOptions) -> Result<Self, Error> {
        let path = paths::absolute(file);
        if !path.exists() {
            return Err(DiscoverError::NoSuchPath(path).into());
        }
        let folders = options.choice.folders();
        let suite = discover::suite_for(&path, options.suite.as_deref(), &folders).map_err(Error::Invalid)?;
        let test = Test::new(String::new(), path, suite).in_case(options.case.as_deref());
        let test = test.map_err(|error| Error::Other(error.into()))?.map_err(Error::Invalid)?;
        let loaded = test.load().map_err(Error::Invalid)?;
        let shared = options.shared(folders, &[&test], Purpose::Play)?;
        Self::new(loaded, test, &shared, options)
    }

    /// For a replay that is, or will be, kept in `file`.
    pub(crate) fn of(
        loaded: LoadedReplay,
        file: &Path,
        options: &GameOptions,
        purpose: Purpose,
    ) -> Result<Self, Error> {
        if options.case.is_some() {
            return Err(Error::Other(
                "--case has no meaning here, since no replay with cases is played".into(),
            ));
        }
        let (path, folders) = (paths::absolute(file), options.choice.folders());
        let suite = discover::suite_for(&path, options.suite.as_deref(), &folders).map_err(Error::Invalid)?;
        let test = Test::new(String::new(), path, suite);
        let shared = options.shared(folders, &[&test], purpose)?;
        Self::new(loaded, test, &shared, options)
    }

    /// For what a test's file is to hold.
    pub(crate) fn of_test(loaded: LoadedReplay, test: Test, choice: &GameChoice) -> Result<Self, Error> {
        let suite = test.suite.path.clone().filter(|_| test.suite.changes_the_game());
        let options = GameOptions::of(choice.clone(), suite);
        let shared = options.shared(choice.folders(), &[&test], Purpose::Play)?;
        Self::new(loaded, test, &shared, &options)
    }

    /// The same test after an edit.
    pub(crate) fn edited(&self, loaded: LoadedReplay, choice: CaseChoice) -> Self {
        let (suite, shared) = (Arc::clone(&self.suite), Arc::clone(&self.shared));
        Self { loaded, case: Case { choice, ..self.case.clone() }, suite, game: self.game.clone(), shared }
    }

    fn new(
        loaded: LoadedReplay,
        test: Test,
        shared: &Arc<Shared>,
        options: &GameOptions,
    ) -> Result<Self, Error> {
        let Test { path, suite, choice, .. } = test;
        let game = shared.default_game.for_suite(&suite.settings).require()?;
        let file = path_argument(&path);
        let name = choice.name().map_or_else(|| file.clone(), |case| format!("{file} in the case {case}"));
        let mut game_options = options.choice.arguments();
        game_options.extend(
            options.suite.iter().flat_map(|suite| ["--suite".into(), suite.to_string_lossy().into()]),
        );
        let rerun =
            [vec!["retake".into(), "run".into(), file], choice_options(&choice), game_options.clone()]
                .concat();
        let case = Case { name, path, choice, rerun, game_options, platform: Default::default() };
        Ok(Self { loaded, case, suite, game, shared: Arc::clone(shared) })
    }

    /// For changes to its files. Its plays end by the `deadline`.
    pub(crate) fn prover(&self, deadline: Option<Instant>) -> Prover<'_> {
        Prover {
            case: &self.case,
            suite: &self.suite,
            dependants: &self.shared.dependants,
            game: &self.shared.default_game,
            timeout: None,
            connect_timeout: self.shared.connect_timeout,
            deadline,
            require_gpu: false,
            holds_serial_lock: self.shared.serial_lock.is_some(),
            tolerated: &[],
        }
    }

    /// Reads the replay again, which the command may have changed, or one that it includes. Gives its file's bytes.
    pub(crate) fn reload(&mut self) -> Result<Vec<u8>, Error> {
        // First, so that a save between the two is noticed before anything is written over it.
        let bytes = std::fs::read(&self.case.path).unwrap_or_default();
        self.loaded = retake_format::load_drafted(&self.case.path, &self.case.choice, Default::default())
            .map_err(Error::Invalid)?;
        Ok(bytes)
    }

    pub(crate) fn context(&self) -> TestContext<'_> {
        TestContext { case: &self.case, loaded: &self.loaded, encoded: None }
    }

    /// `None` for the suite that a bare replay implies.
    pub(crate) fn suite_file(&self) -> Option<&Path> {
        self.suite.path.as_deref()
    }

    pub(crate) fn has_suite_with_peers(&self) -> bool {
        !self.suite.settings.peers.is_empty()
    }

    /// Whether two plays at once could disturb each other, or wait for each other's ports.
    pub(crate) fn plays_alone(suite: &Suite) -> bool {
        suite.serial || suite.real_pace || !suite.peers.is_empty()
    }

    /// Lets other serial tests run, while none of its games does.
    pub(crate) fn release_serial_lock(&self) {
        _ = self.shared.serial_lock.as_ref().map(File::unlock);
    }

    /// Waits for them again.
    pub(crate) fn renew_serial_lock(&self) -> Result<(), LaunchError> {
        self.shared.serial_lock.as_ref().map_or(Ok(()), File::lock).map_err(LaunchError::Prepare)
    }

    pub(crate) fn must_play_alone(&self) -> bool {
        Self::plays_alone(&self.suite.settings)
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) fn launch(&self, job: Job) -> Launch {
        self.launch_in(&self.game, &self.loaded.replay, job)
    }

    /// The launch that a test of another replay would have.
    pub(crate) fn test_of(&self, replay: &Replay) -> Launch {
        self.launch_in(&self.game, replay, Job::Test)
    }

    /// For any replay in any build of the game.
    pub(crate) fn launch_in(&self, game: &Game, replay: &Replay, job: Job) -> Launch {
        let mut launch = Launch::new(game.clone(), &self.suite.settings, replay, job);
        launch.request.goldens = golden::for_game(&self.case, replay, None);
        launch.connect_timeout = self.shared.connect_timeout.unwrap_or(launch.connect_timeout);
        launch
    }

    /// What is wrong with a play of it, apart from its goldens.
    pub(crate) fn faults(&self, playback: &Playback) -> Vec<Fault> {
        Verdict::without_goldens(playback).faults(self.context())
    }

    /// The verdict of its test on a play of it. A screenshot that cannot be taken is no pass.
    pub(crate) fn verdict(&self, playback: &Playback) -> Verdict {
        Verdict::of_test(self.context(), playback, &Policy { require_gpu: true, ..Policy::default() })
    }

    /// Says why the game did not give what it was asked for.
    pub(crate) fn error(&self, playback: &Playback) -> Error {
        if playback.was_cancelled() {
            return Error::INTERRUPTED;
        }
        let mut outcome = Outcome {
            faults: self.faults(playback),
            output: playback.read_output(),
            ..Outcome::begin(&self.case)
        };
        if outcome.faults.is_empty() {
            outcome
                .faults
                .push(Fault::new(FaultKind::Crash, "the game ended without giving what it was asked for"));
        }
        Error::Game(Box::new(outcome))
    }
}
