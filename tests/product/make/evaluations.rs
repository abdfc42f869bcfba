//! `grow --evals`: each source's signs and sizes, and what is kept.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";
const AFTER_E4: &str = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -";
const AFTER_D4: &str = "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq -";
const AFTER_H4: &str = "rnbqkbnr/pppppppp/8/8/7P/8/PPPPPPP1/RNBQKBNR b KQkq -";

fn with_book(games: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", games);
    sandbox.ok("build games.pgn --min-games 1 -o book.tbk");
    sandbox
}

fn take(sandbox: &Sandbox, name: &str, content: &str) -> String {
    sandbox.write(name, content);
    let ran = sandbox.run(&format!("grow book.tbk --evals {name}"));
    assert_eq!(ran.status, 0, "{ran:?}");
    ran.err
}

fn search(sandbox: &Sandbox, moves: &str) -> Value {
    sandbox.json(&format!("probe --book book.tbk --moves '{moves}'"))["search"].clone()
}

fn entry(sandbox: &Sandbox, moves: &str, san: &str) -> Value {
    let probe = sandbox.json(&format!("probe --book book.tbk --moves '{moves}'"));
    probe["moves"].as_array().unwrap().iter().find(|mv| mv["san"] == san).cloned().unwrap_or_default()
}

fn dump_line(fen: &str, cp: i32, line: &str, knodes: u64) -> String {
    json!({"fen": fen, "evals": [{"pvs": [{"cp": cp, "line": line}], "knodes": knodes, "depth": 30}]}).to_string()
        + "\n"
}

#[test]
fn every_source_says_that_white_is_better_in_its_own_way() {
    let sources = [
        ("dump.jsonl", dump_line(AFTER_E4, 31, "c7c5 g1f3", 2000), "lichess.org", 2_000_000),
        ("cdb.epd", format!("{AFTER_E4} ; cdb eval: -31, ply: 1; PV: c7c5 g1f3;"), "chessdb.cn", 1_000_000),
        ("moves.epd", format!("{AFTER_E4} moves c7c5; cdb eval: -31; PV: c7c5;"), "chessdb.cn", 1_000_000),
        ("sized.epd", format!("{AFTER_E4} bm c5; ce -31; acd 26; acn 123456;"), "sized.epd", 123_456),
        ("large.epd", format!("{AFTER_E4} bm c5; ce -31; acn 3,000,000;"), "large.epd", 3_000_000),
        ("game.pgn", "[Site \"https://lichess.org/abcd\"]\n1. e4 {[%eval 0.31]} *".into(), "game.pgn", 300_000),
        (
            "live.pgn",
            "[GameURL \"https://lichess.org/broadcast/a\"]\n1. e4 {[%eval 0.31]} *".into(),
            "live.pgn",
            5_000_000,
        ),
        ("comma.pgn", "1. e4 {[%eval 0,31/18]} *".into(), "comma.pgn", 200_000),
        ("slash.pgn", "1. e4 {[%eval +0.31/18] [%emt 0:00:02]} *".into(), "slash.pgn", 200_000),
        ("wrapped.pgn", "1. e4 {[%eval\n31,18]} *".into(), "wrapped.pgn", 200_000),
        ("scid.pgn", "1. e4 { Fish 2: 18:+0.31 } *".into(), "scid.pgn", 200_000),
        ("profile.pgn", "{[%evp 0,2,32767,31,32767]} 1. e4 c5 *".into(), "profile.pgn", 20_000),
        ("lead.pgn", "1. e4 c5 ({[%eval 0.31]} 1... e5) *".into(), "lead.pgn", 20_000),
        ("bot.pgn", "[Black \"Bot\"]\n1. e4 c5 (1... c5 2. Nf3 d6 {[%eval 0.31,18]}) *".into(), "Bot", 200_000),
        ("ccrl.pgn", "[Black \"Fish\"]\n1. e4 c5 {(e5) -0.31/14 9s} *".into(), "Fish", 50_000),
        ("arena.pgn", "[Black \"Fish\"]\n1. e4 c5 {(c7-c5 Ng1-f3) -0.31/14 3} *".into(), "Fish", 50_000),
        ("banksia.pgn", "[Black \"Fish\"]\n1. e4 c5 {-0.31/14 900 7777} *".into(), "Fish", 7777),
        ("bench.pgn", "[Black \"Fish\"]\n1. e4 c5 {-0.31 14/20 900 7777} *".into(), "Fish", 7777),
        ("tcec.pgn", "[Black \"Fish\"]\n1. e4 c5 {d=14, sd=20, n=7777, ev=-0.31, wv=0.31,} *".into(), "Fish", 7777),
        ("bare.epd", format!("{AFTER_E4} hmvc 0; fmvn 1; ce -31;"), "bare.epd", 20_000),
        ("site.pgn", "1. e4 { [%eval 0.31] [%clk 0:03:00] } 1... c5 *".into(), "site.pgn", 20_000),
        ("side.pgn", "1. d4 (1. e4 {[%eval 31,18]}) *".into(), "side.pgn", 200_000),
        ("cute.pgn", "[Black \"Fish\"]\n1. e4 {book} c5 {-0.31/14 0.43s} *".into(), "Fish", 50_000),
        ("fast.pgn", "[Black \"Fish\"]\n1. e4 {+9.00/1 0s} c5 {-0.31/14 0.430s, n=7777, sd=9} *".into(), "Fish", 7777),
    ];
    for (name, content, source, nodes) in sources {
        let sandbox = with_book("1. e4 1-0\n");
        let summary = take(&sandbox, name, &content);
        assert!(summary.contains("1 evaluation taken") && summary.contains("100% of likely play"), "{summary}");
        assert_eq!(search(&sandbox, "e4"), json!({"source": source, "nodes": nodes, "eval": -31, "mate": null}));
        assert_eq!(entry(&sandbox, "", "e4")["eval"], 31, "{name}");
    }
}

