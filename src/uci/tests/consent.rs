//! A set-up move without a value is played only if the delegate finds it sound.

use std::time::Duration;

use super::Rig;
use crate::engine::EngineEnd;
use crate::uci::effect::Event;

const CLOCKS: &str = "wtime 60000 btime 60000";

impl Rig {
    /// The set-up wants 2. Nf3, and the delegate has begun its first search.
    fn proposing(go: &str) -> Rig {
        let mut rig = Rig::delegated();
        rig.send("setoption name Opening value knight");
        rig.send("position startpos moves e2e4 a7a6");
        rig.send(go);
        rig
    }

    fn finds(&mut self, centipawns: i32, mv: &str) {
        self.hear(&format!("info depth 10 score cp {centipawns} pv {mv}"));
        self.hear(&format!("bestmove {mv}"));
    }

    fn has_said(&self, words: &str) -> bool {
        self.gui.iter().any(|line| line.contains(words))
    }
}

#[test]
fn a_move_near_the_delegates_best_is_played_as_a_book_move() {
    let mut rig = Rig::proposing(&format!("go {CLOCKS}"));
    rig.finds(70, "d2d4");
    assert_eq!(rig.told[2..], ["position startpos moves e2e4 a7a6 g1f3", "go depth 10 movetime 200"]);
    assert!(!rig.has_said("info string book"));
    rig.finds(-40, "e7e6");
    assert_eq!(rig.moves(), ["g1f3"]);
    assert!(rig.has_said("info string book") && !rig.has_said("depth 10"));
}

#[test]
fn after_a_refusal_the_delegate_moves_in_the_time_that_is_left() {
    let mut rig = Rig::proposing("go movetime 100");
    rig.finds(70, "d2d4");
    rig.now += Duration::from_millis(25);
    rig.finds(70, "e7e6");
    assert_eq!(rig.told[4..], ["position startpos moves e2e4 a7a6", "go movetime 75"]);
    rig.finds(60, "b1c3");
    assert_eq!(rig.moves(), ["b1c3"]);
    assert!(rig.has_said("out of book: the engine refuses the set-up's Nf3") && !rig.has_said("info string book"));
}

#[test]
fn while_pondering_the_verdict_waits_for_the_hit() {
    let mut rig = Rig::proposing(&format!("go ponder {CLOCKS}"));
    rig.finds(70, "g1f3");
    assert!(rig.moves().is_empty() && !rig.has_said("info string book"));
    rig.send("ponderhit");
    assert!(rig.moves() == ["g1f3"] && rig.has_said("info string book"));

    let mut rig = Rig::proposing(&format!("go ponder {CLOCKS}"));
    rig.send("ponderhit");
    rig.finds(70, "d2d4");
    rig.finds(70, "e7e6");
    assert_eq!(rig.told.last(), Some(&format!("go {CLOCKS}")));
    assert!(rig.told.iter().all(|line| !line.contains("ponder")));
}

#[test]
fn a_stopped_search_consents_to_nothing() {
    let mut rig = Rig::proposing(&format!("go {CLOCKS}"));
    rig.finds(70, "d2d4");
    rig.send("stop");
    rig.finds(-70, "e7e6");
    assert_eq!(rig.moves(), ["d2d4"]);
}

#[test]
fn a_delegate_that_crashes_or_hangs_leaves_the_move_to_the_book() {
    let mut rig = Rig::proposing(&format!("go {CLOCKS}"));
    rig.event(Event::Delegate(rig.delegate, Err(EngineEnd::Exited(String::new()))));
    assert!(rig.moves() == ["g1f3"] && rig.has_said("info string book"));

    let mut rig = Rig::proposing("go wtime 1000 btime 1000");
    rig.finds(70, "d2d4");
    assert!(rig.wait(|rig| rig.moves() == ["g1f3"]) < Duration::from_millis(900));
}
