//! Opening suites for engine matches: distinct positions of one length.

mod branching;
mod genfens;
mod sample;
mod shard;
mod stems;
mod window;

use self::branching::Branching;
pub(crate) use self::genfens::genfens;
pub(crate) use self::shard::Shard;
use self::stems::Stems;
pub(crate) use self::window::Window;
use crate::book::{Book, Filter, Steering};
use crate::chess::Line;
use crate::engine::Analysts;
use crate::error::Result;
use crate::report::Report;

pub(crate) const MAX_COUNT: usize = 1_000_000;

#[derive(Debug)]
pub(crate) struct Request {
    pub(crate) count: usize,
    pub(crate) plies: usize,
    pub(crate) seed: u64,
    pub(crate) nodes: u64,
    pub(crate) window: Option<Window>,
    pub(crate) shard: Shard,
}

/// Up to the shard's part of `count` lines. Without an engine, the window goes by the library's evaluations.
pub(crate) fn suite(
    book: &Book,
    steering: Option<&Steering>,
    request: &Request,
    analysts: Option<Analysts>,
    report: &mut dyn Report,
) -> Result<Vec<Line>> {
    // An unbalanced suite needs the very moves that ordinary play avoids.
    let filter =
        if request.window.is_some() { Filter { max_loss: i32::MAX, ..Filter::default() } } else { Filter::default() };
    let mut stems = Stems::new(book, steering, filter, request.seed, request.count);
    let mut shorter = Vec::new();
    for _ in 0..request.plies {
        shorter.extend(analysts.is_some().then(|| stems.arrived()));
        stems.deepen();
    }
    let mut lines = stems.arrived();
    if lines.is_empty() && !stems.level.is_empty() {
        report.warn("the opening is not yet on the board at that length, so the positions are those on the way to it; raise --plies");
        lines.extend(stems.level.into_iter().map(|stem| stem.line));
    }
    if let Some(analysts) = analysts {
        return Branching::new(request.window, &book.library, analysts, request.nodes, shorter, lines).run(
            request.count,
            request.shard,
            report,
        );
    }
    lines.retain(|line| {
        request
            .window
            .is_none_or(|window| book.library.score(line.key()).is_some_and(|score| window.distance(score) == 0))
    });
    let quotas = request.shard.quotas(request.count);
    Ok(lines
        .into_iter()
        .take(request.count)
        .zip(quotas.iter().cycle())
        .filter(|(_, quota)| **quota > 0)
        .map(|(line, _)| line)
        .collect())
}
