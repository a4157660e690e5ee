//! An archive as a file, which docs/stored-formats.md describes. Users store it, so a change needs a new version.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use retake_format::model::{Action, Event, Replay, Settings, Start as Time};
use retake_format::{parse_replay, to_xml};
use serde::{Deserialize, Serialize};

use super::{Archive, Entry};
use crate::base::text::show_path;
use crate::game::dropped;
use crate::tools::explore::roam::clip::{Clip, event_at};
use crate::tools::explore::roam::coverage::Coverage;
use crate::tools::explore::roam::facts::{self, FactStats, Trait};
use crate::tools::explore::roam::route::{Route, Start};

pub(crate) const FILE_NAME: &str = "archive.json";
const VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
#[error("cannot read the archive {}: {reason}", show_path(.path))]
pub(crate) struct ArchiveError {
    path: PathBuf,
    reason: String,
}

#[derive(Deserialize)]
struct Head {
    #[serde(rename = "retake-archive")]
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(rename = "retake-archive")]
    version: u32,
    starts: Vec<StoredStart>,
    /// A replay with one strip for each distinct move.
    moves: String,
    /// Each after the one that it continues.
    routes: Vec<StoredRoute>,
    /// By their ids.
    facts: BTreeMap<u64, FactStats>,
    /// A fact's id, a value, and how many looks have seen it.
    values: Vec<(u64, i64, u32)>,
    /// Two of the values, a route, and the number of visits.
    situations: Vec<(usize, usize, Option<usize>, u32)>,
    /// The routes to faults.
    faults: Vec<usize>,
    coverage: Coverage,
}

#[derive(Serialize, Deserialize)]
struct StoredStart {
    suite: String,
    replay: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredRoute {
    /// A start, and how many of its frames.
    Start(usize, u64),
    /// A route, a move, and the game's fingerprint after that.
    Then(usize, usize, u32),
}

/// Numbers routes and moves as they are met.
struct Writer<'a> {
    starts: &'a [Arc<Start>],
    routes: Vec<StoredRoute>,
    route_numbers: HashMap<usize, usize>,
    moves: Replay,
    move_numbers: HashMap<String, usize>,
}

impl Writer<'_> {
    fn route(&mut self, route: &Route) -> usize {
        let known = |writer: &Self, route: &Route| writer.route_numbers.get(&route.identity()).copied();
        let lineage = std::iter::successors(Some(route), |route| Some(route.last()?.0));
        let new = Vec::from_iter(lineage.take_while(|route| known(self, route).is_none()));
        for route in new.into_iter().rev() {
            let stored = match route.last() {
                Some((before, clip)) => {
                    StoredRoute::Then(known(self, before).unwrap_or(0), self.clip(clip), route.fingerprint())
                }
                None => {
                    let start = self.starts.iter().position(|start| Arc::ptr_eq(start, route.start()));
                    StoredRoute::Start(start.unwrap_or(0), route.frames())
                }
            };
            self.route_numbers.insert(route.identity(), self.routes.len());
            self.routes.push(stored);
        }
        known(self, route).unwrap_or(0)
    }

    fn clip(&mut self, clip: &Clip) -> usize {
        *self.move_numbers.entry(format!("{clip:?}")).or_insert_with(|| {
            let children = Some(self.moves.add_strip(clip.to_events()));
            let strip = event_at(0, Action::Strip { repeat: 1, include: None });
            self.moves.strips[0].push(Event { start: Time::After(0), children, ..strip });
            self.moves.strips[0].len() - 1
        })
    }
}

