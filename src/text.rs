//! Text as lines and cells, and as it is safe to print.

use std::borrow::Cow;
use std::ops::Range;

/// Lines with their numbers from 1, however they end, and without the marks that joined files
/// and DOS leave at their edges.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = line_places(text.as_bytes()).map(|place| &text[place]);
    (1..).zip(lines.map(|line| line.trim_matches(['\u{feff}', '\u{1a}'])))
}

/// Where each line lies, without its line end.
pub(crate) fn line_places(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next?;
        let end = memchr::memchr2(b'\n', b'\r', &bytes[start..]).map_or(bytes.len(), |length| start + length);
        // Files converted twice end their lines with two carriage returns and a line feed.
        let ending =
            ["\n", "\r\n", "\r\r\n", "\r"].into_iter().find(|ending| bytes[end..].starts_with(ending.as_bytes()));
        next = ending.map(|ending| end + ending.len());
        Some(start..end)
    })
}

/// A row's cells, each without its quotes. A separator inside a quoted cell is text.
pub(crate) fn cells(row: &str, separator: char) -> Vec<Cow<'_, str>> {
    let mut cells = Vec::new();
    let mut start = 0;
    let mut is_quoted = false;
    for (at, letter) in row.char_indices() {
        if letter == '"' && row[start..].strip_prefix(' ').unwrap_or(&row[start..]).starts_with('"') {
            is_quoted = !is_quoted;
        } else if letter == separator && !is_quoted {
            cells.push(&row[start..at]);
            start = at + letter.len_utf8();
        }
    }
    cells.push(&row[start..]);
    cells
        .into_iter()
        .map(|cell| if cell.trim().starts_with('"') { unquoted(cell.trim()) } else { cell.into() })
        .collect()
}

/// A cell without the quotes that a spreadsheet puts around it.
pub(crate) fn unquoted(cell: &str) -> Cow<'_, str> {
    match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.replace("\"\"", "").contains('"') => inner.replace("\"\"", "\"").into(),
        _ => cell.into(),
    }
}

/// Blanks whatever could end a line, steer a terminal or reorder the text around it.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_plain = text.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte));
    if !is_plain && text.contains(steers) { text.replace(steers, " ").into() } else { text.into() }
}

fn steers(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{a0}' | '\u{2028}'..='\u{202f}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// The start of some input, short and safe enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", printable(&text[..end])),
        None => printable(text).into_owned(),
    }
}

/// A number with its noun, as `1 game` or `2 games`.
pub(crate) fn counted(count: impl TryInto<u64>, one: &str, many: &str) -> String {
    let count = count.try_into().unwrap_or(0);
    format!("{count} {}", if count == 1 { one } else { many })
}
