//! The stills of one test, from the game's reports to files that fit the report.

mod pictures;
mod tables;
#[cfg(test)]
mod tests;

use retake_protocol::Still;

use self::pictures::Png;
use self::tables::{Entry, Tables};
use crate::judge::outcome::{Attachment, Film, Outcome};

/// Of all a trace's files.
const MOST_BYTES: usize = 2_000_000;
const MOST_SCRIPT_BYTES: usize = 900_000;
const MOST_LAST_PICTURE_BYTES: usize = 600_000;

/// How long before the failure the dense stills lie, in frames.
const LEADS: [u64; 14] = [1, 30, 4, 12, 60, 2, 8, 20, 120, 3, 6, 16, 45, 90];
/// Where on the way to it the sparse ones lie, in sixteenths.
const SHARES: [u64; 14] = [8, 0, 12, 4, 14, 10, 6, 2, 15, 13, 11, 9, 7, 5];
/// How long after a failed event began to wait. What it waited for was meant to happen then.
const LAGS: [u64; 3] = [2, 8, 20];

/// The frames to take of a run that failed on `focus` after it had `waited`, and ended on `end`. The most wanted
/// come first.
pub(crate) fn frames(focus: u64, waited: u64, end: u64) -> Vec<u64> {
    let dense = LEADS.map(|lead| focus.saturating_sub(lead));
    // Nothing is drawn before frame 1.
    let sparse = SHARES.map(|share| (focus * share / 16).max(1).min(focus));
    let mut others = Vec::from_iter(dense.into_iter().zip(sparse).flat_map(<[u64; 2]>::from));
    others
        .splice(1..1, LAGS.iter().filter(|&&lag| lag < waited).map(|lag| focus.saturating_sub(waited - lag)));
    let mut frames = vec![focus];
    for frame in others.into_iter().chain([end, focus.midpoint(end)]) {
        if frame > 0 && !frames.contains(&frame) {
            frames.push(frame);
        }
    }
    frames
}

struct Kept {
    frame: u64,
    peer: Option<String>,
    entry: Entry,
    picture: Option<Png>,
}

pub(crate) struct Filmstrip {
    /// As [`frames`] gives them.
    wanted: Vec<u64>,
    tables: Tables,
    stills: Vec<Kept>,
    /// Why the latest still has a sketch in place of a picture.
    no_picture: Option<String>,
    /// The one at fault, whose stills are worth most.
    pub(crate) chief_peer: Option<String>,
}

/// These stills as the JSON that the page's `filmOf` takes. Each comes with the name of its picture, if it has one.
#[cfg(feature = "cli")]
pub(crate) fn json_of<'s>(stills: impl Iterator<Item = (&'s Still, Option<String>)>) -> String {
    let (mut tables, mut no_picture) = (Tables::default(), None);
    let entries = Vec::from_iter(stills.map(|(still, picture)| {
        no_picture = no_picture.take().or(still
            .picture
            .as_ref()
            .err()
            .filter(|_| still.peer.is_none() || still.window[0] > 0.0));
        (tables.enter(still), picture)
    }));
    tables
        .film(entries.iter().map(|(entry, picture)| (entry, picture.clone())), no_picture.map(String::as_str))
}

impl Filmstrip {
    pub(crate) fn new(wanted: &[u64]) -> Self {
        Self {
            wanted: wanted.to_vec(),
            tables: Tables::default(),
            stills: Vec::new(),
            no_picture: None,
            chief_peer: None,
        }
    }

    pub(crate) fn add(&mut self, still: &Still) {
        let picture = still.picture.as_ref().ok().and_then(Png::of);
        // Why a server has none says nothing about the others.
        if still.peer.is_none() || still.window[0] > 0.0 || self.stills.is_empty() {
            self.no_picture = still.picture.as_ref().err().cloned();
        }
        self.stills.retain(|kept| (kept.frame, &kept.peer) != (still.frame, &still.peer));
        self.stills.push(Kept {
            frame: still.frame,
            peer: still.peer.clone(),
            entry: self.tables.enter(still),
            picture,
        });
    }

