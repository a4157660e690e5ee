//! Exploring a game: the harness chooses the input, and the game says what it has led to.
//!
//! An explored game plays the request's replay, sends an [`Observation`], and waits for an [`Instruction`]. Where it can, it
//! forks on request. The processes then form a chain, and only the last of them ever speaks.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Failure, Flaw};
use retake_format::input::Input;
use retake_format::model::{Action, Check, Event};
use retake_format::source::Place;

/// What an explored game looks out for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Brief {
    /// Each must hold on every frame after the first on which its subject exists.
    pub always: Vec<(Place, Check)>,
    /// All are wanted to hold on one frame.
    pub until: Vec<(Place, Check)>,
    /// Whether to check the layout of each screen.
    pub checks_layout: bool,
    /// The values to favour, each as `Type`, `Type.field`, `field` or a tag.
    pub guides: Vec<String>,
    /// The frames between two [glances](ExploreReport::Glance), if it is to take any.
    pub glance_every: Option<u64>,
}

/// What an explored game is told when it waits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Instruction {
    /// Play these, with times that count from now, and send an [`Observation`] once they have ended.
    Play(Vec<Event>),
    /// Say where to click for a place in the box of a [`Button`], by its index in the latest list.
    Aim(u32, [f32; 2]),
    /// Go on in a copy of the process.
    Branch,
    /// End this process, so that the one which it is a copy of goes on.
    Leave,
}

/// What a game tells an exploration.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ExploreReport {
    /// Under [`Job::Tape`](crate::Job::Tape): all that the next Update gets.
    Taped {
        /// The events that have changed the game directly.
        edits: Vec<Action>,
        /// What the devices report.
        inputs: Vec<Input>,
        /// Its time step.
        step: Duration,
    },
    /// It waits for an instruction.
    Observation(Box<Observation>),
    /// Its states have changed. These are all their names and variants now.
    Entered(Vec<(String, String)>),
    /// How it stands on the way. It does not wait.
    Glance(Box<Observation>),
    /// The answer to [`Instruction::Aim`]. `None` if a click cannot get there.
    Aimed(Option<[f32; 2]>),
    /// The answer to [`Instruction::Branch`]: from the copy, or else with what is in the way, in words that follow "while".
    Branched(Result<(), String>),
    /// The copy has ended with this status, as `waitpid` tells it. Its original waits for an instruction.
    Returned(i32),
    /// The check of [`Brief::always`] at this place has met its subject for the first time.
    Applied(Place),
    /// One of [`Brief::always`] has failed for the first time, or one of [`Brief::until`] can never hold.
    Broken(Box<Failure>),
    /// On this frame a place has stopped being finite, as this check would show.
    NotFinite(u64, Box<Check>),
    /// On this frame the layout of a new screen has been checked. This is the first of its flaws that no other has had.
    Layout(u64, Option<Box<Flaw>>),
    /// All of [`Brief::until`] hold on this frame.
    Arrived(u64),
    /// A copy has changed the test's files, so its original cannot go on. [`Self::Returned`] follows.
    FilesChanged,
}

/// How the game stands, as far as that differs from the observation before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    /// The frame.
    pub frame: u64,
    /// The facts that this process had not met before.
    pub met: Vec<Fact>,
    /// The facts that have changed, by their ids. One that is gone has no reading.
    pub changed: Vec<(u64, Option<Reading>)>,
    /// All that takes clicks, if that has changed.
    pub buttons: Option<Vec<Button>>,
    /// The game's states with all their variants, if there are new ones.
    pub states: Vec<(String, Vec<String>)>,
}

/// One thing that can be read from a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    /// The hash of its name.
    pub id: u64,
    /// Such as `Health.points of Player`.
    pub name: String,
    /// The indexes of the [`Brief::guides`] that name it.
    pub guides: Vec<u32>,
}

/// The value of a [`Fact`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reading {
    /// The hash of the value of one of the game's states.
    State(u32),
    /// The hash of a flag, a variant or a text.
    Word(u32),
    /// A count, or another whole number.
    Whole(i64),
    /// Any other number. Only those that a guide names are read.
    Real(f64),
    /// Where an object is.
    Place([f32; 3]),
}

/// Something that takes clicks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Button {
    /// Its text, or else its path of tags. No two in a list have the same.
    pub name: String,
    /// Whether it is hidden.
    pub is_hidden: bool,
    /// Whether it is greyed out.
    pub is_disabled: bool,
}
