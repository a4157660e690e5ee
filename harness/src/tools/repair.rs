//! `retake repair`: other timing for replays whose checks no longer hold.

mod changes;
mod proof;
mod retime;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use retake_format::baseline::History;
use retake_format::model::{Action, Baseline, Replay};
use retake_protocol::{Job, Problem, Recorded, Site};

use self::proof::Proved;
use self::retime::{Examiner, Finding, Flaw, Patient};
use super::Emit;
use crate::base::paths;
use crate::base::text::count;
use crate::judge::outcome::{Fault, FaultKind, TestContext};
use crate::judge::verdict::Cause;
use crate::judge::{action, golden};
use crate::tools::Error;
use crate::tools::opened::{GameOptions, OpenReplay, Purpose};
use crate::tools::search::{self, Attempt, Effort, Limits, SearchEvent, Searcher, Stop};

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// Replays, folders of replays or suite files. Each replay that fails gets a search of its own
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    game: GameOptions,
}

/// Each but `Search` names its replay.
pub(crate) enum RepairEvent {
    Began {
        name: String,
        fault: Box<Fault>,
    },
    Search(SearchEvent),
    /// What has changed in the game, and what that has changed in the replay's file and in its baselines.
    Repaired {
        name: String,
        effort: Option<Effort>,
        in_game: Vec<Fault>,
        in_file: Vec<String>,
        in_baselines: Vec<String>,
    },
    /// A file that it includes has been retimed, and that was enough.
    PassesNow {
        name: String,
    },
    Left {
        name: String,
        reason: String,
        faults: Vec<Fault>,
    },
}

/// How many replays.
pub(crate) struct Totals {
    pub(crate) repaired: u64,
    pub(crate) left: u64,
    pub(crate) passing: u64,
}

/// What has become of one replay.
enum Fate {
    Passes,
    Repaired,
    /// With the reason, and the faults that show it.
    Left(String, Vec<Fault>),
}

/// One replay's repair.
struct Repair<'a> {
    opened: &'a OpenReplay,
    /// Those of its file.
    bytes: Vec<u8>,
    limits: &'a Limits,
    emit: Emit<'a, RepairEvent>,
    /// Whether the command line names this very file.
    is_named: bool,
    /// Whether it plays a file that this command has retimed, which explains a baseline that differs.
    follows_retiming: bool,
    was_interrupted: bool,
}

pub(crate) fn run(options: Options, emit: Emit<'_, RepairEvent>) -> Result<Totals, Error> {
    let mut replays = options.game.open_all(&options.paths, Purpose::Change, |_| true)?;
    // One that is included comes before those that include it.
    replays.sort_by_key(|opened| opened.loaded.files.len());
    // A replay may be in several suites, and is done with once it fails in one.
    let (mut fates, mut retimed) = (BTreeMap::new(), BTreeSet::new());
    for mut opened in replays {
        let is_named = options.paths.iter().any(|path| paths::absolute(path) == opened.case.path);
        let settings = &opened.loaded.replay.settings;
        let is_set_aside = settings.ignore.is_some() || settings.known_failure.is_some();
        if is_set_aside && !is_named || !matches!(fates.get(&opened.case.path), None | Some(Fate::Passes)) {
            continue;
        }
        let bytes = opened.reload()?;
        search::number_events(&mut opened.loaded.replay);
        let follows_retiming =
            opened.loaded.files.iter().any(|file| retimed.contains(&paths::real(&file.path)));
        let mut repair = Repair {
            opened: &opened,
            bytes,
            limits: &options.limits,
            emit,
            is_named,
            follows_retiming,
            was_interrupted: false,
        };
        let fate = match repair.repair() {
            Err(error @ (Error::Write(_) | Error::OutOfTime)) => Fate::Left(error.to_string(), Vec::new()),
            fate => fate?,
        };
        let name = opened.case.name.clone();
        match &fate {
            Fate::Passes if follows_retiming => emit(RepairEvent::PassesNow { name }),
            Fate::Passes => {}
            Fate::Repaired => _ = retimed.insert(paths::real(&opened.case.path)),
            Fate::Left(reason, faults) => {
                emit(RepairEvent::Left { name, reason: reason.clone(), faults: faults.clone() })
            }
        }
        if repair.was_interrupted {
            return Err(Error::INTERRUPTED);
        }
        let is_mended = matches!(fate, Fate::Passes) && follows_retiming;
        fates.insert(opened.case.path.clone(), if is_mended { Fate::Repaired } else { fate });
    }
    let number = |is_wanted: fn(&&Fate) -> bool| fates.values().filter(is_wanted).count() as u64;
    Ok(Totals {
        repaired: number(|fate| matches!(fate, Fate::Repaired)),
        left: number(|fate| matches!(fate, Fate::Left(..))),
        passing: number(|fate| matches!(fate, Fate::Passes)),
    })
}

