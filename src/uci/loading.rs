//! Loads the library, the books and the openings that the options name, and again when their files change. That may
//! take seconds, so it has a thread of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use shakmaty::{ByColor, Color};

use crate::book::{Book, Library, OpenBook};
use crate::error::{Error, Result};
use crate::names::{Catalog, Target};
use crate::play::Steering;
use crate::study::library;
use crate::text::{counted, excerpt};
use crate::{files, formats};

/// The GUI's log is no place for a thousand faulty rows.
const MAX_FAULTS: usize = 20;

/// Something to tell the GUI of what was loaded.
#[derive(Debug)]
pub(super) enum Note {
    Remark(String),
    /// An option has had no effect.
    Fault(String),
}

/// What the options name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct BookOptions {
    pub(super) library: Option<PathBuf>,
    pub(super) books: Vec<PathBuf>,
    pub(super) queries: ByColor<String>,
}

/// One colour's `Opening`.
#[derive(Clone, Debug, Default)]
pub(super) struct SelectedOpening {
    pub(super) query: String,
    pub(super) steering: Option<Arc<Steering>>,
}

/// What has been loaded.
#[derive(Debug, Default)]
pub(super) struct LoadedBooks {
    pub(super) book: Book,
    pub(super) openings: ByColor<SelectedOpening>,
    library: Option<Loaded<Option<PathBuf>>>,
    books: Option<Loaded<Vec<PathBuf>>>,
}

impl LoadedBooks {
    pub(super) fn holds(&self, wanted: &BookOptions) -> bool {
        self.library.as_ref().is_some_and(|loaded| loaded.option == wanted.library)
            && self.has_books(wanted)
            && self.has_queries(wanted)
    }

    fn has_books(&self, wanted: &BookOptions) -> bool {
        self.books.as_ref().is_some_and(|loaded| loaded.option == wanted.books)
    }

    fn has_queries(&self, wanted: &BookOptions) -> bool {
        Color::ALL.into_iter().all(|side| self.openings[side].query == wanted.queries[side])
    }

    /// Marks the files that have changed, or did not load, for the next [`LoadedBooks::load`].
    pub(super) fn check_files(&mut self) {
        self.library.take_if(|loaded| loaded.is_outdated());
        self.books.take_if(|loaded| loaded.is_outdated());
    }

    /// Loads what is missing, and returns the messages for the GUI.
    pub(super) fn load(&mut self, wanted: &BookOptions) -> Vec<Note> {
        let mut notes = Vec::new();
        // A query may name a line that was saved while we were running.
        let has_new_query = !self.has_queries(wanted);
        self.library.take_if(|loaded| loaded.option != wanted.library || (has_new_query && loaded.is_outdated()));
        if self.library.is_none() {
            let (library, loaded) = load_library(wanted.library.clone(), &mut notes);
            self.book = self.book.with_library(library);
            self.library = Some(loaded);
            self.openings = ByColor::default();
        }
        if !self.has_books(wanted) {
            let (books, loaded) = load_books(wanted.books.clone(), &self.book.library, &mut notes);
            self.book.books = books;
            self.books = Some(loaded);
            self.openings = ByColor::default();
        }
        for side in Color::ALL {
            let query = &wanted.queries[side];
            if self.openings[side].query != *query {
                let other = &self.openings[!side];
                self.openings[side] =
                    if other.query == *query { other.clone() } else { self.select_opening(query, &mut notes) };
            }
        }
        notes
    }

    fn select_opening(&self, query: &str, notes: &mut Vec<Note>) -> SelectedOpening {
        let mut opening = SelectedOpening { query: query.to_owned(), steering: None };
        match (!query.is_empty()).then(|| Target::of(&self.book.library, query)) {
            None => {}
            Some(Err(error)) => notes.push(Note::Fault(format!("Opening ignored: {error}"))),
            Some(Ok(target)) => {
                let lines = counted(target.count, "line", "lines");
                notes.push(Note::Remark(format!("Opening `{}` selects {lines}", excerpt(query))));
                notes.extend(target.note.clone().map(Note::Remark));
                opening.steering = Some(Arc::new(Steering::new(&self.book, target)));
            }
        }
        opening
    }
}

