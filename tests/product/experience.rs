//! Books that learn from finished games.

use crate::sandbox::Sandbox;

/// White chooses at move 1 and at move 2, and move 3 is forced.
const BOOK: &str =
    "1. e4 {weight 5} (1. d4 {weight 5}) 1... e5 2. f4 {weight 9} (2. Nf3 {weight 1}) 2... exf4 3. Bc4 *";
const LOSS: &str = "[Result \"0-1\"]\n\n1. e4 e5 2. f4 exf4 3. Bc4 Qh4+ 0-1\n\n";

fn with_games(games: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("book.pgn", BOOK);
    sandbox.write("games/match.pgn", games);
    sandbox
}

fn share(sandbox: &Sandbox, moves: &str, san: &str) -> f64 {
    let probe = sandbox.json(&format!("probe --book book.pgn --experience games --moves '{moves}'"));
    probe["moves"].as_array().unwrap().iter().find(|mv| mv["san"] == san).unwrap()["share"].as_f64().unwrap()
}

#[test]
fn the_last_real_choice_is_blamed_and_more_for_each_loss() {
    assert!((0.85..0.9).contains(&share(&with_games(LOSS), "e4 e5", "f4")));
    let sandbox = with_games(&LOSS.repeat(12));
    assert_eq!([share(&sandbox, "e4 e5", "f4"), share(&sandbox, "e4 e5 f4 exf4", "Bc4")], [0.0, 1.0]);
    assert!((0.4..0.5).contains(&share(&sandbox, "", "e4")));
    let table = sandbox.ok("probe --book book.pgn --experience games/match.pgn --moves 'e4 e5'");
    assert!(table.contains("(experience +0 =0 -12, trust 0.00)  (not played: keeps losing"), "{table}");
}

#[test]
fn blame_moves_up_once_every_alternative_has_lost() {
    let other = "[Result \"0-1\"]\n\n1. e4 e5 2. Nf3 0-1\n\n";
    let sandbox = with_games(&(LOSS.repeat(5) + &other.repeat(5)));
    assert_eq!(share(&sandbox, "", "e4"), 0.0);
}

#[test]
fn losses_that_say_nothing_of_the_opening_change_little() {
    for tags in ["[WhiteElo \"1100\"]\n[BlackElo \"2400\"]\n", "[Termination \"abandoned\"]\n"] {
        assert!(share(&with_games(&format!("{tags}{LOSS}").repeat(12)), "e4 e5", "f4") > 0.89);
    }
}

#[test]
fn wins_count_for_a_move() {
    let sandbox = with_games(&"1. d4 1-0\n".repeat(12));
    assert!((0.6..0.7).contains(&share(&sandbox, "", "d4")));
}

#[test]
fn the_engine_learns_between_games_under_every_policy() {
    for policy in ["weighted", "best", "uniform", "strongest"] {
        let sandbox = Sandbox::new();
        let mut engine = sandbox.engine("");
        engine.set("BookPolicy", policy);
        assert!(engine.set("Experience", "later.pgn").contains("0 finished games"));
        let lost = engine.best("e2e4");
        let loss = format!("[Result \"1-0\"]\n\n1. e4 {lost} 2. Ke2 1-0\n\n");
        sandbox.write("later.pgn", loss.repeat(4) + &loss[..loss.len() - 8]);
        assert!(engine.ask("ucinewgame\nisready", "readyok").contains("4 finished games"));
        sandbox.write("later.pgn", loss.repeat(5));
        assert!(engine.ask("ucinewgame\nisready", "readyok").contains("5 finished games"));
        assert_eq!(engine.count("e2e4", &lost), 0, "{policy}");
        assert!(engine.ask("debug on\ngo depth 1", "bestmove").contains("keeps losing"));

        std::fs::rename(sandbox.path("later.pgn"), sandbox.path("earlier.pgn")).unwrap();
        assert!(engine.set("Experience", ".;./earlier.pgn").contains("5 finished games"));
        // A runner that starts its file afresh takes the lesson back.
        sandbox.write("earlier.pgn", "");
        assert!(engine.ask("ucinewgame\nisready", "readyok").contains("0 finished games"));
        assert!(!engine.ask("go depth 1", "bestmove").contains("keeps losing"));
    }
}
