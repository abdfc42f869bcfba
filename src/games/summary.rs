//! Accounts for every game that is read.

use std::collections::BTreeMap;
use std::fmt;

use shakmaty::Chess;

use super::GameFilter;
use crate::format::pgn::{Game, Unplayable};
use crate::report::Report;

const OTHER_VARIANT: &str = "as Chess960 or another variant";

/// What became of the games.
#[derive(Debug, Default)]
pub(crate) struct Summary {
    pub(crate) games: u64,
    pub(crate) skipped: BTreeMap<&'static str, u64>,
    /// Games with a line that a fault cut short.
    pub(crate) faulty: u64,
    /// Not yet reported.
    pub(crate) faults: Vec<String>,
}

impl Summary {
    /// Counts a game, and returns its starting position unless it has to be skipped.
    pub(crate) fn admit(&mut self, game: &Game, filter: &GameFilter) -> Option<Chess> {
        self.games += 1;
        let reason = match filter.rejects(game).map_or_else(|| Ok(game.start()), Err) {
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

    pub(crate) fn note_faults(&mut self, faults: impl IntoIterator<Item = String>) {
        let before = self.faults.len();
        self.faults.extend(faults);
        self.faulty += u64::from(self.faults.len() > before);
    }

    /// Adds a batch's figures, and reports its faults.
    pub(crate) fn absorb(&mut self, batch: Summary, report: &mut dyn Report) {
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
