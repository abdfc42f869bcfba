//! How long one `go` waits for the delegate. The built-in search moves only when the delegate is dead, or when the
//! game would otherwise be lost on time.
//!
//! 1. **The clock.** A move's budget is the clock less the overhead. Its last tenth is kept for the built-in search,
//!    and the tenth before that for the delegate to obey `stop`.
//! 2. **Silence.** An engine that says nothing is asked whether it is alive, and is dead if it does not answer.
//! 3. **Doubt.** An engine that has failed us gets a tenth of the budget, until it moves again.

use std::time::Duration;

use shakmaty::Color;

use crate::engine::{Limits, TimeBudget};

/// An engine ends a `movetime` itself, and is told to only this much later.
const OVERRUN: Duration = Duration::from_millis(20);
/// What a working engine on a busy machine needs to obey `stop`.
const REACTION: Duration = Duration::from_millis(25);
/// GUIs give up on an engine that takes much longer over `stop`.
const STOPPING: Duration = Duration::from_secs(2);
/// The least silence before we send `isready`, and the wait for its answer. Some engines end a search on any input.
pub(super) const SILENCE: Duration = Duration::from_secs(15);
/// Nobody can be sure to move within a shorter clock, so it only means "at once": lichess-bot
/// sends `wtime 1` with up to two seconds left.
const SHORTEST_CLOCK: Duration = Duration::from_millis(10);
/// What such a clock is taken for.
const AT_ONCE: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trust {
    Full,
    Doubted,
}

/// Times count from the start of our clock, and `None` is no limit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Watchdog {
    pub(super) trust: Trust,
    clock: Option<Duration>,
    overhead: Duration,
    move_time: Option<Duration>,
    is_bare: bool,
}

impl Watchdog {
    pub(super) fn new(limits: &Limits, side: Color, overhead: Duration, trust: Trust) -> Watchdog {
        let clock = limits.clock(side).map(believable);
        Watchdog { trust, clock, overhead, move_time: limits.move_time, is_bare: limits.is_bare() }
    }

    /// The overhead takes at most half of the clock, so that there is time to obey `stop`.
    fn tenths(&self, count: u32) -> Option<Duration> {
        let budget = self.clock.map(|clock| clock - self.overhead.min(clock / 2))?;
        Some(if self.trust == Trust::Doubted { budget / 10 } else { budget } * count / 10)
    }

    /// When we stop waiting for a delegate that is not ready to search.
    pub(super) fn wait_limit(&self) -> Option<Duration> {
        match self.trust {
            Trust::Full => self.tenths(8),
            Trust::Doubted => least(self.tenths(1), self.move_time.map(|time| time / 2)),
        }
    }

    /// When the search that the GUI asked for is over, and the delegate is stopped as the GUI would stop it.
    pub(super) fn stop_limit(&self) -> Option<Duration> {
        if self.is_bare { Some(TimeBudget::DEFAULT.hard) } else { self.move_time.map(|time| time + OVERRUN) }
    }

    /// When the clock makes us send `stop`. Stockfish itself spends up to four fifths of its clock on a move.
    pub(super) fn hurry_limit(&self) -> Option<Duration> {
        // Engines would run the clock down into our overhead. But told to stop at once, Stockfish plays any move.
        let spare = self.clock.map(|clock| clock.saturating_sub(self.overhead).max(clock / 10));
        let in_good_time = self.search_limit().map(|limit| limit - REACTION.min(limit / 2));
        least(self.tenths(8), least(spare, in_good_time))
    }

    /// When we move without a searching delegate.
    pub(super) fn search_limit(&self) -> Option<Duration> {
        self.tenths(9)
    }

    /// How long after the GUI's `stop` we move without it. After a ponder miss, the real search needs the other half.
    pub(super) fn stopping(&self) -> Duration {
        self.tenths(5).map_or(STOPPING, |half| half.min(STOPPING))
    }

    /// How long it may search in silence before it is asked whether it is alive.
    pub(super) fn silence(&self) -> Duration {
        SILENCE.max(self.tenths(1).unwrap_or_default()).max(self.move_time.unwrap_or_default() + STOPPING)
    }
}

fn believable(clock: Duration) -> Duration {
    if clock < SHORTEST_CLOCK { AT_ONCE } else { clock }
}

/// How long a `go` waits for books that are still loading: a quarter of its time, whichever side is to move.
pub(super) fn loading_limit(limits: &Limits) -> Option<Duration> {
    let clocks = limits.clocks.iter().filter_map(|clock| clock.left).map(believable);
    clocks.chain(limits.move_time).min().map(|time| time / 4)
}

/// The earlier of two limits, where `None` is no limit.
pub(super) fn least<T: Ord>(first: Option<T>, second: Option<T>) -> Option<T> {
    first.into_iter().chain(second).min()
}
