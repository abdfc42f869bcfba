//! How a move's games and evaluations become its weight.
//!
//! Games alone end one line in twenty in a position that is already decided, through small losses
//! that `BookMaxLoss` cannot see. So games are scaled by a move's *balance*: how level the
//! positions are in which play after it ends. Main lines all have about the same balance, and keep
//! the masters' shares.

use super::Candidate;
use crate::chess::Score;

/// A line's end is fully level within this many centipawns, and half as level for each `HALVING` more.
const LEVEL: i32 = 30;
const HALVING: f64 = 5.0;
/// Past this many games, the masters' choice counts for more than one evaluation.
const FEW_GAMES: f64 = 12.0;
/// Beyond this score no level end is in sight, and a move's weight halves with each `LOSS_HALVING` that it loses.
const DECIDED: i32 = 100;
const LOSS_HALVING: f64 = 20.0;
/// What a move loses from this far behind counts three times, since that is where games are decided.
const DANGER: i32 = -75;

/// Sets each move's weight and loss. `here` is the position's own score, and `best` the highest to be had in it.
pub(super) fn weigh(candidates: &mut [Candidate], here: Option<Score>, best: Option<i32>) {
    let Some(best) = best else { return };
    for candidate in candidates {
        let score = candidate.score.map(Score::value);
        candidate.balance = balance(candidate, here);
        let factor = if best.abs() > DECIDED {
            score.map_or(1.0, |score| (f64::from(score - best) / LOSS_HALVING).exp2())
        } else {
            candidate.balance
        };
        candidate.weight = candidate.count * ((1000.0 * factor).round() as u64).max(1);
        candidate.loss = score.map(|score| best - score + 2 * (best.min(DANGER) - score).max(0));
    }
}

/// From 0 to 1. Where the book goes no further, it follows from the scores before and after the
/// move, since the one that looks more level is the likelier to be a short search's mistake.
fn balance(candidate: &Candidate, here: Option<Score>) -> f64 {
    let excess = candidate.score.into_iter().chain(here).map(|score| score.value().abs() - LEVEL).fold(0, i32::max);
    let at_end = || (-f64::from(excess) / HALVING * (FEW_GAMES / candidate.count as f64).min(1.0)).exp2();
    candidate.onward_balance.map_or_else(at_end, |percent| f64::from(percent) / 100.0)
}
