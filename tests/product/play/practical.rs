//! Playing for the opponent's mistakes, and books that play as a policy does.

use serde_json::Value;
use tabiya::{Book, Player, Policy, Position};

use crate::sandbox::Sandbox;

const TWO_KNIGHTS: &str = "e2e4 e7e5 g1f3 b8c6 f1c4 g8f6";

/// A book of three first moves, of which 1. d4 is sound and 1. g4 is not, and an opponent who errs against both.
fn with_books(errors: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    let lines = [
        "1. e4 {[%eval 0.30,30]} e5 {[%eval 0.30,30]} 1-0",
        "1. d4 {[%eval 0.10,30]} d5 {[%eval 0.10,30]} 1-0",
        "1. d4 g5 {[%eval 2.00,30]} 1-0",
        "1. g4 {[%eval -0.50,30]} d5 {[%eval -0.50,30]} 1-0",
        "1. g4 f5 {[%eval 9.00,30]} 1-0",
    ];
    sandbox.write("lines.pgn", lines.join("\n\n"));
    sandbox.ok("build lines.pgn --min-games 1 -o ours.tbk");
    sandbox.ok("grow ours.tbk --evals lines.pgn");
    let games = "1. e4 e5 0-1\n\n".repeat(40) + &"1. d4 g5 1-0\n\n".repeat(errors) + &"1. g4 f5 1-0\n\n".repeat(40);
    sandbox.write("games.pgn", games);
    sandbox.ok("build games.pgn --min-games 1 --color black -o anna.tbk");
    sandbox
}

fn best(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.json(&format!("probe {arguments}"))["moves"][0].clone()
}

#[test]
fn it_plays_the_sound_move_that_the_opponent_answers_worst() {
    let sandbox = with_books(40);
    assert_eq!(best(&sandbox, "--book ours.tbk --policy practical")["san"], "e4");
    let found = best(&sandbox, "--book ours.tbk --policy practical --against anna.tbk");
    assert!(found["san"] == "d4" && found["share"] == 1.0, "{found}");
    assert!(found["mistake"]["line"][1] == "g7g5" && found["mistake"]["share"] == 1.0, "{found}");
    // Between the expected scores of +0.10 and +2.00, by lichess's curve.
    assert!((0.6..0.676).contains(&found["chance"].as_f64().unwrap()), "{found}");

    let ours = Book::open(sandbox.path("ours.tbk")).unwrap();
    let player = Player::new(&ours).against(&Book::open(sandbox.path("anna.tbk")).unwrap()).unwrap();
    assert_eq!(player.policy(Policy::Practical).pick(&Position::default()).unwrap().san, "d4");
}

#[test]
fn it_does_not_chase_a_game_or_two() {
    assert_eq!(best(&with_books(2), "--book ours.tbk --against anna.tbk")["san"], "e4");
}

#[test]
fn a_named_line_is_no_evidence_of_what_an_opponent_plays() {
    // Masters have no game after 4. Nge2, whose only row goes on with the mistake 4... b5.
    let found = best(&Sandbox::new(), "--moves 'e4 e5 Nc3 Nf6 Bc4 Bc5' --against library");
    assert_ne!(found["san"], "Nge2", "{found}");
    // None of their games falls into the Mortimer Trap.
    assert_ne!(best(&Sandbox::new(), "--moves 'e4 e5 Nf3 Nc6 Bb5 Nf6 d3' --against library")["san"], "Ne7");
}

#[test]
fn it_plans_within_the_opening_and_gives_up_a_trap_that_loses() {
    let sandbox = Sandbox::new();
    let found = best(&sandbox, "--moves 'e4 e5' --against club:1500 --opening 'ruy lopez'");
    assert!(found["san"] == "Nf3" && found["mistake"]["line"][2] != "f1c4", "{found}");
    let lost = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Nf6 4. Ng5 d5 5. exd5 Na5 0-1\n\n";
    sandbox.write("lost.pgn", lost);
    let chance = |flags: &str| best(&sandbox, &format!("--moves '{TWO_KNIGHTS}' --against club:1500 {flags}"));
    let before = chance("");
    let after = chance("--experience lost.pgn");
    assert!(after["chance"].as_f64().unwrap() < before["chance"].as_f64().unwrap() - 0.002, "{before} {after}");
    sandbox.fails("export --policy strongest -o rows/", 2, "cannot keep --policy");
}

