//! Proving the faults that an exploration has met, shrinking them, and writing them as replays.

use std::path::{Path, PathBuf};
use std::time::Duration;

use retake_format::model::{Action, Event, Replay, Start};
use retake_format::protocol::Problem;

use super::Session;
use crate::error::Error;
use crate::explore::{Finding, Log, Symptom, Witness, event_at};
use crate::outcome::{Case, Fault, TestContext};
use crate::search::{self, Attempt, Cause, Searcher, Stop};
use crate::shrink::{self, Shrunk};
use crate::text::{self, path_argument, show_path};
use crate::{report, verdict};

/// A replay of a hang gets this long, beside ten times what it took to get there.
const LEAST_TIMEOUT: Duration = Duration::from_secs(20);

/// What has come of one fault.
pub(super) struct Verdict<'l> {
    pub(super) finding: &'l Finding,
    pub(super) proof: Proof,
}

pub(super) enum Proof {
    /// This replay fails, in these words.
    Holds(Written, Option<Box<Fault>>),
    /// This replay has shown it, but not in every run.
    Flaky(Written),
    /// Under `--until`, faults are only avoided.
    NotTried,
}

/// A replay in the folder.
pub(super) struct Written {
    pub(super) path: PathBuf,
    /// `4 events, 3.2 s`.
    pub(super) size: String,
    /// What to run next.
    pub(super) command: String,
}

impl<'l> Verdict<'l> {
    pub(super) fn unproved(finding: &'l Finding) -> Self {
        Self { finding, proof: Proof::NotTried }
    }
}

impl Session {
    /// What names the replay at `path` in messages, and starts its game as the exploration did.
    pub(super) fn case(&self, game: usize, path: &Path) -> Case {
        let (single, name) = (&self.singles[game], path_argument(path));
        let mut game_options = single.case.game_options.clone();
        if let Some(suite) = single.suite_file().filter(|_| !game_options.iter().any(|it| it == "--suite")) {
            game_options.extend(["--suite".to_owned(), path_argument(suite)]);
        }
        let rerun = [vec!["retake".into(), "run".into(), name.clone()], game_options.clone()].concat();
        Case { name, path: path.to_owned(), rerun, game_options }
    }

    pub(super) fn written(
        &self,
        game: usize,
        path: PathBuf,
        replay: &Replay,
        frames: u64,
        verb: &str,
    ) -> Written {
        let mut words = self.case(game, &path).rerun;
        verb.clone_into(&mut words[1]);
        let command = text::command(words.iter().map(String::as_str));
        Written { path, size: shrink::describe(replay, frames), command }
    }
}

pub(super) fn prove_all<'l>(session: &Session, log: &'l Log) -> Result<Vec<Verdict<'l>>, Error> {
    let mut prover = Prover { session, short_stall: log.stall(session.args.hang_after), shrinks: true };
    let mut verdicts = Vec::new();
    for finding in &log.findings.all {
        say_aside!("\nproving {}", finding.symptom.headline());
        match prover.prove(finding)? {
            Some(proof) => {
                proof.tell(&finding.symptom);
                verdicts.push(Verdict { finding, proof });
            }
            None => say_aside!("it was only a slow frame"),
        }
    }
    Ok(verdicts)
}

impl Proof {
    fn tell(&self, symptom: &Symptom) {
        match self {
            Self::Holds(Written { path, size, command }, fault) => {
                let plain = fault.iter().map(|fault| Fault { steps: Vec::new(), ..(**fault).clone() });
                plain.for_each(|fault| say!("{}", report::fault_text(&fault, report::colour_wanted())));
                say!("fault: {} ({size})\nrun it: {command}", show_path(path));
            }
            Self::Flaky(Written { path, command, .. }) => {
                say!("flaky: {} has not come again in every new process", symptom.headline());
                say!("its input is in {}\nfind out why: {command}", show_path(path));
            }
            Self::NotTried => {}
        }
    }
}

struct Prover<'s> {
    session: &'s Session,
    /// The time that a frame gets while a hang is shrunk.
    short_stall: Duration,
    /// False after Ctrl-C.
    shrinks: bool,
}

fn game_of(witness: &Witness) -> usize {
    witness.route.start().game.unwrap_or(0)
}

fn shows(symptom: &Symptom, attempt: &Attempt) -> bool {
    attempt.miss.as_ref().is_some_and(|miss| symptom.is_shown_by(&miss.cause))
}

/// The route as a replay that fails on the symptom. `quits` for one whose last frame ends the game.
fn replay_of(symptom: &Symptom, witness: &Witness, quits: bool) -> Replay {
    let settings = &witness.route.start().settings;
    let mut replay = witness.route.to_clip().excerpt(0..witness.frames.max(1)).to_replay(settings);
    let events = &mut replay.strips[0];
    match symptom.check(witness.frames) {
        Some((frame, check)) if quits => {
            let exit = Action::CheckExit { code: 0, within: settings.patience(), message: None };
            events.extend([
                event_at(frame.saturating_sub(1), exit),
                Event { start: Start::After(0), ..event_at(0, check) },
            ]);
        }
        Some((frame, check @ Action::CheckLog(_))) => events.push(event_at(frame, check)),
        Some((frame, check)) => events.insert(0, event_at(frame, check)),
        None => {}
    }
    search::number_events(&mut replay);
    replay
}