impl Repair<'_> {
    fn repair(&mut self) -> Result<Fate, Error> {
        let opened = self.opened;
        let has_peers = opened.loaded.replay.has_peers();
        if has_peers || opened.case.choice.name().is_some() {
            let faults = opened.verdict(&opened.launch(Job::Test).play()?).faults(opened.context());
            let reason = match has_peers {
                true => "it has peers, and only a replay of one game can be retimed",
                false => "its times are those of all its cases, so they are not changed for one",
            };
            return Ok(if faults.is_empty() { Fate::Passes } else { Fate::Left(reason.to_owned(), faults) });
        }
        let (original, context) = (&opened.loaded.replay, opened.context());
        // A variant is held against the outlines alone, and need not reach the places and floats of marks.
        let launch = |replay: &Replay| {
            let mut launch = opened.test_of(replay);
            launch.request.refreshes_measures = true;
            for (_, recorded) in &mut launch.request.goldens.baselines {
                *recorded = Recorded::Outline;
            }
            launch
        };
        let emit = self.emit;
        let on_search = |event| emit(RepairEvent::Search(event));
        let mut searcher = Searcher::new(&launch, self.limits, &on_search);
        let first = searcher.play_launch(opened.launch(Job::Test))?;
        if first.cause().is_some_and(Cause::is_of_setup) {
            return Err(opened.error(&first.playback));
        }
        let faults = opened.verdict(&first.playback).faults(context);
        match obstacle(original, &first) {
            Some(reason) if self.is_named && !has_check(original) => {
                return Ok(Fate::Left(reason.to_owned(), faults));
            }
            _ if faults.is_empty() => return Ok(Fate::Passes),
            _ if first.cause().is_none() && !self.follows_retiming => {
                return Ok(needs_no_retiming(context, faults));
            }
            Some(reason) if first.cause().is_some() => return Ok(Fate::Left(reason.to_owned(), faults)),
            _ => {}
        }
        let Some(recorded) = recorded_baselines(opened) else {
            let reason = "it has a <Baseline> with no golden to hold a repair against; take that out until the checks hold";
            return Ok(Fate::Left(reason.to_owned(), faults));
        };
        let patient =
            Patient::new(original, recorded.first().map(|(baseline, history)| (baseline, history.clone())));
        let in_game = changes::in_game(opened, &first);
        let has_measures = original
            .events()
            .any(|event| matches!(&event.action, Action::Check(check) if check.is_recorded_measure()));
        let first = if has_measures || !recorded.is_empty() { searcher.play_fresh(original)? } else { first };
        if first.cause().is_some() && !patient.has_timing() {
            return Ok(Fate::Left("it has no timing to change".to_owned(), faults));
        }
        emit(RepairEvent::Began { name: opened.case.name.clone(), fault: Box::new(faults[0].clone()) });
        loop {
            if let Some(fate) = self.search(&searcher, &patient, &recorded, (&first, &in_game))? {
                return Ok(fate);
            }
            if self.was_interrupted || first.cause().is_none() || !searcher.stop_forking() {
                let fault = Fault::new(FaultKind::Check, "two runs of the same input have differed")
                    .step(context.doctor_step());
                return Ok(Fate::Left("it is flaky".to_owned(), vec![fault]));
            }
        }
    }

    /// `None` if a new process has played otherwise than the search's games.
    fn search(
        &mut self,
        searcher: &Searcher<'_>,
        patient: &Patient<'_>,
        recorded: &[(Baseline, History)],
        (first, in_game): (&Attempt, &[Fault]),
    ) -> Result<Option<Fate>, Error> {
        let (opened, original) = (self.opened, &self.opened.loaded.replay);
        let examiner = Examiner::new(searcher, original, recorded)?;
        let (finding, effort) = match first.cause() {
            Some(_) => find(searcher, patient, &examiner, original, first)?,
            None => (Some(Finding::Passing(original.clone())), None),
        };
        self.was_interrupted |= effort.is_some_and(|effort| effort.stop == Some(Stop::Interrupted));
        let replay = match finding {
            None => return Ok(None),
            Some(Finding::Furthest(replay)) => {
                return give_up(opened, searcher, &replay, first, effort).map(Some);
            }
            Some(Finding::Passing(replay)) => replay,
        };
        if let Some(flaw) = examiner.flaw_of(&replay)? {
            return Ok(refuse(opened.context(), flaw, first));
        }
        Ok(match proof::prove(opened, &self.bytes, recorded, searcher, &replay)? {
            Proved::Holds { files, marks, accepted } => {
                files.commit()?;
                let (name, in_game) = (opened.case.name.clone(), in_game.to_vec());
                // A long list is cut, and a check's new value says more than an input's new time.
                let in_file = [marks, changes::in_file(original, &replay)].concat();
                (self.emit)(RepairEvent::Repaired { name, effort, in_game, in_file, in_baselines: accepted });
                Some(Fate::Repaired)
            }
            Proved::Fails(objection) => {
                let reason =
                    format!("other times make its checks hold, but with them {} fails", objection.test);
                Some(Fate::Left(reason, objection.faults))
            }
            Proved::Blind(fault) => {
                Some(Fate::Left("its new baseline would not see all of the game".to_owned(), vec![*fault]))
            }
            Proved::Not => None,
        })
    }
}

