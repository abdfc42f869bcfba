//! Positions to and from FEN, and the starts of Chess960.

use shakmaty::fen::Fen;
use shakmaty::{Bitboard, Board, ByColor, CastlingMode, Chess, EnPassantMode, Move, Position, PositionError, Setup};

use crate::text::excerpt;

/// The ways to set up a back rank in Chess960.
pub(crate) const BACK_RANKS: u32 = 960;

/// Move lists have a fixed size, which only a board crowded with queens can pass.
const MAX_MEN: usize = 24;

#[derive(Debug, thiserror::Error)]
pub(crate) enum FenError {
    #[error("bad FEN `{fen}`: {cause}")]
    Invalid { fen: String, cause: String },
    #[error("the FEN `{0}` has castling rights of Chess960, which is not on here")]
    NeedsChess960(String),
}

fn invalid(fen: &str, cause: impl ToString) -> FenError {
    FenError::Invalid { fen: excerpt(fen), cause: cause.to_string() }
}

/// Pseudo-legal en passant, so that the text keeps the position's key.
pub(crate) fn fen(position: &Chess) -> String {
    Fen::from_position(position, EnPassantMode::PseudoLegal).to_string()
}

/// As [`read_fen_in`], for standard chess alone.
pub(crate) fn read_fen(text: &str) -> Result<Chess, FenError> {
    read_fen_in(text, CastlingMode::Standard).and_then(|position| allowed(position, CastlingMode::Standard))
}

/// Refuses a position that needs Chess960 where that is not on.
pub(crate) fn allowed(position: Chess, mode: CastlingMode) -> Result<Chess, FenError> {
    if is_chess960(&position) && mode.is_standard() {
        return Err(FenError::NeedsChess960(fen(&position)));
    }
    Ok(position)
}

/// Reads two to six fields, with castling as in X-FEN or Shredder-FEN. It drops castling and en
/// passant rights that the board rules out.
///
/// Rights that fit only Chess960 are often just stale: a king or a rook has moved, and the FEN still says `KQkq`.
/// So where standard chess is `expected`, a position is of Chess960 only if more than its rights shows that.
pub(crate) fn read_fen_in(text: &str, expected: CastlingMode) -> Result<Chess, FenError> {
    let fields: Vec<&str> = text.split_whitespace().collect();
    if fields.len() < 2 {
        return Err(invalid(text, "it needs at least a board and the side to move"));
    }
    let fen: Fen = fields.join(" ").parse().map_err(|cause| invalid(text, cause))?;
    let names_files = fields.get(2).is_some_and(|rights| rights.contains(|c| !"KQkq-".contains(c)));
    let position = set_up(&fen, CastlingMode::Standard)
        .or_else(|standard| match set_up(&fen, CastlingMode::Chess960) {
            Ok(position) if expected.is_chess960() || names_files || is_shuffled(position.board()) => Ok(position),
            _ => standard.ignore_invalid_castling_rights().map_err(Box::new),
        })
        .map_err(|cause| invalid(text, cause))?;
    if position.us().count() > MAX_MEN || position.them().count() > MAX_MEN {
        return Err(invalid(text, format!("a side has more than {MAX_MEN} men")));
    }
    Ok(position)
}

fn set_up(fen: &Fen, mode: CastlingMode) -> Result<Chess, Box<PositionError<Chess>>> {
    let position = fen.clone().into_position(mode).or_else(PositionError::ignore_invalid_ep_square);
    position
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_impossible_check)
        .map_err(Box::new)
}

/// Whether most pieces on the back ranks are off their usual squares, or any are though no pawn has moved.
fn is_shuffled(board: &Board) -> bool {
    let usual = Board::new();
    let at_home = (board.white() & usual.white() | board.black() & usual.black()) & !board.pawns();
    let misplaced = at_home.into_iter().filter(|&square| board.piece_at(square) != usual.piece_at(square)).count();
    let is_start = board.pawns() == usual.pawns() && board.occupied() == usual.occupied();
    is_start || 2 * misplaced > at_home.count()
}

/// Stricter than `==`, which ignores the counters and whether the game is Chess960.
pub(crate) fn is_standard_start(position: &Chess) -> bool {
    *position == Chess::default()
        && position.fullmoves().get() == 1
        && position.halfmoves() == 0
        && !is_chess960(position)
}

/// Whether it comes from castling rights that make sense only in Chess960.
pub(crate) fn is_chess960(position: &Chess) -> bool {
    position.castles().mode().is_chess960()
}

/// The start with each side's back rank by its number from 0 to 959. Both at 518 is standard chess.
pub(crate) fn chess960_start(numbers: ByColor<u32>) -> Chess {
    let mut board = Board::chess960(numbers.white % BACK_RANKS);
    board.extend(Board::chess960(numbers.black % BACK_RANKS).into_iter().filter(|(_, piece)| piece.color.is_black()));
    let castling_rights: Bitboard = board.rooks();
    Setup { board, castling_rights, ..Setup::empty() }.position(CastlingMode::Chess960).unwrap_or_default()
}

/// The position after a legal move.
pub(crate) fn after(position: &Chess, mv: Move) -> Chess {
    let mut next = position.clone();
    next.play_unchecked(mv);
    next
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn starts_have_scharnagls_numbers() {
        let start = |number| fen(&chess960_start(ByColor { white: number, black: 518 }));
        assert_eq!(start(518), fen(&Chess::default()));
        assert!(start(0).contains("/BBQNNRKR w KQkq") && start(959).contains("/RKRNNQBB w KQkq"));
    }

    #[test]
    fn castling_rights_are_kept_refused_or_dropped() {
        for rights in ["KQkq", "HFhf"] {
            let text = format!("bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w {rights} - 0 1");
            assert_eq!(read_fen_in(&text, CastlingMode::Standard).unwrap(), chess960_start(ByColor::default()));
            assert!(read_fen(&text).unwrap_err().to_string().contains("Chess960"));
        }
        assert_eq!(fen(&read_fen("r3k2r/8/8/8/8/8/8/R4RK1 b KQkq e3").unwrap()), "r3k2r/8/8/8/8/8/8/R4RK1 b kq - 0 1");
    }
}
