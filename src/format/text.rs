//! Bytes to text, and text to lines.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};
use std::ops::Range;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The longest line that we take from a GUI, an engine or a keyboard.
pub(crate) const MAX_LINE: usize = 1 << 20;

/// A whole file, or a line from a pipe, as text. A byte order mark overrules the guess.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_of(bytes).decode(bytes).0
}

pub(crate) fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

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

/// A cell without the quotes that a spreadsheet puts round it.
pub(crate) fn unquoted(cell: &str) -> Cow<'_, str> {
    match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.replace("\"\"", "").contains('"') => inner.replace("\"\"", "\"").into(),
        _ => cell.into(),
    }
}

/// A line from a pipe.
pub(crate) enum Piped {
    Whole(String),
    /// The first [`MAX_LINE`] bytes. The rest is still unread.
    Cut(String),
}

/// The next line, or `None` at the end of input.
pub(crate) fn next_line(input: &mut impl BufRead) -> io::Result<Option<Piped>> {
    let mut bytes = Vec::new();
    if input.take(MAX_LINE as u64).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    let cut = bytes.len() == MAX_LINE && !bytes.ends_with(b"\n");
    let line = decode(&bytes).trim_end_matches(['\r', '\n']).to_owned();
    Ok(Some(if cut { Piped::Cut(line) } else { Piped::Whole(line) }))
}
