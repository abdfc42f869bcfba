//! The public Rust interface. Everything here is promised for good, so it stays small.

use std::fmt;
use std::path::Path;

use crate::chess::{self, Label, Line};
use crate::library::{self, Library};
use crate::study::Cursor;
use crate::{book, error, play};

/// Why a book, a position or a query could not be used. Its text names the file or move and the cause.
///
/// ```
/// let error = tabiya::Position::from_moves("e4 e4").unwrap_err();
/// assert!(error.to_string().contains("ply 2"));
/// ```
#[derive(Debug)]
pub struct Error(error::Error);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}

fn bad_data(cause: String) -> Error {
    Error(error::Error::Data(cause))
}

/// A legal position with the moves that led to it. The default is the start of a game.
///
/// ```
/// let mut position = tabiya::Position::default();
/// position.play("e2e4 c5")?;
/// assert_eq!(position.fen(), "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2");
/// # Ok::<(), tabiya::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Position(Line);

impl Position {
    /// The position after SAN or coordinate moves, numbered or not, from the start.
    pub fn from_moves(moves: &str) -> Result<Position, Error> {
        Line::read(moves).map(Position).map_err(bad_data)
    }

    /// A position from a FEN, whose move counters may be missing.
    pub fn from_fen(fen: &str) -> Result<Position, Error> {
        chess::read_fen(fen).map(|start| Position(Line::new(start))).map_err(bad_data)
    }

    /// Plays one or more moves. If one is illegal, none is played.
    pub fn play(&mut self, moves: &str) -> Result<(), Error> {
        let mut line = self.0.clone();
        line.play_text(moves).map_err(bad_data)?;
        self.0 = line;
        Ok(())
    }

    /// The position as a FEN.
    pub fn fen(&self) -> String {
        chess::fen(self.0.position())
    }
}

/// What a line or a position is called.
///
/// ```
/// let opening = tabiya::Book::bundled().replay("najdorf")?.opening();
/// assert_eq!(opening.eco.as_deref(), Some("B90"));
/// # Ok::<(), tabiya::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opening {
    /// The ECO code, such as `B90`.
    pub eco: Option<String>,
    /// The name, without the code.
    pub name: Option<String>,
}

fn opening(label: &Label) -> Opening {
    Opening { eco: label.eco.map(|eco| eco.to_string()), name: label.name().map(str::to_owned) }
}

/// A legal move that the book would play.
///
/// ```
/// let moves = tabiya::Book::bundled().moves(&tabiya::Position::default());
/// assert!(moves[0].weight >= moves[1].weight && moves[0].centipawns.is_some());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BookMove {
    /// As in UCI, with castling as `e1g1`.
    pub uci: String,
    /// In short algebraic notation.
    pub san: String,
    /// Above 0, and relative to the position's other moves.
    pub weight: u64,
    /// The move's value from the mover's side, where the book or the library has one that is not a mate.
    pub centipawns: Option<i32>,
}

/// An opening book, which threads can share.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// std::fs::write(folder.path().join("Fre"), "e2e4e7e6,C00 My French\n")?;
/// let book = tabiya::Book::open_library(folder.path())?;
/// assert_eq!(book.moves(&tabiya::Position::from_moves("e4")?)[0].san, "e6");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Book {
    book: play::Book,
    faults: Vec<String>,
}

impl Book {
    /// The library that is compiled in. It reads no file, so the user's own lines are not in it.
    pub fn bundled() -> Book {
        Book { book: play::Book::of(Library::bundled()), faults: Vec::new() }
    }

    /// A library folder. Faulty rows do not stop it from loading; see [`Book::faults`].
    pub fn open_library(folder: impl AsRef<Path>) -> Result<Book, Error> {
        let (library, faults) = book::load_library(Some(folder.as_ref())).map_err(Error)?;
        Ok(Book { book: play::Book::of(library), faults: faults.iter().map(ToString::to_string).collect() })
    }

    /// A book of any kind, which its content decides: a `.tbk`, Polyglot or CTG file, which is searched
    /// on disk, an ABK file, a repertoire in PGN, or a library folder. Names come from the bundled library.
    /// The word `library` stands for the bundled book; write `./library` for a folder of that name.
    ///
    /// ```
    /// let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("mine.pgn");
    /// std::fs::write(&path, "1. e4 c6 (1... f6??) *")?;
    /// let moves = tabiya::Book::open(&path)?.moves(&tabiya::Position::from_moves("e4")?);
    /// assert!(moves.len() == 1 && moves[0].san == "c6");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Book, Error> {
        let mut faults = Vec::new();
        let book = play::Book::open(Library::bundled(), &[path.as_ref().to_owned()], &mut faults).map_err(Error)?;
        Ok(Book { book, faults })
    }

    /// The same as [`Book::open`].
    pub fn open_polyglot(path: impl AsRef<Path>) -> Result<Book, Error> {
        Book::open(path)
    }

    /// What was wrong in the book's files, each with its file and line.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    /// The moves that the engine chooses from under its default options, heaviest first.
    /// Empty also where the book's file cannot be read.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        let line = &position.0;
        let book_move = |candidate: &play::Candidate| {
            let mv = candidate.edge.mv;
            let value = candidate.edge.value.or_else(|| self.book.value(line, mv));
            BookMove {
                uci: chess::uci(mv).to_string(),
                san: chess::san(line.position(), mv),
                weight: candidate.weight,
                centipawns: value.and_then(|value| value.score.centipawns()).map(i32::from),
            }
        };
        self.book.moves(line).playable().iter().map(book_move).collect()
    }

    /// The last named position that the game passed through.
    pub fn opening(&self, position: &Position) -> Option<Opening> {
        self.book.library.name_of(position.0.keys()).as_ref().map(opening)
    }

    /// Opens the line that best fits a query, such as `najdorf`, `B90` or `1. e4 c5`, at ply 0.
    pub fn replay(&self, query: &str) -> Result<Replay, Error> {
        let library = &self.book.library;
        Ok(Replay(Cursor::new(&library::select(library, query).map_err(Error)?.best(library))))
    }
}

/// A cursor that moves forwards and backwards along one line.
///
/// ```
/// let mut replay = tabiya::Book::bundled().replay("Ruy Lopez")?;
/// while replay.forward() {}
/// assert_eq!((replay.ply(), replay.moves()[4].as_str()), (5, "f1b5"));
/// assert!(replay.back());
/// assert!(replay.position().fen().contains(" w "));
/// # Ok::<(), tabiya::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replay(Cursor);

impl Replay {
    /// The line's name.
    pub fn opening(&self) -> Opening {
        self.0.label().map(opening).unwrap_or_default()
    }

    /// The whole line, as UCI moves.
    pub fn moves(&self) -> Vec<String> {
        self.0.line().uci_moves()
    }

    /// How many moves lie behind the cursor.
    pub fn ply(&self) -> usize {
        self.0.ply()
    }

    /// The position at the cursor.
    pub fn position(&self) -> Position {
        Position(self.0.shown().clone())
    }

    /// Steps one ply on. At the end it stays, and returns false.
    pub fn forward(&mut self) -> bool {
        self.0.step(1)
    }

    /// Steps one ply back. At the start it stays, and returns false.
    pub fn back(&mut self) -> bool {
        self.0.step(-1)
    }
}
