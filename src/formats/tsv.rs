//! Tables of opening names with the columns `eco`, `name` and `pgn`, as lichess publishes them.

use crate::chess::{Eco, Label, Line, LineError};
use crate::text::{self, excerpt};

#[derive(Debug, thiserror::Error)]
pub(crate) enum TsvError {
    #[error("the row needs eco, name and pgn, with tabs between them")]
    MissingCell,
    #[error("`{0}` is not an ECO code from A00 to E99")]
    Eco(String),
    #[error(transparent)]
    Moves(#[from] LineError),
}

type TsvRow = Result<(Line, Label), TsvError>;

/// Where the three columns are.
#[derive(Clone, Copy)]
struct TsvColumns {
    separator: char,
    eco: Option<usize>,
    name: usize,
    pgn: usize,
}

/// Titles may fill the lines above the header.
const HEADER_REACH: usize = 10;

fn cells(row: &str, separator: char) -> Vec<String> {
    text::cells(row, separator).iter().map(|cell| cell.trim().to_owned()).collect()
}

/// Spreadsheets also save a table with commas or semicolons.
fn header(row: &str) -> Option<TsvColumns> {
    ['\t', ',', ';'].into_iter().find_map(|separator| {
        let cells = cells(row, separator);
        let column = |name: &str| cells.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        Some(TsvColumns { separator, eco: column("eco"), name: column("name")?, pgn: column("pgn")? })
    })
}

fn is_row(row: &str) -> bool {
    matches!(&cells(row, '\t')[..], [eco, _, _, ..] if Eco::read(eco).is_some())
}

/// Whether the text has the table's header, or a row of it, near its top.
pub(crate) fn is_table(content: &str) -> bool {
    text::lines(content).take(HEADER_REACH).any(|(_, row)| header(row).is_some() || is_row(row))
}

/// Each row's line, or why it has none, with its line number.
pub(crate) fn read(content: &str) -> Vec<(usize, TsvRow)> {
    let titles = text::lines(content).take(HEADER_REACH).position(|(_, row)| header(row).is_some()).unwrap_or(0);
    let mut columns = TsvColumns { separator: '\t', eco: Some(0), name: 1, pgn: 2 };
    let mut rows = Vec::new();
    for (index, (number, row)) in text::lines(content).enumerate() {
        if index < titles && !is_row(row) {
            continue;
        }
        if let Some(found) = header(row) {
            columns = found;
        } else if !row.trim().trim_matches(columns.separator).is_empty() && !row.starts_with('#') {
            rows.push((number, read_row(&cells(row, columns.separator), columns)));
        }
    }
    rows
}

fn read_row(cells: &[String], columns: TsvColumns) -> TsvRow {
    let code = columns.eco.map_or(Ok(""), |index| cell(cells, index))?;
    let eco = Eco::read(&code.to_ascii_uppercase());
    if eco.is_none() && !code.is_empty() {
        return Err(TsvError::Eco(excerpt(code)));
    }
    let name = without_accents(cell(cells, columns.name)?);
    Ok((Line::read(cell(cells, columns.pgn)?)?, Label::with_code(eco, &name)))
}

fn cell(cells: &[String], index: usize) -> Result<&str, TsvError> {
    cells.get(index).map(String::as_str).ok_or(TsvError::MissingCell)
}

/// So that the rows are classic ASCII. Other scripts stay as they are.
fn without_accents(text: &str) -> String {
    let mut plain = String::new();
    for letter in text.chars() {
        match letter {
            '\u{c0}'..'\u{250}' if let Some(ascii) = deunicode::deunicode_char(letter) => plain += ascii,
            // macOS writes an accent as a mark after its letter.
            '\u{300}'..'\u{370}' if plain.ends_with(|last: char| last.is_ascii()) => {}
            _ => plain.push(letter),
        }
    }
    plain
}
