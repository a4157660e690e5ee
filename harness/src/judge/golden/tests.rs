//! Real replays and goldens in a temporary folder, against made-up captures.

mod blessing;
mod comparing;
mod differences;

use std::fs;
use std::path::PathBuf;

use retake_format::model::Action;
use retake_format::source::LoadedReplay;
use retake_protocol::{Capture, Picture, Site};
use tempfile::TempDir;

use super::{Policy, judge};
use crate::judge::outcome::{Case, Fault, Outcome, TestContext};
use crate::report::failure_text;

const STATE: &str = include_str!("tests/frozen.golden/state.txt");

/// What the game gives for a golden check.
#[derive(Clone)]
enum Gives {
    Text(String),
    Hash(&'static str),
    Picture(Option<Picture>),
    Checksums(Vec<u64>),
}

struct Project(TempDir);

/// A replay that has been loaded, and whose captures are yet to be judged.
struct Loaded {
    case: Case,
    loaded: LoadedReplay,
}

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        for (name, text) in files.iter() {
            project.write(name, text);
        }
        project
    }

    /// With these events as `a.xml`.
    fn of(events: &str) -> Self {
        Self::with(&[("a.xml", &format!("<Replay>\n{events}\n</Replay>\n"))])
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn load(&self, name: &str) -> Loaded {
        let rerun = ["retake", "run", name].map(String::from).into();
        let case = Case {
            choice: Default::default(),
            name: name.into(),
            path: self.path(name),
            rerun,
            game_options: Vec::new(),
            platform: retake_format::suite::Platform::Linux,
        };
        Loaded { loaded: retake_format::load_replay(&case.path).unwrap(), case }
    }

    /// Blesses as a test of the run with this name.
    fn blessing(&self, run: &str) -> Policy<'static> {
        Policy { bless: Some(self.path(run)), ..Policy::default() }
    }

    fn compare(&self, gives: &[Gives]) -> Outcome {
        self.load("a.xml").judge(gives, &Policy::default(), Vec::new())
    }

    fn bless(&self, gives: &[Gives]) -> Outcome {
        let ledger = tempfile::tempdir().unwrap();
        self.load("a.xml").judge(
            gives,
            &Policy { bless: Some(ledger.path().into()), ..Policy::default() },
            Vec::new(),
        )
    }

    fn text(&self, outcome: &Outcome) -> String {
        let folder = crate::base::text::show_path(self.0.path()).replace('\\', "/");
        failure_text(outcome, false).replace('\\', "/").replace(&folder, ".")
    }
}

impl Loaded {
    /// The golden checks give these in document order, starting over if there are more, on frames 0, 60, …
    fn judge(&self, gives: &[Gives], policy: &Policy<'_>, faults: Vec<Fault>) -> Outcome {
        let mut checks: Vec<_> =
            self.loaded.replay.events().filter(|event| event.action.is_check()).collect();
        checks.sort_by_key(|event| event.place);
        let captures =
            checks.iter().cycle().zip(gives).zip((0..).step_by(60)).map(|((event, gives), frame)| {
                let capture = match (event.action.clone(), gives.clone()) {
                    (Action::Snapshot { name, .. }, Gives::Text(text)) => {
                        Capture::Text { name, text, unread: vec![] }
                    }
                    (Action::CheckHash { equals, .. }, Gives::Hash(hash)) => {
                        Capture::Hash { expected: equals, actual: hash.into() }
                    }
                    (Action::Screenshot(screenshot), Gives::Picture(picture)) => {
                        Capture::Picture(screenshot, picture)
                    }
                    (Action::Checksums(stored) | Action::Checksums2(stored), Gives::Checksums(values)) => {
                        Capture::Checksums(retake_format::model::Checksums { values, ..stored })
                    }
                    (action, _) => panic!("nothing fits {action:?}"),
                };
                (Site::at(event.place), frame, capture)
            });
        let context = TestContext { case: &self.case, loaded: &self.loaded, encoded: None };
        let mut outcome = Outcome { faults, checks: gives.len() as u64, ..Outcome::begin(&self.case) };
        judge(context, &Vec::from_iter(captures), !outcome.faults.is_empty(), policy).add_to(&mut outcome);
        outcome.conclude(context);
        outcome
    }
}

fn text(text: &str) -> Gives {
    Gives::Text(text.into())
}

/// A gradient of 96 by 64 pixels, with a white sprite of 16 by 16 if it has a place.
fn picture(sprite: Option<(u32, u32)>) -> Picture {
    let pixel = |index: u32| {
        let (x, y) = (index % 96, index / 96);
        let is_sprite =
            sprite.is_some_and(|(left, top)| (left..left + 16).contains(&x) && (top..top + 16).contains(&y));
        if is_sprite { [250, 250, 250, 255] } else { [20, 10 + y as u8, 60, 255] }
    };
    Picture { width: 96, height: 64, rgba: (0..96 * 64).flat_map(pixel).collect() }
}

fn shot(sprite: Option<(u32, u32)>) -> Gives {
    Gives::Picture(Some(picture(sprite)))
}

fn headline(outcome: &Outcome) -> &str {
    outcome.chief_fault().map_or("", |fault| &fault.headline)
}
