//! Playing `Move` and `Click`, which may have to wait for their object.

use retake_format::input::MouseButton;
use retake_format::model::PointerTarget;
use retake_format::protocol::Problem;

use super::devices::{Control, Devices, KeyMeaning, PressId};
use super::error::EventError;
use super::input::between;
use super::timeline::Progress;
use crate::find::{self, HiddenText};
use crate::stage::Stage;

/// A `Move` or a `Click` that has begun.
#[derive(Default)]
pub(super) struct Pointing {
    /// The frames played since the target was found.
    step: u64,
    /// Where the pointer came from and where it is going.
    way: Option<([f32; 2], [f32; 2])>,
    press_id: Option<PressId>,
}

/// Where to point. To be clicked, an object must also be free of cover.
fn locate(stage: &dyn Stage, target: &PointerTarget, to_click: bool) -> Result<[f32; 2], EventError> {
    let (locator, at) = match target {
        PointerTarget::Point(point) => return Ok(*point),
        PointerTarget::Object { locator, at } => (locator, *at),
    };
    let object = match find::one(stage, locator, HiddenText::Skip) {
        Err(missing @ Problem::NotFound { .. }) => {
            *find::all(stage, locator, HiddenText::Find)?.first().ok_or(missing)?
        }
        found => found?,
    };
    let about_it = |problem: Problem| EventError::from(problem).about(object);
    // Beside a tag, the hidden text may be on a child of an object that is itself in plain sight.
    if stage.hidden_by(object).is_some() || find::count(stage, locator, HiddenText::Skip)? == 0 {
        let by = stage.hidden_by(object).filter(|by| *by != object).map(|by| find::path(stage, by));
        return Err(about_it(Problem::Hidden { by }));
    }
    let point = stage.aim(object, at).map_err(about_it)?;
    match stage.cover(object, point).filter(|_| to_click) {
        Some(cover) => Err(about_it(Problem::Covered { by: find::path(stage, cover) })),
        None => Ok(point),
    }
}

impl Pointing {
    /// Whether it has yet to do anything that the game could answer.
    pub(super) fn is_searching(&self) -> bool {
        self.step == 0
    }

    pub(super) fn glide(
        &mut self,
        stage: &dyn Stage,
        target: &PointerTarget,
        duration: u64,
        devices: &mut Devices,
    ) -> Result<Progress, EventError> {
        if self.step >= duration.max(1) {
            return Ok(Progress::Ended);
        }
        // It follows an object that moves, and keeps its course if that vanishes.
        let (from, to) = match (locate(stage, target, false), self.way) {
            (Ok(to), way) => (way.map(|(from, _)| from).or(devices.pointer()).unwrap_or(to), to),
            (Err(_), Some(way)) => way,
            (Err(error), None) => return Err(error),
        };
        self.way = Some((from, to));
        self.step += 1;
        devices.point_at(between(from, to, self.step, duration));
        Ok(if duration == 0 { Progress::Ended } else { Progress::Running })
    }

    pub(super) fn click(
        &mut self,
        stage: &dyn Stage,
        target: &PointerTarget,
        (button, count): (MouseButton, u32),
        devices: &mut Devices,
    ) -> Result<Progress, EventError> {
        if self.step > 2 * u64::from(count) {
            return Ok(Progress::Ended);
        }
        // It aims again as it presses: hovering may have moved the object, or something may now cover it.
        if self.step <= 1 {
            devices.point_at(locate(stage, target, true).inspect_err(|_| self.step = 0)?);
        }
        if self.step % 2 == 1 {
            self.press_id = Some(devices.press(Control::Mouse(button), 1.0, KeyMeaning::default()));
        } else if let Some(press_id) = self.press_id.take() {
            devices.release(press_id);
        }
        self.step += 1;
        Ok(Progress::Running)
    }
}
