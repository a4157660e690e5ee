//! What the events that point play with on a frame.

use retake_format::model::PointerTarget;

use super::aim::Aim;
use super::devices::Devices;
use super::input::Fingers;
use crate::stage::{Spot, Stage};

pub(super) struct Hand<'a> {
    pub(super) stage: &'a dyn Stage,
    pub(super) devices: &'a mut Devices,
    pub(super) fingers: &'a mut Fingers,
    /// Whether it goes ahead without waiting for a button to be ready.
    pub(super) at_once: bool,
    /// Whether a click of the left button is a finger's tap.
    pub(super) taps: bool,
    pub(super) is_last_chance: bool,
}

impl Hand<'_> {
    /// A point needs no aiming.
    pub(super) fn aim<'t>(&self, target: &'t PointerTarget) -> Result<Aim<'t>, Spot> {
        match target {
            PointerTarget::Point(point) => Err((*point).into()),
            PointerTarget::Object { locator, at } => {
                Ok(Aim { locator, at: *at, at_once: self.at_once, is_last_chance: self.is_last_chance })
            }
        }
    }
}
