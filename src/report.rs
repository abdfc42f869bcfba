//! Progress and warnings, on their way from a job to a front end.

/// A file of junk has a fault on every line.
pub(crate) const MAX_WARNINGS: usize = 1000;

/// How a long job tells its front end where it stands.
pub(crate) trait Report {
    /// Starts a stage of `total` steps; 0 when that is unknown.
    fn stage(&mut self, name: &'static str, total: u64);
    fn progress(&mut self, done: u64);
    fn warn(&mut self, message: &str);
}

/// Keeps the warnings, for a caller that shows no progress.
impl Report for Vec<String> {
    fn stage(&mut self, _: &'static str, _: u64) {}

    fn progress(&mut self, _: u64) {}

    fn warn(&mut self, message: &str) {
        if self.len() < MAX_WARNINGS {
            self.push(message.to_owned());
        }
    }
}

/// The bytes in some files, as the total of a stage that reads them.
pub(crate) fn total_size(paths: &[std::path::PathBuf]) -> u64 {
    paths.iter().map(|path| std::fs::metadata(path).map(|found| found.len()).ok()).sum::<Option<u64>>().unwrap_or(0)
}
