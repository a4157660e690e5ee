//! `replayable()`: the one line that a game adds.

use std::any::TypeId;
use std::sync::{Arc, Mutex, PoisonError};

use bevy::app::PluginGroupBuilder;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use retake_format::protocol::{Mode, Request};

use super::driver::Driver;
use super::{assets, births, headless, logging, optional, record, tasks, trees, window};
use crate::{ReplayContext, link};

/// A plugin group of this crate's Bevy.
///
/// It bounds the method, and not [`Replayable`] itself, because the compiler gives the message below only
/// for a method that it has found.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a plugin group of the Bevy that retake-hooks was built for",
    note = "the `bevy-0-NN` feature of retake-hooks must match the game's version of Bevy"
)]
pub trait OwnPluginGroup {
    /// The group's plugins.
    fn into_builder(self) -> PluginGroupBuilder;
}

#[diagnostic::do_not_recommend]
impl<Group: PluginGroup> OwnPluginGroup for Group {
    fn into_builder(self) -> PluginGroupBuilder {
        self.build()
    }
}

/// Lets Retake drive a game.
pub trait Replayable: Sized {
    /// Wraps `DefaultPlugins` or `MinimalPlugins`, after any `set` or `disable`.
    ///
    /// When the game is started in the ordinary way, this only adds the [`ReplayContext`] resource. It
    /// wraps the group because a plugin added afterwards would come too late: Bevy would already have
    /// opened the display and asked for a GPU.
    fn replayable(self) -> ReplayablePlugins
    where
        Self: OwnPluginGroup,
    {
        ReplayablePlugins { group: self.into_builder(), choices: Choices::default() }
    }
}

impl<Group> Replayable for Group {}

/// A game's plugins, ready to be replayed. Give it to `App::add_plugins`.
pub struct ReplayablePlugins {
    group: PluginGroupBuilder,
    pub(super) choices: Choices,
}

pub(super) type ReseedHook = Arc<dyn Fn(&mut World, u64) + Send + Sync>;

/// What the game has asked for.
#[derive(Clone, Default)]
pub(super) struct Choices {
    pub(super) rules: Option<u32>,
    pub(super) left_out: Vec<TypeId>,
    pub(super) reseed_hooks: Vec<ReseedHook>,
    pub(super) recording: record::Wishes,
}

impl ReplayablePlugins {
    /// The number of the game's present rules. New recordings store it, and get it back from
    /// [`ReplayContext::rules`] after the rules have changed.
    #[must_use]
    pub fn rules(mut self, rules: u32) -> Self {
        self.choices.rules = Some(rules);
        self
    }

    /// Leaves a component, resource or state out of checksums, and out of snapshots that do not name it.
    /// It is for what differs between two correct runs, such as a frame-rate counter.
    #[must_use]
    pub fn leave_out<T: 'static>(mut self) -> Self {
        self.choices.left_out.push(TypeId::of::<T>());
        self
    }

    /// Reseeds the game's own generator. `hook` gets the seed before start-up, and again at each
    /// `<Seed>` that names no stream. It is not called in ordinary play.
    #[must_use]
    pub fn on_reseed(mut self, hook: impl Fn(&mut World, u64) + Send + Sync + 'static) -> Self {
        self.choices.reseed_hooks.push(Arc::new(hook));
        self
    }
}

impl PluginGroup for ReplayablePlugins {
    fn build(mut self) -> PluginGroupBuilder {
        let order = link::connect().or(self.choices.recording.take_playback());
        self.group = record::add_to(self.group, &self.choices, order.is_none());
        match order {
            Some(order) => take_over(self.group, self.choices, order),
            None => self.group.add(|app: &mut App| {
                app.init_resource::<ReplayContext>();
            }),
        }
    }
}

fn take_over(mut group: PluginGroupBuilder, choices: Choices, order: Request) -> PluginGroupBuilder {
    let in_window = matches!(order.mode, Mode::Play { .. } | Mode::Record);
    #[cfg(feature = "render")]
    let order = if in_window { order } else { super::render::fit_to_machine(order) };
    let renders = in_window || order.renderer;
    if !order.threads {
        tasks::pin_pools(renders);
    }
    let log = logging::install(&order, group.enabled::<LogPlugin>(), renders);
    if group.contains::<LogPlugin>() {
        group = group.add_after::<LogPlugin>(logging::adopt_settings);
    }
    if !order.threads {
        group = assets::pin_reads(group, order.probe.slow_reads);
    }
    group = optional::without_gamepad_driver(group);
    if !in_window {
        group = optional::without_display(group);
    }
    #[cfg(feature = "render")]
    {
        group = super::render::configure(group, renders);
    }
    group.add(TakeOver { order: Mutex::new(Some(order)), choices, log })
}

/// The last of the group, and so before all the game's own plugins.
struct TakeOver {
    order: Mutex<Option<Request>>,
    choices: Choices,
    log: logging::Access,
}

impl Plugin for TakeOver {
    fn build(&self, app: &mut App) {
        let order = self.order.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(order) = order.as_ref() else { return };
        let mut settings = order.replay.settings.clone();
        if order.mode == Mode::Record {
            settings.rules = settings.rules.or(self.choices.rules);
        }
        app.insert_resource(ReplayContext::of(&settings));
        window::size(app.world_mut(), &settings);
        births::watch(app.world_mut());
        #[cfg(feature = "render")]
        super::render::stand_in(app);
        if matches!(order.mode, Mode::Test | Mode::Inspect { .. }) {
            optional::add_display_settings(app);
            app.set_runner(headless::run);
        }
    }

    fn cleanup(&self, app: &mut App) {
        let Some(order) = self.order.lock().unwrap_or_else(PoisonError::into_inner).take() else { return };
        // A game on `MinimalPlugins` adds its `LogPlugin` outside the group.
        logging::adopt_settings(app);
        #[cfg(feature = "audio")]
        super::audio::silence(app);
        #[cfg(feature = "render")]
        if app.world().contains_resource::<super::render::StandIn>() {
            super::spare::renderers_lists(app.world_mut());
        }
        #[cfg(feature = "render")]
        if matches!(order.mode, Mode::Test | Mode::Inspect { .. }) {
            super::spare::idle_systems(app.world_mut());
        }
        if tasks::are_pinned() {
            trees::mark_on_one_thread(app.world_mut());
        }
        let mode = order.mode;
        let driver = Driver::new(app, order, self.choices.clone(), self.log);
        match mode {
            Mode::Test | Mode::Inspect { .. } => headless::install(app, driver),
            Mode::Play { .. } | Mode::Record => window::install(app, driver, &self.choices),
        }
    }
}
