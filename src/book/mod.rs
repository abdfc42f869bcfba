//! What books know, whatever their form: the sources of a position's facts, how those join, the one
//! editable book and the one walk. Nothing here chooses a move.

mod arena;
mod chessbase;
mod draft;
mod open;
pub(crate) mod repertoire;
mod resume;
mod routes;
mod source;
mod stack;
mod values;
mod walk;
mod wanted;

pub(crate) use draft::Draft;
pub(crate) use open::{OpenBook, open, open_repertoire};
pub(crate) use resume::{load_library, open_tbk};
pub(crate) use routes::Routes;
pub(crate) use source::{Records, Source, legal, packed, roots};
pub(crate) use stack::{Counting, Stack, join};
pub(crate) use values::back_up;
pub(crate) use walk::{Graph, Reached, Step, Walk, Ways, walk, walk_from};
