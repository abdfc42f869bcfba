//! A book that is open. `formats::open` adds the formats other than `.tbk` and Polyglot.

use std::path::Path;
use std::sync::Arc;

use super::tbk::MAGIC;
use super::{BookBytes, Library, MemoryBook, PolyglotReader, Source, TbkReader};
use crate::error::Result;

/// For the jobs that keep or check more of a file than its records.
#[derive(Clone, Debug)]
pub(crate) enum BookKind {
    Tbk(Arc<TbkReader>),
    Polyglot(Arc<PolyglotReader>),
    Library,
    Club,
    Other,
}

/// One file or library that a [`Book`](super::Book) plays from.
#[derive(Clone, Debug)]
pub(crate) struct OpenBook {
    pub(crate) name: String,
    /// As in "a Polyglot book".
    pub(crate) format: &'static str,
    pub(crate) source: Arc<dyn Source>,
    pub(crate) kind: BookKind,
}

impl OpenBook {
    /// The word that stands for the library in a list of books.
    pub(crate) const LIBRARY: &str = "library";

    /// What stands before a rating, for the club book.
    pub(crate) const CLUB: &str = "club:";

    /// The text after [`OpenBook::CLUB`], for a name that starts with it.
    pub(crate) fn club_rating(path: &Path) -> Option<&str> {
        let (prefix, rating) = path.to_str()?.split_at_checked(OpenBook::CLUB.len())?;
        prefix.eq_ignore_ascii_case(OpenBook::CLUB).then_some(rating.trim())
    }

    /// Whether the name is that of no file.
    pub(crate) fn is_built_in(path: &Path) -> bool {
        OpenBook::is_library(path) || OpenBook::club_rating(path).is_some()
    }

    pub(crate) fn is_library(path: &Path) -> bool {
        path.as_os_str().eq_ignore_ascii_case(OpenBook::LIBRARY)
    }

    pub(crate) fn of(library: &Library) -> OpenBook {
        let source = Arc::new(library.stack().clone());
        OpenBook { name: OpenBook::LIBRARY.into(), format: "a library", source, kind: BookKind::Library }
    }

    pub(crate) fn of_tbk(reader: TbkReader) -> OpenBook {
        let name = reader.path().display().to_string();
        let reader = Arc::new(reader);
        OpenBook { name, format: "a Tabiya book", source: reader.clone(), kind: BookKind::Tbk(reader) }
    }

    pub(crate) fn in_memory(name: &str, book: MemoryBook) -> OpenBook {
        OpenBook { name: name.into(), format: "a book", source: Arc::new(book), kind: BookKind::Other }
    }

    pub(crate) fn tbk(&self) -> Option<&TbkReader> {
        if let BookKind::Tbk(reader) = &self.kind { Some(reader) } else { None }
    }

    pub(crate) fn polyglot(&self) -> Option<&PolyglotReader> {
        if let BookKind::Polyglot(reader) = &self.kind { Some(reader) } else { None }
    }

    pub(crate) fn has_rows(&self) -> bool {
        matches!(self.kind, BookKind::Library)
    }

    pub(super) fn can_hold_values(&self) -> bool {
        !matches!(self.kind, BookKind::Polyglot(_) | BookKind::Club)
    }
}

/// Polyglot has no signature, so it is whatever does not start as a `.tbk` does.
pub(crate) fn open_bytes(bytes: BookBytes, faults: &mut Vec<String>) -> Result<OpenBook> {
    let bytes = bytes.held_if_small()?;
    if bytes.head(4)? == MAGIC[..4] {
        return TbkReader::open(bytes).map(OpenBook::of_tbk);
    }
    let name = bytes.path().display().to_string();
    let reader = Arc::new(PolyglotReader::open(bytes)?);
    // What is left of a cut book still plays. A job that reads all of it refuses it.
    faults.extend(reader.cut().map(|cut| cut.to_string()));
    Ok(OpenBook { name, format: "a Polyglot book", source: reader.clone(), kind: BookKind::Polyglot(reader) })
}
