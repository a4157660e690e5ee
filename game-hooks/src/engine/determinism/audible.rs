//! The sounds that a game has started, by Bevy's audio or by a plugin's.

use std::sync::{Arc, Mutex, PoisonError};

use bevy::prelude::*;

use crate::engine::integration::{self, Integration};

/// It is no resource, since one more would change the ids of entities.
#[derive(Clone, Default)]
pub(crate) struct Audible {
    paths: Arc<Mutex<Vec<String>>>,
    /// Whether Bevy's own audio is heard.
    pub(crate) has_engines: bool,
    /// Those that have sounds.
    integrations: Vec<Arc<dyn Integration>>,
}

impl Audible {
    pub(crate) fn open(app: &mut App) -> Self {
        let mut audible = Self::default();
        #[cfg(feature = "audio")]
        {
            audible.has_engines = super::audio::silence(app, &audible);
        }
        for integration in integration::all() {
            if let Some(paths) = integration.take_sounds(app.world_mut()) {
                audible.add(paths);
                audible.integrations.push(integration);
            }
        }
        audible
    }

    pub(crate) fn hears_any(&self) -> bool {
        self.has_engines || !self.integrations.is_empty()
    }

    pub(crate) fn hears_crate(&self, name: &str) -> bool {
        self.integrations.iter().any(|integration| integration.crate_name() == name)
    }

    pub(super) fn add(&self, paths: impl IntoIterator<Item = String>) {
        let paths = paths.into_iter().map(|path| path.replace('\\', "/"));
        self.paths.lock().unwrap_or_else(PoisonError::into_inner).extend(paths);
    }

    /// The asset paths of all so far, but for the first few.
    pub(crate) fn after(&self, skipped: usize) -> Vec<String> {
        self.paths.lock().unwrap_or_else(PoisonError::into_inner)[skipped..].to_vec()
    }

    pub(crate) fn ask_integrations(&self, world: &mut World) {
        for integration in &self.integrations {
            self.add(integration.take_sounds(world).unwrap_or_default());
        }
    }

    /// For a game that has called `process::exit` before this Update's sounds were listed.
    #[cfg(any(unix, patches_imports))]
    pub(crate) fn catch_up(&self, world: &mut World) {
        #[cfg(feature = "audio")]
        if self.has_engines {
            use bevy::ecs::system::RunSystemOnce;
            world
                .run_system_once(super::audio::listener(self))
                .expect("it needs nothing that could be missing");
        }
        self.ask_integrations(world);
    }
}
