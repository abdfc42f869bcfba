//! Conversations with a session, on a clock that the test moves.

mod consent;
mod dialects;
mod fake;
mod simulation;
mod waiting;

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use proptest::prelude::*;

use super::Launch;
use super::adapter::split_setting;
use super::adapter::{Command, parse};
use super::effect::{Done, Effect, Event};
use super::session::Session;
use crate::chess::{Line, seeded};
use crate::engine::{EngineEnd, Limits, SearchTask, search};
use crate::files::Piped;

struct Rig {
    session: Session,
    now: Instant,
    delegate: u64,
    gui: Vec<String>,
    told: Vec<String>,
    exited: bool,
    /// It ends only when a test says so.
    study: Option<Done>,
    _library: tempfile::TempDir,
}

impl Rig {
    fn new(engine: Option<&str>) -> Rig {
        let library = tempfile::tempdir().unwrap();
        std::fs::write(library.path().join("Ope"), "e2e4e7e5g1f3,C40 Knight\n").unwrap();
        let launch =
            Launch { library: Some(library.path().into()), engine: engine.map(Into::into), ..Launch::default() };
        let mut rig = Rig {
            session: Session::new(launch),
            now: Instant::now(),
            delegate: 0,
            gui: Vec::new(),
            told: Vec::new(),
            exited: false,
            study: None,
            _library: library,
        };
        rig.event(Event::Tick);
        rig
    }

    /// With a delegate that is ready, in a position out of book.
    fn delegated() -> Rig {
        let mut rig = Rig::new(Some("fish"));
        rig.send("ucinewgame");
        for line in ["option name Hash type spin default 1 min 1 max 9", "uciok", "readyok"] {
            rig.hear(line);
        }
        rig.send("position startpos moves d2d4");
        rig.told.clear();
        rig
    }

    /// Searches run at once, and briefly.
    fn event(&mut self, event: Event) {
        let mut follow_ups = Vec::new();
        for effect in self.session.handle(event, self.now) {
            match effect {
                Effect::Send(line) => self.gui.push(line),
                Effect::StartSearch(task) => follow_ups.push(Event::SearchDone(search(
                    &SearchTask { depth: Some(1), ..*task },
                    &AtomicBool::new(true),
                    |_| {},
                ))),
                Effect::StartDelegate(id, _) => self.delegate = id,
                Effect::TellDelegate(lines) => self.told.extend(lines.lines().map(str::to_owned)),
                Effect::StartJob(job) => match job() {
                    done @ Done::Studied(..) => self.study = Some(done),
                    done => follow_ups.push(Event::Done(done)),
                },
                Effect::Exit => self.exited = true,
                Effect::StopSearch | Effect::KillDelegate | Effect::LogTo(_) | Effect::Warn(_) => {}
            }
        }
        follow_ups.into_iter().for_each(|event| self.event(event));
    }

    fn send(&mut self, line: &str) {
        self.event(Event::Gui(Piped::Whole(line.into())));
    }

    fn hear(&mut self, line: &str) {
        self.event(Event::Delegate(self.delegate, Ok(line.into())));
    }

    fn moves(&self) -> Vec<&str> {
        self.gui.iter().filter_map(|line| line.strip_prefix("bestmove ")).collect()
    }

    /// Lets deadlines pass until `done`, and returns how long that took.
    fn wait(&mut self, done: impl Fn(&Rig) -> bool) -> Duration {
        let started = self.now;
        for _ in 0..1000 {
            if done(self) {
                return self.now - started;
            }
            self.now = self.session.deadline().expect("the session would wait for ever").max(self.now);
            self.event(Event::Tick);
        }
        panic!("deadlines pass and nothing happens");
    }
}

fn limits(line: &str) -> Limits {
    let Command::Go(go) = parse(&Piped::Whole(line.into())) else { panic!("`{line}` is no go") };
    go.limits
}

#[test]
fn every_limit_of_a_go_survives() {
    let millis = |millis| Some(Duration::from_millis(millis));
    let all = limits(
        "go ponder foo wtime 1000.5 btime -3 bar winc 7 movestogo 300 depth 1000 mate 300 nodes 18446744073709551615 movetime 50 infinite ",
    );
    assert_eq!(
        (all.clocks.white.left, all.clocks.black.left, all.clocks.white.increment),
        (millis(1000), millis(0), millis(7))
    );
    assert_eq!(
        (all.moves_to_go, all.depth, all.mate, all.nodes),
        (Some(300), Some(1000), Some(300), Some(999_999_999_999))
    );
    assert_eq!((all.move_time, all.ponder, all.infinite), (millis(50), true, true));
    assert_eq!(limits("go searchmoves e2e4 d2d4 depth 3").depth, Some(3));
    assert_eq!(limits("go wtime 9223372036854775807 movestogo -1").clocks.white.left, millis(999_999_999_999));
    assert_eq!(limits("go depth 3 depth +0000000000000000254").depth, Some(254));
    assert_eq!(limits("go "), Limits::default());
}

