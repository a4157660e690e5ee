//! Made-up outcomes, so that the reports are tested without a game.

use std::time::Duration;

use retake_format::model::{Action, Check, Condition, Event, Replay, Settings, Start, Subject};
use retake_format::source::{LoadedReplay, Place, SourceFile};
use retake_protocol::{Failure, Problem, Site};

use super::{Case, Fault, Outcome, TestContext};

/// Text that would break a report that let it.
pub(crate) const HOSTILE: &str = "</script><script>document.title='pwned'</script><!--<img src=x onerror=\"document.title='pwned'\">]]>&\x1b[31m\0\n::error::%0A[[ATTACHMENT|/x]]##[error]\u{ffff}";

const REPLAY: &str = r#"<Replay seed="7">
  <EventStrip include="../strips/start.xml"/>
  <Key key="Space" duration="30"/>
  <Check tag="Players/Player Two" component="Shield" property="active" equals="true"/>
</Replay>
"#;
const STRIP: &str = "<EventStrip>\n\t<Check state=\"Screen\" equals=\"Title\"/>\n</EventStrip>\n";

pub(crate) const INCLUDE: Place = Place { file: 0, line: 2, column: 3 };
pub(crate) const CHECK: Place = Place { file: 0, line: 4, column: 3 };
pub(crate) const CHECK_IN_STRIP: Place = Place { file: 1, line: 2, column: 2 };

/// A test of a replay that includes a strip.
pub(crate) struct Example {
    pub(crate) case: Case,
    pub(crate) loaded: LoadedReplay,
}

pub(crate) fn mismatch() -> Problem {
    Problem::Mismatch { expected: "true".into(), actual: "false".into() }
}

pub(crate) fn failure(problem: Problem) -> Failure {
    Failure::new(Site::at(CHECK), 212, problem)
}

impl Example {
    pub(crate) fn new() -> Self {
        Self::named("match::shield")
    }

    pub(crate) fn named(name: &str) -> Self {
        let check = Check::new(Subject::State("Screen".into()), Condition::Equals("Title".into()));
        let action = Action::Check(Box::new(check));
        let event = |place| Event { place, start: Start::After(0), action: action.clone(), children: None };
        let mut replay =
            Replay::new(Settings { place: Place { file: 0, line: 1, column: 1 }, ..Settings::default() });
        replay.strips[0] = vec![event(CHECK_IN_STRIP), event(CHECK)];
        let files = [("replays/match/shield.xml", REPLAY), ("replays/strips/start.xml", STRIP)]
            .map(|(path, text)| SourceFile { path: path.into(), text: text.into() });
        let case = Case {
            choice: Default::default(),
            platform: Default::default(),
            name: name.into(),
            path: files[0].path.clone(),
            rerun: ["retake", "run", "replays/match/shield.xml"].map(String::from).into(),
            game_options: Vec::new(),
        };
        Self { case, loaded: LoadedReplay { replay, files: files.into() } }
    }

    pub(crate) fn context(&self) -> TestContext<'_> {
        TestContext { case: &self.case, loaded: &self.loaded, encoded: None }
    }

    pub(crate) fn fault(&self, problem: Problem) -> Fault {
        Fault::of_failure(self.context(), &failure(problem), None)
    }

    /// Concluded, with fixed times.
    pub(crate) fn outcome(&self, faults: Vec<Fault>) -> Outcome {
        let mut outcome = Outcome { faults, ..Outcome::begin(&self.case) };
        outcome.conclude(self.context());
        Outcome {
            started: Duration::from_secs(1_800_000_000),
            duration: Duration::from_millis(1118),
            ..outcome
        }
    }
}
