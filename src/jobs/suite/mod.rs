//! Opening suites for engine matches: distinct positions from a book, from random starts or from another suite.

mod branching;
mod examiner;
mod frontier;
mod genfens;
mod random;
mod redraw;
mod sample;
mod shard;
mod window;

use shakmaty::Position;

use self::branching::Branching;
pub(crate) use self::examiner::Examiner;
use self::frontier::Frontier;
pub(crate) use self::genfens::genfens;
pub(crate) use self::random::{Starts, random_suite};
pub(crate) use self::redraw::{Redraw, redraw};
pub(super) use self::sample::{Sample, ticket};
pub(crate) use self::shard::Shard;
pub(crate) use self::window::Window;
use crate::chess::{Line, Score};
use crate::error::Result;
use crate::format::suite::SuiteOpening;
use crate::play::{Book, ProbeOptions, Ranking, Steering};
use crate::report::Report;

pub(crate) const MAX_COUNT: usize = 1_000_000;
/// Searches in a row without a new position, after which the window counts as out of reach.
const PATIENCE: usize = 500;

#[derive(Debug)]
pub(crate) struct SuiteOptions {
    pub(crate) count: usize,
    pub(crate) plies: usize,
    pub(crate) seed: u64,
    pub(crate) window: Option<Window>,
    pub(crate) shard: Shard,
}

/// Up to the shard's part of `count` lines. Without an engine, the window goes by the book's values.
pub(crate) fn suite(
    book: &Book,
    steering: Option<&Steering>,
    options: &SuiteOptions,
    examiner: Option<Examiner>,
    report: &mut dyn Report,
) -> Result<Vec<SuiteOpening>> {
    // An unbalanced suite needs the very moves that ordinary play avoids.
    let max_loss = if options.window.is_some() { Ranking::ANY_LOSS } else { Ranking::DEFAULT_MAX_LOSS };
    let settings =
        ProbeOptions { policy: Ranking { max_loss, ..Ranking::default() }, steering, ..ProbeOptions::default() };
    let mut frontier = Frontier::new(book, settings, options.seed, options.count);
    let mut levels = Vec::new();
    for _ in 0..options.plies {
        if examiner.is_some() {
            levels.push(frontier.arrived());
        }
        frontier.deepen()?;
    }
    let mut lines = frontier.arrived();
    if lines.is_empty() && frontier.lines().next().is_some() {
        report.warn("the opening is not yet on the board at that length, so the positions are those on the way to it; raise --plies");
        lines.extend(frontier.lines());
    }
    if let Some(examiner) = examiner {
        levels.push(lines);
        return Branching::new(book, steering, examiner, levels).run(options.count, options.shard, report);
    }
    let valued = lines.into_iter().map(|line| SuiteOpening { score: value(book, &line), line });
    let fitting = valued.filter(|opening| options.window.is_none_or(|window| window.holds(opening.score)));
    let quotas = options.shard.quotas(options.count);
    let dealt = fitting.take(options.count).zip(quotas.iter().cycle());
    Ok(dealt.filter(|(_, quota)| **quota > 0).map(|(opening, _)| opening).collect())
}

/// The book's value of a line's end, from White's side: by the position's own moves, or else by the move to it.
fn value(book: &Book, line: &Line) -> Option<Score> {
    let mover = line.position().turn();
    if let Some(score) = book.valued_nodes(line.key(), line.position()).find_map(|node| node.best_score()) {
        return Some(score.seen_by(mover));
    }
    let before = line.prefix(line.len().checked_sub(1)?);
    Some(book.value(&before, *line.moves().last()?)?.score.seen_by(!mover))
}

/// Whether a game could start here: it is not over, and has not gone round in a circle.
fn is_fresh(line: &Line) -> bool {
    line.occurrences(line.key()) == 1 && !line.is_over()
}
