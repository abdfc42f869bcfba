//! An opening's set-up: each side's developing moves in its main line, for games that cannot have its name.

use shakmaty::{Board, ByColor, Chess, Color, Move, Position, Role};

use super::{Candidate, Probe};
use crate::chess::{Line, keeps_material};

const SET_UP_PLIES: usize = 16;
/// Once more of a side's men than these are lost, or stand neither at home nor as in the set-up, it is given up.
const MAX_STRAYS: usize = 3;
/// In a position with this many games, a move that nobody played has something wrong with it.
const WELL_KNOWN: u64 = 200;

#[derive(Debug, Default)]
pub(super) struct SetUp {
    /// The first move of each man, in the main line's order.
    moves: ByColor<Vec<Move>>,
}

impl SetUp {
    pub(super) fn of(main_line: &Line) -> SetUp {
        let home = Board::default();
        let mut set_up = SetUp::default();
        for (position, mv) in main_line.steps().take(SET_UP_PLIES) {
            let is_first = mv.from().is_some_and(|from| home.piece_at(from) == position.board().piece_at(from));
            if is_first && !mv.is_capture() {
                set_up.moves[position.turn()].push(mv);
            }
        }
        set_up
    }

    /// The first of the mover's remaining moves that is sound. `probe` has the book's moves.
    pub(super) fn next(&self, position: &Chess, probe: &Probe, is_allowed: impl Fn(Move) -> bool) -> Option<Move> {
        if self.strays(position.board(), position.turn()) > MAX_STRAYS {
            return None;
        }
        let legal = position.legal_moves();
        let mut remaining = self.moves[position.turn()].iter().copied().filter(|mv| legal.contains(mv));
        remaining.find(|&mv| is_allowed(mv) && is_sound(position, &probe.candidates, mv))
    }

    fn strays(&self, board: &Board, side: Color) -> usize {
        let home = Board::default();
        let mut in_place = 0;
        for role in Role::ALL {
            let mut squares = home.by_piece(role.of(side));
            for mv in &self.moves[side] {
                squares.extend(match (mv.castling_side(), role) {
                    (Some(wing), Role::King) => Some(wing.king_to(side)),
                    (Some(wing), Role::Rook) => Some(wing.rook_to(side)),
                    _ => (mv.role() == role).then_some(mv.to()),
                });
            }
            in_place += (board.by_piece(role.of(side)) & squares).count();
        }
        home.by_color(side).count().saturating_sub(in_place)
    }
}

fn is_sound(position: &Chess, candidates: &[Candidate], mv: Move) -> bool {
    match candidates.iter().find(|candidate| candidate.edge.mv == mv) {
        Some(listed) => listed.is_playable() && (listed.edge.value.is_some() || keeps_material(position, mv)),
        None => {
            let games: u64 = candidates.iter().map(|candidate| candidate.edge.games()).sum();
            games < WELL_KNOWN && keeps_material(position, mv)
        }
    }
}
