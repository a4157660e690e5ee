//! A test and its replay: what it takes to put a fault into words.

use std::path::PathBuf;
use std::sync::Arc;

use retake_format::cases::CaseChoice;
use retake_format::lean::EncodedReplay;
use retake_format::model::{Action, Event, Role};
use retake_format::source::{LoadedReplay, Place};
use retake_format::suite::Platform;
use retake_protocol::Site;

use super::{Excerpt, Fault, NextCommand};
use crate::base::paths;
use crate::base::text::{command, path_argument};

const MOST_READABLE_EVENTS: usize = 20;

/// Which test it is, and how the user would come back to it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Case {
    /// `SUITE::folder::file`, and then the names of its cases.
    pub(crate) name: String,
    /// The replay.
    pub(crate) path: PathBuf,
    /// Which of its cases.
    pub(crate) choice: CaseChoice,
    /// The arguments of the command that runs this test alone. Options can be appended to it.
    pub(crate) rerun: Vec<String>,
    /// What `retake play` and its like need after the file to find the same game.
    pub(crate) game_options: Vec<String>,
    /// What its game is built for.
    pub(crate) platform: Platform,
}

/// What chooses a case on a command line.
pub(crate) fn choice_options(choice: &CaseChoice) -> Vec<String> {
    match choice.name() {
        // It would be taken for an option.
        Some(name) if name.starts_with('-') => vec![format!("--case={name}")],
        Some(name) => vec!["--case".to_owned(), name],
        None => Vec::new(),
    }
}

/// A test whose replay has been loaded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TestContext<'a> {
    pub(crate) case: &'a Case,
    /// With `encoded`, only the [outline](retake_format::lean::LeanReplay::outline) of the replay.
    pub(crate) loaded: &'a LoadedReplay,
    pub(crate) encoded: Option<&'a Arc<EncodedReplay>>,
}

impl<'a> TestContext<'a> {
    /// All the replay's events, with those that an outline lacks.
    pub(crate) fn events(self) -> Box<dyn Iterator<Item = Event> + 'a> {
        match self.encoded {
            Some(encoded) => Box::new(encoded.events()),
            None => Box::new(self.loaded.replay.events().cloned()),
        }
    }

    /// What the element at this place does.
    pub(crate) fn action(self, place: Place) -> Option<Action> {
        // The events of a packed file share one place.
        let found = (place.line > 0).then(|| self.events().find(|event| event.place == place))?;
        found.map(|event| event.action)
    }

    /// `frame 212 (3.5 s)`.
    pub(crate) fn moment(self, frame: u64) -> String {
        format!("frame {frame} ({:.1} s)", frame as f64 / f64::from(self.fps()))
    }

    pub(crate) fn fps(self) -> u32 {
        self.loaded.replay.settings.fps.max(1)
    }

    /// Points a fault at an element, and at those that included it.
    pub(crate) fn locate(self, mut fault: Fault, site: &Site) -> Fault {
        let excerpt = |place: &Place| Excerpt::of(&self.loaded.span(*place));
        fault.excerpt = Some(excerpt(&site.place));
        fault.included_from = site.via.iter().map(excerpt).collect();
        fault.of_peer(site.peer.as_deref())
    }

    /// Points a fault at the replay as a whole.
    pub(crate) fn locate_at_root(self, mut fault: Fault) -> Fault {
        let root = Excerpt::of(&self.loaded.span(self.loaded.replay.settings.place));
        fault.excerpt = Some(Excerpt { text: None, ..root });
        fault
    }

    /// Opens the game between half a second and a second before this frame.
    pub(crate) fn watch_step(self, frame: u64) -> NextCommand {
        let lead = u64::from(self.fps().div_ceil(2));
        match frame.saturating_sub(lead) / lead * lead {
            0 => self.step("watch it", "play", &[]),
            start => self.step("watch it", "play", &["--skip-to", &start.to_string()]),
        }
    }

    pub(crate) fn inspect_step(self, frame: u64) -> NextCommand {
        self.step("see what is there", "inspect", &["--frame", &frame.to_string()])
    }

    pub(crate) fn doctor_step(self) -> NextCommand {
        self.step("find the cause", "doctor", &[])
    }

    /// `None` for a replay that is short already.
    pub(crate) fn shrink_step(self) -> Option<NextCommand> {
        let out = format!("{}-shrunk.xml", self.case.path.file_stem()?.to_string_lossy());
        let is_long = self.events().nth(MOST_READABLE_EVENTS).is_some();
        is_long.then(|| {
            self.step("make it short", "shrink", &["--out", &path_argument(&paths::absolute(out.as_ref()))])
        })
    }

    /// `None` for a replay whose own input lasts no time to speak of, as in a menu.
    pub(crate) fn repair_step(self) -> Option<NextCommand> {
        let settings = &self.loaded.replay.settings;
        let steers = |event: Event| {
            event.place.file == settings.place.file
                && event.action.role() == Role::Input
                && event.action.least_length() > u64::from(self.fps()) / 4
                && !matches!(event.action, Action::Type { .. })
        };
        let fits = settings.known_failure.is_none()
            && !self.loaded.replay.has_peers()
            && self.case.choice.name().is_none()
            && self.events().any(steers);
        fits.then(|| self.step("after a balance change, retime it", "repair", &[]))
    }

    pub(crate) fn bless_step(self) -> NextCommand {
        self.rerun_step("accept it".into(), "--bless")
    }

    pub(crate) fn bless_platform_step(self) -> NextCommand {
        self.rerun_step(format!("accept it for {} alone", self.case.platform.name()), "--bless-platform")
    }

    fn rerun_step(self, purpose: String, flag: &str) -> NextCommand {
        NextCommand { purpose, command: command(self.case.rerun.iter().map(String::as_str).chain([flag])) }
    }

    pub(crate) fn step(self, purpose: &str, subcommand: &str, options: &[&str]) -> NextCommand {
        let file = path_argument(&self.case.path);
        let choice = choice_options(&self.case.choice);
        let game = choice.iter().chain(&self.case.game_options).map(String::as_str);
        let arguments = ["retake", subcommand, &file].into_iter().chain(options.iter().copied()).chain(game);
        // Only `run` has a browser, so a fault of the web build alone may not show.
        let build = if self.case.platform == Platform::Web { " (native build)" } else { "" };
        NextCommand { purpose: format!("{purpose}{build}"), command: command(arguments) }
    }
}
