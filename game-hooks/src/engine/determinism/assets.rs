//! Asset reads that finish at once, however slow the disk.

mod blocking;
mod failures;
mod processor;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bevy::app::PluginGroupBuilder;
use bevy::asset::AssetPlugin;
use bevy::asset::io::memory::{Dir, MemoryAssetReader, MemoryAssetWriter};
use bevy::asset::io::{AssetSource, AssetSourceBuilder, AssetSourceBuilders, AssetSourceId};
use bevy::prelude::*;

use self::blocking::{AnyReader, Blocking};
pub(crate) use self::failures::FailedLoads;

/// Makes the reads of a group's asset sources block, each after `delay`.
pub(crate) fn pin_reads(group: PluginGroupBuilder, delay: Option<Duration>) -> PluginGroupBuilder {
    if !group.enabled::<AssetPlugin>() {
        return group;
    }
    let settings = LateSettings::default();
    group
        .add_before::<AssetPlugin>(Sources { settings: settings.clone(), delay })
        .add_after::<AssetPlugin>(settings)
}

struct Settings {
    folder: String,
    processed_folder: String,
    has_processor: bool,
}

/// The game's `AssetPlugin`. Sources must be registered before it is built, and it can be read only after.
#[derive(Clone, Default)]
struct LateSettings(Arc<OnceLock<Settings>>);

impl Plugin for LateSettings {
    fn build(&self, app: &mut App) {
        if let Some(plugin) = app.get_added_plugins::<AssetPlugin>().first() {
            self.0.get_or_init(|| Settings {
                folder: plugin.file_path.clone(),
                processed_folder: plugin.processed_file_path.clone(),
                has_processor: processor::keep_no_log(app.world()),
            });
        }
    }
}

struct Sources {
    settings: LateSettings,
    delay: Option<Duration>,
}

impl Plugin for Sources {
    fn build(&self, app: &mut App) {
        let mut sources = app.world_mut().get_resource_or_init::<AssetSourceBuilders>();
        let has_own_default = sources.get_mut(AssetSourceId::Default).is_some();
        if !has_own_default {
            sources.insert(AssetSourceId::Default, self.default_source());
        }
        // The builders do not list their names.
        let ids: Vec<AssetSourceId<'static>> = sources.build_sources(false, false).ids().collect();
        for id in ids {
            let is_blocking = id == AssetSourceId::Default && !has_own_default;
            if let Some(source) = sources.get_mut(id) {
                if !is_blocking {
                    self.make_reads_block(source);
                }
                self.process_in_memory(source);
            }
        }
    }
}

type MakeReader = Box<dyn FnMut() -> AnyReader + Send + Sync>;

impl Sources {
    /// It has no writer and no watcher, so a test neither changes the developer's assets nor hears of edits.
    fn default_source(&self) -> AssetSourceBuilder {
        let reader = |folder: fn(&Settings) -> &String| {
            let (settings, delay) = (self.settings.clone(), self.delay);
            move || {
                let settings = settings.clone();
                Blocking::boxed(
                    move || AssetSource::get_default_reader(folder(settings.0.wait()).clone())(),
                    delay,
                )
            }
        };
        AssetSourceBuilder::new(reader(|folders| &folders.folder))
            .with_processed_reader(reader(|folders| &folders.processed_folder))
            .with_processed_writer(|_| None)
    }

    fn make_reads_block(&self, source: &mut AssetSourceBuilder) {
        let delay = self.delay;
        for make in std::iter::once(&mut source.reader).chain(&mut source.processed_reader) {
            let mut given: MakeReader =
                std::mem::replace(make, Box::new(AssetSource::get_default_reader(String::new())));
            *make = Box::new(move || {
                let reader = given();
                Blocking::boxed(move || reader, delay)
            });
        }
    }

    /// Where the game runs the asset processor, each test processes its assets afresh and writes no file.
    /// Tests that shared `imported_assets` would race for it.
    fn process_in_memory(&self, source: &mut AssetSourceBuilder) {
        if source.processed_writer.is_none() {
            return;
        }
        let Some(mut stored) = source.processed_reader.take() else { return };
        let (memory, settings) = (Dir::default(), self.settings.clone());
        let root = memory.clone();
        source.processed_writer =
            Some(Box::new(move |_| Some(Box::new(MemoryAssetWriter { root: root.clone() }))));
        source.processed_reader = Some(Box::new(move || {
            let (stored, root, settings) = (stored(), memory.clone(), settings.clone());
            let choose = move || -> AnyReader {
                if settings.0.wait().has_processor { Box::new(MemoryAssetReader { root }) } else { stored }
            };
            Blocking::boxed(choose, None)
        }));
    }
}