#[test]
fn every_source_counts_a_mate_in_moves() {
    let fen = "rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq -";
    let dump = json!({"fen": fen, "evals": [{"pvs": [{"mate": -1, "line": "d8h4"}], "knodes": 1, "depth": 245}]});
    for content in [
        dump.to_string(),
        format!("{fen} ; cdb eval: M1;"),
        format!("{fen} bm Qh4#; ce 32766;"),
        "1. f3 e5 2. g4 {[%eval #-1]} *".into(),
        "1. f3 e5 2. g4 Qh4# {+M1/245 0.01s, Black mates} 0-1".into(),
    ] {
        let sandbox = with_book("1. f3 e5 2. g4 0-1\n");
        take(&sandbox, "source", &content);
        assert_eq!(entry(&sandbox, "f3 e5", "g4")["mate"], -1, "{content}");
    }
}

#[test]
fn the_deepest_analysis_counts_and_its_other_lines_value_the_books_moves() {
    let sandbox = with_book("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. d3 1-0\n");
    let evals = json!([
        {"pvs": [{"cp": 90, "line": "b2b4"}, {"cp": 12, "line": "d2d3"}, {"cp": 5, "line": "h2h3"}], "knodes": 9000, "depth": 20},
        {"pvs": [{"cp": 20, "line": "e1h1 g8f6"}], "knodes": 5000, "depth": 40},
    ]);
    let fen = "r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq -";
    take(&sandbox, "dump", &json!({"fen": fen, "evals": evals}).to_string());
    let italian = "e4 e5 Nf3 Nc6 Bc4 Bc5";
    assert_eq!([&search(&sandbox, italian)["eval"], &search(&sandbox, italian)["nodes"]], [20, 5_000_000]);
    assert_eq!(entry(&sandbox, italian, "d3")["eval"], 12);
    assert_eq!(entry(&sandbox, "e4 e5 Nf3 Nc6 Bc4", "Bc5")["eval"], -20);
}

