//! From a query to the line that is to be studied, in the library or in any book.

use crate::book::{Book, OpenBook};
use crate::chess::Line;
use crate::error::{Error, Result};
use crate::names::{Catalog, Category, Cursor, select};
use crate::play::ProbeOptions;

/// Longer than any line of a real book.
const MAX_PLIES: usize = 400;

#[derive(Debug)]
pub(crate) struct FoundLine {
    /// At ply 0.
    pub(crate) cursor: Cursor,
    /// For a row of the library.
    pub(crate) category: Option<Category>,
    /// Which meaning of a name was taken.
    pub(crate) note: Option<String>,
}

/// Whether the book is more than the library, and so has lines that no row names.
pub(crate) fn has_files(book: &Book) -> bool {
    book.books().iter().any(|book| book.name != OpenBook::LIBRARY)
}

/// The library's best match. With book files, moves stand for themselves, and no query for the main line.
pub(crate) fn find(book: &Book, query: &str) -> Result<FoundLine> {
    if let Some(line) = Line::read(query).ok().filter(|_| has_files(book)) {
        let line = if line.len() > 0 { line } else { main_line(book)? };
        let label = book.library().name_of(line.keys()).unwrap_or_default();
        return Ok(FoundLine { cursor: Cursor::along(line, Some(label)), category: None, note: None });
    }
    let selection = select(book.library(), query)?;
    let variation = selection.best(book.library());
    Ok(FoundLine { cursor: Cursor::new(&variation), category: Some(variation.category), note: selection.note() })
}

fn main_line(book: &Book) -> Result<Line> {
    let start = Line::default();
    let first = book.default_probe(&start).checked()?.playable().first().map(|heaviest| heaviest.edge.mv);
    let first = first.ok_or_else(|| Error::Unmet("the book has no first move; give moves, such as `1. e4`".into()))?;
    let moves = book.best_line(&start, first, MAX_PLIES, ProbeOptions::default());
    Ok(start.followed_by(&moves))
}
