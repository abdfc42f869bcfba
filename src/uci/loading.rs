//! Loads the library and the books that the options name, and loads them again when their files change.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::effect::Effects;
use crate::book::{self, Opened};
use crate::chess::counted;
use crate::error::{Error, Result};
use crate::format::file;
use crate::library::{self, Library};

/// The GUI's log is no place for a thousand faulty rows.
const MAX_FAULTS: usize = 20;

/// Enough of a file's state to tell that it has been written.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Stamp {
    path: PathBuf,
    size: u64,
    modified: Option<SystemTime>,
}

/// What something was loaded from, so that an unchanged option reloads nothing.
#[derive(Debug)]
pub(super) struct Loaded<T> {
    pub(super) option: T,
    paths: Vec<PathBuf>,
    stamps: Vec<Stamp>,
    has_failed: bool,
}

impl<T> Loaded<T> {
    /// Comes before the loading, so that a write during it is noticed later.
    fn new(option: T, paths: Vec<PathBuf>) -> Loaded<T> {
        Loaded { option, stamps: stamps(&paths), paths, has_failed: false }
    }

    pub(super) fn is_outdated(&self) -> bool {
        self.has_failed || stamps(&self.paths) != self.stamps
    }
}

fn stamps(paths: &[PathBuf]) -> Vec<Stamp> {
    let mut files = paths.to_vec();
    for folder in paths {
        files.extend(fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()));
    }
    let stamp = |path: PathBuf| {
        let found = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        Some(Stamp { path, size: found.len(), modified: found.modified().ok() })
    };
    let mut stamps: Vec<Stamp> = files.into_iter().filter_map(stamp).collect();
    stamps.sort();
    stamps
}

/// Standard input is the GUI's, and a pipe could keep us waiting for ever.
fn ordinary(path: &Path) -> Result<&Path> {
    if file::is_standard(path) || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Err(Error::data(path, "this is not a file or a folder; save it as one"));
    }
    Ok(path)
}

/// A library that does not load is an empty one.
pub(super) fn load_library(folder: Option<PathBuf>, out: &mut Effects) -> (Library, Loaded<Option<PathBuf>>) {
    let watched = folder.clone().or_else(|| library::home().ok());
    let loaded = Loaded::new(folder.clone(), Vec::from_iter(watched));
    match folder.as_deref().map(ordinary).transpose().and_then(library::load) {
        Ok((library, faults)) => {
            if let Some(folder) = folder {
                out.say(format!(
                    "library {}: {}",
                    folder.display(),
                    counted(library.variations().len(), "line", "lines")
                ));
            }
            report_faults(&faults, out);
            (library, loaded)
        }
        Err(error) => {
            out.say(format!("no library: {error}"));
            (Library::default(), Loaded { has_failed: true, ..loaded })
        }
    }
}

/// A book that does not load is left out.
pub(super) fn load_books(
    paths: Vec<PathBuf>,
    library: &Arc<Library>,
    out: &mut Effects,
) -> (Vec<Opened>, Loaded<Vec<PathBuf>>) {
    let mut loaded = Loaded::new(paths.clone(), paths.clone());
    let mut books = if paths.is_empty() { vec![Opened::of(library)] } else { Vec::new() };
    for path in &paths {
        let mut faults = Vec::new();
        match ordinary(path).and_then(|path| book::open(path, library, &mut faults)) {
            Ok(book) => {
                if let Some(entries) = book.source.entries() {
                    out.say(format!("book {}: {}", book.name, counted(entries, "entry", "entries")));
                }
                report_faults(&faults, out);
                books.push(book);
            }
            Err(error) => {
                out.say(format!("book not loaded: {error}"));
                loaded.has_failed = true;
            }
        }
    }
    (books, loaded)
}

pub(super) fn report_faults(faults: &[impl std::fmt::Display], out: &mut Effects) {
    for fault in faults.iter().take(MAX_FAULTS) {
        out.say(fault);
    }
    if faults.len() > MAX_FAULTS {
        out.say(format!("{} more faults; `tabiya check` lists them", faults.len() - MAX_FAULTS));
    }
}
