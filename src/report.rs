//! Progress and warnings, on their way from a job to a front end.

/// How a long job tells its front end where it stands.
pub(crate) trait Report {
    /// Starts a stage of `total` steps; 0 when that is unknown.
    fn stage(&mut self, name: &'static str, total: u64);
    fn progress(&mut self, done: u64);
    fn warn(&mut self, message: &str);
}

/// The bytes in some files, as the total of a stage that reads them.
pub(crate) fn total_size(paths: &[std::path::PathBuf]) -> u64 {
    paths.iter().map(|path| std::fs::metadata(path).map(|found| found.len()).ok()).sum::<Option<u64>>().unwrap_or(0)
}
