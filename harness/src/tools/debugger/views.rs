//! The views that have been taken, and those that a step back will want.
//!
//! A game cannot be played backwards, and one with a graphics adapter cannot be copied. But every play is the same, so a
//! second game takes the frames behind the cursor while the person looks at this one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use super::course::Stop;
use super::live::{Halt, Starting, View};
use crate::base::background::Background;
use crate::base::parallel::lock;
use crate::tools::opened::OpenReplay;

/// How many frames and lines behind the cursor a second game takes. It starts when one of the nearer half is missing.
const FRAMES_BEHIND: u64 = 30;
const LINES_BEHIND: usize = 12;
const MOST_KEPT: usize = 120;

type Shelf = Arc<Mutex<BTreeMap<u64, Arc<View>>>>;

#[derive(Default)]
pub(super) struct Views {
    shelf: Shelf,
    /// The second game, and the frames that it is to take.
    taking: Option<(Background<()>, BTreeSet<u64>)>,
}

impl Views {
    /// Waits for one that is on its way.
    pub(super) fn get(&self, frame: u64) -> Option<Arc<View>> {
        let known = || lock(&self.shelf).get(&frame).cloned();
        if let Some((game, _)) = self.taking.as_ref().filter(|(_, frames)| frames.contains(&frame)) {
            game.wait(|| known().is_some());
        }
        known()
    }

    pub(super) fn has(&self, frame: u64) -> bool {
        lock(&self.shelf).contains_key(&frame)
    }

    pub(super) fn keep(&self, view: View) -> Arc<View> {
        keep(&self.shelf, view)
    }

    /// For a replay that differs from this frame on.
    pub(super) fn forget_from(&mut self, frame: u64) {
        let mut earlier = lock(&self.shelf).clone();
        earlier.split_off(&frame);
        // A new shelf, since the second game may take a moment to end.
        *self = Self { shelf: Arc::new(Mutex::new(earlier)), taking: None };
    }

    /// Has the frames before `frame` taken, unless that is under way or enough of them are there.
    pub(super) fn look_behind(
        &mut self,
        opened: &Arc<OpenReplay>,
        frame: u64,
        stops: &[Stop],
        is_drawn: bool,
    ) {
        let missing = |frames: u64, lines: usize| {
            let earlier = BTreeSet::from_iter(stops.iter().map(|stop| stop.frame).filter(|at| *at < frame));
            let wanted = earlier.into_iter().rev().take(lines).chain(frame.saturating_sub(frames)..frame);
            BTreeSet::from_iter(wanted.filter(|at| !self.has(*at)))
        };
        let near = missing(FRAMES_BEHIND / 2, LINES_BEHIND / 2);
        let is_under_way = |(game, frames): &(Background<()>, BTreeSet<u64>)| {
            !game.has_ended() && !frames.is_disjoint(&near)
        };
        if near.is_empty() || self.taking.as_ref().is_some_and(is_under_way) || opened.must_play_alone() {
            return;
        }
        let frames = missing(FRAMES_BEHIND, LINES_BEHIND);
        let (opened, shelf, wanted) = (Arc::clone(opened), Arc::clone(&self.shelf), frames.clone());
        // What it fails to take is taken when it is needed, and any error is told then.
        self.taking =
            Some((Background::start(move || drop(take(&opened, &wanted, &shelf, is_drawn))), frames));
    }
}

fn take(opened: &OpenReplay, frames: &BTreeSet<u64>, shelf: &Shelf, is_drawn: bool) -> Result<(), Halt> {
    let mut game = Starting::new(opened, frames.first().copied().unwrap_or(0), is_drawn)?.wait()?;
    for &frame in frames {
        let view;
        (game, view) = game.run_to(frame)?.show()?;
        keep(shelf, view);
    }
    Ok(())
}

/// Makes room by dropping the view that is furthest from this one.
fn keep(shelf: &Shelf, view: View) -> Arc<View> {
    let (mut views, frame, view) = (lock(shelf), view.frame, Arc::new(view));
    views.insert(frame, Arc::clone(&view));
    if let Some(&furthest) =
        views.keys().max_by_key(|at| at.abs_diff(frame)).filter(|_| views.len() > MOST_KEPT)
    {
        views.remove(&furthest);
    }
    view
}
