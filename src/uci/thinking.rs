//! One `go`, from its arrival to its one `bestmove`, whoever supplies that.

use std::time::{Duration, Instant};

use shakmaty::{CastlingMode, Move, Position};

use super::adapter::{self, Go};
use super::delegate::{Delegate, Heard};
use super::effect::{Effect, Effects};
use super::options::CHESS960;
use super::watchdog::{PING, Trust, Watchdog, least};
use crate::chess::{Line, excerpt};
use crate::engine::{Allowance, Task, quick_search};

/// How long a search may go on once the input has ended.
const LAST_WORDS: Duration = Duration::from_secs(1);

/// What a `go` asks.
#[derive(Debug)]
pub(super) struct Request {
    pub(super) line: Line,
    pub(super) go: Go,
    /// `searchmoves`; empty allows all.
    pub(super) only: Vec<Move>,
    pub(super) overhead: Duration,
    pub(super) castling: CastlingMode,
}

impl Request {
    fn watchdog(&self, delegate: &Delegate) -> Watchdog {
        Watchdog::new(&self.go.limits, self.line.position().turn(), self.overhead, delegate.trust())
    }
}

#[derive(Debug)]
enum Thinker {
    /// For the delegate to be ready, unless it fails to start once more.
    Waiting {
        watchdog: Watchdog,
        failed_starts: u64,
    },
    Delegate {
        watchdog: Watchdog,
        pulse: Pulse,
        has_scored: bool,
        is_hurried: bool,
    },
    /// With how long it may run after `ponderhit`, if it began without a time limit.
    BuiltIn {
        after_hit: Option<Duration>,
    },
    /// The move and the expected reply; empty where there is no move.
    Decided(Vec<Move>),
}

/// The last that passed between us and a searching delegate.
#[derive(Clone, Copy, Debug)]
enum Pulse {
    Heard(Instant),
    Pinged(Instant),
}

#[derive(Debug)]
pub(super) struct Thinking {
    id: u64,
    request: Request,
    /// When our clock started.
    started: Instant,
    stopped: Option<Instant>,
    last_call: Option<Instant>,
    thinker: Thinker,
}

impl Thinking {
    /// `answer` is a book move, or empty where there is no move; without one, somebody has to search.
    pub(super) fn new(
        id: u64,
        request: Request,
        answer: Option<Vec<Move>>,
        delegate: &Delegate,
        started: Instant,
        now: Instant,
    ) -> Thinking {
        let thinker = match answer {
            Some(pv) => Thinker::Decided(pv),
            None => Thinker::Waiting { watchdog: request.watchdog(delegate), failed_starts: delegate.failed_starts() },
        };
        let stopped = request.go.stopped.then_some(now);
        Thinking { id, request, started, stopped, last_call: None, thinker }
    }

    pub(super) fn id(&self) -> u64 {
        self.id
    }

    pub(super) fn castling(&self) -> CastlingMode {
        self.request.castling
    }

    pub(super) fn is_waiting(&self) -> bool {
        matches!(self.thinker, Thinker::Waiting { .. })
    }

    /// Whether only the GUI can end this.
    pub(super) fn holds_move(&self) -> bool {
        self.request.go.limits.holds_move() && self.stopped.is_none()
    }

    pub(super) fn stop(&mut self, now: Instant, out: &mut Effects) {
        if self.stopped.is_none() {
            self.stopped = Some(now);
            self.pass_on_stop(out);
        }
    }

    fn pass_on_stop(&self, out: &mut Effects) {
        match self.thinker {
            _ if self.stopped.is_none() => {}
            Thinker::Delegate { .. } => out.push(Effect::TellDelegate("stop".into())),
            Thinker::BuiltIn { .. } => out.push(Effect::StopSearch),
            Thinker::Waiting { .. } | Thinker::Decided(_) => {}
        }
    }

    pub(super) fn ponder_hit(&mut self, now: Instant, out: &mut Effects) {
        if !self.request.go.limits.ponder {
            return;
        }
        self.request.go.limits.ponder = false;
        self.started = now;
        if let Thinker::Delegate { pulse, .. } = &mut self.thinker {
            *pulse = Pulse::Heard(now);
            out.push(Effect::TellDelegate("ponderhit".into()));
        }
    }

