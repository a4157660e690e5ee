//! Takes the stills that a request asks for. Nothing here may change the game.

mod budget;
mod places;

use retake_format::input::{Input, TouchPhase};
use retake_format::model::Settings;
use retake_protocol::{Filming, Picture, Report, Still, TracePlan};

use self::budget::Budget;
use crate::host;
use crate::link::Link;
use crate::player::{Frame, Player};
use crate::stage::{ObjectId, Stage};
use crate::state::screen;

/// What the pictures of a filmstrip fit in.
const STRIP_SIZE: [u32; 2] = [640, 480];
const UNDRAWN: &str = "the game has drawn nothing yet";

pub(crate) struct Filmer {
    filming: Filming,
    budget: Budget,
    /// By the replay, for a game that does not tell.
    window: [f32; 2],
    finger: Option<[f32; 2]>,
    held_buttons: u32,
}

impl Filmer {
    pub(crate) fn new(filming: Filming, settings: &Settings) -> Self {
        Self {
            filming,
            budget: Budget::default(),
            window: settings.window.unwrap_or_default(),
            finger: None,
            held_buttons: 0,
        }
    }

    /// Looks at the frame with this number, whose events have just been played.
    pub(crate) fn see(
        &mut self,
        stage: &mut dyn Stage,
        player: &Player,
        number: u64,
        frame: &Frame,
        link: &Link,
    ) {
        let is_click = frame.inputs.iter().fold(false, |is_click, input| self.follow(input) | is_click);
        let pointer = self
            .finger
            .map(|point| (point, true))
            .or_else(|| Some((player.pointer()?, is_click || self.held_buttons > 0)));
        let bare = |stage: &dyn Stage, picture: Result<Picture, String>| Still {
            frame: number,
            clock: player.clock(),
            window: stage.window_size().unwrap_or(self.window),
            picture,
            sketch: Vec::new(),
            pointer,
            marked: Vec::new(),
            holdings: None,
            peer: None,
        };
        match &self.filming {
            &Filming::Steady { from, every, size } => {
                let is_due =
                    number.checked_sub(from).is_some_and(|age| age.is_multiple_of(every) || frame.over);
                if is_due && !player.is_before_first_update(number) {
                    let picture = stage.picture(Some(size));
                    link.send(&Report::Still(Box::new(bare(stage, picture))));
                }
            }
            Filming::Trace(plan) => {
                let focus = plan.frames.first().copied().unwrap_or_default();
                // The events of the last frame may be what the game dies of.
                if number == focus || number + 1 == focus {
                    link.send(&Report::Played(Box::new(player.played_until(stage, number))));
                }
                if self.budget.allows(plan, number, is_click) {
                    let began = host::now();
                    let picture = match player.is_before_first_update(number) {
                        true => Err(UNDRAWN.to_owned()),
                        false => stage.picture(
                            (number != focus && Some(number) != plan.last_match).then_some(STRIP_SIZE),
                        ),
                    };
                    link.send(&Report::Still(Box::new(annotated(bare(stage, picture), stage, plan))));
                    if !player.is_before_first_update(number) {
                        self.budget.spend(host::now() - began);
                    }
                }
                if plan.stops_short && number == focus {
                    host::exit(0);
                }
            }
        }
    }

    /// Says whether it is a click or a tap.
    fn follow(&mut self, input: &Input) -> bool {
        match *input {
            Input::Mouse(_, true) => self.held_buttons += 1,
            Input::Mouse(_, false) => self.held_buttons = self.held_buttons.saturating_sub(1),
            Input::Resize(size, _) => self.window = size,
            Input::Touch { phase: TouchPhase::Started | TouchPhase::Moved, position, .. } => {
                self.finger = Some(position)
            }
            Input::Touch { .. } => self.finger = None,
            _ => {}
        }
        matches!(input, Input::Mouse(_, true) | Input::Touch { phase: TouchPhase::Started, .. })
    }
}

/// Of the frame with this number, on which the game waits.
pub(crate) fn of_pause(stage: &mut dyn Stage, player: &Player, number: u64) -> Still {
    let picture =
        if player.is_before_first_update(number) { Err(UNDRAWN.to_owned()) } else { stage.picture(None) };
    let window = stage.window_size().or(player.replay().settings.window).unwrap_or_default();
    let buttons = Vec::from_iter(stage.clickables().into_iter().take(screen::MOST));
    let mut places = places::Places::new(stage);
    let mut holdings = places.holdings(number, &buttons);
    // Whoever lists them puts the game's own first.
    let (of_plugins, state) = (player.plugin_types(stage), &mut holdings.state);
    for value in
        state.objects.iter_mut().flat_map(|object| &mut object.components).chain(&mut state.resources)
    {
        value.own = value.own && !of_plugins.contains(&value.name);
    }
    Still {
        frame: number,
        clock: player.clock(),
        window,
        sketch: if picture.is_err() { places.sketch(window) } else { Vec::new() },
        picture,
        pointer: player.pointer().map(|point| (point, false)),
        marked: Vec::new(),
        holdings: Some(holdings),
        peer: None,
    }
}

fn annotated(still: Still, stage: &dyn Stage, plan: &TracePlan) -> Still {
    let mut places = places::Places::new(stage);
    let subjects = places.find(plan.subject.as_ref());
    let kept = Vec::from_iter(plan.kept.iter().map(|&id| ObjectId(id)).chain(subjects.iter().copied()));
    Still {
        sketch: if still.picture.is_err() { places.sketch(still.window) } else { Vec::new() },
        marked: match plan.frames.first() {
            Some(focus) if *focus == still.frame && !plan.outlines.is_empty() => plan.outlines.clone(),
            _ => subjects.iter().filter_map(|&object| places.outline(object)).collect(),
        },
        holdings: plan.is_full.then(|| places.holdings(still.frame, &kept)),
        ..still
    }
}
