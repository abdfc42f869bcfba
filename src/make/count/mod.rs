//! Tallies the moves of PGN files on several threads.

mod runs;
mod tally;

use std::path::{Path, PathBuf};

use shakmaty::{ByColor, Chess};

use crate::book::PackedMove;
use crate::chess::{Key, Outcome};
use crate::error::Result;
use crate::formats::pgn::{self, Batch, Game};
use crate::formats::{GameFilter, Summary, read_filtered};
use crate::report::{Report, total_size};

pub(crate) use tally::{Tally, each_position};

/// What the program, a decompressor and each thread's buffers need in addition to the tallies.
const BASE_MEMORY: u64 = 14 << 20;
const THREAD_MEMORY: u64 = 3 << 20;
/// The seventy-five-move rule ends a game here.
const MAX_REVERSIBLE_PLIES: usize = 150;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Resources<'a> {
    pub(crate) threads: usize,
    pub(crate) memory: u64,
    pub(crate) scratch: &'a Path,
}

/// Runs `count` on each game that passes the filter. It returns the game's faults.
pub(crate) fn tally(
    paths: &[PathBuf],
    filter: &GameFilter,
    resources: Resources,
    report: &mut dyn Report,
    count: impl Fn(&Game, Chess, &mut Tally) -> Result<Vec<String>> + Sync,
) -> Result<(Vec<Tally>, Summary)> {
    read_filtered(paths, filter, report, |filter, report| tally_once(paths, filter, resources, report, &count))
}

fn tally_once(
    paths: &[PathBuf],
    filter: &GameFilter,
    resources: Resources,
    report: &mut dyn Report,
    count: impl Fn(&Game, Chess, &mut Tally) -> Result<Vec<String>> + Sync,
) -> Result<(Vec<Tally>, Summary)> {
    let spare = resources.memory.saturating_sub(BASE_MEMORY).max(resources.memory / 8);
    let threads = (resources.threads as u64).min(spare / (2 * THREAD_MEMORY)).max(1);
    let share = (spare / threads).saturating_sub(THREAD_MEMORY).max(spare / threads / 2);
    let mut tallies: Vec<Tally> = (0..threads).map(|_| Tally::new(share, resources.scratch)).collect();
    let work = |tally: &mut Tally, batch: &Batch| {
        let mut summary = Summary::default();
        for game in batch.games() {
            if let Some(start) = summary.admit(&game, filter) {
                summary.note_faults(count(&game, start, tally)?);
                summary.note_null_moves(&game);
            }
        }
        Ok(summary)
    };
    let mut summary = Summary::default();
    report.stage("reading games", total_size(paths));
    pgn::scan(pgn::Files { paths, truncation: filter.truncation }, &mut tallies, work, |batch, consumed| {
        summary.absorb(batch, report);
        report.progress(consumed);
        Ok(())
    })?;
    Ok((tallies, summary))
}

/// Which moves of a game count.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MainLines {
    pub(crate) max_ply: usize,
    pub(crate) sides: ByColor<bool>,
    /// Whether a game that plays a move twice in the same position counts twice, as in polyglot.
    pub(crate) counts_repeats: bool,
}

impl MainLines {
    /// Counts by the mover's outcome. As in polyglot, an unknown result is a draw.
    pub(crate) fn count(&self, game: &Game, start: Chess, tally: &mut Tally) -> Result<Vec<String>> {
        let outcome = game.outcome().unwrap_or(Outcome::Draw);
        let mut counted = Ok(());
        // Only the moves since the last capture or pawn move can come again.
        let mut recent: Vec<(Key, PackedMove)> = Vec::new();
        let fault = game.main_line(
            start,
            self.max_ply,
            #[inline(always)]
            |step| {
                let mv = PackedMove::of(step.mv);
                if !self.counts_repeats {
                    if step.mv.is_zeroing() {
                        recent.clear();
                    } else if recent.iter().rev().take(MAX_REVERSIBLE_PLIES).any(|&seen| seen == (step.before, mv)) {
                        return;
                    } else {
                        recent.push((step.before, mv));
                    }
                }
                if self.sides[step.mover]
                    && let Err(error) = tally.add(step.before, mv, outcome.seen_by(step.mover))
                {
                    counted = Err(error);
                }
            },
        );
        counted.map(|()| fault.into_iter().collect())
    }
}