impl Archive {
    /// The content for a file at `path`. `more_suspects` are routes to faults that it does not hold yet.
    pub(in crate::tools::explore::roam) fn to_bytes<'r>(
        &'r self,
        path: &Path,
        more_suspects: impl Iterator<Item = &'r Route>,
    ) -> io::Result<Vec<u8>> {
        let mut writer = Writer {
            starts: &self.starts,
            routes: Vec::new(),
            route_numbers: HashMap::new(),
            moves: Replay::new(Settings { frames: 1, ..Settings::default() }),
            move_numbers: HashMap::new(),
        };
        let shelves = self
            .shelves
            .iter()
            .flat_map(|(id, values)| values.iter().map(move |(value, shelf)| (*id, *value, shelf.looks)));
        let values = Vec::from_iter(shelves);
        let number = |wanted: Trait| values.partition_point(|(id, value, _)| (*id, *value) < wanted);
        let situations =
            Vec::from_iter(self.entries.iter().map(|Entry { situation, route, visits, .. }| {
                (
                    number(situation[0]),
                    number(situation[1]),
                    route.as_ref().map(|route| writer.route(route)),
                    *visits,
                )
            }));
        let faults = self.suspects.iter().chain(more_suspects).map(|route| writer.route(route)).collect();
        let start = |start: &Arc<Start>| StoredStart {
            suite: start.suite.clone(),
            replay: to_xml(&dropped::relative_to(path, &start.tape.to_replay(&start.settings))),
        };
        let stored = Stored {
            version: VERSION,
            starts: self.starts.iter().map(start).collect(),
            moves: to_xml(&writer.moves),
            routes: writer.routes,
            facts: self.facts.known.clone(),
            values,
            situations,
            faults,
            coverage: self.coverage.clone(),
        };
        Ok(serde_json::to_vec(&stored)?)
    }

    /// Adds what a file holds. `game_of` gives the game that plays the starts of a suite.
    pub(crate) fn merge_file(
        &mut self,
        path: &Path,
        game_of: &dyn Fn(&str) -> Option<usize>,
    ) -> Result<(), ArchiveError> {
        let error = |reason: String| ArchiveError { path: path.to_owned(), reason };
        let bytes = fs::read(path).map_err(|cause| error(cause.to_string()))?;
        let head: Head = serde_json::from_slice(&bytes)
            .map_err(|cause| error(format!("it is no archive of `retake explore` ({cause})")))?;
        if head.version > VERSION {
            return Err(error(format!("it has version {}, and needs a newer Retake", head.version)));
        }
        let stored =
            serde_json::from_slice(&bytes).map_err(|cause| error(format!("it is damaged ({cause})")))?;
        self.merge(stored, path, game_of).ok_or_else(|| error("it is damaged".to_owned()))
    }

    /// Of two counts it keeps the greater, so that what two runs have from a third is not counted twice.
    fn merge(&mut self, stored: Stored, path: &Path, game_of: &dyn Fn(&str) -> Option<usize>) -> Option<()> {
        let routes = self.read_routes(&stored, path, game_of)?;
        let grids =
            BTreeMap::from_iter(stored.facts.iter().filter_map(|(id, stats)| Some((*id, stats.grid?))));
        for (id, stats) in stored.facts {
            self.facts.merge(id, stats);
        }
        self.facts.review();
        let in_our_grid = |&(id, value, looks): &(u64, i64, u32)| {
            let Some((theirs, ours)) =
                grids.get(&id).zip(self.facts.known.get(&id).and_then(|stats| stats.grid))
            else {
                return (id, value, looks);
            };
            let scale = 2_f64.powi(theirs.saturating_sub(ours));
            (id, facts::pack(facts::unpack(value).map(|at| (at as f64 * scale).round() as i64)), looks)
        };
        let values = Vec::from_iter(stored.values.iter().map(in_our_grid));
        for (one, other, route, visits) in stored.situations {
            let [Some(one), Some(other)] =
                [one, other].map(|at| values.get(at).map(|entry| (entry.0, entry.1)))
            else {
                return None;
            };
            let route = match route {
                Some(at) => Some(routes.get(at)?),
                None => None,
            };
            self.merge_entry([one.min(other), one.max(other)], route, visits);
        }
        for (id, value, looks) in values {
            let shelf = self.shelves.get_mut(&id).and_then(|values| values.get_mut(&value));
            if let Some(shelf) = shelf {
                shelf.looks = shelf.looks.max(looks);
                shelf.staleness = shelf.looks;
            }
        }
        for at in stored.faults {
            let route = routes.get(at)?;
            let is_alike = |known: &Route| {
                Arc::ptr_eq(known.start(), route.start()) && known.to_clip() == route.to_clip()
            };
            if !self.suspects.iter().any(is_alike) {
                self.suspects.push(route.clone());
            }
        }
        self.coverage.merge(stored.coverage);
        drop(routes);
        self.keep_within_capacity();
        Some(())
    }

    fn merge_entry(&mut self, situation: [Trait; 2], route: Option<&Route>, visits: u32) {
        if self.entries.len() >= self.capacity.situations {
            self.keep_within_capacity();
        }
        let counts = |(id, _): &Trait| {
            self.facts.known.get(id).is_some_and(|stats| situation[0] == situation[1] || !stats.is_unpaired)
        };
        match self.index.get(&situation) {
            Some(&at) => {
                let entry = &mut self.entries[at as usize];
                entry.visits = entry.visits.max(visits);
                let routes = entry.route.take().into_iter().chain(route.cloned());
                entry.route = routes.min_by_key(|route| (route.start().game.is_none(), route.frames()));
                entry.shortest = entry.route.as_ref().map_or(0, Route::frames);
            }
            None if situation.iter().all(counts) && self.entries.len() < self.capacity.situations => {
                self.add(Entry::new(situation, route, visits))
            }
            None => {}
        }
    }

    fn read_routes(
        &mut self,
        stored: &Stored,
        path: &Path,
        game_of: &dyn Fn(&str) -> Option<usize>,
    ) -> Option<Vec<Route>> {
        let read = |xml: &str| Some(parse_replay(xml, path).ok()?.replay);
        let mut starts = Vec::new();
        for StoredStart { suite, replay } in &stored.starts {
            let replay = read(replay)?;
            let tape = Clip { frames: replay.settings.frames, ..Clip::of_events(&replay.strips[0])? };
            starts.push(self.add_start(Start::new(suite.clone(), game_of(suite), &replay.settings, tape)));
        }
        let moves = read(&stored.moves)?;
        let clips = moves.strips[0].iter().map(|strip| Clip::of_events(moves.strip(strip.children?)));
        let (clips, mut routes) = (clips.collect::<Option<Vec<Clip>>>()?, Vec::<Route>::new());
        for route in &stored.routes {
            routes.push(match *route {
                StoredRoute::Start(start, frames) => Route::along(starts.get(start)?, frames),
                StoredRoute::Then(before, clip, fingerprint) => {
                    let route = routes.get(before)?.then(clips.get(clip)?.clone());
                    route.note_end(fingerprint);
                    route
                }
            });
        }
        Some(routes)
    }
}
