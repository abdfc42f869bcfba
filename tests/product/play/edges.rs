//! What the engine plays and reports at the edges of its books.

use crate::sandbox::{Sandbox, best_move};

#[test]
fn a_go_does_not_wait_for_a_book_that_is_still_loading() {
    let sandbox = Sandbox::new();
    sandbox.write("slow.pgn", "1. h3 h6 2. a3 a6 3. Rh2 Rh7 4. Ra2 Ra7 *\n\n".repeat(150_000));
    let mut engine = sandbox.engine("");
    let hurried =
        engine.ask("setoption name BookFile value slow.pgn\nposition startpos\ngo wtime 40 btime 40", "bestmove");
    assert!(hurried.contains("still loading") && !hurried.contains("info string book"), "{hurried}");
    assert_ne!(best_move(&hurried), "0000");
    assert_eq!(engine.best(""), "h2h3");
}

#[test]
fn a_book_move_without_a_value_gets_a_searched_score() {
    let sandbox = Sandbox::new();
    sandbox.write("gift.pgn", "1. e4 e5 2. Qh5 Nc6 3. Qxf7+ Kxf7 4. a3 *");
    let answer = sandbox.engine("--book gift.pgn").answer("e2e4 e7e5 d1h5 b8c6 h5f7 e8f7");
    let score: i32 = answer.split("score cp ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!(score < -600, "{answer}");
}

#[test]
fn a_board_full_of_queens_takes_few_nodes() {
    let sandbox = Sandbox::new();
    let position = "position fen rnb1kbnr/qqqqqqqq/8/8/8/8/QQQQQQQQ/RNB1KBNR w - - 0 1";
    let answer = sandbox.engine("").ask(format!("{position}\ngo depth 1"), "bestmove");
    let nodes: u64 = answer.split(" nodes ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!(nodes < 500_000, "{answer}");
}

#[test]
fn the_heaviest_move_stays_whatever_its_share() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    engine.set("BookMinShare", "100");
    let answer = engine.answer("");
    assert!(answer.contains("info string book:") && engine.count("", "e2e4") == 200, "{answer}");
}

#[test]
fn the_users_line_comes_before_a_move_that_only_an_engine_chose() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("probe --moves 'a3 a5'")["moves"][0]["source"], "engine");
    sandbox.ok("add Mine --moves 'a3 a5 h3'");
    assert_eq!(sandbox.engine("").count("a2a3 a7a5", "h2h3"), 200);
    for book in ["mine.bin", "mine.tbk"] {
        sandbox.ok(&format!("export --opening '1. a3' -o {book}"));
        assert_eq!(sandbox.engine(&format!("--book {book}")).count("a2a3 a7a5", "h2h3"), 200, "{book}");
    }
}

#[test]
fn strongest_goes_by_hand_weights_and_else_by_the_values_that_it_shows() {
    let sandbox = Sandbox::new();
    sandbox.write("odd.pgn", "1. g4 (1. h4) (1. e4) *");
    sandbox.ok("merge odd.pgn -o odd.bin");
    sandbox.ok("export --opening '1. e4 c5 2. a3' -o valued.tbk");
    sandbox.ok("edit valued.tbk --set h4=90000000");
    for (book, best) in [("odd.bin", "e2e4"), ("odd.pgn", "e2e4"), ("valued.tbk", "h2h4")] {
        let mut engine = sandbox.engine(&format!("--book {book}"));
        engine.set("BookPolicy", "strongest");
        assert_eq!(engine.best(""), best, "{book}");
    }
}

#[test]
fn strongest_keeps_to_the_weights_written_in_a_pgn() {
    let sandbox = Sandbox::new();
    for (book, expected) in [("1. b3 {weight 500} (1. e4 {weight 1}) *", "b2b3"), ("1. b3 (1. e4) *", "e2e4")] {
        sandbox.write("book.pgn", book);
        let mut engine = sandbox.engine("--book book.pgn");
        engine.set("BookPolicy", "strongest");
        assert_eq!(engine.best(""), expected);
    }
}
