//! What a person sees in the window, and can point at.

use retake_protocol::{Flaw, Problem};

use super::hierarchy::{Hierarchy, ObjectId};
use super::target::Target;
use super::unsupported::needs_engine;

/// A part of the screen that locators do not reach.
pub(crate) struct BlindSpot {
    pub(crate) reason: String,
    pub(crate) remedy: String,
    /// The path of the one component that what is there would have.
    pub(crate) component: String,
}

/// Hashes of a screen, by which to tell that it has changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct LayoutPrint {
    /// Of which texts it shows, whatever their digits.
    pub(crate) content: u64,
    /// Of where everything is. `None` while a text waits for its font.
    pub(crate) places: Option<u64>,
}

#[derive(Default)]
pub(crate) struct LayoutSurvey {
    /// How many texts and buttons were looked at.
    pub(crate) seen: usize,
    pub(crate) flaws: Vec<Flaw>,
}

pub(crate) trait Layout: Hierarchy {
    fn layout_print(&self) -> Result<LayoutPrint, Problem> {
        Err(needs_engine("check a layout", "ui"))
    }

    /// Looks for the flaws of those texts and buttons on screen that are `wanted`.
    fn survey_layout(&self, _wanted: &dyn Fn(ObjectId) -> bool) -> LayoutSurvey {
        LayoutSurvey::default()
    }

    /// Whether it can tell what is shown and what is hidden.
    fn sees(&self) -> bool {
        true
    }

    /// The text that the object itself shows, with its spans joined.
    fn text(&self, _object: ObjectId) -> Option<String> {
        None
    }

    /// At least every object that has a [text](Self::text), widgets too.
    fn text_objects(&self) -> Vec<ObjectId> {
        self.objects()
    }

    /// What kind of widget it is, by AccessKit's name.
    fn role(&self, _object: ObjectId) -> Option<String> {
        None
    }

    /// What a screen reader would call a widget that does not show that itself.
    fn label(&self, _object: ObjectId) -> Option<String> {
        None
    }

    /// Those of an immediate-mode UI. Locators find them, but they are no part of the state, and so not among
    /// the [objects](Hierarchy::objects).
    fn widgets(&self) -> Vec<ObjectId> {
        Vec::new()
    }

    /// What the game takes clicks on, whether or not it is shown.
    fn clickables(&self) -> Vec<ObjectId> {
        Vec::new()
    }

    /// What else it may take clicks on. These are only worth a try, since some are mere labels.
    fn possible_clickables(&self) -> Vec<ObjectId> {
        Vec::new()
    }

    /// Why a text or a role may be on screen and yet not be found.
    fn blind_spot(&self) -> Option<BlindSpot> {
        None
    }

    /// The object or the ancestor that keeps it from being seen.
    fn hidden_by(&self, _object: ObjectId) -> Option<ObjectId> {
        None
    }

    /// The object or the ancestor that keeps it from taking input.
    fn disabled_by(&self, _object: ObjectId) -> Option<ObjectId> {
        None
    }

    /// Why nobody can see an object that is not hidden, if that is so.
    fn out_of_view(&self, _object: ObjectId) -> Option<String> {
        None
    }

    /// The object as something to point at.
    fn target(&self, _object: ObjectId) -> Result<Box<dyn Target + '_>, Problem> {
        Err(needs_engine("aim at an object", "ui"))
    }

    /// Where the last Update left the pointer, which the game may have moved by itself. `None` if that is
    /// not known.
    fn pointer(&self) -> Option<[f32; 2]> {
        None
    }

    /// Whether the game has asked for text from an input method.
    fn takes_composed_text(&self) -> bool {
        true
    }
}
