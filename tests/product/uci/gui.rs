//! What a GUI's window gets to show: the dialog, a book move's line, and analysis as an opening explorer.

use tabiya::{Book, Position};

use crate::sandbox::{Sandbox, best_move};

const GAMES: &str = "1. e4 e5 1-0\n\n1. e4 e5 1-0\n\n1. e4 c5 0-1\n\n1. e4 e5 1/2-1/2\n\n1. d4 d5 1-0\n";

fn with_book() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", GAMES);
    sandbox.ok("build games.pgn --min-games 1 -o games.tbk");
    sandbox
}

/// The word after a keyword, in each line that has a `pv`.
fn column<'a>(output: &'a str, keyword: &str) -> Vec<&'a str> {
    let lines = output.lines().filter(|line| line.contains(" pv "));
    lines.filter_map(|line| line.split(' ').skip_while(|&word| word != keyword).nth(1)).collect()
}

#[test]
fn a_book_move_has_a_depth_its_games_and_on_request_their_results() {
    let sandbox = with_book();
    let mut engine = sandbox.engine("--book games.tbk");
    engine.set("BookPolicy", "best");
    let answer = engine.answer("");
    assert!(answer.contains("info depth 1 multipv 1 score cp ") && answer.contains(" nodes 4 pv e2e4 e7e5\n"));
    assert!(!answer.contains("wdl"));
    engine.set("UCI_ShowWDL", "true");
    assert!(engine.answer("").contains(" nodes 4 pv e2e4"));
    assert_eq!(column(&engine.answer(""), "wdl").len(), 1);
}

#[test]
fn wdl_follows_many_games_and_not_one() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "1. e4 e5 1-0\n\n".repeat(500) + "1. d4 d5 1-0\n\n1. g4 d5 1-0\n");
    sandbox.ok("build games.pgn --min-games 1 -o games.tbk");
    let mut engine = sandbox.engine("--book games.tbk");
    engine.set("UCI_ShowWDL", "true");
    let [often, once, bad] = ["e2e4", "d2d4", "g2g4"].map(|mv| {
        let answer = engine.ask(format!("position startpos\ngo searchmoves {mv}"), "bestmove");
        column(&answer, "wdl")[0].parse::<u32>().unwrap()
    });
    assert!(often > 970 && (350..450).contains(&once) && bad < 250, "{often} {once} {bad}");
}

#[test]
fn no_line_that_fills_up_stands_above_the_book_or_hides_a_lost_piece() {
    let sandbox = Sandbox::new();
    sandbox.write("own.pgn", "1. d4 c6 2. Bg5 d6 3. Nf3 *");
    // The book has searched the position after 5... Nxe4, but not the one after 3. e3, where Qa5+ forks.
    for (books, moves, blunder) in [
        ("", "e2e4 e7e5 g1f3 g8f6 f3e5 d7d6 e5f7 e8f7 d2d4", "f6e4"),
        ("--book own.pgn", "d2d4 c7c6 c1g5 d7d6", "e2e3"),
    ] {
        let mut engine = sandbox.engine(books);
        engine.set("MultiPV", "99");
        let answer = engine.answer(moves);
        let scores = Vec::from_iter(column(&answer, "cp").iter().map(|score| score.parse::<i32>().unwrap()));
        assert_eq!(scores.iter().max(), scores.first(), "{answer}");
        let place = column(&answer, "pv").iter().position(|&mv| mv == blunder).unwrap();
        assert!(scores[place] < -80, "{answer}");
    }
}

#[test]
fn analysis_lists_the_books_moves_and_fills_up_with_others() {
    let sandbox = with_book();
    let mut engine = sandbox.engine("--book games.tbk");
    engine.set("MultiPV", "4");
    engine.set("Opening", "1. d4");
    let shown = engine.ask("position startpos\ngo infinite\nisready", "readyok");
    assert_eq!(column(&shown, "multipv"), ["1", "2", "3", "4"].repeat(2));
    assert_eq!(column(&shown, "nodes"), ["4", "1"].repeat(2));
    assert_eq!(column(&shown, "pv")[..2], ["e2e4", "d2d4"]);
    assert_eq!(best_move(&engine.ask("stop", "bestmove")), "e2e4");

    engine.set("MultiPV", "99");
    engine.set("UCI_AnalyseMode", "true");
    let mut moves = Vec::from_iter(column(&engine.answer(""), "pv").into_iter().map(str::to_owned));
    moves.sort();
    moves.dedup();
    assert_eq!(moves.len(), 20);
    assert_eq!(column(&engine.ask("go depth 1 searchmoves d2d4 a2a3", "bestmove"), "pv"), ["d2d4", "a2a3", "d2d4"]);
}

