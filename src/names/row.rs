//! The library format: one variation a row, as `e2e4c7c5,B20 Sicilian Defense`.

use std::borrow::Cow;
use std::path::Path;

use shakmaty::san::San;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingSide, Move, Position, Rank, Role, Square};

use crate::chess::{Label, Line, MoveError, legal_move, read_move, uci};
use crate::text::{self, excerpt};

/// Rows in a classic file.
pub(crate) const CLASSIC_ROWS: usize = 200;
pub(crate) const MAX_PLIES: usize = 2000;
pub(crate) const MAX_NAME: usize = 2000;

/// Tabiya writes commas. Spreadsheets also save with the others.
const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// Why a row's moves end early.
#[derive(Debug, thiserror::Error)]
enum RowError {
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error("`{0}` is not a move; a row holds moves such as e2e4 and 0-0")]
    Unreadable(String),
    #[error("the row is over the limit of {MAX_PLIES} plies")]
    TooLong,
}

pub(crate) struct Row {
    /// The legal beginning.
    pub(crate) line: Line,
    pub(crate) label: Label,
    pub(crate) fault: Option<String>,
}

/// Whether a file in a library folder holds rows: it has no extension or `.txt`, and is no hidden file, backup or notice.
pub(crate) fn is_row_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_uppercase();
    let stem = name.strip_suffix(".TXT").unwrap_or(&name);
    let is_aside = stem.starts_with(['.', '#'])
        || stem.ends_with('~')
        || ["README", "LICENSE", "LICENCE", "COPYING"].contains(&stem);
    !is_aside && (stem != name || !name.contains('.'))
}

/// The limit is on the name alone, without its ECO code.
pub(crate) fn is_overlong(name: &str) -> bool {
    name.len() > MAX_NAME && name.chars().count() > MAX_NAME
}

/// The rows of a file with their line numbers, leaving out comments, empty rows and a title.
pub(crate) fn read_all(content: &str) -> impl Iterator<Item = (usize, Row)> {
    text::lines(content)
        .filter(|(_, row)| !is_blank(row))
        .skip_while(|(_, row)| is_title(row))
        .map(|(number, row)| (number, read(row)))
}

fn is_blank(row: &str) -> bool {
    row.trim_start().starts_with('#') || row.chars().all(|c| c.is_whitespace() || SEPARATORS.contains(&c))
}

/// A row, cut where its moves end.
pub(crate) struct Cells<'a> {
    pub(crate) moves: &'a str,
    /// `None` in a row without a separator.
    name: Option<Cow<'a, str>>,
}