#[test]
fn only_deeper_evaluations_of_the_books_positions_are_taken() {
    let sandbox = with_book("1. e4 1-0\n1. d4 1-0\n");
    let first = take(&sandbox, "a", &(dump_line(AFTER_E4, 31, "c7c5", 500) + &dump_line(AFTER_H4, -40, "e7e5", 500)));
    assert!(first.contains("1 evaluation taken, of 2 read: 1 of other") && first.contains("50% of likely"), "{first}");
    assert!(search(&sandbox, "h4").is_null());
    let before = sandbox.read("book.tbk");
    assert!(take(&sandbox, "b.epd", &format!("{AFTER_E4} bm c5; ce 99; acd 9;")).contains("0 evaluations taken"));
    assert!(take(&sandbox, "drawn.epd", &format!("{AFTER_E4} ; cdb eval: 0;")).contains("0 evaluations taken"));
    assert_eq!(sandbox.read("book.tbk"), before);
    take(&sandbox, "c.epd", &format!("{AFTER_E4} bm c5; ce -25; acn 600000;"));
    assert_eq!(entry(&sandbox, "", "e4")["eval"], 25);
}

#[test]
fn a_short_search_does_not_ban_the_move_that_a_long_one_does() {
    for (knodes, is_played) in [(1, true), (800, false)] {
        let sandbox = with_book("1. e4 1-0\n1. d4 1-0\n");
        take(&sandbox, "dump", &(dump_line(AFTER_E4, 70, "c7c5", knodes) + &dump_line(AFTER_D4, -70, "d7d5", knodes)));
        assert_eq!(entry(&sandbox, "", "d4")["playable"], is_played);
    }
}

#[test]
fn the_library_another_book_and_our_own_suite_are_sources() {
    let sandbox = with_book("1. e4 e5 2. Nf3 Nc6 1-0\n1. e4 e5 2. Nf3 f6 0-1\n");
    let fresh = sandbox.read("book.tbk");
    sandbox.ok("grow book.tbk --evals library");
    assert_eq!(entry(&sandbox, "e4 e5 Nf3", "f6")["playable"], false);
    assert_eq!(search(&sandbox, "e4"), sandbox.json("probe --moves e4")["search"]);
    let grown = sandbox.read("book.tbk");
    sandbox.write("grown.tbk", &grown);
    sandbox.ok("suite --book grown.tbk --count 1 --plies 4 --with-eval -o suite.epd");
    sandbox.write("book.tbk", &fresh);
    sandbox.ok("grow book.tbk --evals grown.tbk");
    assert_eq!(sandbox.read("book.tbk"), grown);
    sandbox.write("book.tbk", &fresh);
    sandbox.ok("grow book.tbk --evals suite.epd");
    assert_eq!(search(&sandbox, "e4 e5 Nf3 Nc6")["source"], "suite.epd");
}

#[test]
fn a_faulty_line_is_named_and_a_useless_source_changes_nothing() {
    let sandbox = with_book("1. e4 1-0\n1. d4 1-0\n");
    let before = sandbox.read("book.tbk");
    sandbox.write("good", dump_line(AFTER_E4, 31, "c7c5", 500));
    sandbox.ok("build games.pgn --min-games 1 -o plain.bin");
    sandbox.fails("grow book.tbk --evals games.pgn plain.bin", 65, "games.pgn: it holds no evaluation");
    sandbox.fails("grow book.tbk --evals plain.bin", 65, "a Polyglot book without evaluations");
    sandbox.fails("grow book.tbk --evals good missing.epd", 66, "missing.epd");
    sandbox.fails("grow book.tbk", 2, "--engine");
    assert_eq!(sandbox.read("book.tbk"), before);
    let summary = take(&sandbox, "dump", &(dump_line(AFTER_E4, 31, "e2e4", 5) + &dump_line(AFTER_D4, 9, "d7d5", 5)));
    assert!(summary.contains("dump: line 1: ") && summary.contains("1 evaluation taken"), "{summary}");
    let summary = take(&sandbox, "comma.epd", &format!("{AFTER_E4} ce 0,35;\n{AFTER_D4} ce 5;"));
    assert!(summary.contains("line 1: `ce 0,35` is not a whole number"), "{summary}");
    sandbox.fails("grow book.tbk --evals games.pgn good plain.bin", 0, "games.pgn: it holds no evaluation");
    assert_eq!(search(&sandbox, "e4")["eval"], -31);
}

