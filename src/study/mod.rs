//! Studying lines: the one cursor behind `debug`, `replay` and `browse`, and the work on a repertoire.

mod article;
mod chances;
mod classify;
mod commands;
mod drill;
mod editor;
mod gaps;
pub(crate) mod library;
mod lookup;
mod placement;
mod repertoire;
mod review;

pub(crate) use article::{Paragraph, article};
pub(crate) use classify::classify;
pub(crate) use commands::{Replayer, listing, view};
pub(crate) use drill::progress::{self, DrillAnswer};
pub(crate) use drill::{Drill, DrillOptions, Verdict};
pub(crate) use editor::{EditRefusal, Editor, Outline};
pub(crate) use gaps::{GapOptions, GapReport, LikelyLine, Mistake, suggest, survey};
pub(crate) use library::{Imported, LeftOut, OwnLines, RowChange, change, name_after, store};
pub(crate) use lookup::{find, has_files};
pub(crate) use placement::position_of;
pub(crate) use repertoire::Repertoire;
pub(crate) use review::{Departure, LeftBy, Review, Reviewed, review};
