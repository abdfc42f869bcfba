//! An opening's set-up: each side's developing moves in its main line, for games that cannot have its name.

use shakmaty::{Bitboard, Board, ByColor, Chess, Color, Move, Position, Role, Square, attacks};

use super::Probe;
use crate::chess::{Line, after, keeps_material};

const SET_UP_PLIES: usize = 16;
/// Once more of a side's men than these are lost, or stand neither at home nor as in the set-up, it is given up.
const MAX_STRAYS: usize = 3;
/// In a position with this many games, a move that nobody played has something wrong with it.
const WELL_KNOWN: u64 = 200;
/// The centipawns that a move of the set-up may give away. The move that makes an offbeat opening costs about 50.
pub(crate) const MAX_SET_UP_LOSS: i32 = 60;

#[derive(Debug, Default)]
pub(super) struct SetUp {
    /// The first move of each man, in the main line's order. Moves after a capture belong to another structure.
    moves: ByColor<Vec<Move>>,
}

impl SetUp {
    pub(super) fn of(main_line: &Line) -> SetUp {
        let mut set_up = SetUp::default();
        for (position, mv) in main_line.steps().take(SET_UP_PLIES).take_while(|(_, mv)| !mv.is_capture()) {
            if home_square(position.board(), mv).is_some() {
                set_up.moves[position.turn()].push(mv);
            }
        }
        set_up
    }

    /// The mover's moves that can be played now. A check is not the developing move that was meant.
    pub(super) fn remaining(&self, position: &Chess) -> Vec<Move> {
        if self.strays(position.board(), position.turn()) > MAX_STRAYS {
            return Vec::new();
        }
        let legal = position.legal_moves();
        let mut moves = Vec::new();
        // The squares that earlier moves of the main line still need: no knight stands before a pawn that goes first.
        let mut needed = Bitboard::EMPTY;
        for &mv in &self.moves[position.turn()] {
            if legal.contains(&mv) && !needed.contains(mv.to()) && !after(position, mv).is_check() {
                moves.push(mv);
            }
            if let Some(from) = home_square(position.board(), mv) {
                needed |= attacks::between(from, mv.to()).with(mv.to());
            }
        }
        moves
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

/// Where a move starts, if the man that begins the game there still stands on it.
fn home_square(board: &Board, mv: Move) -> Option<Square> {
    mv.from().filter(|&from| board.piece_at(from) == Board::default().piece_at(from))
}

/// `probe` has the book's moves. Without a value, a short search can vouch only for a quiet position.
pub(super) fn is_sound(position: &Chess, probe: &Probe, mv: Move) -> bool {
    let listed = probe.candidates.iter().find(|candidate| candidate.edge.mv == mv);
    let games: u64 = probe.candidates.iter().map(|candidate| candidate.edge.games()).sum();
    if listed.map_or(games >= WELL_KNOWN, |listed| !listed.is_playable()) {
        return false;
    }
    match listed.and_then(|listed| listed.edge.score()).zip(probe.node.best_score()) {
        Some((score, best)) => best.value() - score.value() <= MAX_SET_UP_LOSS,
        None => (listed.is_some() || !has_pawn_tension(position.board())) && keeps_material(position, mv),
    }
}

fn has_pawn_tension(board: &Board) -> bool {
    let mut whites = board.by_piece(Color::White.pawn()).into_iter();
    whites.any(|square| attacks::pawn_attacks(Color::White, square).intersects(board.by_piece(Color::Black.pawn())))
}
