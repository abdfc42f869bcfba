//! How long one `go` waits for the delegate.
//!
//! The built-in search moves only when the delegate is dead, or the game would otherwise be lost on
//! time. So only a clock cuts a wait short; without one, silence has to show that it is dead.

use std::time::Duration;

use shakmaty::Color;

use crate::engine::{Limits, TimeBudget};

/// GUIs give up on an engine that takes much longer over `stop`.
const STOPPING: Duration = Duration::from_secs(2);
/// An engine ends a `movetime` itself, and is told to only this much later.
const OVERRUN: Duration = Duration::from_millis(20);
/// Told to stop at once, Stockfish plays a move that it has not looked at.
const SHORTEST_SEARCH: Duration = Duration::from_millis(2);
/// What an engine on a busy machine needs to obey `stop`. A short search of its own beats ours.
const REACTION: Duration = Duration::from_millis(25);
/// The least silence after which we send `isready`. Some engines end their search on any input.
const SILENCE: Duration = Duration::from_secs(15);
/// How long a searching engine may take over that `isready`.
pub(super) const PING: Duration = Duration::from_secs(15);

/// Nobody can be sure to move within a shorter clock, so it only means "at once": lichess-bot
/// sends `wtime 1` with up to two seconds left.
const SHORTEST_CLOCK: Duration = Duration::from_millis(10);
/// What such a clock is taken for.
const AT_ONCE: Duration = Duration::from_millis(300);

// Shares of the clock. Stockfish may spend four fifths of it on a move.
const STOP_PERCENT: u32 = 80;
const GIVE_UP_PERCENT: u32 = 90;
const SILENCE_PERCENT: u32 = 25;
/// After a ponder miss the clock is running, and the real search is still to come.
const PONDER_MISS_PERCENT: u32 = 50;
const DOUBTED_SEARCH_PERCENT: u32 = 10;
const DOUBTED_WAIT_PERCENT: u32 = 2;

/// A delegate that may be dead must not cost most of the clock a second time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trust {
    Full,
    Doubted,
}

/// Times count from the start of our clock, and `None` is no limit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Watchdog {
    trust: Trust,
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

    pub(super) fn trust(&self) -> Trust {
        self.trust
    }

    /// When we stop waiting for a delegate that is not ready to search.
    pub(super) fn wait_limit(&self) -> Option<Duration> {
        match self.trust {
            Trust::Full => self.share(STOP_PERCENT),
            Trust::Doubted => least(self.share(DOUBTED_WAIT_PERCENT), self.move_time.map(|time| time / 2)),
        }
    }

    /// When the search that the GUI asked for is over, and the delegate is stopped as the GUI would stop it.
    pub(super) fn stop_limit(&self) -> Option<Duration> {
        if self.is_bare { Some(TimeBudget::DEFAULT.hard) } else { self.move_time.map(|time| time + OVERRUN) }
    }

    /// When the clock makes us send `stop`. The delegate still has until [`Watchdog::search_limit`].
    pub(super) fn hurry_limit(&self) -> Option<Duration> {
        // Engines keep less back than we do, and would run the clock down into our overhead.
        let spare = self.clock.map(|clock| clock.saturating_sub(self.overhead).max(SHORTEST_SEARCH));
        let in_good_time = self.search_limit().map(|limit| limit - REACTION.min(limit / 2));
        least(self.search_share(STOP_PERCENT), least(spare, in_good_time))
    }

    /// When we move without a searching delegate.
    pub(super) fn search_limit(&self) -> Option<Duration> {
        self.search_share(GIVE_UP_PERCENT)
    }

    /// How long after a `stop` we move without it.
    pub(super) fn stopping(&self) -> Duration {
        self.search_share(PONDER_MISS_PERCENT).map_or(STOPPING, |share| share.min(STOPPING))
    }

    /// How long it may search in silence before it is asked whether it is alive.
    pub(super) fn silence(&self) -> Duration {
        let by_clock = self.share(SILENCE_PERCENT).unwrap_or_default();
        let by_move = self.move_time.unwrap_or_default() + STOPPING;
        SILENCE.max(by_clock).max(by_move)
    }

    /// Of the clock less the overhead, but at least of half of it, so that there is time to obey `stop`.
    fn share(&self, percent: u32) -> Option<Duration> {
        self.clock.map(|clock| (clock - self.overhead.min(clock / 2)) * percent / 100)
    }

    fn search_share(&self, percent: u32) -> Option<Duration> {
        match self.trust {
            Trust::Full => self.share(percent),
            Trust::Doubted => self.share(percent).map(|share| share * DOUBTED_SEARCH_PERCENT / 100),
        }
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
