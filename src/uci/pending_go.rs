//! One `go`, from its arrival to its one `bestmove`, whoever supplies that.

use std::time::{Duration, Instant};

use shakmaty::{CastlingMode, EnPassantMode, Move, Position};

use super::adapter::{self, search_request};
use super::consent::{Rival, SetUpMove, short_search};
use super::delegate::{Delegate, relay};
use super::effect::{Effect, Effects};
use super::openings::BookAnswer;
use super::options::CHESS960;
use super::watchdog::{SILENCE, Trust, Watchdog, least};
use crate::chess::{Line, read_move, san};
use crate::engine::{EngineLine, Handicap, Iteration, Limits, SearchTask, TimeBudget, quick_search};
use crate::text::excerpt;

/// How long a search may go on once the input has ended.
const SEARCH_AFTER_EOF: Duration = Duration::from_secs(1);

/// What a `go` asks.
pub(super) struct GoRequest {
    pub(super) line: Line,
    pub(super) limits: Limits,
    /// `stop` came before its turn.
    pub(super) is_stopped: bool,
    pub(super) overhead: Duration,
    pub(super) castling: CastlingMode,
    pub(super) handicap: Option<Handicap>,
    pub(super) multi_pv: u16,
    /// What the book says of a position that is only pondered on, and so is not yet on the board.
    pub(super) held: Effects,
}

impl GoRequest {
    fn watchdog(&self, delegate: &Delegate) -> Watchdog {
        Watchdog::new(&self.limits, self.line.position().turn(), self.overhead, delegate.trust())
    }

    /// Nibbler sets the option for standard games too.
    fn needs_chess960(&self) -> bool {
        self.castling.is_chess960()
            && CastlingMode::detect(&self.line.start().to_setup(EnPassantMode::Legal)).is_chess960()
    }

    /// Where the book's words go.
    fn audience<'a>(&'a mut self, out: &'a mut Effects) -> &'a mut Effects {
        if self.limits.ponder { &mut self.held } else { out }
    }
}

