//! Proving the faults that an exploration has met, shrinking them, and writing them as replays.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::time::Duration;

use retake_format::model::{Action, Event, Replay, Start};
use retake_format::source::LoadedReplay;
use retake_format::{load_replay, parse_replay, to_xml};
use retake_protocol::{Filming, Problem, Report, TracePlan};

use super::{ExploreEvent, Session};
use crate::base::text::{self, path_argument};
use crate::game::GameEvent;
use crate::judge::golden::encode_picture;
use crate::judge::outcome::{Case, Fault, TestContext};
use crate::judge::verdict::Cause;
use crate::tools::Error;
use crate::tools::explore::roam::{Finding, Log, Symptom, Witness, event_at};
use crate::tools::reduce::{self, Shrunk};
use crate::tools::search::{self, Attempt, Limits, Searcher, Stop};

/// A replay of a hang gets this long, beside ten times what it took to get there.
const LEAST_TIMEOUT: Duration = Duration::from_secs(20);

const PICTURE_SIZE: [u32; 2] = [480, 360];

/// What has come of one fault.
pub(super) struct Examined<'l> {
    pub(super) finding: &'l Finding,
    pub(super) proof: Proof,
}

pub(super) enum Proof {
    /// This replay fails, in these words, with this PNG file of the game's window.
    Holds(Written, Option<Box<Fault>>, Option<Vec<u8>>),
    /// This replay has shown it, but in a new process it has ended as this says.
    Flaky(Written, String),
    /// Under `--until`, faults are only avoided.
    NotTried,
}

/// A replay in the folder.
#[derive(Clone)]
pub(crate) struct Written {
    pub(crate) path: PathBuf,
    /// `4 events, 3.2 s`.
    pub(crate) size: String,
    /// What to run next.
    pub(crate) command: String,
}

impl<'l> Examined<'l> {
    pub(super) fn unproved(finding: &'l Finding) -> Self {
        Self { finding, proof: Proof::NotTried }
    }
}

impl Session<'_> {
    /// What names the replay at `path` in messages, and starts its game as the exploration did.
    pub(super) fn case(&self, game: usize, path: &Path) -> Case {
        let (opened, name) = (&self.replays[game], path_argument(path));
        let mut game_options = opened.case.game_options.clone();
        if let Some(suite) =
            opened.suite_file().filter(|_| !game_options.iter().any(|word| word == "--suite"))
        {
            game_options.extend(["--suite".to_owned(), path_argument(suite)]);
        }
        let rerun = [vec!["retake".into(), "run".into(), name.clone()], game_options.clone()].concat();
        Case { name, path: path.to_owned(), rerun, game_options, ..Case::default() }
    }

    pub(super) fn written(
        &self,
        game: usize,
        path: PathBuf,
        replay: &Replay,
        frames: u64,
        verb: &str,
    ) -> Written {
        Written {
            size: reduce::describe(replay, frames),
            command: self.command(game, &path, verb, &[]),
            path,
        }
    }

    fn command(&self, game: usize, path: &Path, verb: &str, options: &[&str]) -> String {
        let mut words = self.case(game, path).rerun;
        verb.clone_into(&mut words[1]);
        text::command(words.iter().map(String::as_str).chain(options.iter().copied()))
    }
}

pub(super) fn prove_all<'l>(session: &Session<'_>, log: &'l Log) -> Result<Vec<Examined<'l>>, Error> {
    let mut prover = FaultProver {
        session,
        short_stall: log.stall(session.options.hang_after),
        limits: session.shrink_limits(log.findings.all.len()),
        overtime: Duration::ZERO,
        shrinks: true,
        is_cut_short: false,
        ending: Cell::default(),
    };
    let mut examined = Vec::new();
    for (done, finding) in log.findings.all.iter().enumerate() {
        (prover.overtime, prover.is_cut_short) =
            (session.shrink_overtime(log.findings.all.len() - done), false);
        let headline = finding.symptom.headline();
        (session.emit)(ExploreEvent::Proving(headline.clone()));
        let proof = prover.prove(finding)?;
        (session.emit)(match &proof {
            Some(Proof::Holds(written, fault, _)) => ExploreEvent::Proved(written.clone(), fault.clone()),
            Some(Proof::Flaky(written, ending)) => {
                ExploreEvent::Flaky { headline, written: written.clone(), ending: ending.clone() }
            }
            Some(Proof::NotTried) | None => ExploreEvent::OnlySlow,
        });
        // `retake shrink` takes no hang.
        if let Some(Proof::Holds(written, ..)) = &proof
            && prover.is_cut_short
            && !matches!(finding.symptom, Symptom::Hang { .. })
        {
            let (game, out) = (game_of(&finding.witnesses[0]), written.path.with_extension("shrunk.xml"));
            let options = ["--for", "10min", "--out", &path_argument(&out)];
            (session.emit)(ExploreEvent::PartlyShrunk(session.command(
                game,
                &written.path,
                "shrink",
                &options,
            )));
        }
        examined.extend(proof.map(|proof| Examined { finding, proof }));
    }
    Ok(examined)
}

