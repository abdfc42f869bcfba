//! Short cuts for walks through a book, where building a move list for every position would take half the time.
//! They answer only the plain cases, and leave the rest to shakmaty.

use shakmaty::uci::UciMove;
use shakmaty::{Bitboard, CastlingSide, Chess, Move, Piece, Position, Rank, Role, Square, attacks};

/// A move in coordinates, if it is legal.
pub(crate) fn legal_move(position: &Chess, mv: UciMove) -> Option<Move> {
    plain_move(position, mv).or_else(|| mv.to_move(position).ok())
}

fn plain_move(position: &Chess, mv: UciMove) -> Option<Move> {
    let UciMove::Normal { from, to, promotion: None } = mv else { return None };
    let piece = position.board().piece_at(from).filter(|piece| piece.color == position.turn())?;
    if plain_targets(position, piece, from).contains(to) { normal_move(position, piece.role, from, to) } else { None }
}

/// Where a piece of the mover's can go without castling, promoting or taking en passant, whatever becomes of its king.
#[inline(always)]
pub(super) fn plain_targets(position: &Chess, piece: Piece, from: Square) -> Bitboard {
    let occupied = position.board().occupied();
    if piece.role == Role::Pawn {
        let ahead = |squares: Bitboard| squares.shift(piece.color.fold_wb(8, -8)) & !occupied;
        let one_step = ahead(from.into());
        let two_steps = ahead(one_step & piece.color.relative_rank(Rank::Third));
        let captures = attacks::pawn_attacks(piece.color, from) & position.them();
        (one_step | two_steps | captures) & !Bitboard::BACKRANKS
    } else {
        attacks::attacks(from, piece, occupied) & !position.us()
    }
}

/// Whether [`plain_targets`] surely has every legal move.
pub(super) fn has_only_plain_moves(position: &Chess) -> bool {
    let mover = position.turn();
    let castles = position.castles();
    let may_promote = (position.our(Role::Pawn) & mover.relative_rank(Rank::Seventh)).any();
    !may_promote
        && !CastlingSide::ALL.into_iter().any(|side| {
            castles.has(mover, side) && (castles.path(mover, side) & position.board().occupied()).is_empty()
        })
        && position.pseudo_legal_ep_square().is_none()
}

/// The move of a piece that can go there, unless it leaves the king in check.
#[inline(always)]
fn normal_move(position: &Chess, role: Role, from: Square, to: Square) -> Option<Move> {
    let board = position.board();
    let king = if role == Role::King { to } else { board.king_of(position.turn())? };
    let checkers = board.attacks_to(king, !position.turn(), (board.occupied() ^ from) | to).without(to);
    checkers.is_empty().then(|| Move::Normal { role, from, capture: board.role_at(to), to, promotion: None })
}

/// Whether the side to move is neither mated nor stalemated. Some pawn can nearly always step forward.
pub(crate) fn has_move(position: &Chess) -> bool {
    let step = position.turn().fold_wb(8, -8);
    let free_pawns = position.our(Role::Pawn) & (!position.board().occupied()).shift(-step);
    free_pawns
        .into_iter()
        .any(|from| from.offset(step).and_then(|to| normal_move(position, Role::Pawn, from, to)).is_some())
        || !position.legal_moves().is_empty()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::{line_of, seeded};

    #[test]
    fn a_free_pawn_is_no_move_in_a_mate_or_when_it_is_pinned() {
        for fen in ["6k1/8/8/8/8/8/5PPP/r5K1 w", "7k/6b1/4b3/8/8/n7/1P6/K7 w"] {
            assert!(!has_move(&crate::chess::read_fen(fen).unwrap()), "{fen}");
        }
    }

    proptest! {
        #![proptest_config(seeded(150))]
        #[test]
        fn coordinates_are_legal_just_where_shakmaty_says(choices in prop::collection::vec(any::<u8>(), 0..300)) {
            let line = line_of(&choices);
            let position = line.position();
            for from in Square::ALL {
                for mv in Square::ALL.map(|to| UciMove::Normal { from, to, promotion: None }) {
                    prop_assert_eq!(legal_move(position, mv), mv.to_move(position).ok());
                }
            }
            prop_assert_eq!(has_move(position), !position.legal_moves().is_empty());
        }
    }
}
