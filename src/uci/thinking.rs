//! One `go`, from its arrival to its one `bestmove`, whoever supplies that.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use shakmaty::{Move, Position};

use super::adapter::{self, Go};
use super::delegate::{Delegate, HANDSHAKE, Heard};
use super::effect::{Effect, Effects};
use crate::chess::{Line, excerpt};
use crate::engine::{Allowance, Task, search};

/// How long the delegate may take over `stop`.
const STOPPING: Duration = Duration::from_millis(500);
/// How far past `movetime` it may run.
const OVERRUN: Duration = Duration::from_millis(80);
/// Without a clock, the silence after which it is asked whether it is alive.
const SILENCE: Duration = Duration::from_secs(3);
/// How long a search may go on once the input has ended.
const LAST_WORDS: Duration = Duration::from_secs(1);

#[derive(Debug)]
enum Thinker {
    /// For the delegate to become idle.
    Waiting,
    Delegate {
        heard: Instant,
        pinged: bool,
        scored: bool,
        was_late: bool,
    },
    /// With how long it may run after `ponderhit`, if it began without a time limit.
    BuiltIn {
        after_hit: Option<Duration>,
    },
    /// The move and the expected reply; empty where there is no move.
    Decided(Vec<Move>),
}

#[derive(Debug)]
pub(super) struct Thinking {
    id: u64,
    line: Line,
    go: Go,
    /// `searchmoves`; empty allows all.
    only: Vec<Move>,
    overhead: Duration,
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
        line: Line,
        go: Go,
        only: Vec<Move>,
        answer: Option<Vec<Move>>,
        overhead: Duration,
        now: Instant,
    ) -> Thinking {
        let (stopped, thinker) = (go.stopped.then_some(now), answer.map_or(Thinker::Waiting, Thinker::Decided));
        Thinking { id, line, go, only, overhead, started: now, stopped, last_call: None, thinker }
    }

    pub(super) fn id(&self) -> u64 {
        self.id
    }

    /// Whether only the GUI can end this.
    pub(super) fn holds_move(&self) -> bool {
        self.go.limits.holds_move() && self.stopped.is_none()
    }

    pub(super) fn stop(&mut self, now: Instant, out: &mut Effects) {
        if self.stopped.is_none() {
            self.stopped = Some(now);
            match self.thinker {
                Thinker::Delegate { .. } => out.push(Effect::TellDelegate("stop".into())),
                Thinker::BuiltIn { .. } => out.push(Effect::StopSearch),
                Thinker::Waiting | Thinker::Decided(_) => {}
            }
        }
    }

    pub(super) fn ponder_hit(&mut self, now: Instant, out: &mut Effects) {
        if std::mem::take(&mut self.go.limits.ponder) {
            self.started = now;
            if let Thinker::Delegate { heard, .. } = &mut self.thinker {
                *heard = now;
                out.push(Effect::TellDelegate("ponderhit".into()));
            }
        }
    }

    /// Nobody can send `stop` any more, but a short piped search should still finish. Returns
    /// whether this released a held move.
    pub(super) fn input_ended(&mut self, now: Instant, out: &mut Effects) -> bool {
        let was_held = self.holds_move();
        if was_held {
            self.stop(now, out);
        } else if !matches!(self.thinker, Thinker::Waiting) {
            self.last_call.get_or_insert(now + LAST_WORDS);
        }
        was_held
    }

    pub(super) fn search_done(&mut self, pv: Vec<Move>) {
        self.thinker = Thinker::Decided(pv);
    }

    pub(super) fn hear(&mut self, what: Heard, delegate: &mut Delegate, now: Instant, out: &mut Effects) {
        let Thinker::Delegate { heard, pinged, scored, .. } = &mut self.thinker else { return };
        (*heard, *pinged, *scored) = (now, false, *scored || matches!(what, Heard::Score));
        let scored = *scored;
        let Heard::Move { best, ponder } = what else { return };
        let read = |line: &Line, word: &str| adapter::parse_move(line.position(), word).ok();
        let Some(mv) = read(&self.line, &best).filter(|mv| self.only.is_empty() || self.only.contains(mv)) else {
            return delegate.fail(&format!("answered the illegal move `{}`", excerpt(&best)), now, out);
        };
        delegate.played_legally();
        if !scored {
            // Runners warn about a move that comes without a score.
            let task = Task { line: self.line.clone(), moves: vec![mv], depth: Some(1), nodes: Some(2000), time: None };
            search(&task, &AtomicBool::new(false), |iteration| out.send(adapter::search_info(iteration)));
        }
        let reply = ponder.and_then(|word| read(&self.line.with(mv), &word));
        self.thinker = Thinker::Decided([mv].into_iter().chain(reply).collect());
    }

    /// Does what is due. Returns true once `bestmove` is sent.
    pub(super) fn advance(&mut self, delegate: &mut Delegate, now: Instant, out: &mut Effects) -> bool {
        let is_due = |deadline: Option<Instant>| deadline.is_some_and(|deadline| now >= deadline);
        if is_due(self.stop_at()) {
            self.stop(now, out);
        }
        if is_due(self.check_at()) && matches!(self.thinker, Thinker::Delegate { pinged: true, .. }) {
            self.stop(now, out);
        }
        let (gives_up, checks) = (is_due(self.give_up_at()), is_due(self.check_at()));
        match &mut self.thinker {
            Thinker::Waiting if delegate.is_idle() => self.hand_over(delegate, now, out),
            Thinker::Waiting if delegate.is_down() || gives_up => {
                if !delegate.is_down() {
                    out.say("the engine is not ready yet; the built-in search stands in");
                }
                self.search(delegate.is_employed(), now, out);
            }
            Thinker::Delegate { .. } if !delegate.is_searching() || gives_up => {
                if delegate.is_searching() {
                    delegate.pass_over(now, out);
                }
                self.search(true, now, out);
            }
            Thinker::Delegate { heard, pinged, .. } if checks => {
                (*heard, *pinged) = (now, true);
                out.push(Effect::TellDelegate("isready".into()));
            }
            _ => {}
        }
        let Thinker::Decided(pv) = &self.thinker else { return false };
        if !self.holds_move() {
            out.send(adapter::best_move(pv));
        }
        !self.holds_move()
    }

    fn hand_over(&mut self, delegate: &mut Delegate, now: Instant, out: &mut Effects) {
        delegate.search(adapter::search_request(&self.line, &self.go, &self.only), out);
        self.thinker = Thinker::Delegate { heard: now, pinged: false, scored: false, was_late: delegate.was_late() };
        // The engine counts `movetime` from now; a running clock has not waited.
        if self.time_left().is_none() {
            self.started = now;
        }
        if self.stopped.take().is_some() {
            self.stop(now, out);
        }
    }

    fn search(&mut self, standing_in: bool, now: Instant, out: &mut Effects) {
        let limits = &self.go.limits;
        // A depth that suits the delegate could take the built-in search hours.
        let allowance = |spent| self.allowance(spent).or(standing_in.then_some(Allowance::DEFAULT));
        let (time, after_hit) = if limits.holds_move() {
            (None, allowance(Duration::ZERO).map(|time| time.soft))
        } else {
            (allowance(now - self.started), None)
        };
        let moves = if self.only.is_empty() { self.line.position().legal_moves().to_vec() } else { self.only.clone() };
        let depth = limits.depth.into_iter().chain(limits.mate.map(|moves| moves.saturating_mul(2))).min();
        out.push(Effect::StartSearch(
            self.id,
            Box::new(Task { line: self.line.clone(), moves, depth, nodes: limits.nodes, time }),
        ));
        self.thinker = Thinker::BuiltIn { after_hit };
        if self.stopped.take().is_some() {
            self.stop(now, out);
        }
    }

    fn allowance(&self, spent: Duration) -> Option<Allowance> {
        self.go.limits.allowance(self.line.position().turn(), self.overhead, spent)
    }

    fn clock(&self) -> Option<Duration> {
        self.go.limits.clock(self.line.position().turn())
    }

    /// The clock less the overhead, but at least half of it, so that a delegate has time to obey `stop`.
    fn time_left(&self) -> Option<Duration> {
        self.clock().map(|left| left - self.overhead.min(left / 2))
    }

    /// One that has been late already must not cost most of the clock again.
    fn delegates_time(&self) -> Option<Duration> {
        self.time_left()
            .map(|left| if matches!(self.thinker, Thinker::Delegate { was_late: true, .. }) { left / 10 } else { left })
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        [self.stop_at(), self.give_up_at(), self.check_at()].into_iter().flatten().min()
    }

    /// When we stop the thinker ourselves. Stockfish may spend four fifths of its clock on a move.
    fn stop_at(&self) -> Option<Instant> {
        let limits = &self.go.limits;
        // Engines keep less back than we do, and would run the clock down into our overhead.
        let spare = self.clock().map_or(Duration::MAX, |left| left.saturating_sub(self.overhead));
        let limit = match self.thinker {
            _ if self.stopped.is_some() || limits.holds_move() => return None,
            Thinker::Delegate { .. } if limits.is_bare() => Some(Allowance::DEFAULT.hard),
            Thinker::Delegate { .. } => self
                .delegates_time()
                .map(|left| spare.min(left * 4 / 5))
                .into_iter()
                .chain(limits.move_time.map(|time| time + OVERRUN / 4))
                .min(),
            Thinker::BuiltIn { after_hit } => after_hit,
            _ => None,
        };
        limit.map(|limit| self.started + limit).into_iter().chain(self.last_call).min()
    }

    /// When the built-in search takes over, with time in hand.
    fn give_up_at(&self) -> Option<Instant> {
        let (left, move_time) = (self.time_left(), self.go.limits.move_time);
        let (by_clock, by_move) = match self.thinker {
            Thinker::Waiting => {
                (Some(left.map_or(HANDSHAKE, |left| HANDSHAKE.min(left / 5))), move_time.map(|time| time.max(STOPPING)))
            }
            Thinker::Delegate { .. } if self.go.limits.holds_move() => (None, None),
            Thinker::Delegate { .. } => {
                (self.delegates_time().map(|left| left * 9 / 10), move_time.map(|time| time + OVERRUN))
            }
            Thinker::BuiltIn { .. } | Thinker::Decided(_) => return None,
        };
        // After a ponder miss the clock is running, though nobody has said so.
        let after_stop = self.stopped.map(|stopped| stopped + left.map_or(STOPPING, |left| STOPPING.min(left / 4)));
        let unhurried = matches!(self.thinker, Thinker::Waiting) && self.holds_move();
        by_clock
            .into_iter()
            .chain(by_move)
            .filter(|_| !unhurried)
            .map(|limit| self.started + limit)
            .chain(after_stop)
            .min()
    }

    /// When a silent delegate is pinged, or, having been pinged, is told to stop.
    fn check_at(&self) -> Option<Instant> {
        let Thinker::Delegate { heard, .. } = self.thinker else { return None };
        let by_clock = self.time_left().map(|left| (left / 8).max(STOPPING));
        let silence = by_clock.unwrap_or(SILENCE.max(self.go.limits.move_time.unwrap_or_default()));
        (!self.go.limits.holds_move() && self.stopped.is_none()).then(|| heard + silence)
    }
}
