//! Opens a book of any kind, which its content decides.

use std::path::Path;
use std::sync::Arc;

use super::{Source, Stack, repertoire};
use crate::error::{Error, Result};
use crate::format::kind::{self, Kind};
use crate::format::stored::Stored;
use crate::format::{polyglot, tbk};
use crate::library::{self, Library};
use crate::report::Report;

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
    let kind = match (Kind::of(&stored.head(kind::HEAD)?), Kind::by_extension(path)) {
        (Kind::Polyglot | Kind::Unknown, Some(named @ (Kind::Abk | Kind::Ctg))) => named,
        // Whatever has no signature and is no Polyglot book either is best described by its name.
        (Kind::Text | Kind::Unknown, Some(named @ (Kind::Tbk | Kind::Lines))) => named,
        (Kind::Polyglot, Some(Kind::Tbk)) if stored.len() == 0 => Kind::Tbk,
        (found, _) => found,
    };
    let refuse = |advice: &str| Err(Error::data(path, format!("not a book that Tabiya reads: it is {kind}; {advice}")));
    let source: Arc<dyn Source> = match kind {
        Kind::Tbk => Arc::new(tbk::Reader::open(stored)?),
        Kind::Polyglot | Kind::Unknown => Arc::new(polyglot::Reader::open(stored)?),
        Kind::Games | Kind::Lines | Kind::Archive => Arc::new(repertoire::read(path, &mut stored.stream(), report)?),
        Kind::Abk | Kind::Ctg => return refuse("export its games as PGN and use `tabiya build`"),
        Kind::Epd => return refuse("positions without moves make no book"),
        Kind::Library | Kind::Text => return refuse("for library rows use `--library` or the Library option"),
    };
    Ok(Opened { name, kind, source })
}
