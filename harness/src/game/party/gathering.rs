//! What all the peers report, folded into the playback of one game.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};

use retake_format::baseline::blend;
use retake_protocol::{Bar, Failure, Report, SearchReport, Site, Summary, WorldState};

use super::Holder;
use crate::game::ending::{Ending, ProcessFailure};
use crate::game::output::label_of;
use crate::game::playback::{PeerCourse, Playback};
use crate::game::running::GameEvent;

pub(super) struct Gathering<'a> {
    pub(super) holder: &'a Holder,
    pub(super) playback: Playback,
    /// Of the conductor's own events, and of every process that has ended.
    pub(super) summary: Summary,
    /// The frame of the failure that ends the replay. What fails later follows from it.
    pub(super) failed: Option<u64>,
}

fn sign(site: &mut Site, peer: &str) {
    site.peer = Some(peer.to_owned());
}

impl<'a> Gathering<'a> {
    pub(super) fn new(holder: &'a Holder, playback: Playback) -> Self {
        Self {
            holder,
            playback,
            summary: Summary { entropy_pinned: true, ..Summary::default() },
            failed: None,
        }
    }

    pub(super) fn course(&mut self, peer: &str) -> &mut PeerCourse {
        let peers = &mut self.playback.peers;
        let at = peers.iter().position(|course| course.name == peer).unwrap_or_else(|| {
            peers.push(PeerCourse { name: peer.to_owned(), ..PeerCourse::default() });
            peers.len() - 1
        });
        &mut peers[at]
    }

    pub(super) fn stop_at(&mut self, frame: u64) {
        self.failed = Some(self.failed.map_or(frame, |failed| failed.min(frame)));
    }

    fn is_too_late(&self, frame: u64) -> bool {
        self.failed.is_some_and(|failed| failed < frame)
    }

    pub(super) fn fail(&mut self, failure: Failure) {
        if self.is_too_late(failure.frame) {
            return;
        }
        if !self.playback.expected.plays_past_failures {
            self.stop_at(failure.frame);
        }
        self.pass_on(Report::Failure(Box::new(failure)));
    }

    pub(super) fn pass_on(&mut self, report: Report) {
        self.playback.take(&report);
        self.holder.tell(GameEvent::Report(report));
    }

    pub(super) fn hear(&mut self, peer: &str, mut report: Report) {
        let name = || Some(peer.to_owned());
        match &mut report {
            Report::Failure(failure) => {
                sign(&mut failure.site, peer);
                return self.fail(Failure::clone(failure));
            }
            Report::Capture(_, frame, _) if self.is_too_late(*frame) => return,
            Report::Capture(site, ..) => sign(site, peer),
            Report::Log(line) if line.is_hint() => line.message.insert_str(0, &format!("{peer}: ")),
            Report::Log(line) => line.peer = name(),
            Report::Still(still) => still.peer = name(),
            Report::State(state) => {
                state.peer = name();
                self.course(peer).state = Some(state.clone());
            }
            Report::FrameChecksums(checksums) => return self.course(peer).checksums.append(checksums),
            Report::HeldLater(..) | Report::Followed(_) | Report::Unoptimised | Report::Recorded(_) => {}
            Report::Pointed(_) | Report::Search(SearchReport::Began(..) | SearchReport::Pressed(..)) => {}
            _ => return,
        }
        self.pass_on(report);
    }

    /// Of a peer's process that has ended.
    pub(super) fn take_summary(&mut self, peer: &str, mut own: Summary) {
        for mut failure in own.failures {
            sign(&mut failure.site, peer);
            self.fail(failure);
        }
        for site in own.warnings.iter_mut().map(|(site, _)| site).chain(&mut own.passed_over) {
            sign(site, peer);
        }
        for curve in &mut own.watches {
            curve.name.insert_str(0, &format!("{peer}: "));
        }
        let all = &mut self.summary;
        all.frames = all.frames.max(own.frames);
        all.checks += own.checks;
        all.conditional_checks += own.conditional_checks;
        all.passed_over = all.passed_over.take().or(own.passed_over);
        all.warnings.extend(own.warnings);
        all.watches.extend(own.watches);
        all.bars.extend(own.bars.into_iter().map(|bar| Bar { peer: Some(peer.to_owned()), ..bar }));
        all.unread.extend(own.unread);
        all.entropy_pinned &= own.entropy_pinned;
    }