fn needs_no_retiming(context: TestContext<'_>, mut faults: Vec<Fault>) -> Fate {
    for fault in faults.iter_mut() {
        fault.steps.push(context.step("go through what differs", "review", &[]));
    }
    Fate::Left(
        "it needs no retiming, since only a golden differs; that is for `review` or `--bless`".to_owned(),
        faults,
    )
}

/// `None` for a variant that is only flaky.
fn refuse(context: TestContext<'_>, flaw: Flaw, first: &Attempt) -> Option<Fate> {
    let at =
        |place, headline: String| context.locate(Fault::new(FaultKind::Check, headline), &Site::at(place));
    let fault = match flaw {
        Flaw::Flaky => return None,
        Flaw::NeedsNoInput(check) => at(check, "this check would hold with no input at all".to_owned())
            .help("other times could meet it by doing less, or by waiting until the harm is over"),
        Flaw::Lapses { check, frame } => at(
            check,
            format!("this check is broken at {}, and holds only once that is over", context.moment(frame)),
        ),
        Flaw::Detour(detour) => Fault::new(
            FaultKind::Golden,
            format!("{} goes another way at {}", detour.subject, context.moment(detour.frame)),
        )
        .fact("recorded", detour.recorded)
        .fact("now", detour.present)
        .help("if the game is meant to go so now, record it again"),
    };
    let reason = "other times make its checks hold, but the run then no longer does what the recording did";
    let as_written = first.verdict.faults(context).into_iter().take(1);
    let faults = [fault].into_iter().chain(as_written.map(|fault| Fault { steps: Vec::new(), ..fault }));
    Some(Fate::Left(reason.to_owned(), faults.collect()))
}

