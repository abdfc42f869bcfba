//! The jobs that make files: books, exports, classified games, statistics and opening suites.

pub(crate) mod annotate;
mod balance;
mod branching;
pub(crate) mod build;
pub(crate) mod classify;
pub(crate) mod export;
pub(crate) mod games;
pub(crate) mod genfens;
pub(crate) mod import;
pub(crate) mod merge;
mod runs;
pub(crate) mod shard;
pub(crate) mod sieve;
mod stems;
pub(crate) mod suite;
mod tally;
pub(crate) mod window;

/// How a long job tells its front end where it stands.
pub(crate) trait Report {
    /// Starts a stage of `total` steps; 0 when that is unknown.
    fn stage(&mut self, name: &'static str, total: u64);
    fn progress(&mut self, done: u64);
    fn warn(&mut self, message: &str);
}

/// The bytes in some files, as the total of a stage that reads them.
fn total_size(paths: &[std::path::PathBuf]) -> u64 {
    paths.iter().map(|path| std::fs::metadata(path).map(|found| found.len()).ok()).sum::<Option<u64>>().unwrap_or(0)
}
