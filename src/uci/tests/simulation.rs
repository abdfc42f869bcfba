//! Thousands of `go`s from a GUI that does things in any order, to delegates of every temper.

use std::time::{Duration, Instant};

use shakmaty::{Move, Position};

use super::fake::{Dice, Fake, Temper};
use crate::chess::{Line, line_of};
use crate::files::Piped;
use crate::uci::Launch;
use crate::uci::effect::{Effect, Event};
use crate::uci::session::Session;

const TEMPERS: [Temper; 5] = [Temper::Prompt, Temper::Slow, Temper::Cold, Temper::Mute, Temper::Crashing];
const SESSIONS: u64 = 200;
const GOS_A_SESSION: usize = 25;

const CLOCKS: [u64; 8] = [1, 25, 100, 700, 3000, 20_000, 60_000, 3_600_000];
const MOVE_TIMES: [u64; 4] = [1, 50, 1000, 40_000];
/// What a `wtime 1` may take.
const AT_ONCE: Duration = Duration::from_millis(300);
const STOPPING: Duration = Duration::from_secs(2);
/// No wait is longer: a delegate's death at its last try, and the longest search.
const EVENTUALLY: Duration = Duration::from_secs(600);

struct BuiltIn {
    mv: Move,
    ends: Option<Instant>,
}

/// What the GUI knows of the `go` that it has sent.
#[derive(Clone, Copy, Debug)]
struct Asked {
    clock: Option<Duration>,
    started: Instant,
    stopped: Option<Instant>,
}

struct World {
    session: Session,
    temper: Temper,
    rng: Dice,
    now: Instant,
    delegate: Option<Fake>,
    built_in: Option<BuiltIn>,
    asked: Option<Asked>,
    moves: Vec<String>,
    unanswered_pings: usize,
    /// We have moved while the delegate was busy, and it has not searched since.
    is_behind: bool,
    deaths: usize,
    stand_ins: usize,
}

impl World {
    fn new(temper: Temper, seed: u64) -> World {
        let mut world = World {
            session: Session::new(Launch { engine: Some("fake".into()), ..Launch::default() }),
            temper,
            rng: Dice::new(seed),
            now: Instant::now(),
            delegate: None,
            built_in: None,
            asked: None,
            moves: Vec::new(),
            unanswered_pings: 0,
            is_behind: false,
            deaths: 0,
            stand_ins: 0,
        };
        world.send("setoption name OwnBook value false");
        world
    }

    fn send(&mut self, line: &str) {
        self.event(Event::Gui(Piped::Whole(line.into())));
    }

    fn ping(&mut self) {
        self.unanswered_pings += 1;
        self.send("isready");
    }

    fn event(&mut self, event: Event) {
        let mut has_died = false;
        let mut loaded = None;
        for effect in self.session.handle(event, self.now) {
            match effect {
                Effect::Send(line) if line == "readyok" => self.unanswered_pings -= 1,
                Effect::Send(line) => {
                    if let Some(mv) = line.strip_prefix("bestmove ") {
                        self.moves.push(mv.to_owned());
                        self.is_behind |= self.delegate.as_ref().is_some_and(Fake::is_busy);
                    }
                }
                Effect::StartDelegate(id, _) => self.delegate = Some(Fake::new(id, self.temper, self.now)),
                Effect::TellDelegate(lines) => {
                    for line in lines.lines() {
                        self.is_behind &= !line.starts_with("go");
                        self.delegate.as_mut().unwrap().tell(line, self.now, &mut self.rng);
                    }
                }
                Effect::KillDelegate => {
                    if let Some(delegate) = self.delegate.take() {
                        assert!(delegate.is_dead, "a living delegate was killed");
                        has_died = true;
                        self.deaths += 1;
                    }
                }
                Effect::StartSearch(task) => {
                    assert!(self.built_in.is_none(), "two searches run at once");
                    assert!(has_died || self.may_stand_in(), "passed over at {:?}: {:?}", self.now, self.asked);
                    self.is_behind = true;
                    self.stand_ins += 1;
                    let ends = task.time.map(|time| self.now + time.hard);
                    self.built_in = Some(BuiltIn { mv: task.moves[0], ends });
                }
                Effect::StopSearch => self.built_in.as_mut().unwrap().ends = Some(self.now),
                Effect::StartJob(job) => loaded = Some(Event::Done(job())),
                Effect::LogTo(_) | Effect::Warn(_) | Effect::Exit => {}
            }
        }
        if let Some(event) = loaded {
            self.event(event);
        }
    }

    /// The rule: only for a dead delegate, or for a busy one that the GUI cannot wait for.
    fn may_stand_in(&self) -> bool {
        let Some(delegate) = self.delegate.as_ref().filter(|delegate| !delegate.is_dead) else { return true };
        let Asked { clock, started, stopped } = self.asked.unwrap();
        let is_flag_near = clock.is_some_and(|clock| self.now - started >= clock * 2 / 5);
        let patience = clock.map_or(STOPPING, |clock| STOPPING.min(clock / 4));
        let is_stop_ignored = stopped.is_some_and(|stopped| self.now - stopped >= patience);
        // Its successor has to earn our trust again.
        let has_hung = self.temper == Temper::Mute && self.deaths > 0;
        delegate.is_busy() && (is_flag_near || is_stop_ignored || self.is_behind || has_hung)
    }

