//! The built programs, run as users run them. Nothing here needs more than Rust.

mod articles;
mod board;
mod books;
// Windows' console host rewrites the stream and takes the mouse its own way.
#[cfg(unix)]
mod browse;
mod bundled;
mod chess960;
mod club;
mod compatibility;
mod editing;
mod evaluations;
mod experience;
mod filling;
mod gui;
mod inputs;
mod library;
mod logging;
mod matches;
mod model;
mod names;
mod outputs;
mod pgn;
mod player;
mod playing;
mod repertoires;
mod safety;
mod sandbox;
mod steering;
mod storing;
mod studies;
mod suites;
#[cfg(unix)]
mod terminal;
mod theory;
mod uci;
#[cfg(windows)]
mod windows;
