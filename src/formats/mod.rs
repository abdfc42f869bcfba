//! One module for each file format. Nothing here decides what to play or keep.

pub(crate) mod abk;
pub(crate) mod board;
pub(crate) mod ctg;
pub(crate) mod destination;
pub(crate) mod epd;
pub(crate) mod games;
pub(crate) mod journal;
mod library;
mod open;
pub(crate) mod pgn;
pub(crate) mod polyglot;
mod repertoire;
mod resume;
pub(crate) mod suite;
pub(crate) mod tbk;
pub(crate) mod tsv;

pub(crate) use games::{GameFilter, Period, PlayerFilter, TimeControl, VariantFilter};
pub(crate) use library::{Fault, LibraryLoader, files_read, row_files};
pub(crate) use open::{open, open_books, open_repertoire};
pub(crate) use repertoire::{ChapterOptions, Recommendation, Repertoire, RepertoireMove, each_choice, weight_comment};
pub(crate) use resume::{open_tbk, take_over};
