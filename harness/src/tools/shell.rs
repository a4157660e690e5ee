//! `retake shell`: the lines that have passed so far, and the game that has played just those.
//!
//! Whenever the game has played anything else, it is ended. It plays them again before the next line, so that a
//! saved replay does what the shell did.

mod answer;
mod script;

use std::path::Path;

use retake_format::model::{Action, Event, Hold, Start, StripId};
use retake_format::source::LoadedReplay;
use retake_format::{attribute_value, load_replay};
use retake_protocol::{Capture, Command, Failure, Job, Report};

pub(crate) use self::answer::Answer;
use self::script::{Addition, Script};
use crate::base::files::{Changes, WriteError};
use crate::base::paths;
use crate::base::text::{command, count, path_argument, sanitize, show_path};
use crate::judge::outcome::{Fault, TestContext};
use crate::judge::verdict::Verdict;
use crate::judge::{action, golden};
use crate::tools::inspect::filter::Filter;
use crate::tools::inspect::{self, checks, tree};
use crate::tools::opened::{GameOptions, OpenReplay, Purpose};
use crate::tools::paused::{PausedGame, Stop};
use crate::tools::replay_file::ReplayFile;
use crate::tools::{Error, lead_in};

/// How many of the game's log lines an answer has.
const LOG_LINES: usize = 20;

pub(crate) struct Session {
    opened: OpenReplay,
    headed: bool,
    script: Script,
    first_frame: u64,
    /// How many of the lines are in a file.
    saved: usize,
    game: Option<PausedGame>,
    has_made_way: bool,
}

/// What came of playing something.
struct Played {
    answer: Answer,
    reports: Vec<Report>,
    frame: u64,
}

impl Session {
    pub(crate) fn open(start: &lead_in::Options, game: &GameOptions, headed: bool) -> Result<Self, Error> {
        let path = paths::here().join("shell");
        let loaded = start.lead_in(&path)?;
        let script = Script::new(path.clone(), &loaded.replay)?;
        let opened = OpenReplay::of(loaded, start.after.as_ref().unwrap_or(&path), game, Purpose::Play)?;
        Ok(Self { opened, headed, script, first_frame: 0, saved: 0, game: None, has_made_way: false })
    }

    pub(crate) fn frame(&self) -> u64 {
        self.script.lines.last().map_or(self.first_frame, |line| line.frame)
    }

    pub(crate) fn unsaved(&self) -> Vec<&str> {
        self.script.lines[self.saved..].iter().map(|line| line.text.as_str()).collect()
    }

    /// Ends a game that tests would have to wait for. The lines stay, and are played again when they are needed.
    pub(crate) fn make_way(&mut self) {
        if self.opened.must_play_alone() {
            (self.game, self.has_made_way) = (None, true);
            self.opened.release_serial_lock();
        }
    }

    /// Gives the paused game a command, or else starts it on the lines so far with `more` below them.
    fn play_on(&mut self, more: &str, command: Option<Command>) -> Result<Played, Error> {
        let mut reports = Vec::new();
        let stop = match self.game.take().zip(command) {
            Some((game, command)) => game.order(&command, &mut reports)?,
            None => {
                if std::mem::take(&mut self.has_made_way) {
                    self.opened.renew_serial_lock()?;
                }
                let (replay, job) = (self.script.whole(more)?.replay, Job::Shell { headed: self.headed });
                PausedGame::start(self.opened.launch_in(self.opened.game(), &replay, job))?
                    .wait(&mut reports)?
            }
        };
        let failures = reports
            .iter()
            .filter_map(|report| if let Report::Failure(failure) = report { Some(&**failure) } else { None });
        // Only a fault needs the text.
        let whole = match stop {
            Stop::Ended(..) => Some(self.script.whole(more)?),
            Stop::Paused(..) => {
                failures.clone().next().map(|_| self.script.source_of(failures, more)).transpose()?
            }
        };
        let context =
            TestContext { loaded: whole.as_ref().unwrap_or(&self.opened.loaded), ..self.opened.context() };
        let fault = |failure: &Failure| Fault::of_failure(context, failure, None);
        let mut answer = Answer::default();
        for report in &reports {
            match report {
                Report::Failure(failure) => answer.faults.push(fault(failure)),
                Report::Log(line) if line.frame >= self.frame() && !line.target.starts_with("retake") => {
                    answer.log.push(line.clone())
                }
                _ => {}
            }
        }
        answer.log.drain(..answer.log.len().saturating_sub(LOG_LINES));
        let frame = match stop {
            Stop::Paused(game, frame) => {
                self.game = Some(*game);
                frame
            }
            Stop::Ended(playback, _) if playback.was_cancelled() => {
                return Err(Error::INTERRUPTED);
            }
            Stop::Ended(playback, earlier) => {
                answer.faults =
                    Verdict::without_goldens(&playback).faults(context).into_iter().skip(earlier).collect();
                if !answer.has_failed() {
                    answer.text = "ok, the game has quit; <Restart/> starts it again".to_owned();
                }
                playback.final_summary().map_or(self.frame(), |summary| summary.frames)
            }
        };
        // They would name a file that does not exist.
        for fault in &mut answer.faults {
            fault.steps.clear();
        }
        Ok(Played { answer, reports, frame })
    }

