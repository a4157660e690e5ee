//! What the page draws for a test: its timeline, curves, log and sources. All of it is capped.

use std::collections::VecDeque;

use retake_protocol as protocol;
use retake_protocol::{Lane, Summary};
use serde::{Deserialize, Serialize};

use super::{Fault, TestContext};
use crate::base::text::{cut, output_line, sanitize, show_path};
use crate::game::{LinkTraffic, Playback};

const MOST_LOG_LINES: usize = 1000;
const MOST_BARS: usize = 3000;
/// Of a file that is longer, only the start and the surroundings of faults are kept.
const MOST_SOURCE_LINES: u32 = 300;
const MOST_SOURCES: usize = 30;
const MOST_LINKS: usize = 12;

/// The course of a replay.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Trace {
    /// 0 if the replay was never loaded.
    pub(crate) fps: u32,
    pub(crate) bars: Vec<Bar>,
    /// How many earlier events are not among the bars.
    pub(crate) bars_left_out: usize,
    pub(crate) watches: Vec<Curve>,
    /// The failed check's subject over the frames before.
    pub(crate) followed: Option<Curve>,
    pub(crate) log: VecDeque<LogLine>,
    pub(crate) log_left_out: usize,
    /// The replay, then what it includes.
    pub(crate) sources: Vec<Source>,
    /// `retake play FILE`, to which `--skip-to` can be appended.
    pub(crate) play_command: Option<String>,
    pub(crate) film: Option<Film>,
    /// Why there are no pictures and no states, of a test that should have them.
    pub(crate) no_film: Option<String>,
    /// How the run for the report ended, if the first did not end so.
    pub(crate) other_ending: Option<String>,
    /// Whether a run like the first has ended otherwise too.
    pub(crate) is_flaky: bool,
    /// In the order in which they have started.
    #[serde(default)]
    peers: Vec<String>,
    /// Of the busiest links between them.
    #[serde(default)]
    traffic: Vec<LinkTraffic>,
}

/// The attachments that show the game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Film {
    /// The script with the stills, and the names of their pictures.
    pub(crate) script: String,
    /// The picture of the failure's frame.
    pub(crate) picture: Option<String>,
}

impl Film {
    /// What stands around the script's JSON. A page that is opened as a file may load no other kind of data.
    pub(crate) const CALL: [&str; 2] = ["retakeFilm(", ");\n"];

    /// Whether a script does no more than hand over its data.
    pub(crate) fn is_plain_data(script: &[u8]) -> bool {
        let [start, end] = Self::CALL.map(str::as_bytes);
        let data = script.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
        data.is_some_and(|json| serde_json::from_slice::<serde::de::IgnoredAny>(json).is_ok())
    }
}

/// A field's values in a baseline and in this run, sample by sample.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Compared {
    name: String,
    samples: Vec<(u64, String, String)>,
}

impl Compared {
    pub(crate) fn new(name: &str, samples: impl Iterator<Item = (u64, [String; 2])>) -> Self {
        let samples = samples.map(|(frame, [recorded, present])| (frame, label(&recorded), label(&present)));
        Self { name: label(name), samples: samples.collect() }
    }
}

/// All that differs from a baseline of version 2.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Divergence {
    /// Of the object in which it begins, as the stills have it.
    object_id: Option<String>,
    /// Each difference's subject, its two values and its systems.
    rows: Vec<[String; 3]>,
    /// Of the state on its first frame.
    #[serde(skip)]
    pub(crate) state_hash: u32,
    /// Those of the objects that differ there.
    #[serde(skip)]
    pub(crate) ids: Vec<u64>,
}

impl Divergence {
    pub(crate) fn new(departure: &protocol::Departure, rows: impl Iterator<Item = [String; 3]>) -> Self {
        let ids = departure.differences.iter().filter_map(|difference| difference.id);
        Self {
            object_id: departure.differences.first().and_then(|first| first.id).map(|id| format!("{id:x}")),
            rows: rows.map(|row| row.map(|text| label(&text))).collect(),
            state_hash: departure.state_hash,
            ids: ids.collect(),
        }
    }
}

/// An event as it was played.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Bar {
    lane: Lane,
    label: String,
    start: u64,
    end: u64,
    /// An index into [`Trace::sources`].
    source: u32,
    line: u32,
    peer: Option<String>,
}