#[test]
fn option_names_and_values_may_hold_the_word_value() {
    let declared = |name: &str| ["Pawn Value", "BookFile"].contains(&name);
    for (text, name, value) in [
        ("Pawn Value value 100", "Pawn Value", Some("100")),
        ("Piece Values value 3", "Piece Values", Some("3")),
        ("Knight Value value 3", "Knight Value", Some("3")),
        ("ValueWeight value 1", "ValueWeight", Some("1")),
        ("BookFile value C:\\my  value книга.bin ", "BookFile", Some("C:\\my  value книга.bin")),
        ("BookFile value ", "BookFile", Some("")),
        ("Clear  Hash", "Clear Hash", None),
    ] {
        assert_eq!(split_setting(text, declared), (name.to_owned(), value));
    }
}

#[test]
fn a_hung_delegate_costs_less_than_the_clock() {
    for (go, limit) in [
        ("go wtime 100 btime 100", 95),
        ("go wtime 9 btime 600000", 165_000),
        ("go movetime 200", 2221),
        ("go depth 30", 30_001),
        ("go", 3001),
    ] {
        let mut rig = Rig::delegated();
        rig.send(go);
        assert!(rig.wait(|rig| !rig.moves().is_empty()) < Duration::from_millis(limit), "{go}");
        rig.hear("bestmove d7d5");
        assert_eq!(rig.moves().len(), 1, "the late move is dropped");
    }
}

#[test]
fn a_delegate_that_always_hangs_leaves_time_for_the_game() {
    let mut rig = Rig::delegated();
    let mut clock = Duration::from_secs(120);
    for moves in 1..40 {
        rig.send(&format!("go wtime 1 btime {}", clock.as_millis()));
        clock -= rig.wait(|rig| rig.moves().len() == moves);
        rig.now += Duration::from_secs(100);
        rig.event(Event::Tick);
        rig.hear("uciok");
        rig.hear("readyok");
    }
    assert!(clock > Duration::from_secs(40), "{clock:?}");
}

#[test]
fn engine_options_outlive_an_engine_and_can_be_taken_back() {
    let mut rig = Rig::delegated();
    ["setoption name EngineOptions value Skill=3", "setoption name Engine value other"]
        .into_iter()
        .for_each(|line| rig.send(line));
    let skill = ["option name Skill type spin default 9 min 1 max 9", "uciok", "readyok"];
    skill.into_iter().for_each(|line| rig.hear(line));
    rig.send("setoption name EngineOptions value <empty>");
    skill.into_iter().for_each(|line| rig.hear(line));
    assert_eq!(rig.told, ["uci", "setoption name Skill value 3", "uci"]);
}

#[test]
fn the_delegate_may_not_spend_the_overhead() {
    let mut rig = Rig::delegated();
    rig.send("go wtime 900 btime 34 binc 100");
    assert_eq!(rig.wait(|rig| rig.told.contains(&"stop".into())), Duration::from_millis(4));
}

#[test]
fn a_silent_delegate_that_answers_pings_may_think_on() {
    let mut rig = Rig::delegated();
    rig.send("go depth 40");
    for pings in 1..10 {
        rig.wait(|rig| rig.told.iter().filter(|line| *line == "isready").count() == pings);
        rig.hear("readyok");
    }
    rig.hear("bestmove g8f6 ponder (none)");
    assert_eq!(rig.moves(), ["g8f6"]);
    assert!(!rig.gui.contains(&"readyok".to_owned()));
}

#[test]
fn options_wait_until_the_delegate_is_idle_and_are_sent_once() {
    let mut rig = Rig::delegated();
    ["go infinite", "setoption name hash value 8", "isready", "stop"].into_iter().for_each(|line| rig.send(line));
    assert_eq!(rig.told, ["position startpos moves d2d4", "go infinite", "stop"]);
    assert_eq!(rig.gui.last().unwrap(), "readyok");
    ["bestmove d7d5", "readyok"].into_iter().for_each(|line| rig.hear(line));
    rig.send("setoption name Hash value 8");
    assert_eq!(rig.told[3..], ["setoption name Hash value 8"]);
}

