//! The library that is compiled in, and its statistics.

use std::collections::HashSet;

use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, Position};

use crate::sandbox::{Sandbox, best_move};

const OPENINGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/openings");

#[test]
fn it_is_the_openings_folder_in_the_classic_format() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("check --strict '{OPENINGS}'"));
    let lines = sandbox.json("list");
    assert_eq!(lines, sandbox.json(&format!("list --library '{OPENINGS}'")));
    let lines = lines.as_array().unwrap();
    assert!(lines.len() >= 3800 && lines.iter().all(|line| line["eco"].is_string() && line["name"].is_string()));
    assert_eq!(lines.iter().map(|line| line["category"].to_string()).collect::<HashSet<_>>().len(), 16);
}

/// After a change to the rows, run `merge` and `grow` as openings/README.md says.
#[test]
fn every_position_of_a_named_line_has_an_answer() {
    let book = tabiya::Book::bundled();
    for line in Sandbox::new().json("list").as_array().unwrap() {
        let mut position = tabiya::Position::default();
        for mv in line["moves"].as_array().unwrap() {
            position.play(mv.as_str().unwrap()).unwrap();
            let board: Chess = position.fen().parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap();
            assert!(board.is_checkmate() || !book.moves(&position).is_empty(), "{}", line["name"]);
        }
    }
}

#[test]
fn a_position_has_one_name_whether_the_library_is_bundled_or_read() {
    let bundled = tabiya::Book::bundled();
    let sandbox = Sandbox::new();
    for file in std::fs::read_dir(OPENINGS).unwrap().flatten().filter(|file| file.path().is_file()) {
        sandbox.write(&format!("lines/{}", file.file_name().display()), std::fs::read(file.path()).unwrap());
    }
    sandbox.ok("export -o lines/book.tbk");
    let read = tabiya::Book::open_library(sandbox.path("lines")).unwrap();
    for line in sandbox.json("list").as_array().unwrap() {
        let mut position = tabiya::Position::default();
        for mv in line["moves"].as_array().unwrap() {
            position.play(mv.as_str().unwrap()).unwrap();
            let alone = tabiya::Position::from_fen(&position.fen()).unwrap();
            assert_eq!(bundled.opening(&alone), read.opening(&alone));
            assert_eq!(bundled.moves(&alone), read.moves(&alone));
        }
    }
}

#[test]
fn sound_gambits_are_played_and_unsound_moves_are_not() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    let mut is_book_move = |moves: &str, mv: &str| {
        engine
            .ask(format!("position startpos moves {moves}\ngo depth 1 searchmoves {mv}"), "bestmove")
            .contains("info string book")
    };
    for (moves, mv) in [
        ("e2e4 e7e5", "f2f4"),
        ("e2e4 e7e5 g1f3 b8c6 f1c4 f8c5", "b2b4"),
        ("d2d4 g8f6 c2c4 c7c5 d4d5", "b7b5"),
        ("e2e4 c7c5 d2d4 c5d4", "c2c3"),
    ] {
        assert!(is_book_move(moves, mv), "{mv}");
    }
    for (moves, mv) in [
        ("f2f3 e7e5", "g2g4"),
        ("e2e4 e7e5", "e1e2"),
        ("e2e4 e7e5 g1f3", "f7f6"),
        ("e2e4 e7e5 g1f3", "f7f5"),
        ("d2d4", "e7e5"),
        ("", "g2g4"),
    ] {
        assert!(!is_book_move(moves, mv), "{mv}");
    }
}

#[test]
fn mistakes_are_punished_and_scores_are_the_movers() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    let mate = engine.answer("f2f3 e7e5 g2g4");
    assert!(mate.contains("score mate 1 ") && best_move(&mate) == "d8h4");
    let score =
        |output: String| output.split("score cp ").nth(1).unwrap().split(' ').next().unwrap().parse::<i32>().unwrap();
    assert!(score(engine.answer("e2e4 e7e5 e1e2")) > 50);
    assert!(score(engine.answer("e2e4 e7e5 g1f3 f7f6")) > 50);
    let first = &sandbox.json("probe")["moves"][0];
    // 1.e4 opens 45% of the recent games, and gains on the weaker first moves.
    assert!(first["san"] == "e4" && (0.40..0.60).contains(&first["share"].as_f64().unwrap()));
    assert_eq!(["wins", "draws", "losses"].iter().map(|key| first[key].as_u64().unwrap()).sum::<u64>(), first["games"]);
}

#[test]
fn the_traps_of_club_play_have_an_answer() {
    let sandbox = Sandbox::new();
    for (moves, answers) in [
        ("d4 e5 dxe5 Nc6 Nf3 Qe7 Bf4 Qb4+", &["Bd2"][..]),
        ("e4 e5 Nf3 Nc6 Bc4 Nd4 Nxe5 Qg5", &["Bxf7+", "O-O"]),
        ("e4 e5 Nf3 Nf6 Nxe5 Nc6 Nxc6 dxc6 d3 Bc5 Be2 h5", &["c3"]),
    ] {
        let first = &sandbox.json(&format!("probe --moves '{moves}'"))["moves"][0];
        assert!(first["playable"] == true && answers.iter().any(|answer| first["san"] == *answer), "{moves}: {first}");
    }
}

#[test]
fn export_gives_back_every_record_that_was_packed() {
    let sandbox = Sandbox::new();
    sandbox.ok("export -o book.tbk");
    let book = sandbox.read("book.tbk");
    // As docs/tbk.md has it, the records lie between the header and the index.
    let index = u64::from_le_bytes(book[40..48].try_into().unwrap()) as usize;
    let notes = String::from_utf8_lossy(&include_bytes!("../../../openings/book.dat")[..4096]);
    assert!(notes.contains(&format!("\nrecords {:08x}\n", crc32fast::hash(&book[72..index]))));
}

#[test]
fn club_players_lead_where_one_master_game_would() {
    let probe = Sandbox::new().json("probe --moves 'd4 d5 Bf4 Nc6'");
    assert!(probe["moves"][0]["san"] == "e3" && probe["moves"][0]["share"].as_f64() > Some(0.4), "{probe}");
    assert!(probe["moves"][0]["games"].is_null());
}
