//! The life of the engine that plays out of book: its handshake, its options, its faults and restarts.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::effect::{Effect, Effects};
use super::options;
use crate::chess::{excerpt, printable};
use crate::engine::{DeclaredOption, Output};

/// Well under the ten seconds that fastchess gives us for `uciok`.
pub(super) const HANDSHAKE: Duration = Duration::from_secs(5);
/// Large networks and hash tables take a while; meanwhile the built-in search plays.
const LOADING: Duration = Duration::from_secs(60);
/// For the `bestmove` that comes after we have moved without it.
const DRAINING: Duration = Duration::from_millis(400);
const RESTARTS: u32 = 5;
const MAX_LINES_A_SECOND: u32 = 20_000;
const MAX_JUNK: u32 = 1000;
const MAX_OPTIONS: usize = 4096;

/// We would not understand the game that these make.
const UNSUPPORTED: [&str; 2] = ["UCI_Chess960", "UCI_Variant"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Down,
    /// Waiting for `uciok` since then.
    Starting(Instant),
    /// Waiting for `readyok`.
    Loading(Instant),
    Idle,
    Searching,
    /// Waiting for a `bestmove` that nobody wants any more.
    Draining(Instant),
}

#[derive(Debug)]
struct Declared {
    name: String,
    is_button: bool,
    line: String,
}

#[derive(Debug)]
struct Setting {
    name: String,
    value: Option<String>,
    sent: bool,
}

/// What a line from the delegate means for the search that it is running.
pub(super) enum Heard {
    Nothing,
    Score,
    Move { best: String, ponder: Option<String> },
}

#[derive(Debug, Default)]
pub(super) struct Delegate {
    path: Option<PathBuf>,
    id: u64,
    state: State,
    declared: Vec<Declared>,
    settings: Vec<Setting>,
    owes_new_game: bool,
    is_outdated: bool,
    failures: u32,
    /// It has played a legal move in this game.
    has_played: bool,
    /// It has run out of time in this game.
    was_late: bool,
    last_report: String,
    junk: u32,
    /// When the current second of output began, and its lines so far.
    flow: Option<(Instant, u32)>,
}

impl Delegate {
    /// Starts the engine at `path`, unless it is the one that we have.
    pub(super) fn employ(&mut self, path: Option<&Path>, now: Instant, out: &mut Effects) {
        if self.is_outdated || path.map(Path::as_os_str) != self.path.as_deref().map(Path::as_os_str) {
            out.push(Effect::KillDelegate);
            *self = Delegate {
                path: path.map(Path::to_owned),
                id: self.id + 1,
                settings: std::mem::take(&mut self.settings),
                ..Delegate::default()
            };
            self.revive(now, out);
        }
    }

    /// Starts it again if it is down and has tries left.
    pub(super) fn revive(&mut self, now: Instant, out: &mut Effects) {
        if let Some(path) =
            self.path.as_ref().filter(|_| self.state == State::Down && self.failures <= RESTARTS).cloned()
        {
            (self.state, self.junk, self.flow) = (State::Starting(now), 0, None);
            self.declared.clear();
            self.settings.iter_mut().for_each(|setting| setting.sent = false);
            out.push(Effect::StartDelegate(self.id, path));
            out.push(Effect::TellDelegate("uci".into()));
        }
    }

    pub(super) fn is_employed(&self) -> bool {
        self.path.is_some()
    }

    pub(super) fn was_late(&self) -> bool {
        self.was_late
    }

    pub(super) fn is_down(&self) -> bool {
        self.state == State::Down
    }

    pub(super) fn is_idle(&self) -> bool {
        self.state == State::Idle
    }

    pub(super) fn is_searching(&self) -> bool {
        self.state == State::Searching
    }

    pub(super) fn is_starting(&self) -> bool {
        matches!(self.state, State::Starting(_))
    }

