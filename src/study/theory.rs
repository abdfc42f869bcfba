//! How theory goes on from a named line.

use super::has_files;
use super::traps::into_trap;
use crate::book::{Book, BookKind};
use crate::bundled::{USUAL_RATING, club};
use crate::chess::Line;
use crate::names::{Catalog, Cursor, Target, Variation};
use crate::play::Steering;

/// A name that fewer of its games keep, such as the King's Pawn Game, is a stage on the way to other openings.
const LEAST_KEPT: f64 = 0.25;
/// The plies of a continuation that are quoted.
const QUOTED_PLIES: usize = 6;

/// The cursor's line and the opening's main line after it, if that goes any further. Without a query, the line's name
/// says which opening it is.
pub(crate) fn continuation(book: &Book, cursor: &Cursor, query: Option<&str>) -> Option<Line> {
    let line = cursor.line();
    // Masters step round a trap, so a longer row of its name shows the way in.
    let goes_into_trap = |row: &&Variation| {
        Some(&row.label) == cursor.label()
            && row.label.name().is_some_and(|name| name.ends_with(" Trap"))
            && row.line.moves().strip_prefix(line.moves()).is_some_and(|rest| !rest.is_empty())
    };
    if let Some(row) = book.library().variations().iter().find(goes_into_trap) {
        return Some(Line::clone(&row.line));
    }
    let name = query.or(cursor.label().and_then(|label| label.name())).filter(|_| cursor.label().is_some());
    let target = name.and_then(|name| Target::of(book.library(), name).ok());
    let steering = target.map(|target| Steering::new(book, target));
    let steering = steering.filter(|steering| steering.course(line.keys()).chance() >= LEAST_KEPT);
    let mut longer = book.main_line(line, steering.as_ref());
    // Where masters have no games, club players' show what a line is about.
    if let Some(people) = club_players(book) {
        longer = into_trap(&people, &longer).ok()?.unwrap_or_else(|| people.main_line(&longer, None));
    }
    Some(longer).filter(|longer| longer.len() > line.len() && cursor.fault().is_none())
}

/// `None` for a book of the user's.
fn club_players(book: &Book) -> Option<Book> {
    let only = book.books().first().filter(|_| book.books().len() == 1 && !book.library().is_folder())?;
    match only.kind {
        BookKind::Club => Some(book.clone()),
        BookKind::Library => Some(book.with_only(club(USUAL_RATING))).filter(|_| !has_files(book)),
        _ => None,
    }
}

/// As `theory continues 2. d4 d5 3. e5 ...`.
pub(crate) fn preview(line: &Line, longer: &Line) -> String {
    let quoted = longer.prefix(line.len() + QUOTED_PLIES);
    let rest = if quoted.len() < longer.len() { " ..." } else { "" };
    format!("theory continues {}{rest}", quoted.suffix(line.len()).movetext())
}
