//! What books know about positions, whatever their format. Nothing here chooses a move.

mod bytes;
pub(crate) mod graph;
mod key_search;
mod library;
mod memory;
mod node;
mod open;
mod packed;
mod polyglot;
pub(crate) mod precision;
mod side_by_side;
mod source;
mod stack;
pub(crate) mod statistics;
pub(crate) mod tbk;
mod unsaved;
mod values;

use shakmaty::{Chess, Move};

use crate::chess::{Key, Line};

pub(crate) use bytes::{BookBytes, OffsetReader};
pub(crate) use graph::{Graph, MAX_POSITIONS, Onward, Reached, Routes, Step, as_listed};
pub(crate) use library::{BOOK_FILE, Collection, Library};
pub(crate) use memory::{Facts, MemoryBook, all_records};
pub(crate) use node::{Edge, Edit, Engine, Evaluation, Finding, Name, Node, Value};
pub(crate) use open::{BookKind, OpenBook, open_bytes};
pub(crate) use packed::{PackedMove, Record};
pub(crate) use polyglot::{PolyglotEntry, PolyglotReader};
pub(crate) use side_by_side::{BookRecord, SideBySide};
pub(crate) use source::{Records, Source, legal, packed, starts};
pub(crate) use stack::{Counting, Stack, join};
pub(crate) use tbk::TbkReader;
pub(crate) use unsaved::{NewSearch, SearchScope, Unsaved};
pub(crate) use values::back_up;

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
        let books = self.books.iter().filter(|book| book.polyglot().is_none()).map(|book| &*book.source);
        let is_among_them = self.books.iter().any(|book| book.name == OpenBook::LIBRARY);
        let library = (!is_among_them).then_some(&self.library.stack as &dyn Source);
        books.chain(library).filter_map(move |source| source.node(key, position).ok())
    }
}
