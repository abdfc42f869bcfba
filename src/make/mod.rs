//! The jobs that make and examine files: one file or folder a job, and what several of them share.

mod annotate;
mod build;
mod check;
mod count;
mod diff;
mod edit;
mod grow;
pub(crate) mod merge;
mod opening;
mod picked;
mod protected;
mod searches;
mod writer;

pub(crate) use annotate::{AnnotateOptions, annotate, copy_statistics};
pub(crate) use build::{BuildInput, BuildOptions, build};
pub(crate) use check::{Checked, check};
pub(crate) use count::Resources;
pub(crate) use diff::{ComparedMove, Comparison, Difference, diff};
pub(crate) use edit::{EditOptions, MoveChange, MoveShare, edit};
pub(crate) use grow::{GrowOptions, Grown, Imported, grow};
pub(crate) use opening::opening_of;
pub(crate) use picked::PickedMoves;
pub(crate) use searches::SearchOptions;
pub(crate) use writer::{BookWriter, Fact, MAX_MOVES, Written, kind_for};
