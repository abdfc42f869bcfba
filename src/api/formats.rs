//! What the feature `formats` adds.

use std::path::Path;

use super::library_for;
use crate::book::OpenBook;
use crate::error;
use crate::formats;

pub(super) fn open(path: &Path, faults: &mut Vec<String>) -> error::Result<OpenBook> {
    if OpenBook::is_library(path) && !cfg!(feature = "bundled") {
        return Err(error::Error::data(path, "the bundled book needs the feature `bundled`"));
    }
    formats::open(path, &library_for(None), faults)
}
