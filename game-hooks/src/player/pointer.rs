//! Playing `Move`, `Click` and a `Touch` of an object, which may have to wait for it.

use retake_format::input::{MouseButton, TouchPhase};
use retake_format::model::{Action, ObjectTouch, PointerTarget};
use retake_format::timeline::Progress;

use super::aim::{Aim, Approach, Readiness, still_moving};
use super::devices::{Control, Devices, KeyMeaning, PressId};
use super::error::EventError;
use super::hand::Hand;
use super::input::{Fingers, Pressing, between};
use super::wheel::Wheel;
use crate::stage::Spot;

/// One of those events that has begun.
#[derive(Clone, Default)]
pub(super) struct Pointing {
    /// The frames played since the target was found.
    step: u64,
    /// Where the pointer came from and where it is going.
    way: Option<([f32; 2], Spot)>,
    /// A drag keeps the pointer still on the frame of its press, where a game that polls looks for it.
    begins_with_press: bool,
    /// A glide of one frame takes a second one for that.
    is_lengthened: bool,
    approach: Approach,
    wheel: Wheel,
    waits_for_rest: bool,
    press_id: Option<PressId>,
    /// Where a click lands, and the finger that is down there if it is a tap.
    spot: Option<Spot>,
    finger: Option<u64>,
    /// The touch of a point that a touch of an object has become.
    touch: Option<(Action, Pressing)>,
    /// It has just pressed an object that never came to rest.
    pub(super) was_restless: bool,
}

impl Pointing {
    /// Releases what an event that is cut short still holds.
    pub(super) fn let_go(self, devices: &mut Devices, fingers: &mut Fingers) {
        if let Some(press_id) = self.press_id {
            devices.release(press_id);
        }
        if let Some((id, spot)) = self.finger.zip(self.spot) {
            devices.report_first(fingers.report(id, TouchPhase::Ended, spot.point));
        }
        if let Some((action, pressing)) = self.touch {
            pressing.end(&action, self.step, devices, fingers);
        }
    }

    /// Whether it has yet to do anything that the game could answer.
    pub(super) fn is_searching(&self) -> bool {
        self.step == 0 || self.waits_for_rest
    }

    pub(super) fn glide(
        &mut self,
        hand: Hand<'_>,
        target: &PointerTarget,
        duration: u64,
    ) -> Result<Progress, EventError> {
        let mut duration = duration + u64::from(self.is_lengthened);
        if self.step >= duration.max(1) {
            return Ok(Progress::Ended);
        }
        // It follows an object that moves, and keeps its course if that vanishes.
        let (from, to) = match (hand.aim(target).map_or_else(Ok, |aim| aim.spot(hand.stage)), self.way) {
            (Ok(to), way) => {
                let present = hand.devices.pointer().filter(|_| hand.devices.window() == to.window);
                (way.map(|(from, _)| from).or(present).unwrap_or(to.point), to)
            }
            (Err(_), Some(way)) => way,
            (Err(error), None) => return Err(error),
        };
        self.way = Some((from, to));
        self.step += 1;
        if self.step == 1 && !hand.at_once && hand.devices.is_pressing_mouse() {
            // A recording's `Move` may follow a press on the same frame, but is never inside it.
            self.is_lengthened = duration == 1 && hand.devices.is_beginning_hold;
            self.begins_with_press = duration > 1 || self.is_lengthened;
            duration += u64::from(self.is_lengthened);
        }
        let lag = u64::from(self.begins_with_press);
        hand.devices.point_at(Spot { point: between(from, to.point, self.step - lag, duration - lag), ..to });
        Ok(if duration == 0 { Progress::Ended } else { Progress::Running })
    }

    pub(super) fn click(
        &mut self,
        mut hand: Hand<'_>,
        target: &PointerTarget,
        (button, count): (MouseButton, u32),
    ) -> Result<Progress, EventError> {
        if self.step > 2 * u64::from(count) {
            return Ok(Progress::Ended);
        }
        hand.taps &= button == MouseButton::Left;
        let taps = hand.taps;
        let stops_wheel = !hand.at_once && matches!(target, PointerTarget::Object { .. });
        // It aims again as it presses: hovering may have moved the object, or something may now cover it.
        if self.step <= 1 {
            let (spot, readiness) =
                self.wheel.approach(&mut hand, target, &mut self.approach).inspect_err(|_| self.step = 0)?;
            self.spot = Some(spot);
            hand.devices.has_target |= stops_wheel;
            if !taps {
                hand.devices.point_at(spot);
            }
            self.was_restless = readiness == Readiness::Restless;
            self.waits_for_rest = readiness == Readiness::Moving;
            if self.waits_for_rest {
                return Err(still_moving());
            }
        }
        hand.devices.has_target |= stops_wheel;
        if taps {
            self.tap(hand);
        } else if self.step % 2 == 1 {
            self.press_id = Some(hand.devices.press(Control::Mouse(button), 1.0, KeyMeaning::default()));
        } else if let Some(press_id) = self.press_id.take() {
            hand.devices.release(press_id);
        }
        self.step += 1;
        Ok(Progress::Running)
    }

    /// The finger lands and lifts on the frames on which the button would go down and up.
    fn tap(&mut self, Hand { devices, fingers, .. }: Hand<'_>) {
        let Some(spot) = self.spot else { return };
        if self.step % 2 == 1 {
            let id = *self.finger.insert(fingers.free_id());
            devices.touch_in(spot.window);
            devices.report(fingers.report(id, TouchPhase::Started, spot.point));
        } else if let Some(id) = self.finger.take() {
            devices.report_first(fingers.report(id, TouchPhase::Ended, spot.point));
        }
    }

    pub(super) fn touch(&mut self, hand: Hand<'_>, touch: &ObjectTouch) -> Result<Progress, EventError> {
        let Hand { stage, devices, fingers, at_once, is_last_chance, .. } = hand;
        if self.touch.is_none() {
            let aim = Aim { locator: &touch.locator, at: touch.at, at_once, is_last_chance };
            let (spot, readiness) = self.approach.advance(stage, aim, false)?;
            devices.has_target |= !at_once;
            if matches!(readiness, Readiness::Sighted | Readiness::Moving) && !is_last_chance {
                return Err(still_moving());
            }
            self.was_restless = readiness == Readiness::Restless;
            let ObjectTouch { id, to, cancelled, duration, .. } = *touch;
            let action = Action::Touch { id, from: spot.point, to, cancelled, duration };
            devices.touch_in(spot.window);
            self.touch = Pressing::begin(&action, devices, fingers).map(|pressing| (action, pressing));
        }
        let age = self.step;
        self.step += 1;
        let has_ended = |(action, pressing): &mut (Action, Pressing)| {
            pressing.play(action, false, age, devices, fingers) == Progress::Ended
        };
        let Some((action, pressing)) = self.touch.take_if(has_ended) else { return Ok(Progress::Running) };
        pressing.end(&action, age, devices, fingers);
        Ok(Progress::Ended)
    }
}
