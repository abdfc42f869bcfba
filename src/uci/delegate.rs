//! The life of the engine that plays out of book: its handshake, its loading, its faults and restarts.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::delegate_options::DelegateOptions;
use super::effect::{Effect, Effects};
use super::watchdog::Trust;
use crate::engine::{EngineEnd, EngineLine, EngineOption};
use crate::text::{excerpt, printable};

/// For `uciok`. Most GUIs would have given up on it before.
const STARTING: Duration = Duration::from_secs(15);
/// For `readyok`. Large networks and hash tables take a while.
const LOADING: Duration = Duration::from_secs(60);
/// For the `bestmove` that comes after we have moved without it.
const DRAINING: Duration = Duration::from_secs(10);
const RESTARTS: u32 = 5;
/// With a mate in sight, a sound engine prints a line for each of up to 256 depths and 218 moves in no time.
/// A flood is several times as many.
const FLOOD_LINES: u32 = 200_000;
const FLOOD_PERIOD: Duration = Duration::from_secs(10);

const LATE: &str = "did not answer in time";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Down,
    /// Waiting for `uciok`, until then.
    Starting(Instant),
    /// It has been told things since its last `readyok`. More may follow, and an `isready` between
    /// them could make it load twice.
    Configuring,
    /// Waiting for `readyok`.
    Loading(Instant),
    Ready,
    Searching,
    /// Waiting for a `bestmove` that nobody wants any more.
    Draining(Instant),
}

/// The lines of the current [`FLOOD_PERIOD`].
#[derive(Clone, Copy, Debug)]
struct Flow {
    since: Instant,
    lines: u32,
}

#[derive(Debug, Default)]
pub(super) struct Delegate {
    path: Option<PathBuf>,
    id: u64,
    state: Phase,
    settings: DelegateOptions,
    is_outdated: bool,
    /// The GUI has begun a game, and so has sent its options. Lc0 loads its network at `ucinewgame`.
    is_in_game: bool,
    owes_new_game: bool,
    /// Somebody is waiting for it to be ready.
    is_awaited: bool,
    /// We have gone on without it, and it has not caught up yet.
    is_overdue: bool,
    /// It was ended for its silence, and has not moved since.
    has_hung: bool,
    /// It has played a legal move in this game.
    has_played: bool,
    failures: u32,
    failed_starts: u64,
    last_report: String,
    has_reported_junk: bool,
    flow: Option<Flow>,
}

impl Delegate {
    /// Starts the engine at `path`, unless it is the one that we have.
    pub(super) fn select(&mut self, path: Option<&Path>, now: Instant, out: &mut Effects) {
        if self.is_outdated || path.map(Path::as_os_str) != self.path.as_deref().map(Path::as_os_str) {
            out.push(Effect::KillDelegate);
            let mut settings = std::mem::take(&mut self.settings);
            settings.reset();
            *self = Delegate { path: path.map(Path::to_owned), id: self.id + 1, settings, ..Delegate::default() };
            self.revive(now, out);
        }
    }

    /// Starts it again if it is down and has tries left.
    pub(super) fn revive(&mut self, now: Instant, out: &mut Effects) {
        if let Some(path) = &self.path
            && self.state == Phase::Down
            && self.failures <= RESTARTS
        {
            self.state = Phase::Starting(now + STARTING);
            self.owes_new_game = true;
            self.has_reported_junk = false;
            self.flow = None;
            self.settings.reset();
            out.push(Effect::StartDelegate(self.id, path.clone()));
            out.push(Effect::TellDelegate("uci".into()));
        }
    }

    pub(super) fn is_selected(&self) -> bool {
        self.path.is_some()
    }

    pub(super) fn is_down(&self) -> bool {
        self.state == Phase::Down
    }

    pub(super) fn is_starting(&self) -> bool {
        matches!(self.state, Phase::Starting(_))
    }

    pub(super) fn is_ready(&self) -> bool {
        self.state == Phase::Ready
    }

    pub(super) fn is_searching(&self) -> bool {
        self.state == Phase::Searching
    }

    /// Whether it is on its way to being ready, and worth waiting for.
    pub(super) fn is_preparing(&self) -> bool {
        !self.is_overdue && !matches!(self.state, Phase::Down | Phase::Ready | Phase::Searching)
    }

