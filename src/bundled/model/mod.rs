//! A learned model of the moves that people of a rating make in the opening. `openings/training` makes its weights.

mod inputs;
mod network;
mod threats;

use shakmaty::{Board, Chess, Color, Position, Role};

use self::network::{Network, Prediction};
use crate::chess::is_chess960;

static WEIGHTS: &[u8] = include_bytes!("../../../openings/model.dat");

/// It has learnt each side's first so many moves.
const MOVES: usize = 15;
/// Hardly a game has fewer on the board by then.
const LEAST_MEN: usize = 18;

/// For each legal move, or for none where the position is no opening of standard chess.
pub(super) fn predict(position: &Chess, rating: u32) -> Vec<Prediction> {
    // A FEN may say move 1 of any position.
    let is_early = position.fullmoves().get() as usize <= MOVES && position.board().occupied().count() >= LEAST_MEN;
    if !is_early || Color::ALL.iter().all(|&side| men_gone(position.board(), side) >= MOVES) || is_chess960(position) {
        return Vec::new();
    }
    Network::new(WEIGHTS).map(|network| network.predict(position, rating)).unwrap_or_default()
}

/// Those that have left their first squares.
fn men_gone(board: &Board, side: Color) -> usize {
    let start = Board::default();
    Role::ALL.map(|role| (start.by_piece(role.of(side)) & !board.by_piece(role.of(side))).count()).iter().sum()
}