    /// Nobody can send `stop` any more, but a short piped search should still finish. Returns
    /// whether this released a held move.
    pub(super) fn input_ended(&mut self, now: Instant, out: &mut Effects) -> bool {
        let was_held = self.holds_move();
        if was_held {
            self.stop(now, out);
        } else if !self.is_waiting() {
            self.last_call.get_or_insert(now + LAST_WORDS);
        }
        was_held
    }

    pub(super) fn search_done(&mut self, pv: Vec<Move>) {
        self.thinker = Thinker::Decided(pv);
    }

    pub(super) fn hear(&mut self, heard: Heard, delegate: &mut Delegate, now: Instant, out: &mut Effects) {
        let Thinker::Delegate { pulse, has_scored, .. } = &mut self.thinker else { return };
        match heard {
            Heard::Nothing => {}
            Heard::SignOfLife => *pulse = Pulse::Heard(now),
            Heard::Score => {
                *pulse = Pulse::Heard(now);
                *has_scored = true;
            }
            Heard::Move { best, ponder } => {
                let Request { line, only, castling, .. } = &self.request;
                let legal = adapter::parse_move(line.position(), &best).ok();
                let Some(mv) = legal.filter(|mv| only.is_empty() || only.contains(mv)) else {
                    return delegate.fail(&format!("answered the illegal move `{}`", excerpt(&best)), now, out);
                };
                delegate.played_legally();
                // Runners warn about a move that comes without a score.
                if !*has_scored && let Some(iteration) = quick_search(line, mv) {
                    out.send(adapter::search_info(&iteration, *castling));
                }
                let mut pv = vec![mv];
                pv.extend(ponder.and_then(|word| adapter::parse_move(line.with(mv).position(), &word).ok()));
                self.thinker = Thinker::Decided(pv);
            }
        }
    }

    /// Does what is due. Returns true once `bestmove` is sent.
    pub(super) fn advance(&mut self, delegate: &mut Delegate, now: Instant, out: &mut Effects) -> bool {
        let is_due = |deadline: Option<Instant>| deadline.is_some_and(|deadline| now >= deadline);
        if is_due(self.stop_at()) {
            self.stop(now, out);
        }
        if is_due(self.hurry_at())
            && let Thinker::Delegate { is_hurried, .. } = &mut self.thinker
        {
            *is_hurried = true;
            out.push(Effect::TellDelegate("stop".into()));
        }
        if is_due(self.check_at()) {
            self.check_pulse(delegate, now, out);
        }
        let is_dead = match self.thinker {
            Thinker::Waiting { failed_starts, .. } => delegate.is_down() || delegate.failed_starts() > failed_starts,
            Thinker::Delegate { .. } => !delegate.is_searching(),
            Thinker::BuiltIn { .. } | Thinker::Decided(_) => false,
        };
        let is_unable = || self.request.castling.is_chess960() && !delegate.settings().declares(CHESS960);
        if self.is_waiting() && delegate.is_ready() && is_unable() {
            out.say(format!("the engine has no option {CHESS960}; the built-in search stands in"));
            self.search(delegate, now, out);
        } else if self.is_waiting() && delegate.is_ready() {
            self.hand_over(delegate, now, out);
        } else if is_dead {
            self.search(delegate, now, out);
        } else if is_due(self.give_up_at()) {
            // A `stop` that came while it was loading says nothing against it.
            if self.is_waiting() && self.stopped.is_some() {
                delegate.report_delay(out);
            } else {
                delegate.pass_over(now, out);
            }
            self.search(delegate, now, out);
        }
        match &self.thinker {
            Thinker::Decided(pv) if !self.holds_move() => {
                out.send(adapter::best_move(pv, self.request.castling));
                true
            }
            _ => false,
        }
    }

    fn check_pulse(&mut self, delegate: &mut Delegate, now: Instant, out: &mut Effects) {
        let Thinker::Delegate { pulse, .. } = &mut self.thinker else { return };
        match pulse {
            _ if !delegate.is_searching() => {}
            Pulse::Heard(_) => {
                *pulse = Pulse::Pinged(now);
                out.push(Effect::TellDelegate("isready".into()));
            }
            Pulse::Pinged(_) => delegate.fail_silent("hangs", now, out),
        }
    }

