//! Suites for Fischer random chess: from each start in turn, a few moves that an engine finds good.

use shakmaty::ByColor;

use super::examiner::{Examiner, Finding, SuiteCandidate};
use super::{PATIENCE, SuiteOptions, is_fresh};
use crate::chess::{BACK_RANKS, KeySet, Line, chess960_start};
use crate::error::Result;
use crate::format::suite::SuiteOpening;
use crate::play::{Book, Policy, Rng};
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

/// An opening in the making. Its own dice keep it independent of the others, and so of the shard.
struct OpenLine {
    lane: usize,
    line: Line,
    rng: Rng,
}

/// No start comes twice before all have come. Without an engine, only the book can give moves.
pub(crate) fn random_suite(
    starts: Starts,
    book: Option<&Book>,
    options: &SuiteOptions,
    mut examiner: Option<Examiner>,
    report: &mut dyn Report,
) -> Result<Vec<SuiteOpening>> {
    let order = shuffled(starts, options.seed);
    let mut quotas = options.shard.quotas(options.count);
    let wanted = quotas.iter().sum();
    let rounds = if options.plies == 0 { 1 } else { usize::MAX };
    let mut draws = (0..rounds).flat_map(|round| (0..order.len()).map(move |place| (round, place)));
    let mut suite = Vec::new();
    let mut seen = KeySet::default();
    let mut unproductive = 0;
    report.stage("finding positions", wanted as u64);
    while suite.len() < wanted && unproductive < PATIENCE {
        // A start keeps to its lane, so that two shards cannot make the same position.
        let open = draws.by_ref().filter(|(_, place)| quotas[place % quotas.len()] > 0);
        let open_line = |(round, place): (usize, usize)| {
            let line = start(starts, order[place]);
            OpenLine { lane: place % quotas.len(), rng: Rng::seeded(options.seed ^ line.key().0 ^ round as u64), line }
        };
        let mut open_lines: Vec<OpenLine> = open.take(BATCH.min(wanted - suite.len())).map(open_line).collect();
        if open_lines.is_empty() {
            break;
        }
        unproductive += open_lines.len();
        for ply in 1..=options.plies {
            extend(&mut open_lines, book, examiner.as_mut())?;
            open_lines.retain(|open_line| open_line.line.len() == ply && is_fresh(&open_line.line));
        }
        let lanes: Vec<usize> = open_lines.iter().map(|open_line| open_line.lane).collect();
        let lines = open_lines.into_iter().map(|open_line| open_line.line);
        let findings = match &mut examiner {
            Some(examiner) => {
                examiner.examine(lines.map(|line| SuiteCandidate { line, is_expected: true }).collect())?
            }
            None => lines.map(|line| Finding::Fits(SuiteOpening { line, score: None })).collect(),
        };
        for (lane, finding) in lanes.into_iter().zip(findings) {
            if let Finding::Fits(opening) = finding
                && quotas[lane] > 0
                && seen.insert(opening.line.key())
            {
                suite.push(opening);
                quotas[lane] -= 1;
                unproductive = 0;
            }
        }
        report.progress(suite.len() as u64);
    }
    Ok(suite)
}

/// Plays one move in each: the book's, or else one of the engine's good ones.
fn extend(open_lines: &mut [OpenLine], book: Option<&Book>, examiner: Option<&mut Examiner>) -> Result<()> {
    let mut unbooked = Vec::new();
    for open_line in open_lines {
        let probe = book.map(|book| book.moves(&open_line.line).checked()).transpose()?;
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
