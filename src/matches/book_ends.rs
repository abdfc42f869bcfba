//! Where a player's book ended in each game of a match, and the lines that cost it most.

use shakmaty::{ByColor, Chess};

use crate::book::PackedMove;
use crate::chess::{KeyMap, Line, Outcome, Results, Score};
use crate::formats::pgn::{Game, GameScore};

/// Longer than any line of a real book.
const MAX_PLIES: usize = 80;

/// The position of a side's first search.
pub(super) struct BookEnd {
    pub(super) moves: Box<[PackedMove]>,
    /// That side's, as the mean of this search and the opponent's next.
    pub(super) centipawns: i32,
}

/// A book move has no score in a game's comments, or one without a depth.
pub(super) fn book_ends(game: &Game, start: &Chess) -> ByColor<Option<BookEnd>> {
    if !game.has_evaluations() {
        return ByColor::default();
    }
    let (line, _) = game.opening(start.clone(), MAX_PLIES);
    let scores = game.scores(start.clone()).scores;
    ByColor::new_with(|side| {
        let first = scores.iter().find(|search| search.choice.is_some_and(|(mover, _)| mover == side))?;
        let plies = line.keys().iter().position(|&key| key == first.key)?;
        let is_reply = |search: &&GameScore| Some(&search.key) == line.keys().get(plies + 1);
        let reply = scores.iter().find(is_reply).map_or(first.score, |reply| -reply.score);
        let moves = line.moves()[..plies].iter().map(|&mv| PackedMove::of(mv)).collect();
        Some(BookEnd { moves, centipawns: (first.score.capped() + reply.capped()) / 2 })
    })
}

/// The games in which the book ended in one position.
#[derive(Debug)]
pub(crate) struct BookLine {
    pub(crate) line: Line,
    pub(crate) results: Results,
    scores: Vec<i32>,
}

impl BookLine {
    /// The player's, where the games have scores.
    pub(crate) fn score(&self) -> Option<Score> {
        let total: i64 = self.scores.iter().copied().map(i64::from).sum();
        Some(Score::clamped(total.checked_div(self.scores.len() as i64)? as i32))
    }

    /// In half points below an even score.
    fn cost(&self) -> i64 {
        i64::from(self.results.losses) - i64::from(self.results.wins)
    }
}

#[derive(Debug, Default)]
pub(crate) struct BookLines(KeyMap<BookLine>);

impl BookLines {
    pub(super) fn add(&mut self, line: Line, centipawns: Option<i32>, outcome: Outcome) {
        let known =
            self.0.entry(line.key()).or_insert(BookLine { line, results: Results::default(), scores: Vec::new() });
        known.results += Results::of(outcome);
        known.scores.extend(centipawns);
    }

    /// Of those that cost as much, the worst by the engines' scores comes first.
    pub(crate) fn costliest(&self, limit: usize) -> Vec<&BookLine> {
        let mut lines = Vec::from_iter(self.0.values().filter(|known| known.cost() > 0));
        lines.sort_by_cached_key(|known| (-known.cost(), known.score().map_or(0, Score::value), known.line.key()));
        lines.truncate(limit);
        lines
    }
}
