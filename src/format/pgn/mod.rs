//! The PGN reader and writer, and in `document` the editor's own.
//!
//! `split` cuts a text into games where `scanner` finds their ends, and `scan` spreads them over
//! threads. `lexer` cuts movetext into tokens, which `main_line` and `variations` turn into legal moves.

mod chapter;
mod comment;
mod document;
mod game;
mod lexer;
mod limits;
mod main_line;
mod numbering;
mod opening;
mod result;
mod scan;
mod scanner;
mod skim;
mod split;
mod tags;
mod termination;
#[cfg(test)]
mod tests;
mod title;
mod variations;
mod write;

pub(crate) use document::{Chapter, Document, DocumentNode, NodeId};
pub(crate) use game::{Game, Unplayable};
pub(crate) use limits::MAX_GAME;
pub(crate) use scan::{Files, each_game, scan};
pub(crate) use split::{Batch, Truncation, split};
pub(crate) use termination::Forfeit;
#[cfg(test)]
pub(crate) use write::write_tree;
pub(crate) use write::{Branch, tag, write_line, write_opening, write_variations};