#[derive(Debug)]
enum MoveSource {
    /// For the delegate to be ready, unless it fails to start once more.
    Waiting {
        failed_starts: u64,
    },
    Delegate {
        last_contact: LastContact,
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
enum LastContact {
    Heard(Instant),
    Pinged(Instant),
}

pub(super) struct PendingGo {
    request: GoRequest,
    /// When our clock started.
    started: Instant,
    stopped: Option<Instant>,
    last_call: Option<Instant>,
    source: MoveSource,
    watchdog: Watchdog,
    /// A book move on which the delegate has yet to decide.
    proposal: Option<SetUpMove>,
    /// The search's last line while pondering. python-chess drops what comes before `ponderhit`.
    pondered: Option<String>,
}

impl PendingGo {
    pub(super) fn new(
        request: GoRequest,
        answer: BookAnswer,
        delegate: &Delegate,
        started: Instant,
        now: Instant,
    ) -> PendingGo {
        let mut source = MoveSource::Waiting { failed_starts: delegate.failed_starts() };
        let mut proposal = None;
        match answer {
            BookAnswer::Move(pv) => source = MoveSource::Decided(pv),
            BookAnswer::Proposal(proposed) => proposal = Some(proposed),
            BookAnswer::None => {}
        }
        let stopped = request.is_stopped.then_some(now);
        let watchdog = request.watchdog(delegate);
        PendingGo { request, started, stopped, last_call: None, source, watchdog, proposal, pondered: None }
    }

    /// Passes on a line of the built-in search.
    pub(super) fn searched(&mut self, iteration: &Iteration, out: &mut Effects) {
        let info = adapter::search_info(iteration, self.request.multi_pv > 1, self.request.castling);
        if self.request.limits.ponder && iteration.rank == 1 {
            self.pondered = Some(info.clone());
        }
        out.send(info);
    }

    pub(super) fn is_waiting(&self) -> bool {
        matches!(self.source, MoveSource::Waiting { .. })
    }

    /// Whether only the GUI can end this.
    pub(super) fn holds_move(&self) -> bool {
        self.request.limits.holds_move() && self.stopped.is_none()
    }

    pub(super) fn stop(&mut self, now: Instant, out: &mut Effects) {
        if self.stopped.is_none() {
            self.stopped = Some(now);
            self.pass_on_stop(out);
        }
    }

    fn pass_on_stop(&self, out: &mut Effects) {
        match self.source {
            _ if self.stopped.is_none() => {}
            MoveSource::Delegate { .. } => out.push(Effect::TellDelegate("stop".into())),
            MoveSource::BuiltIn { .. } => out.push(Effect::StopSearch),
            MoveSource::Waiting { .. } | MoveSource::Decided(_) => {}
        }
    }

    pub(super) fn ponder_hit(&mut self, now: Instant, out: &mut Effects) {
        if !self.request.limits.ponder {
            return;
        }
        self.request.limits.ponder = false;
        self.started = now;
        out.0.append(&mut self.request.held.0);
        if let Some(info) = self.pondered.take() {
            relay(&info, out);
        }
        if let MoveSource::Delegate { last_contact, .. } = &mut self.source {
            *last_contact = LastContact::Heard(now);
            if self.proposal.is_none() {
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
        } else if !self.is_waiting() {
            self.last_call.get_or_insert(now + SEARCH_AFTER_EOF);
        }
        was_held
    }

    pub(super) fn search_done(&mut self, pv: Vec<Move>) {
        self.source = MoveSource::Decided(pv);
    }

    /// Takes a line of the delegate's search, as `text` and as it was read.
    pub(super) fn hear(
        &mut self,
        text: &str,
        heard: EngineLine,
        delegate: &mut Delegate,
        now: Instant,
        out: &mut Effects,
    ) {
        let MoveSource::Delegate { last_contact, has_scored, is_hurried, .. } = &mut self.source else { return };
        *last_contact = LastContact::Heard(now);
        match heard {
            EngineLine::Progress { scored, .. } => {
                let best = scored.filter(|scored| scored.rank == 1).map(|scored| scored.score);
                if let Some(proposal) = &mut self.proposal {
                    proposal.score = best.or(proposal.score);
                    return;
                }
                if best.is_some() {
                    self.pondered = self.request.limits.ponder.then(|| text.to_owned());
                    *has_scored = true;
                }
                relay(text, out);
            }
            EngineLine::BestMove { best, ponder } => {
                let GoRequest { line, limits, castling, .. } = &self.request;
                // The search after a proposed move finds only the opponent's reply.
                let rival = self.proposal.as_ref().and_then(|proposal| proposal.rival);
                let legal = rival.map(|rival| rival.mv).or(read_move(line.position(), best.as_bytes()).ok());
                let Some(mv) = legal.filter(|&mv| limits.allows(mv)) else {
                    return delegate.fail(&format!("answered the illegal move `{}`", excerpt(best)), now, out);
                };
                delegate.played_legally();
                // A search that was cut short consents to nothing.
                if let Some(proposal) = self.proposal.take().filter(|_| !*is_hurried && self.stopped.is_none()) {
                    return self.weigh(proposal, mv, delegate, now, out);
                }
                // Runners warn about a move that comes without a score.
                if !*has_scored && let Some(iteration) = quick_search(line, mv, 1) {
                    out.send(adapter::search_info(&iteration, false, *castling));
                }
                let mut pv = vec![mv];
                pv.extend(ponder.and_then(|word| read_move(line.with(mv).position(), word.as_bytes()).ok()));
                self.source = MoveSource::Decided(pv);
            }
            _ => {}
        }
    }

    /// After one of a proposal's searches. The delegate prefers `own`.
    fn weigh(&mut self, mut proposal: SetUpMove, own: Move, delegate: &mut Delegate, now: Instant, out: &mut Effects) {
        if own == proposal.mv || proposal.rival.is_some_and(|rival| proposal.holds_against(rival)) {
            return self.play(proposal, out);
        }
        if proposal.rival.is_none() {
            proposal.rival = Some(Rival { mv: own, score: proposal.score.take() });
            self.proposal = Some(proposal);
        } else {
            let refused = san(self.request.line.position(), proposal.mv);
            self.request.audience(out).say(format!("out of book: the engine refuses the set-up's {refused}"));
        }
        self.ask(delegate, now - self.started, now, out);
    }

    fn play(&mut self, mut proposal: SetUpMove, out: &mut Effects) {
        self.request.audience(out).0.append(&mut proposal.announcement.0);
        self.source = MoveSource::Decided(proposal.pv);
    }

    /// Does what is due. Returns true once `bestmove` is sent.
    pub(super) fn advance(&mut self, delegate: &mut Delegate, now: Instant, out: &mut Effects) -> bool {
        let is_due = |deadline: Option<Instant>| deadline.is_some_and(|deadline| now >= deadline);
        if is_due(self.stop_at()) {
            self.stop(now, out);
        }
        if is_due(self.hurry_at())
            && let MoveSource::Delegate { is_hurried, .. } = &mut self.source
        {
            *is_hurried = true;
            out.push(Effect::TellDelegate("stop".into()));
        }
        if is_due(self.check_at()) {
            self.check_alive(delegate, now, out);
        }
        let is_dead = match self.source {
            MoveSource::Waiting { failed_starts } => delegate.is_down() || delegate.failed_starts() > failed_starts,
            MoveSource::Delegate { .. } => !delegate.is_searching(),
            MoveSource::BuiltIn { .. } | MoveSource::Decided(_) => false,
        };
        let is_unable = || self.request.needs_chess960() && !delegate.options().declares(CHESS960);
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
        match &self.source {
            MoveSource::Decided(pv) if !self.holds_move() => {
                // After a wrong guess nothing is announced, but runners still want the move's score.
                out.0.extend(self.request.held.0.drain(..).filter(|effect| !effect.is_remark()));
                out.send(adapter::best_move(pv, self.request.castling));
                true
            }
            _ => false,
        }
    }

    fn check_alive(&mut self, delegate: &mut Delegate, now: Instant, out: &mut Effects) {
        let MoveSource::Delegate { last_contact, .. } = &mut self.source else { return };
        match last_contact {
            _ if !delegate.is_searching() => {}
            LastContact::Heard(_) => {
                *last_contact = LastContact::Pinged(now);
                out.push(Effect::TellDelegate("isready".into()));
            }
            LastContact::Pinged(_) => delegate.fail_silent("hangs", now, out),
        }
    }

    fn hand_over(&mut self, delegate: &mut Delegate, now: Instant, out: &mut Effects) {
        // Loading is no part of a `movetime`, but finishing an earlier search is.
        let was_loading = self.watchdog.trust == Trust::Full;
        if was_loading && self.request.limits.clock(self.request.line.position().turn()).is_none() {
            self.started = now;
        }
        // The overhead is there to cover a short wait.
        let waited = now - self.started;
        self.ask(delegate, if waited > self.request.overhead { waited } else { Duration::ZERO }, now, out);
    }

    /// Starts the delegate's next search: one for the proposal, or else the GUI's.
    fn ask(&mut self, delegate: &mut Delegate, spent: Duration, now: Instant, out: &mut Effects) {
        let GoRequest { line, limits, overhead, castling, .. } = &self.request;
        let mode = if delegate.options().declares(CHESS960) { *castling } else { CastlingMode::Standard };
        let spent = if limits.ponder { Duration::ZERO } else { spent };
        let short = short_search(limits.budget(line.position().turn(), *overhead, spent));
        let request = match &self.proposal {
            None => search_request(line, limits, mode, spent),
            Some(SetUpMove { rival: None, .. }) => {
                search_request(line, &Limits { only: limits.only.clone(), ..short }, mode, Duration::ZERO)
            }
            Some(SetUpMove { mv, .. }) => search_request(&line.with(*mv), &short, mode, Duration::ZERO),
        };
        delegate.search(request, out);
        self.watchdog = self.request.watchdog(delegate);
        self.source =
            MoveSource::Delegate { last_contact: LastContact::Heard(now), has_scored: false, is_hurried: false };
        self.pass_on_stop(out);
    }

    fn search(&mut self, delegate: &Delegate, now: Instant, out: &mut Effects) {
        // Without a delegate to ask, the book's own look at the move has to do.
        if let Some(proposal) = self.proposal.take() {
            return self.play(proposal, out);
        }
        let GoRequest { line, limits, overhead, .. } = &self.request;
        // A depth that suits the delegate could take the built-in search hours.
        let standing_in = delegate.is_selected().then_some(TimeBudget::DEFAULT);
        let budget = |spent| limits.budget(line.position().turn(), *overhead, spent).or(standing_in);
        let mut time = None;
        let mut after_hit = None;
        if limits.holds_move() {
            after_hit = budget(Duration::ZERO).map(|time| time.soft);
        } else {
            time = budget(now - self.started);
        }
        let moves = if limits.only.is_empty() { line.position().legal_moves().to_vec() } else { limits.only.clone() };
        let depth = least(limits.depth, limits.mate.map(|moves| moves * 2));
        let task = SearchTask {
            line: line.clone(),
            moves,
            depth: depth.map(|plies| u8::try_from(plies).unwrap_or(u8::MAX)),
            nodes: limits.nodes,
            time,
            handicap: self.request.handicap,
            multi_pv: self.request.multi_pv,
        };
        out.push(Effect::StartSearch(Box::new(task)));
        self.source = MoveSource::BuiltIn { after_hit };
        self.pass_on_stop(out);
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        [self.stop_at(), self.hurry_at(), self.give_up_at(), self.check_at()].into_iter().flatten().min()
    }

    /// No limit runs while we ponder or analyse.
    fn after_start(&self, limit: Option<Duration>) -> Option<Instant> {
        if self.request.limits.holds_move() {
            return None;
        }
        Some(self.started + limit?)
    }

    /// When we stop the thinker ourselves.
    fn stop_at(&self) -> Option<Instant> {
        let limit = match self.source {
            _ if self.stopped.is_some() => return None,
            MoveSource::Delegate { .. } => self.watchdog.stop_limit(),
            MoveSource::BuiltIn { after_hit } => after_hit,
            MoveSource::Waiting { .. } | MoveSource::Decided(_) => None,
        };
        least(self.after_start(limit), self.last_call)
    }

    fn hurry_at(&self) -> Option<Instant> {
        match self.source {
            MoveSource::Delegate { is_hurried: false, .. } => self.after_start(self.watchdog.hurry_limit()),
            _ => None,
        }
    }

    /// When the built-in search takes over from a delegate that is not known to be dead.
    fn give_up_at(&self) -> Option<Instant> {
        let after_stop = self.stopped.map(|stopped| stopped + self.watchdog.stopping());
        match self.source {
            MoveSource::Waiting { .. } if self.watchdog.trust == Trust::Doubted => {
                least(self.after_start(self.watchdog.wait_limit()), self.stopped)
            }
            MoveSource::Waiting { .. } => least(self.after_start(self.watchdog.wait_limit()), after_stop),
            MoveSource::Delegate { .. } => least(self.after_start(self.watchdog.search_limit()), after_stop),
            MoveSource::BuiltIn { .. } | MoveSource::Decided(_) => None,
        }
    }

    /// When a silent delegate is pinged, or, having been pinged, counts as dead.
    fn check_at(&self) -> Option<Instant> {
        let MoveSource::Delegate { last_contact, .. } = self.source else { return None };
        match last_contact {
            _ if self.request.limits.holds_move() || self.stopped.is_some() => None,
            LastContact::Heard(heard) => Some(heard + self.watchdog.silence()),
            LastContact::Pinged(pinged) => Some(pinged + SILENCE),
        }
    }
}
