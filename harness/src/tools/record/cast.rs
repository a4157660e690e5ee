//! Recording one peer of several. The recorder knows only one game, so its replay is put into an `<On>` on the way out.

use std::path::{Path, PathBuf};

use retake_format::model::{Action, Event, Replay, Settings, Start, StripId};
use retake_format::source::{LoadedReplay, Place};
use retake_format::{parse_replay, to_xml};

use crate::tools::{Error, lead_in};

#[derive(Debug, clap::Args)]
#[group(id = "cast")]
pub(super) struct Options {
    /// The peer that you play, of a suite that has several
    #[arg(long, value_name = "NAME")]
    pub(super) peer: Option<String>,
    /// A replay or a strip that the other peers play meanwhile. It is included
    #[arg(long, value_name = "FILE", requires = "peer")]
    beside: Option<PathBuf>,
}

/// What stands around a recording. For a game by itself that is nothing.
#[derive(Clone, Default)]
pub(super) struct Cast {
    /// The person's peer, and the replay whose last event is a `<Parallel>` that ends in their `<On>`.
    whole: Option<(String, Replay)>,
    /// The frame on which they take over.
    pub(super) start: u64,
}

fn event(action: Action, children: Option<StripId>) -> Event {
    Event { place: Place::default(), start: Start::After(0), action, children }
}

/// The person's.
fn last_on(replay: &mut Replay) -> &mut Event {
    let parallel = replay.strips[0].last().and_then(|event| event.children).expect("it ends in a <Parallel>");
    replay.strips[parallel.0 as usize].last_mut().expect("that ends in an <On>")
}

impl Cast {
    /// Adds the peers' parts to `loaded`, which is what comes first. `file` is to hold it all.
    pub(super) fn of(options: &Options, loaded: &mut LoadedReplay, file: &Path) -> Result<Self, Error> {
        let Some(peer) = &options.peer else {
            let refusal =
                || Error::Other("the replay has peers; say which of them you play with --peer".into());
            return if loaded.replay.has_peers() { Err(refusal()) } else { Ok(Self::default()) };
        };
        let mut replay = loaded.replay.clone();
        // The last input of what comes first needs an Update.
        let has_lead_in = !replay.strips[0].is_empty();
        replay.strips[0].extend(has_lead_in.then(|| event(Action::Wait { duration: 1 }, None)));
        let parts =
            options.beside.as_deref().map(|parts| lead_in::include_of(parts, file.parent().unwrap_or(file)));
        let mut together = Vec::from_iter(parts.transpose()?);
        together.push(event(Action::On { peer: peer.clone() }, None));
        let together = replay.add_strip(together);
        replay.strips[0].push(event(Action::Parallel, Some(together)));

        *loaded = parse_replay(&to_xml(&replay), file).map_err(Error::Invalid)?;
        let together =
            loaded.replay.strips[0].last().and_then(|event| event.children).unwrap_or(StripId::ROOT);
        let parts = loaded.replay.strip(together).split_last().map_or(&[][..], |(_, parts)| parts);
        if loaded.replay.excerpt(parts).peers().iter().any(|(name, _)| name == peer) {
            return Err(Error::Other(
                format!("the file of --beside has events for `{peer}`, whom you are to play").into(),
            ));
        }
        last_on(&mut loaded.replay).children = None;
        Ok(Self { whole: Some((peer.clone(), loaded.replay.clone())), start: 0 })
    }

    /// What the recorder is to add to. `settings` are those that the game has told.
    pub(super) fn lead_in(&self, alone: &Replay, settings: Settings) -> Replay {
        let Some((_, whole)) = &self.whole else { return Replay { settings, ..alone.clone() } };
        // Each peer gets a seed and a date of its own from these.
        Replay::new(Settings { seed: whole.settings.seed, date: whole.settings.date, ..settings })
    }

    /// The name of the recording's baseline, unless it is the usual one.
    pub(super) fn baseline_name(&self) -> Option<&str> {
        self.whole.as_ref().map(|(peer, _)| peer.as_str())
    }

    /// The replay to store, for one that the recorder has made.
    pub(super) fn around(&self, recorded: &Replay) -> Replay {
        let Some((peer, whole)) = &self.whole else { return recorded.clone() };
        let mut events = recorded.strip(StripId::ROOT).to_vec();
        for event in &mut events {
            let (Start::At(frame) | Start::After(frame)) = &mut event.start;
            *frame = frame.saturating_sub(self.start);
            if let Action::Baseline(baseline) = &mut event.action {
                baseline.name.clone_from(peer);
            }
        }
        let mut whole = Replay { settings: recorded.settings.clone(), ..whole.clone() };
        let children = whole.add_strip(events);
        last_on(&mut whole).children = Some(children);
        whole
    }
}
