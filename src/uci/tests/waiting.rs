//! When the delegate is waited for, and when the built-in search moves in its place.

use std::time::Duration;

use super::Rig;
use crate::uci::effect::Event;

fn millis(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

impl Rig {
    /// Lets `time` pass, with every deadline on the way.
    fn pass(&mut self, time: Duration) {
        let end = self.now + time;
        while self.now < end {
            self.now = self.session.deadline().map_or(end, |deadline| deadline.clamp(self.now, end));
            self.event(Event::Tick);
        }
    }

    fn was_told(&self, line: &str) -> bool {
        self.told.iter().any(|told| told == line)
    }

    /// With a delegate that is loading, in a position out of book.
    fn loading() -> Rig {
        let mut rig = Rig::new(Some("fish"));
        rig.hear("uciok");
        rig.send("ucinewgame");
        rig.send("position startpos moves d2d4");
        rig
    }
}

#[test]
fn the_delegate_loads_once_after_its_options_and_readyok_waits_for_it() {
    let mut rig = Rig::new(Some("fish"));
    rig.hear("option name Weights type string default");
    rig.hear("uciok");
    for line in ["uci", "setoption name Weights value big", "ucinewgame", "isready"] {
        rig.send(line);
    }
    rig.pass(millis(40_000));
    assert_eq!(rig.told, ["uci", "setoption name Weights value big", "ucinewgame", "isready"]);
    assert!(!rig.gui.iter().any(|line| line == "readyok"));
    rig.hear("readyok");
    assert_eq!(rig.gui.last().unwrap(), "readyok");
}

#[test]
fn without_a_clock_a_loading_delegate_is_waited_for() {
    for go in ["go depth 5", "go movetime 100", "go"] {
        let mut rig = Rig::loading();
        rig.send(go);
        rig.pass(millis(40_000));
        rig.hear("readyok");
        rig.pass(millis(90));
        assert_eq!(rig.told.last().unwrap(), go);
        rig.hear("bestmove a7a6");
        assert_eq!(rig.moves(), ["a7a6"]);
    }
}

#[test]
fn the_wait_comes_off_the_clock_that_the_delegate_sees() {
    let mut rig = Rig::loading();
    rig.send("go wtime 20000 btime 20000 binc 5");
    rig.pass(millis(12_000));
    rig.hear("readyok");
    assert_eq!(rig.told.last().unwrap(), "go wtime 20000 btime 8000 binc 5");
}

#[test]
fn a_held_readyok_never_delays_a_go_on_the_clock() {
    let mut rig = Rig::loading();
    rig.send("isready");
    rig.send("go wtime 1000 btime 1000");
    assert!(rig.wait(|rig| !rig.moves().is_empty()) < millis(900));
}

#[test]
fn a_slow_first_search_is_played() {
    let mut rig = Rig::delegated();
    rig.send("go movetime 1000");
    rig.pass(millis(2500));
    rig.hear("bestmove a7a6");
    assert_eq!(rig.moves(), ["a7a6"]);
}

#[test]
fn a_clock_of_one_millisecond_is_the_delegates_to_play() {
    let mut rig = Rig::delegated();
    rig.send("go wtime 60000 btime 1");
    rig.pass(millis(100));
    assert_eq!(rig.told.last().unwrap(), "go wtime 60000 btime 1");
    rig.hear("bestmove a7a6");
    assert_eq!(rig.moves(), ["a7a6"]);
}

#[test]
fn a_clock_that_has_run_out_is_still_a_limit_for_the_delegate() {
    let mut rig = Rig::delegated();
    rig.send("go btime -20 wtime 0 winc 0 binc 0");
    assert_eq!(rig.told.last().unwrap(), "go wtime 1 btime 1 winc 0 binc 0");
}

#[test]
fn on_a_short_clock_the_delegate_has_time_to_obey_stop() {
    let mut rig = Rig::delegated();
    rig.send("go wtime 100 btime 100");
    rig.wait(|rig| rig.was_told("stop"));
    rig.pass(millis(24));
    rig.hear("bestmove a7a6");
    assert_eq!(rig.moves(), ["a7a6"]);
}

#[test]
fn one_late_answer_costs_only_that_move() {
    let mut rig = Rig::delegated();
    rig.send("go wtime 100 btime 100");
    rig.wait(|rig| rig.moves().len() == 1);
    rig.send("go movetime 50");
    assert!(rig.wait(|rig| rig.moves().len() == 2) <= millis(50));
    rig.pass(millis(5000));
    rig.hear("bestmove a7a6");
    assert!(!rig.was_told("uci"), "it was restarted");

    rig.told.clear();
    rig.send("go wtime 10030 btime 10030");
    assert_eq!(rig.wait(|rig| rig.was_told("stop")), millis(8000));
}

#[test]
fn an_engine_that_talks_is_not_dead() {
    let mut rig = Rig::delegated();
    rig.send("go depth 40");
    for _ in 0..2000 {
        rig.pass(millis(1000));
        rig.hear("info nodes 5");
        rig.hear("some debugging output");
    }
    assert_eq!(rig.told, ["position startpos moves d2d4", "go depth 40"]);
}
