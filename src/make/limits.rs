//! The sizes of book and suite that the jobs which hold their positions in memory will take.

use crate::book::{Book, Walk, roots};
use crate::chess::{Key, Line};
use crate::error::{Error, Result};

const MAX_ENTRIES: u64 = 5_000_000;
const ADVICE: &str = "`tabiya probe` looks into a book of any size, and `tabiya merge` converts a .tbk or .bin";

/// Every position that the books can list, which a walk then tries to reach.
pub(super) fn listed_positions(book: &Book) -> Result<Vec<Key>> {
    let mut keys = Vec::new();
    for book in &book.books {
        if book.source.entries().is_some_and(|entries| entries > MAX_ENTRIES) {
            return Err(Error::Data(format!(
                "{}: it is over the limit of {MAX_ENTRIES} entries for this job; {ADVICE}",
                book.name
            )));
        }
        book.source.expect_walk()?;
        keys.extend(book.source.keys()?);
    }
    Ok(keys)
}

/// The starts that any of the books has.
pub(super) fn roots_of<'a>(books: impl IntoIterator<Item = &'a Book>) -> Result<Vec<Line>> {
    let mut starts = vec![Line::default()];
    for book in books.into_iter().flat_map(|book| &book.books) {
        starts.extend(roots(&*book.source)?);
    }
    Ok(starts)
}

/// For books that do not say truly how large they are. Two books may have twice the entries of one.
pub(super) fn check_walk(walk: &Walk) -> Result<()> {
    if walk.len() as u64 > 2 * MAX_ENTRIES {
        return Err(Error::Data(format!("the book is over the limit of {MAX_ENTRIES} entries for this job; {ADVICE}")));
    }
    Ok(())
}
