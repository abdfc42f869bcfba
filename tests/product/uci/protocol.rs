//! The UCI loop, and the faults of parsers and GUIs that can reach it.

use crate::sandbox::{Sandbox, best_move};

#[test]
fn piped_input_gets_a_named_and_scored_book_move() {
    let ran = Sandbox::new().pipe("", "position startpos\ngo\n");
    let lines: Vec<Vec<&str>> = ran.out.lines().map(|line| line.split(' ').collect()).collect();
    assert_eq!((ran.status, lines.len(), ran.err.as_str()), (0, 3, ""));
    assert!(lines[0][..3] == ["info", "string", "book:"] && lines[0][3].len() == 3);
    assert_eq!(lines[1][..7], ["info", "depth", "1", "multipv", "1", "score", "cp"]);
    assert_eq!(lines[2], ["bestmove", lines[1][11], "ponder", lines[1][12]]);
}

#[test]
fn the_end_of_input_and_quit_release_any_search() {
    for input in [
        "go infinite\n",
        "go ponder\n",
        "position startpos moves a2a3 a7a5 h2h3 h7h5\ngo depth 99",
        "go infinite\nquit\ngo\n",
    ] {
        let ran = Sandbox::new().pipe("", input);
        assert_eq!((ran.status, ran.out.matches("bestmove").count()), (0, 1), "{input}");
    }
}

#[test]
fn odd_lines_are_read_as_they_were_meant() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    assert!(engine.ask("xboard\nprotover 2\n\u{feff}UCI\r", "uciok").starts_with("id name Tabiya"));
    assert_eq!(engine.ask("register later\nstop\nponderhit\n\njoho\tisready", "readyok"), "readyok\n");
    for (position, mv) in [
        ("startpos moves", "a2a4"),
        ("startpos moves  E2E4\te7e5", "f1a6"),
        ("startpos moves e2e4 0000 d2d4", "d7d5"),
        ("fen 8/P7/8/8/8/8/8/K6k w - -", "a7a8n"),
        ("fen 8/P7/8/8/8/8/8/K6k w - - 0 moves", "a7a8q"),
        ("fen 8/P7/8/8/8/8/7k/K7 w - - 0 10000 moves a7a8Q h2h3", "a8h8"),
        ("fen 8/P7/8/8/8/8/7k/K7 w KQ e6 0 0 moves a7a8=Q h2h3", "a8h8"),
        ("fen r3k2r/8/8/8/8/8/8/R3K2R w HAha - 0 1 moves e1h1", "e8c8"),
        ("fen 4k3/8/8/8/8/8/8/K3R3 b - - 4294967295 4294967295 moves e8d8", "e1h1"),
    ] {
        assert_eq!(best_move(&engine.ask(format!("position {position}\ngo depth 1 searchmoves {mv}"), "bestmove")), mv);
    }
    engine.set("OwnBook", "false");
    for go in [
        "go depth 5 searchmoves 0000",
        "go wtime 100 btime 100 movestogo 300 ",
        "go wtime -5 btime -5 movestogo 0",
        "go btime 100",
        "go depth 0",
        "go nodes 1",
        "go mate 1",
        "go perft 3",
        "go depth 999 movetime 20",
        "go infinite searchmoves\nstop",
    ] {
        let output = engine.ask(format!("position startpos\n{go}"), "bestmove");
        assert!(output.contains("info depth 1 score") && best_move(&output) != "0000", "{go}: {output}");
        assert!(!go.contains("perft") || output.contains("8902"));
    }
}

#[test]
fn a_bad_position_is_reported_and_never_replaced_by_the_last() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    let endless = format!("startpos moves {}", "g1f3 g8f6 f3g1 f6g8 ".repeat(60_000));
    for (position, cause) in [
        ("fen garbage", "FEN"),
        ("fen 88/8/8/8/8/8/8/8 w - - 0 1", "FEN"),
        ("startpos moves e2e4 xx e7e5", "ply 2: `xx`"),
        (&endless, "limit"),
    ] {
        let output = engine.ask(format!("position startpos\nposition {position}\ngo"), "bestmove");
        assert!(output.contains(cause) && output.ends_with("bestmove 0000\n"), "{output}");
    }
    assert!(engine.answer("f2f3 e7e5 g2g4 d8h4").ends_with("score mate 0\nbestmove 0000\n"));
}

