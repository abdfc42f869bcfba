//! Opens a book of any kind, which its content decides.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shakmaty::Color;

use super::abk::source::read_abk;
use super::ctg::CtgReader;

#[cfg(not(feature = "bundled"))]
use super::without_bundled::open_club;
use super::{LibraryLoader, open_tbk, repertoire};
use crate::book::{
    Book, BookBytes, BookKind, Counting, Library, MemoryBook, OpenBook, Source, all_records, join, open_bytes,
};
#[cfg(feature = "bundled")]
use crate::bundled::open_club;
use crate::error::{Error, Result};
use crate::files::{self, FileKind};
use crate::names::Catalog;
use crate::report::Report;

/// A file, a library folder, `library` or `club:ELO`. Faults that leave the rest usable are warnings.
pub(crate) fn open(path: &Path, library: &Library, report: &mut dyn Report) -> Result<OpenBook> {
    if OpenBook::is_library(path) {
        return Ok(OpenBook::of(library));
    }
    if let Some(rating) = OpenBook::club_rating(path) {
        return open_club(rating);
    }
    if path.is_dir() {
        let mut faults = Vec::new();
        let folder = LibraryLoader::new(library).load(path, &mut faults)?;
        if folder.variations().is_empty() {
            return Err(Error::data(path, "this is a folder without library rows; name a book, or a library folder"));
        }
        for fault in faults {
            report.warn(&fault);
        }
        return Ok(OpenBook { name: path.display().to_string(), ..OpenBook::of(&folder) });
    }
    open_file(files::open_book_bytes(path)?, report)
}

/// As [`open`], without keeping a file open or holding a small one in memory.
pub(crate) fn open_one_of_many(path: &Path, library: &Library, report: &mut dyn Report) -> Result<OpenBook> {
    if OpenBook::is_built_in(path) || files::is_standard(path) || path.is_dir() {
        return open(path, library, report);
    }
    open_file(BookBytes::open(path)?.closed(), report)
}

/// The files in order, or the library where there are none.
pub(crate) fn open_books(library: Library, paths: &[PathBuf], report: &mut dyn Report) -> Result<Book> {
    if paths.is_empty() {
        return Ok(Book::of(library));
    }
    let books = paths.iter().map(|path| open(path, &library, report)).collect::<Result<_>>()?;
    Ok(Book::new(library, books))
}

/// One colour's repertoire, from one or more books.
pub(crate) fn open_repertoire(
    paths: &[PathBuf],
    owner: Color,
    library: &Library,
    report: &mut dyn Report,
) -> Result<Arc<dyn Source>> {
    let mut studies = Vec::new();
    let mut sources = Vec::new();
    for path in paths {
        if OpenBook::is_built_in(path) || path.is_dir() {
            sources.push(open(path, library, report)?.source);
            continue;
        }
        let stored = files::open_book_bytes(path)?;
        match FileKind::of_book(&stored)? {
            FileKind::Games | FileKind::Lines | FileKind::Archive(_) => studies.push(stored),
            _ => sources.push(open_file(stored, report)?.source),
        }
    }
    if let ([only], []) = (&sources[..], &studies[..]) {
        return Ok(only.clone());
    }
    let mut whole =
        if studies.is_empty() { MemoryBook::default() } else { repertoire::read(&studies, Some(owner), report)? };
    for source in sources {
        for found in all_records(&*source)? {
            let (key, record) = found?;
            let index = whole.graph.index_or_list(key)?;
            whole.update(index, |known| join(known, record, Counting::Add));
        }
    }
    Ok(Arc::new(whole))
}

fn open_file(stored: BookBytes, report: &mut dyn Report) -> Result<OpenBook> {
    let path = &stored.path().to_owned();
    let kind = FileKind::of_book(&stored)?;
    let stored = stored.held_if_small()?;
    let refuse = |advice: &str| Err(Error::data(path, format!("not a book that Tabiya reads: it is {kind}; {advice}")));
    let source: Arc<dyn Source> = match kind {
        FileKind::Tbk => return open_tbk(stored).map(OpenBook::of_tbk),
        FileKind::Polyglot | FileKind::Unknown => {
            let mut faults = Vec::new();
            let book = open_bytes(stored, &mut faults)?;
            for fault in faults {
                report.warn(&fault);
            }
            return Ok(book);
        }
        FileKind::Games | FileKind::Lines | FileKind::Archive(_) => {
            Arc::new(repertoire::read(&[stored], None, report)?)
        }
        FileKind::Abk => Arc::new(read_abk(&stored, report)?),
        FileKind::Ctg => Arc::new(CtgReader::open(stored)?),
        FileKind::Foreign(_) => return refuse("export it as PGN or Polyglot"),
        FileKind::JournalOrProgress => return refuse("name a book"),
        FileKind::Epd => return refuse("positions without moves make no book"),
        FileKind::Library | FileKind::Text => return refuse("for library rows use `--library` or the Library option"),
    };
    Ok(OpenBook { name: path.display().to_string(), format: kind.name(), source, kind: BookKind::Other })
}
