//! The game's part in an exploration: playing what the harness chooses, and saying what that has led to.
//!
//! [`retake_protocol::Instruction`] tells how they take turns.

mod buttons;
mod finite;
mod screens;

use bevy_reflect::{ReflectRef, TypeInfo};
use retake_format::model::{Replay, Settings};
use retake_protocol::{
    Command, ExploreReport, Instruction, Job, Observation, Problem, Report, Request, TypeRole,
};

use self::buttons::Buttons;
use self::finite::FiniteWatch;
use self::screens::Screens;
use crate::catalog::{Dependencies, TypeKey};
use crate::fork::{self, Fork, Threads};
use crate::link::Link;
use crate::player::{Conditions, Frame, Player};
use crate::stage::Stage;
use crate::state::history::Surveyor;

pub(crate) enum Explorer {
    Taping,
    Roaming(Box<Observer>),
    FailingOn(Box<Conditions>),
}

pub(crate) struct Observer {
    settings: Settings,
    conditions: Conditions,
    finite: FiniteWatch,
    /// `None` unless layouts are checked.
    screens: Option<Screens>,
    surveyor: Surveyor,
    buttons: Buttons,
    glance_every: Option<u64>,
    /// How many states the harness has been told of.
    told_states: usize,
    /// Their names and variants on the last frame.
    screen: Vec<(String, String)>,
}

impl Explorer {
    pub(crate) fn of(request: &Request) -> Option<Self> {
        Some(match request.job.clone() {
            Job::Tape => Self::Taping,
            Job::Explore { brief, .. } => Self::Roaming(Box::new(Observer {
                settings: request.replay.settings.clone(),
                conditions: Conditions::new(brief.always, brief.until),
                finite: FiniteWatch::default(),
                screens: brief.checks_layout.then(Screens::default),
                surveyor: Surveyor::new(brief.guides, Dependencies::new(request.dependencies.clone())),
                buttons: Buttons::default(),
                glance_every: brief.glance_every,
                told_states: 0,
                screen: Vec::new(),
            })),
            _ if request.probe.goal.is_empty() => return None,
            _ => Self::FailingOn(Box::new(Conditions::new(Vec::new(), request.probe.goal.clone()))),
        })
    }

    /// Nothing is laid out before the first Update, so that frame is not judged.
    pub(crate) fn before_frame(&mut self, stage: &dyn Stage, player: &mut Player, link: &Link) {
        let frame = player.frame();
        match self {
            Self::Roaming(observer) if frame > 0 => {
                let lost =
                    observer.finite.look(stage).map(|check| ExploreReport::NotFinite(frame, Box::new(check)));
                let layout = observer
                    .screens
                    .as_mut()
                    .and_then(|screens| screens.look(stage, frame, observer.settings.fps));
                let report = observer
                    .new_screen(stage)
                    .into_iter()
                    .chain(lost)
                    .chain(layout)
                    .chain(observer.conditions.look(stage, frame));
                for report in report {
                    link.send(&Report::Explore(report));
                }
                if observer.glance_every.is_some_and(|every| frame.is_multiple_of(every)) {
                    link.send(&Report::Explore(ExploreReport::Glance(Box::new(
                        observer.observation(stage, frame),
                    ))));
                }
            }
            Self::FailingOn(conditions) if frame > 0 && !player.has_failed() => {
                if conditions.look(stage, frame).contains(&ExploreReport::Arrived(frame)) {
                    let [expected, actual] = ["on the way", "arrived"].map(str::to_owned);
                    player.fail_whole(stage, Problem::Mismatch { expected, actual });
                }
            }
            Self::Taping | Self::Roaming(_) | Self::FailingOn(_) => {}
        }
    }

