//! The conversation with the GUI: commands in order, and exactly one `bestmove` for each `go`.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use shakmaty::Position;

use super::adapter::Command;
use super::adapter::{self, CommandError, Go};
use super::delegate::Delegate;
use super::effect::{Effect, Effects, Event};
use super::openings::{BookAnswer, Openings};
use super::options::{self, Options};
use super::pending_go::{GoRequest, PendingGo};
use super::watchdog::{least, loading_limit};
use super::{Launch, learning};
use crate::chess::{Line, Score, fen, has_move, read_move};
use crate::study::Replayer;
use crate::text::excerpt;

/// Commands that may wait behind a search. Past this it is stopped, and input is read no further.
const MAX_WAITING: usize = 4096;
/// How long `uciok` waits for the delegate's options. fastchess and python-chess give us ten seconds.
const UCI_HOLD: Duration = Duration::from_secs(8);
/// How long `readyok` waits for the delegate to load. fastchess gives us a minute.
const READY_HOLD: Duration = Duration::from_secs(50);
/// How long either may delay our exit.
const CLOSING: Duration = Duration::from_secs(2);
/// How long a `go` that has been stopped waits for the books: time for a usual one, and too little to notice.
const STOPPED_HOLD: Duration = Duration::from_millis(200);
/// A pause this long ends a GUI's run of options. Scid sends no `isready` after them, and loading is not for the clock.
const OPTIONS_PAUSE: Duration = Duration::from_millis(100);
const MAX_PERFT: u64 = 5;

pub(super) struct Session {
    options: Options,
    openings: Openings,
    delegate: Delegate,
    replayer: Replayer,
    /// A bad position stays bad until the next one; it never means the one before.
    game: Result<Line, CommandError>,
    pending_go: Option<PendingGo>,
    /// Piped input runs ahead of us, and has to keep its order.
    waiting: VecDeque<Command>,
    /// Since when the first of them has been waiting for the delegate or for files.
    held_since: Option<Instant>,
    /// When the first waiting `go` came, unless a search was running then.
    clock_started: Option<Instant>,
    /// When to load what the last option names, unless a command asks for it before.
    load_at: Option<Instant>,
    /// When `quit` or the end of input came.
    closed: Option<Instant>,
    out: Effects,
}

impl Session {
    pub(super) fn new(launch: Launch) -> Session {
        let mut delegate = Delegate::default();
        delegate.replace_options(&[], &launch.engine_options);
        Session {
            options: Options::new(launch),
            openings: Openings::new(),
            delegate,
            replayer: Replayer::default(),
            game: Ok(Line::default()),
            pending_go: None,
            waiting: VecDeque::new(),
            held_since: None,
            clock_started: None,
            load_at: None,
            closed: None,
            out: Effects::default(),
        }
    }

    pub(super) fn handle(&mut self, event: Event, now: Instant) -> Vec<Effect> {
        match (event, &mut self.pending_go) {
            (Event::Gui(line), _) if self.closed.is_none() => self.receive(adapter::parse(&line), now),
            (Event::EndOfInput, _) => _ = self.closed.get_or_insert(now),
            (Event::Delegate(id, line), pending_go) => {
                let heard = self.delegate.hear(id, &line, now, &mut self.out);
                if let (Some(pending_go), Some(heard), Ok(line)) = (pending_go, heard, &line) {
                    pending_go.hear(line, heard, &mut self.delegate, now, &mut self.out);
                }
            }
            (Event::Searched(iteration), Some(pending_go)) => pending_go.searched(&iteration, &mut self.out),
            (Event::SearchDone(pv), Some(pending_go)) => pending_go.search_done(pv),
            (Event::Done(done), _) => self.openings.finish(done, &mut self.out),
            _ => {}
        }
        self.advance(now);
        std::mem::take(&mut self.out.0)
    }

