//! The text board: eight rows of eight characters, with Black in upper case.

use shakmaty::{Board, Color, File, Rank, Role, Square};

use crate::text;

pub(crate) const MAX_FILE: u64 = 1 << 20;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BoardError {
    #[error("the board has {0} rows and needs 8; `tabiya board init` prints an example")]
    Rows(usize),
    #[error("row {} (rank {rank}): it has {count} characters and needs 8", 8 - rank.to_u32())]
    Width { rank: Rank, count: usize },
    #[error("row {} (rank {rank}): `{letter}` is not a piece; use k, q, r, b, n and p", 8 - rank.to_u32())]
    Piece { rank: Rank, letter: char },
}

pub(crate) fn write(board: &Board) -> String {
    let mut rows = String::new();
    for rank in Rank::ALL.into_iter().rev() {
        rows.extend(File::ALL.map(|file| Square::from_coords(file, rank)).map(|square| match board.piece_at(square) {
            Some(piece) => piece.color.fold_wb(piece.role.char(), piece.role.upper_char()),
            None if square.is_light() => '-',
            None => ' ',
        }));
        rows.push('\n');
    }
    rows
}

pub(crate) fn read(content: &str) -> Result<Board, BoardError> {
    let rows: Vec<&str> = text::lines(content)
        .map(|(_, row)| row)
        .filter(|row| !row.trim().is_empty() || row.chars().count() >= 7)
        .collect();
    let mut board = Board::empty();
    for (row, rank) in rows.iter().zip(Rank::ALL.into_iter().rev()) {
        read_row(&mut board, row, rank)?;
    }
    if rows.len() != 8 {
        return Err(BoardError::Rows(rows.len()));
    }
    Ok(board)
}

fn read_row(board: &mut Board, row: &str, rank: Rank) -> Result<(), BoardError> {
    let mut squares: Vec<char> = row.chars().collect();
    while squares.len() > 8 && squares.last().is_some_and(|&last| last.is_whitespace() || last == '|') {
        squares.pop();
    }
    let starts_dark = Square::from_coords(File::A, rank).is_dark();
    match squares.len() {
        8 => {}
        // The lost blank stood on the rank's one dark end.
        7 if starts_dark => squares.insert(0, ' '),
        7 => squares.push(' '),
        count => return Err(BoardError::Width { rank, count }),
    }
    for (letter, file) in squares.into_iter().zip(File::ALL).filter(|(letter, _)| letter.is_alphabetic()) {
        let role = Role::from_char(letter).ok_or(BoardError::Piece { rank, letter })?;
        board.set_piece_at(Square::from_coords(file, rank), role.of(Color::from_white(letter.is_lowercase())));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use shakmaty::Position;

    use super::*;
    use crate::chess::{line_of, seeded};

    proptest! {
        #![proptest_config(seeded(100))]
        #[test]
        fn boards_round_trip_with_or_without_outer_blanks(choices in prop::collection::vec(any::<u8>(), 0..150)) {
            let board = line_of(&choices).position().board().clone();
            let trimmed: Vec<String> = write(&board).lines().map(|row| row.trim().to_owned()).collect();
            prop_assert_eq!(read(&write(&board)), Ok(board.clone()));
            prop_assert_eq!(read(&trimmed.join("\r\n")), Ok(board));
        }
    }
}
