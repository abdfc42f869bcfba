//! Chess opening books for an engine: a bundled book of master games and named openings, and your own `.tbk`,
//! Polyglot, ABK, CTG and PGN files.
//!
//! ```
//! use tabiya::{Book, Player, Policy, Position, shakmaty::Chess};
//!
//! let book = Book::bundled();
//! let mut player = Player::new(&book).policy(Policy::Weighted).opening("caro-kann")?.seed(1);
//! let mut position = Position::from(Chess::default());
//! while let Some(found) = player.pick(&position) {
//!     position.play(&found.uci)?;
//! }
//! assert!(book.opening(&position).and_then(|opening| opening.name).is_some_and(|name| name.contains("Caro-Kann")));
//! # Ok::<(), tabiya::Error>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | none | `.tbk` and Polyglot books, from bytes or a file. It has no thread or C code, and builds for WebAssembly |
//! | `bundled` | `Book::bundled`, whose opening names then serve every book. Without it, a `.tbk` has only its own |
//! | `formats` | ABK, CTG, PGN, archives and library folders |
//! | `cli` (default) | The programs, and both of the above |

#![cfg_attr(not(any(test, fuzzing)), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic))]
// Features switch whole modules, so the programs' share of the others is unused without them.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// A module imports only from the groups above its own.
mod error;
mod text;

mod chess;

mod names;

#[cfg(feature = "formats")]
mod report;
mod threads;

mod book;

mod play;

#[cfg(feature = "bundled")]
mod bundled;

#[cfg(feature = "formats")]
mod files;

#[cfg(feature = "formats")]
mod formats;

mod api;

#[cfg(feature = "cli")]
mod engine;
#[cfg(feature = "cli")]
mod view;

#[cfg(feature = "cli")]
mod make;
#[cfg(feature = "cli")]
mod matches;
#[cfg(feature = "cli")]
mod study;

#[cfg(feature = "cli")]
mod tui;
#[cfg(feature = "cli")]
mod uci;

#[cfg(feature = "cli")]
mod cli;

#[cfg(fuzzing)]
pub mod fuzzing;

/// Makes the README's Rust example a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

pub use api::{BookMove, Error, ErrorKind, Opening, Position, Replay};
pub use book::Book;
pub use play::{Player, Policy};
pub use shakmaty;

/// The `main` functions of this package's programs, and no part of its interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod binaries {
    pub use crate::cli::{chess_init, tabiya};
}
