//! Playing a test that has failed with one thing changed, to see whether that is the cause.

use retake_format::model::{Action, Role};
use retake_protocol::{Bar, Order, Probe};

use super::second_run::SecondRun;
use crate::game::{Launch, LaunchError, Playback};
use crate::judge::outcome::{Fault, FaultKind};
use crate::tools::swaps;

/// Of the last events, among which the last input is looked for.
const MOST_LOOKED_AT: usize = 20;

impl SecondRun<'_> {
    /// Adds what is found to the fault. `launch` is that of the first run.
    pub(super) fn experiment(&self, fault: &mut Fault, launch: &Launch) -> Result<(), LaunchError> {
        if matches!(fault.kind, FaultKind::Check | FaultKind::Crash) {
            self.try_engines_order(fault, launch)?;
        }
        if fault.kind == FaultKind::Check {
            self.try_without_last_click(fault, launch)?;
        }
        Ok(())
    }

    fn play_with(&self, launch: &Launch, probe: Probe) -> Result<Playback, LaunchError> {
        let mut launch = launch.clone();
        (launch.request.probe, launch.request.dependencies) = (probe, launch.dependencies());
        launch.backtraces = false;
        self.play_once(launch)
    }

    fn try_engines_order(&self, fault: &mut Fault, launch: &Launch) -> Result<(), LaunchError> {
        if self.first.swaps.is_none() || launch.request.order == Order::Engine {
            return Ok(());
        }
        let passes = |playback: &Playback| self.faults_of(playback).is_empty() && !playback.was_cancelled();
        let reordered =
            self.play_with(launch, Probe { other_order: Some(Order::Engine), ..Probe::default() })?;
        if !passes(&reordered) {
            return Ok(());
        }
        let is_enough = |swaps: &[_]| {
            self.play_with(launch, Probe { swaps: swaps.to_vec(), ..Probe::default() })
                .map(|played| passes(&played))
        };
        let needed = swaps::that_matter(reordered.swaps.unwrap_or_default(), is_enough)?;
        let remedy = match Vec::from_iter(needed.iter().map(swaps::remedy)).join("\n    ") {
            none if none.is_empty() => {
                "no one pair of systems is the cause, so look at who uses `Commands`, and order those"
                    .to_owned()
            }
            lines => format!("the game needs an order that it does not ask for. Add:\n    {lines}"),
        };
        let found = fault.clone().fact("order", "it passes with the systems in Bevy's own order");
        *fault =
            swaps::name(found, &needed).help(format!("{remedy}\nOr give the suite system-order=\"engine\""));
        Ok(())
    }

    /// A click is "ok" once it has been made, though a game may ignore it, as during a fade.
    fn try_without_last_click(&self, fault: &mut Fault, launch: &Launch) -> Result<(), LaunchError> {
        let Some((frame, summary)) = fault.frame.zip(self.first.final_summary()) else { return Ok(()) };
        let began = frame.saturating_sub(fault.waited);
        let is_input = |bar: &&Bar| {
            bar.end <= began
                && bar.start < began
                && self.context.action(bar.place).is_some_and(|action| action.role() == Role::Input)
        };
        let last = summary.bars.iter().rev().take(MOST_LOOKED_AT).filter(is_input).max_by_key(|bar| bar.end);
        let is_click = |bar: &&Bar| {
            matches!(self.context.action(bar.place), Some(Action::Click { .. } | Action::TouchObject(_)))
        };
        let Some(click) = last.filter(is_click) else { return Ok(()) };
        let state = |ignored_presses: Option<(u64, u64)>| {
            let played =
                self.play_with(launch, Probe { frame_checksums: true, ignored_presses, ..Probe::default() })?;
            let is_whole = played.summary.as_ref().is_some_and(|summary| summary.unread.is_empty());
            // A click may leave the state as it was, and yet have led to the failure, as by a line in the log.
            let failed = played.failures().next().map(|failure| (failure.frame, failure.site.place));
            Ok::<_, LaunchError>(played.checksums.get(frame as usize).map(|hash| ((*hash, failed), is_whole)))
        };
        let Some(without @ (_, is_whole)) = state(Some((click.start, click.end)))? else { return Ok(()) };
        if state(None)? == Some(without) {
            let what = if is_whole { "nothing" } else { "nothing that Retake can read" };
            let found = format!("{}, which ended on frame {}, changed {what}", click.label, click.end);
            *fault = fault.clone().fact("last input", found).help(
                "the game is the same here without that click. If it ignores input for a while, as during a fade, wait for \
                 that to end before the click",
            );
        }
        Ok(())
    }
}
