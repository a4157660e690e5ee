//! What other code asks of every kind of event.
//!
//! `role` and `least_length` have no wildcard, so a new kind does not compile until it has answered them. The others
//! give a field that most kinds lack.

use super::{Action, Channel, Check, Hold, Locator, Region};

/// What an event is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It only holds other events.
    Container,
    /// The game takes it from a device, and so may quit in answer to it.
    Input,
    /// A pass must account for it.
    Check,
    /// It waits, takes a note or changes the game directly.
    Other,
}

// One variant to a line would hide the answers among the lists.
#[rustfmt::skip]
impl Action {
    /// What it is for.
    pub fn role(&self) -> Role {
        use Action::*;
        match self {
            Strip { .. } | Parallel | On { .. } => Role::Container,
            Key(_) | Type { .. } | Move { .. } | Mouse { .. } | Click { .. } | Scroll { .. }
            | Look { .. } | Touch { .. } | PadButton { .. } | PadAxis { .. }
            | PadButtonCode { .. } | PadAxisCode { .. } | Path { .. } | PointerLeave
            | Focus { .. } | Resize { .. } | PadConnection { .. } | TouchObject(_) | CloseWindow
            | Compose { .. } | Drop { .. } | Drag(_) => Role::Input,
            Check(_) | CheckLog(_) | CheckExit { .. } | Snapshot { .. } | CheckHash { .. }
            | Screenshot(_) | Checksums(_) | Checksums2(_) | Baseline(_) | CheckSignal(_) | Call(_)
            | CheckClipboard(_) | Restart { .. } | Until(_) | CheckLayout(_) | CheckLeaks(_)
            | CheckSame(_) => Role::Check,
            Wait { .. } | Remember { .. } | Watch { .. } | Seed { .. } | Delta { .. }
            | Deltas { .. } | Set { .. } | Send { .. } | Clipboard { .. } | If(_) | Network(_)
            | Kill => Role::Other,
        }
    }

    /// Whether a pass must account for this event.
    pub fn is_check(&self) -> bool {
        self.role() == Role::Check
    }

    /// Whether it is a `<Restart>`.
    pub fn is_restart(&self) -> bool {
        matches!(self, Self::Restart { .. })
    }

    /// Whether the process of the game ends with it.
    pub fn ends_process(&self) -> bool {
        matches!(self, Self::Restart { .. } | Self::Kill)
    }

    /// Whether it is for a replay with peers as a whole, and so cannot stand inside an `<On>`.
    pub fn is_above_peers(&self) -> bool {
        matches!(self, Self::On { .. } | Self::Network(_) | Self::CheckSame(_))
    }

    /// Whether it decides by the game when the events inside it are played.
    pub fn is_gate(&self) -> bool {
        self.is_conditional() || matches!(self, Self::CheckLeaks(_))
    }

    /// Whether the events inside it may not be played at all. The clock of its strip stands still while they are.
    pub fn is_conditional(&self) -> bool {
        matches!(self, Self::Until(_) | Self::If(_))
    }

    /// The check of a `Check`, an `Until` or an `If`.
    pub fn condition(&self) -> Option<&Check> {
        if let Self::Check(check) | Self::Until(check) | Self::If(check) = self { Some(check) } else { None }
    }

    /// How many times its children are sure to be played.
    pub fn repeats(&self) -> u64 {
        use Action::*;
        match self {
            Strip { repeat, .. } => *repeat,
            Until(_) | If(_) => 0,
            _ => 1,
        }
    }

    /// How many frames it takes if it has no children and never has to wait.
    pub fn least_length(&self) -> u64 {
        use Action::*;
        match self {
            Wait { duration } | Move { duration, .. } | Mouse { duration, .. } | Scroll { duration, .. }
            | Look { duration, .. } | Touch { duration, .. } | PadButton { duration, .. }
            | PadAxis { duration, .. } | PadButtonCode { duration, .. } | PadAxisCode { duration, .. }
            | Delta { duration, .. } => *duration,
            Key(press) => press.duration,
            TouchObject(touch) => touch.duration,
            Drag(drag) => drag.duration + super::Drag::EXTRA_FRAMES,
            CloseWindow | Compose { .. } | Drop { .. } => 1,
            Type { text } => text.chars().count() as u64,
            Click { count, .. } => 1 + 2 * u64::from(*count),
            Path { samples, .. } => samples.last().map_or(0, |last| last.offset + 1),
            Deltas { nanos } => nanos.len() as u64,
            Check(check) => match check.hold {
                Hold::Frames(frames) => frames,
                Hold::Rest | Hold::Always => 0,
            },
            CheckSame(check) => check.duration,
            On { .. } | Network(_) | Kill
            | Strip { .. } | Parallel | PointerLeave | Focus { .. } | Resize { .. }
            | PadConnection { .. } | Remember { .. } | CheckLog(_) | CheckExit { .. }
            | Snapshot { .. } | CheckHash { .. } | Screenshot(_) | Checksums(_) | Checksums2(_) | Baseline(_) | Watch { .. }
            | Seed { .. } | Set { .. } | Send { .. } | CheckSignal(_) | Call(_) | Restart { .. }
            | Clipboard { .. } | CheckClipboard(_) | Until(_) | If(_) | CheckLayout(_) | CheckLeaks(_) => 0,
        }
    }

