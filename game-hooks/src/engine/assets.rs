//! Asset reads that finish at once, however slow the disk, and a record of those that failed.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll};
use std::time::Duration;

use bevy::app::PluginGroupBuilder;
use bevy::asset::io::{
    AssetReader, AssetReaderError, AssetSource, AssetSourceBuilder, AssetSourceBuilders, AssetSourceId,
    ErasedAssetReader, PathStream, Reader, ReaderNotSeekableError, SeekableReader, VecReader,
};
use bevy::asset::{AssetPlugin, UntypedAssetLoadFailedEvent};
use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;
use bevy::tasks::futures_lite::{AsyncRead, StreamExt, future, stream};

use super::tasks::Loading;

const MOST_NOTES: usize = 5;

/// The game's `AssetPlugin` folders, unprocessed and processed. Its sources must be registered before it
/// is built, and its settings can be read only after.
#[derive(Clone, Default)]
struct Root(Arc<OnceLock<[Box<dyn ErasedAssetReader>; 2]>>);

impl Plugin for Root {
    fn build(&self, app: &mut App) {
        if let Some(plugin) = app.get_added_plugins::<AssetPlugin>().first() {
            let folders = [&plugin.file_path, &plugin.processed_file_path];
            self.0.get_or_init(|| folders.map(|folder| AssetSource::get_default_reader(folder.clone())()));
        }
    }
}

/// Makes the reads of a group's default asset source block, each after `delay`.
pub(super) fn pin_reads(group: PluginGroupBuilder, delay: Option<Duration>) -> PluginGroupBuilder {
    if !group.enabled::<AssetPlugin>() {
        return group;
    }
    let root = Root::default();
    group.add_before::<AssetPlugin>(Sources(root.clone(), delay)).add_after::<AssetPlugin>(root)
}

struct Sources(Root, Option<Duration>);

impl Plugin for Sources {
    fn build(&self, app: &mut App) {
        make_reads_block(app, &self.0, self.1);
    }
}

fn make_reads_block(app: &mut App, root: &Root, delay: Option<Duration>) {
    let mut sources = app.world_mut().get_resource_or_init::<AssetSourceBuilders>();
    let blocking = move |source| Box::new(Blocking { source, delay }) as Box<dyn ErasedAssetReader>;
    if let Some(own) = sources.get_mut(AssetSourceId::Default) {
        let mut make =
            std::mem::replace(&mut own.reader, Box::new(AssetSource::get_default_reader(String::new())));
        own.reader = Box::new(move || blocking(Source::Given(make())));
        return;
    }
    let folder = |index: usize| {
        let root = root.clone();
        move || blocking(Source::Folder(root.clone(), index))
    };
    sources
        .insert(AssetSourceId::Default, AssetSourceBuilder::new(folder(0)).with_processed_reader(folder(1)));
}

enum Source {
    Given(Box<dyn ErasedAssetReader>),
    Folder(Root, usize),
}

/// Waits for another reader instead of yielding, so that a load is done in the turn that starts it.
struct Blocking {
    source: Source,
    delay: Option<Duration>,
}

impl Blocking {
    fn inner(&self) -> &dyn ErasedAssetReader {
        match &self.source {
            Source::Given(reader) => &**reader,
            Source::Folder(root, index) => &*root.0.wait()[*index],
        }
    }
}

fn read_whole<'a>(
    open: impl Future<Output = Result<Box<dyn Reader + 'a>, AssetReaderError>>,
) -> Result<Whole, AssetReaderError> {
    let loading = Loading::begin();
    let mut bytes = Vec::new();
    future::block_on(async { Ok::<_, AssetReaderError>(open.await?.read_to_end(&mut bytes).await?) })?;
    Ok(Whole { bytes: VecReader::new(bytes), _loading: loading })
}

impl AssetReader for Blocking {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        read_whole(async {
            self.delay.into_iter().for_each(std::thread::sleep);
            self.inner().read(path).await
        })
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        read_whole(self.inner().read_meta(path))
    }

    async fn read_directory<'a>(&'a self, path: &'a Path) -> Result<Box<PathStream>, AssetReaderError> {
        let _loading = Loading::begin();
        let mut paths: Vec<PathBuf> =
            future::block_on(future::block_on(self.inner().read_directory(path))?.collect());
        // File systems list in orders of their own.
        paths.sort();
        Ok(Box::new(stream::iter(paths)))
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        future::block_on(self.inner().is_directory(path))
    }
}

/// A file in memory. The engine keeps it until the loader is done.
struct Whole {
    bytes: VecReader,
    _loading: Loading,
}

impl AsyncRead for Whole {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut [u8],
    ) -> Poll<std::io::Result<usize>> {
        Pin::new(&mut self.bytes).poll_read(context, buffer)
    }
}

impl Reader for Whole {
    fn seekable(&mut self) -> Result<&mut dyn SeekableReader, ReaderNotSeekableError> {
        self.bytes.seekable()
    }
}

/// The assets that failed to load, which explain many a failed check.
#[derive(Default)]
pub(super) struct Failures {
    cursor: MessageCursor<UntypedAssetLoadFailedEvent>,
    pub(super) notes: Vec<String>,
}

impl Failures {
    pub(super) fn gather(&mut self, world: &World) {
        let Some(messages) = world.get_resource() else { return };
        for failure in self.cursor.read(messages) {
            let note = format!("the asset {} failed to load: {}", failure.path, failure.error);
            if self.notes.len() < MOST_NOTES && !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
    }
}
