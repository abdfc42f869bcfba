//! Reads the games that pass a filter.

use std::path::PathBuf;

use shakmaty::Chess;

use super::{GameFilter, Summary};
use crate::error::{Error, Result};
use crate::formats::Files;
use crate::formats::pgn::{self, Batch, Game};
use crate::report::{Report, total_size};

/// A collected game takes up to a kilobyte.
const MAX_COLLECTED: usize = 2_000_000;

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

/// What `read` makes of each game that passes the filter, in the files' order.
pub(crate) fn collect_games<T: Send, R: FnMut(&Game, Chess, &mut Summary) -> Option<T> + Send>(
    paths: &[PathBuf],
    filter: &GameFilter,
    report: &mut dyn Report,
    read: R,
) -> Result<(Vec<T>, Summary)> {
    let mut games = Vec::new();
    let mut summary = Summary::default();
    report.stage("reading games", total_size(paths));
    let work = |read: &mut R, batch: &Batch| {
        let mut summary = Summary::default();
        let games =
            Vec::from_iter(batch.games().filter_map(|game| read(&game, summary.admit(&game, filter)?, &mut summary)));
        Ok((games, summary))
    };
    pgn::scan(Files { paths, truncation: filter.truncation }, &mut [read], work, |(more, batch), consumed| {
        games.extend(more);
        summary.absorb(batch, report);
        report.progress(consumed);
        if games.len() > MAX_COLLECTED {
            return Err(Error::Data(format!("the input is over the limit of {MAX_COLLECTED} games for this job")));
        }
        Ok(())
    })?;
    Ok((games, summary))
}