    /// Lets time pass until `done`, but for no longer than `limit`.
    fn run(&mut self, limit: Duration, done: impl Fn(&World) -> bool) {
        let end = self.now + limit;
        while !done(self) && self.now < end {
            let output = self.delegate.as_ref().and_then(Fake::next_output);
            let found = self.built_in.as_ref().and_then(|search| search.ends);
            let next = [output, found, self.session.deadline()].into_iter().flatten().fold(end, Instant::min);
            self.now = self.now.max(next);
            if let Some(delegate) = self.delegate.as_mut().filter(|_| output == Some(next)) {
                let event = Event::Delegate(delegate.id, delegate.output(self.now));
                self.event(event);
            } else if let Some(search) = self.built_in.take_if(|_| found == Some(next)) {
                self.event(Event::SearchDone(vec![search.mv]));
            } else {
                self.event(Event::Tick);
            }
        }
    }

    fn idle(&mut self, at_most_millis: u64) {
        let time = self.rng.millis(at_most_millis);
        self.run(time, |_| false);
    }

    /// Commands that may come at any moment.
    fn chatter(&mut self) {
        for _ in 0..self.rng.below(3) {
            match self.rng.below(4) {
                0 => self.send("ucinewgame"),
                1 => self.ping(),
                2 => {
                    let size = self.rng.below(9) + 1;
                    self.send(&format!("setoption name Hash value {size}"));
                }
                _ => self.send("debug off"),
            }
        }
    }

    fn play_move(&mut self) {
        self.chatter();
        if self.rng.one_in(2) {
            self.run(Duration::from_secs(60), |world| world.unanswered_pings == 0);
            assert_eq!(self.unanswered_pings, 0, "no `readyok` within a minute");
        }
        let pause = self.rng.pick(&[1, 1, 100, 20_000]);
        self.idle(pause);

        let choices: Vec<u8> = (0..self.rng.below(4)).map(|_| self.rng.below(256) as u8).collect();
        let mut game: Line = line_of(&choices);
        self.send(&format!("position startpos moves {}", game.uci_moves().join(" ")));
        let limit = self.go();
        self.run(limit, |world| !world.moves.is_empty());
        assert_eq!(self.moves.len(), 1, "one move within {limit:?}: {:?}", self.asked);
        let mv = self.moves.remove(0);
        assert!(game.play_text(&mv.replace("ponder", "")).is_ok(), "{mv} is illegal in {:?}", game.position().board());
    }

    /// Asks for a move in one of the ways that GUIs do, and returns how long it may take from now.
    fn go(&mut self) -> Duration {
        let mut clock = None;
        let limits = match self.rng.below(6) {
            0 => "depth 20".into(),
            1 => format!("movetime {}", self.rng.pick(&MOVE_TIMES)),
            2 => "infinite".into(),
            _ => {
                let millis = self.rng.pick(&CLOCKS);
                clock = Some(if millis == 1 { AT_ONCE } else { Duration::from_millis(millis) });
                format!("wtime {millis} btime {millis}")
            }
        };
        let ponders = limits != "infinite" && self.rng.one_in(4);
        let mut asked = Asked { clock, started: self.now, stopped: None };
        self.asked = Some(asked);
        self.send(&format!("go {}{limits}", if ponders { "ponder " } else { "" }));
        self.chatter();
        if !ponders && limits != "infinite" {
            return clock.unwrap_or(EVENTUALLY);
        }

        self.idle(5000);
        assert!(self.moves.is_empty(), "the move was not held");
        let is_hit = ponders && self.rng.one_in(2);
        asked.started = self.now;
        asked.stopped = if is_hit { None } else { Some(self.now) };
        self.asked = Some(asked);
        self.send(if is_hit { "ponderhit" } else { "stop" });
        let limit = if is_hit { EVENTUALLY } else { STOPPING + Duration::from_millis(1) };
        clock.map_or(limit, |clock| if is_hit { clock } else { clock.min(limit) })
    }
}

#[test]
fn five_thousand_gos_get_a_legal_move_in_time_and_no_healthy_delegate_is_passed_over() {
    let library = tempfile::tempdir().unwrap();
    std::fs::write(library.path().join("Ope"), "e2e4e7e5g1f3b8c6,C44 Knights\n").unwrap();
    let mut deaths = 0;
    for (seed, temper) in (0..SESSIONS).zip(TEMPERS.into_iter().cycle()) {
        println!("seed {seed}, {temper:?}");
        let mut world = World::new(temper, seed);
        // Most moves are then the set-up's, and need the delegate's consent.
        if seed % 2 == 1 {
            world.send(&format!("setoption name Library value {}", library.path().display()));
            world.send("setoption name Opening value knights");
            world.send("setoption name OwnBook value true");
        }
        for _ in 0..GOS_A_SESSION {
            world.play_move();
        }
        world.run(EVENTUALLY, |_| false);
        assert!(world.moves.is_empty(), "a move came twice");
        assert_eq!(world.unanswered_pings, 0);
        assert!(temper != Temper::Prompt || world.stand_ins == 0);
        deaths += world.deaths;
    }
    assert!(deaths > 100, "only {deaths} faults were tried");
}
