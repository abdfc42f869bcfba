//! The jobs that make files: one file or folder a job.

pub(crate) mod annotate;
mod balance;
pub(crate) mod build;
pub(crate) mod classify;
pub(crate) mod export;
pub(crate) mod import;
pub(crate) mod merge;
pub(crate) mod suite;