fn has_check(replay: &Replay) -> bool {
    let says_what_for = |action: &Action| {
        action.is_check()
            && !matches!(action, Action::Restart { .. } | Action::Baseline(_))
            && action.checksums().is_none()
    };
    replay.events().any(|event| says_what_for(&event.action))
}

/// Why no search should be made.
fn obstacle(replay: &Replay, first: &Attempt) -> Option<&'static str> {
    Some(match first.cause().map(Cause::problem) {
        _ if !has_check(replay) => "it has no check, so nothing says what it is for",
        _ if replay.settings.known_failure.is_some() => "it is a known failure",
        _ if replay.events().any(|event| event.action.checksums().is_some()) => {
            "its <Checksums> hold for one timing only; write <Baseline/> in their place"
        }
        Some(None) => "the game crashes or hangs, and other input would only hide that",
        Some(Some(Problem::LogForbidden { .. })) => {
            "the game logs a forbidden line, and other input would only hide that"
        }
        Some(Some(problem)) if !action::may_be_timing(problem) => {
            "it fails for a reason that no timing can mend"
        }
        _ => return None,
    })
}

/// `None` if one cannot be read.
fn recorded_baselines(opened: &OpenReplay) -> Option<Vec<(Baseline, History)>> {
    let baselines = opened.loaded.replay.events().filter_map(|event| match &event.action {
        Action::Baseline(baseline) => Some(Baseline::clone(baseline)),
        _ => None,
    });
    baselines
        .map(|baseline| {
            golden::read_baseline(&opened.case.path, &baseline.name)
                .map(|stored| (baseline, stored.into_outline()))
        })
        .collect()
}

/// Finds nothing if the search's games play the original otherwise than a new one has.
fn find(
    searcher: &Searcher<'_>,
    patient: &Patient<'_>,
    examiner: &Examiner<'_, '_>,
    original: &Replay,
    first: &Attempt,
) -> Result<(Option<Finding>, Option<Effort>), Error> {
    let base = patient.for_search(original.clone());
    let (finding, effort) = searcher.search(&base, |search| match search.play(base.clone())? {
        Some(again) if again.verdict.is_like(&first.verdict) => {
            patient.repair(search, original, again, searcher.seed(), examiner).map(Some)
        }
        Some(_) => Ok(None),
        None => Ok(Some(Finding::Furthest(original.clone()))),
    })?;
    Ok((finding, Some(effort)))
}

fn give_up(
    opened: &OpenReplay,
    searcher: &Searcher<'_>,
    furthest: &Replay,
    first: &Attempt,
    effort: Option<Effort>,
) -> Result<Fate, Error> {
    let (best, replay) = (searcher.play_fresh(furthest)?, &opened.loaded.replay);
    let made = |attempt: &Attempt| changes::checks_passed(replay, attempt);
    let (after, all) = (
        effort.map(|effort| format!(", after {effort}")).unwrap_or_default(),
        changes::checks_to_pass(replay),
    );
    let reason = format!(
        "no timing was found that makes its checks hold{after}\nAs written it gets past {} of its {}",
        made(first),
        count(all, "check"),
    );
    let first_fault = |attempt: &Attempt| attempt.verdict.faults(opened.context()).into_iter().next();
    let (reason, fault) = if made(&best) > made(first) {
        // Its help would be about the file, which is not that variant.
        let fault = first_fault(&best).map(|fault| Fault { help: Vec::new(), ..fault });
        (format!("{reason}. The best variant gets past {}, and then:", made(&best)), fault)
    } else {
        (format!("{reason}, and no variant gets further:"), first_fault(first))
    };
    Ok(Fate::Left(reason, Vec::from_iter(fault.map(|fault| Fault { steps: Vec::new(), ..fault }))))
}
