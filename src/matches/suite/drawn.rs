//! A suite from a book's own lines.

use shakmaty::{Chess, Position};

use super::branching::Branching;
use super::collector::SuiteCandidate;
use super::frontier::{Frontier, FrontierPosition, MIN_WIDTH, width_for};
use super::{Collector, SuiteOptions};
use crate::book::Book;
use crate::chess::{Key, Line, Score};
use crate::error::Result;
use crate::formats::suite::SuiteOpening;
use crate::play::{ProbeOptions, Ranking};
use crate::report::Report;
use crate::threads::map_in_parallel;

/// Where too few positions of a sampled book fit, the walk is made again with this many times the width.
const WIDENING: usize = 8;
const BATCH: usize = 16_384;

/// A position that may go into the suite.
struct Drawn {
    /// In the walk.
    index: usize,
    ticket: f64,
    score: Option<Score>,
}

/// One walk of the book.
struct Draw<'a> {
    frontier: Frontier<'a>,
    /// In the order of their tickets.
    ends: Vec<Drawn>,
    /// For an engine to branch from: the lines of each length but the greatest.
    stems: Vec<Vec<Line>>,
    /// Whether any line of a wanted length has the opening on the board.
    has_arrived: bool,
}

/// Without an engine, the window applies to the book's values.
pub(crate) fn book_suite(
    book: &Book,
    options: &SuiteOptions,
    collector: &mut Collector,
    report: &mut dyn Report,
) -> Result<()> {
    let count = options.count.unwrap_or(1);
    let has_engine = collector.examiner().is_some();
    if count > MIN_WIDTH {
        book.books().iter().try_for_each(|book| book.source.expect_walk())?;
    }
    let mut width = width_for(count);
    let mut draw = Draw::new(book, options, width, has_engine, report)?;
    while !has_engine && draw.ends.len() < count && draw.frontier.is_sampled {
        width *= WIDENING;
        drop(draw);
        draw = Draw::new(book, options, width, has_engine, report)?;
    }
    if !draw.has_arrived && !draw.frontier.level.is_empty() {
        report.warn("the opening is not yet on the board at that length, so the positions are those on the way to it; raise --plies");
    }
    let Draw { frontier, ends, stems, .. } = draw;
    let graph = frontier.into_graph();
    if has_engine {
        let ends = ends.iter().map(|end| graph.line(end.index)).collect();
        return Branching::new(book, options, stems, ends).run(collector, report);
    }
    report.stage("writing the suite", collector.missing() as u64);
    let mut lanes = (0..collector.quotas().len()).cycle();
    for batch in ends[..count.min(ends.len())].chunks(BATCH) {
        let openings = map_in_parallel(batch, |end| SuiteOpening { line: graph.line(end.index), score: end.score });
        let dealt =
            openings.into_iter().map(|opening| SuiteCandidate { opening, is_expected: true, lane: lanes.next() });
        collector.offer(dealt.collect())?;
        report.progress(collector.found());
    }
    Ok(())
}

impl<'a> Draw<'a> {
    fn new(
        book: &'a Book,
        options: &'a SuiteOptions,
        width: usize,
        has_engine: bool,
        report: &mut dyn Report,
    ) -> Result<Draw<'a>> {
        // An unbalanced suite needs the very moves that ordinary play avoids.
        let max_loss = if options.window.is_some() { Ranking::ANY_LOSS } else { Ranking::DEFAULT_MAX_LOSS };
        let ranking = Ranking { max_loss, ..Ranking::default() };
        let probe_options = ProbeOptions { ranking, steering: options.steering, ..ProbeOptions::default() };
        let frontier = Frontier::new(book, probe_options, options.seed, width)?;
        let mut draw = Draw { frontier, ends: Vec::new(), stems: Vec::new(), has_arrived: false };
        let lengths = options.plies.unwrap_or_default();
        let needs_values = !has_engine && (options.window.is_some() || options.wants_scores);
        report.stage("walking the book", lengths.most as u64);
        for ply in 1..=lengths.most {
            if has_engine {
                draw.stems.push(draw.frontier.arrived().iter().map(|stem| draw.frontier.line(stem)).collect());
            }
            draw.frontier.deepen()?;
            report.progress(ply as u64);
            if ply < lengths.least {
                continue;
            }
            let mut level = draw.frontier.arrived();
            draw.has_arrived |= !level.is_empty();
            if ply == lengths.most && !draw.has_arrived {
                level.extend(&draw.frontier.level);
            }
            let drawn = map_in_parallel(&level, |end| drawn(book, &draw.frontier, end, needs_values));
            let fits = |end: &Drawn| has_engine || options.window.is_none_or(|window| window.holds(end.score));
            draw.ends.extend(drawn.into_iter().filter(fits));
        }
        draw.ends.sort_by(|one, other| one.ticket.total_cmp(&other.ticket));
        Ok(draw)
    }
}

fn drawn(book: &Book, frontier: &Frontier, end: &FrontierPosition, needs_value: bool) -> Drawn {
    let score = needs_value.then(|| {
        own_value(book, end.reached.key, &end.reached.position).or_else(|| last_move_value(book, &frontier.line(end)))
    });
    Drawn { index: end.reached.index, ticket: end.ticket, score: score.flatten() }
}

/// The book's value of a line's end, from White's side: by the position's own moves, or else by the move to it.
pub(super) fn value(book: &Book, line: &Line) -> Option<Score> {
    own_value(book, line.key(), line.position()).or_else(|| last_move_value(book, line))
}

fn own_value(book: &Book, key: Key, position: &Chess) -> Option<Score> {
    Some(book.worth(key, position)?.score.seen_by(position.turn()))
}

fn last_move_value(book: &Book, line: &Line) -> Option<Score> {
    let before = line.prefix(line.len().checked_sub(1)?);
    Some(book.value(before.key(), before.position(), *line.moves().last()?)?.score.seen_by(before.position().turn()))
}
