//! What the feature `bundled` adds.

use crate::book::{Book, Library, OpenBook};
use crate::bundled;

impl Book {
    /// The library that is compiled in. It reads no file, so the user's own lines are not in it.
    pub fn bundled() -> Book {
        Book::of(bundled::library())
    }
}

/// The bundled names serve every book.
pub(super) fn library_for(_: Option<&OpenBook>) -> Library {
    bundled::library()
}
