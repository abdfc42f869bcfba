//! Studying lines: the one cursor behind `debug`, `replay` and `browse`, and the work on a repertoire.

mod article;
mod branches;
mod chances;
mod classify;
mod commands;
mod drill;
mod editor;
mod fill;
mod gaps;
pub(crate) mod library;
mod lookup;
mod placement;
mod repertoire;
mod review;
mod theory;
mod traps;

pub(crate) use article::Article;
pub(crate) use branches::{MainBranch, main_branches};
pub(crate) use classify::classify;
pub(crate) use commands::{COMMANDS, Replayer, is_quit, listing, view};
pub(crate) use drill::{Drill, DrillOptions, DrillVerdict};
pub(crate) use editor::{EditRefusal, Editor, outline};
pub(crate) use fill::{FillOptions, Filled, fill};
pub(crate) use gaps::{COVERED_MOVES, FEW_GAMES, GapOptions, GapReport, LikelyLine, OwnMistake, suggest, survey};
pub(crate) use library::{Importer, LeftOut, OwnLines, RowChange, change, name_after, store};
pub(crate) use lookup::{find, has_files};
pub(crate) use placement::position_of;
pub(crate) use repertoire::Repertoire;
pub(crate) use review::{Departure, LeftBy, Recurrence, Review, Reviewed, review};
pub(crate) use theory::{continuation, preview};
pub(crate) use traps::{Trap, mistakes, punished, traps, verdict};
