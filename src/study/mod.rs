//! Studying lines: the one cursor behind `debug`, `replay` and `browse`, and the work on a repertoire.

mod article;
mod chances;
mod classify;
mod commands;
pub(crate) mod drill;
mod editor;
pub(crate) mod gaps;
pub(crate) mod library;
mod lookup;
mod placement;
mod repertoire;
pub(crate) mod review;

pub(crate) use article::{Paragraph, article};
pub(crate) use classify::classify;
pub(crate) use commands::{Replayer, listing, view};
pub(crate) use editor::{EditRefusal, Editor, Outline};
pub(crate) use library::{Imported, LeftOut, OwnLines, RowChange, change, name_after, store};
pub(crate) use lookup::{find, has_files};
pub(crate) use placement::position_of;
pub(crate) use repertoire::Repertoire;