/// Enough of a file's state to tell that it has been written.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct FileState {
    path: PathBuf,
    size: u64,
    modified: Option<SystemTime>,
}

/// What something was loaded from, so that an unchanged option reloads nothing.
#[derive(Debug)]
struct Loaded<T> {
    option: T,
    paths: Vec<PathBuf>,
    stamps: Vec<FileState>,
    has_failed: bool,
}

impl<T> Loaded<T> {
    /// Comes before the loading, so that a write during it is noticed later.
    fn new(option: T, paths: Vec<PathBuf>) -> Loaded<T> {
        Loaded { option, stamps: stamps(&paths), paths, has_failed: false }
    }

    fn is_outdated(&self) -> bool {
        self.has_failed || stamps(&self.paths) != self.stamps
    }
}

fn stamps(paths: &[PathBuf]) -> Vec<FileState> {
    let mut files = paths.to_vec();
    for folder in paths {
        files.extend(fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()));
    }
    let mut stamps: Vec<FileState> = files
        .into_iter()
        .filter_map(|path| {
            let found = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
            Some(FileState { path, size: found.len(), modified: found.modified().ok() })
        })
        .collect();
    stamps.sort();
    stamps
}

/// Standard input is the GUI's, and a pipe could keep us waiting for ever.
fn ordinary(path: &Path) -> Result<&Path> {
    if files::is_standard(path) || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Err(Error::data(path, "this is not a file or a folder; save it as one"));
    }
    Ok(path)
}

/// A library that does not load is an empty one.
fn load_library(folder: Option<PathBuf>, notes: &mut Vec<Note>) -> (Library, Loaded<Option<PathBuf>>) {
    let watched = folder.clone().or_else(|| library::home().ok());
    let loaded = Loaded::new(folder.clone(), Vec::from_iter(watched));
    let mut faults = Vec::new();
    match folder.as_deref().map(ordinary).transpose().and_then(|folder| library::load(folder, &mut faults)) {
        Ok(library) => {
            if let Some(folder) = folder {
                let lines = counted(library.variations().len(), "line", "lines");
                notes.push(Note::Remark(format!("library {}: {lines}", folder.display())));
            }
            notes.extend(first_faults(&faults).into_iter().map(Note::Remark));
            (library, loaded)
        }
        Err(error) => {
            notes.push(Note::Fault(format!("no library: {error}")));
            (Library::default(), Loaded { has_failed: true, ..loaded })
        }
    }
}

/// A book that does not load is left out.
fn load_books(paths: Vec<PathBuf>, library: &Library, notes: &mut Vec<Note>) -> (Vec<OpenBook>, Loaded<Vec<PathBuf>>) {
    let files = paths.iter().filter(|path| !OpenBook::is_built_in(path)).cloned().collect();
    let mut loaded = Loaded::new(paths.clone(), files);
    let mut books = Vec::new();
    for path in &paths {
        let mut faults = Vec::new();
        match ordinary(path).and_then(|path| formats::open(path, library, &mut faults)) {
            Ok(book) => {
                if let Some(entries) = book.source.entries() {
                    notes.push(Note::Remark(format!("book {}: {}", book.name, counted(entries, "entry", "entries"))));
                }
                notes.extend(first_faults(&faults).into_iter().map(Note::Remark));
                books.push(book);
            }
            Err(error) => {
                notes.push(Note::Fault(format!("book not loaded: {error}")));
                loaded.has_failed = true;
            }
        }
    }
    (books, loaded)
}

pub(super) fn first_faults(faults: &[impl std::fmt::Display]) -> Vec<String> {
    let mut lines = Vec::from_iter(faults.iter().take(MAX_FAULTS).map(ToString::to_string));
    if faults.len() > MAX_FAULTS {
        lines.push(format!("{} more faults; `tabiya check` lists them", faults.len() - MAX_FAULTS));
    }
    lines
}
