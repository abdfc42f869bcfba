//! The one PGN reader, and the writer.
//!
//! `input` unpacks, `split` finds where games start and end, `lexer` cuts movetext into tokens,
//! `game` turns them into legal moves, and `scan` spreads that work over threads.

mod game;
mod input;
mod lexer;
mod numbering;
mod scan;
mod split;
#[cfg(test)]
mod tests;
mod variations;
mod write;

pub(crate) use game::{Game, Unplayable};
pub(crate) use scan::{each_game, scan};
pub(crate) use split::Batch;
#[cfg(any(test, fuzzing))]
pub(crate) use split::split;
pub(crate) use write::{tag, write_line, write_tree};
