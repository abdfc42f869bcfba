//! Suites for Fischer random chess: from each start in turn, a few moves that an engine finds good.

use shakmaty::ByColor;

use super::examiner::{Candidate, Examiner, Finding};
use super::{PATIENCE, Request, is_fresh};
use crate::chess::{BACK_RANKS, KeySet, Line, chess960_start};
use crate::error::Result;
use crate::format::suite::Opening;
use crate::play::{Book, Choice, Dice};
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
    dice: Dice,
}

/// No start comes twice before all have come. Without an engine, only the book can give moves.
pub(crate) fn random_suite(
    starts: Starts,
    book: Option<&Book>,
    request: &Request,
    mut examiner: Option<Examiner>,
    report: &mut dyn Report,
) -> Result<Vec<Opening>> {
    let order = shuffled(starts, request.seed);
    let mut quotas = request.shard.quotas(request.count);
    let wanted = quotas.iter().sum();
    let rounds = if request.plies == 0 { 1 } else { usize::MAX };
    let mut draws = (0..rounds).flat_map(|round| (0..order.len()).map(move |place| (round, place)));
    let mut suite = Vec::new();
    let mut seen = KeySet::default();
    let mut fruitless = 0;
    report.stage("finding positions", wanted as u64);
    while suite.len() < wanted && fruitless < PATIENCE {
        // A start keeps to its lane, so that two shards cannot make the same position.
        let open = draws.by_ref().filter(|(_, place)| quotas[place % quotas.len()] > 0);
        let sprout = |(round, place): (usize, usize)| {
            let line = start(starts, order[place]);
            OpenLine {
                lane: place % quotas.len(),
                dice: Dice::seeded(request.seed ^ line.key().0 ^ round as u64),
                line,
            }
        };
        let mut sprouts: Vec<OpenLine> = open.take(BATCH.min(wanted - suite.len())).map(sprout).collect();
        if sprouts.is_empty() {
            break;
        }
        fruitless += sprouts.len();
        for ply in 1..=request.plies {
            extend(&mut sprouts, book, examiner.as_mut())?;
            sprouts.retain(|sprout| sprout.line.len() == ply && is_fresh(&sprout.line));
        }
        let lanes: Vec<usize> = sprouts.iter().map(|sprout| sprout.lane).collect();
        let lines = sprouts.into_iter().map(|sprout| sprout.line);
        let findings = match &mut examiner {
            Some(examiner) => examiner.examine(lines.map(|line| Candidate { line, is_vouched: true }).collect())?,
            None => lines.map(|line| Finding::Fits(Opening { line, score: None })).collect(),
        };
        for (lane, finding) in lanes.into_iter().zip(findings) {
            if let Finding::Fits(opening) = finding
                && quotas[lane] > 0
                && seen.insert(opening.line.key())
            {
                suite.push(opening);
                quotas[lane] -= 1;
                fruitless = 0;
            }
        }
        report.progress(suite.len() as u64);
    }
    Ok(suite)
}

/// Plays one move in each: the book's, or else one of the engine's good ones.
fn extend(sprouts: &mut [OpenLine], book: Option<&Book>, examiner: Option<&mut Examiner>) -> Result<()> {
    let mut unbooked = Vec::new();
    for sprout in sprouts {
        let probe = book.map(|book| book.moves(&sprout.line).checked()).transpose()?;
        match probe.as_ref().and_then(|probe| Choice::Weighted.pick(probe.playable(), 0, &mut sprout.dice)) {
            Some(chosen) => sprout.line.push(chosen.edge.mv),
            None => unbooked.push(sprout),
        }
    }
    let Some(examiner) = examiner else { return Ok(()) };
    let lines: Vec<Line> = unbooked.iter().map(|sprout| sprout.line.clone()).collect();
    let found = examiner.alternatives(&lines, ALTERNATIVES, examiner.short_search(ROUGH_CHOICE, ALTERNATIVES))?;
    for (sprout, mut verdicts) in unbooked.into_iter().zip(found) {
        let best = verdicts.iter().map(|verdict| verdict.score.value()).max().unwrap_or(0);
        verdicts.retain(|verdict| best - verdict.score.value() <= GOOD);
        if let Some(chosen) = verdicts.get(sprout.dice.below(verdicts.len() as u64) as usize) {
            sprout.line.push(chosen.mv);
        }
    }
    Ok(())
}

fn shuffled(starts: Starts, seed: u64) -> Vec<u32> {
    let count = match starts {
        Starts::Chess960 => BACK_RANKS,
        Starts::Double => BACK_RANKS * BACK_RANKS,
    };
    let mut dice = Dice::seeded(seed);
    let mut order: Vec<u32> = (0..count).collect();
    for last in (1..order.len()).rev() {
        order.swap(last, dice.below(last as u64 + 1) as usize);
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
