//! Work that is shared out over the cores.

use std::num::NonZero;

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// As `map`, on all cores where there are enough items to be worth their threads.
pub(crate) fn map_in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    const MIN_SHARED: usize = 1024;
    let share = if items.len() < 2 * MIN_SHARED { 2 * MIN_SHARED } else { items.len().div_ceil(cores()) };
    in_parallel(items.chunks(share), |part| Vec::from_iter(part.iter().map(&work))).into_iter().flatten().collect()
}

/// Works on each item on a thread of its own, the first on this one. The results keep their order.
pub(crate) fn in_parallel<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let mut items = items.into_iter();
    let Some(first) = items.next() else { return Vec::new() };
    let work = &work;
    std::thread::scope(|scope| {
        let threads: Vec<_> = items.map(|item| scope.spawn(move || work(item))).collect();
        let mut results = vec![work(first)];
        for thread in threads {
            results.push(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    })
}