#[test]
fn build_says_when_its_games_hold_evaluations() {
    let sandbox = Sandbox::new();
    let games =
        "1. e4 {[%eval 0.3]} 1-0\n1. d4 {+0.20/12 1.5s} 1-0\n1. c4 {played on 12/03 1999, for 1/2 a point} 1-0\n";
    let note = sandbox.pipe("build - --min-games 1 -o book.tbk", games).err;
    assert!(note.contains("2 games hold evaluations; `tabiya grow"), "{note}");
    assert!(!sandbox.pipe("build - --min-games 1 -o book.tbk", "1. e4 1-0").err.contains("evaluations"));
}

#[test]
fn a_shallow_search_neither_outranks_a_deep_one_nor_borrows_its_precision() {
    let deep = dump_line(START, 20, "d2d4", 100_000) + &dump_line(AFTER_D4, 20, "d7d5", 100_000);
    let wild = "1. d4 {book} h5 {+3.00/2 0.001s} *\n\n1. f3 {[%eval 0.9,3]} *";
    let near = &format!("{AFTER_D4} bm c6; ce -10; acd 8;");
    for order in [[deep.as_str(), wild, near], [near, wild, deep.as_str()]] {
        let sandbox = with_book("1. d4 1-0\n1. f3 1-0\n");
        for content in order {
            take(&sandbox, "source", content);
        }
        assert_eq!(entry(&sandbox, "", "d4")["eval"], 20);
        assert_eq!(entry(&sandbox, "d4", "d5")["share"], 1.0);
        let doubted = entry(&sandbox, "", "f3");
        assert!(doubted["eval"] == 20 && doubted["nodes"] == 900, "{doubted}");
    }
}

#[test]
fn a_short_search_does_not_put_a_move_a_pawn_down() {
    for (knodes, is_played) in [(2, true), (50, false)] {
        let sandbox = with_book("1. e4 1-0\n1. d4 1-0\n");
        let dump = dump_line(AFTER_E4, -30, "c7c5", knodes) + &dump_line(AFTER_D4, -145, "d7d5", knodes);
        take(&sandbox, "dump", &dump);
        assert_eq!(entry(&sandbox, "", "d4")["playable"], is_played);
    }
}

#[test]
fn the_values_are_the_same_with_and_without_opponents() {
    let sandbox = with_book("1. e4 e5 2. Nf3 Nf6 3. Nxe5 d6 4. Nf3 Nxe4 5. d4 1-0\n1. e4 e5 2. Bc4 0-1\n");
    sandbox.ok("grow book.tbk --evals library --against club:1500");
    let before = sandbox.read("book.tbk");
    sandbox.ok("grow book.tbk --evals library");
    assert!(sandbox.read("book.tbk") == before);
}

#[test]
fn a_library_without_statistics_is_no_source() {
    let sandbox = with_book("1. e4 1-0\n");
    sandbox.write("rows/Mine", "e2e4e7e5,Mine\n");
    sandbox.fails("grow book.tbk --evals rows", 65, "without evaluations");
}

