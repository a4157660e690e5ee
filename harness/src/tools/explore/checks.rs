//! The strips of `--always` and `--until`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use retake_format::model::{
    Action, Check, Condition, Event, Hold, Replay, Role, Settings, Start, StripId, Subject,
};
use retake_format::source::{Invalid, LoadedReplay, Place};
use retake_format::{parse_replay, to_xml};
use retake_protocol::{Brief, Failure};

use crate::base::paths;
use crate::base::text::{sanitize, show_path};
use crate::discover::DiscoverError;
use crate::judge::outcome::{Case, Fault, TestContext};
use crate::report;
use crate::tools::Error;
use crate::tools::explore::roam::as_xml;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Always,
    Until,
}

pub(super) struct Checks {
    /// A replay that includes each strip.
    loaded: LoadedReplay,
    /// Each with where it is written. The game knows it by its index, since parameters make several of one place.
    all: Vec<(Purpose, Place, Check)>,
}

fn number(index: usize) -> Place {
    Place { file: 0, line: 0, column: index as u32 }
}

/// The user has not written the replay that includes the strips.
fn without_includer(mut invalid: Invalid) -> Error {
    for diagnostic in &mut invalid.diagnostics {
        diagnostic.included_from.pop();
    }
    Error::InvalidArgument(invalid)
}

impl Checks {
    pub(super) fn load(always: &[PathBuf], until: Option<&Path>) -> Result<Self, Error> {
        let always = always.iter().map(|path| (Purpose::Always, paths::absolute(path)));
        let strips = Vec::from_iter(always.chain(until.map(|path| (Purpose::Until, paths::absolute(path)))));
        let mut includer = Replay::new(Settings { frames: 1, ..Settings::default() });
        for (_, path) in &strips {
            if !path.exists() {
                return Err(DiscoverError::NoSuchPath(path.clone()).into());
            }
            let action = Action::Strip {
                repeat: 1,
                include: Some(paths::with_forward_slashes(&paths::relative(&paths::here(), path))),
            };
            includer.strips[0].push(Event {
                place: Place::default(),
                start: Start::After(0),
                action,
                children: None,
            });
        }
        let loaded = parse_replay(&to_xml(&includer), &paths::here().join("(the command line)"));
        let mut checks = Self { loaded: loaded.map_err(without_includer)?, all: Vec::new() };
        for (index, (purpose, path)) in strips.iter().enumerate() {
            let before = checks.all.len();
            let strip = checks.loaded.replay.strips[0][index].children;
            strip.into_iter().try_for_each(|strip| checks.gather(strip, *purpose))?;
            if checks.all.len() == before {
                return Err(Error::Other(format!("{} has no <Check>", show_path(path)).into()));
            }
        }
        Ok(checks)
    }

    fn gather(&mut self, strip: StripId, purpose: Purpose) -> Result<(), Error> {
        for event in self.loaded.replay.strip(strip).to_vec() {
            let refuse =
                |reason: &str| Error::Other(format!("{}: {reason}", self.location(event.place)).into());
            let check = match (&event.action, event.children) {
                (action, Some(children)) if action.role() == Role::Container => {
                    self.gather(children, purpose)?;
                    continue;
                }
                (Action::Check(check), _) => Check { within: 0, ..(**check).clone() },
                _ => return Err(refuse("a strip for --always or --until can hold only <Check>")),
            };
            let check = match purpose {
                _ if check.cannot_fail() => return Err(refuse("any number of matches meets this check")),
                Purpose::Always if check.asks_only_for_existence() => {
                    return Err(refuse(
                        "--always passes over a missing subject, so this check could not fail",
                    ));
                }
                Purpose::Always => {
                    Check { hold: Hold::Always, each: check.each || takes_each(&check), ..check }
                }
                Purpose::Until if check.hold != Hold::Frames(0) => {
                    return Err(refuse(
                        "--until looks for one frame on which its checks hold, so they can have no `duration`",
                    ));
                }
                Purpose::Until => check,
            };
            self.all.push((purpose, event.place, check));
        }
        Ok(())
    }

    fn location(&self, place: Place) -> String {
        format!("{}:{}", show_path(&self.loaded.files[place.file as usize].path), place.line)
    }

    fn of(&self, wanted: Purpose) -> impl Iterator<Item = (Place, &Check)> {
        let all = self.all.iter().enumerate();
        all.filter(move |(_, entry)| entry.0 == wanted).map(|(index, (.., check))| (number(index), check))
    }

    pub(super) fn brief(&self) -> Brief {
        let [always, until] = [Purpose::Always, Purpose::Until]
            .map(|purpose| self.of(purpose).map(|(place, check)| (place, check.clone())).collect());
        Brief { always, until, ..Brief::default() }
    }

    /// The values that `--until` is about.
    pub(super) fn guides(&self) -> impl Iterator<Item = String> {
        self.of(Purpose::Until).filter_map(|(_, check)| {
            let (whole, property) = match &check.subject {
                Subject::Component { component, property, .. } => (component.as_ref(), property.as_ref()),
                Subject::Resource { name, property } => (Some(name), property.as_ref()),
                Subject::Object(_) | Subject::State(_) => return None,
            };
            Some(Vec::from_iter(whole.into_iter().chain(property).map(String::as_str)).join("."))
        })
    }

    /// An error for each check of `--always` that is not among these.
    pub(super) fn unapplied(&self, applied: &BTreeSet<Place>) -> impl Iterator<Item = String> {
        self.of(Purpose::Always).filter(|(number, _)| !applied.contains(number)).map(|(number, check)| {
            let location = self.location(self.all[number.column as usize].1);
            format!(
                "{location}: the subject of {} never existed, so it has checked nothing",
                sanitize(&as_xml(check))
            )
        })
    }

    /// The error for a check that makes no sense in the game.
    pub(super) fn misfit(&self, case: &Case, mut failure: Failure) -> Error {
        failure.site.place =
            self.all.get(failure.site.place.column as usize).map_or_else(Place::default, |found| found.1);
        let fault =
            Fault::of_failure(TestContext { case, loaded: &self.loaded, encoded: None }, &failure, None);
        Error::Other(report::fault_text(&Fault { steps: Vec::new(), ..fault }, true).into())
    }
}

/// Whether it is about objects one by one, so that it can hold for each of several.
fn takes_each(check: &Check) -> bool {
    let is_count = |condition: &Condition| {
        matches!(condition, Condition::Count(_) | Condition::CountMin(_) | Condition::CountMax(_))
    };
    let is_single = check.subject.locator().is_none_or(|locator| locator.index.is_some());
    match check.subject {
        Subject::Object(_) => !is_single && check.conditions.iter().all(Condition::needs_layout),
        Subject::Component { ref property, .. } => {
            !is_single && (property.is_some() || !check.conditions.iter().any(is_count))
        }
        Subject::Resource { .. } | Subject::State(_) => false,
    }
}
