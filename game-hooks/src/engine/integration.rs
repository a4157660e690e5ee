//! What a plugin or a game tells Retake about itself.

#[doc(hidden)]
pub mod egui;
#[doc(hidden)]
pub mod kira;

use std::sync::{Arc, PoisonError, RwLock};

use bevy::prelude::*;

/// Tells Retake what it cannot find out by itself about one crate: which of its types are gameplay, the widgets that are
/// no entities, and the sounds that do not pass through Bevy's audio. Add it with [`IntegrationPlugin`].
///
/// ```
/// # #[cfg(feature = "bevy-0-19")] use bevy_0_19 as bevy;
/// # #[cfg(feature = "bevy-0-20")] use bevy_0_20 as bevy;
/// use bevy::prelude::*;
/// use retake_hooks::{Integration, IntegrationPlugin};
///
/// struct Ropes;
///
/// impl Integration for Ropes {
///     fn crate_name(&self) -> &'static str {
///         "bevy_ropes"
///     }
///
///     fn is_gameplay(&self, type_name: &str) -> Option<bool> {
///         Some(["Rope", "Knot"].contains(&type_name))
///     }
/// }
///
/// App::new().add_plugins(IntegrationPlugin::new(Ropes));
/// ```
pub trait Integration: Send + Sync + 'static {
    /// The crate that it speaks for, as paths spell it. Of two integrations for one crate, the later counts.
    fn crate_name(&self) -> &'static str;

    /// Called once under Retake, after all plugins are built and before start-up.
    fn prepare(&self, _app: &mut App) {}

    /// Whether baselines, snapshots and checksums cover one of that crate's types, given without its module. `None` leaves
    /// it to Retake.
    fn is_gameplay(&self, _type_name: &str) -> Option<bool> {
        None
    }

    /// What the last Update has shown. `None` if the crate has no widgets, or they cannot be read.
    fn widgets(&self, _world: &World) -> Option<Vec<WidgetPane>> {
        None
    }

    /// Whether a text field has the focus. Always-on recording then hides what is typed.
    fn is_typing(&self, _world: &World) -> bool {
        false
    }

    /// The asset paths of the sounds that have started since the last call. It is called before start-up and after each
    /// Update. `None` if the crate has no sounds, or they cannot be heard.
    fn take_sounds(&self, _world: &mut World) -> Option<Vec<String>> {
        None
    }
}

/// The widgets that one camera shows.
pub struct WidgetPane {
    /// It must draw to a window.
    pub camera: Entity,
    /// In reading order.
    pub widgets: Vec<Widget>,
    /// The layer that takes a click at a point, for a UI whose parts cover each other or the game.
    pub layer_at: Option<Box<dyn Fn(Vec2) -> Option<WidgetLayer>>>,
}

/// A widget that is no entity. Its boxes are in physical pixels from the corner of its camera's viewport, as Bevy's UI is.
#[derive(Clone, Debug, Default)]
pub struct Widget {
    /// By AccessKit's name, such as `Button`.
    pub role: String,
    /// What it is called. A button, a check box, a radio button, a link and a progress bar show this as their text.
    pub label: String,
    /// What it holds. Any other widget shows this as its text.
    pub value: String,
    /// That of a slider.
    pub number: Option<f64>,
    /// That of a check box or a radio button.
    pub checked: Option<bool>,
    /// Whether it takes no input.
    pub is_disabled: bool,
    /// Its whole box.
    pub bounds: Rect,
    /// The area outside which it is cut off.
    pub clip: Option<Rect>,
    /// The id of its [`WidgetLayer`].
    pub layer: u64,
}

/// A window, a popup or the background of a UI.
#[derive(Clone, Debug)]
pub struct WidgetLayer {
    /// As in [`Widget::layer`].
    pub id: u64,
    /// What a failure calls it. `None` for a background that lets clicks through.
    pub name: Option<String>,
}

/// Adds an [`Integration`], before or after `replayable()`. With the `inert` feature it does nothing.
pub struct IntegrationPlugin(Arc<dyn Integration>);

impl IntegrationPlugin {
    /// The plugin that adds this one.
    pub fn new(integration: impl Integration) -> Self {
        Self(Arc::new(integration))
    }
}

/// It is no resource, since that would be an entity, and so change the ids of the game's.
static ADDED: RwLock<Vec<Arc<dyn Integration>>> = RwLock::new(Vec::new());

impl Plugin for IntegrationPlugin {
    fn build(&self, _: &mut App) {
        add(Arc::clone(&self.0));
    }

    fn is_unique(&self) -> bool {
        false
    }
}

fn add(integration: Arc<dyn Integration>) {
    if !cfg!(feature = "inert") {
        let mut added = ADDED.write().unwrap_or_else(PoisonError::into_inner);
        added.retain(|earlier| earlier.crate_name() != integration.crate_name());
        added.push(integration);
    }
}

pub(super) fn all() -> Vec<Arc<dyn Integration>> {
    ADDED.read().unwrap_or_else(PoisonError::into_inner).clone()
}

pub(super) fn of_crate(name: &str) -> Option<Arc<dyn Integration>> {
    all().into_iter().find(|integration| integration.crate_name() == name)
}

/// Adds those that the hooks' features ask for, unless the game has its own for that crate.
pub(super) fn add_built_in() {
    let built_in: Vec<IntegrationPlugin> = vec![
        #[cfg(feature = "bevy-egui-0-42")]
        crate::egui!(::bevy_egui_0_42),
        #[cfg(feature = "bevy-egui-0-43")]
        crate::egui!(::bevy_egui_0_43),
        #[cfg(feature = "bevy-kira-audio-0-26")]
        crate::kira!(::bevy_kira_audio_0_26),
        #[cfg(feature = "bevy-kira-audio-0-27")]
        crate::kira!(::bevy_kira_audio_0_27),
    ];
    for IntegrationPlugin(integration) in built_in {
        if of_crate(integration.crate_name()).is_none() {
            add(integration);
        }
    }
}
