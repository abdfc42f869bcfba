//! Suites for Fischer random chess: from each start in turn, a few moves that an engine finds good.

use shakmaty::ByColor;

use super::collector::SuiteCandidate;
use super::{Collector, Examiner, SuiteOptions, is_fresh};
use crate::book::Book;
use crate::chess::{BACK_RANKS, KeySet, Line, chess960_start};
use crate::error::Result;
use crate::play::{Policy, Rng};
use crate::report::Report;

const BATCH: usize = 32;
/// The search that a move is drawn from has this fraction of the nodes.
const ROUGH_CHOICE: u64 = 12;
const ALTERNATIVES: usize = 4;
/// A move is good within this many centipawns of the best.
const GOOD: i32 = 30;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Starts {
    /// Both sides have the same back rank.
    Chess960,
    Double,
}

/// An opening in the making. Its own random numbers keep it independent of the others, and so of the shard.
struct GrowingLine {
    lane: usize,
    plies: usize,
    line: Line,
    rng: Rng,
}

/// No start comes twice before all have come. Without an engine, only the book can give moves.
pub(crate) fn random_suite(
    starts: Starts,
    book: Option<&Book>,
    options: &SuiteOptions,
    collector: &mut Collector,
    report: &mut dyn Report,
) -> Result<()> {
    let order = shuffled(starts, options.seed);
    let lengths = options.plies.unwrap_or_default();
    let lanes = collector.quotas().len();
    let mut draws = (0..if lengths.most == 0 { order.len() } else { usize::MAX })
        .map(|draw| (draw / order.len(), draw % order.len()));
    let mut seen = KeySet::default();
    report.stage("finding positions", collector.missing() as u64);
    while collector.is_hopeful(0) {
        let mut open_lines = Vec::new();
        // A start keeps to its lane, so that two shards cannot make the same position.
        let open = draws.by_ref().filter(|(_, place)| collector.quotas()[place % lanes] > 0);
        for (round, place) in open.take(BATCH.min(collector.missing())) {
            let line = start(starts, order[place]);
            open_lines.push(GrowingLine {
                lane: place % lanes,
                plies: lengths.least + (place + round) % (lengths.most - lengths.least + 1),
                rng: Rng::seeded(options.seed ^ line.key().0 ^ round as u64),
                line,
            });
        }
        if open_lines.is_empty() {
            break;
        }
        let started = open_lines.len();
        for ply in 1..=lengths.most {
            let unfinished = open_lines.iter_mut().filter(|open| open.plies >= ply);
            extend(unfinished, book, collector.examiner())?;
            open_lines.retain(|open| open.line.len() == ply.min(open.plies) && is_fresh(&open.line));
        }
        open_lines.retain(|open| seen.insert(open.line.key()));
        collector.spend(started - open_lines.len());
        let batch = open_lines
            .into_iter()
            .map(|open| SuiteCandidate { lane: Some(open.lane), ..SuiteCandidate::new(open.line, true) });
        collector.offer(batch.collect())?;
        report.progress(collector.found());
    }
    Ok(())
}

/// Plays one move in each: the book's, or else one of the engine's good ones.
fn extend<'a>(
    open_lines: impl Iterator<Item = &'a mut GrowingLine>,
    book: Option<&Book>,
    examiner: Option<&mut Examiner>,
) -> Result<()> {
    let mut unbooked = Vec::new();
    for open_line in open_lines {
        let probe = book.map(|book| book.default_probe(&open_line.line).checked()).transpose()?;
        match probe.as_ref().and_then(|probe| Policy::Weighted.pick(probe.playable(), 0, &mut open_line.rng)) {
            Some(chosen) => open_line.line.push(chosen.edge.mv),
            None => unbooked.push(open_line),
        }
    }
    let Some(examiner) = examiner else { return Ok(()) };
    let lines: Vec<Line> = unbooked.iter().map(|open_line| open_line.line.clone()).collect();
    let found = examiner.alternatives(&lines, ALTERNATIVES, examiner.short_search(ROUGH_CHOICE, ALTERNATIVES))?;
    for (open_line, mut scored_moves) in unbooked.into_iter().zip(found) {
        let best = scored_moves.iter().map(|scored_move| scored_move.score.value()).max().unwrap_or(0);
        scored_moves.retain(|scored_move| best - scored_move.score.value() <= GOOD);
        if let Some(chosen) = scored_moves.get(open_line.rng.below(scored_moves.len() as u64) as usize) {
            open_line.line.push(chosen.mv);
        }
    }
    Ok(())
}

fn shuffled(starts: Starts, seed: u64) -> Vec<u32> {
    let count = match starts {
        Starts::Chess960 => BACK_RANKS,
        Starts::Double => BACK_RANKS * BACK_RANKS,
    };
    let mut rng = Rng::seeded(seed);
    let mut order: Vec<u32> = (0..count).collect();
    for last in (1..order.len()).rev() {
        order.swap(last, rng.below(last as u64 + 1) as usize);
    }
    order
}

fn start(starts: Starts, number: u32) -> Line {
    let black = match starts {
        Starts::Chess960 => number,
        Starts::Double => number / BACK_RANKS,
    };
    Line::new(chess960_start(ByColor { white: number % BACK_RANKS, black }))
}
