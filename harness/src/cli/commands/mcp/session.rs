//! What each tool does, by way of the tester and the shell.

use std::collections::BTreeMap;
use std::sync::Mutex;

use retake_format::model::TagPattern;
use retake_format::suggest::nearest;
use retake_format::{Term, attribute_terms, element_terms};

use super::calls::{Element, Failure, Lines, Look, Nothing, Reply, Save, Start, Tests, Window};
use crate::base::parallel::lock;
use crate::base::text::{alternatives, count, sanitize, show_path};
use crate::cli::arguments;
use crate::cli::commands::{Command, CommandLine, shell};
use crate::discover::Test;
use crate::judge::golden;
use crate::judge::outcome::{Outcome, Pictures, TestStatus};
use crate::report::{self, note_of};
use crate::tools::Error;
use crate::tools::inspect::filter::Filter;
use crate::tools::shell::{self as game, Answer};
use crate::tools::tester::{TestEvent, Tester};

pub(super) struct Session {
    tester: Tester,
    outcomes: BTreeMap<String, Outcome>,
    game: Option<game::Session>,
    /// The rest of the last answer that was cut short.
    pub(super) untold: String,
}

fn refusal(reason: impl Into<String>) -> Error {
    Error::Unsuitable(reason.into())
}

fn lines(lines: impl IntoIterator<Item = String>) -> Result<Reply, Error> {
    Ok(Reply { text: Vec::from_iter(lines).join("\n"), ..Reply::default() })
}

impl Session {
    pub(super) fn new(tester: Tester) -> Self {
        Self { tester, outcomes: BTreeMap::new(), game: None, untold: String::new() }
    }

    pub(super) fn end_game(&mut self) {
        self.game = None;
    }

    /// A filter that matches nothing is an error, since a run of nothing would look like a pass.
    fn tests(&self, filter: Option<&str>) -> Result<Vec<Test>, Error> {
        let (wanted, others): (Vec<_>, Vec<_>) =
            self.tester.tests()?.into_iter().partition(|test| test.name.contains(filter.unwrap_or_default()));
        let near =
            || nearest(filter.unwrap_or_default(), others.iter().flat_map(|test| test.name.split("::")), 3);
        match (wanted.is_empty(), others.is_empty()) {
            (false, _) => Ok(wanted),
            (true, true) => {
                Err(refusal("the project has no test yet; write one with start_game, play and save"))
            }
            (true, false) if near().is_empty() => {
                Err(refusal("no test has that in its name; list_tests names them"))
            }
            (true, false) => {
                Err(refusal(format!("no test has that in its name; did you mean {}?", alternatives(&near()))))
            }
        }
    }

    pub(super) fn list_tests(&mut self, Tests { filter }: Tests) -> Result<Reply, Error> {
        lines(self.tests(filter.as_deref())?.iter().map(|test| {
            let verdict =
                self.outcomes.get(&test.name).map(|outcome| format!("  {}", outcome.status().label()));
            format!("{}  {}{}", test.name, show_path(&test.path), verdict.unwrap_or_default())
        }))
    }

    fn run(&mut self, tests: Vec<Test>) -> Result<(), Error> {
        if let Some(game) = &mut self.game {
            game.make_way();
        }
        self.outcomes.retain(|name, _| tests.iter().all(|test| test.name != *name));
        let outcomes = Mutex::new(&mut self.outcomes);
        self.tester.run(tests, &|event| {
            if let TestEvent::Ended(outcome) = event {
                lock(&outcomes).insert(outcome.name.clone(), *outcome);
            }
        })
    }

    pub(super) fn run_tests(&mut self, Tests { filter }: Tests) -> Result<Reply, Error> {
        let tests = self.tests(filter.as_deref())?;
        self.run(tests.clone())?;
        let mut by_status = BTreeMap::<TestStatus, Vec<&Outcome>>::new();
        for outcome in tests.iter().filter_map(|test| self.outcomes.get(&test.name)) {
            by_status.entry(outcome.status()).or_default().push(outcome);
        }
        let totals =
            Vec::from_iter(by_status.iter().map(|(status, all)| format!("{} {}", all.len(), status.label())));
        let has_failed = by_status.keys().any(|status| status.is_bad());
        let hint = has_failed.then(|| "read_failure tells more of each:".to_owned());
        let noted =
            by_status.values().rev().flatten().filter(|outcome| outcome.status() != TestStatus::Passed);
        let notes =
            noted.map(|outcome| format!("{}: {}", outcome.name, note_of(outcome).unwrap_or_default()));
        Ok(Reply { has_failed, ..lines([totals.join(", ")].into_iter().chain(hint).chain(notes))? })
    }

    pub(super) fn read_failure(&mut self, Failure { test: name }: Failure) -> Result<Reply, Error> {
        let mut tests = self.tests(Some(&name))?;
        if tests.iter().any(|test| test.name == name) {
            tests.retain(|test| test.name == name);
        }
        let [Test { name, .. }] = &tests.clone()[..] else {
            return Err(refusal(format!(
                "{} have that in their names; give more of it",
                count(tests.len() as u64, "test")
            )));
        };
        if !self.outcomes.contains_key(name) {
            self.run(tests)?;
        }
        let outcome = self.outcomes.get(name).ok_or(Error::INTERRUPTED)?;
        let Some(fault) = outcome.chief_fault() else {
            let note = note_of(outcome).map(|note| format!(": {note}")).unwrap_or_default();
            return lines([format!("{name} {} in its last run{note}", outcome.status().label())]);
        };
        let (names, caption) =
            match (&fault.pictures, outcome.trace.film.as_ref().and_then(|film| film.picture.as_ref())) {
                (Some(Pictures { expected: Some(expected), actual, .. }), _) => {
                    (vec![expected, actual], "pictures: the golden, and then this run's")
                }
                (Some(Pictures { actual, .. }), _) | (None, Some(actual)) => {
                    (vec![actual], "picture: the window at the failure")
                }
                (None, None) => (Vec::new(), "there is no picture of it"),
            };
        let pictures =
            names.into_iter().filter_map(|name| Some(outcome.attachment(name)?.to_vec())).collect();
        Ok(Reply {
            text: format!("{}\n\n{caption}", report::failure_text(outcome, false).trim_end()),
            pictures,
            has_failed: false,
        })
    }

