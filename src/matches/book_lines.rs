//! The lines of a player's book that cost it most in a match.

use super::pairs::MatchGame;
use crate::book::PackedMove;
use crate::chess::{Key, KeyMap, Line, Outcome, Results, Score};

const MAX_LINES: usize = 100;

/// The games in which the book ended in one position.
#[derive(Debug)]
pub(crate) struct CostlyLine {
    pub(crate) line: Line,
    pub(crate) results: Results,
    /// The player's, where the games have scores.
    pub(crate) score: Option<Score>,
}

/// Most games end the book in a position of their own, so only those that are listed get a whole line.
struct LineTotals<'a> {
    first_game: &'a MatchGame,
    moves: &'a [PackedMove],
    results: Results,
    scored_games: u32,
    centipawns: i64,
}

impl LineTotals<'_> {
    fn score(&self) -> Option<Score> {
        Some(Score::clamped(self.centipawns.checked_div(self.scored_games.into())? as i32))
    }

    /// In half points below an even score.
    fn cost(&self) -> i64 {
        i64::from(self.results.losses) - i64::from(self.results.wins)
    }

    fn book_line(&self) -> CostlyLine {
        CostlyLine { line: self.first_game.line_of(self.moves), results: self.results, score: self.score() }
    }
}

#[derive(Default)]
pub(super) struct CostlyLines<'a>(KeyMap<LineTotals<'a>>);

impl<'a> CostlyLines<'a> {
    /// `key` is that of the position after the moves.
    pub(super) fn add(
        &mut self,
        game: &'a MatchGame,
        moves: &'a [PackedMove],
        key: Key,
        score: Option<i32>,
        outcome: Outcome,
    ) {
        let new = LineTotals { first_game: game, moves, results: Results::default(), scored_games: 0, centipawns: 0 };
        let totals = self.0.entry(key).or_insert(new);
        totals.results += Results::of(outcome);
        totals.scored_games += u32::from(score.is_some());
        totals.centipawns += i64::from(score.unwrap_or(0));
    }

    /// Of those that cost as much, the worst by the engines' scores comes first.
    pub(super) fn costliest(&self) -> Vec<CostlyLine> {
        let mut lines = Vec::from_iter(self.0.iter().filter(|(_, totals)| totals.cost() > 0));
        lines.sort_by_cached_key(|&(&key, totals)| (-totals.cost(), totals.score().map_or(0, Score::value), key));
        lines.into_iter().take(MAX_LINES).map(|(_, totals)| totals.book_line()).collect()
    }
}
