//! What the feature `formats` adds.

use std::path::Path;

use super::{Error, library_for};
use crate::book::{Book, OpenBook};
use crate::error;
use crate::formats::{self, LibraryLoader};

impl Book {
    /// A library folder. Faulty rows do not stop it from loading; see [`Book::faults`].
    ///
    /// ```
    /// let folder = tempfile::tempdir()?;
    /// std::fs::write(folder.path().join("Fre"), "e2e4e7e6,C00 My French\n")?;
    /// let book = tabiya::Book::open_library(folder.path())?;
    /// assert_eq!(book.moves(&tabiya::Position::from_moves("e4")?)[0].san, "e6");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open_library(folder: impl AsRef<Path>) -> Result<Book, Error> {
        let mut faults = Vec::new();
        let library = LibraryLoader::new(&library_for(None)).load(folder.as_ref(), &mut faults).map_err(Error)?;
        Ok(Book { faults, ..Book::of(library) })
    }
}

pub(super) fn open(path: &Path, faults: &mut Vec<String>) -> error::Result<OpenBook> {
    if OpenBook::is_library(path) && !cfg!(feature = "bundled") {
        return Err(error::Error::data(path, "the bundled book needs the feature `bundled`"));
    }
    formats::open(path, &library_for(None), faults)
}