#[test]
fn pondering_and_analysis_hold_the_move() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    for (moves, go, release) in [
        ("", "ponder wtime 500 btime 500", "ponderhit"),
        ("", "ponder movetime 50", "stop"),
        ("", "infinite", "stop"),
        ("a2a3 a7a5 h2h3 h7h5", "ponder wtime 500 btime 500", "ponderhit"),
    ] {
        let before = engine.ask(format!("position startpos moves {moves}\ngo {go}\nisready"), "readyok");
        assert!(!before.contains("bestmove") && before.contains("info string") == (go == "infinite"), "{before}");
        let after = engine.ask(release, "bestmove");
        assert_eq!(after.contains("info string"), release == "ponderhit", "{after}");
        assert!(go == "infinite" || after.contains(" pv "), "{after}");
    }
}

#[test]
fn leaving_the_book_is_announced_once_with_the_reason() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    engine.set("bookdepth", "2");
    assert!(engine.answer("e2e4").contains("info string book"));
    assert!(engine.answer("e2e4 e7e5").contains("out of book: BookDepth 2"));
    assert!(!engine.answer("e2e4 e7e5 g1f3 b8c6").contains("out of book"));
}

#[test]
fn a_seed_repeats_and_resending_options_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("lines/Ope", "e2e4,a\nd2d4,b\nc2c4,c\n");
    let games = |resend: bool| {
        let mut engine = sandbox.engine("");
        let mut first_move = |game: usize| {
            if game == 0 || resend {
                assert_eq!((engine.set("Seed", "7") + &engine.set("Library", "lines")).contains("3 lines"), game == 0);
            }
            engine.best("")
        };
        (0..30).map(&mut first_move).collect::<Vec<_>>()
    };
    let first = games(false);
    assert!(first.iter().any(|mv| *mv != first[0]));
    assert_eq!(first, games(true));
}

#[test]
fn bad_options_are_reported_and_play_goes_on() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    assert!(engine.set("BookDepth", "deep").contains("`deep` is not a whole number"));
    assert!(engine.set("Hash", "1").contains("no such option"));
    assert!(engine.ask(b"setoption name BookFile value B\xfccher/x.bin\nisready", "readyok").contains("cher/x.bin"));
    assert!(engine.answer("").contains("info depth 1"));
    for cleared in ["", "<empty>"] {
        engine.set("BookFile", "missing.bin");
        engine.set("BookFile", cleared);
        assert!(engine.answer("").contains("info string book"));
    }
}

#[test]
fn the_log_goes_to_its_file() {
    let sandbox = Sandbox::new();
    let ran = sandbox.pipe("", "setoption name LogFile value my log.txt\ngo\n");
    assert!(sandbox.text("my log.txt").contains(ran.out.lines().last().unwrap()) && ran.err.is_empty());
}

#[test]
fn no_book_plays_into_a_threefold_repetition() {
    let sandbox = Sandbox::new();
    sandbox.write("lines/Clo", "g1f3g8f6f3g1f6g8,dance\n");
    let mut engine = sandbox.engine("--library lines");
    assert!(engine.answer("g1f3 g8f6 f3g1").contains("info string book"));
    assert!(
        engine
            .answer("g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1")
            .contains("out of book: no book move is playable (Ng8: threefold")
    );
}

#[test]
fn an_opening_is_steered_for_by_the_move_orders_of_masters_and_by_no_far_fetched_ones() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    for (opening, moves, replies) in [
        ("KID", "c2c4", ["g8f6", "g7g6"]),
        ("KID", "g1f3 g8f6 g2g3", ["g7g6", "d7d6"]),
        ("London", "d2d4 e7e6", ["g1f3", "c1f4"]),
        ("Najdorf", "e2e4 c7c5 b1c3", ["d7d6", "a7a6"]),
    ] {
        engine.set("Opening", opening);
        let answer = engine.answer(moves);
        let is_steered = replies.iter().any(|reply| answer.contains(&format!("bestmove {reply}")));
        assert!(is_steered && !answer.contains("unreachable"), "{opening}: {answer}");
    }
    engine.set("Opening", "Ruy Lopez");
    assert!(engine.answer("d2d4 d7d5 c2c4 e7e6 b1c3 g8f6 c4d5").contains("unreachable"));
}

