//! Without the feature `formats`, a file is a `.tbk` or a Polyglot book.

use std::path::Path;

use crate::book::{BookBytes, OpenBook, open_bytes};
use crate::error::Result;

pub(super) fn open(path: &Path, faults: &mut Vec<String>) -> Result<OpenBook> {
    #[cfg(feature = "bundled")]
    if let Some(rating) = OpenBook::club_rating(path) {
        return crate::bundled::open_club(rating);
    }
    open_bytes(BookBytes::open(path)?, faults)
}
