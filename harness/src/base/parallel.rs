//! Doing work side by side.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{panic, thread};

use super::interrupt;

/// How many games run at once.
pub(crate) fn jobs_or_cores(chosen: Option<NonZeroUsize>) -> usize {
    chosen.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
}

/// For what a panic cannot leave half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives the results in the order of the items. After an error, no further item is begun.
pub(crate) fn map<T: Send, U: Send, E: Send>(
    items: Vec<T>,
    workers: usize,
    work: impl Fn(T) -> Result<U, E> + Sync,
) -> Result<Vec<U>, E> {
    let workers = workers.min(items.len());
    let (queue, has_failed) = (Mutex::new(items.into_iter().enumerate()), AtomicBool::new(false));
    let next = || lock(&queue).next();
    let drain = || {
        let mut results = Vec::new();
        while let Some((index, item)) = next().filter(|_| !has_failed.load(Ordering::Relaxed)) {
            let result = work(item);
            has_failed.fetch_or(result.is_err(), Ordering::Relaxed);
            results.push((index, result));
        }
        results
    };
    let mut results: Vec<_> = thread::scope(|scope| {
        let threads = Vec::from_iter((0..workers).map(|_| scope.spawn(interrupt::inherited(drain))));
        threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
            .collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn items_are_worked_on_side_by_side_and_come_back_in_order() {
        let all_three = Barrier::new(3);
        let doubled = map(Vec::from_iter(0..9), 3, |number| {
            all_three.wait();
            Ok::<_, ()>(number * 2)
        });
        assert_eq!(doubled, Ok(Vec::from_iter((0..18).step_by(2))));
    }

    #[test]
    fn an_error_stops_the_rest() {
        let begun = Mutex::new(Vec::new());
        let result = map(Vec::from_iter(0..9), 1, |number| {
            begun.lock().unwrap().push(number);
            if number == 2 { Err("no room") } else { Ok(()) }
        });
        assert_eq!((result, begun.into_inner().unwrap()), (Err("no room"), vec![0, 1, 2]));
    }
}
