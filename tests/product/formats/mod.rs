//! The files that are read and written.

mod board;
mod chess960;
mod compatibility;
pub mod inputs;
mod library;
mod pgn;
