//! The asset processor's log, which is for recovering files. A test processes into memory and needs none.

use bevy::asset::AssetPath;
use bevy::asset::processor::{
    AssetProcessor, LogEntry, ProcessorTransactionLog, ProcessorTransactionLogFactory,
};
use bevy::prelude::*;
use bevy::tasks::BoxedFuture;

/// False if the game runs no processor.
pub(super) fn keep_no_log(world: &World) -> bool {
    let processor = world.get_resource::<AssetProcessor>();
    processor.inspect(|processor| _ = processor.data().set_log_factory(Box::new(NoLog))).is_some()
}

struct NoLog;

fn done<'a, T: Send + 'a>(value: T) -> BoxedFuture<'a, Result<T>> {
    Box::pin(async { Ok(value) })
}

impl ProcessorTransactionLogFactory for NoLog {
    fn read(&self) -> BoxedFuture<'_, Result<Vec<LogEntry>>> {
        done(Vec::new())
    }

    fn create_new_log(&self) -> BoxedFuture<'_, Result<Box<dyn ProcessorTransactionLog>>> {
        done(Box::new(Self) as Box<dyn ProcessorTransactionLog>)
    }
}

impl ProcessorTransactionLog for NoLog {
    fn begin_processing<'a>(&'a mut self, _: &'a AssetPath<'_>) -> BoxedFuture<'a, Result> {
        done(())
    }

    fn end_processing<'a>(&'a mut self, _: &'a AssetPath<'_>) -> BoxedFuture<'a, Result> {
        done(())
    }

    fn unrecoverable(&mut self) -> BoxedFuture<'_, Result> {
        done(())
    }
}
