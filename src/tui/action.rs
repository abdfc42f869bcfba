//! What the user can do, by key or by mouse.

use shakmaty::{Move, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// Plies forwards or backwards.
    Step(isize),
    GoTo(usize),
    Play(Move),
    /// The mouse button goes down or up on a square.
    Press(Square),
    Release(Square),
    TakeBack,
    Flip,
    Letters,
    /// Rows down or up in the list or page that has the keys.
    Scroll(isize),
    /// The menu's line list (true) or its categories.
    Focus(bool),
    Shelf(usize),
    /// Opens a row of the library, or with `None` an empty board.
    Open(Option<usize>),
    Type(char),
    Erase,
    Enter,
    Escape,
    Menu,
    Article,
    Help,
    Save,
    Quit,
}
