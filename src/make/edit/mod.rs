//! Sets or removes moves in one position of a book, and changes nothing else.

mod abk;
mod polyglot;
mod shares;
mod tbk;

use shakmaty::{Chess, Move};

use crate::book::{BookBytes, PackedMove};
use crate::chess::{fen, san};
use crate::error::{Error, Result};
use crate::files::FileKind;
use crate::formats::Destination;
use crate::report::Report;

pub(crate) use self::shares::MoveShare;

/// A move's new weight; `None` removes it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MoveChange {
    pub(crate) mv: Move,
    pub(crate) weight: Option<u64>,
}

#[derive(Debug)]
pub(crate) struct EditOptions<'a> {
    pub(crate) position: &'a Chess,
    /// At most one for each move.
    pub(crate) changes: &'a [MoveChange],
    /// For other moves than those, and not together with weights.
    pub(crate) shares: &'a [MoveShare],
    /// Whether earlier edits of the position are undone first.
    pub(crate) releases: bool,
    /// Illegal moves to take out, which only damage puts into a book.
    pub(crate) illegal: &'a [PackedMove],
    /// It may be the book itself.
    pub(crate) output: &'a Destination,
}

pub(crate) fn edit(book: BookBytes, kind: FileKind, options: &EditOptions, report: &mut dyn Report) -> Result<()> {
    match kind {
        FileKind::Tbk => tbk::edit(book, options, report),
        FileKind::Polyglot | FileKind::Unknown | FileKind::Abk if options.releases => Err(Error::data(
            book.path(),
            format!("only a .tbk marks what was set by hand, and this is {kind}; use --set to put the weights back"),
        )),
        FileKind::Polyglot | FileKind::Unknown => polyglot::edit(book, options),
        // Its illegal moves are never read.
        FileKind::Abk if let Some(&mv) = options.illegal.first() => Err(options.no_such_entry(mv)),
        FileKind::Abk => abk::edit(book, options, report),
        _ => Err(Error::data(
            book.path(),
            format!(
                "only .tbk, .bin and .abk books can be edited, and this is {kind}; convert it with `tabiya export`"
            ),
        )),
    }
}

impl EditOptions<'_> {
    fn no_such_entry(&self, mv: PackedMove) -> Error {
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
