//! Fischer random chess.

use crate::sandbox::{Sandbox, best_move};

/// Either king can castle short at once, by stepping onto its rook's square.
const BOARD: &str = "bbqnrkrn/pppppppp/8/8/8/8/PPPPPPPP/BBQNRKRN w";

#[test]
fn where_it_is_not_on_such_a_fen_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.fails(&format!("probe --fen '{BOARD} KQkq - 0 1'"), 65, "Chess960");
    sandbox.write("frc.epd", format!("{BOARD} GEge -\n"));
    assert!(sandbox.ok("'genfens 1 seed 1 book frc.epd' quit").contains("error: frc.epd: line 1: the FEN"));
    sandbox.fails("suite --from frc.epd -o -", 65, "--variant chess960");
    assert_eq!(sandbox.ok("suite --from frc.epd --variant chess960 -o -"), format!("{BOARD} KQkq - hmvc 0; fmvn 1;\n"));
    let answer = sandbox.engine("").ask(format!("position fen {BOARD} GEge - 0 1\ngo"), "bestmove");
    assert!(answer.contains("set UCI_Chess960") && answer.ends_with("bestmove 0000\n"), "{answer}");
}

#[test]
fn the_king_castles_by_taking_its_rook_in_book_and_search() {
    let sandbox = Sandbox::new();
    let game = format!("[Variant \"fischerandom\"]\n[FEN \"{BOARD} GEge - 0 1\"]\n1. O-O O-O 1-0\n\n");
    sandbox.write("games.pgn", game + "[Event \"standard\"]\n1. e4 1-0\n");
    let built = sandbox.run("build games.pgn --variant chess960 --min-games 1 -o frc.tbk").err;
    assert!(built.contains("1 skipped as standard chess") && built.contains("2 entries"), "{built}");
    sandbox.ok("check frc.tbk");
    sandbox.ok("export --book frc.tbk -o frc.bin");
    sandbox.ok("diff frc.tbk frc.bin");
    sandbox.ok(&format!("edit frc.bin --variant chess960 --fen '{BOARD} KQkq -' --set a3=9"));
    sandbox.fails("diff frc.tbk frc.bin", 1, "differ in 1 position");
    for tree in ["frc.pgn", "frc.abk"] {
        sandbox.fails(&format!("export --book frc.tbk -o {tree}"), 65, "needs a .tbk or .bin");
    }
    let probe = sandbox.json(&format!("probe --book frc.tbk --variant chess960 --fen '{BOARD} KQkq -'"));
    assert_eq!([&probe["moves"][0]["uci"], &probe["moves"][0]["san"]], ["f1g1", "O-O"]);

    let mut engine = sandbox.engine("--book frc.tbk --book library");
    engine.set("UCI_Chess960", "true");
    for rights in ["KQkq", "GEge"] {
        let answer = engine.ask(format!("position fen {BOARD} {rights} - 0 1\ngo"), "bestmove");
        assert!(answer.contains("pv f1g1 f8g8"), "{answer}");
    }
    // The standard start is one of the 960, and the library knows it.
    let berlin = "position startpos moves e2e4 e7e5 g1f3 b8c6 f1b5 g8f6\ngo depth 1 searchmoves e1h1";
    assert!(engine.ask(berlin, "bestmove").contains("book: C65"));
    engine.set("OwnBook", "false");
    assert_eq!(best_move(&engine.ask(berlin, "bestmove")), "e1h1");
    engine.set("UCI_Chess960", "false");
    assert_eq!(best_move(&engine.ask(berlin, "bestmove")), "e1g1");
}