    /// When a [`Event::Tick`] is next needed.
    pub(super) fn deadline(&self) -> Option<Instant> {
        let pending_go = self.pending_go.as_ref().and_then(PendingGo::deadline);
        let held = if self.awaits_books() { self.books_held_until() } else { self.held_until() };
        [self.delegate.deadline(), pending_go, held, self.next_load()].into_iter().flatten().min()
    }

    fn next_load(&self) -> Option<Instant> {
        self.load_at.filter(|_| !self.openings.is_loading())
    }

    pub(super) fn is_full(&self) -> bool {
        self.waiting.len() >= MAX_WAITING
    }

    /// Commands about a running search act at once; the others take their turn.
    fn receive(&mut self, command: Command, now: Instant) {
        let mut waiting_searches =
            self.waiting.iter_mut().filter_map(|command| if let Command::Go(go) = command { Some(go) } else { None });
        match command {
            Command::Stop | Command::Quit => {
                for go in waiting_searches {
                    go.stopped = true;
                }
                if let Some(pending_go) = &mut self.pending_go {
                    pending_go.stop(now, &mut self.out);
                }
                if matches!(command, Command::Quit) {
                    self.closed = Some(now);
                }
            }
            Command::PonderHit => match (waiting_searches.next_back(), &mut self.pending_go) {
                (Some(go), _) => go.limits.ponder = false,
                (None, Some(pending_go)) => {
                    self.openings.ponder_hit();
                    pending_go.ponder_hit(now, &mut self.out);
                }
                (None, None) => {}
            },
            Command::IsReady if self.pending_go.is_some() => self.run(command, now),
            Command::Go(_) if self.pending_go.is_none() => {
                self.clock_started.get_or_insert(now);
                self.waiting.push_back(command);
            }
            command => self.waiting.push_back(command),
        }
    }

    fn advance(&mut self, now: Instant) {
        loop {
            if self.pending_go.is_none() {
                self.delegate.select(self.options.engine(), now, &mut self.out);
            }
            if self.awaits_delegate() {
                self.delegate.await_ready();
            }
            self.delegate.advance(now, &mut self.out);
            self.openings.read_new_games(now, &mut self.out);
            if let Some(pending_go) = &mut self.pending_go {
                let is_overtaken = matches!(self.waiting.front(), Some(Command::Go(_))) && pending_go.holds_move();
                if is_overtaken || self.waiting.len() >= MAX_WAITING {
                    pending_go.stop(now, &mut self.out);
                }
                if pending_go.advance(&mut self.delegate, now, &mut self.out) {
                    self.pending_go = None;
                    continue;
                }
                if self.closed.is_some() && pending_go.input_ended(now, &mut self.out) {
                    continue;
                }
            }
            let Some(command) = self.next_command(now) else { break };
            self.run(command, now);
        }
        if self.next_load().is_some_and(|due| now >= due) {
            self.load_at = None;
            self.openings.prepare(&self.options, now, &mut self.out);
        }
        if self.closed.is_some() && self.pending_go.is_none() && self.waiting.is_empty() {
            self.out.push(Effect::Exit);
        }
    }

    fn awaits_delegate(&self) -> bool {
        match &self.pending_go {
            Some(pending_go) => pending_go.is_waiting(),
            None => matches!(self.waiting.front(), Some(Command::IsReady)),
        }
    }

    /// The first waiting command, if its turn has come.
    fn next_command(&mut self, now: Instant) -> Option<Command> {
        if matches!(self.waiting.front()?, Command::Go(_)) && self.pending_go.is_some() {
            return None;
        }
        if needs_books(self.waiting.front()?) {
            self.openings.prepare(&self.options, now, &mut self.out);
            self.openings.await_loading(now);
            self.openings.read_new_games(now, &mut self.out);
        }
        let since = *self.held_since.get_or_insert(now);
        if self.awaits_books() && self.books_held_until().is_none_or(|until| now < until) {
            return None;
        }
        if let Some(until) = self.held_until() {
            if now < until {
                return None;
            }
            // The GUI may ask again before every move, and must not wait as long each time.
            if now >= since + READY_HOLD {
                self.delegate.pass_over(now, &mut self.out);
            }
        }
        self.held_since = None;
        self.waiting.pop_front()
    }