    /// Takes what the player is about to give the game.
    pub(crate) fn see(&self, stage: &dyn Stage, player: &mut Player, frame: &Frame, link: &Link) {
        match self {
            Self::Taping if !frame.over => {
                let (edits, inputs) = (player.take_edits(), frame.inputs.clone());
                link.send(&Report::Explore(ExploreReport::Taped { edits, inputs, step: frame.step }));
            }
            // Holding the press back would give a route that its replay does not take. So the rollout ends, as if the
            // game had quit.
            Self::Roaming(_) if buttons::presses_link(stage, &frame.inputs, player.pointer()) => {
                fork::leave(0)
            }
            Self::Taping | Self::Roaming(_) | Self::FailingOn(_) => {}
        }
    }

    /// Says how the game stands, and takes instructions until one has something to play. It comes back in the
    /// process that is to play that.
    pub(crate) fn obey(&mut self, stage: &dyn Stage, player: &mut Player, link: &Link, threads: Threads) {
        let Self::Roaming(observer) = self else { return player.stop_pausing() };
        let mut answer = ExploreReport::Observation(Box::new(observer.observation(stage, player.frame())));
        loop {
            link.send(&Report::Explore(answer));
            answer = match link.command(None) {
                Some(Command::Explore(Instruction::Play(events))) => {
                    return player
                        .extend(Replay { strips: vec![events], ..Replay::new(observer.settings.clone()) });
                }
                Some(Command::Explore(Instruction::Aim(button, at))) => {
                    ExploreReport::Aimed(observer.buttons.aim(stage, button as usize, at))
                }
                Some(Command::Explore(Instruction::Branch)) => branch(threads, link),
                _ => fork::leave(0),
            };
        }
    }
}

fn branch(threads: Threads, link: &Link) -> ExploreReport {
    let mut report = ExploreReport::Branched(Err("the system refuses a new process".to_owned()));
    (threads.keep)(&mut || {
        match fork::original(threads.dispensable).map(|original| fork::fork_and_wait(&original)) {
            Ok(Some(Fork::InCopy)) => report = ExploreReport::Branched(Ok(())),
            Ok(Some(Fork::CopyHasEnded { status, has_changed_files })) => {
                if has_changed_files {
                    link.send(&Report::Explore(ExploreReport::FilesChanged));
                }
                report = ExploreReport::Returned(status);
            }
            Ok(None) => {}
            Err(obstacle) => report = ExploreReport::Branched(Err(obstacle)),
        }
        report == ExploreReport::Branched(Ok(()))
    });
    report
}

/// The states that are not the engine's.
fn states(stage: &dyn Stage) -> impl Iterator<Item = TypeKey> {
    stage.catalog().in_role(TypeRole::State).filter(|(_, entry)| entry.own).map(|(key, _)| key)
}

impl Observer {
    /// A state may last only one frame, and the last before a hang tells where that is.
    fn new_screen(&mut self, stage: &dyn Stage) -> Option<ExploreReport> {
        let now = states(stage).filter_map(|key| match stage.value(None, key)?.reflect_ref() {
            ReflectRef::Enum(choice) => Some((stage.catalog()[key].short.as_str(), choice.variant_name())),
            _ => None,
        });
        let now = Vec::from_iter(now);
        if now.iter().copied().eq(self.screen.iter().map(|(state, variant)| (&**state, &**variant))) {
            return None;
        }
        self.screen =
            now.into_iter().map(|(state, variant)| (state.to_owned(), variant.to_owned())).collect();
        Some(ExploreReport::Entered(self.screen.clone()))
    }

    fn observation(&mut self, stage: &dyn Stage, frame: u64) -> Observation {
        let (met, changed) = self.surveyor.survey(stage, self.conditions.progress());
        let catalog = stage.catalog();
        let mut states = Vec::from_iter(states(stage).filter_map(|key| match stage.info_of(key)? {
            TypeInfo::Enum(choice) => Some((key, choice.variant_names())),
            _ => None,
        }));
        if std::mem::replace(&mut self.told_states, states.len()) == states.len() {
            states.clear();
        }
        let named = states.into_iter().map(|(key, variants)| {
            (catalog[key].short.clone(), variants.iter().map(|&variant| variant.to_owned()).collect())
        });
        Observation { frame, met, changed, buttons: self.buttons.list(stage), states: named.collect() }
    }
}
