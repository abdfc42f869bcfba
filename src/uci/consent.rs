//! A set-up move that no book has valued needs the delegate's consent. Two short searches give it: one of the position,
//! and one after the move, since not every engine knows `searchmoves`.

use std::time::Duration;

use shakmaty::Move;

use super::effect::Effects;
use crate::chess::Score;
use crate::engine::{Limits, TimeBudget};
use crate::play::MAX_SET_UP_LOSS;

const DEPTH: u64 = 10;
/// For each search, where the clock allows it.
const MAX_TIME: Duration = Duration::from_millis(200);

pub(super) struct SetUpMove {
    pub(super) mv: Move,
    /// The move and the book's line after it.
    pub(super) pv: Vec<Move>,
    /// What the GUI is told if the move is played.
    pub(super) announcement: Effects,
    /// What the first search found.
    pub(super) rival: Option<Rival>,
    /// The latest of the running search, from its mover's side.
    pub(super) score: Option<Score>,
}

/// The move that the delegate would play itself.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rival {
    pub(super) mv: Move,
    pub(super) score: Option<Score>,
}

impl SetUpMove {
    /// Once the second search is over.
    pub(super) fn holds_against(&self, rival: Rival) -> bool {
        let scores = rival.score.zip(self.score.map(Score::before_move));
        scores.is_some_and(|(best, ours)| best.value() - ours.value() <= MAX_SET_UP_LOSS)
    }
}

/// The two leave half of the move's time for the real search that follows a refusal.
pub(super) fn short_search(budget: Option<TimeBudget>) -> Limits {
    let time = budget.map_or(MAX_TIME, |budget| MAX_TIME.min(budget.soft / 4));
    Limits { depth: Some(DEPTH), move_time: Some(time), ..Limits::default() }
}
