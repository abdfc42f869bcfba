//! The jobs that make and examine files: one file or folder a job, and what several of them share.

mod abk_tree;
mod annotate;
mod build;
mod check;
mod count;
mod diff;
mod edit;
mod export;
mod grow;
mod limits;
pub(crate) mod merge;
mod protected;
mod searches;
mod writer;

pub(crate) use abk_tree::MAX_MOVES;
pub(crate) use annotate::{AnnotateOptions, annotate, copy_statistics};
pub(crate) use build::{BuildInput, BuildOptions, build};
pub(crate) use check::{Checked, check};
pub(crate) use count::Resources;
pub(crate) use diff::{Comparison, Difference, Shares, diff, share};
pub(crate) use edit::{EditOptions, MoveChange, MoveShare, edit};
pub(crate) use export::Export;
pub(crate) use grow::{GrowOptions, Grown, Imported, grow};
pub(crate) use searches::SearchOptions;
pub(crate) use writer::{Fact, Written, kind_for};
