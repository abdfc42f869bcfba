//! The conversation with the GUI: commands in order, and exactly one `bestmove` for each `go`.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use shakmaty::{Move, Position};

use super::adapter::{self, Command, Go};
use super::delegate::Delegate;
use super::effect::{Effect, Effects, Event};
use super::openings::Openings;
use super::options::{self, Launch, Options};
use super::thinking::Thinking;
use crate::chess::{Line, Score, excerpt, fen};
use crate::study::Replayer;

/// Commands that may wait behind a search. Past this it is stopped, and input is read no further.
const MAX_WAITING: usize = 4096;
/// How long a slow delegate may delay our exit.
const CLOSING: Duration = Duration::from_secs(2);
const MAX_PERFT: u32 = 5;

pub(super) struct Session {
    options: Options,
    openings: Openings,
    delegate: Delegate,
    replayer: Replayer,
    /// A bad position stays bad until the next one; it never means the one before.
    game: Result<Line, String>,
    thinking: Option<Thinking>,
    searches: u64,
    /// Piped input runs ahead of us, and has to keep its order.
    waiting: VecDeque<Command>,
    /// When `quit` or the end of input came.
    closed: Option<Instant>,
    explain: bool,
    out: Effects,
}

impl Session {
    pub(super) fn new(launch: Launch) -> Session {
        Session {
            options: Options::new(launch),
            openings: Openings::new(),
            delegate: Delegate::default(),
            replayer: Replayer::default(),
            game: Ok(Line::default()),
            thinking: None,
            searches: 0,
            waiting: VecDeque::new(),
            closed: None,
            explain: false,
            out: Effects::default(),
        }
    }

    pub(super) fn handle(&mut self, event: Event, now: Instant) -> Vec<Effect> {
        match (event, &mut self.thinking) {
            (Event::Gui(line), _) if self.closed.is_none() => self.receive(adapter::parse(&line), now),
            (Event::EndOfInput, _) => _ = self.closed.get_or_insert(now),
            (Event::Delegate(id, line), thinking) => {
                let heard = self.delegate.hear(id, line, now, &mut self.out);
                if let Some(thinking) = thinking {
                    thinking.hear(heard, &mut self.delegate, now, &mut self.out);
                }
            }
            (Event::Searched(id, iteration), Some(thinking)) if id == thinking.id() => {
                self.out.send(adapter::search_info(&iteration))
            }
            (Event::SearchDone(id, pv), Some(thinking)) if id == thinking.id() => thinking.search_done(pv),
            _ => {}
        }
        self.advance(now);
        std::mem::take(&mut self.out.0)
    }

