//! A board for people to read in plain text, with White in upper case as in FEN.

use shakmaty::{Board, File, Rank, Square};

pub(crate) fn write(board: &Board) -> Vec<String> {
    let row = |rank: Rank| {
        let letter =
            |file| board.piece_at(Square::from_coords(file, rank)).map_or('.', |piece| piece.char()).to_string();
        format!("{rank} | {}", File::ALL.map(letter).join(" "))
    };
    let footer = ["  +----------------", "    a b c d e f g h"].map(str::to_owned);
    Rank::ALL.into_iter().rev().map(row).chain(footer).collect()
}
