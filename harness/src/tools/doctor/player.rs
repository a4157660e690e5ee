//! Playing the replay under `doctor`'s variations.

use retake_protocol::{Job, Swap, WorldState};

use super::variation::Variation;
use crate::base::parallel;
use crate::game::{Launch, Playback};
use crate::tools::Error;
use crate::tools::opened::OpenReplay;

pub(super) struct Player<'a> {
    pub(super) opened: &'a OpenReplay,
    pub(super) jobs: usize,
    /// The last frame to play, if that is not the replay's.
    pub(super) until: Option<u64>,
}

impl Player<'_> {
    pub(super) fn play(&self, variation: Variation) -> Result<Playback, Error> {
        self.examinable(self.launch(variation, Job::Test).play()?)
    }

    pub(super) fn play_swapped(&self, swaps: &[Swap]) -> Result<Playback, Error> {
        let mut launch = self.launch(Variation::Nothing, Job::Test);
        launch.request.probe.swaps = swaps.to_vec();
        self.examinable(launch.play()?)
    }

    pub(super) fn play_all(&self, variations: &[Variation]) -> Result<Vec<Playback>, Error> {
        self.play_for(variations, Job::Test)
    }

    /// The gameplay state at `frame` under each variation, if the game gets there.
    pub(super) fn states(
        &self,
        variations: &[Variation],
        frame: u64,
    ) -> Result<Vec<Option<WorldState>>, Error> {
        let playbacks = self.play_for(variations, Job::Inspect { frame, gameplay_only: true })?;
        Ok(playbacks.into_iter().map(|playback| playback.state).collect())
    }

    /// Whether the game can be played in a real window here.
    pub(super) fn has_window(&self) -> Result<bool, Error> {
        let launch = self.launch(Variation::Window, Job::Inspect { frame: 0, gameplay_only: true });
        Ok(launch.play()?.finished)
    }

    /// A game tells that only in its summary, so one that crashed is asked again, in a run of no frames.
    pub(super) fn is_entropy_pinned(&self, first: &Playback) -> Result<Option<bool>, Error> {
        let told = |playback: &Playback| playback.summary.as_ref().map(|summary| summary.entropy_pinned);
        if first.summary.is_some() {
            return Ok(told(first));
        }
        let launch = self.launch(Variation::Nothing, Job::Inspect { frame: 0, gameplay_only: true });
        Ok(told(&launch.play()?))
    }

    fn play_for(&self, variations: &[Variation], job: Job) -> Result<Vec<Playback>, Error> {
        let launches =
            Vec::from_iter(variations.iter().map(|&variation| self.launch(variation, job.clone())));
        let jobs = if launches.iter().any(Launch::must_run_alone) { 1 } else { self.jobs };
        parallel::map(launches, jobs, |launch| self.examinable(launch.play()?))
    }

    fn launch(&self, variation: Variation, job: Job) -> Launch {
        let is_whole = job == Job::Test;
        let cut_short =
            self.until.filter(|_| is_whole).map(|frame| Job::Inspect { frame, gameplay_only: true });
        let mut launch = self.opened.launch(cut_short.unwrap_or(job));
        let request = &mut launch.request;
        if variation == Variation::Window {
            (request.display, request.render_world) = (true, true);
        }
        request.probe = variation.probe(is_whole);
        // Pictures change no state, and would take most of each run's time.
        request.renderer = request.renders_every_frame;
        launch.request.dependencies = launch.dependencies();
        launch.entropy = variation.entropy(launch.entropy);
        if variation != Variation::Nothing {
            // Some variations take longer on purpose.
            launch.timeout = None;
        }
        launch
    }

    /// A game that crashes may do so deterministically, and is examined like any other. One that hangs is not.
    fn examinable(&self, playback: Playback) -> Result<Playback, Error> {
        let is_unusable =
            playback.process_failure().is_some_and(|failure| failure.is_hang() || failure.is_of_setup());
        if is_unusable { Err(self.opened.error(&playback)) } else { Ok(playback) }
    }
}
