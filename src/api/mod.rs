//! The public Rust interface. Everything here is promised for good, so it stays small.

#[cfg(feature = "bundled")]
mod bundled;
#[cfg(feature = "formats")]
mod formats;
mod player;
#[cfg(not(feature = "bundled"))]
mod without_bundled;
#[cfg(not(feature = "formats"))]
mod without_formats;

use std::path::Path;
use std::{fmt, io};

use shakmaty::Chess;

#[cfg(feature = "bundled")]
use self::bundled::library_for;
#[cfg(feature = "formats")]
use self::formats::open;
pub use self::player::BookMove;
#[cfg(not(feature = "bundled"))]
use self::without_bundled::library_for;
#[cfg(not(feature = "formats"))]
use self::without_formats::open;
use crate::book::{Book, BookBytes, OpenBook, open_bytes};
use crate::chess::{self, Label, Line};
use crate::error;
use crate::names::{Catalog, Cursor, select};
use crate::play::Player;

/// Why a book, a position or a query could not be used. Its text names the file or move and the cause.
///
/// ```
/// let error = tabiya::Position::from_moves("e4 e4").unwrap_err();
/// assert_eq!(error.kind(), tabiya::ErrorKind::Data);
/// assert!(error.to_string().contains("ply 2"));
/// ```
#[derive(Debug)]
pub struct Error(error::Error);

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A book is damaged or in another format, or a move, a FEN or a query is not valid.
    Data,
    /// A file or folder does not exist.
    Missing,
    /// No opening matches a query.
    NoMatch,
    /// A file exists, and could not be read.
    Io,
}

impl Error {
    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        match &self.0 {
            error::Error::Unmet(_) => ErrorKind::NoMatch,
            error::Error::Usage(_) | error::Error::Data(_) => ErrorKind::Data,
            error::Error::Read { source, .. } if source.kind() == io::ErrorKind::NotFound => ErrorKind::Missing,
            error::Error::Read { .. } | error::Error::Start { .. } | error::Error::Write { .. } => ErrorKind::Io,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}

fn bad_data(cause: impl fmt::Display) -> Error {
    Error(error::Error::invalid(cause))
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

/// A game that starts from this position. Repetitions are counted from here on.
impl From<Chess> for Position {
    fn from(start: Chess) -> Position {
        Position(Line::new(start))
    }
}

impl Position {
    /// The position as shakmaty's type, which has its legal moves.
    pub fn chess(&self) -> &Chess {
        self.0.position()
    }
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

impl Book {
    /// The library that is compiled in. It reads no file, so the user's own lines are not in it.
    #[cfg(feature = "bundled")]
    pub fn bundled() -> Book {
        Book::of(library_for(None))
    }

    /// A library folder. Faulty rows do not stop it from loading; see [`Book::faults`].
    ///
    /// ```
    /// let folder = tempfile::tempdir()?;
    /// std::fs::write(folder.path().join("Fre"), "e2e4e7e6,C00 My French\n")?;
    /// let book = tabiya::Book::open_library(folder.path())?;
    /// assert_eq!(book.moves(&tabiya::Position::from_moves("e4")?)[0].san, "e6");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[cfg(feature = "formats")]
    pub fn open_library(folder: impl AsRef<Path>) -> Result<Book, Error> {
        let mut faults = Vec::new();
        let library =
            crate::formats::LibraryLoader::new(&library_for(None)).load(folder.as_ref(), &mut faults).map_err(Error)?;
        Ok(Book::of(library).with_faults(faults))
    }

    /// A `.tbk` or Polyglot book, whose bytes are copied.
    ///
    /// ```
    /// // One Polyglot entry: the key of the starting position, e2e4 and weight 1.
    /// let book = tabiya::Book::from_bytes(0x463b96181691fc9c_031c_0001_00000000_u128.to_be_bytes())?;
    /// assert_eq!(book.moves(&tabiya::Position::default())[0].san, "e4");
    /// # Ok::<(), tabiya::Error>(())
    /// ```
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Result<Book, Error> {
        let mut faults = Vec::new();
        let book = open_bytes(BookBytes::in_memory("the book", bytes.as_ref().to_vec()), &mut faults);
        Ok(Book::with_names(book.map_err(Error)?, faults))
    }

    /// A book of any kind, which its content decides: a `.tbk`, Polyglot or CTG file, which is searched
    /// on disk, an ABK file, a repertoire in PGN, or a library folder. All but `.tbk` and Polyglot need the
    /// feature `formats`. Names come from the bundled library or, without the feature `bundled`, from the book itself.
    /// `club:1500` is the club book for a rating, and `library` the bundled book; write `./library` for a folder of that name.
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
        let book = open(path.as_ref(), &mut faults).map_err(Error)?;
        Ok(Book::with_names(book, faults))
    }

    fn with_names(book: OpenBook, faults: Vec<String>) -> Book {
        Book::new(library_for(Some(&book)), vec![book]).with_faults(faults)
    }

    /// The moves that the engine chooses from under its default options, heaviest first.
    /// Empty also where the book's file cannot be read.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        Player::new(self).moves(position)
    }

    /// The last named position that the game passed through.
    pub fn opening(&self, position: &Position) -> Option<Opening> {
        self.library().name_of(position.0.keys()).as_ref().map(opening)
    }

    /// Opens the line that best fits a query, such as `najdorf`, `B90` or `1. e4 c5`, at ply 0.
    pub fn replay(&self, query: &str) -> Result<Replay, Error> {
        Ok(Replay(Cursor::new(&select(self.library(), query).map_err(Error)?.best(self.library()))))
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