    /// When a [`Event::Tick`] is next needed.
    pub(super) fn deadline(&self) -> Option<Instant> {
        let waits = self.waiting.front().and_then(|command| self.held_until(command));
        [self.delegate.deadline(), self.thinking.as_ref().and_then(Thinking::deadline), waits]
            .into_iter()
            .flatten()
            .min()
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
                waiting_searches.for_each(|go| go.stopped = true);
                self.thinking.iter_mut().for_each(|thinking| thinking.stop(now, &mut self.out));
                self.closed = matches!(command, Command::Quit).then_some(now);
            }
            Command::PonderHit => match (waiting_searches.next_back(), &mut self.thinking) {
                (Some(go), _) => go.limits.ponder = false,
                (None, Some(thinking)) => thinking.ponder_hit(now, &mut self.out),
                (None, None) => {}
            },
            Command::IsReady if self.thinking.is_some() => self.run(command, now),
            command => self.waiting.push_back(command),
        }
    }

    fn advance(&mut self, now: Instant) {
        loop {
            if self.thinking.is_none() {
                self.delegate.employ(self.options.engine(), now, &mut self.out);
            }
            self.delegate.advance(now, &mut self.out);
            if let Some(thinking) = &mut self.thinking {
                let is_overtaken = matches!(self.waiting.front(), Some(Command::Go(_))) && thinking.holds_move();
                if is_overtaken || self.waiting.len() >= MAX_WAITING {
                    thinking.stop(now, &mut self.out);
                }
                if thinking.advance(&mut self.delegate, now, &mut self.out) {
                    self.thinking = None;
                    continue;
                }
                if self.closed.is_some() && thinking.input_ended(now, &mut self.out) {
                    continue;
                }
            }
            let must_wait = |command: &Command| match command {
                Command::Go(_) => self.thinking.is_some(),
                command => self.held_until(command).is_some_and(|until| now < until),
            };
            let is_ready = self.waiting.front().is_some_and(|command| !must_wait(command));
            let Some(command) = self.waiting.pop_front_if(|_| is_ready) else { break };
            self.run(command, now);
        }
        if self.closed.is_some() && self.thinking.is_none() && self.waiting.is_empty() {
            self.out.push(Effect::Exit);
        }
    }

    /// `uciok` waits for the delegate's options, and `readyok` for it to load.
    fn held_until(&self, command: &Command) -> Option<Instant> {
        let is_held = match command {
            Command::Uci => self.delegate.is_starting(),
            Command::IsReady => self.thinking.is_none(),
            _ => false,
        };
        let ready_by = self.delegate.ready_by().filter(|_| is_held)?;
        Some(self.closed.map_or(ready_by, |closed| ready_by.min(closed + CLOSING)))
    }

    fn run(&mut self, command: Command, now: Instant) {
        let out = &mut self.out;
        if matches!(command, Command::IsReady | Command::Go(_) | Command::Replay(_) | Command::GenFens(_)) {
            self.openings.prepare(&self.options, out);
        }
        match command {
            Command::Uci => {
                let lines =
                    adapter::identity().into_iter().chain(options::declarations()).chain(self.delegate.declarations());
                lines.chain([adapter::uci_ok()]).for_each(|line| out.send(line));
            }
            Command::IsReady => out.send(adapter::ready_ok()),
            Command::Debug(on) => self.explain = on,
            Command::SetOption(setting) => self.set_option(&setting),
            Command::NewGame => {
                self.openings.new_game();
                self.delegate.new_game();
            }
            Command::Position(game) => self.game = game.inspect_err(|cause| out.say(format!("bad position: {cause}"))),
            Command::Go(go) => self.go(go, now),
            Command::Replay(command) => match self.replayer.run(&self.openings.book, &command) {
                Ok(lines) => self.replayer.note.take().into_iter().chain(lines).for_each(|line| out.say(line)),
                Err(error) => out.say(error),
            },
            Command::GenFens(arguments) => {
                match self.openings.genfens(&arguments) {
                    Ok(positions) => {
                        positions.iter().for_each(|position| out.say(format!("genfens {}", fen(position))))
                    }
                    // OpenBench takes any line that starts with `genfens` for an opening.
                    Err(error) => out.say(format!("error: {error}")),
                }
            }
            Command::Refused(cause) => out.say(cause),
            Command::Stop | Command::PonderHit | Command::Quit | Command::Ignored => {}
        }
    }

    fn set_option(&mut self, setting: &str) {
        let (name, value) =
            adapter::split_setting(setting, |name| options::is_ours(name) || self.delegate.declares(name));
        if !options::is_ours(&name) {
            return if self.options.engine().is_some() {
                self.delegate.set(&name, value)
            } else {
                self.out.say(format!("no such option: `{}`", excerpt(&name)))
            };
        }
        let (log_file, engine_options) = (self.options.log_file(), self.options.engine_options());
        if let Err(cause) = self.options.set(&name, value.unwrap_or("")) {
            return self.out.say(cause);
        }
        self.openings.options_changed(&self.options);
        if options::is_shared(&name) {
            self.delegate.set(&name, value.map(str::to_ascii_lowercase).as_deref());
        }
        let wanted = self.options.engine_options();
        if wanted != engine_options {
            let is_gone = |name: &str| !wanted.iter().any(|(kept, _)| kept.eq_ignore_ascii_case(name));
            engine_options
                .iter()
                .filter(|(name, value)| value.is_some() && is_gone(name))
                .for_each(|(name, _)| self.delegate.unset(name));
            wanted.iter().for_each(|(name, value)| self.delegate.set(name, value.as_deref()));
        }
        if self.options.log_file() != log_file {
            self.out.push(Effect::LogTo(self.options.log_file()));
        }
    }

    fn go(&mut self, mut go: Go, now: Instant) {
        let out = &mut self.out;
        let line = self.game.clone().unwrap_or_default();
        let position = line.position();
        let mut only: Vec<Move> = Vec::new();
        for mv in go.search_moves.iter().filter_map(|word| adapter::parse_move(position, word).ok()) {
            only.extend(Some(mv).filter(|mv| !only.contains(mv)));
        }
        if only.is_empty() && !go.search_moves.is_empty() {
            out.say("searchmoves holds no legal move, so every move is allowed");
        }
        let answer = if let Err(cause) = &self.game {
            out.say(format!("no move, because the position is bad: {cause}"));
            Some(Vec::new())
        } else if position.legal_moves().is_empty() {
            out.send(adapter::book_info(if position.is_check() { Score::Mate(0) } else { Score::Centipawns(0) }, &[]));
            Some(Vec::new())
        } else {
            if let Some(depth) = go.perft.map(|depth| depth.min(MAX_PERFT)) {
                out.say(format!("perft {depth}: {}", shakmaty::perft(position, depth)));
                go.stopped = true;
            }
            self.openings.choose(&self.options, &line, &go.limits, &only, self.explain, out)
        };
        if answer.is_none() {
            self.delegate.revive(now, out);
        }
        self.searches += 1;
        self.thinking = Some(Thinking::new(self.searches, line, go, only, answer, self.options.overhead, now));
    }
}