impl Prover<'_> {
    /// The suite's `fail-on-log` is left out, so that the replay's own check is what fails.
    fn play(&self, game: usize, replay: &Replay) -> Result<Attempt, Error> {
        let limits = self.session.shrink_limits();
        let launch = |replay: &Replay| {
            let mut launch = self.session.launch(game, replay);
            launch.request_mut().fail_on_log = None;
            launch
        };
        Ok(Searcher::new(&launch, &limits).play_fresh(replay)?)
    }

    /// `None` for what was no fault after all.
    fn prove(&mut self, Finding { symptom, witnesses, .. }: &Finding) -> Result<Option<Proof>, Error> {
        let (kind, title) = symptom.title();
        let words = format!("{kind} {title}");
        if let Some(proof) = self.kept(symptom, game_of(&witnesses[0]), &words)? {
            return Ok(Some(proof));
        }
        for witness in witnesses {
            let Some((replay, attempt)) = self.repeat(symptom, witness)? else { continue };
            let game = game_of(witness);
            for mut replay in self.shrink(symptom, game, &replay, &attempt)?.into_iter().chain([replay]) {
                let last = self.play(game, &replay)?;
                if shows(symptom, &last) {
                    let lead = last.playback.time.saturating_sub(self.session.args.hang_after);
                    let timeout = LEAST_TIMEOUT.max(self.session.args.hang_after)
                        + Duration::from_secs((lead * 10).as_secs());
                    replay.settings.timeout = matches!(symptom, Symptom::Hang { .. }).then_some(timeout);
                    let path = self.session.folder.add(&words, &replay)?;
                    let seen = matches!(symptom, Symptom::Hang { .. }).then_some(last);
                    if let Some(proof) = self.proof_in(symptom, game, path, seen)? {
                        return Ok(Some(proof));
                    }
                }
            }
        }
        if matches!(symptom, Symptom::Hang { is_certain: false, .. }) {
            return Ok(None);
        }
        let (witness, mut replay) = (&witnesses[0], replay_of(symptom, &witnesses[0], false));
        replay.settings.ignore = Some("flaky: it has not failed in every run".to_owned());
        let path = self.session.folder.add(&format!("flaky {words}"), &replay)?;
        Ok(Some(Proof::Flaky(self.session.written(
            game_of(witness),
            path,
            &replay,
            witness.frames,
            "doctor",
        ))))
    }

    /// The replay that an earlier run has written, if it still shows this fault.
    fn kept(&self, symptom: &Symptom, game: usize, words: &str) -> Result<Option<Proof>, Error> {
        let mut existing = self.session.folder.names(words).take_while(|path| path.exists());
        existing.find_map(|path| self.proof_in(symptom, game, path, None).transpose()).transpose()
    }

    /// Plays the file, unless `seen` tells how it plays.
    fn proof_in(
        &self,
        symptom: &Symptom,
        game: usize,
        path: PathBuf,
        seen: Option<Attempt>,
    ) -> Result<Option<Proof>, Error> {
        let Ok(loaded) = retake_format::load_replay(&path) else { return Ok(None) };
        let has_own_check =
            symptom.check(0).is_none_or(|(_, check)| loaded.replay.events().any(|it| it.action == check));
        let attempt = match seen {
            None if !has_own_check => return Ok(None),
            None => self.play(game, &loaded.replay)?,
            Some(seen) => seen,
        };
        let Some(miss) = attempt.miss.as_ref().filter(|_| shows(symptom, &attempt)) else { return Ok(None) };
        let case = self.session.case(game, &path);
        let faults =
            verdict::faults(TestContext { case: &case, loaded: &loaded, encoded: None }, &attempt.playback);
        let written = self.session.written(game, path, &loaded.replay, miss.frame, "run");
        Ok(Some(Proof::Holds(written, faults.into_iter().next().map(Box::new))))
    }

    /// Plays a witness in a new process.
    fn repeat(&self, symptom: &Symptom, witness: &Witness) -> Result<Option<(Replay, Attempt)>, Error> {
        for quits in [false, true] {
            let replay = replay_of(symptom, witness, quits);
            let attempt = self.play(game_of(witness), &replay)?;
            match attempt.miss.as_ref().map(|miss| &miss.cause) {
                Some(cause) if symptom.is_shown_by(cause) => return Ok(Some((replay, attempt))),
                Some(Cause::Event(_, Problem::QuitEarly { .. })) if matches!(symptom, Symptom::Error(_)) => {}
                _ => break,
            }
        }
        Ok(None)
    }

    fn shrink(
        &mut self,
        symptom: &Symptom,
        game: usize,
        replay: &Replay,
        first: &Attempt,
    ) -> Result<Option<Replay>, Error> {
        if !self.shrinks {
            return Ok(None);
        }
        let (limits, seeks_hang) = (self.session.shrink_limits(), matches!(symptom, Symptom::Hang { .. }));
        let launch = |replay: &Replay| {
            let mut launch = self.session.launch(game, replay);
            launch.request_mut().fail_on_log = None;
            launch.stall = if seeks_hang { self.short_stall } else { launch.stall };
            launch
        };
        let mut searcher = Searcher::new(&launch, &limits);
        searcher.seeks_hang = seeks_hang;
        let Some(Shrunk { smallest, effort, .. }) = shrink::shrink_and_prove(&mut searcher, replay, first)?
        else {
            return Ok(None);
        };
        self.shrinks = effort.stop != Some(Stop::Interrupted);
        Ok(Some(smallest.tidy()))
    }
}
