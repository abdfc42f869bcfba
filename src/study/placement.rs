//! From pieces on a board to a position: whose move it is, and with what rights.

use shakmaty::{Bitboard, Board, CastlingMode, Chess, Color, FromSetup, Position, PositionError, Rank, Setup, Square};

use crate::book::Library;
use crate::chess::{Key, read_move};
use crate::error::{Error, Result};
use crate::names::Catalog;

/// Takes the turn and rights from the library where it knows the placement, or else from `turn`
/// and the move to be played. Castling is then allowed where king and rook are at home.
pub(crate) fn position_of(library: &Library, board: &Board, turn: Option<Color>, mv: Option<&str>) -> Result<Chess> {
    let mut readings: Vec<Chess> = Vec::new();
    let mut refusal = String::new();
    for turn in Color::ALL.into_iter().filter(|&side| turn.is_none_or(|turn| turn == side)) {
        // The fullest rights and no en passant come first, so they win unless there is evidence against them.
        let mut rights: Vec<Bitboard> = Bitboard::CORNERS.carry_rippler().collect();
        rights.sort_by_key(|rights| std::cmp::Reverse(rights.count()));
        let passed =
            [None].into_iter().chain(Bitboard::from_rank(turn.relative_rank(Rank::Sixth)).into_iter().map(Some));
        for (ep_square, castling_rights) in
            passed.flat_map(|square: Option<Square>| rights.iter().map(move |&rights| (square, rights)))
        {
            let setup = Setup { board: board.clone(), turn, castling_rights, ep_square, ..Setup::empty() };
            match Chess::from_setup(setup, CastlingMode::Standard).or_else(PositionError::ignore_impossible_check) {
                Ok(position) => readings.push(position),
                Err(cause) if ep_square.is_none() && castling_rights.is_empty() => refusal = cause.to_string(),
                Err(_) => {}
            }
        }
    }
    if readings.is_empty() {
        return Err(Error::Data(format!("the board shows an {refusal}; remember that upper case is Black")));
    }
    let allows_move = |position: &&Chess| mv.is_some_and(|mv| read_move(position, mv.as_bytes()).is_ok());
    let known = readings.iter().rev().filter_map(|position| Some((library.familiarity(Key::of(position))?, position)));
    if let Some((_, position)) = known.max_by_key(|(familiarity, position)| (allows_move(position), *familiarity)) {
        return Ok(position.clone());
    }
    let owner = mv.and_then(|mv| board.color_at(mv.get(..2)?.to_ascii_lowercase().parse().ok()?));
    let mut fitting: Vec<&Chess> = readings.iter().filter(allows_move).collect();
    if fitting.is_empty() {
        fitting.extend(readings.iter().filter(|position| owner.is_none_or(|owner| owner == position.turn())));
    }
    match (fitting.first(), fitting.last()) {
        (Some(first), Some(last)) if first.turn() != last.turn() => {
            Err(Error::Usage("the board does not show whose move it is; add --turn white or --turn black".into()))
        }
        (first, _) => Ok(first.copied().unwrap_or(&readings[0]).clone()),
    }
}