    /// The duration of an input that is pressed and later released.
    pub(crate) fn held_for(&mut self) -> Option<&mut u64> {
        use Action::*;
        match self {
            Key(press) => Some(&mut press.duration),
            TouchObject(touch) => Some(&mut touch.duration),
            Mouse { duration, .. } | Touch { duration, .. } | PadButton { duration, .. }
            | PadAxis { duration, .. } | PadButtonCode { duration, .. }
            | PadAxisCode { duration, .. } => Some(duration),
            _ => None,
        }
    }

    /// Its `duration`, unless it is a check or has none.
    pub fn duration_mut(&mut self) -> Option<&mut u64> {
        use Action::*;
        if let Wait { duration } | Move { duration, .. } | Scroll { duration, .. } | Look { duration, .. }
        | Delta { duration, .. } = self {
            return Some(duration);
        }
        self.held_for()
    }

    /// How many frames it waits for what it needs before it fails.
    pub fn within(&self) -> u64 {
        use Action::*;
        match self {
            Check(check) | Until(check) | If(check) => check.within,
            CheckLayout(check) => check.within,
            CheckLeaks(check) => check.within,
            CheckSame(check) => check.within,
            Drag(drag) => drag.within,
            CheckLog(check) => check.within,
            CheckSignal(check) => check.within,
            CheckClipboard(check) => check.within,
            TouchObject(touch) => touch.within,
            Call(call) => call.within,
            Move { within, .. } | Click { within, .. } | CheckExit { within, .. }
            | Compose { within, .. } => *within,
            _ => 0,
        }
    }

    /// The author's words for its failure.
    pub fn message(&self) -> Option<&str> {
        use Action::*;
        match self {
            Check(check) | Until(check) | If(check) => check.message.as_deref(),
            CheckLayout(check) => check.message.as_deref(),
            CheckLeaks(check) => check.message.as_deref(),
            CheckSame(check) => check.message.as_deref(),
            CheckLog(check) => check.message.as_deref(),
            CheckSignal(check) => check.message.as_deref(),
            CheckClipboard(check) => check.message.as_deref(),
            Call(call) => call.message.as_deref(),
            CheckExit { message, .. } => message.as_deref(),
            _ => None,
        }
    }

    /// What finds the objects that it is about.
    pub fn locator(&self) -> Option<&Locator> {
        use Action::*;
        match self {
            Check(check) | Until(check) | If(check) => check.subject.locator(),
            CheckLayout(check) => check.root.as_ref(),
            CheckSame(check) => check.compared.locator(),
            Drag(drag) => drag.from.locator().or(drag.to.locator()),
            Set { subject, .. } | Remember { subject, .. } | Watch { subject, .. } => subject.locator(),
            Move { target, .. } | Click { target, .. } => target.locator(),
            TouchObject(touch) => Some(&touch.locator),
            Snapshot { selection, .. } | CheckHash { selection, .. } => selection.root.as_ref(),
            Screenshot(shot) => match &shot.region {
                Region::Object(locator) => Some(locator),
                Region::Window | Region::Rectangle(_) => None,
            },
            _ => None,
        }
    }

    /// The pad's control that it holds, or the channel of a path.
    pub fn channel(&self) -> Option<Channel> {
        use Action::*;
        match *self {
            PadButton { pad, button, .. } => Some(Channel::PadButton(pad, button)),
            PadAxis { pad, axis, .. } => Some(Channel::PadAxis(pad, axis)),
            PadButtonCode { pad, code, .. } => Some(Channel::PadButtonCode(pad, code)),
            PadAxisCode { pad, code, .. } => Some(Channel::PadAxisCode(pad, code)),
            Path { channel, .. } => Some(channel),
            _ => None,
        }
    }

    /// The name and the ending of its golden file.
    pub(crate) fn golden(&self) -> Option<(&str, &'static str)> {
        use Action::*;
        match self {
            Snapshot { name, .. } => Some((name, "txt")),
            Screenshot(shot) => Some((&shot.name, "png")),
            Baseline(baseline) => Some((&baseline.name, crate::baseline::BASELINE_EXTENSION)),
            _ => None,
        }
    }
}
