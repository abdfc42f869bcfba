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

use shakmaty::{Chess, Move, Position};

use crate::chess::{Key, Score};

pub(crate) use bytes::{BookBytes, OffsetReader};
pub(crate) use graph::{Graph, LikelyWalk, MAX_POSITIONS, Onward, Reached, Routes, Step, as_listed};
pub(crate) use library::{BOOK_FILE, Collection, Library};
pub(crate) use memory::{Facts, MemoryBook, all_records};
pub(crate) use node::{Edge, Edit, Engine, Evaluation, Finding, Name, Node, Value};
pub(crate) use open::{BookKind, OpenBook, open_bytes};
pub(crate) use packed::{PackedMove, Record};
pub(crate) use polyglot::{PolyglotEntry, PolyglotReader};
pub(crate) use side_by_side::{BookRecord, SideBySide};
pub(crate) use source::{KeyedBook, Records, Source, legal, packed, starts};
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
    library: Library,
    books: Vec<OpenBook>,
    faults: Vec<String>,
}

impl Book {
    pub(crate) fn new(library: Library, books: Vec<OpenBook>) -> Book {
        Book { library, books, faults: Vec::new() }
    }

    pub(crate) fn of(library: Library) -> Book {
        let books = vec![OpenBook::of(&library)];
        Book::new(library, books)
    }

    /// Names positions and steers, whether or not it is among the books.
    pub(crate) fn library(&self) -> &Library {
        &self.library
    }

    /// The first with a playable move wins.
    pub(crate) fn books(&self) -> &[OpenBook] {
        &self.books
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
        self.with_only(OpenBook::of(&self.library))
    }

    pub(crate) fn with_only(&self, book: OpenBook) -> Book {
        self.with_books(vec![book])
    }

    pub(crate) fn with_books(&self, books: Vec<OpenBook>) -> Book {
        Book { library: self.library.clone(), books, faults: self.faults.clone() }
    }

    pub(crate) fn with_faults(self, faults: Vec<String>) -> Book {
        Book { faults, ..self }
    }

    /// What was wrong in the book's files, each with its file and line.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    /// Whether any of its books has counted or listed a move in a position.
    pub(crate) fn has(&self, key: Key, position: &Chess) -> bool {
        let mut sources = self.books.iter().map(|book| book.source.counted().unwrap_or(&*book.source));
        sources.any(|source| source.record(key, position).is_ok_and(|record| !record.is_empty()))
    }

    /// What the first book that has a value for a move says, or else the library.
    pub(crate) fn value(&self, key: Key, position: &Chess, mv: Move) -> Option<Value> {
        let listed = self.valued_nodes(key, position).find_map(|node| node.value(mv));
        listed.or_else(|| self.value_after(key, position, mv))
    }

    /// What a position is worth to the mover, by the first book that knows.
    pub(crate) fn worth(&self, key: Key, position: &Chess) -> Option<Value> {
        self.valued_nodes(key, position).find_map(|node| node.worth())
    }

    /// The centipawns that a move is behind the best.
    pub(crate) fn loss(&self, key: Key, position: &Chess, mv: Move) -> Option<i32> {
        Some(self.worth(key, position)?.score.loss_to(self.value(key, position, mv)?.score))
    }

    /// A book may lack a move, and yet have searched the position after it.
    pub(crate) fn value_after(&self, mut key: Key, position: &Chess, mv: Move) -> Option<Value> {
        let mut next = position.clone();
        key = key.play(&mut next, mv);
        let mate = || next.is_checkmate().then_some(Value { score: Score::Mate(0), nodes: precision::EXACT });
        let reply = self.worth(key, &next).or_else(mate)?;
        Some(Value { score: reply.score.before_move(), ..reply })
    }

    /// The position in each book that can hold values, and last in the library.
    pub(crate) fn valued_nodes(&self, key: Key, position: &Chess) -> impl Iterator<Item = Node> {
        let books = self.books.iter().filter(|book| book.can_hold_values()).map(|book| &*book.source);
        let is_among_them = self.books.iter().any(|book| book.name == OpenBook::LIBRARY);
        let library = (!is_among_them).then_some(self.library.stack() as &dyn Source);
        books.chain(library).filter_map(move |source| source.node(key, position).ok())
    }
}
