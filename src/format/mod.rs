//! One module for each file format. Nothing here decides what to play or keep.

pub(crate) mod abk;
pub(crate) mod board;
pub(crate) mod ctg;
pub(crate) mod destination;
pub(crate) mod diagram;
pub(crate) mod epd;
pub(crate) mod file;
pub(crate) mod journal;
pub(crate) mod kind;
mod lock;
pub(crate) mod output;
pub(crate) mod packed;
pub(crate) mod pgn;
pub(crate) mod polyglot;
pub(crate) mod progress;
mod read_ahead;
pub(crate) mod row;
mod search;
pub(crate) mod statistics;
pub(crate) mod stored;
pub(crate) mod suite;
pub(crate) mod svg;
pub(crate) mod tbk;
pub(crate) mod text;
pub(crate) mod tsv;
pub(crate) mod unpack;