/// A value over time. It holds finite numbers only, as JSON has no others.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Curve {
    pub(crate) name: String,
    points: Vec<(u64, f64)>,
    changes: Vec<(u64, String)>,
    pub(crate) least: Option<(u64, f64)>,
    pub(crate) greatest: Option<(u64, f64)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LogLine {
    frame: u64,
    level: String,
    target: String,
    message: String,
    peer: Option<String>,
}

/// Numbered lines of a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Source {
    path: String,
    lines: Vec<(u32, String)>,
    line_count: u32,
}

impl Curve {
    pub(super) fn of(curve: &protocol::Curve) -> Self {
        let finite = |point: &(u64, f64)| point.1.is_finite();
        let recent = &curve.changes[curve.changes.len().saturating_sub(200)..];
        Self {
            name: label(&curve.name),
            points: curve.points.iter().copied().filter(finite).collect(),
            changes: recent.iter().map(|(frame, value)| (*frame, label(value))).collect(),
            least: curve.least.filter(finite),
            greatest: curve.greatest.filter(finite),
        }
    }

    pub(super) fn has_values(&self) -> bool {
        !self.points.is_empty() || !self.changes.is_empty()
    }
}

impl Trace {
    /// Keeps the events that were played, and the curves.
    pub(crate) fn take_summary(&mut self, summary: &Summary) {
        let bar = |bar: &protocol::Bar| Bar {
            lane: bar.lane,
            label: label(&bar.label),
            start: bar.start,
            end: bar.end,
            source: bar.place.file,
            line: bar.place.line,
            peer: bar.peer.clone(),
        };
        self.bars = summary.bars.iter().map(bar).collect();
        self.watches = summary.watches.iter().map(Curve::of).collect();
        self.keep_last(MOST_BARS, MOST_LOG_LINES);
    }

    pub(crate) fn take_peers(&mut self, playback: &Playback) {
        self.peers = playback.peers.iter().map(|peer| peer.name.clone()).collect();
        let mut busiest = Vec::from_iter(playback.traffic.iter().enumerate());
        busiest.sort_by_key(|(_, link)| std::cmp::Reverse(link.totals()));
        busiest.truncate(MOST_LINKS);
        busiest.sort_by_key(|(at, _)| *at);
        self.traffic = busiest.into_iter().map(|(_, link)| link.clone()).collect();
    }

    pub(super) fn take_log(&mut self, lines: impl IntoIterator<Item = protocol::LogLine>) {
        self.log.extend(lines.into_iter().map(|line| {
            LogLine {
                frame: line.frame,
                peer: line.peer,
                level: line.level.name().to_owned(),
                target: label(&line.target),
                message: cut(
                    &line.message.lines().take(10).map(output_line).collect::<Vec<_>>().join("\n"),
                    400,
                )
                .into_owned(),
            }
        }));
        self.keep_last(MOST_BARS, MOST_LOG_LINES);
    }

    pub(super) fn take_sources(&mut self, context: TestContext<'_>, faults: &[Fault]) {
        self.fps = context.fps();
        self.play_command = Some(context.step("", "play", &[]).command);
        let excerpts: Vec<_> =
            faults.iter().flat_map(|fault| fault.excerpt.iter().chain(&fault.included_from)).collect();
        let sources = context.loaded.files.iter().take(MOST_SOURCES).map(|file| {
            let path = show_path(&file.path);
            let marked: Vec<_> =
                excerpts.iter().filter(|at| at.path == path).map(|at| at.line).take(50).collect();
            let mut source = Source { path, lines: Vec::new(), line_count: 0 };
            for (number, text) in (1..).zip(file.text.lines().flat_map(|line| line.split('\r'))) {
                source.line_count = number;
                if number <= MOST_SOURCE_LINES || marked.iter().any(|line| line.abs_diff(number) <= 15) {
                    source.lines.push((number, sanitize(&cut(text, 300).replace('\t', "    "))));
                }
            }
            source
        });
        self.sources = sources.collect();
    }

    /// Keeps less of a test that nobody will need to debug.
    pub(crate) fn slim(&mut self) {
        self.keep_last(300, 100);
        for source in &mut self.sources {
            source.lines.truncate(100);
        }
    }

    fn keep_last(&mut self, bars: usize, log_lines: usize) {
        self.bars_left_out += self.bars.drain(..self.bars.len().saturating_sub(bars)).count();
        self.log_left_out += self.log.drain(..self.log.len().saturating_sub(log_lines)).count();
    }
}

fn label(text: &str) -> String {
    sanitize(&cut(text, 200))
}