    /// While it starts or loads: how long the GUI can be kept waiting for that.
    pub(super) fn ready_by(&self) -> Option<Instant> {
        match self.state {
            State::Starting(since) | State::Loading(since) => Some(since + HANDSHAKE),
            _ => None,
        }
    }

    /// Its `option` lines that do not clash with ours.
    pub(super) fn declarations(&self) -> impl Iterator<Item = String> {
        self.declared.iter().filter(|option| !options::is_ours(&option.name)).map(|option| option.line.clone())
    }

    pub(super) fn declares(&self, name: &str) -> bool {
        self.declared.iter().any(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// Remembers a setting, for now and for every restart. It is sent once the engine is idle.
    pub(super) fn set(&mut self, name: &str, value: Option<&str>) {
        let value = value.map(|value| printable(value).into_owned());
        match self.settings.iter().position(|setting| setting.name.eq_ignore_ascii_case(name)) {
            Some(at) if self.settings[at].value == value => {}
            Some(at) => (self.settings[at].value, self.settings[at].sent) = (value, false),
            None if self.settings.len() < MAX_OPTIONS => {
                self.settings.push(Setting { name: name.to_owned(), value, sent: false })
            }
            None => {}
        }
    }

    /// Only a fresh start brings an option's default back, so the next [`Delegate::employ`] makes one.
    pub(super) fn unset(&mut self, name: &str) {
        self.settings.retain(|setting| !setting.name.eq_ignore_ascii_case(name));
        self.is_outdated |= self.declares(name);
    }

    /// An engine that has shown that it can play gets its restarts back.
    pub(super) fn new_game(&mut self) {
        (self.owes_new_game, self.was_late) = (true, false);
        if std::mem::take(&mut self.has_played) {
            self.failures = 0;
        }
    }

    pub(super) fn search(&mut self, request: String, out: &mut Effects) {
        // Many short searches in a second are no flood.
        (self.state, self.junk, self.flow) = (State::Searching, self.junk.min(1), None);
        out.push(Effect::TellDelegate(request));
    }

    pub(super) fn played_legally(&mut self) {
        self.has_played = true;
        self.last_report.clear();
    }

    /// We move without it. It has been told to stop, and is restarted unless it does so soon.
    pub(super) fn pass_over(&mut self, now: Instant, out: &mut Effects) {
        self.report("did not answer in time", out);
        (self.state, self.was_late) = (State::Draining(now), true);
    }

    pub(super) fn hear(&mut self, id: u64, line: Result<String, String>, now: Instant, out: &mut Effects) -> Heard {
        let line = match line {
            _ if id != self.id => return Heard::Nothing,
            Ok(_) if self.is_flooding(now) => Err("floods us with output".into()),
            line => line,
        };
        let Ok(line) = line.inspect_err(|cause| self.fail(cause, now, out)) else { return Heard::Nothing };
        match (Output::read(&line), self.state) {
            (Output::Option(option), State::Starting(_)) => self.declare(option, &line),
            (Output::UciOk, State::Starting(_)) => {
                if self.declares("OwnBook") {
                    out.push(Effect::TellDelegate("setoption name OwnBook value false".into()));
                }
                self.owes_new_game = true;
                self.state = State::Idle;
            }
            // Banners.
            (_, State::Starting(_)) => {}
            (Output::ReadyOk, State::Loading(_)) | (Output::BestMove { .. }, State::Draining(_)) => {
                self.state = State::Idle
            }
            (Output::BestMove { best, ponder }, State::Searching) => {
                self.state = State::Idle;
                return Heard::Move { best: best.to_owned(), ponder: ponder.map(str::to_owned) };
            }
            (Output::Progress(Some(_)), State::Searching) => {
                relay(line, out);
                return Heard::Score;
            }
            (Output::Progress(None), State::Searching) | (Output::Remark, _) => relay(line, out),
            (Output::Junk, _) => self.hear_junk(&line, now, out),
            _ => {}
        }
        Heard::Nothing
    }

    fn is_flooding(&mut self, now: Instant) -> bool {
        let (since, lines) = self.flow.filter(|(since, _)| now < *since + Duration::from_secs(1)).unwrap_or((now, 0));
        self.flow = Some((since, lines + 1));
        lines >= MAX_LINES_A_SECOND
    }

    fn hear_junk(&mut self, line: &str, now: Instant, out: &mut Effects) {
        self.junk += 1;
        if self.junk == 1 {
            out.say(format!("the engine {} prints text that is not UCI: `{}`", self.name(), excerpt(line)));
        } else if self.junk > MAX_JUNK {
            self.fail("floods us with junk", now, out);
        }
    }

    fn declare(&mut self, option: DeclaredOption, line: &str) {
        let DeclaredOption { name, is_button } = option;
        let is_supported = !UNSUPPORTED.iter().any(|unsupported| unsupported.eq_ignore_ascii_case(&name));
        if is_supported && !self.declares(&name) && self.declared.len() < MAX_OPTIONS {
            self.declared.push(Declared { name, is_button, line: printable(line).trim_start().to_owned() });
        }
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        match self.state {
            State::Starting(since) => Some(since + HANDSHAKE),
            State::Loading(since) => Some(since + LOADING),
            State::Draining(since) => Some(since + DRAINING),
            _ => None,
        }
    }

    /// Acts on a missed deadline, and sends what has been waiting for the engine to be idle.
    pub(super) fn advance(&mut self, now: Instant, out: &mut Effects) {
        match self.state {
            State::Idle => self.configure(now, out),
            _ if self.deadline().is_none_or(|deadline| now < deadline) => {}
            State::Starting(_) => self.fail("did not answer `uci` in time; check that it is a UCI engine", now, out),
            State::Loading(_) => self.fail("did not answer `isready` in time", now, out),
            _ => self.fail("did not answer in time", now, out),
        }
    }

    /// Stockfish freezes on an option that arrives during a search.
    fn configure(&mut self, now: Instant, out: &mut Effects) {
        let (mut lines, engine) = (Vec::new(), || self.path.clone().unwrap_or_default());
        // A button is pressed once. Other settings stay, even unknown ones, which the next engine may know.
        self.settings.retain_mut(|setting| {
            if std::mem::replace(&mut setting.sent, true) {
                return true;
            }
            let declared = self.declared.iter().find(|option| option.name.eq_ignore_ascii_case(&setting.name));
            match declared {
                Some(Declared { name, is_button: true, .. }) => lines.push(format!("setoption name {name}")),
                Some(Declared { name, .. }) => {
                    lines.push(format!("setoption name {name} value {}", setting.value.as_deref().unwrap_or("")))
                }
                None if options::is_shared(&setting.name) => {}
                None => {
                    out.say(format!("no such option: `{}`, here or in {}", excerpt(&setting.name), engine().display()))
                }
            }
            !declared.is_some_and(|option| option.is_button)
        });
        lines.extend(std::mem::take(&mut self.owes_new_game).then(|| "ucinewgame".into()));
        if !lines.is_empty() {
            out.push(Effect::TellDelegate(lines.join("\n") + "\nisready"));
            self.state = State::Loading(now);
        }
    }

    /// Ends the engine. One that had been running starts again at once, to be ready for the next move.
    pub(super) fn fail(&mut self, cause: &str, now: Instant, out: &mut Effects) {
        let had_started = !self.is_starting();
        (self.state, self.id, self.failures) = (State::Down, self.id + 1, self.failures + 1);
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
        let report = format!("the engine {} {cause}; {sequel}", self.name());
        if report != self.last_report {
            log::info!("{report}");
            out.say(&report);
            self.last_report = report;
        }
    }

    fn name(&self) -> String {
        self.path.as_ref().map(|path| path.display().to_string()).unwrap_or_default()
    }
}

fn relay(line: String, out: &mut Effects) {
    let has_controls = line.bytes().any(|byte| byte < b' ' && byte != b'\t');
    out.send(if has_controls { printable(&line).into_owned() } else { line });
}
