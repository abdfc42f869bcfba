//! Loads the library, the books and the openings that the options name, and again when their files change. That may
//! take seconds, so it has a thread of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use shakmaty::{ByColor, Color};

use super::effect::Effects;
use crate::book::{Book, Library, OpenBook};
use crate::error::{Error, Result};
use crate::names::{Catalog, Target};
use crate::play::{Player, Steering};
use crate::study::library;
use crate::text::{counted, excerpt};
use crate::{files, formats};

/// The GUI's log is no place for a thousand faulty rows.
const MAX_FAULTS: usize = 20;

/// What the options name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct BookOptions {
    pub(super) library: Option<PathBuf>,
    pub(super) books: Vec<PathBuf>,
    pub(super) queries: ByColor<String>,
}

/// What has been loaded.
#[derive(Debug, Default)]
pub(super) struct LoadedBooks {
    book: Book,
    steering: ByColor<Option<Arc<Steering>>>,
    /// What it was loaded for, so that an unchanged option reloads nothing.
    options: BookOptions,
    /// `None` where they are still to be loaded.
    library_files: Option<WatchedFiles>,
    book_files: Option<WatchedFiles>,
}

impl LoadedBooks {
    pub(super) fn holds(&self, wanted: &BookOptions) -> bool {
        self.options == *wanted && self.library_files.is_some() && self.book_files.is_some()
    }

    pub(super) fn book(&self) -> &Book {
        &self.book
    }

    /// The side's `Opening`, if it selects one.
    pub(super) fn query(&self, side: Color) -> Option<&str> {
        self.steering[side].as_ref().map(|_| self.options.queries[side].as_str())
    }

    pub(super) fn give_to(&self, player: Player) -> Player {
        player.with_book(self.book.clone(), self.steering.clone())
    }

    /// Marks the files that have changed, or did not load, for the next [`LoadedBooks::load`].
    pub(super) fn check_files(&mut self) {
        self.library_files.take_if(|files| files.is_outdated());
        self.book_files.take_if(|files| files.is_outdated());
    }

    /// Loads what is missing, and returns the messages for the GUI.
    pub(super) fn load(&mut self, wanted: &BookOptions) -> Effects {
        let mut out = Effects::default();
        // A query may name a line that was saved while we were running.
        if self.options.queries != wanted.queries {
            self.library_files.take_if(|files| files.is_outdated());
        }
        let needs_library = self.library_files.is_none() || self.options.library != wanted.library;
        let needs_books = self.book_files.is_none() || self.options.books != wanted.books;
        if needs_library {
            self.load_library(wanted.library.as_deref(), &mut out);
        }
        if needs_books {
            self.load_books(&wanted.books, &mut out);
        }
        if needs_library || needs_books {
            self.options = BookOptions { queries: ByColor::default(), ..wanted.clone() };
            self.steering = ByColor::default();
        }
        for side in Color::ALL {
            let query = &wanted.queries[side];
            if self.options.queries[side] != *query {
                self.steering[side] = if self.options.queries[!side] == *query {
                    self.steering[!side].clone()
                } else {
                    self.select_opening(query, &mut out)
                };
                self.options.queries[side].clone_from(query);
            }
        }
        out
    }

    /// A library that does not load is an empty one.
    fn load_library(&mut self, folder: Option<&Path>, out: &mut Effects) {
        let watched = folder.map(Path::to_owned).or_else(|| library::home().ok());
        let files = self.library_files.insert(WatchedFiles::new(Vec::from_iter(watched)));
        let mut faults = Vec::new();
        match folder.map(ordinary).transpose().and_then(|folder| library::load(folder, &mut faults)) {
            Ok(library) => {
                if let Some(folder) = folder {
                    let lines = counted(library.variations().len(), "line", "lines");
                    out.say(format!("library {}: {lines}", folder.display()));
                }
                say_faults(&faults, out);
                self.book = self.book.with_library(library);
            }
            Err(error) => {
                out.warn(format!("no library: {error}"));
                files.has_failed = true;
                self.book = self.book.with_library(Library::default());
            }
        }
    }

    /// A book that does not load is left out.
    fn load_books(&mut self, paths: &[PathBuf], out: &mut Effects) {
        let watched = paths.iter().filter(|path| !OpenBook::is_built_in(path)).cloned().collect();
        let files = self.book_files.insert(WatchedFiles::new(watched));
        let mut books = Vec::new();
        for path in paths {
            let mut faults = Vec::new();
            match ordinary(path).and_then(|path| formats::open(path, self.book.library(), &mut faults)) {
                Ok(book) => {
                    if let Some(entries) = book.source.entries() {
                        out.say(format!("book {}: {}", book.name, counted(entries, "entry", "entries")));
                    }
                    say_faults(&faults, out);
                    books.push(book);
                }
                Err(error) => {
                    out.warn(format!("book not loaded: {error}"));
                    files.has_failed = true;
                }
            }
        }
        self.book = self.book.with_books(books);
    }

    fn select_opening(&self, query: &str, out: &mut Effects) -> Option<Arc<Steering>> {
        if query.is_empty() {
            return None;
        }
        let target = Target::of(self.book.library(), query);
        let target = target.inspect_err(|error| out.warn(format!("Opening ignored: {error}"))).ok()?;
        out.say(format!("Opening `{}` selects {}", excerpt(query), counted(target.count(), "line", "lines")));
        if let Some(note) = target.note() {
            out.say(note);
        }
        Some(Arc::new(Steering::new(&self.book, target)))
    }
}

/// Enough of a file's state to tell that it has been written.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct FileState {
    path: PathBuf,
    size: u64,
    modified: Option<SystemTime>,
}

/// The files that something was loaded from.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct WatchedFiles {
    paths: Vec<PathBuf>,
    stamps: Vec<FileState>,
    has_failed: bool,
}

impl WatchedFiles {
    /// Comes before the loading, so that a write during it is noticed later.
    pub(super) fn new(paths: Vec<PathBuf>) -> WatchedFiles {
        WatchedFiles { stamps: stamps(&paths), paths, has_failed: false }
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
pub(super) fn ordinary(path: &Path) -> Result<&Path> {
    if files::is_standard(path) || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Err(Error::data(path, "this is not a file or a folder; save it as one"));
    }
    Ok(path)
}

pub(super) fn say_faults(faults: &[impl std::fmt::Display], out: &mut Effects) {
    for fault in faults.iter().take(MAX_FAULTS) {
        out.say(fault);
    }
    if faults.len() > MAX_FAULTS {
        out.say(format!("{} more faults; `tabiya check` lists them", faults.len() - MAX_FAULTS));
    }
}