    fn hand_over(&mut self, delegate: &mut Delegate, now: Instant, out: &mut Effects) {
        let Request { line, go, only, overhead, castling } = &self.request;
        let waited = now - self.started;
        // The overhead is there to cover a short wait.
        let spent = if waited > *overhead && !go.limits.ponder { waited } else { Duration::ZERO };
        delegate.search(go.request(line, only, *castling, spent), out);

        // Loading is no part of a `movetime`, but finishing an earlier search is.
        let was_loading = matches!(self.thinker, Thinker::Waiting { watchdog, .. } if watchdog.trust() == Trust::Full);
        if was_loading && go.limits.clock(line.position().turn()).is_none() {
            self.started = now;
        }
        let watchdog = self.request.watchdog(delegate);
        self.thinker = Thinker::Delegate { watchdog, pulse: Pulse::Heard(now), has_scored: false, is_hurried: false };
        self.pass_on_stop(out);
    }

    fn search(&mut self, delegate: &Delegate, now: Instant, out: &mut Effects) {
        let Request { line, go, only, overhead, .. } = &self.request;
        let limits = &go.limits;
        // A depth that suits the delegate could take the built-in search hours.
        let standing_in = delegate.is_selected().then_some(Allowance::DEFAULT);
        let allowance = |spent| limits.allowance(line.position().turn(), *overhead, spent).or(standing_in);
        let mut time = None;
        let mut after_hit = None;
        if limits.holds_move() {
            after_hit = allowance(Duration::ZERO).map(|time| time.soft);
        } else {
            time = allowance(now - self.started);
        }
        let moves = if only.is_empty() { line.position().legal_moves().to_vec() } else { only.clone() };
        let depth = least(limits.depth, limits.mate.map(|moves| moves.saturating_mul(2)));
        let task = Task { line: line.clone(), moves, depth, nodes: limits.nodes, time };
        out.push(Effect::StartSearch(self.id, Box::new(task)));
        self.thinker = Thinker::BuiltIn { after_hit };
        self.pass_on_stop(out);
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        [self.stop_at(), self.hurry_at(), self.give_up_at(), self.check_at()].into_iter().flatten().min()
    }

    /// No limit runs while we ponder or analyse.
    fn after_start(&self, limit: Option<Duration>) -> Option<Instant> {
        if self.request.go.limits.holds_move() {
            return None;
        }
        Some(self.started + limit?)
    }

    /// When we stop the thinker ourselves.
    fn stop_at(&self) -> Option<Instant> {
        let limit = match self.thinker {
            _ if self.stopped.is_some() => return None,
            Thinker::Delegate { watchdog, .. } => watchdog.stop_limit(),
            Thinker::BuiltIn { after_hit } => after_hit,
            Thinker::Waiting { .. } | Thinker::Decided(_) => None,
        };
        least(self.after_start(limit), self.last_call)
    }

    fn hurry_at(&self) -> Option<Instant> {
        match self.thinker {
            Thinker::Delegate { watchdog, is_hurried: false, .. } => self.after_start(watchdog.hurry_limit()),
            _ => None,
        }
    }

    /// When the built-in search takes over from a delegate that is not known to be dead.
    fn give_up_at(&self) -> Option<Instant> {
        let after_stop = |watchdog: Watchdog| self.stopped.map(|stopped| stopped + watchdog.stopping());
        match self.thinker {
            Thinker::Waiting { watchdog, .. } if watchdog.trust() == Trust::Doubted => {
                least(self.after_start(watchdog.wait_limit()), self.stopped)
            }
            Thinker::Waiting { watchdog, .. } => least(self.after_start(watchdog.wait_limit()), after_stop(watchdog)),
            Thinker::Delegate { watchdog, .. } => {
                least(self.after_start(watchdog.search_limit()), after_stop(watchdog))
            }
            Thinker::BuiltIn { .. } | Thinker::Decided(_) => None,
        }
    }

    /// When a silent delegate is pinged, or, having been pinged, counts as dead.
    fn check_at(&self) -> Option<Instant> {
        let Thinker::Delegate { watchdog, pulse, .. } = self.thinker else { return None };
        match pulse {
            _ if self.request.go.limits.holds_move() || self.stopped.is_some() => None,
            Pulse::Heard(heard) => Some(heard + watchdog.silence()),
            Pulse::Pinged(pinged) => Some(pinged + PING),
        }
    }
}
