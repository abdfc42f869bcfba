//! The text board as a pipeline.

use std::process::Command;

use crate::sandbox::Sandbox;

const START: &str = "RNBQKBNR\nPPPPPPPP\n- - - - \n - - - -\n- - - - \n - - - -\npppppppp\nrnbqkbnr\n";
const ROOKS: &str = "R - K -R\n - - - -\n- - - - \n - - - -\n- - - - \n - - - -\n- - - - \nr- -k- r\n";

#[test]
fn chess_init_prints_the_start_or_exits_with_74() {
    let command = || Command::new(env!("CARGO_BIN_EXE_chess-init"));
    let output = command().output().unwrap();
    assert_eq!((output.status.code(), output.stdout), (Some(0), START.into()));
    assert_eq!(Sandbox::new().ok("board init"), START);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(command().stdout(writer).status().unwrap().code(), Some(74));
}

#[test]
fn the_book_supplies_turn_rights_and_name() {
    let sandbox = Sandbox::new();
    let board = sandbox.pipe("board move e2e4 c5", START).out;
    let probe = sandbox
        .pipe("probe --board -", board.lines().map(|row| row.trim().to_owned() + "\r\n").collect::<String>())
        .out;
    assert!(probe.starts_with("B20 Sicilian Defense\n") && probe.contains("g1f3"));
    assert_eq!(sandbox.pipe("board moves", START).out.lines().count(), 20);
    let bongcloud = sandbox.ok("show bongcloud --format board");
    assert!(sandbox.pipe("probe --board -", bongcloud).out.contains(" b kq - "));
}

#[test]
fn an_unknown_board_takes_its_turn_from_the_move_or_the_flag() {
    let sandbox = Sandbox::new();
    assert!(sandbox.pipe("board move e8c8", ROOKS).out.starts_with("- KR- -R\n"));
    assert!(sandbox.pipe("board moves --turn white", ROOKS).out.contains("e1g1\n"));
    let passant = sandbox.pipe("board move h4 h6 h5 a5 Rh3 g5", START).out;
    assert!(sandbox.pipe("board move h5g6", passant).out.contains("\n- - - pP\nP- - - -\n"));
    for (arguments, board, status, cause) in [
        ("board moves", ROOKS, 2, "--turn"),
        ("board move O-O", ROOKS, 2, "--turn"),
        ("board move e1e3", ROOKS, 65, "the king on e1 cannot go to e3"),
        ("board move e7e5", START, 65, "it is White's move"),
        ("board moves", &START.replace("PPPPPPPP", "PPPPXPPP"), 65, "row 2"),
        ("board moves", &START.replace("pppppppp", "ppp"), 65, "row 7"),
        ("board moves", &START.replace('k', "-"), 65, "king"),
    ] {
        let ran = sandbox.pipe(arguments, board);
        assert!(ran.status == status && ran.err.contains(cause), "{arguments}: {ran:?}");
    }
}
