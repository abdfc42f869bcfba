//! Names mean what players mean, wherever a query is taken.

use tabiya::{Book, Position};

use crate::sandbox::Sandbox;

const EVERYDAY_NAMES: &str = include_str!("../fixtures/names.tsv");
const OPENINGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/openings");

/// The pieces and the side to move, which transpositions share.
fn placement(position: &Position) -> String {
    position.fen().split(' ').take(2).collect::<Vec<_>>().join(" ")
}

/// What is wrong with the line that a name opens, if anything.
fn fault(book: &Book, name: &str, moves: &str) -> Option<String> {
    let expected = placement(&Position::from_moves(moves).unwrap());
    let Ok(mut replay) = book.replay(name) else { return Some(format!("{name}: no match")) };
    while placement(&replay.position()) != expected && replay.forward() {}
    let is_right = placement(&replay.position()) == expected && !replay.forward();
    (!is_right).then(|| format!("{name}: {:?} {}", replay.opening().name, replay.moves().join(" ")))
}

fn faults(book: &Book) -> Vec<String> {
    let cases = EVERYDAY_NAMES.lines().filter(|line| !line.starts_with('#'));
    cases.map(|line| line.split_once('\t').unwrap()).filter_map(|(name, moves)| fault(book, name, moves)).collect()
}

