//! Opening suites for engine matches: distinct positions from a book, from random starts or from another suite.

mod branching;
mod check;
mod collector;
mod examiner;
mod frontier;
mod genfens;
mod random;
mod redraw;
mod sample;
mod shard;
mod window;

use std::path::Path;

use shakmaty::{CastlingMode, Position};

use self::branching::Branching;
use self::collector::SuiteCandidate;
use self::frontier::Frontier;
use crate::book::Book;
use crate::chess::{Line, Score};
use crate::error::{Error, Result};
use crate::formats::suite::SuiteOpening;
use crate::play::{ProbeOptions, Ranking, Steering};
use crate::report::Report;

pub(crate) use self::examiner::Examiner;
pub(crate) use self::genfens::genfens;
pub(crate) use self::random::{Starts, random_suite};
pub(crate) use self::redraw::redraw;
pub(crate) use self::shard::Shard;
pub(crate) use self::window::Window;
pub(crate) use check::{CheckedSuite, check};
pub(crate) use collector::Collector;

pub(crate) const MAX_COUNT: usize = 1_000_000;
#[derive(Debug)]
pub(crate) struct SuiteOptions<'a> {
    /// Without one, all the positions of another suite that pass, in its order.
    pub(crate) count: Option<usize>,
    /// The length of the lines. Another suite's longer ones are cut to it.
    pub(crate) plies: Option<usize>,
    pub(crate) seed: u64,
    pub(crate) window: Option<Window>,
    pub(crate) wants_scores: bool,
    pub(crate) shard: Shard,
    pub(crate) steering: Option<&'a Steering>,
    pub(crate) castling: CastlingMode,
}

/// Without an engine, the window applies to the book's values.
pub(crate) fn book_suite(
    book: &Book,
    options: &SuiteOptions,
    collector: &mut Collector,
    report: &mut dyn Report,
) -> Result<()> {
    let count = options.count.unwrap_or(1);
    // An unbalanced suite needs the very moves that ordinary play avoids.
    let max_loss = if options.window.is_some() { Ranking::ANY_LOSS } else { Ranking::DEFAULT_MAX_LOSS };
    let ranking = Ranking { max_loss, ..Ranking::default() };
    let probe_options = ProbeOptions { ranking, steering: options.steering, ..ProbeOptions::default() };
    let mut frontier = Frontier::new(book, probe_options, options.seed, count);
    let mut levels = Vec::new();
    for _ in 0..options.plies.unwrap_or(0) {
        if collector.examiner.is_some() {
            levels.push(frontier.arrived());
        }
        frontier.deepen()?;
    }
    let mut lines = frontier.arrived();
    if lines.is_empty() && frontier.lines().next().is_some() {
        report.warn("the opening is not yet on the board at that length, so the positions are those on the way to it; raise --plies");
        lines.extend(frontier.lines());
    }
    if collector.examiner.is_some() {
        levels.push(lines);
        return Branching::new(book, options, levels).run(collector, report);
    }
    let valued = lines.into_iter().map(|line| SuiteOpening { score: value(book, &line), line });
    let fitting = valued.filter(|opening| options.window.is_none_or(|window| window.holds(opening.score)));
    let dealt = fitting.take(count).zip((0..collector.quotas.len()).cycle());
    let candidates = dealt.map(|(opening, lane)| SuiteCandidate { opening, is_expected: true, lane: Some(lane) });
    collector.offer(candidates.collect()).map(drop)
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

const MAX_SUITE: u64 = 100_000_000;

pub(super) fn check_size(path: &Path, positions: u64) -> Result<()> {
    if positions > MAX_SUITE {
        return Err(Error::data(path, format!("the suite is over the limit of {MAX_SUITE} positions; split it")));
    }
    Ok(())
}
