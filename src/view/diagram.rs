//! A board for people to read in plain text, with White in upper case as in FEN.

use shakmaty::{Board, File, Rank, Square};

pub(crate) fn write(board: &Board) -> Vec<String> {
    let footer = ["  +----------------", "    a b c d e f g h"].map(str::to_owned);
    Rank::ALL
        .into_iter()
        .rev()
        .map(|rank| {
            format!(
                "{rank} | {}",
                File::ALL
                    .map(|file| board
                        .piece_at(Square::from_coords(file, rank))
                        .map_or('.', |piece| piece.char())
                        .to_string())
                    .join(" ")
            )
        })
        .chain(footer)
        .collect()
}
