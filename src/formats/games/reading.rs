//! Reads games under a filter, and once more where the games show that the filter meant something else.

use std::path::PathBuf;

use super::{GameFilter, Summary};
use crate::error::{Error, Result};
use crate::report::Report;

/// Calls `read`, and again with the filter that [`Summary::corrected`] gives.
pub(crate) fn read_filtered<T>(
    paths: &[PathBuf],
    filter: &GameFilter,
    report: &mut dyn Report,
    mut read: impl FnMut(&GameFilter, &mut dyn Report) -> Result<(T, Summary)>,
) -> Result<(T, Summary)> {
    let (found, summary) = read(filter, report)?;
    let Some(corrected) = summary.corrected(filter, report) else { return Ok((found, summary)) };
    drop(found);
    if let Some(pipe) = paths.iter().find(|path| !path.is_file()) {
        return Err(Error::data(pipe, "that takes a second reading, which a pipe does not allow; save it as a file"));
    }
    read(&corrected, report)
}
