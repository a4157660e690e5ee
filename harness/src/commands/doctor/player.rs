//! Playing the replay under `doctor`'s variations.

use std::num::NonZeroUsize;

use retake_format::protocol::{Mode, WorldState};

use super::variation::Variation;
use crate::batch::{self, Finished};
use crate::commands::SingleReplay;
use crate::error::Error;
use crate::launch::{Ending, Launch, Playback};

pub(super) struct Player<'a> {
    pub(super) single: &'a SingleReplay,
    pub(super) jobs: NonZeroUsize,
    /// The last frame to play, if that is not the replay's.
    pub(super) until: Option<u64>,
}

impl Player<'_> {
    pub(super) fn play(&self, variation: Variation) -> Result<Playback, Error> {
        self.examinable(batch::play(self.launch(variation, Mode::Test))?)
    }

    pub(super) fn play_all(&self, variations: &[Variation]) -> Result<Vec<Playback>, Error> {
        self.play_in_mode(variations, Mode::Test)
    }

    /// The gameplay state at `frame` under each variation, if the game gets there.
    pub(super) fn states(
        &self,
        variations: &[Variation],
        frame: u64,
    ) -> Result<Vec<Option<WorldState>>, Error> {
        let playbacks = self.play_in_mode(variations, Mode::Inspect { frame, gameplay_only: true })?;
        Ok(playbacks.into_iter().map(|playback| playback.state).collect())
    }

    /// Whether the game can be played in a real window here.
    pub(super) fn has_window(&self) -> Result<bool, Error> {
        let launch = self.launch(Variation::Window, Mode::Inspect { frame: 0, gameplay_only: true });
        Ok(batch::play(launch)?.playback.finished)
    }

    /// A game tells that only in its summary, so one that crashed is asked again, in a run of no frames.
    pub(super) fn is_entropy_pinned(&self, first: &Playback) -> Result<Option<bool>, Error> {
        let told = |playback: &Playback| playback.summary.as_ref().map(|summary| summary.entropy_pinned);
        if first.summary.is_some() {
            return Ok(told(first));
        }
        let launch = self.launch(Variation::Nothing, Mode::Inspect { frame: 0, gameplay_only: true });
        Ok(told(&batch::play(launch)?.playback))
    }

    fn play_in_mode(&self, variations: &[Variation], mode: Mode) -> Result<Vec<Playback>, Error> {
        let launches = variations.iter().map(|&variation| self.launch(variation, mode));
        batch::play_all(launches.collect(), self.jobs)?
            .into_iter()
            .map(|finished| self.examinable(finished))
            .collect()
    }

    fn launch(&self, variation: Variation, mode: Mode) -> Launch<'_> {
        let cut_short = self
            .until
            .filter(|_| mode == Mode::Test)
            .map(|frame| Mode::Inspect { frame, gameplay_only: true });
        let mut request = self.single.request(cut_short.unwrap_or(mode));
        match variation {
            Variation::ShiftedIds(shift) => request.id_shift = shift,
            Variation::Window => (request.display, request.render_world) = (true, true),
            _ => {}
        }
        request.probe = variation.probe(mode == Mode::Test);
        // Pictures change no state, and would take most of each run's time.
        request.renderer = request.renders_every_frame;
        let mut launch = self.single.launch(request);
        launch.entropy = variation.entropy(launch.entropy);
        if variation != Variation::Nothing {
            // Some variations take longer on purpose.
            launch.timeout = None;
        }
        launch
    }

    /// A game that crashes may do so deterministically, and is examined like any other. One that hangs is not.
    fn examinable(&self, Finished { playback, .. }: Finished) -> Result<Playback, Error> {
        let has_ended = matches!(playback.ending, Ending::Exited(_) | Ending::OutlivedPanic);
        if has_ended && playback.connected { Ok(playback) } else { Err(self.single.error(&playback)) }
    }
}
