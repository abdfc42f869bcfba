//! Tables of opening names with the columns `eco`, `name` and `pgn`, as lichess publishes them.

use super::text;
use crate::chess::{Eco, Label, Line};

type TsvRow = Result<(Line, Label), String>;

/// Where the three columns are.
#[derive(Clone, Copy)]
struct Columns {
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
fn header(row: &str) -> Option<Columns> {
    ['\t', ',', ';'].into_iter().find_map(|separator| {
        let cells = cells(row, separator);
        let column = |name: &str| cells.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        Some(Columns { separator, eco: column("eco"), name: column("name")?, pgn: column("pgn")? })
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
    let mut columns = Columns { separator: '\t', eco: Some(0), name: 1, pgn: 2 };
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

fn read_row(cells: &[String], columns: Columns) -> TsvRow {
    let cell = |index: usize| {
        cells.get(index).map(|cell| cell.trim()).ok_or("the row needs eco, name and pgn, with tabs between them")
    };
    let code = columns.eco.map_or(Ok(""), cell)?;
    let eco = Eco::read(&code.to_ascii_uppercase());
    if eco.is_none() && !code.is_empty() {
        return Err(format!("`{}` is not an ECO code from A00 to E99", crate::chess::excerpt(code)));
    }
    // Accents go so that the rows are classic ASCII; other scripts stay as they are.
    let plain = |c: char| {
        deunicode::deunicode_char(c).filter(|_| matches!(c, '\u{c0}'..'\u{250}')).map_or(c.to_string(), str::to_owned)
    };
    let mut name = String::new();
    for letter in cell(columns.name)?.chars() {
        // macOS writes an accent as a mark after its letter.
        if !(matches!(letter, '\u{300}'..'\u{370}') && name.ends_with(|last: char| last.is_ascii())) {
            name += &plain(letter);
        }
    }
    Ok((Line::read(cell(columns.pgn)?)?, Label::with_code(eco, &name)))
}