struct FaultProver<'s> {
    session: &'s Session<'s>,
    /// The time that a frame gets while a hang is shrunk.
    short_stall: Duration,
    limits: Limits,
    overtime: Duration,
    /// False after Ctrl-C.
    shrinks: bool,
    /// Whether this fault's shrinking has ended before each step was seen to be needed.
    is_cut_short: bool,
    /// That of the last replay that was played whole.
    ending: Cell<String>,
}

fn game_of(witness: &Witness) -> usize {
    witness.route.start().game.unwrap_or(0)
}

fn shows(symptom: &Symptom, attempt: &Attempt) -> bool {
    attempt.cause().is_some_and(|cause| symptom.is_shown_by(cause))
}

fn has_quit(cause: &Cause) -> bool {
    matches!(cause.problem(), Some(Problem::QuitEarly { .. }))
}

fn ending(attempt: &Attempt) -> String {
    let how = match attempt.cause() {
        None => "has passed".to_owned(),
        Some(Cause::Process(failure)) if let Some(site) = failure.panic_site() => {
            format!("has panicked at {}", text::sanitize(site))
        }
        Some(Cause::Process(failure)) if let Some(status) = failure.exit_status() => {
            format!("has ended the game's process ({status})")
        }
        Some(cause) if cause.is_hang() => "has hung".to_owned(),
        Some(cause) if has_quit(cause) => "has quit the game".to_owned(),
        Some(_) => "has failed in another way".to_owned(),
    };
    format!("in a new process, its input {how}")
}

/// The route as a replay that fails on the symptom. `quits` for one whose last frame ends the game.
fn replay_of(symptom: &Symptom, witness: &Witness, quits: bool) -> Replay {
    let settings = &witness.route.start().settings;
    let mut replay = witness.to_replay(u64::from(!quits));
    let events = &mut replay.strips[0];
    match symptom.check(witness.frames) {
        Some((frame, check)) if quits => {
            let exit = Action::CheckExit { code: 0, within: settings.patience(), message: None };
            events.extend([
                event_at(frame.saturating_sub(1), exit),
                Event { start: Start::After(0), ..event_at(0, check) },
            ]);
        }
        Some((frame, check @ (Action::CheckLog(_) | Action::CheckLayout(_)))) => {
            events.push(event_at(frame, check))
        }
        Some((frame, check)) => events.insert(0, event_at(frame, check)),
        None => {}
    }
    search::number_events(&mut replay);
    replay
}