    /// `own` is the peer's playback, and `frame` that of all.
    pub(super) fn take_process_failure(
        &mut self,
        peer: &str,
        failure: ProcessFailure,
        own: &Playback,
        frame: u64,
    ) {
        let frame = failure.frame().unwrap_or(frame);
        // A known failure passes, and must not hide a crash that follows it.
        if self.playback.failed_peer.is_some()
            || self.is_too_late(frame) && !self.playback.expected.is_known_failure
        {
            return;
        }
        // A peer that was heard earlier may have missed this one already.
        self.playback.failures.retain(|other| other.frame <= frame);
        self.playback.failed_peer = Some((peer.to_owned(), failure));
        (self.playback.panic, self.playback.ending) = (own.panic.clone(), own.ending.clone());
        self.stop_at(frame);
    }

    /// Adds what a peer has printed to the output of all.
    pub(super) fn take_output(&self, peer: &str, own: &Playback) -> io::Result<()> {
        let Ok(file) = File::open(own.scratch.output_file()) else { return Ok(()) };
        let (mut all, label) = (BufWriter::new(self.playback.scratch.open_output()?), label_of(peer));
        let sandbox = own.sandbox.as_deref().map(|root| root.to_string_lossy());
        for line in BufReader::new(file).split(b'\n') {
            let line = String::from_utf8_lossy(&line?).into_owned();
            writeln!(
                all,
                "{label}{}",
                sandbox.as_ref().map_or(line.clone(), |root| line.replace(&**root, ""))
            )?;
        }
        all.flush()
    }

    pub(super) fn close(self, frame: u64) -> Playback {
        let Self { holder, mut playback, mut summary, failed } = self;
        summary.frames = failed.unwrap_or(summary.frames.max(frame));
        summary.bars.retain(|bar| bar.start <= summary.frames);
        summary.bars.sort_by_key(|bar| bar.end);
        let frames = playback.peers.iter().map(|peer| peer.checksums.len()).max().unwrap_or(0);
        let of_all = |frame: usize| {
            playback
                .peers
                .iter()
                .fold(0, |hash, peer| blend(hash, peer.checksums.get(frame).copied().unwrap_or(0)))
        };
        playback.checksums = (0..frames).map(of_all).collect();
        playback.state = joined_state(&playback.peers);
        if holder.has_cancelled() {
            (playback.ending, playback.failed_peer) = (Ending::Cancelled, None);
        } else if playback.failed_peer.is_none() {
            (playback.ending, playback.finished) = (Ending::Exited(Default::default()), true);
        }
        let died_on = playback.failed_peer.as_ref().map(|(_, failure)| failure.frame());
        playback.frame = died_on.unwrap_or(Some(summary.frames.max(frame)));
        // Which peer cannot connect differs from test to test, so none may be skipped for that.
        (playback.summary, playback.connected) = (Some(summary), true);
        playback
    }
}

/// With each name led by that of its peer.
fn joined_state(peers: &[PeerCourse]) -> Option<WorldState> {
    let signed = peers.iter().filter_map(|peer| {
        let mut state = peer.state.clone()?;
        let objects = state.objects.iter_mut().map(|object| &mut object.path);
        let resources = state.resources.iter_mut().map(|resource| &mut resource.name);
        for name in objects.chain(resources).chain(state.states.iter_mut().map(|(name, _)| name)) {
            name.insert_str(0, &format!("{}: ", peer.name));
        }
        Some(WorldState { peer: None, ..state })
    });
    signed.reduce(|mut all, mut own| {
        all.objects.append(&mut own.objects);
        all.resources.append(&mut own.resources);
        all.states.append(&mut own.states);
        all
    })
}