    pub(super) fn start_game(&mut self, Start { after, suite, seed, window }: Start) -> Result<Reply, Error> {
        let given = [
            ("after", after),
            ("suite", suite),
            ("seed", seed.map(|seed| seed.to_string())),
            ("window", window),
        ];
        let options = given.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value?)));
        let words = ["retake".to_owned(), "shell".to_owned()]
            .into_iter()
            .chain(options)
            .chain(self.tester.choice.arguments());
        let parsed = arguments::parse(words.map(Into::into));
        let parsed = parsed.map_err(|error| refusal(error.to_string().lines().next().unwrap_or_default()))?;
        let CommandLine { command: Command::Shell(args) } = parsed else {
            unreachable!("it is the shell's command line")
        };
        let unsaved = self
            .game
            .take()
            .map_or(Vec::new(), |old| old.unsaved().iter().map(|line| sanitize(line)).collect());
        self.game = Some(args.open()?);
        let mut reply = self.ask(game::Session::resume)?;
        if !unsaved.is_empty() {
            reply.text += &format!("\nthese lines of the last game were not saved:\n{}", unsaved.join("\n"));
        }
        Ok(reply)
    }

    fn ask(
        &mut self,
        question: impl FnOnce(&mut game::Session) -> Result<Answer, Error>,
    ) -> Result<Reply, Error> {
        let game = self.game.as_mut().ok_or_else(|| refusal("no game has been started; call start_game"))?;
        let (answer, frame) = (question(game).or_else(Answer::of_error)?, game.frame());
        let picture = answer.picture.as_ref().map(golden::encode_picture).transpose();
        let pictures = Vec::from_iter(picture.map_err(|error| Error::Other(error.into()))?);
        Ok(Reply { text: shell::answer::text(&answer, frame), pictures, has_failed: answer.has_failed() })
    }

    pub(super) fn play(&mut self, Lines { lines: all }: Lines) -> Result<Reply, Error> {
        if all.is_empty() {
            return Err(refusal("there is no line to play"));
        }
        let mut told = Vec::new();
        for (number, line) in (1..).zip(&all) {
            if !line.trim_start().starts_with('<') {
                told.push(format!(
                    "line {number} is no element, such as <Key key=\"Space\"/>, and was not played"
                ));
                return Ok(Reply { has_failed: true, ..lines(told)? });
            }
            // XML reads a line end in an attribute as a space too.
            let reply = self.ask(|game| game.play(line.replace(['\r', '\n'], " ").trim()))?;
            let is_plain = reply.text.starts_with("ok, frame") && number < all.len();
            told.extend(
                (reply.has_failed && all.len() > 1)
                    .then(|| format!("line {number} has failed; only those before it are kept")),
            );
            told.extend((!is_plain).then_some(reply.text));
            if reply.has_failed {
                return Ok(Reply { has_failed: true, ..lines(told)? });
            }
        }
        lines(told)
    }

    pub(super) fn look(
        &mut self,
        Look { tag, text, with, component, peer, all, checks }: Look,
    ) -> Result<Reply, Error> {
        let tag = tag
            .map(|tag| TagPattern::parse(&tag).ok_or_else(|| refusal("a part of the tag is empty")))
            .transpose()?;
        let filter =
            Filter { tag, text, with: Vec::from_iter(with), component: Vec::from_iter(component), peer, all };
        self.ask(|game| game.look(&filter, checks))
    }

    pub(super) fn picture(&mut self, Window { peer }: Window) -> Result<Reply, Error> {
        self.ask(|game| game.picture(peer.as_deref()))
    }

    pub(super) fn undo(&mut self, _: Nothing) -> Result<Reply, Error> {
        self.ask(game::Session::undo)
    }

    pub(super) fn save(&mut self, Save { file, force }: Save) -> Result<Reply, Error> {
        let path = self.tester.new_replay(&file)?;
        self.ask(|game| game.save(&path, force))
    }

    pub(super) fn describe(&mut self, Element { element }: Element) -> Result<Reply, Error> {
        let line = |(name, about): Term| format!("{name}: {about}");
        let Some(name) = element else { return lines(element_terms().into_iter().map(line)) };
        let own = element_terms().into_iter().find(|(known, _)| known.eq_ignore_ascii_case(&name));
        let own =
            own.ok_or_else(|| refusal("there is no such element; call describe with no argument for all"))?;
        lines(
            [line(own)]
                .into_iter()
                .chain(attribute_terms(&name).into_iter().map(|term| format!("  {}", line(term)))),
        )
    }

    pub(super) fn more(&mut self, _: Nothing) -> Result<Reply, Error> {
        if self.untold.is_empty() {
            Err(refusal("no answer has been cut short"))
        } else {
            lines([self.untold.clone()])
        }
    }
}
