//! Opens a book of any kind, which its content decides.

use std::path::Path;
use std::sync::Arc;

use super::{Source, Stack, arena, repertoire};
use crate::error::{Error, Result};
use crate::format::kind::Kind;
use crate::format::stored::Stored;
use crate::format::{ctg, polyglot, tbk};
use crate::library::{self, Library};
use crate::report::Report;

/// A book up to this size is read at once, so that its moves never wait for the disk.
const SMALL_BOOK: u64 = 4 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Opened {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(crate) source: Arc<dyn Source>,
}

impl Opened {
    /// The word that stands for the library in a list of books.
    pub(crate) const LIBRARY: &str = "library";

    pub(crate) fn of(library: &Library) -> Opened {
        Opened { name: Opened::LIBRARY.into(), kind: Kind::Library, source: Arc::new(Stack::of(library)) }
    }
}

/// A file, a library folder, or the word for `library`. Faults that leave the rest usable are warnings.
pub(crate) fn open(path: &Path, library: &Library, report: &mut dyn Report) -> Result<Opened> {
    if path.as_os_str().eq_ignore_ascii_case(Opened::LIBRARY) {
        return Ok(Opened::of(library));
    }
    let name = path.display().to_string();
    if path.is_dir() {
        let (folder, faults) = library::load(Some(path))?;
        if folder.variations().is_empty() {
            return Err(Error::data(path, "this is a folder without library rows; name a book, or a library folder"));
        }
        for fault in faults {
            report.warn(&fault.to_string());
        }
        return Ok(Opened { name, ..Opened::of(&folder) });
    }
    let stored = Stored::open(path)?;
    let kind = Kind::of_book(&stored)?;
    if stored.len() <= SMALL_BOOK {
        stored.hold()?;
    }
    let refuse = |advice: &str| Err(Error::data(path, format!("not a book that Tabiya reads: it is {kind}; {advice}")));
    let source: Arc<dyn Source> = match kind {
        Kind::Tbk => Arc::new(tbk::Reader::open(stored)?),
        Kind::Polyglot | Kind::Unknown => Arc::new(polyglot::Reader::open(stored)?),
        Kind::Games | Kind::Lines | Kind::Archive => Arc::new(repertoire::read(path, &mut stored.stream(), report)?),
        Kind::Abk => Arc::new(arena::read(&stored, report)?),
        Kind::Ctg => Arc::new(ctg::Reader::open(stored)?),
        Kind::Epd => return refuse("positions without moves make no book"),
        Kind::Library | Kind::Text => return refuse("for library rows use `--library` or the Library option"),
    };
    Ok(Opened { name, kind, source })
}
