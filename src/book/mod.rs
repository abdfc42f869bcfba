//! What books know about positions, whatever their format. Nothing here chooses a move.

#[cfg(feature = "formats")]
pub(crate) mod bridges;
mod bytes;
mod draft;
mod key_search;
mod library;
mod node;
mod open;
mod packed;
mod polyglot;
pub(crate) mod precision;
mod routes;
mod source;
mod stack;
pub(crate) mod statistics;
pub(crate) mod tbk;
mod values;
mod walk;

use std::path::Path;
use std::sync::Arc;

use shakmaty::{Chess, Move};

use crate::chess::{Key, Line};

pub(crate) use bytes::{BookBytes, OffsetReader};
pub(crate) use draft::Draft;
pub(crate) use library::{BOOK_FILE, Collection, Library, Statistics, text_evaluation};
pub(crate) use node::{Edge, Edit, Engine, Evaluation, Finding, Name, Node, Value};
pub(crate) use open::open_bytes;
pub(crate) use packed::{PackedMove, Record};
pub(crate) use polyglot::{PolyglotEntry, PolyglotReader};
pub(crate) use routes::Routes;
pub(crate) use source::{Records, Source, legal, packed, roots};
pub(crate) use stack::{Counting, Stack, join};
pub(crate) use tbk::TbkReader;
pub(crate) use values::back_up;
pub(crate) use walk::{Graph, Reached, Step, Walk, walk, walk_from};

/// One file or library that a [`Book`] plays from.
#[derive(Clone, Debug)]
pub(crate) struct OpenBook {
    pub(crate) name: String,
    /// As in "a Polyglot book".
    pub(crate) format: &'static str,
    pub(crate) source: Arc<dyn Source>,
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
        OpenBook { name: OpenBook::LIBRARY.into(), format: "a library", source: Arc::new(library.stack.clone()) }
    }
}

/// An opening book. A clone shares its data, and so can threads.
///
/// ```
/// let book = tabiya::Book::bundled();
/// assert_eq!(book.moves(&tabiya::Position::from_moves("1. e4 c5")?)[0].san, "Nf3");
/// # Ok::<(), tabiya::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Book {
    /// Names positions and steers, whether or not it is among the books.
    pub(crate) library: Library,
    /// The first with a playable move wins.
    pub(crate) books: Vec<OpenBook>,
    pub(crate) faults: Vec<String>,
}

impl Book {
    pub(crate) fn new(library: Library, books: Vec<OpenBook>) -> Book {
        Book { library, books, faults: Vec::new() }
    }

    pub(crate) fn of(library: Library) -> Book {
        let books = vec![OpenBook::of(&library)];
        Book::new(library, books)
    }

    /// The same files, with a library that has been read again.
    pub(crate) fn with_library(&self, library: Library) -> Book {
        let books = self
            .books
            .iter()
            .map(|book| if book.name == OpenBook::LIBRARY { OpenBook::of(&library) } else { book.clone() })
            .collect();
        Book::new(library, books)
    }

    /// The library alone, whatever files there are.
    pub(crate) fn library_only(&self) -> Book {
        Book { books: vec![OpenBook::of(&self.library)], ..self.clone() }
    }

    /// What the first book that has a value for a move says, or else the library.
    pub(crate) fn value(&self, line: &Line, mv: Move) -> Option<Value> {
        self.valued_nodes(line.key(), line.position()).find_map(|node| node.value(mv))
    }

    /// The position in each book that can hold values, and last in the library.
    pub(crate) fn valued_nodes(&self, key: Key, position: &Chess) -> impl Iterator<Item = Node> {
        let books = self.books.iter().filter(|book| book.source.as_polyglot().is_none()).map(|book| &*book.source);
        books.chain([&self.library.stack as &dyn Source]).filter_map(move |source| source.node(key, position).ok())
    }
}
