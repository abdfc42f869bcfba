//! Opening suites for engine matches: distinct positions of one length.

mod branching;
mod frontier;
mod genfens;
mod sample;
mod shard;
mod window;

use shakmaty::Position;

use self::branching::Branching;
use self::frontier::Frontier;
pub(crate) use self::genfens::genfens;
pub(crate) use self::shard::Shard;
pub(crate) use self::window::Window;
use crate::chess::{Line, Score};
use crate::engine::Analysts;
use crate::error::Result;
use crate::play::{Book, Policy, Settings, Steering};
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

/// Up to the shard's part of `count` lines. Without an engine, the window goes by the book's values.
pub(crate) fn suite(
    book: &Book,
    steering: Option<&Steering>,
    request: &Request,
    analysts: Option<Analysts>,
    report: &mut dyn Report,
) -> Result<Vec<Line>> {
    // An unbalanced suite needs the very moves that ordinary play avoids.
    let max_loss = if request.window.is_some() { Policy::ANY_LOSS } else { Policy::DEFAULT_MAX_LOSS };
    let settings = Settings { policy: Policy { max_loss, ..Policy::default() }, steering, only: &[] };
    let mut frontier = Frontier::new(book, settings, request.seed, request.count);
    let mut levels = Vec::new();
    for _ in 0..request.plies {
        if analysts.is_some() {
            levels.push(frontier.arrived());
        }
        frontier.deepen()?;
    }
    let mut lines = frontier.arrived();
    if lines.is_empty() && frontier.lines().next().is_some() {
        report.warn("the opening is not yet on the board at that length, so the positions are those on the way to it; raise --plies");
        lines.extend(frontier.lines());
    }
    if let Some(analysts) = analysts {
        levels.push(lines);
        let branching = Branching::new(request.window, book, analysts, request.nodes, levels);
        return branching.run(request.count, request.shard, report);
    }
    if let Some(window) = request.window {
        lines.retain(|line| value(book, line).is_some_and(|score| window.distance(score) == 0));
    }
    let quotas = request.shard.quotas(request.count);
    let dealt = lines.into_iter().take(request.count).zip(quotas.iter().cycle());
    Ok(dealt.filter(|(_, quota)| **quota > 0).map(|(line, _)| line).collect())
}

/// The book's value of a line's last move, from White's side.
fn value(book: &Book, line: &Line) -> Option<Score> {
    let before = line.prefix(line.len().checked_sub(1)?);
    let value = book.value(&before, *line.moves().last()?)?;
    Some(value.score.seen_by(before.position().turn()))
}
