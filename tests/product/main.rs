//! The built programs, run as users run them. Nothing here needs more than Rust.

mod articles;
mod board;
mod books;
mod browse;
mod bundled;
mod compatibility;
mod editing;
mod library;
mod logging;
mod model;
mod names;
mod pgn;
mod safety;
mod sandbox;
mod storing;
mod suites;
mod uci;
