//! Bytes to text, and text to lines, within a size limit.

use std::io::{self, BufRead, Read};
use std::path::Path;

use super::file;
use crate::error::{Error, Result};

/// The largest library, TSV or EPD file that we read.
pub(crate) const MAX_FILE: u64 = 64 << 20;

/// The longest line that we take from a GUI, an engine or a keyboard.
pub(crate) const MAX_LINE: usize = 1 << 20;

/// UTF-8, or UTF-16 by its byte order mark. Other bytes become U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Whether [`decode`] met bytes that it could not read.
pub(crate) fn is_spoiled(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

pub(crate) fn read(path: &Path, limit: u64) -> Result<String> {
    read_bytes(path, limit).map(|bytes| decode(&bytes))
}

pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    take_bytes(path, file::open(path)?, limit)
}

/// As [`read_bytes`], for a file that is already open.
pub(crate) fn take_bytes(path: &Path, input: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(limit + 1).read_to_end(&mut bytes).map_err(Error::read(path))?;
    if bytes.len() as u64 > limit {
        let cause =
            format!("it is over the limit of {} MiB; check that it is the right file, or split it", limit >> 20);
        return Err(Error::data(path, cause));
    }
    Ok(bytes)
}

/// Lines with their numbers from 1, however they end, and without the marks that joined files
/// and DOS leave at their edges.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(lines.map(|line| line.trim_matches(['\u{feff}', '\u{1a}'])))
}

/// A cell without the quotes that a spreadsheet puts round it.
pub(crate) fn unquoted(cell: &str) -> String {
    match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.replace("\"\"", "").contains('"') => inner.replace("\"\"", "\""),
        _ => cell.to_owned(),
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
    let line = String::from_utf8_lossy(&bytes).trim_end_matches(['\r', '\n']).to_owned();
    Ok(Some(if cut { Piped::Cut(line) } else { Piped::Whole(line) }))
}
