//! A replay with `<Restart>`, whose parts are each played by a start of their own, into one playback.

use std::sync::Arc;

use retake_format::lean::EncodedReplay;
use retake_format::model::{Date, Part, Restart};
use retake_protocol::{Bar, Capture, Continuation, Job, Lane, Report, Request, Site, Summary};

use super::playback::Playback;

pub(super) struct Restarts {
    parts: std::vec::IntoIter<Part>,
    /// As it is for the whole replay.
    job: Job,
    continuation: Continuation,
    /// The `<Restart>` that follows the part which is being played.
    restart: Option<Restart>,
    /// When the next part begins.
    date: Option<Date>,
    has_part_ended: bool,
    /// What the earlier parts have given. It is set aside, since a game's later reports replace its earlier ones.
    summary: Option<Summary>,
    captures: Vec<(Site, u64, Capture)>,
}

impl Restarts {
    /// `None` for a replay of one part. Each part is sent by itself, so this takes the `encoded` whole.
    pub(super) fn of(request: &Request, encoded: &mut Option<Arc<EncodedReplay>>) -> Option<Self> {
        if !request.replay.restarts() {
            return None;
        }
        let parts = encoded.take().map_or_else(|| request.replay.parts(), |encoded| encoded.decode().parts());
        Some(Self {
            parts: parts.into_iter(),
            job: request.job.clone(),
            continuation: Continuation::default(),
            restart: None,
            date: request.replay.settings.date,
            has_part_ended: false,
            summary: None,
            captures: Vec::new(),
        })
    }

    /// Makes the request that of the next part.
    pub(super) fn begin_part(&mut self, request: &mut Request, playback: &mut Playback) {
        let Part { replay, restart } = self.parts.next().expect("a part follows each <Restart>");
        (self.restart, self.has_part_ended) = (restart, false);
        (request.replay, request.continuation) =
            (replay, Continuation { is_followed: restart.is_some(), ..self.continuation.clone() });
        request.replay.settings.date = self.date;
        if let Job::Play { skip_to, speed } = self.job {
            request.job = Job::Play { skip_to: skip_to.saturating_sub(self.continuation.first_frame), speed };
        }
        (self.summary, self.captures) = (playback.summary.take(), std::mem::take(&mut playback.captures));
        playback.forget_process();
    }

    pub(super) fn see(&mut self, report: &Report) {
        match report {
            Report::PartEnded => self.has_part_ended = true,
            Report::Clipboard(text) => self.continuation.clipboard.clone_from(text),
            Report::Remembered(name, value) => {
                self.continuation.remembered.push((name.clone(), value.clone()))
            }
            _ => {}
        }
    }

    /// Joins what the part has given to the earlier ones, and says whether the next is to be played.
    pub(super) fn end_part(&mut self, request: &Request, playback: &mut Playback) -> bool {
        let has_failed = playback.failures().next().is_some() || playback.forbidden_line.is_some();
        let is_sound =
            playback.process_failure().is_none() && (!has_failed || playback.expected.plays_past_failures);
        playback.captures.splice(..0, self.captures.drain(..));
        if let Some((later, earlier)) = playback.summary.as_mut().zip(self.summary.take()) {
            prepend(earlier, later);
        }
        let goes_on =
            self.has_part_ended && is_sound && playback.state.is_none() && !playback.was_cancelled();
        let (Some(Restart { place, date }), Some(summary), true) =
            (self.restart, &mut playback.summary, goes_on)
        else {
            return false;
        };

        // An Update that has ended the process has not come to its end, and so is no frame.
        let is_abrupt = summary.exit.as_ref().is_some_and(|exit| exit.seen.is_none());
        let last = summary.frames.saturating_sub(is_abrupt.into()).max(playback.frame.unwrap_or(0));
        self.continuation.first_frame = last + 1;
        // An Update that the process has not survived has taken its time too.
        let lasted = summary.elapsed + request.replay.settings.step();
        self.date = date.or(Some(Date(self.date.unwrap_or(Date::DEFAULT).0.saturating_add(lasted))));
        // It counts as a check, so that a run which stops short of it can never pass.
        summary.checks += 1;
        summary.restarts += 1;
        summary.bars.push(Bar {
            place,
            lane: Lane::State,
            label: "Restart".to_owned(),
            start: last,
            end: last + 1,
            peer: None,
        });
        if request.probe.frame_checksums {
            playback.checksums.resize(self.continuation.first_frame as usize, 0);
        }
        true
    }
}

fn prepend(earlier: Summary, later: &mut Summary) {
    later.checks += earlier.checks;
    later.restarts += earlier.restarts;
    later.conditional_checks += earlier.conditional_checks;
    later.passed_over = earlier.passed_over.or(later.passed_over.take());
    later.failures.splice(..0, earlier.failures);
    later.warnings.splice(..0, earlier.warnings);
    later.watches.splice(..0, earlier.watches);
    later.bars.splice(..0, earlier.bars);
}