    pub(super) fn trust(&self) -> Trust {
        if self.is_overdue || self.has_hung { Trust::Doubted } else { Trust::Full }
    }

    /// How often it has died before it was ready.
    pub(super) fn failed_starts(&self) -> u64 {
        self.failed_starts
    }

    /// Takes a new value of `EngineOptions`. Only a fresh start brings back the default of an option that is gone, so
    /// the next [`Delegate::select`] makes one.
    pub(super) fn replace_options(&mut self, old: &[EngineOption], new: &[EngineOption]) {
        for EngineOption { name, value } in old {
            if value.is_some() && !new.iter().any(|kept| kept.name.eq_ignore_ascii_case(name)) {
                self.settings.unset(name);
                self.is_outdated |= self.settings.declares(name);
            }
        }
        for EngineOption { name, value } in new {
            self.settings.set(name, value.as_deref());
        }
    }

    pub(super) fn options(&self) -> &DelegateOptions {
        &self.settings
    }

    /// It is sent once the engine is idle.
    pub(super) fn set_option(&mut self, name: &str, value: Option<&str>) {
        self.settings.set(name, value);
    }

    pub(super) fn limit_strength(&mut self, elo: Option<u32>) {
        self.settings.limit_strength(elo);
    }

    pub(super) fn new_game(&mut self) {
        self.is_in_game = true;
        self.owes_new_game = true;
        // No clock runs between games, so that is the time to let it catch up.
        self.is_overdue = false;
        // An engine that has shown that it can play gets its restarts back, and any other one more start.
        self.failures = if self.has_played { 0 } else { self.failures.min(RESTARTS) };
        self.has_played = false;
    }

    /// A GUI need not send `ucinewgame`. The engine then loads while the book plays.
    pub(super) fn join_game(&mut self) {
        self.is_in_game = true;
    }

    /// Has it sent `isready` once it has had all its options.
    pub(super) fn await_ready(&mut self) {
        self.is_awaited = true;
    }

    pub(super) fn search(&mut self, request: String, out: &mut Effects) {
        self.state = Phase::Searching;
        // Many short searches are no flood.
        self.flow = None;
        out.push(Effect::TellDelegate(request));
    }

    pub(super) fn played_legally(&mut self) {
        self.has_played = true;
        self.has_hung = false;
        self.last_report.clear();
    }

    /// We go on without it, but let it finish: a restart would only make a slow engine slower.
    pub(super) fn pass_over(&mut self, now: Instant, out: &mut Effects) {
        self.is_overdue = true;
        if self.state == Phase::Searching {
            self.state = Phase::Draining(self.patience(DRAINING, now));
        }
        self.report_delay(out);
    }

    pub(super) fn report_delay(&mut self, out: &mut Effects) {
        self.report(if matches!(self.state, Phase::Draining(_)) { LATE } else { "is not ready yet" }, out);
    }

    /// Grows with each failure, so that an engine which is only slow gets through in the end.
    fn patience(&self, usual: Duration, now: Instant) -> Instant {
        now + usual * (self.failures + 1)
    }

