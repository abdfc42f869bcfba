//! Sets or removes moves in one position of a book, and changes nothing else.

mod abk;
mod polyglot;
mod tbk;

use shakmaty::{Chess, Move};

use crate::chess::{fen, san};
use crate::error::{Error, Result};
use crate::format::destination::Destination;
use crate::format::kind::Kind;
use crate::format::packed::Packed;
use crate::format::stored::Stored;
use crate::report::Report;

/// A move's new weight; `None` removes it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub(crate) mv: Move,
    pub(crate) weight: Option<u64>,
}

#[derive(Debug)]
pub(crate) struct Request<'a> {
    pub(crate) position: &'a Chess,
    /// At most one for each move.
    pub(crate) changes: &'a [Change],
    /// Illegal moves to take out, which only damage puts into a book.
    pub(crate) illegal: &'a [Packed],
    /// It may be the book itself.
    pub(crate) output: &'a Destination,
}

pub(crate) fn edit(book: Stored, kind: Kind, request: &Request, report: &mut dyn Report) -> Result<()> {
    match kind {
        Kind::Tbk => tbk::edit(book, request),
        Kind::Polyglot | Kind::Unknown => polyglot::edit(book, request),
        // Its illegal moves are never read.
        Kind::Abk if let Some(&mv) = request.illegal.first() => Err(request.no_such_entry(mv)),
        Kind::Abk => abk::edit(&book, request, report),
        _ => Err(Error::data(
            book.path(),
            format!(
                "only .tbk, .bin and .abk books can be edited, and this is {kind}; convert it with `tabiya export`"
            ),
        )),
    }
}

impl Request<'_> {
    fn no_such_entry(&self, mv: Packed) -> Error {
        let position = fen(self.position);
        Error::Data(format!("--remove, `{mv}` is illegal in {position}, and not in the book; nothing was changed"))
    }
    fn not_there(&self, mv: Move) -> Error {
        let position = fen(self.position);
        let name = san(self.position, mv);
        Error::Unmet(format!(
            "the book has no {name} in {position}, so nothing was changed; `tabiya probe` lists its moves"
        ))
    }
}