    fn awaits_books(&self) -> bool {
        self.openings.is_loading() && self.held_since.is_some() && self.waiting.front().is_some_and(needs_books)
    }

    /// Commands wait for the books as long as the first `go` among them can. `None` is no limit.
    fn books_held_until(&self) -> Option<Instant> {
        let since = self.openings.awaited_since()?;
        let go = self.waiting.iter().find_map(|command| if let Command::Go(go) = command { Some(go) } else { None });
        match (go, self.closed) {
            // A script's `quit` comes right after its `go`.
            (Some(go), Some(closed)) if go.stopped => Some(closed + CLOSING),
            (Some(go), _) if go.stopped || go.limits.infinite => Some(since + STOPPED_HOLD),
            (Some(go), _) => Some(since + loading_limit(&go.limits)?),
            (None, _) if !matches!(self.waiting.front()?, Command::IsReady) => None,
            (None, closed) => least(Some(since + READY_HOLD), closed.map(|closed| closed + CLOSING)),
        }
    }

    /// `uciok` waits for the delegate's options, and `readyok` for it to load, for the games of `Experience` and for
    /// the study of the opponent. A `go` waits for that only if it has no clock.
    fn held_until(&self) -> Option<Instant> {
        let since = self.held_since?;
        let reading = self.openings.reading_since();
        let studying = self.openings.studied_since();
        let is_untimed = |go: &Go| {
            loading_limit(&go.limits).is_none() && !go.limits.infinite && (!go.stopped || self.closed.is_some())
        };
        let until = match self.waiting.front()? {
            Command::Uci if self.delegate.is_starting() => since + UCI_HOLD,
            Command::IsReady if self.owes_move() => return None,
            Command::IsReady if self.delegate.is_preparing() => since + READY_HOLD,
            Command::IsReady => reading.max(studying)? + learning::READY_WAIT,
            Command::Go(go) if studying.is_some() && is_untimed(go) => studying? + learning::READY_WAIT,
            Command::Go(go) if !go.limits.cannot_spare(learning::GO_WAIT) => reading? + learning::GO_WAIT,
            _ => return None,
        };
        least(Some(until), self.closed.map(|closed| closed + CLOSING))
    }

    /// A GUI may send `go` without waiting for our `readyok`, and its clock then runs.
    fn owes_move(&self) -> bool {
        self.pending_go.is_some() || self.waiting.iter().any(|command| matches!(command, Command::Go(_)))
    }

    fn run(&mut self, command: Command, now: Instant) {
        let out = &mut self.out;
        match command {
            Command::Uci => self.introduce(),
            Command::IsReady => out.send(adapter::ready_ok()),
            Command::Debug(on) => self.options.explains = on,
            Command::SetOption(setting) => {
                self.set_option(&setting);
                self.load_at = Some(now + OPTIONS_PAUSE);
            }
            Command::NewGame => {
                self.openings.new_game();
                self.delegate.new_game();
            }
            Command::Position(game) => {
                let game = game.and_then(|words| adapter::parse_position(&words, self.options.castling()));
                self.game = game.inspect_err(|cause| out.say(format!("bad position: {cause}")));
            }
            Command::Go(go) => self.go(go, now),
            Command::Replay(command) => match self.replayer.run(self.openings.book(), &command) {
                Ok(lines) => {
                    for line in self.replayer.take_note().into_iter().chain(lines) {
                        out.say(line);
                    }
                }
                Err(error) => out.say(error),
            },
            Command::GenFens(arguments) => self.genfens(&arguments),
            Command::Refused(cause) => out.say(cause),
            Command::Stop | Command::PonderHit | Command::Quit | Command::Ignored => {}
        }
    }

