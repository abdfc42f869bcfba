//! Stepping through a line: the one cursor behind `debug`, `replay` and `browse`.

mod commands;
mod cursor;

pub(crate) use commands::{Replayer, listing, view};
pub(crate) use cursor::Cursor;