    pub(crate) fn has_pictures(&self) -> bool {
        self.stills.iter().any(|kept| kept.picture.is_some())
    }

    pub(crate) fn explain_sketches(&mut self, reason: &str) {
        self.no_picture = Some(reason.to_owned());
    }

    pub(crate) fn attach(mut self, outcome: &mut Outcome) {
        if self.stills.is_empty() {
            outcome.trace.no_film = Some("the second run gave none".to_owned());
            return;
        }
        self.sort_by_worth();
        let script = self.fit();
        let mut film = Film { script: "film.js".to_owned(), picture: None };
        let mut add = |name: String, is_for_page: bool, content: Vec<u8>| {
            outcome.attachments.push(Attachment { name, is_for_page, unsaved: Some(content) });
        };
        for index in self.owners() {
            let Some(picture) = &self.stills[index].picture else { continue };
            add(self.picture_name(index), index > 0, picture.file.clone());
            film.picture = film.picture.or((index == 0).then(|| self.picture_name(0)));
        }
        add(film.script.clone(), true, script.into_bytes());
        outcome.trace.film = Some(film);
    }

    /// The failure's frame or the last before it, and then the clicks among the most wanted.
    fn sort_by_worth(&mut self) {
        let focus = self.wanted.first().copied().unwrap_or_default();
        let last = self.stills.iter().map(|kept| kept.frame).filter(|&frame| frame <= focus).max();
        self.stills.sort_by_key(|kept| {
            let rank = self.wanted.iter().position(|&frame| frame == kept.frame);
            (
                Some(kept.frame) != last,
                rank.unwrap_or(self.wanted.len() / 3),
                focus.abs_diff(kept.frame),
                kept.peer != self.chief_peer,
            )
        });
    }

    /// Gives up what is least wanted until all fits, and gives the script.
    fn fit(&mut self) -> String {
        while self.stills[0]
            .picture
            .as_mut()
            .is_some_and(|picture| picture.file.len() > MOST_LAST_PICTURE_BYTES && picture.halve())
        {}
        let mut script = self.script();
        while script.len() > MOST_SCRIPT_BYTES {
            match self.stills.len() {
                1 => self.stills[0].entry.halve(),
                count => self.stills.truncate(count * 3 / 4),
            }
            script = self.script();
        }
        // A name in the script may grow when two pictures are no longer the same.
        let room = MOST_BYTES - script.len() - 1000;
        for index in (1..self.stills.len()).rev() {
            if self.picture_bytes() > room {
                for picture in self.stills[index].picture.iter_mut() {
                    picture.halve();
                }
            }
        }
        while self.picture_bytes() > room && self.stills.len() > 1 {
            self.stills.pop();
        }
        self.script()
    }

    /// The first still with the same picture.
    fn owner(&self, index: usize) -> usize {
        self.stills.iter().position(|kept| kept.picture == self.stills[index].picture).unwrap_or(index)
    }

    fn owners(&self) -> impl Iterator<Item = usize> {
        (0..self.stills.len()).filter(|&index| self.owner(index) == index)
    }

    fn picture_bytes(&self) -> usize {
        self.owners()
            .filter_map(|index| self.stills[index].picture.as_ref())
            .map(|picture| picture.file.len())
            .sum()
    }

    fn picture_name(&self, index: usize) -> String {
        let Kept { frame, peer, .. } = &self.stills[self.owner(index)];
        // A peer's name may have letters that an address cannot.
        let number = self.stills.iter().position(|kept| kept.peer == *peer).filter(|_| peer.is_some());
        format!("frame-{frame}{}.png", number.map_or(String::new(), |number| format!("-{}", number + 1)))
    }

    fn script(&self) -> String {
        let mut order = Vec::from_iter(0..self.stills.len());
        order.sort_by_key(|&index| self.stills[index].frame);
        let stills = order.into_iter().map(|index| {
            let Kept { entry, picture, .. } = &self.stills[index];
            (entry, picture.as_ref().map(|_| self.picture_name(index)))
        });
        let [start, end] = Film::CALL;
        format!("{start}{}{end}", self.tables.film(stills, self.no_picture.as_deref()))
    }
}
