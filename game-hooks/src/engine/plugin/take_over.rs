//! Readying a game's plugins and its app for a replay.

use std::sync::{Mutex, PoisonError};

use bevy::app::PluginGroupBuilder;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use retake_protocol::{Job, Opening, Request};

use crate::ReplayContext;
use crate::engine::compat::{self, optional};
use crate::engine::config::Config;
use crate::engine::determinism::audible::Audible;
use crate::engine::determinism::{assets, entity_ids, tasks};
use crate::engine::driver::Driver;
use crate::engine::platform::{self, Backend};
#[cfg(feature = "render")]
use crate::engine::render::{Renderer, adapter::Adapter};
use crate::engine::world::hearing::Ears;
use crate::engine::world::{Effects, spawn_order};
use crate::engine::{integration, logging, modes};

/// All that is settled before the first plugin is built.
struct Plan {
    opening: Opening,
    /// Only for when they are all built, since a copy of the game may then get another.
    request: Request,
    config: Config,
    log: logging::Access,
    backend: Backend,
    /// Whether a person sits at the window.
    is_watched: bool,
    #[cfg(feature = "render")]
    adapter: Adapter,
}

impl Plan {
    fn has_no_device(&self) -> bool {
        self.is_headless() && !self.opening.renderer
    }

    fn is_headless(&self) -> bool {
        !self.is_watched && self.backend != Backend::Real
    }
}

pub(super) fn group(mut group: PluginGroupBuilder, config: Config, request: Request) -> PluginGroupBuilder {
    let opening = request.opening();
    // A server has no window that a person could close, so it ends with its part.
    let is_watched = opening.job.is_watched() && (!opening.is_peer || optional::has_display(&group));
    #[cfg(feature = "render")]
    let adapter =
        if is_watched { Adapter::Real } else { Adapter::for_test(&opening, request.replay.settings.place) };
    if !opening.threads {
        tasks::pin_pools();
        // In a browser nothing can block. There the page pins what the game's own reader fetches.
        if !cfg!(web) {
            group = assets::pin_reads(group, opening.slow_reads);
        }
    }
    let backend = match optional::has_display(&group) {
        false => Backend::None,
        true if is_watched || opening.display => Backend::Real,
        true => Backend::Simulated,
    };
    let log = logging::install(&opening, group.enabled::<LogPlugin>(), backend == Backend::Simulated);
    if group.contains::<LogPlugin>() {
        group = group.add_after::<LogPlugin>(logging::adopt_settings);
    }
    if backend == Backend::Simulated {
        group = optional::without_display(group);
    } else if backend == Backend::Real {
        group = optional::once_display_is_open(group, |_: &mut App| crate::seal::hide_display());
    }
    group = optional::without_gamepad_driver(group);
    #[cfg(seals)]
    if !is_watched && crate::seal::holds_threads() {
        group = compat::devices::set_aside(group);
    }
    #[cfg(feature = "render")]
    {
        group = adapter.configure(group);
        if adapter == Adapter::Noop {
            group = compat::tone_mapping::leave_out_tables(group);
        }
        #[cfg(feature = "bevy-0-19")]
        if adapter == Adapter::Noop && !opening.render_world && group.enabled::<bevy::render::RenderPlugin>()
        {
            group = compat::mipmaps::put_off(group);
        }
    }
    let plan = Plan {
        opening,
        request,
        config,
        log,
        backend,
        is_watched,
        #[cfg(feature = "render")]
        adapter,
    };
    group.add(Prepare(Mutex::new(Some(plan))))
}

fn take(plan: &Mutex<Option<Plan>>) -> Option<Plan> {
    plan.lock().unwrap_or_else(PoisonError::into_inner).take()
}

/// The last of the group, and so before all the game's own plugins.
struct Prepare(Mutex<Option<Plan>>);

impl Plugin for Prepare {
    fn build(&self, app: &mut App) {
        let plan = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(plan) = plan.as_ref() else { return };
        // Bevy's own hook keeps a system's error from the hooks that came before it.
        crate::link::renew_panic_hook();
        let mut settings = plan.opening.settings.clone();
        if plan.opening.job == Job::Record {
            settings.rules = settings.rules.or(plan.config.rules);
        }
        app.insert_resource(ReplayContext::of(&settings));
        platform::install(app, &settings, plan.backend);
        spawn_order::watch(app.world_mut());
        #[cfg(feature = "ui")]
        crate::engine::world::note_declared_roles(app.world_mut());
        #[cfg(feature = "render")]
        if plan.adapter == Adapter::Noop {
            compat::shader_stubs::register(app);
        }
        if plan.is_headless() {
            modes::headless::set_runner(app, &plan.opening);
        }
        entity_ids::Numbering::new(&plan.opening, 0).apply(app.world_mut());
    }

    /// A plugin that is added now is the last of all to be cleaned up.
    fn finish(&self, app: &mut App) {
        app.add_plugins(TakeOver(Mutex::new(take(&self.0))));
    }
}

/// Takes the sub-apps and the loop, once no plugin can look for them any more.
struct TakeOver(Mutex<Option<Plan>>);

impl Plugin for TakeOver {
    fn build(&self, _: &mut App) {}

    fn cleanup(&self, app: &mut App) {
        let Some(mut plan) = take(&self.0) else { return };
        if compat::patch::speed_patches_are_on() && plan.has_no_device() {
            plan.request = crate::fork::stand_by(plan.request);
        }
        // A game on `MinimalPlugins` adds its `LogPlugin` outside the group.
        logging::adopt_settings(app);
        for integration in integration::all() {
            integration.prepare(app);
        }
        let audible = Audible::open(app);
        #[cfg(feature = "render")]
        if !plan.is_watched {
            compat::idle_systems::skip(app.world_mut());
        }
        if tasks::are_pinned() {
            compat::dirty_trees::mark_on_one_thread(app.world_mut());
            tasks::settle_before_known_waits(app.world_mut());
        }
        let effects = Effects {
            calls: plan.config.calls.clone(),
            audible,
            ears: Ears::open(app.world_mut(), &plan.request.replay),
            #[cfg(feature = "render")]
            renderer: Renderer::take(app, &plan.request, plan.adapter, plan.is_watched),
            ..default()
        };
        let is_headless = plan.is_headless();
        let driver = Driver::new(app, plan.request, &plan.config, effects, plan.backend, plan.log);
        if is_headless {
            modes::headless::install(app, driver);
        } else {
            modes::windowed::install(app, driver, &plan.config);
        }
    }
}