impl FaultProver<'_> {
    /// The suite's `fail-on-log` is left out, so that the replay's own check is what fails.
    fn play(&self, game: usize, replay: &Replay) -> Result<Attempt, Error> {
        let limits = &self.limits;
        let launch = |replay: &Replay| {
            let mut launch = self.session.launch(game, replay);
            launch.request.fail_on_log = None;
            launch
        };
        let attempt = Searcher::new(&launch, limits, self.session.on_search).play_fresh(replay)?;
        self.ending.set(ending(&attempt));
        Ok(attempt)
    }

    /// `None` for what was no fault after all.
    fn prove(&mut self, Finding { symptom, witnesses, .. }: &Finding) -> Result<Option<Proof>, Error> {
        let (kind, title) = symptom.title();
        let words = format!("{kind} {title}");
        if let Some(proof) = self.kept(symptom, game_of(&witnesses[0]), &words)? {
            return Ok(Some(proof));
        }
        for witness in witnesses {
            // A copy of the game may have met it only for being a copy, so other routes are worth a try.
            let Some((replay, attempt)) = self.repeat(symptom, witness)? else { continue };
            let (game, is_hang) = (game_of(witness), matches!(symptom, Symptom::Hang { .. }));
            let shrunk = if self.shrinks { self.shrink(symptom, game, &replay, &attempt)? } else { None };
            // What hangs for the short time that shrinking allows may only be slow.
            let whole = (is_hang || !self.shrinks).then_some(replay);
            for replay in shrunk.into_iter().chain(whole) {
                if let Some(proof) = self.write(symptom, game, replay, &words)? {
                    return Ok(Some(proof));
                }
            }
            break;
        }
        if matches!(symptom, Symptom::Hang { is_certain: false, .. }) {
            return Ok(None);
        }
        let (witness, mut replay) = (&witnesses[0], replay_of(symptom, &witnesses[0], false));
        replay.settings.ignore = Some("flaky: it has not failed in every run".to_owned());
        let path = self.session.folder.add(&format!("flaky {words}"), &replay)?;
        let written = self.session.written(game_of(witness), path, &replay, witness.frames, "doctor");
        Ok(Some(Proof::Flaky(written, self.ending.take())))
    }

    /// Writes a replay if its text shows the symptom in one more new process.
    fn write(
        &self,
        symptom: &Symptom,
        game: usize,
        mut replay: Replay,
        words: &str,
    ) -> Result<Option<Proof>, Error> {
        let read = |replay: &Replay, path: &Path| parse_replay(&to_xml(replay), path).map_err(Error::Invalid);
        let attempt = self.play(game, &read(&replay, words.as_ref())?.replay)?;
        if !shows(symptom, &attempt) {
            return Ok(None);
        }
        if matches!(symptom, Symptom::Hang { .. }) {
            let lead = attempt.playback.time.saturating_sub(self.session.options.hang_after);
            replay.settings.timeout = Some(
                LEAST_TIMEOUT.max(self.session.options.hang_after)
                    + Duration::from_secs((lead * 10).as_secs()),
            );
        }
        let path = self.session.folder.add(words, &replay)?;
        Ok(Some(self.proof(game, &read(&replay, &path)?, path, &attempt)))
    }

    /// The replay that an earlier run has written, if it still shows this fault.
    fn kept(&self, symptom: &Symptom, game: usize, words: &str) -> Result<Option<Proof>, Error> {
        let has_its_check = |loaded: &LoadedReplay| {
            symptom
                .check(0)
                .is_none_or(|(_, check)| loaded.replay.events().any(|event| event.action == check))
        };
        for path in self.session.folder.names(words).take_while(|path| path.exists()) {
            let Some(loaded) = load_replay(&path).ok().filter(has_its_check) else { continue };
            let attempt = self.play(game, &loaded.replay)?;
            if shows(symptom, &attempt) {
                return Ok(Some(self.proof(game, &loaded, path, &attempt)));
            }
        }
        Ok(None)
    }

    fn proof(&self, game: usize, loaded: &LoadedReplay, path: PathBuf, attempt: &Attempt) -> Proof {
        let case = self.session.case(game, &path);
        let faults = attempt.verdict.faults(TestContext { case: &case, loaded, encoded: None });
        let frames = attempt.cause().map_or(0, Cause::frame);
        let first = faults.into_iter().next().map(|fault| Box::new(Fault { steps: Vec::new(), ..fault }));
        Proof::Holds(
            self.session.written(game, path, &loaded.replay, frames, "run"),
            first,
            self.picture(game, &loaded.replay, attempt),
        )
    }

    /// Of the last frame before the fault ends the game, where there is a graphics adapter.
    fn picture(&self, game: usize, replay: &Replay, attempt: &Attempt) -> Option<Vec<u8>> {
        let frame = attempt.cause()?.frame().min(attempt.playback.frame?);
        let mut launch = self.session.launch(game, replay);
        (launch.request.renderer, launch.request.fail_on_log) = (true, None);
        launch.timeout = Some(LEAST_TIMEOUT);
        launch.request.probe.filming = Some(Filming::Trace(Box::new(TracePlan {
            frames: vec![frame],
            is_full: false,
            allowance: LEAST_TIMEOUT,
            subject: None,
            outlines: Vec::new(),
            kept: Vec::new(),
            last_match: None,
            stops_short: true,
        })));
        let mut picture = None;
        let played = launch.start().ok()?.finish_with(|event| {
            if let GameEvent::Report(Report::Still(still)) = event {
                picture = still.picture.ok();
            }
        });
        encode_picture(&played.ok().and(picture)?.fitted(PICTURE_SIZE)).ok()
    }

    /// Plays a witness in a new process.
    fn repeat(&self, symptom: &Symptom, witness: &Witness) -> Result<Option<(Replay, Attempt)>, Error> {
        for quits in [false, true] {
            let replay = replay_of(symptom, witness, quits);
            let attempt = self.play(game_of(witness), &replay)?;
            match attempt.cause() {
                Some(cause) if symptom.is_shown_by(cause) => return Ok(Some((replay, attempt))),
                Some(cause) if has_quit(cause) && matches!(symptom, Symptom::Error(_)) => {}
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
        let (limits, seeks_hang) = (&self.limits, matches!(symptom, Symptom::Hang { .. }));
        let launch = |replay: &Replay| {
            let mut launch = self.session.launch(game, replay);
            launch.request.fail_on_log = None;
            launch.stall = if seeks_hang { self.short_stall } else { launch.stall };
            launch
        };
        let mut searcher = Searcher::new(&launch, limits, self.session.on_search);
        (searcher.seeks_hang, searcher.overtime) = (seeks_hang, self.overtime);
        let Some(Shrunk { smallest, effort, .. }) = reduce::shrink_and_prove(&mut searcher, replay, first)?
        else {
            self.ending.set("a variant of its input has failed in one run, and not in the next".to_owned());
            return Ok(None);
        };
        self.shrinks = effort.stop != Some(Stop::Interrupted);
        self.is_cut_short = !smallest.is_lean;
        Ok(Some(smallest.tidy()))
    }
}