    /// Whether there is no game yet, since the suite's peers start only when a line names them.
    fn awaits_peer(&self) -> bool {
        self.opened.has_suite_with_peers() && self.script.peers.is_empty() && self.script.lines.is_empty()
    }

    /// Starts the game anew, and has it play the lines so far.
    pub(crate) fn resume(&mut self) -> Result<Answer, Error> {
        if self.awaits_peer() {
            return Ok(Answer::of_text(r#"no peer has started; <On peer="…"/> starts one"#));
        }
        let Played { answer, frame, .. } = self.play_on("", None)?;
        if self.script.lines.is_empty() {
            self.first_frame = frame;
        }
        Ok(answer)
    }

    /// Plays elements below the lines so far.
    fn attempt(&mut self, elements: &str) -> Result<(Played, Addition), Error> {
        let addition = self.script.read(elements)?;
        let new = &addition.replay;
        if new.strip(StripId::ROOT).iter().any(|event| matches!(event.start, Start::At(_))) {
            return Err(Error::Other("a line is played now, so it cannot have `frame`; use `delay`".into()));
        }
        let goes_on = !new.restarts() && self.game.as_ref().is_some_and(|game| game.is_prepared_for(new));
        let command = goes_on.then(|| Command::Play(Box::new(new.clone())));
        Ok((self.play_on(elements, command)?, addition))
    }

    /// Undoes what the game has played beyond the lines. Without a window, that can wait until it is needed.
    fn rewind(&mut self) -> Result<(), Error> {
        self.game = None;
        if self.headed { self.resume().map(drop) } else { Ok(()) }
    }

    pub(crate) fn play(&mut self, elements: &str) -> Result<Answer, Error> {
        let (Played { mut answer, frame, .. }, addition) = self.attempt(elements)?;
        let new = &addition.replay;
        if !answer.has_failed() {
            let has_golden = new.events().any(|event| action::golden(&event.action).is_some());
            answer.faults.extend(
                has_golden
                    .then(|| Fault::warning("a golden is not compared here; save the replay, and bless it")),
            );
            self.script.push(elements, addition, frame);
            return Ok(answer);
        }
        let only_looks = matches!(new.strip(StripId::ROOT), [Event { action: Action::Check(check), .. }] if check.hold == Hold::Frames(0));
        if !only_looks || frame != self.frame() {
            self.rewind()?;
        }
        answer.text = format!("not kept; back at frame {}", self.frame());
        Ok(answer)
    }

    pub(crate) fn undo(&mut self) -> Result<Answer, Error> {
        let Some(line) = self.script.pop()? else {
            return Ok(Answer::refusal("there is no line to take back"));
        };
        self.saved = self.saved.min(self.script.lines.len());
        self.rewind()?;
        Ok(Answer::of_text(format!("took back {}; back at frame {}", sanitize(&line.text), self.frame())))
    }

    pub(crate) fn look(&mut self, filter: &Filter, only_checks: bool) -> Result<Answer, Error> {
        if self.game.is_none() {
            let answer = self.resume()?;
            if answer.has_failed() || self.game.is_none() {
                return Ok(if answer.has_failed() || self.awaits_peer() {
                    answer
                } else {
                    Answer::refusal("the game has quit; <Restart/> starts it again")
                });
            }
        }
        let Played { answer, reports, frame } = self.play_on("", Some(Command::Look))?;
        if self.game.is_none() {
            return Ok(answer);
        }
        let states = reports
            .iter()
            .filter_map(|report| if let Report::State(state) = report { Some(state) } else { None });
        let selections = filter.select_each(states).map_err(|miss| Error::Other(miss.into()))?;
        let text = selections.iter().map(|(peer, selection)| match only_checks {
            true => checks::untimed(selection, frame, *peer),
            false => {
                let heading = inspect::heading(*peer, self.opened.context().moment(frame));
                tree::tree(selection.overview().as_ref().unwrap_or(selection), &heading)
            }
        });
        Ok(Answer { text: text.collect(), state: Some(answer::states(&selections)), ..answer })
    }

    pub(crate) fn write_picture(
        &mut self,
        file: &Path,
        peer: Option<&str>,
        force: bool,
    ) -> Result<Answer, Error> {
        let mut file = ReplayFile::claim(file, force)?;
        let mut answer = self.picture(peer)?;
        if let Some(picture) = answer.picture.take() {
            let png = golden::encode_picture(&picture).map_err(|error| WriteError::new(&file.path, error))?;
            file.write_with(png, Changes::default())?;
            answer.text = format!("wrote {}", show_path(&file.path));
        }
        Ok(answer)
    }

    /// The answer has a picture unless it has failed.
    pub(crate) fn picture(&mut self, peer: Option<&str>) -> Result<Answer, Error> {
        const SCREENSHOT: &str = r#"<Screenshot name="picture of the shell"/>"#;
        if peer.is_none() && self.opened.has_suite_with_peers() {
            return Ok(Answer::refusal("say whose window with --peer"));
        }
        let on_peer = |peer: &str| format!(r#"<On peer="{}">{SCREENSHOT}</On>"#, attribute_value(peer));
        let (Played { answer, reports, frame }, _) =
            self.attempt(&peer.map_or(SCREENSHOT.to_owned(), on_peer))?;
        // Nothing is drawn before the first Update, so on frame 0 that has been played.
        if frame != self.frame() {
            self.rewind()?;
        }
        let picture = reports.into_iter().rev().find_map(|report| match report {
            Report::Capture(_, _, Capture::Picture(_, picture)) => picture,
            _ => None,
        });
        Ok(match picture {
            _ if answer.has_failed() => answer,
            None => Answer::refusal("no graphics adapter was found"),
            picture => Answer { picture, ..Answer::default() },
        })
    }

    pub(crate) fn save(&mut self, file: &Path, force: bool) -> Result<Answer, Error> {
        let LoadedReplay { mut replay, files } = self.script.whole("")?;
        replay.strips[0].remove(self.opened.loaded.replay.strip(StripId::ROOT).len());
        if replay.strips[0].is_empty() {
            return Ok(Answer::refusal("no line has been played yet"));
        }
        let mut file = ReplayFile::claim(file, force)?;
        if files.iter().skip(1).any(|included| {
            included.path.canonicalize().is_ok_and(|path| Some(path) == file.path.canonicalize().ok())
        }) {
            return Ok(Answer::refusal(
                "the lines include that file, so it cannot be replaced; choose another name",
            ));
        }
        for event in replay.strips.iter_mut().flatten().filter(|event| event.place.file == 0) {
            if let Action::Strip { include: Some(include), .. } = &mut event.action {
                let included = self.script.path.with_file_name("").join(&include);
                *include =
                    lead_in::include_path(file.folder(), &included.canonicalize().unwrap_or(included))?;
            }
        }
        file.write(&replay)?;
        self.saved = self.script.lines.len();
        let mut answer = self.prove(&load_replay(&file.path).map_err(Error::Invalid)?)?;
        let verdict =
            match (answer.has_failed(), replay.events().any(|event| action::golden(&event.action).is_some()))
            {
                (true, _) => "it fails as a test".to_owned(),
                (false, true) => {
                    let bless = command(["retake", "run", &path_argument(&file.path), "--bless"]);
                    format!("its goldens need `{bless}`")
                }
                (false, false) => format!("it passes, with {}", count(replay.check_count(), "check")),
            };
        answer.text = format!("wrote {}; {verdict}", show_path(&file.path));
        Ok(answer)
    }

    /// Plays the lines as the test that they would be, unless saving them has done so.
    pub(crate) fn judge_unsaved(&mut self) -> Result<Answer, Error> {
        self.game = None;
        if self.unsaved().is_empty() { Ok(Answer::default()) } else { self.prove(&self.script.whole("")?) }
    }

    /// Some mistakes show only at a replay's end, such as a type that never becomes known.
    fn prove(&self, loaded: &LoadedReplay) -> Result<Answer, Error> {
        let mut launch = self.opened.test_of(&loaded.replay);
        // Nothing is written: this only keeps checksums that have no values yet from failing.
        launch.request.bless = true;
        let playback = launch.play()?;
        let context = TestContext { loaded, ..self.opened.context() };
        let mut faults = Verdict::without_goldens(&playback).faults(context);
        let warnings = playback.summary.iter().flat_map(|summary| &summary.warnings);
        faults.extend(warnings.map(|(site, text)| context.locate(Fault::warning(text), site)));
        for fault in faults.iter_mut() {
            fault.steps.clear();
        }
        Ok(Answer { faults, ..Answer::default() })
    }
}
