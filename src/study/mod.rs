//! Stepping through a line: the one cursor behind `debug`, `replay` and `browse`.

mod commands;
mod cursor;
mod lookup;

pub(crate) use commands::{Replayer, listing, view};
pub(crate) use cursor::Cursor;
pub(crate) use lookup::{find, has_files};