    /// Returns the line if it is UCI, and came during a search.
    pub(super) fn hear<'a>(
        &mut self,
        id: u64,
        line: &'a Result<String, EngineEnd>,
        now: Instant,
        out: &mut Effects,
    ) -> Option<EngineLine<'a>> {
        match line {
            _ if id != self.id => {}
            Err(cause) => self.fail(&cause.to_string(), now, out),
            Ok(_) if self.is_flooding(now) => self.fail("floods us with output", now, out),
            Ok(line) if self.is_starting() => self.hear_handshake(line, out),
            Ok(line) => return self.hear_line(line, out),
        }
        None
    }

    /// Anything else here is a banner.
    fn hear_handshake(&mut self, line: &str, out: &mut Effects) {
        match EngineLine::read(line) {
            EngineLine::Option(option) => self.settings.declare(option, line),
            EngineLine::UciOk => {
                if self.settings.declares("OwnBook") {
                    out.push(Effect::TellDelegate("setoption name OwnBook value false".into()));
                }
                self.state = Phase::Configuring;
            }
            _ => {}
        }
    }

    fn hear_line<'a>(&mut self, line: &'a str, out: &mut Effects) -> Option<EngineLine<'a>> {
        let heard = EngineLine::read(line);
        let was_searching = self.is_searching();
        match (&heard, self.state) {
            (EngineLine::ReadyOk, Phase::Loading(_)) | (EngineLine::BestMove { .. }, Phase::Draining(_)) => {
                self.state = Phase::Ready;
                self.is_overdue = false;
            }
            (EngineLine::BestMove { .. }, Phase::Searching) => self.state = Phase::Ready,
            (EngineLine::Remark, _) => relay(line, out),
            (EngineLine::Junk, _) if !self.has_reported_junk => {
                self.has_reported_junk = true;
                let engine = self.path().display();
                out.say(format!("the engine {engine} prints text that is not UCI: `{}`", excerpt(line)));
            }
            _ => {}
        }
        (was_searching && heard != EngineLine::Junk).then_some(heard)
    }

    fn is_flooding(&mut self, now: Instant) -> bool {
        let current = self.flow.filter(|flow| now < flow.since + FLOOD_PERIOD);
        let flow = self.flow.insert(current.unwrap_or(Flow { since: now, lines: 0 }));
        flow.lines += 1;
        flow.lines > FLOOD_LINES
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        match self.state {
            Phase::Starting(until) | Phase::Loading(until) | Phase::Draining(until) => Some(until),
            Phase::Down | Phase::Configuring | Phase::Ready | Phase::Searching => None,
        }
    }

    /// Acts on a missed deadline, and sends what has been waiting for the engine to be idle.
    pub(super) fn advance(&mut self, now: Instant, out: &mut Effects) {
        match self.state {
            Phase::Configuring | Phase::Ready => self.configure(now, out),
            Phase::Starting(until) if now >= until => {
                self.fail_silent("did not answer `uci` in time; check that it is a UCI engine", now, out);
            }
            Phase::Loading(until) if now >= until => self.fail_silent("did not answer `isready` in time", now, out),
            Phase::Draining(until) if now >= until => self.fail_silent(LATE, now, out),
            _ => {}
        }
    }

    /// Only while it is idle: Stockfish freezes on an option that arrives during a search.
    fn configure(&mut self, now: Instant, out: &mut Effects) {
        let Some(path) = &self.path else { return };
        let mut lines = self.settings.take_unsent(path, out);
        if self.owes_new_game && self.is_in_game {
            self.owes_new_game = false;
            self.is_awaited = true;
            lines.push("ucinewgame".into());
        }
        if !lines.is_empty() {
            self.state = Phase::Configuring;
        }
        if self.state == Phase::Configuring && self.is_awaited {
            self.state = Phase::Loading(self.patience(LOADING, now));
            lines.push("isready".into());
        }
        self.is_awaited = false;
        if !lines.is_empty() {
            out.push(Effect::TellDelegate(lines.join("\n")));
        }
    }

    pub(super) fn fail_silent(&mut self, cause: &str, now: Instant, out: &mut Effects) {
        self.has_hung = true;
        self.fail(cause, now, out);
    }

    /// Ends the engine. One that had been running starts again at once, to be ready for the next move.
    pub(super) fn fail(&mut self, cause: &str, now: Instant, out: &mut Effects) {
        let had_started = !self.is_starting();
        if matches!(self.state, Phase::Starting(_) | Phase::Configuring | Phase::Loading(_)) {
            self.failed_starts += 1;
        }
        self.state = Phase::Down;
        self.id += 1;
        self.failures += 1;
        self.report(cause, out);
        out.push(Effect::KillDelegate);
        if had_started {
            self.revive(now, out);
        }
    }

    fn report(&mut self, cause: &str, out: &mut Effects) {
        let sequel = if self.failures > RESTARTS {
            "it has failed too often, so the built-in search takes over"
        } else {
            "the built-in search stands in"
        };
        let report = format!("the engine {} {cause}; {sequel}", self.path().display());
        if report != self.last_report {
            out.warn(&report);
            self.last_report = report;
        }
    }

    fn path(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new(""))
    }
}

pub(super) fn relay(line: &str, out: &mut Effects) {
    let has_controls = line.bytes().any(|byte| byte < b' ' && byte != b'\t');
    out.send(if has_controls { printable(line).into_owned() } else { line.to_owned() });
}
