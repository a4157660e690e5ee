//! The game's state as text, for `inspect`, `doctor` and failure reports.

use serde::{Deserialize, Serialize};

/// All the state at one frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorldState {
    /// The frame.
    pub frame: u64,
    /// In hierarchy order, each parent before its children.
    pub objects: Vec<ObjectState>,
    /// Sorted by name.
    pub resources: Vec<ComponentState>,
    /// Each state's type and current value, sorted.
    pub states: Vec<(String, String)>,
    /// The types of the states whose values cannot be read, sorted.
    pub unread_states: Vec<String>,
    /// The names of those [`own`](ComponentState::own) types that are a plugin's. Only `inspect` and `look` ask for them.
    pub plugin_types: Vec<String>,
    /// Whose it is, in a replay with peers. The harness fills it in.
    pub peer: Option<String>,
}

/// One object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ObjectState {
    /// Its path of tags. An untagged object is described in brackets, and one of several alike has a
    /// number, so that paths are unique within a [`WorldState`].
    pub path: String,
    /// How many ancestors it has.
    pub depth: u32,
    /// Its own tag.
    pub tag: Option<String>,
    /// The text that it shows itself.
    pub text: Option<String>,
    /// Whether neither it nor an ancestor is hidden.
    pub visible: bool,
    /// Attributes that find this object alone, if there are any. Only `inspect` asks for them.
    pub locator: Option<retake_format::model::Locator>,
    /// Sorted by name.
    pub components: Vec<ComponentState>,
    /// What a player finds of it on the screen, where that was asked for.
    pub on_screen: Option<OnScreen>,
}

/// An object that is in view, and has a text or takes clicks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum OnScreen {
    /// A text that is no button's caption.
    Text,
    /// A button, or another control.
    Button {
        /// Its text, or what a screen reader would call it.
        caption: Option<String>,
        /// The attributes by which a `<Click>` would best find it.
        locator: Option<retake_format::model::Locator>,
        /// Whether it takes input.
        is_enabled: bool,
    },
}

/// A component or a resource.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ComponentState {
    /// What a replay calls it: its short name, or its full path where that is ambiguous.
    pub name: String,
    /// Whether it is the game's or a plugin's, and not the engine's.
    pub own: bool,
    /// Whether a default snapshot shows it. The rest is the engine's caches and computed noise.
    pub notable: bool,
    /// Whether its values can be read.
    pub reflected: bool,
    /// Its values, flattened.
    pub fields: Vec<Field>,
    /// The source line of its last write, where the engine tracks that.
    pub changed_by: Option<String>,
}

/// One value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    /// Its `property`; empty for the whole value.
    pub path: String,
    /// Exactly, as `equals` would take it.
    pub value: String,
    /// Whether a check can really compare it; a handle or a map's entry, say, can only be shown.
    pub checkable: bool,
}

/// Two systems that may run in either order, of which one writes what the other uses, in the order that is not the usual one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Swap {
    /// The schedule that they are in.
    pub schedule: String,
    /// Their names.
    pub systems: [String; 2],
    /// What tells them from their namesakes there.
    pub keys: [String; 2],
    /// The types that they contend for. None if one of them takes the whole world.
    pub types: Vec<String>,
}
