//! What the player needs from an engine, as one small trait for each job.

mod changes;
mod diagnostics;
mod editing;
mod hierarchy;
mod layout;
mod rendering;
mod signals;
mod target;
mod unsupported;
mod values;
mod warp;

pub(crate) use self::changes::{
    Asset, AssetContent, Changes, Interest, Post, Property, Sight, Stamp, Whole, Write, Writes, Written,
};
pub(crate) use self::diagnostics::{Diagnostics, Inventory, Stock};
pub(crate) use self::editing::{Edit, Editing};
pub(crate) use self::hierarchy::{Hierarchy, ObjectId};
#[cfg(engine)]
pub(crate) use self::layout::LayoutPrint;
pub(crate) use self::layout::{BlindSpot, Layout, LayoutSurvey};
pub(crate) use self::rendering::Rendering;
pub(crate) use self::signals::{MessageType, Sent, Signals};
pub(crate) use self::target::{Scrolling, Spot, Target, unreachable};
pub(crate) use self::unsupported::{needs_engine, unknown_call};
#[cfg(engine)]
pub(crate) use self::values::Visit;
pub(crate) use self::values::{Part, Reference, TICK, Values};
pub(crate) use self::warp::WarpDetector;

/// A game between two Updates: whatever implements all the traits of this module.
///
/// Lists come in any order unless they say otherwise. A `holder` is the object that has a component, or
/// `None` for a resource or a state.
pub(crate) trait Stage:
    Hierarchy + Values + Editing + Layout + Rendering + Signals + Diagnostics + Changes
{
}

impl<T: Hierarchy + Values + Editing + Layout + Rendering + Signals + Diagnostics + Changes> Stage for T {}
