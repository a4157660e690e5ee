//! A reader that waits for another instead of yielding, so that a load is done in the turn that starts it.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::LazyLock;
use std::task::{Context, Poll};
use std::time::Duration;

use bevy::asset::io::{
    AssetReader, AssetReaderError, ErasedAssetReader, PathStream, Reader, ReaderNotSeekableError,
    SeekableReader, VecReader,
};
use bevy::tasks::futures_lite::{AsyncRead, StreamExt, future, stream};

use crate::engine::determinism::tasks::Loading;

pub(super) type AnyReader = Box<dyn ErasedAssetReader>;

pub(super) struct Blocking {
    /// Made at the first read, when the game's settings are known.
    inner: LazyLock<AnyReader, Box<dyn FnOnce() -> AnyReader + Send>>,
    delay: Option<Duration>,
}

impl Blocking {
    pub(super) fn boxed(
        inner: impl FnOnce() -> AnyReader + Send + 'static,
        delay: Option<Duration>,
    ) -> AnyReader {
        Box::new(Self { inner: LazyLock::new(Box::new(inner)), delay })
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
            if let Some(delay) = self.delay {
                crate::host::sleep(delay);
            }
            self.inner.read(path).await
        })
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        read_whole(self.inner.read_meta(path))
    }

    async fn read_directory<'a>(&'a self, path: &'a Path) -> Result<Box<PathStream>, AssetReaderError> {
        let _loading = Loading::begin();
        let mut paths: Vec<PathBuf> =
            future::block_on(future::block_on(self.inner.read_directory(path))?.collect());
        // File systems list in orders of their own.
        paths.sort();
        Ok(Box::new(stream::iter(paths)))
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        let _loading = Loading::begin();
        future::block_on(self.inner.is_directory(path))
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