#[test]
fn a_score_belongs_to_its_own_position_and_side() {
    let shuffle = "1. Nf3 {+0.30/20 1s} Nf6 {-0.25/20 1s} 2. Ng1 Ng8 3. Nf3 {+0.00/99 1s} Nf6 {+0.00/99 1s} *";
    for (game, moves, expected) in [
        ("{[%eval 0.20]} 1. h4 {[%eval -0.60]} *", "h4", json!(60)),
        ("{[%eval 0.20]} 1. h4 {[%eval -0.60]} *", "", json!(20)),
        ("1. h4 {[%eval 0,0]} e5 {[%eval -50,20]} *", "h4", Value::Null),
        ("1. h4 e5 (1... e5 2. h5 {[%eval -0.5,20]}) *", "h4 e5 h5", Value::Null),
        ("1. h4 e5 (1... e5 {[%eval -0.5]} 2. h5 {[%eval -0.9]}) *", "h4 e5 h5", json!(90)),
        ("1. h4 {-0.60/20 1s} e5 {-0.65/20 1s} *", "h4", json!(65)),
        ("1. h4 {-0.60/20 1s} e5 {+0.65/20 1s} *", "h4", json!(65)),
        ("1. h4 {-0.60/20 4} e5 {-0.65/20 3} *", "h4", json!(65)),
        ("1. h4 {-0.60/20} e5 {+0.65/20} *", "h4", json!(65)),
        (shuffle, "Nf3", json!(-25)),
    ] {
        let sandbox = with_book("1. h4 e5 2. h5 1-0\n1. Nf3 1-0\n");
        take(&sandbox, "game.pgn", game);
        assert_eq!(search(&sandbox, moves)["eval"], expected, "{game}");
    }
}

#[test]
fn a_comment_that_looks_like_a_score_and_is_not_read_is_counted() {
    let sandbox = with_book("1. e4 1-0\n");
    let games = "1. e4 {[%eval 0.3]} {(0.2 → -0.3) Mistake} e5 {about +0.25} 2. Nf3 {[%eval ?]} Nc6 {-0.2/20 3} *";
    let summary = take(&sandbox, "game.pgn", games);
    assert!(summary.contains("3 comments look like scores but were not read"), "{summary}");
    assert!(summary.contains("game.pgn:1: game 1, `about +0.25`"), "{summary}");
}

#[test]
fn the_first_of_two_equal_searches_bounds_the_second() {
    let sandbox = with_book("1. e4 e5 1-0\n1. e4 c5 1-0\n");
    take(&sandbox, "two.epd", &format!("{AFTER_E4} bm c5; ce -25; acd 20;\n{AFTER_E4} bm e5; ce 300; acd 20;"));
    assert_eq!([&entry(&sandbox, "e4", "e5")["eval"], &entry(&sandbox, "", "e4")["eval"]], [-25, 25]);
}

#[test]
fn a_refutation_bans_its_move_at_once_and_does_not_improve_the_move_before() {
    let sandbox = with_book(&("1. e4 e5 2. Qh5 g6 1-0\n".repeat(9) + "1. e4 e5 2. Qh5 Nc6 1-0\n"));
    take(&sandbox, "game.pgn", "1. e4 e5 2. Qh5 g6 {+0.20/20 1s} *\n\n1. e4 e5 2. Qh5 g6 3. Qxe5+ {+4.50/20 1s} *");
    let refuted = entry(&sandbox, "e4 e5 Qh5", "g6");
    assert_eq!([&refuted["eval"], &refuted["playable"]], [&json!(-450), &json!(false)]);
    assert_eq!(entry(&sandbox, "e4 e5", "Qh5")["eval"], -20);
}

#[test]
fn a_book_for_black_has_its_valued_play_counted() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "1. e4 c5 2. Nf3 d6 0-1\n");
    sandbox.ok("build games.pgn --min-games 1 --color black -o black.tbk");
    assert!(sandbox.run("grow black.tbk --evals library").err.contains("100% of likely play"));
}

#[test]
fn the_bundled_london_is_not_won_by_one_refuted_reply() {
    let probe = Sandbox::new().json("probe --moves 'd4 d5 Bf4 Nc6'");
    let knight = probe["moves"].as_array().unwrap().iter().find(|mv| mv["san"] == "Nc3").unwrap();
    // Stockfish gives it 18.
    assert!((-30..60).contains(&knight["eval"].as_i64().unwrap()), "{knight}");
}
