//! What a `go` allows, and how much of the clock one move may take.

use std::time::Duration;

use shakmaty::{ByColor, Color, Move};

/// Thinking time where a `go` sets no limit that we can meet.
const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// The moves that a clock is shared out over, where the `go` does not say, and at most.
const USUAL_MOVES_TO_GO: u32 = 25;
const MAX_MOVES_TO_GO: u64 = 40;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Clock {
    pub(crate) left: Option<Duration>,
    pub(crate) increment: Option<Duration>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Limits {
    pub(crate) clocks: ByColor<Clock>,
    pub(crate) moves_to_go: Option<u64>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) depth: Option<u64>,
    pub(crate) mate: Option<u64>,
    pub(crate) nodes: Option<u64>,
    pub(crate) infinite: bool,
    pub(crate) ponder: bool,
    /// `searchmoves`; empty allows all.
    pub(crate) only: Vec<Move>,
}

/// Times for the built-in search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeBudget {
    /// No new iteration starts after this.
    pub(crate) soft: Duration,
    pub(crate) hard: Duration,
}

impl TimeBudget {
    pub(crate) const DEFAULT: TimeBudget =
        TimeBudget { soft: DEFAULT_TIME.checked_div(2).unwrap(), hard: DEFAULT_TIME };
}

impl Limits {
    pub(crate) fn allows(&self, mv: Move) -> bool {
        self.only.is_empty() || self.only.contains(&mv)
    }

    /// Whether `delay` is over a tenth of some clock, or of the time for the move.
    pub(crate) fn cannot_spare(&self, delay: Duration) -> bool {
        self.clocks.iter().filter_map(|clock| clock.left).chain(self.move_time).any(|time| time < 10 * delay)
    }

    /// Whether only `stop` or `ponderhit` may release the move.
    pub(crate) fn holds_move(&self) -> bool {
        self.infinite || self.ponder
    }

    pub(crate) fn is_bare(&self) -> bool {
        let is_timed = self.move_time.is_some() || self.clocks.iter().any(|clock| clock.left.is_some());
        !is_timed && !self.infinite && self.depth.or(self.mate).is_none() && self.nodes.is_none()
    }

    /// The mover's clock. Where only the other is given, that is the best guess.
    pub(crate) fn clock(&self, side: Color) -> Option<Duration> {
        self.clocks[side].left.or(self.clocks[!side].left)
    }

    /// How long to search, `spent` into the move. `None` is no limit in time.
    pub(crate) fn budget(&self, side: Color, overhead: Duration, spent: Duration) -> Option<TimeBudget> {
        let by_clock = self.clock(side).map(|left| {
            let left = left.saturating_sub(overhead + spent);
            let moves = self
                .moves_to_go
                .filter(|&moves| moves > 0)
                .map_or(USUAL_MOVES_TO_GO, |moves| moves.min(MAX_MOVES_TO_GO) as u32 + 1);
            let share = left / moves + self.clocks[side].increment.unwrap_or_default() * 3 / 4;
            // An iteration takes about as long as all before it, so none starts past half of the share.
            let hard = (share * 2).min(left / 3);
            TimeBudget { soft: share.min(hard) / 2, hard }
        });
        let by_move = self
            .move_time
            .map(|time| (time - overhead.min(time / 2)).saturating_sub(spent))
            .map(|time| TimeBudget { soft: time, hard: time });
        let tightest = by_clock
            .into_iter()
            .chain(by_move)
            .reduce(|a, b| TimeBudget { soft: a.soft.min(b.soft), hard: a.hard.min(b.hard) });
        tightest.or(self.is_bare().then_some(TimeBudget::DEFAULT))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_game_never_eats_into_the_overhead() {
        let overhead = Duration::from_millis(30);
        let increment = Duration::from_millis(2);
        let mut left = Duration::from_millis(200);
        for _ in 0..500 {
            let limits = Limits {
                clocks: ByColor::new_with(|_| Clock { left: Some(left), increment: Some(increment) }),
                ..Limits::default()
            };
            left -= limits.budget(Color::White, overhead, Duration::ZERO).unwrap().hard;
            assert!(left >= overhead);
            left += increment;
        }
    }
}
