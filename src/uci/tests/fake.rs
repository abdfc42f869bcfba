//! A delegate on the simulation's clock. Like a real one, it reads its commands in order.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;
use shakmaty::{CastlingMode, Position};

use crate::chess::{Line, uci};
use crate::engine::{EngineEnd, Limits};
use crate::files::Piped;
use crate::uci::adapter::{Command, parse, parse_position};

const PIPE: Duration = Duration::from_millis(1);
/// What a slow engine adds to every search, and to every `stop`.
const LAG: Duration = Duration::from_millis(400);
const COLD_START: Duration = Duration::from_secs(9);
const COLD_NETWORK: Duration = Duration::from_secs(25);
const COLD_SEARCH: Duration = Duration::from_millis(1900);
/// A mute or crashing engine fails at one command in so many.
const FAULT_ODDS: u64 = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Temper {
    Prompt,
    Slow,
    /// Slow to start, to load and to begin its first search, and prompt from then on.
    Cold,
    Mute,
    Crashing,
}

pub(super) struct Dice(Pcg64Mcg);

impl Dice {
    pub(super) fn new(seed: u64) -> Dice {
        Dice(rand_pcg::rand_core::SeedableRng::seed_from_u64(seed))
    }

    pub(super) fn below(&mut self, bound: u64) -> u64 {
        self.0.next_u64() % bound
    }

    pub(super) fn one_in(&mut self, odds: u64) -> bool {
        self.below(odds) == 0
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }

    pub(super) fn millis(&mut self, bound: u64) -> Duration {
        Duration::from_millis(self.below(bound))
    }
}

struct Search {
    takes: Duration,
    /// `None` while it ponders or analyses.
    ends: Option<Instant>,
}

struct Reply {
    at: Instant,
    line: Result<String, EngineEnd>,
}

pub(super) struct Fake {
    pub(super) id: u64,
    temper: Temper,
    game: Line,
    /// When it next reads its input.
    free_at: Instant,
    search: Option<Search>,
    replies: VecDeque<Reply>,
    has_loaded: bool,
    has_searched: bool,
    pub(super) is_dead: bool,
}

impl Fake {
    pub(super) fn new(id: u64, temper: Temper, now: Instant) -> Fake {
        Fake {
            id,
            temper,
            game: Line::default(),
            free_at: now,
            search: None,
            replies: VecDeque::new(),
            has_loaded: false,
            has_searched: false,
            is_dead: false,
        }
    }

    pub(super) fn tell(&mut self, line: &str, now: Instant, rng: &mut Dice) {
        if self.is_dead {
            return;
        }
        self.free_at = self.free_at.max(now + PIPE);
        if matches!(self.temper, Temper::Mute | Temper::Crashing) && rng.one_in(FAULT_ODDS) {
            self.is_dead = true;
            self.search = None;
            if self.temper == Temper::Crashing {
                self.reply(Err(EngineEnd::Exited(String::new())));
            }
            return;
        }
        let command = parse(&Piped::Whole(line.into()));
        let may_interrupt = matches!(command, Command::Stop | Command::PonderHit | Command::IsReady);
        assert!(may_interrupt || self.search.is_none(), "`{line}` came during a search");
        match command {
            Command::Uci => {
                self.warm_up(COLD_START);
                self.reply(Ok("option name Hash type spin default 1 min 1 max 9".into()));
                self.reply(Ok("uciok".into()));
            }
            Command::NewGame if !self.has_loaded => {
                self.has_loaded = true;
                self.warm_up(COLD_NETWORK);
            }
            Command::IsReady => self.reply(Ok("readyok".into())),
            Command::Position(game) => self.game = parse_position(&game.unwrap(), CastlingMode::Standard).unwrap(),
            Command::Go(go) => self.go(&go.limits, rng),
            Command::Stop => self.end_search(self.lag()),
            Command::PonderHit => self.end_search(self.search.as_ref().map_or(Duration::ZERO, |search| search.takes)),
            _ => {}
        }
    }

    fn go(&mut self, limits: &Limits, rng: &mut Dice) {
        if !self.has_searched {
            self.has_searched = true;
            self.warm_up(COLD_SEARCH);
        }
        let by_clock = limits.clock(self.game.position().turn()).map(|clock| clock * rng.below(100) as u32 / 100);
        let takes = by_clock.or(limits.move_time).unwrap_or_else(|| rng.millis(90_000)) + self.lag();
        self.search = Some(Search { takes, ends: None });
        if !limits.holds_move() {
            self.end_search(takes);
        }
    }

    fn end_search(&mut self, after: Duration) {
        if let Some(search) = &mut self.search {
            let end = self.free_at + after;
            search.ends = Some(search.ends.map_or(end, |earlier| earlier.min(end)));
        }
    }

    fn warm_up(&mut self, time: Duration) {
        if self.temper == Temper::Cold {
            self.free_at += time;
        }
    }

    fn lag(&self) -> Duration {
        if self.temper == Temper::Slow { LAG } else { Duration::ZERO }
    }

    fn reply(&mut self, line: Result<String, EngineEnd>) {
        self.replies.push_back(Reply { at: self.free_at, line });
    }

    pub(super) fn is_busy(&self) -> bool {
        self.search.is_some() || !self.replies.is_empty()
    }

    pub(super) fn next_output(&self) -> Option<Instant> {
        let search_ends = self.search.as_ref().and_then(|search| search.ends);
        self.replies.front().map(|reply| reply.at).into_iter().chain(search_ends).min()
    }

    /// The line that is due at [`Fake::next_output`].
    pub(super) fn output(&mut self, now: Instant) -> Result<String, EngineEnd> {
        if let Some(reply) = self.replies.pop_front_if(|reply| reply.at <= now) {
            return reply.line;
        }
        self.search = None;
        Ok(format!("bestmove {}", uci(self.game.position().legal_moves()[0])))
    }
}