#[test]
fn an_early_move_from_a_pondering_delegate_is_held() {
    let mut rig = Rig::delegated();
    rig.send("go ponder wtime 1000 btime 1000");
    rig.hear("bestmove d7d5 ponder c2c4");
    assert!(rig.moves().is_empty() && rig.session.deadline().is_none());
    rig.send("ponderhit");
    assert_eq!(rig.moves(), ["d7d5 ponder c2c4"]);
}

const POSITIONS: [&str; 5] = ["", "e2e4", "e2e4 e7e5 g1f3", "f2f3 e7e5 g2g4 d8h4", "e2e4 e2e4"];

fn gui_line() -> impl Strategy<Value = String> {
    prop_oneof![
        3 => prop::sample::select(&POSITIONS[..]).prop_map(|moves| format!("position startpos moves {moves}")),
        6 => "go( (ponder|infinite|searchmoves|e2e4|a7a6|0000|wtime|btime|winc|movestogo|depth|nodes|mate|movetime|x)( -?[0-3](\\.5|[0-9]{0,22}x?))?){0,4} ?",
        4 => "stop|ponderhit|isready|uci|debug (on|off|next|replay knight|book|list)|register later|xboard",
        2 => "setoption name (OwnBook|BookDepth|BookPolicy|Opening|Seed|MoveOverhead|UCI_AnalyseMode|Hash|EngineOptions) value (true|false|best|[0-9]{1,3}|[^ \t]{0,5})",
        1 => "[^a-zA-Z]{0,12}",
    ]
}

fn delegate_line() -> impl Strategy<Value = String> {
    "uciok|readyok|bestmove (e2e4|e7e5|\\(none\\)|)|info depth 1 score cp 3|junk|"
}

proptest! {
    #![proptest_config(seeded(1500))]
    #[test]
    fn each_go_gets_one_legal_move(has_delegate: bool, turns in prop::collection::vec((gui_line(), delegate_line(), 0u64..4000), 0..30)) {
        let mut rig = Rig::new(has_delegate.then_some("fish"));
        let mut game = Line::read("");
        let mut asked = Vec::new();
        for (line, reply, millis) in turns {
            game = line.strip_prefix("position startpos moves").map_or(game, Line::read);
            asked.extend(line.starts_with("go").then(|| game.clone()));
            rig.send(&line);
            rig.now += Duration::from_millis(millis / 3 * (millis % 3));
            rig.event(Event::Delegate(rig.delegate, if reply.is_empty() { Err(EngineEnd::Exited(String::new())) } else { Ok(reply) }));
        }
        rig.event(Event::EndOfInput);
        rig.wait(|rig| rig.exited);
        prop_assert_eq!(rig.moves().len(), asked.len());
        for (answer, game) in rig.moves().into_iter().zip(asked) {
            match game.ok().filter(|game| !game.is_over()) {
                Some(mut game) => prop_assert!(game.play_text(&answer.replace("ponder", "")).is_ok(), "{answer}"),
                None => prop_assert_eq!(answer, "0000"),
            }
        }
        prop_assert!(rig.gui.iter().all(|line| !line.contains(char::is_control)));
    }

    #[test]
    fn no_line_makes_the_adapter_panic(line in "(go|position|setoption|debug|register|.{0,3})([ \t]{0,2}(on|\r|go|name|value|fen|startpos|moves|depth|wtime|mate|8/8/8/8/8/8/8/K6k|w|-|a1a2|0000|[0-9]{1,25}|.{0,3})){0,12}") {
        let command = parse(&Piped::Whole(line.clone()));
        prop_assert!(!line.starts_with("go ") || matches!(command, Command::Go(_)));
    }
}

#[test]
fn a_new_opponent_holds_up_readyok_and_never_a_clock() {
    let mut rig = Rig::new(None);
    rig.send("setoption name BookPolicy value practical");
    rig.send("setoption name UCI_Opponent value none 1500 human Anna");
    rig.send("go wtime 60000 btime 60000");
    assert_eq!(rig.moves(), ["e2e4 ponder e7e5"]);
    rig.send("isready");
    assert!(!rig.gui.contains(&"readyok".into()));
    let study = rig.study.take().unwrap();
    rig.event(Event::Done(study));
    assert!(rig.gui.contains(&"readyok".into()));
    rig.send("ucinewgame");
    rig.send("isready");
    assert!(rig.study.is_none());
}
