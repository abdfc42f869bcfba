//! Positions to and from FEN.

use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Move, Position, PositionError, PositionErrorKinds};

use super::excerpt;

/// Pseudo-legal en passant, so that the text keeps the position's key.
pub(crate) fn fen(position: &Chess) -> String {
    Fen::from_position(position, EnPassantMode::PseudoLegal).to_string()
}

/// Reads four to six fields, and drops castling and en passant rights that the board rules out.
pub(crate) fn read_fen(text: &str) -> Result<Chess, String> {
    let refuse = |cause: &dyn std::fmt::Display| format!("bad FEN `{}`: {cause}", excerpt(text));
    let fields: Vec<&str> = text.split_whitespace().collect();
    if fields.len() < 2 {
        return Err(refuse(&"it needs at least a board and the side to move"));
    }
    let fen: Fen = fields.join(" ").parse().map_err(|cause| refuse(&cause))?;
    let position: Chess = fen
        .into_position(CastlingMode::Standard)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_impossible_check)
        .map_err(|cause| refuse(&cause))?;
    // Move lists have a fixed size, which only a board crowded with queens can pass.
    if position.us().count() > 24 || position.them().count() > 24 {
        return Err(refuse(&"a side has more than 24 men"));
    }
    Ok(position)
}

/// Whether the FEN's castling rights make sense only in Chess960.
pub(crate) fn is_chess960(text: &str) -> bool {
    text.trim().parse::<Fen>().is_ok_and(|fen| {
        let standard = fen.clone().into_position::<Chess>(CastlingMode::Standard);
        standard.is_err_and(|cause| cause.kinds().contains(PositionErrorKinds::INVALID_CASTLING_RIGHTS))
            && fen.into_position::<Chess>(CastlingMode::Chess960).is_ok()
    })
}

/// The position after a legal move.
pub(crate) fn after(position: &Chess, mv: Move) -> Chess {
    let mut next = position.clone();
    next.play_unchecked(mv);
    next
}
