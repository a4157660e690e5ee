//! Proving changes to a user's files before they are written: the tests are played as `retake run` would play them
//! afterwards.

use std::sync::Arc;
use std::time::{Duration, Instant};

use retake_protocol::Job;

use crate::base::files::Changes;
use crate::base::paths;
use crate::discover::{Dependants, SuiteFile, Test};
use crate::game::{Game, Launch, LaunchError, lock_if_serial};
use crate::judge::golden::{self, Objection, Policy};
use crate::judge::outcome::{Case, Fault, FaultKind, Outcome, TestContext};
use crate::judge::verdict::Verdict;

pub(crate) struct Prover<'a> {
    /// The test whose files are to change, and its suite.
    pub(crate) case: &'a Case,
    pub(crate) suite: &'a Arc<SuiteFile>,
    pub(crate) dependants: &'a Dependants,
    /// That of the suites which name none.
    pub(crate) game: &'a Game,
    pub(crate) timeout: Option<Duration>,
    pub(crate) connect_timeout: Option<Duration>,
    pub(crate) deadline: Option<Instant>,
    pub(crate) require_gpu: bool,
    pub(crate) holds_serial_lock: bool,
    /// Goldens that the user has chosen to leave as they are.
    pub(crate) tolerated: &'a [Fault],
}

impl Prover<'_> {
    /// The replay must pass in its suite and in every other that has it. A test that includes a changed file must
    /// not fail because of that.
    pub(crate) fn objection(&self, changes: &Changes) -> Result<Option<Objection>, LaunchError> {
        let is_played = |test: &Test| test.suite.reason_to_skip(&test.path, self.case.platform).is_none();
        let mut own = self.dependants.tests_of(&self.case.path);
        own.retain(|test| {
            test.suite.path != self.suite.path && has_same_goldens(test, self.case) && is_played(test)
        });
        let itself = Test::new(self.case.name.clone(), self.case.path.clone(), Arc::clone(self.suite));
        own.insert(0, itself.with_choice(self.case.choice.clone()));
        for test in &own {
            if let Some(objection) = self.judge(test, changes)? {
                return Ok(Some(objection));
            }
        }
        let sources = Vec::from_iter(changes.paths().filter(|path| !golden::is_in_golden_folder(path)));
        let is_other = |test: &&Test| !has_same_goldens(test, self.case) && is_played(test);
        for test in self.dependants.readers_of(&sources).into_iter().filter(is_other) {
            if let Some(objection) = self.judge(test, changes)?
                && self.judge(test, &Changes::default())?.is_none()
            {
                return Ok(Some(objection));
            }
        }
        Ok(None)
    }

    fn judge(&self, test: &Test, changes: &Changes) -> Result<Option<Objection>, LaunchError> {
        let objection = |faults: Vec<Fault>| {
            // They would be about the files as they are now.
            let faults = Vec::from_iter(faults.into_iter().map(|fault| Fault {
                steps: Vec::new(),
                pictures: None,
                ..fault
            }));
            (!faults.is_empty()).then(|| Objection { test: test.name.clone(), faults })
        };
        let loaded = match test.load_drafted(changes.drafts()) {
            Ok(loaded) => loaded,
            Err(invalid) => return Ok(objection(Fault::of_invalid(&invalid))),
        };
        let (suite, game) = (&test.suite.settings, self.game.for_suite(&test.suite.settings));
        let _serial_lock = if self.holds_serial_lock { None } else { lock_if_serial(self.game, suite)? };
        let case = Case {
            name: test.name.clone(),
            path: test.path.clone(),
            choice: test.choice.clone(),
            ..self.case.clone()
        };
        let mut launch = Launch::new(game, suite, &loaded.replay, Job::Test);
        // With `bless`, checksums that differ are a golden like any other, and do not end the run.
        launch.request.bless = !self.tolerated.is_empty();
        launch.request.goldens = golden::for_game(&case, &loaded.replay, Some(changes));
        launch.timeout = self.timeout.or(launch.timeout);
        launch.connect_timeout = self.connect_timeout.unwrap_or(launch.connect_timeout);
        launch.end_by(self.deadline);
        let playback = launch.play()?;

        let context = TestContext { case: &case, loaded: &loaded, encoded: None };
        let policy = Policy { require_gpu: self.require_gpu, drafts: Some(changes), ..Policy::default() };
        let mut outcome = Outcome::default();
        Verdict::of_test(context, &playback, &policy).add_to(&mut outcome, context);
        outcome.faults.retain(|fault| {
            fault.kind != FaultKind::Golden
                || self.tolerated.iter().all(|known| known.headline != fault.headline)
        });
        outcome.conclude(context);
        Ok(objection(outcome.faults))
    }
}

/// A link to a replay is a test of its own, with goldens beside the link.
fn has_same_goldens(test: &Test, case: &Case) -> bool {
    let [one, other] =
        [&test.path, &case.path].map(|replay| (replay.parent().map(paths::real), replay.file_name()));
    one == other && test.choice.names().eq(case.choice.names())
}
