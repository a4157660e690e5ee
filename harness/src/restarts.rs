//! Playing a launch to its end, which takes one start of the game more for each `<Restart>`.

use retake_format::model::Part;
use retake_format::protocol::{Bar, Lane, Mode, Report, Sequel, Summary};

use crate::launch::{Launch, LaunchError, Listener, Playback};
use crate::verdict::{self, Demands};

impl Launch<'_> {
    /// Plays the request. What the game does wrong is in the result; an error is the machine's fault.
    pub(crate) fn play(self) -> Result<Playback, LaunchError> {
        self.play_with(|_| {})
    }

    /// Like [`Self::play`], showing each report to `on_report` as it comes.
    pub(crate) fn play_with(self, mut on_report: impl FnMut(&Report)) -> Result<Playback, LaunchError> {
        self.converse(&mut |report| {
            on_report(report);
            None
        })
    }

    /// Like [`Self::play_with`], for a game that takes commands.
    pub(crate) fn converse(mut self, on_report: Listener<'_>) -> Result<Playback, LaunchError> {
        if !self.request().replay.restarts() {
            return self.start(None, on_report);
        }
        let whole =
            self.encoded.take().map_or_else(|| self.request().replay.clone(), |encoded| encoded.decode());
        let (mode, must_pass) =
            (self.request().mode, self.request().mode == Mode::Test && !self.request().probe.keep_going);
        let (mut sequel, mut earlier) = (Sequel::default(), None::<Playback>);
        for Part { replay, restart } in whole.parts() {
            let demands = Demands::of(&replay, must_pass);
            let request = self.request_mut();
            sequel.is_followed = restart.is_some();
            (request.replay, request.sequel) = (replay, sequel.clone());
            if let Mode::Play { skip_to, speed } = mode {
                request.mode = Mode::Play { skip_to: skip_to.saturating_sub(sequel.first_frame), speed };
            }

            let (summary, captures) =
                earlier.as_mut().map(|it| (it.summary.take(), std::mem::take(&mut it.captures))).unzip();
            let mut has_ended = false;
            let mut playback = self.start(earlier.take(), &mut |report| {
                has_ended |= *report == Report::PartEnded;
                if let Report::Remembered(name, number) = report {
                    sequel.remembered.push((name.clone(), number.clone()));
                }
                on_report(report)
            })?;
            // Before version 9 of the protocol, a game that ends its own process does not say so.
            let is_abrupt = verdict::final_summary(&playback)
                .is_some_and(|summary| summary.exit.as_ref().is_some_and(|exit| exit.seen.is_none()));
            has_ended |= is_abrupt;
            let is_sound = match must_pass {
                true => verdict::objections(&demands, &playback).is_empty(),
                false => verdict::process_failure(&playback).is_none(),
            };
            playback.captures.splice(..0, captures.into_iter().flatten());
            if let Some((later, earlier)) = playback.summary.as_mut().zip(summary.flatten()) {
                prepend(earlier, later);
            }

            let goes_on = has_ended && is_sound && playback.state.is_none();
            let (Some(place), Some(summary), true) = (restart, &mut playback.summary, goes_on) else {
                return Ok(playback);
            };
            // An Update that has not come to its end is no frame.
            let last = summary.frames.saturating_sub(is_abrupt.into()).max(playback.frame.unwrap_or(0));
            sequel.first_frame = last + 1;
            // It counts as a check, so that a run which stops short of it can never pass.
            summary.checks += 1;
            summary.bars.push(Bar {
                place,
                lane: Lane::State,
                label: "Restart".to_owned(),
                start: last,
                end: last + 1,
            });
            if self.request().probe.frame_checksums {
                playback.checksums.resize(sequel.first_frame as usize, 0);
            }
            earlier = Some(playback);
        }
        unreachable!("no <Restart> follows the last part")
    }
}

fn prepend(earlier: Summary, later: &mut Summary) {
    later.checks += earlier.checks;
    later.failures.splice(..0, earlier.failures);
    later.warnings.splice(..0, earlier.warnings);
    later.watches.splice(..0, earlier.watches);
    later.bars.splice(..0, earlier.bars);
}
