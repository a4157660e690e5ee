//! Playing a `Drag`, or a `Touch` that ends on an object.

use retake_format::input::{MouseButton, TouchPhase};
use retake_format::model::{Drag, Gripper};
use retake_format::timeline::Progress;

use super::aim::{Approach, Readiness, still_moving};
use super::devices::{Control, Devices, KeyMeaning, PressId};
use super::error::EventError;
use super::hand::Hand;
use super::input::{Fingers, between};
use super::wheel::Wheel;
use crate::stage::Spot;

/// While its goal is not there, it moves this far on each of so many frames. Games take that for the start of a drag.
const NUDGE: f32 = 6.0;
const NUDGES: u8 = 4;

#[derive(Clone, Default)]
pub(super) struct Dragging {
    phase: Phase,
    approach: Approach,
    wheel: Wheel,
    grip: Option<Grip>,
    nudges: u8,
}

#[derive(Clone, Copy, Default)]
enum Phase {
    #[default]
    Aiming,
    Pressing,
    /// It has pressed here, and looks for its goal.
    Seeking(Spot),
    Carrying {
        from: [f32; 2],
        to: Spot,
        step: u64,
    },
    Released,
}

#[derive(Clone, Copy)]
enum Grip {
    Button(PressId),
    /// With where it is, and how it is to end.
    Finger(u64, [f32; 2], TouchPhase),
}

impl Dragging {
    pub(super) fn has_pressed(&self) -> bool {
        !matches!(self.phase, Phase::Aiming | Phase::Pressing)
    }

    pub(super) fn play(&mut self, mut hand: Hand<'_>, drag: &Drag) -> Result<Progress, EventError> {
        hand.taps = match drag.gripper {
            Gripper::Button(button) => hand.taps && button == MouseButton::Left,
            Gripper::Finger { .. } => true,
        };
        match self.phase {
            Phase::Aiming | Phase::Pressing => self.take_hold(&mut hand, drag)?,
            Phase::Seeking(here) => {
                let to = self.seek(&mut hand, drag, here)?;
                let from = if to.window == here.window { here.point } else { to.point };
                self.carry(&mut hand, drag, (from, to, 1));
            }
            // One step beyond the way is a rest, in which the game sees what the pointer is over.
            Phase::Carrying { from, to, step } if step <= drag.duration => {
                // It follows a goal that moves, and keeps its course if that vanishes.
                let to = hand.aim(&drag.to).map_or(to, |aim| aim.spot(hand.stage).unwrap_or(to));
                self.carry(&mut hand, drag, (from, to, step + 1));
            }
            Phase::Carrying { .. } => {
                self.let_go(hand.devices, hand.fingers);
                self.phase = Phase::Released;
            }
            Phase::Released => return Ok(Progress::Ended),
        }
        hand.devices.has_target |= !hand.at_once;
        Ok(Progress::Running)
    }

    fn take_hold(&mut self, hand: &mut Hand<'_>, drag: &Drag) -> Result<(), EventError> {
        let has_aimed = matches!(std::mem::take(&mut self.phase), Phase::Pressing);
        let (spot, readiness) = self.wheel.approach(hand, &drag.from, &mut self.approach)?;
        if !hand.taps {
            hand.devices.point_at(spot);
        }
        self.phase = Phase::Pressing;
        if readiness == Readiness::Moving {
            return Err(still_moving());
        } else if !has_aimed {
            return Ok(());
        }
        self.grip = Some(match drag.gripper {
            Gripper::Button(button) if !hand.taps => {
                Grip::Button(hand.devices.press(Control::Mouse(button), 1.0, KeyMeaning::default()))
            }
            Gripper::Button(_) => land(hand, hand.fingers.free_id(), spot, TouchPhase::Ended),
            Gripper::Finger { id, cancelled: false } => land(hand, id, spot, TouchPhase::Ended),
            Gripper::Finger { id, cancelled: true } => land(hand, id, spot, TouchPhase::Cancelled),
        });
        (self.phase, self.wheel) = (Phase::Seeking(spot), Wheel::default());
        Ok(())
    }

    fn seek(&mut self, hand: &mut Hand<'_>, drag: &Drag, mut here: Spot) -> Result<Spot, EventError> {
        let aim = match hand.aim(&drag.to) {
            Ok(aim) => aim,
            Err(point) => return Ok(point),
        };
        let mut error = match aim.spot(hand.stage) {
            Ok(spot) => return Ok(spot),
            Err(error) => error.seeking(aim.locator),
        };
        if self.nudges < NUDGES {
            // Towards the side on which there is room.
            let width = hand.stage.window_size().map_or(f32::INFINITY, |[width, _]| width);
            here.point[0] +=
                if here.point[0] + NUDGE * f32::from(NUDGES - self.nudges) < width { NUDGE } else { -NUDGE };
            self.nudges += 1;
            self.move_to(hand, here);
        } else if !hand.taps {
            error = self.wheel.answer(hand, aim.at, error);
            here = hand.devices.pointer().map_or(here, |point| Spot { window: hand.devices.window(), point });
        }
        self.phase = Phase::Seeking(here);
        error.notes.push("the drag had begun, and this is where it was to end".to_owned());
        Err(error)
    }

    fn carry(&mut self, hand: &mut Hand<'_>, drag: &Drag, (from, to, step): ([f32; 2], Spot, u64)) {
        self.move_to(hand, Spot { point: between(from, to.point, step, drag.duration), ..to });
        self.phase = Phase::Carrying { from, to, step };
    }

    fn move_to(&mut self, hand: &mut Hand<'_>, spot: Spot) {
        match &mut self.grip {
            Some(Grip::Finger(id, position, _)) if *position != spot.point => {
                *position = spot.point;
                hand.devices.report(hand.fingers.report(*id, TouchPhase::Moved, spot.point));
            }
            Some(Grip::Finger(..)) | None => {}
            Some(Grip::Button(_)) => hand.devices.point_at(spot),
        }
    }

    pub(super) fn let_go(&mut self, devices: &mut Devices, fingers: &mut Fingers) {
        match self.grip.take() {
            Some(Grip::Button(press_id)) => devices.release(press_id),
            Some(Grip::Finger(id, position, ending)) => {
                devices.report_first(fingers.report(id, ending, position))
            }
            None => {}
        }
    }
}

fn land(hand: &mut Hand<'_>, id: u64, spot: Spot, ending: TouchPhase) -> Grip {
    hand.devices.touch_in(spot.window);
    hand.devices.report(hand.fingers.report(id, TouchPhase::Started, spot.point));
    Grip::Finger(id, spot.point, ending)
}
