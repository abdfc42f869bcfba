//! Where a player's book ended in each game of a match.

use shakmaty::{ByColor, Chess};

use crate::book::PackedMove;
use crate::chess::Key;
use crate::formats::pgn::{Game, GameScore};

/// Longer than any line of a real book.
const MAX_PLIES: usize = 80;

/// The position of a side's first search.
pub(super) struct BookEnd {
    pub(super) moves: Box<[PackedMove]>,
    pub(super) key: Key,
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
        Some(BookEnd { moves, key: first.key, centipawns: (first.score.capped() + reply.capped()) / 2 })
    })
}