    fn introduce(&mut self) {
        if self.delegate.is_starting() {
            self.out.say("options of the engine may be missing, since it has not answered `uci` yet");
        }
        let ours = adapter::identity().into_iter().chain(options::declarations());
        for line in ours.chain(self.delegate.options().declarations()) {
            self.out.send(line);
        }
        self.out.send(adapter::uci_ok());
    }

    /// Readers take any line that starts with `genfens` for an opening, so an error must not.
    fn genfens(&mut self, arguments: &str) {
        match self.openings.genfens(arguments, self.options.castling()) {
            Ok(positions) => {
                for position in &positions {
                    self.out.say(format!("genfens {}", fen(position)));
                }
            }
            Err(error) => self.out.say(format!("error: {error}")),
        }
    }

    fn set_option(&mut self, setting: &str) {
        let (name, value) =
            adapter::split_setting(setting, |name| options::is_ours(name) || self.delegate.options().declares(name));
        if !options::is_ours(&name) {
            return if self.options.engine().is_some() {
                self.delegate.set_option(&name, value)
            } else {
                self.out.say(format!("no such option: `{}`", excerpt(&name)))
            };
        }
        let log_file = self.options.log_file.clone();
        let engine_options = self.options.engine_options.clone();
        let value = value.unwrap_or("");
        let taken = match self.options.set(&name, value) {
            Ok(taken) => taken,
            Err(cause) => return self.out.warn(cause),
        };
        if !taken.eq_ignore_ascii_case(value) {
            self.out.say(format!("{name} is set to {taken}, the nearest to {} that it has", excerpt(value)));
        }
        self.openings.options_changed(&self.options);
        if options::is_shared(&name) {
            self.delegate.set_option(&name, Some(&taken));
        }
        self.delegate.limit_strength(self.options.elo());
        if self.options.engine_options != engine_options {
            self.delegate.replace_options(&engine_options, &self.options.engine_options);
        }
        if self.options.log_file != log_file {
            self.out.push(Effect::LogTo(self.options.log_file.clone()));
        }
    }

    fn go(&mut self, mut go: Go, now: Instant) {
        let out = &mut self.out;
        let line = self.game.as_ref().cloned().unwrap_or_default();
        let position = line.position();
        let only = &mut go.limits.only;
        for mv in go.search_moves.iter().filter_map(|word| read_move(position, word.as_bytes()).ok()) {
            if !only.contains(&mv) {
                only.push(mv);
            }
        }
        if only.is_empty() && !go.search_moves.is_empty() {
            out.say("searchmoves holds no legal move, so every move is allowed");
        }
        let mut held = Effects::default();
        let answer = if let Err(cause) = &self.game {
            out.say(format!("no move, because the position is bad: {cause}"));
            BookAnswer::Move(Vec::new())
        } else if !has_move(position) {
            let score = if position.is_check() { Score::Mate(0) } else { Score::Centipawns(0) };
            out.send(adapter::ending_info(score));
            BookAnswer::Move(Vec::new())
        } else {
            if let Some(depth) = go.perft.map(|depth| depth.min(MAX_PERFT)) {
                out.say(format!("perft {depth}: {}", shakmaty::perft(position, depth as u32)));
                go.stopped = true;
            }
            self.openings.answer(&self.options, &line, &go.limits, if go.limits.ponder { &mut held } else { out })
        };
        self.delegate.join_game();
        if !matches!(answer, BookAnswer::Move(_)) {
            self.delegate.revive(now, out);
        }
        let request = GoRequest {
            handicap: self.openings.handicap(&self.options, &go.limits),
            line,
            limits: go.limits,
            is_stopped: go.stopped,
            overhead: self.options.overhead,
            castling: self.options.castling(),
            multi_pv: self.options.multi_pv,
            held,
        };
        let started = self.clock_started.take().unwrap_or(now);
        self.pending_go = Some(PendingGo::new(request, answer, &self.delegate, started, now));
    }
}

fn needs_books(command: &Command) -> bool {
    matches!(command, Command::IsReady | Command::Go(_) | Command::Replay(_) | Command::GenFens(_))
}