#[test]
fn everyday_names_open_the_lines_that_players_expect() {
    let faults = faults(&Book::bundled());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn they_do_so_in_a_folder_without_statistics() {
    let sandbox = Sandbox::new();
    for file in std::fs::read_dir(OPENINGS).unwrap().map(Result::unwrap) {
        if file.path().is_file() && file.path().extension().is_none() {
            sandbox.write(&format!("rows/{}", file.file_name().display()), std::fs::read(file.path()).unwrap());
        }
    }
    let faults = faults(&Book::open_library(sandbox.path("rows")).unwrap());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_row_is_found_by_its_whole_name() {
    let book = Book::bundled();
    let mut names = Sandbox::new().names("");
    names.sort();
    names.dedup();
    for name in names {
        assert_eq!(book.replay(&name).unwrap().opening().name, Some(name));
    }
}

#[test]
fn a_name_with_several_meanings_says_which_was_taken() {
    const NOTE: &str =
        "`marshall` is taken as Ruy Lopez: Marshall Attack; it can also mean Semi-Slav Defense: Marshall";
    let sandbox = Sandbox::new();
    for command in [
        "show marshall --format fen",
        "replay marshall",
        "about marshall",
        "export --opening marshall -o marshall.pgn",
        "suite --count 1 --plies 18 --opening marshall -o marshall.epd",
    ] {
        let ran = sandbox.run(command);
        assert_eq!(ran.status, 0, "{command}");
        assert_eq!(ran.err.matches(NOTE).count(), 1, "{command}: {}", ran.err);
        assert!(!ran.out.contains("is taken as"), "{command}");
    }
    assert_eq!(sandbox.pipe("replay french", "replay marshall\nnext\n").err.matches(NOTE).count(), 1);

    let mut engine = sandbox.engine("");
    assert!(engine.set("Opening", "marshall").contains(&format!("info string {NOTE}")));
    assert!(engine.ask("debug replay marshall\nisready", "readyok").contains(&format!("info string {NOTE}")));

    for name in ["najdorf", "sicilian", "slav", "'Ruy Lopez: Marshall Attack'", "advance french"] {
        assert_eq!(sandbox.run(&format!("show {name}")).err, "", "{name}");
    }
}

#[test]
fn list_has_every_match_with_the_best_first() {
    let sandbox = Sandbox::new();
    for (query, first, later) in [
        ("sveshnikov", "Sicilian Defense: Lasker-Pelikan Variation", "Anti-Sveshnikov"),
        ("berlin", "Ruy Lopez: Berlin Defense", "Bishop's Opening: Berlin Defense"),
        ("spanish", "Ruy Lopez", "Pseudo-Spanish"),
        ("tarrasch", "Tarrasch Defense", "French Defense: Tarrasch Variation"),
        ("QGD", "Queen's Gambit Declined", "Slav Defense"),
    ] {
        let names = sandbox.names(query);
        assert_eq!(names[0], first);
        assert!(names.iter().any(|name| name.contains(later)), "{query}");
        assert!(sandbox.ok(&format!("list {query}")).lines().next().unwrap().contains(first));
    }
    assert!(sandbox.names("french gambit").iter().all(|name| name.to_lowercase().contains("gambit")));
    assert_eq!(sandbox.ok("show Qgd --format uci"), "d2d4 d7d5 c2c4\n");
}

#[test]
fn an_opening_is_steered_to_and_its_namesakes_are_not() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    for (name, moves, wanted) in [
        ("sveshnikov", "e2e4 c7c5", "g1f3"),
        ("sveshnikov", "e2e4 c7c5 g1f3 b8c6", "d2d4"),
        ("berlin", "e2e4 e7e5", "g1f3"),
        ("berlin", "e2e4 e7e5 g1f3 b8c6", "f1b5"),
        ("dragon", "e2e4 c7c5 g1f3 d7d6 d2d4 c5d4 f3d4 g8f6 b1c3", "g7g6"),
        ("alapin", "", "e2e4"),
        ("petroff", "e2e4 e7e5 g1f3", "g8f6"),
        ("open sicilian", "e2e4 c7c5 g1f3 e7e6", "d2d4"),
        ("najdorf 6.Bg5", "e2e4 c7c5 g1f3 d7d6 d2d4 c5d4 f3d4 g8f6 b1c3 a7a6", "c1g5"),
    ] {
        engine.set("Opening", name);
        assert!(engine.count(moves, wanted) >= 190, "{name} after {moves}");
    }
}

#[test]
fn own_lines_are_found_by_their_names() {
    let sandbox = Sandbox::new();
    sandbox.ok("add Berlin --moves 'h4 h5'");
    sandbox.ok("add 'Petroff prep' --moves 'e4 e5 Nf3 Nf6 a3'");
    sandbox.ok("add 'My Anti-Sveshnikov' --moves 'e4 c5 Nf3 Nc6 a3'");
    sandbox.ok("add '???' --moves 'a4 a5 h4'");
    let shown = |query: &str| sandbox.ok(&format!("show {query} --format uci"));
    assert_eq!(shown("berlin"), "h2h4 h7h5\n");
    assert_eq!(shown("???"), "a2a4 a7a5 h2h4\n");
    assert_eq!(shown("prep"), shown("petroff prep"));
    assert_eq!(shown("my sveshnikov"), "e2e4 c7c5 g1f3 b8c6 a2a3\n");
    assert_eq!(shown("petroff"), "e2e4 e7e5 g1f3 g8f6\n");
    assert!(sandbox.names("petroff").contains(&"Petroff prep".into()));
    assert!(sandbox.names("sveshnikov").contains(&"My Anti-Sveshnikov".into()));

    sandbox.ok("export --opening 'sveshnikov; petroff' -o meant.pgn");
    assert!(sandbox.text("meant.pgn").contains("Petroff prep"));
    assert!(!sandbox.text("meant.pgn").contains("Anti-Sveshnikov"));
}

#[test]
fn a_big_repertoire_does_not_take_over_a_name() {
    let sandbox = Sandbox::new();
    let rows: String = (0..200).map(|number| format!("e2e4c7c5,Najdorf repertoire: line {number}\n")).collect();
    sandbox.write("home/Sil", rows);
    assert_eq!(sandbox.names("najdorf")[0], "Sicilian Defense: Najdorf Variation");
    assert_eq!(sandbox.names("najdorf repertoire").len(), 200);
}

#[test]
fn unknown_names_rank_by_form_and_then_by_rows() {
    let sandbox = Sandbox::new();
    let rows = [
        "a2a3,Anti-Heron",
        "a2a3a7a6,Anti-Heron: Left",
        "a2a3h7h6,Anti-Heron: Right",
        "b2b3,Flank: Heron Line",
        "d2d4d7d5,Centre: Heron Line",
        "d2d4d7d5c2c4,Centre: Heron Line, Main",
    ];
    sandbox.write("lines/Clo", rows.join("\n"));
    let shown = sandbox.run("show heron --library lines --format uci");
    assert_eq!(shown.out, "d2d4 d7d5\n");
    assert!(shown.err.contains("is taken as Centre: Heron Line; it can also mean Flank: Heron Line\n"));
    assert_eq!(sandbox.names("heron --library lines").len(), rows.len());
    assert_eq!(sandbox.ok("show anti heron --library lines --format uci"), "a2a3\n");
}

#[test]
fn not_takes_lines_away() {
    let sandbox = Sandbox::new();
    let names = |query: &str| sandbox.names(&format!("'{query}'"));
    let has_dragon =
        |names: &[String]| names.iter().any(|name| name.contains("Dragon") && name.starts_with("Sicilian"));
    assert!(has_dragon(&names("sicilian")) && !has_dragon(&names("sicilian; not dragon")));
    assert_eq!(names("NOT dragon").len(), sandbox.names("").len() - names("dragon").len());
    let gambits = names("not queens gambit; gambit");
    assert!(gambits.len() > 500 && gambits.iter().all(|name| !name.contains("Queen's Gambit")));
    sandbox.fails("list 'dragon; not sicilian; not dragon'", 1, "leaves no line");
    sandbox.fails("list 'not wyvern'", 1, "wyvern");
    sandbox.ok("add 'Not French' --moves a3");
    assert_eq!(names("Not French"), ["Not French"]);
}

#[test]
fn the_engine_stays_out_of_what_is_taken_away_and_plays_all_else() {
    const OPEN_SICILIAN: &str = "e2e4 c7c5 g1f3 d7d6 d2d4 c5d4 f3d4 g8f6 b1c3";
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    engine.set("BookPolicy", "uniform");
    assert!(engine.count(OPEN_SICILIAN, "g7g6") > 0);
    for query in ["not dragon", "sicilian; not dragon"] {
        engine.set("Opening", query);
        assert_eq!(engine.count(OPEN_SICILIAN, "g7g6"), 0);
        assert!(engine.count(OPEN_SICILIAN, "a7a6") > 0);
        // The opponent's choice stands, and the book goes on.
        assert!(engine.answer(&format!("{OPEN_SICILIAN} g7g6")).contains("book: B7"));
    }
    engine.set("Opening", "not half-open; not 1. d4");
    assert_eq!((engine.count("e2e4", "c7c5 e7e6 c7c6"), engine.count("", "d2d4")), (0, 0));
    assert!(engine.count("", "e2e4") > 0);
    sandbox.ok("export --opening 'french; not winawer' -o french.bin");
    assert!(!sandbox.weights("--book french.bin --moves 'e4 e6 d4 d5 Nc3'").contains("Bb4"));
}

#[test]
fn an_ellipsis_asks_for_blacks_move() {
    let sandbox = Sandbox::new();
    for query in ["ruy lopez 5...O-O", "ruy lopez 5… O-O", "ruy lopez 5. ... O-O"] {
        let moves = sandbox.ok(&format!("show '{query}' --format uci"));
        assert_eq!(moves.split_whitespace().nth(9), Some("e8g8"), "{query}");
    }
}

#[test]
fn a_misspelt_name_is_taken_with_a_note_and_nonsense_is_refused() {
    let sandbox = Sandbox::new();
    let taken = "`nadjorf` is taken as Sicilian Defense: Najdorf Variation";
    assert!(sandbox.run("show nadjorf").err.contains(taken));
    assert!(sandbox.engine("").set("Opening", "nadjorf").contains(taken));
    for nonsense in ["banana", "hello", "xyzzy", "asdfghjkl", "nothing", "testing", "random", "opening book"] {
        sandbox.fails(&format!("list '{nonsense}'"), 1, "no match");
    }
    sandbox.ok("add 'Heron Attack' --moves a3");
    sandbox.fails("remove heran", 1, "matches no line");
}

#[test]
fn a_full_name_stays_in_its_family_or_is_refused() {
    let sandbox = Sandbox::new();
    for name in ["French Defense: Najdorf Variation", "Italian Game: Main Line", "Sicilain: Berlin", "Najdorf: French"]
    {
        sandbox.fails(&format!("show '{name}'"), 1, "no match");
    }
    let said = sandbox.run("show 'Sicilian Defense: English Attack'").err;
    assert!(said.contains("is taken as Sicilian Defense: Najdorf Variation, English Attack"), "{said}");
    sandbox.ok("add 'Heron: Quiet plan' --moves 'a3 h6'");
    assert_eq!(sandbox.ok("show 'heron: quiet' --format uci"), "a2a3 h7h6\n");
}

#[test]
fn the_steps_of_a_full_name_may_be_shortened() {
    let book = Book::bundled();
    let mut names = Sandbox::new().names("");
    names.retain(|name| name.contains(':') && name.contains(" Variation,"));
    names.sort();
    names.dedup();
    assert!(names.len() > 500);
    let mut faults = Vec::new();
    for name in names {
        let short = |name: &str| name.replace(" Variation,", ",");
        let found = book.replay(&short(&name)).ok().and_then(|replay| replay.opening().name);
        if found.as_deref().map(short) != Some(short(&name)) {
            faults.push(format!("{name}: {found:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
