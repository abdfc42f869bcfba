//! What the user can do, by key or by mouse.

use shakmaty::{Move, Square};

use crate::formats::pgn::NodeId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// Plies, or in a text letters, forwards or backwards.
    Step(isize),
    GoTo(usize),
    Play(Move),
    /// The mouse button goes down or up on a square.
    Press(Square),
    Release(Square),
    /// Takes back a move, or in a repertoire an edit.
    TakeBack,
    /// Asks for a position to go to.
    Fen,
    /// A repertoire's move, one of the user's rows, or the next letter.
    Delete,
    /// Edits a move's comment, or a row's name.
    Write,
    Promote,
    Mark,
    /// Goes to a move of the repertoire.
    Visit(NodeId),
    /// Chapters forwards or backwards.
    Chapter(isize),
    Flip,
    Letters,
    /// Changes between the book and club players' moves.
    Rating,
    /// Rows down or up in the list or page that has the keys.
    Scroll(isize),
    /// The menu's line list (true) or its categories.
    Focus(bool),
    Section(usize),
    /// Opens a row of the library, or with `None` an empty board.
    Open(Option<usize>),
    Type(char),
    Erase,
    Clear,
    Enter,
    Escape,
    Menu,
    Article,
    Help,
    Save,
    Quit,
}
