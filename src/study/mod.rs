//! Studying lines: the one cursor behind `debug`, `replay` and `browse`, and the work on a repertoire.

mod chances;
mod commands;
mod cursor;
pub(crate) mod drill;
mod editor;
pub(crate) mod gaps;
mod lookup;
mod repertoire;
pub(crate) mod review;

pub(crate) use commands::{Replayer, listing, view};
pub(crate) use cursor::Cursor;
pub(crate) use editor::{Editor, Outline};
pub(crate) use lookup::{find, has_files};
pub(crate) use repertoire::Repertoire;