impl<'a> Cells<'a> {
    pub(crate) fn of(row: &'a str) -> Cells<'a> {
        let Some((at, separator)) =
            row.match_indices(SEPARATORS).find(|&(at, separator)| separator != "\t" || is_tab_before_name(row, at))
        else {
            return Cells { moves: row, name: None };
        };
        // Spreadsheets pad short rows with empty cells.
        let name = row[at + 1..].trim_end_matches(|c: char| c.is_whitespace() || separator.contains(c));
        let name = name.trim_start();
        // They also cut a name at its commas, and save the parts as cells.
        let is_cut = separator != "," || (name.starts_with('"') && name.ends_with('"'));
        let name = match separator.chars().next().filter(|_| is_cut) {
            Some(separator) => text::cells(name, separator).join(",").into(),
            None => name.into(),
        };
        Cells { moves: &row[..at], name: Some(name) }
    }
}

/// A tab may also indent a row, or stand between two moves or before the comma.
fn is_tab_before_name(row: &str, at: usize) -> bool {
    let goes_on = match &row.as_bytes()[at + 1..] {
        [] | [b' ' | b'\t' | b',' | b';', ..] => true,
        [b'0' | b'O' | b'o', b'-', b'0' | b'O' | b'o', ..] | [b'0', b'0', b'0', ..] => true,
        &[a, b, b'-' | b'x', c, d, ..] | &[a, b, c, d, ..] => {
            square_at(&[a, b], 0).and(square_at(&[c, d], 0)).is_some()
        }
        _ => false,
    };
    !goes_on && !row[..at].trim_end().is_empty()
}

/// A first row with a mistyped move still holds a square, and so is reported.
fn is_title(row: &str) -> bool {
    let cells = Cells::of(row);
    let moves = cells.moves.as_bytes();
    let is_san = cells.name.is_some() && San::from_ascii(moves.trim_ascii()).is_ok();
    !moves.is_empty() && !is_san && !(0..moves.len().saturating_sub(1)).any(|at| is_lone_square(moves, at))
}

/// Whether a square stands here that is no part of a word or a number.
fn is_lone_square(moves: &[u8], at: usize) -> bool {
    let in_word = at > 1 && moves[at - 2..at].iter().all(u8::is_ascii_alphabetic);
    let in_number = moves.get(at + 2).is_some_and(u8::is_ascii_digit);
    matches!(moves[at].to_ascii_lowercase(), b'a'..=b'h') && moves[at + 1].is_ascii_digit() && !in_word && !in_number
}

fn read(row: &str) -> Row {
    let cells = Cells::of(row);
    let name = cells.name.as_deref().unwrap_or_default();
    let mut line = Line::default();
    let played = play(&mut line, &text::unquoted(cells.moves.trim()))
        .map_err(|cause| format!("ply {}: {cause}", line.len() + 1));
    let label = Label::read(name);
    let too_long = label.name().is_some_and(is_overlong);
    let no_comma = "the row has no comma between its moves and its name";
    let fault = match played {
        Err(fault) if cells.name.is_none() => Some(format!("{fault}; and {no_comma}")),
        Err(fault) => Some(fault),
        Ok(()) if cells.name.is_none() => Some(no_comma.into()),
        Ok(()) if line.len() == 0 => Some("the row has no moves before its comma".into()),
        Ok(()) if name.is_empty() => Some("the row has no name; write `-` for an unnamed line".into()),
        Ok(()) => too_long.then(|| format!("the name is over the limit of {MAX_NAME} characters")),
    };
    // A clone has no spare capacity, which would add a tenth to a large library's memory.
    Row { line: line.clone(), label: if too_long { Label::default() } else { label }, fault }
}

fn play(line: &mut Line, moves: &str) -> Result<(), RowError> {
    let mut rest = moves.trim_start();
    while !rest.is_empty() {
        if line.len() == MAX_PLIES {
            return Err(RowError::TooLong);
        }
        let (mv, length) = next_move(line, rest.as_bytes())?;
        line.push(mv);
        rest = rest[rest.ceil_char_boundary(length)..].trim_start();
    }
    Ok(())
}

/// The move at the start of `rest`, and how many bytes it takes.
fn next_move(line: &Line, rest: &[u8]) -> Result<(Move, usize), RowError> {
    let second = if matches!(rest.get(2), Some(b'-' | b'x')) { 3 } else { 2 };
    let Some((from, to)) = square_at(rest, 0).zip(square_at(rest, second)) else {
        let Some(form) = [&b"0-0-0"[..], b"000", b"0-0"].into_iter().find(|form| starts_with_castling(rest, form))
        else {
            return Err(RowError::Unreadable(excerpt(&String::from_utf8_lossy(&rest[..rest.len().min(4)]))));
        };
        return Ok((read_move(line.position(), if *form == *b"0-0" { b"O-O" } else { b"O-O-O" })?, form.len()));
    };
    let end = second + 2;
    if line.position().board().role_at(from) != Some(Role::Pawn) || !matches!(to.rank(), Rank::First | Rank::Eighth) {
        let plain = legal_move(line.position(), UciMove::Normal { from, to, promotion: None });
        return Ok((plain.map_or_else(|| read_move(line.position(), &rest[..end]), Ok)?, end));
    }
    let (letter, length) = match rest[end..] {
        [b'=', letter, ..] => (letter, end + 2),
        // In `e7e8b8c6` the `b` starts the next move.
        [letter @ (b'q' | b'r' | b'b' | b'n' | b'Q' | b'R' | b'B' | b'N'), ..] if square_at(rest, end).is_none() => {
            (letter, end + 1)
        }
        _ => (b'Q', end),
    };
    Ok((read_move(line.position(), &[&rest[..end], &[b'=', letter]].concat())?, length))
}

fn square_at(text: &[u8], at: usize) -> Option<Square> {
    let &[file, rank] = text.get(at..)?.first_chunk()?;
    Square::from_ascii(&[file.to_ascii_lowercase(), rank]).ok()
}

/// A zero may be written as the letter.
fn starts_with_castling(text: &[u8], form: &[u8]) -> bool {
    let zeros = text.iter().map(|&byte| if byte.eq_ignore_ascii_case(&b'o') { b'0' } else { byte });
    zeros.take(form.len()).eq(form.iter().copied())
}

/// The row for a line from the standard start, without a line end.
pub(crate) fn write(line: &Line, label: &Label) -> String {
    let mut row = String::new();
    for &mv in line.moves() {
        match (mv.castling_side(), mv.promotion()) {
            (Some(CastlingSide::KingSide), _) => row += "0-0 ",
            (Some(CastlingSide::QueenSide), _) => row += "000 ",
            (None, None) => row += &uci(mv).to_string(),
            (None, Some(role)) => row += &format!("{}={}", &uci(mv).to_string()[..4], role.upper_char()),
        }
    }
    format!("{row},{}", write_name(label))
}

/// What follows a row's comma.
pub(crate) fn write_name(label: &Label) -> String {
    let name = label.to_string();
    // Quotes around a name would be read as a spreadsheet's, and a last comma as padding, so those get quotes.
    if Cells::of(&format!(",{name}")).name.is_some_and(|read| read == name) {
        name
    } else {
        format!("\"{}\"", name.replace('"', "\"\""))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::{line_of, seeded};

    fn moves(row: &str) -> String {
        let row = read(row);
        assert_eq!(row.fault, None);
        row.line.uci_moves().join(" ")
    }

    #[test]
    fn castling_reads_in_every_spelling() {
        for ending in ["0-0 0-0 ", "0-0 0-0", "0-00-0", "O-O o-o", "e1g1e8g8", "E1H1 e8-g8"] {
            assert!(moves(&format!("e2e4e7e5g1f3g8f6f1c4f8c5{ending},x")).ends_with("e1g1 e8g8"), "{ending}");
        }
        for ending in ["000 000 ", "000000", "0-0-0 O-O-O", "0-0-0000"] {
            assert!(moves(&format!("d2d4d7d5b1c3b8c6c1f4c8f5d1d2d8d7{ending},x")).ends_with("e1c1 e8c8"), "{ending}");
        }
    }

    #[test]
    fn a_bare_promotion_is_a_queen() {
        for (ending, expected) in
            [("", "g7h8q"), ("=N", "g7h8n"), ("b", "g7h8b"), ("b8c6", "g7h8q b8c6"), ("bb8c6", "g7h8b b8c6")]
        {
            assert!(moves(&format!("h2h4g7g5h4g5a7a6g5g6a6a5g6g7a5a4g7h8{ending},x")).ends_with(expected), "{ending}");
        }
    }

    #[test]
    fn any_blanks_may_part_the_moves() {
        assert_eq!(moves("e2e4 e7e5\u{a0}g1f3\t b8c6 ,x"), "e2e4 e7e5 g1f3 b8c6");
    }

    #[test]
    fn a_fault_keeps_the_legal_beginning() {
        let row = read("e2e4e7e5g1f3b8c6f1c4f8c50-0 0-0 d2d3,a sample line");
        assert_eq!(row.line.len(), 7);
        assert_eq!(row.fault.unwrap(), "ply 8: `O-O` is illegal: Black cannot castle with a knight on g8");
    }

    #[test]
    fn titles_are_skipped_but_mistyped_first_rows_are_not() {
        for title in ["Moves,Name", "My openings 2024", "Table1", "Volume B20 to B99"] {
            let rows: Vec<_> = read_all(&format!("{title}\ne2e4,x")).collect();
            assert_eq!((rows.len(), rows[0].0), (1, 2), "{title}");
        }
        for mistake in ["e2e9,x", "1. e4 e5,x", "Nf3,x", "e2e4"] {
            assert!(read_all(mistake).next().unwrap().1.fault.is_some(), "{mistake}");
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]
        #[test]
        fn rows_round_trip(choices in prop::collection::vec(any::<u8>(), 1..300), name in "(B90 )?[\"a, \n-]{0,4}.{0,9}[\" ,]?") {
            let line = line_of(&choices);
            let label = Label::read(&name);
            let rows: Vec<_> = read_all(&write(&line, &label)).collect();
            prop_assert_eq!(rows.len(), 1);
            prop_assert_eq!(&rows[0].1.fault, &None);
            prop_assert_eq!(rows[0].1.line.moves(), line.moves());
            prop_assert_eq!(&rows[0].1.label, &label);
        }
    }
}
