//! Chess opening books for an engine: a bundled library of named lines with master statistics,
//! library folders, `.tbk`, Polyglot, ABK and CTG files, and repertoires in PGN.
//!
//! ```
//! let book = tabiya::Book::bundled();
//! let position = tabiya::Position::from_moves("1. e4 c5")?;
//! assert_eq!(book.opening(&position).and_then(|opening| opening.name), Some("Sicilian Defense".into()));
//! assert_eq!(book.moves(&position)[0].uci, "g1f3");
//! # Ok::<(), tabiya::Error>(())
//! ```
//!
//! Moves and positions cross this interface as text, so it ties you to no chess crate.

#![cfg_attr(not(any(test, fuzzing)), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

// A module imports only from those above it.
mod error;

mod chess;
mod logging;
mod report;
mod threads;

mod format;

mod engine;
mod games;
mod library;

mod book;

mod play;

mod view;

mod jobs;
mod study;

mod tui;
mod uci;

mod api;
mod cli;

#[cfg(fuzzing)]
pub mod fuzzing;

pub use api::{Book, BookMove, Error, Opening, Position, Replay};

/// The `main` functions of this package's programs, and no part of its interface.
#[doc(hidden)]
pub mod binaries {
    pub use crate::cli::{chess_init, tabiya};
}