#[test]
fn in_play_the_chosen_move_is_the_first_line_in_book_and_out() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    engine.set("MultiPV", "3");
    for _ in 0..20 {
        let answer = engine.answer("");
        assert_eq!(column(&answer, "pv")[0], best_move(&answer));
    }
    // Black can take a queen, or else a knight.
    let answer = engine.ask("position fen 4k3/pp6/8/2p2p2/1Q4N1/8/8/4K3 b - - 0 1\ngo depth 3", "bestmove");
    assert_eq!(column(&answer, "multipv"), ["1", "2", "3"].repeat(3));
    assert_eq!(column(&answer, "pv")[6..8], ["c5b4", "f5g4"]);
}

#[test]
fn the_dialog_starts_with_what_a_player_needs_and_each_menu_value_is_an_opening() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    let dialog = engine.ask("uci", "uciok");
    let options = Vec::from_iter(dialog.lines().filter_map(|line| line.strip_prefix("option name ")));
    let names = Vec::from_iter(options.iter().filter_map(|option| option.split(' ').next()));
    assert_eq!(names[..5], ["Opening", "OpeningMenu", "Engine", "UCI_LimitStrength", "UCI_Elo"]);
    let book = Book::bundled();
    let mut lines = Vec::new();
    for value in options[1].split(" var ").skip(2) {
        assert!(value.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '-'), "{value}");
        lines.push(book.replay(value).unwrap().moves());
    }
    lines.sort();
    lines.dedup();
    assert_eq!(lines.len(), 64);

    engine.set("OpeningMenu", "Caro-Kann");
    assert_eq!(engine.best("e2e4"), "c7c6");
    engine.set("Opening", "<empty>scandinavian");
    assert_eq!(engine.best("e2e4"), "d7d5");
}

#[test]
fn a_game_that_comes_as_fens_has_its_names_and_stays_in_its_opening() {
    let sandbox = Sandbox::new();
    let mut by_fens = sandbox.engine("");
    let mut by_moves = sandbox.engine("");
    for engine in [&mut by_fens, &mut by_moves] {
        engine.set("Seed", "1");
        engine.set("Opening", "najdorf");
    }
    let mut moves = Vec::new();
    let mut position = Position::default();
    for reply in "e2e4 g1f3 d2d4 f3d4 b1c3 h2h4 h4h5 a2a3".split(' ') {
        position.play(reply).unwrap();
        moves.push(reply.to_owned());
        let answer = by_fens.ask(format!("position fen {}\ngo depth 1", position.fen()), "bestmove");
        if answer.contains("out of book") {
            break;
        }
        assert_eq!(answer, by_moves.answer(&moves.join(" ")));
        moves.push(best_move(&answer));
        position.play(&best_move(&answer)).unwrap();
    }
    assert!(moves.len() > 11, "{moves:?}");
}

#[test]
fn faults_of_set_up_reach_standard_error_once() {
    let sandbox = Sandbox::new();
    let settings = "setoption name BookFile value lost.bin\nsetoption name Engine value ./lost-engine\n";
    let ran = sandbox.pipe("", format!("{settings}{}", "ucinewgame\nisready\n".repeat(3)));
    assert_eq!((ran.err.matches("lost.bin").count(), ran.err.matches("lost-engine").count()), (1, 1), "{}", ran.err);
}

#[test]
fn a_book_too_large_for_memory_is_closed_before_it_is_replaced() {
    let sandbox = with_book();
    sandbox.ok("export -o large.bin");
    sandbox.ok("edit large.bin --set a3=7");
    sandbox.ok("merge large.bin games.tbk --mode sum -o large.bin");
    assert!(sandbox.read("large.bin").len() > 4 << 20 && sandbox.weights("--book large.bin").contains("a3"));
}

#[test]
fn a_small_book_can_be_changed_while_an_engine_plays_from_it() {
    let sandbox = with_book();
    let mut engine = sandbox.engine("--book games.tbk");
    engine.answer("");
    sandbox.ok("edit games.tbk --remove e4");
    engine.ask("ucinewgame\nisready", "readyok");
    assert_eq!(engine.count("", "d2d4"), 200);
}

#[test]
fn an_opening_is_selected_without_isready_before_the_clock_runs() {
    let sandbox = Sandbox::new();
    assert!(sandbox.engine("").ask("setoption name Opening value french", "info string").contains("selects"));
}

#[test]
fn moves_that_are_taken_back_by_fen_are_no_repetition() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    engine.set("Opening", "ruy lopez");
    for (moves, reply) in [("e4 e5", "g1f3"), ("e4 e5 Nf3 Nc6", "f1b5")].repeat(4) {
        let fen = Position::from_moves(moves).unwrap().fen();
        assert_eq!(best_move(&engine.ask(format!("position fen {fen}\ngo depth 1"), "bestmove")), reply);
    }
}