#[test]
fn the_engine_follows_its_opponent_and_the_other_options() {
    let sandbox = with_books(40);
    let mut engine = sandbox.engine("");
    engine.set("BookPolicy", "strongest");
    let strongest = engine.best(TWO_KNIGHTS);
    engine.set("BookPolicy", "practical");
    assert_eq!(engine.best(TWO_KNIGHTS), strongest);
    engine.set("UCI_Opponent", "none 1300 human Anna");
    assert_eq!(engine.count(TWO_KNIGHTS, "f3g5"), 200);
    engine.set("BookTolerance", "300");
    assert!(engine.count(TWO_KNIGHTS, "f3g5") < 200);
    engine.set("BookTolerance", "0");
    engine.set("UCI_Opponent", "BOT 1300 computer Anna");
    assert_ne!(engine.best(TWO_KNIGHTS), "f3g5");
    engine.set("OpponentBook", "club:1300");
    assert_eq!(engine.best(TWO_KNIGHTS), "f3g5");
    engine.set("Opening", "london");
    assert_eq!(engine.best("d2d4 d7d5 g1f3 g8f6"), "c1f4");
    assert!(engine.set("OpponentBook", "missing.tbk").contains("opponent ignored: "));
    assert!(engine.answer("").contains("book"));
}

#[test]
fn a_script_gets_the_practical_move_without_waiting_itself() {
    let script = "setoption name BookPolicy value practical\nsetoption name OpponentBook value anna.tbk\ngo depth 1\n";
    assert!(with_books(40).pipe("--book ours.tbk", script).out.contains("bestmove d2d4"));
}

#[test]
fn probe_names_the_mistake_that_a_move_plays_for() {
    let table = Sandbox::new().ok(&format!("probe --policy practical --against club:1500 --moves '{TWO_KNIGHTS}'"));
    let rows = Vec::from_iter(table.lines().skip(2));
    assert!(rows[0].ends_with("chance") && rows[1].starts_with("Ng5"), "{table}");
    assert!(rows[2].contains("plays for 4... d5 5. exd5 Nxd5?"), "{table}");
}

#[test]
fn an_exported_book_has_its_size_and_plays_as_the_policy_does() {
    let sandbox = Sandbox::new();
    let club = Book::open("club:1500").unwrap();
    let strongest = Player::new(&Book::bundled()).policy(Policy::Strongest);
    let practical = strongest.clone().policy(Policy::Practical).against(&club).unwrap();
    for (flags, player) in [("strongest", strongest), ("practical --against club:1500", practical)] {
        sandbox.ok(&format!("export --positions 300 --policy {flags} -o small.bin"));
        assert!(sandbox.ok("check small.bin").contains("300 positions; 300 can be reached"));
        let small = Book::open(sandbox.path("small.bin")).unwrap();
        let moves = |moves: Vec<tabiya::BookMove>| Vec::from_iter(moves.into_iter().map(|mv| mv.uci));
        let mut opponent = Player::new(&club).seed(1);
        let mut book_moves = 0;
        for game in 0..40 {
            let mut position = Position::default();
            for ply in 0.. {
                let mut next = Vec::from_iter(opponent.pick(&position).map(|mv| mv.uci));
                if ply % 2 == game % 2 {
                    next = moves(small.moves(&position));
                    assert!(next.is_empty() || next == moves(player.moves(&position)), "{}", position.fen());
                    book_moves += next.len().min(1);
                }
                let Some(mv) = next.first() else { break };
                position.play(mv).unwrap();
            }
        }
        assert!(book_moves > 100, "{book_moves}");
    }
}

#[test]
fn an_export_keeps_to_a_side_a_depth_and_what_was_learnt() {
    let sandbox = Sandbox::new();
    sandbox.ok("export --color black --max-ply 4 -o black.bin");
    let weights = |moves: &str| sandbox.weights(&format!("--book black.bin --moves '{moves}'"));
    assert!(weights("").is_empty() && weights("e4 e5").is_empty() && weights("e4 e5 Nf3 Nc6 Bb5").is_empty());
    assert!(weights("e4 e5 Nf3").starts_with("Nc6") && !weights("e4 e5 Qh5").is_empty());

    sandbox.write("lost.pgn", "[White \"A\"]\n[Black \"A\"]\n\n1. c4 0-1\n\n".repeat(30));
    let share = |book: &str| {
        let moves = Book::open(sandbox.path(book)).unwrap().moves(&Position::default());
        moves.iter().filter(|mv| mv.san == "c4").map(|mv| mv.share).sum::<f64>()
    };
    sandbox.ok("export --max-ply 1 -o plain.bin");
    sandbox.ok("export --max-ply 1 --experience lost.pgn -o learnt.bin");
    assert!(share("learnt.bin") < share("plain.bin") / 2.0);
    sandbox.fails("export --experience lost.pgn -o lost.pgn", 2, "also an input");
}
