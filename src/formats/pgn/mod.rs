//! The PGN reader and writer.
//!
//! `split` cuts a text into games where `scanner` finds their ends, and `scan` spreads them over
//! threads. `lexer` cuts movetext into tokens, which `main_line` and `tree_reader` turn into moves.
//! The tree reader fills `variations` for a book, and `document` for the editor. `layout` writes either.

mod chapter;
mod checksum;
mod comment;
mod document;
mod evaluation;
mod fault;
mod game;
mod layout;
mod lexer;
mod limits;
mod main_line;
mod numbering;
mod opening;
mod result;
mod scan;
mod scanner;
mod scores;
mod skim;
mod split;
mod tags;
mod termination;
#[cfg(test)]
mod tests;
mod title;
mod tree_reader;
mod variations;
mod write;
mod written;

pub(crate) use checksum::{Checksum, is_unedited, with_checksum};
pub(crate) use document::{Chapter, Document, DocumentNode, NodeId};
pub(crate) use game::{Game, Unplayable};
pub(crate) use layout::Branch;
pub(crate) use limits::MAX_GAME;
pub(crate) use scan::{Files, ReadText, each_game, scan, scan_texts};
pub(crate) use scores::{GameScore, GameScores};
pub(crate) use split::{Batch, Truncation, split};
pub(crate) use termination::Forfeit;
pub(crate) use write::{tag, write_line, write_opening, write_tree, write_variations};
pub(crate) use written::WrittenMove;
