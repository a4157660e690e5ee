//! `<CheckSame>`: asking the peers, and whether they agree.

use std::collections::HashMap;
use std::io;

use retake_format::model::CheckSame;
use retake_format::timeline::{DueEvent, Progress};
use retake_protocol::{Direction, Failure, PeerReading, Problem, Site, is_near};

use super::conductor::Conductor;
use super::events::unplayable;
use super::peer::Standing;

/// Of the fields that differ, so many are shown.
const MOST_SHOWN: usize = 6;

/// A peer's name, with the name and the text of each of its values.
type Fields<'a> = (&'a str, Vec<(String, String)>);

/// One that has begun.
#[derive(Default)]
pub(super) struct Comparing {
    /// Of its peers so far, by their rank.
    readings: Vec<(usize, PeerReading)>,
    waited: u64,
    held_since: Option<u64>,
}

/// How a `<CheckSame>` stands on a frame.
pub(super) enum Agreement {
    Holds,
    /// Some peer cannot be asked yet.
    Unknown,
    /// With whether waiting could mend it.
    Fails(Box<Failure>, bool),
}

impl Conductor<'_> {
    pub(super) fn check_same(
        &mut self,
        active: &mut Comparing,
        due: &DueEvent<'_>,
        check: &CheckSame,
    ) -> io::Result<Progress> {
        let frame = self.world.frame;
        Ok(match self.agreement(active, check)? {
            Agreement::Unknown => Progress::Waiting,
            Agreement::Holds if frame - *active.held_since.get_or_insert(frame) < check.duration => {
                Progress::Running
            }
            Agreement::Holds => {
                self.world.gathering.summary.checks += 1;
                Progress::Ended
            }
            Agreement::Fails(_, true) if active.held_since.is_none() && active.waited < check.within => {
                active.waited += 1;
                Progress::Waiting
            }
            Agreement::Fails(failure, is_transient) => {
                let site = Site { peer: failure.site.peer.clone(), ..due.site() };
                self.overdue =
                    (is_transient && active.held_since.is_none()).then(|| (site.place, check.clone()));
                let message = check.message.clone();
                self.world.gathering.fail(Failure {
                    site,
                    frame,
                    waited: active.waited,
                    message,
                    ..*failure
                });
                Progress::Ended
            }
        })
    }

    /// A failure's site has only its peer.
    pub(super) fn agreement(&mut self, active: &mut Comparing, check: &CheckSame) -> io::Result<Agreement> {
        let fails = |problem: Problem, is_transient: bool| {
            Agreement::Fails(Box::new(Failure::new(Site::default(), 0, problem)), is_transient)
        };
        let running =
            Vec::from_iter((0..self.peers.len()).filter(|&rank| self.peers[rank].standing != Standing::Gone));
        let rank_of = |name: &String| {
            running
                .iter()
                .copied()
                .find(|&rank| self.peers[rank].name == *name)
                .ok_or_else(|| format!("`{name}` is not running"))
        };
        let ranks = match check.peers.iter().map(rank_of).collect::<Result<Vec<usize>, String>>() {
            Ok(named) if named.is_empty() => Some(running)
                .filter(|all| all.len() > 1)
                .ok_or_else(|| "fewer than two peers are running".to_owned()),
            named => named,
        };
        let ranks = match ranks {
            Ok(ranks) => ranks,
            Err(reason) => {
                return Ok(fails(
                    unplayable(reason, "a peer starts with its first <On>, and again with <Restart/>"),
                    true,
                ));
            }
        };
        active.readings.retain(|(rank, _)| ranks.contains(rank));
        let unread = Vec::from_iter(
            ranks.iter().copied().filter(|rank| active.readings.iter().all(|(read, _)| read != rank)),
        );
        for &rank in &unread {
            match &mut self.peers[rank] {
                peer if peer.standing == Standing::Waiting => {
                    peer.direct(Direction::Read(Box::new(check.compared.clone())))?
                }
                peer => peer.is_wanted = true,
            }
        }
        for rank in unread {
            self.hear_out(rank)?;
            active.readings.extend(self.peers[rank].reading.take().map(|reading| (rank, reading)));
        }
        if active.readings.len() < ranks.len() {
            return Ok(Agreement::Unknown);
        }
        active.readings.sort_by_key(|(read, _)| ranks.iter().position(|rank| rank == read));
        let mut all = Vec::new();
        for (rank, reading) in active.readings.drain(..) {
            let peer = &self.peers[rank].name;
            let signed = |failure: Box<Failure>| {
                Box::new(Failure { site: Site { peer: Some(peer.clone()), ..Site::default() }, ..*failure })
            };
            match reading {
                PeerReading::Fields(fields) => all.push((peer.as_str(), fields)),
                PeerReading::TooEarly => return Ok(Agreement::Unknown),
                PeerReading::Lacking(failure) => return Ok(Agreement::Fails(signed(failure), true)),
                PeerReading::Impossible(failure) => return Ok(Agreement::Fails(signed(failure), false)),
            }
        }
        Ok(disagreement(check, &all).map_or(Agreement::Holds, |problem| fails(problem, true)))
    }
}

/// `None` if they agree.
fn disagreement(check: &CheckSame, readings: &[Fields<'_>]) -> Option<Problem> {
    let mut rows: Vec<(&str, Vec<Option<&str>>)> = Vec::new();
    let mut row_of = HashMap::new();
    for (peer, (_, fields)) in readings.iter().enumerate() {
        // The entries of a long map all have one name.
        let mut seen: HashMap<&str, usize> = HashMap::new();
        for (name, value) in fields {
            let namesakes = seen.entry(name).and_modify(|count| *count += 1).or_default();
            let row = *row_of.entry((name, *namesakes)).or_insert_with(|| {
                rows.push((name, vec![None; readings.len()]));
                rows.len() - 1
            });
            rows[row].1[peer] = Some(value);
        }
    }
    if rows.is_empty() {
        let actual =
            "no peer has a reflected component, resource or state of the game's own there".to_owned();
        return Some(Problem::Mismatch { expected: "something to compare".to_owned(), actual });
    }
    let agree = |one: &Option<&str>, other: &Option<&str>| {
        one.zip(*other).is_some_and(|(one, other)| is_near(one, other, check.tolerance))
    };
    rows.retain(|(_, values)| {
        !(1..values.len()).all(|at| values[..at].iter().all(|earlier| agree(earlier, &values[at])))
    });
    let shown = rows.iter().take(MOST_SHOWN).map(|(name, values)| {
        let values = readings
            .iter()
            .zip(values)
            .map(|((peer, _), value)| ((*peer).to_owned(), value.unwrap_or(Problem::ABSENT).to_owned()));
        ((*name).to_owned(), values.collect())
    });
    (!rows.is_empty()).then(|| Problem::NotSame { fields: shown.collect(), count: rows.len() as u64 })
}
