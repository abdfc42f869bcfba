//! Opens a book of any kind, which its content decides.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shakmaty::Color;

use super::{Counting, Draft, Source, Stack, arena, join, load_library, open_tbk, repertoire};
use crate::error::{Error, Result};
use crate::format::kind::FileKind;
use crate::format::stored::BookBytes;
use crate::format::{ctg, polyglot};
use crate::library::Library;
use crate::report::Report;

/// A book up to this size is read at once, so that its moves never wait for the disk.
const SMALL_BOOK: u64 = 4 << 20;

#[derive(Clone, Debug)]
pub(crate) struct OpenBook {
    pub(crate) name: String,
    pub(crate) kind: FileKind,
    pub(crate) source: Arc<dyn Source>,
}

impl OpenBook {
    /// The word that stands for the library in a list of books.
    pub(crate) const LIBRARY: &str = "library";

    pub(crate) fn is_library(path: &Path) -> bool {
        path.as_os_str().eq_ignore_ascii_case(OpenBook::LIBRARY)
    }

    pub(crate) fn of(library: &Library) -> OpenBook {
        OpenBook { name: OpenBook::LIBRARY.into(), kind: FileKind::Library, source: Arc::new(Stack::of(library)) }
    }
}

/// A file, a library folder, or the word for `library`. Faults that leave the rest usable are warnings.
pub(crate) fn open(path: &Path, library: &Library, report: &mut dyn Report) -> Result<OpenBook> {
    if OpenBook::is_library(path) {
        return Ok(OpenBook::of(library));
    }
    if path.is_dir() {
        let (folder, faults) = load_library(Some(path))?;
        if folder.variations().is_empty() {
            return Err(Error::data(path, "this is a folder without library rows; name a book, or a library folder"));
        }
        for fault in faults {
            report.warn(&fault.to_string());
        }
        return Ok(OpenBook { name: path.display().to_string(), ..OpenBook::of(&folder) });
    }
    open_file(BookBytes::open(path)?, report)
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
        if OpenBook::is_library(path) || path.is_dir() {
            sources.push(open(path, library, report)?.source);
            continue;
        }
        let stored = BookBytes::open(path)?;
        match FileKind::of_book(&stored)? {
            FileKind::Games | FileKind::Lines | FileKind::Archive(_) => studies.push(stored),
            _ => sources.push(open_file(stored, report)?.source),
        }
    }
    if let ([only], []) = (&sources[..], &studies[..]) {
        return Ok(only.clone());
    }
    let mut whole =
        if studies.is_empty() { Draft::default() } else { repertoire::read(&studies, Some(owner), report)? };
    for source in sources {
        for found in Draft::copy(&*source)?.into_records() {
            let (key, record) = found?;
            join(whole.record_mut(key), record, Counting::Add);
        }
    }
    Ok(Arc::new(whole))
}

fn open_file(stored: BookBytes, report: &mut dyn Report) -> Result<OpenBook> {
    let path = &stored.path().to_owned();
    let kind = FileKind::of_book(&stored)?;
    if stored.len() <= SMALL_BOOK {
        stored.hold()?;
    }
    let refuse = |advice: &str| Err(Error::data(path, format!("not a book that Tabiya reads: it is {kind}; {advice}")));
    let source: Arc<dyn Source> = match kind {
        FileKind::Tbk => Arc::new(open_tbk(stored)?),
        FileKind::Polyglot | FileKind::Unknown => {
            let reader = polyglot::PolyglotReader::open(stored)?;
            // What is left still plays. A job that reads all of the book refuses it.
            if let Some(cut) = reader.cut() {
                report.warn(&cut.to_string());
            }
            Arc::new(reader)
        }
        FileKind::Games | FileKind::Lines | FileKind::Archive(_) => {
            Arc::new(repertoire::read(&[stored], None, report)?)
        }
        FileKind::Abk => Arc::new(arena::read(&stored, report)?),
        FileKind::Ctg => Arc::new(ctg::CtgReader::open(stored)?),
        FileKind::Foreign(_) => {
            return Err(Error::data(
                path,
                format!("it is {kind}, which Tabiya does not read; export it as PGN or Polyglot"),
            ));
        }
        FileKind::Ledger => return refuse("name a book"),
        FileKind::Epd => return refuse("positions without moves make no book"),
        FileKind::Library | FileKind::Text => return refuse("for library rows use `--library` or the Library option"),
    };
    Ok(OpenBook { name: path.display().to_string(), kind, source })
}
