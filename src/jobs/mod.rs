//! The jobs that make and examine files: one file or folder a job, and what several of them share.

pub(crate) mod annotate;
pub(crate) mod arena;
mod atlas;
pub(crate) mod build;
pub(crate) mod check;
pub(crate) mod classify;
pub(crate) mod diff;
pub(crate) mod edit;
pub(crate) mod export;
pub(crate) mod grow;
pub(crate) mod import;
pub(crate) mod learn;
mod limits;
pub(crate) mod merge;
pub(crate) mod naming;
mod pairs;
mod precious;
pub(crate) mod report;
pub(crate) mod searches;
pub(crate) mod suite;
pub(crate) mod writer;
