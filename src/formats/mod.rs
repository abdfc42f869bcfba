//! One module for each file format. Nothing here decides what to play or keep.

mod abk;
pub(crate) mod board;
mod ctg;
mod destination;
pub(crate) mod epd;
mod games;
pub(crate) mod journal;
pub(crate) mod library;
mod open;
pub(crate) mod pgn;
mod polyglot;
mod repertoire;
pub(crate) mod suite;
pub(crate) mod tbk;
pub(crate) mod tsv;
#[cfg(not(feature = "bundled"))]
mod without_bundled;

pub(crate) use abk::{AbkMove, AbkTree, Chain, DEFAULT_PRIORITY, MAX_PRIORITY};
pub(crate) use destination::{Destination, check_folder, check_stdout, open_log};
pub(crate) use games::{
    Chapters, GameFilter, Period, PlayerFilter, Summary, TimeControl, VariantFilter, are_several, collect_games,
    is_one_player, names_of, read_filtered, read_rating,
};
pub(crate) use journal::book::open_tbk;
pub(crate) use library::{LibraryLoader, files_read, row_files};
pub(crate) use open::{open, open_books, open_one_of_many, open_repertoire};
pub(crate) use pgn::Files;
pub(crate) use polyglot::PolyglotWriter;
pub(crate) use repertoire::{
    ChapterOptions, Recommendation, RepertoireMove, RepertoireReader, each_choice, weight_comment,
};
pub(crate) use tbk::{TbkWriter, write_tbk};
