//! A book move, what is known of it, and the filters that may set it aside.

use std::fmt;

use shakmaty::{Move, Position};

use crate::chess::{Line, Results, Score};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Row,
    /// A continuation from master games.
    Games,
    /// One of the user's own lines.
    Own,
    /// The annotating engine's move, for when there is no other.
    Engine,
    File,
}

impl Origin {
    pub(crate) fn code(self) -> &'static str {
        ["row", "games", "own", "engine", "file"][self as usize]
    }
}

/// Why a move is not played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dropped {
    NotSearched,
    Repetition,
    NoWeight,
    Loses(i32),
    Rare,
    Reserve,
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Dropped::NotSearched => f.write_str("not in searchmoves"),
            Dropped::Repetition => f.write_str("threefold repetition"),
            Dropped::NoWeight => f.write_str("weight 0"),
            Dropped::Loses(100_000..) => f.write_str("loses by a mate, over BookMaxLoss"),
            Dropped::Loses(loss) => write!(f, "loses {loss} cp, over BookMaxLoss"),
            Dropped::Rare => f.write_str("under BookMinShare"),
            Dropped::Reserve => f.write_str("your line, played when Opening selects it"),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub(crate) mv: Move,
    pub(crate) weight: u64,
    /// The games, or the rows, that the weight is made from.
    pub(crate) count: u64,
    pub(crate) origin: Origin,
    pub(crate) results: Option<Results>,
    /// From the mover's side.
    pub(crate) score: Option<Score>,
    /// How level the lines after this move end, from 0 to 1.
    pub(crate) balance: f64,
    /// In per cent, where the book goes on after this move.
    pub(super) onward_balance: Option<u8>,
    /// Centipawns behind the best move.
    pub(super) loss: Option<i32>,
    pub(crate) dropped: Option<Dropped>,
}

impl Candidate {
    pub(super) fn new(mv: Move, weight: u64, origin: Origin) -> Candidate {
        Candidate {
            mv,
            weight,
            count: weight,
            origin,
            balance: 1.0,
            onward_balance: None,
            results: None,
            score: None,
            loss: None,
            dropped: None,
        }
    }

    pub(crate) fn is_playable(&self) -> bool {
        self.dropped.is_none()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Filter<'a> {
    /// In per cent of the position's weight.
    pub(crate) min_share: u64,
    pub(crate) max_loss: i32,
    /// Empty allows every move.
    pub(crate) only: &'a [Move],
}

impl Default for Filter<'_> {
    fn default() -> Self {
        Filter { min_share: 0, max_loss: Filter::DEFAULT_MAX_LOSS, only: &[] }
    }
}

impl Filter<'_> {
    /// Keeps the King's Gambit and the Benko; drops the Latvian and the Bongcloud.
    pub(crate) const DEFAULT_MAX_LOSS: i32 = 120;

    pub(super) fn apply(&self, line: &Line, candidates: &mut [Candidate]) {
        let total: u64 = candidates.iter().map(|candidate| candidate.weight).sum();
        // A third occurrence takes eight plies with no capture or pawn move.
        let may_repeat = line.position().halfmoves() >= 7;
        for candidate in candidates {
            candidate.dropped = if !self.only.is_empty() && !self.only.contains(&candidate.mv) {
                Some(Dropped::NotSearched)
            } else if candidate.weight == 0 {
                Some(Dropped::NoWeight)
            } else if may_repeat && line.occurrences(line.key().after(line.position(), candidate.mv)) >= 2 {
                Some(Dropped::Repetition)
            } else if let Some(loss) = candidate.loss.filter(|&loss| loss > self.max_loss) {
                Some(Dropped::Loses(loss))
            } else {
                (candidate.weight * 100 < self.min_share * total).then_some(Dropped::Rare)
            };
        }
    }
}
