//! The jobs that make and examine files: one file or folder a job, and what several of them share.

mod abk_tree;
pub(crate) mod annotate;
pub(crate) mod build;
pub(crate) mod check;
mod count;
pub(crate) mod diff;
pub(crate) mod edit;
pub(crate) mod export;
pub(crate) mod grow;
mod limits;
pub(crate) mod merge;
mod protected;
pub(crate) mod searches;
pub(crate) mod writer;

pub(crate) use abk_tree::MAX_MOVES;
pub(crate) use count::Resources;
