//! The evaluations that a suite accepts.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::chess::Score;

const MAX_EDGE: i32 = 10;

/// Centipawns from White's side, both ends included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    low: i32,
    high: i32,
}

impl Window {
    /// Where a game has chances for both sides.
    pub(crate) const PLAYABLE: Window = Window { low: -150, high: 150 };

    pub(super) fn holds(self, score: Option<Score>) -> bool {
        score.is_some_and(|score| self.distance(score) == 0)
    }

    /// Without the edges, from which another search often falls outside.
    pub(super) fn core(self) -> Window {
        let edge = MAX_EDGE.min((self.high - self.low) / 4);
        Window { low: self.low + edge, high: self.high - edge }
    }

    pub(super) fn widened(self, margin: i32) -> RangeInclusive<i32> {
        self.low - margin..=self.high + margin
    }

    /// How far outside a score lies.
    pub(super) fn distance(self, score: Score) -> i32 {
        (self.low - score.value()).max(score.value() - self.high).max(0)
    }
}

impl FromStr for Window {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Window, Self::Err> {
        let end = |text: &str| text.trim().parse::<i16>().ok().map(i32::from);
        let window = text.split_once("..").and_then(|(low, high)| Some(Window { low: end(low)?, high: end(high)? }));
        window
            .filter(|window| window.low <= window.high)
            .ok_or("write whole centipawns, the lower first, as in --eval=-50..50")
    }
}