#[test]
fn an_opening_is_reached_by_its_usual_order_and_the_book_goes_on() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    engine.set("Seed", "1");
    engine.set("Opening", "Najdorf");
    assert_eq!(engine.count("e2e4", "c7c5"), 200);
    assert!(engine.count("e2e4 c7c5 g1f3", "d7d6") >= 180);
    assert_eq!(engine.count("g1f3 c7c5", "e2e4"), 200, "a transposition leads back");
    // No row goes on from 6.a4, so the answer is the whole book's.
    assert!(engine.answer("e2e4 c7c5 g1f3 d7d6 d2d4 c5d4 f3d4 g8f6 b1c3 a7a6 a2a4").contains("info string book"));
    assert!(engine.answer("d2d4").contains("keeping to its set-up"));
    assert!(!engine.answer("d2d4 d7d5 c2c4").contains("Opening `"), "it is said once a game");
}

#[test]
fn what_is_selected_is_played_for_each_colour() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    engine.set("Opening", "half-open");
    engine.set("OpeningWhite", "Bongcloud");
    engine.set("BookMinShare", "50");
    assert_eq!(engine.best("e2e4 e7e5"), "e1e2");
    assert_eq!(engine.count("e2e4", "e7e5"), 0);
}

#[test]
fn books_are_layered_steered_filtered_and_explained() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "1. e4 e6 2. h4 *\n".repeat(30) + "1. b3 *\n");
    sandbox.ok("build games.pgn -o 'my book.bin' --min-games 1");
    let mut engine = sandbox.engine("");
    assert!(engine.set("BookFile", "my book.bin;library").contains("book my book.bin: 4 entries"));
    assert!(engine.answer("d2d4").contains("info string book"));
    engine.set("BookPolicy", "uniform");
    assert!((50..150).contains(&engine.count("", "b2b3")));
    engine.set("BookMinShare", "5");
    assert_eq!(engine.count("", "e2e4"), 200);
    assert!(
        engine
            .ask("debug on\ngo", "bestmove")
            .lines()
            .any(|line| line.contains("b2b3") && line.contains("under BookMinShare"))
    );
    engine.set("Opening", "Caro-Kann; French");
    assert_eq!(engine.count("e2e4", "e7e6 c7c6"), 200);
    assert_eq!(engine.best("e2e4 e7e6"), "h2h4");
}

#[test]
fn debug_replays_as_the_command_does_and_leaves_the_game_alone() {
    let sandbox = Sandbox::new();
    let commands = ["next 3", "prev", "last", "next", "goto 4", "book", "first", "prev", "list B99", "help"];
    let plain = sandbox.pipe("replay najdorf", commands.join("\n")).out;
    let debug = sandbox
        .pipe(
            "",
            format!(
                "position startpos moves e2e4\ndebug replay najdorf\ndebug {}\ngo searchmoves e7e5",
                commands.join("\ndebug ")
            ),
        )
        .out;
    assert!(debug.starts_with(&plain.lines().map(|line| format!("info string {line}\n")).collect::<String>()));
    assert_eq!(best_move(&debug), "e7e5");
    assert!(
        plain.contains("ply 3/10: 2. Nf3") && plain.contains("end of the line") && plain.contains("start of the line")
    );
    assert!(plain.contains("fen rnbqkb1r/1p2pppp/p2p1n2/8/3NP3/2N5/PPP2PPP/R1BQKB1R w KQkq - 0 6"));
}

#[test]
fn searchmoves_tells_a_bishop_from_the_b_pawn() {
    let sandbox = Sandbox::new();
    let asked = "position fen 4k3/8/2n5/1P6/4B3/8/8/4K3 w - - 0 1\nGO DEPTH 1 SearchMoves Bxc6\n";
    assert!(sandbox.pipe("", asked).out.contains("bestmove e4c6"));
}
