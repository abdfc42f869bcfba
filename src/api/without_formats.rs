//! Without the feature `formats`, a file is a `.tbk` or a Polyglot book.

use std::path::Path;

use crate::book::{BookBytes, OpenBook, open_bytes};
use crate::error::Result;

pub(super) fn open(path: &Path, faults: &mut Vec<String>) -> Result<OpenBook> {
    open_bytes(BookBytes::open(path)?, faults)
}
