//! Writing the way that `--until` has found as a replay that passes.

use retake_format::model::{Action, Check, Event, Replay, Start, StripId};

use super::faults::Written;
use super::{ExploreEvent, Session};
use crate::judge::outcome::TestContext;
use crate::tools::explore::roam::{Log, event_at};
use crate::tools::search::{self, Searcher};
use crate::tools::{Error, reduce};

/// The replay, or why there is none.
pub(super) type Playthrough = Result<Written, String>;

pub(super) fn write(session: &Session<'_>, log: &Log) -> Result<Playthrough, Error> {
    let Some(arrival) = &log.arrival else {
        return Ok(Err("no way was found to make the checks hold".to_owned()));
    };
    let (start, wanted) = (arrival.route.start(), session.checks.brief().until);
    let (game, limits) = (start.game.unwrap_or(0), session.shrink_limits(1));
    let mut way = arrival.to_replay(1);
    search::number_events(&mut way);

    let seeking = |replay: &Replay| {
        let mut launch = session.launch(game, replay);
        launch.request.probe.goal.clone_from(&wanted);
        launch
    };
    let mut searcher = Searcher::new(&seeking, &limits, session.on_search);
    let first = searcher.play_fresh(&way)?;
    let shrunk = reduce::shrink_and_prove(&mut searcher, &way, &first)?
        .map(|shrunk| (shrunk.smallest.replay, shrunk.smallest.cause.frame()));

    let as_test = |replay: &Replay| session.launch(game, replay);
    let (prover, checks) = (
        Searcher::new(&as_test, &limits, session.on_search),
        Vec::from_iter(wanted.iter().map(|(_, check)| check.clone())),
    );
    let mut reason = String::new();
    for (way, frame) in shrunk.into_iter().chain([(way, arrival.frames)]) {
        for replay in with_checks(way, frame, &checks) {
            let loaded =
                retake_format::parse_replay(&retake_format::to_xml(&replay), "playthrough.xml".as_ref())
                    .map_err(Error::Invalid)?;
            let attempts = prover.play_all_fresh([&loaded.replay; 2])?;
            let Some(failed) = attempts.iter().find(|attempt| attempt.cause().is_some()) else {
                let written =
                    session.written(game, session.folder.add("playthrough", &replay)?, &replay, frame, "run");
                (session.emit)(ExploreEvent::Playthrough(written.clone()));
                return Ok(Ok(written));
            };
            let context = TestContext { case: &session.replays[game].case, loaded: &loaded, encoded: None };
            reason = failed.verdict.faults(context).first().map(|fault| fault.brief()).unwrap_or_default();
        }
    }
    Ok(Err(format!(
        "a way was found, but it fails as a test in a new process, so it is flaky or breaks a rule of the suite: {reason}"
    )))
}

/// The way with the checks on this frame: plainly at its end, or else on a clock that no click has held up.
fn with_checks(mut way: Replay, frame: u64, checks: &[Check]) -> [Replay; 2] {
    way.settings.frames = 0;
    let event = |(number, check): (usize, &Check)| Event {
        start: if number == 0 { Start::At(frame) } else { Start::After(0) },
        ..event_at(frame, Action::Check(Box::new(check.clone())))
    };
    let events = Vec::from_iter(checks.iter().enumerate().map(event));
    let (mut plain, mut apart) = (way.clone(), way);
    plain.strips[StripId::ROOT.0 as usize].extend(events.clone());
    let children = Some(apart.add_strip(events));
    apart.strips[0].insert(0, Event { children, ..event_at(0, Action::Strip { repeat: 1, include: None }) });
    [plain, apart]
}
