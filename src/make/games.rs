//! Tallies the moves of PGN files on several threads, and accounts for every game.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use shakmaty::{ByColor, Chess};

use super::sieve::Sieve;
use super::tally::Tally;
use super::{Report, total_size};
use crate::chess::Outcome;
use crate::error::Result;
use crate::format::pgn::{self, Batch, Game, Unplayable};
use crate::format::polyglot::Packed;

/// What the program, a decompressor and each thread's buffers need beside the tallies.
const BASE_MEMORY: u64 = 14 << 20;
const THREAD_MEMORY: u64 = 3 << 20;

pub(super) const OTHER_VARIANT: &str = "as Chess960 or another variant";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Resources<'a> {
    pub(crate) threads: usize,
    pub(crate) memory: u64,
    pub(crate) scratch: &'a Path,
}

/// What became of the games.
#[derive(Debug, Default)]
pub(crate) struct Summary {
    pub(crate) games: u64,
    pub(super) skipped: BTreeMap<&'static str, u64>,
    /// Games with a line that a fault cut short.
    pub(crate) faulty: u64,
    /// Not yet reported.
    pub(super) faults: Vec<String>,
}

impl Summary {
    /// Counts a game, and returns its starting position unless it has to be skipped.
    pub(super) fn admit(&mut self, game: &Game, sieve: &Sieve) -> Option<Chess> {
        self.games += 1;
        let reason = match sieve.rejects(game).map_or_else(|| Ok(game.start()), Err) {
            Ok(Ok(start)) => return Some(start),
            Ok(Err(Unplayable::Variant)) => OTHER_VARIANT,
            Ok(Err(Unplayable::Fen(fault))) => {
                self.faults.push(fault);
                "for a bad FEN"
            }
            Err(reason) => reason,
        };
        *self.skipped.entry(reason).or_default() += 1;
        None
    }

    pub(super) fn note_faults(&mut self, faults: impl IntoIterator<Item = String>) {
        let before = self.faults.len();
        self.faults.extend(faults);
        self.faulty += u64::from(self.faults.len() > before);
    }

    /// Adds a batch's figures, and reports its faults.
    pub(super) fn absorb(&mut self, batch: Summary, report: &mut dyn Report) {
        self.games += batch.games;
        self.faulty += batch.faulty;
        batch.skipped.into_iter().for_each(|(reason, count)| *self.skipped.entry(reason).or_default() += count);
        batch.faults.iter().for_each(|fault| report.warn(fault));
    }

    pub(crate) fn used(&self) -> u64 {
        self.games - self.skipped.values().sum::<u64>()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} read", crate::chess::counted(self.games, "game", "games"))?;
        self.skipped.iter().try_for_each(|(reason, count)| write!(f, ", {count} skipped {reason}"))?;
        if self.faulty > 0 { write!(f, ", {} cut short by a fault", self.faulty) } else { Ok(()) }
    }
}

/// Runs `count` on each game that passes the sieve. It returns the game's faults.
pub(super) fn tally(
    paths: &[PathBuf],
    sieve: &Sieve,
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
            if let Some(start) = summary.admit(&game, sieve) {
                summary.note_faults(count(&game, start, tally)?);
            }
        }
        Ok(summary)
    };
    let mut summary = Summary::default();
    report.stage("reading games", total_size(paths));
    pgn::scan(paths, &mut tallies, work, |batch, consumed| {
        summary.absorb(batch, report);
        report.progress(consumed);
        Ok(())
    })?;
    Ok((tallies, summary))
}

/// Counts a main line's moves by the mover's outcome. As in polyglot, an unknown result is a draw.
pub(super) fn count_main_line(
    game: &Game,
    start: Chess,
    max_ply: usize,
    sides: ByColor<bool>,
    tally: &mut Tally,
) -> Result<Vec<String>> {
    let (outcome, mut counted) = (game.outcome().unwrap_or(Outcome::Draw), Ok(()));
    let fault = game.main_line(start, max_ply, |step| {
        if sides[step.mover]
            && let Err(error) = tally.add(step.before, Packed::of(step.mv), outcome.seen_by(step.mover))
        {
            counted = Err(error);
        }
    });
    counted.map(|()| fault.into_iter().collect())
}
