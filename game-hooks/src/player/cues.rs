//! The player of a peer, which plays what it is cued to, and waits on every frame.

use std::sync::Arc;

use retake_format::model::{Compared, Locator, Replay};
use retake_format::source::Place;
use retake_format::timeline::{Executor, Timeline};
use retake_protocol::{Parting, PeerReading, Problem, Remembered, Site};

use super::Player;
use super::error::EventError;
use super::memory::Memory;
use crate::find::{self, HiddenText};
use crate::stage::Stage;
use crate::state::snapshot::third;

#[derive(Clone, Default)]
pub(super) struct Cues {
    /// To begin on the frame on which it waits, with the places around it.
    pub(super) due: Option<(usize, Vec<Place>)>,
    /// Whether it may go on from that frame.
    pub(super) is_released: bool,
}

/// What the timeline is to play in one step.
pub(super) enum Turn {
    Frame,
    /// On a frame that has been played, and on which a peer has waited.
    Cue(Option<(usize, Vec<Place>)>),
}

impl Turn {
    pub(super) fn play<A>(
        self,
        timeline: &mut Timeline<A>,
        frame: u64,
        executor: &mut impl Executor<Active = A>,
    ) {
        match self {
            Self::Frame => timeline.play(frame, executor),
            Self::Cue(Some((index, around))) => timeline.cue(index, around, frame, executor),
            Self::Cue(None) => {}
        }
    }
}

impl Player {
    pub(crate) fn is_peer(&self) -> bool {
        self.cues.is_some()
    }

    pub(crate) fn cue(&mut self, index: usize, around: Vec<Place>, remembered: Vec<(String, Remembered)>) {
        self.state.checker.remembered.extend(remembered.into_iter().map(|(name, kept)| (name, kept.into())));
        self.cues.get_or_insert_default().due = Some((index, around));
    }

    pub(crate) fn release(&mut self) {
        self.cues.get_or_insert_default().is_released = true;
    }

    /// As [`Self::extend`].
    pub(crate) fn learn(&mut self, replay: Replay) {
        let replay = Arc::new(replay);
        self.replace_replay(Arc::clone(&replay), Timeline::awaiting_cues(replay));
        self.state.results.first_failure = None;
    }

    pub(crate) fn part(&mut self, parting: Parting) {
        self.pauses = false;
        self.state.is_followed = parting == Parting::Restart;
        if let Parting::CutShort(frame) = parting {
            self.state.results.first_failure.get_or_insert(frame.min(self.frame));
        }
        if matches!(parting, Parting::CutShort(_) | Parting::Kill | Parting::HandOver)
            || !self.timeline.has_ended()
        {
            self.until = Some(self.frame);
        }
    }

    /// Its part of a `<CheckSame>`.
    pub(crate) fn read(&self, stage: &dyn Stage, compared: &Compared, frame: u64) -> PeerReading {
        if self.is_before_first_update(frame) && compared.locator().is_some_and(Locator::needs_layout) {
            return PeerReading::TooEarly;
        }
        match self.fields(stage, compared) {
            Ok(fields) => PeerReading::Fields(fields),
            Err(error) => {
                let reading = if error.is_transient { PeerReading::Lacking } else { PeerReading::Impossible };
                reading(Box::new(error.into_failure(stage, compared.locator(), Site::default(), frame)))
            }
        }
    }

    fn fields(&self, stage: &dyn Stage, compared: &Compared) -> Result<Vec<(String, String)>, EventError> {
        let selection = match compared {
            Compared::Value(subject) => return Ok(Memory::of_subject(stage, subject)?.parts()),
            Compared::State(selection) => selection,
        };
        let roots =
            selection.root.as_ref().map(|locator| match find::all(stage, locator, HiddenText::Skip)? {
                none if none.is_empty() => Err(find::not_found(locator)),
                roots => Ok(roots),
            });
        let roots = roots.transpose()?;
        let (fields, unread) = third::gameplay(stage, roots.as_deref(), selection, &self.state.dependencies)?;
        if unread.is_empty() {
            return Ok(fields);
        }
        let reason = format!("a difference would not show in what cannot be read: {}", unread.join(", "));
        let remedy = "`retake reflect` makes the game's types readable; or name them in `exclude`";
        Err(Problem::Unplayable { reason, remedy: Some(remedy.to_owned()) }.into())
    }
}
