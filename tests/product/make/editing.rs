//! Arena's books, `edit`, `diff`, and what `check` says of a book.

use serde_json::json;

use crate::sandbox::Sandbox;

/// One record of an Arena book, with links counted from the first.
#[derive(Clone, Copy)]
struct AbkMove {
    mv: &'static str,
    priority: u8,
    /// All, White's wins and Black's.
    games: [i32; 3],
    flags: [u8; 4],
    reply: i32,
    alternative: i32,
}

const NONE: i32 = -901;

fn abk_move(mv: &'static str, games: i32, reply: i32, alternative: i32) -> AbkMove {
    AbkMove { mv, priority: 5, games: [games, 0, 0], flags: [0; 4], reply, alternative }
}

/// `rules` are the four minimums, the three importances and the ply limit.
fn abk(signature: &[u8], rules: [i32; 8], moves: &[AbkMove]) -> Vec<u8> {
    let mut bytes = [signature, &25_200i32.to_le_bytes(), &28i32.to_le_bytes()].concat();
    bytes.resize(222, 0);
    bytes.extend(rules.iter().flat_map(|number| number.to_le_bytes()));
    bytes.resize(25_200, b'x');
    for known in moves {
        let square = |at: usize| known.mv.as_bytes()[at] - b'a' + 8 * (known.mv.as_bytes()[at + 1] - b'1');
        bytes.extend([square(0), square(2), 0, known.priority]);
        bytes.extend(known.games.iter().flat_map(|count| count.to_le_bytes()));
        bytes.extend(known.flags);
        bytes.extend([known.reply, known.alternative].iter().flat_map(|link| (900 + link).to_le_bytes()));
    }
    bytes
}

const BY_GAMES: [i32; 8] = [0, 0, 0, 0, 0, 1, 0, 9999];

/// 1.d4 Nf6 2.c4 and 1.c4 Nf6 2.d4, a deleted 1.g4 between them, and 1.f3 with priority 0.
fn transposing() -> Vec<AbkMove> {
    vec![
        abk_move("d2d4", 30, 1, 5),
        abk_move("g8f6", 30, 2, NONE),
        abk_move("c2c4", 30, 3, NONE),
        AbkMove { games: [20, 9, 4], ..abk_move("e7e6", 0, NONE, 4) },
        AbkMove { priority: 9, ..abk_move("g7g6", 10, NONE, NONE) },
        AbkMove { flags: [1, 0, 0, 0], ..abk_move("g2g4", 7, 6, 7) },
        abk_move("d7d5", 7, NONE, NONE),
        abk_move("c2c4", 10, 8, 11),
        abk_move("g8f6", 10, 9, NONE),
        abk_move("d2d4", 10, 10, NONE),
        AbkMove { games: [10, 1, 2], ..abk_move("e7e6", 0, NONE, NONE) },
        AbkMove { priority: 0, ..abk_move("f2f3", 99, NONE, NONE) },
    ]
}

const INDIAN: &str = "--moves 'c4 Nf6 d4'";

#[test]
fn an_abk_book_joins_its_move_orders_and_keeps_its_rules() {
    let sandbox = Sandbox::new();
    sandbox.write("b.abk", abk(b"\x03ABK", BY_GAMES, &transposing()));
    assert_eq!(sandbox.weights("--book b.abk"), "d4:30 c4:10 f3:0");
    assert_eq!(sandbox.weights("--book b.abk --moves g4"), "");
    let e6 = &sandbox.json(&format!("probe --book b.abk {INDIAN}"))["moves"][0];
    assert_eq!(["games", "wins", "draws", "losses"].map(|key| &e6[key]), [30, 6, 14, 10]);
    for (rules, weights) in [
        ([11, 0, 0, 0, 0, 1, 0, 9999], "e6:30 g6:0"),
        ([0, 1, 0, 0, 0, 1, 0, 9999], "e6:30 g6:0"),
        ([0, 0, 99, 45, 0, 1, 0, 9999], "g6:10 e6:0"),
        ([0, 0, 0, 0, 0, 1, 0, 3], "e6:0 g6:0"),
        ([0, 0, 0, 0, 1, 0, 0, 4], "g6:64286 e6:35714"),
    ] {
        sandbox.write("b.abk", abk(b"\x03ABK", rules, &transposing()));
        assert_eq!(sandbox.weights(&format!("--book b.abk {INDIAN}")), weights, "{rules:?}");
    }
    // The second version has its flag elsewhere.
    sandbox.write("b.abk", abk(b"\x03AB2", BY_GAMES, &transposing()));
    assert_eq!(sandbox.weights("--book b.abk"), "d4:30 c4:10 g4:7 f3:0");
}

#[test]
fn a_damaged_abk_book_is_named_and_never_costs_a_move() {
    let sandbox = Sandbox::new();
    let whole = abk(b"\x03ABK", BY_GAMES, &transposing());
    for (bytes, cause) in [
        (abk(b"\x03ABK", BY_GAMES, &[abk_move("e2e4", 1, NONE, 0)]), "circle"),
        (abk(b"\x03ABK", BY_GAMES, &[abk_move("e2e4", 1, i32::MAX - 900, NONE)]), "past its end"),
        (whole[..whole.len() - 28].to_vec(), "cut short"),
        (whole[..whole.len() - 5].to_vec(), "cut short"),
        (whole[..280].to_vec(), "cut short"),
    ] {
        sandbox.write("b.abk", bytes);
        sandbox.fails("probe --book b.abk", 65, cause);
        let output = sandbox.engine("--book b.abk").answer("");
        assert!(output.contains(cause) && output.contains("info depth 1"));
    }
}

#[test]
fn every_form_gives_back_the_same_shares() {
    let sandbox = Sandbox::new();
    sandbox.ok("export --opening 'advance french' -o first.tbk");
    sandbox.write("games.pgn", "1. d4 Nf6 2. c4 e6 1-0\n".repeat(3) + "1. c4 Nf6 2. d4 g6 0-1\n1. c4 e5 1/2-1/2");
    sandbox.ok("build games.pgn -o second.tbk --min-games 1");
    sandbox.ok("build games.pgn -o black.bin --min-games 1 --color black");
    for source in ["first.tbk", "second.tbk", "black.bin"] {
        for copy in ["copy.tbk", "copy.bin", "copy.abk", "copy.pgn"] {
            sandbox.ok(&format!("export --book {source} -o {copy}"));
            sandbox.ok(&format!("diff {source} {copy}"));
        }
        std::fs::remove_file(sandbox.path("copy.tbk")).unwrap();
        sandbox.ok("build copy.pgn --repertoire both -o built.bin");
        sandbox.ok(&format!("diff {source} built.bin"));
    }
    sandbox.ok("build games.pgn -o games.abk --min-games 1");
    let e6 = &sandbox.json(&format!("probe --book games.abk {INDIAN}"))["moves"][0];
    assert_eq!(["games", "losses"].map(|key| &e6[key]), [3, 3]);
}

#[test]
fn an_abk_book_says_when_its_games_are_not_the_real_ones() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "1. d4 d5 1-0\n1. c4 e5 0-1\n");
    let built = sandbox.run("build games.pgn -o games.abk --min-games 1");
    assert!(built.status == 0 && !built.err.contains("scaled"), "{built:?}");
    let exported = sandbox.run("export --opening 'advance french' -o french.abk").err;
    assert!(exported.contains("scaled to the weights") && exported.contains("book's evaluations;"), "{exported}");
}

#[test]
fn edit_changes_one_position_in_each_form() {
    let sandbox = Sandbox::new();
    sandbox.write("b.abk", abk(b"\x03ABK", BY_GAMES, &transposing()));
    sandbox.ok("export --book b.abk -o b.tbk");
    sandbox.ok("export --book b.abk -o b.bin");
    for form in ["abk", "tbk", "bin"] {
        let before = sandbox.read(&format!("b.{form}"));
        sandbox
            .ok(&format!("edit b.{form} --moves '1. d4 Nf6 2. c4' --set e6=7 --set c7c5=21 --remove g6 -o new.{form}"));
        assert_eq!(sandbox.weights(&format!("--book new.{form} {INDIAN}")), "c5:21 e6:7", "{form}");
        let ran = sandbox.run(&format!("diff b.{form} new.{form} --json"));
        let expected = json!([{
            "fen": "rnbqkb1r/pppppppp/5n2/8/2PP4/8/PP2PPPP/RNBQKBNR b KQkq - 0 2",
            "moves": ["d2d4", "g8f6", "c2c4"],
            "reach": 1.0,
            "first": {"e7e6": 0.75, "g7g6": 0.25},
            "second": {"c7c5": 0.75, "e7e6": 0.25},
        }]);
        assert_eq!((ran.status, serde_json::from_str(&ran.out).unwrap()), (1, expected));

        sandbox.fails(&format!("edit b.{form} --set e4=1 --remove a3"), 1, "has no a3");
        sandbox.fails(&format!("edit b.{form} --set e5=1"), 65, "illegal");
        sandbox.fails(&format!("edit b.{form} --set e4"), 2, "whole number");
        assert!(sandbox.read(&format!("b.{form}")) == before);
        sandbox.ok(&format!("edit b.{form} --set d4=0"));
        assert_eq!(sandbox.engine(&format!("--book b.{form}")).count("", "c2c4"), 200);
    }
    sandbox.fails("edit b.bin --set e4=65536", 2, "at most 65535");
}

#[test]
fn a_polyglot_edit_keeps_headers_learn_fields_and_unreachable_entries() {
    let entry = |key: u64, mv: u16, weight: u16, learn: u32| {
        [&key.to_be_bytes()[..], &mv.to_be_bytes(), &weight.to_be_bytes(), &learn.to_be_bytes()].concat()
    };
    let book = |start: [Vec<u8>; 2]| {
        [entry(0, 0x4050, 1, 2), entry(5, 0x031c, 0, 3), start.concat(), entry(u64::MAX, 1, 1, 4)].concat()
    };
    let start = 0x463b96181691fc9c;
    let sandbox = Sandbox::new();
    sandbox.write("b.bin", book([entry(start, 0x031c, 9, 77), entry(start, 0x02db, 5, 88)]));
    sandbox.ok("edit b.bin --set d4=10");
    assert_eq!(sandbox.read("b.bin"), book([entry(start, 0x02db, 10, 88), entry(start, 0x031c, 9, 77)]));
}

#[test]
fn an_abk_edit_of_a_book_that_goes_by_priority_changes_just_that_byte() {
    let sandbox = Sandbox::new();
    let rules = [0, 0, 0, 0, 1, 1, 0, 9999];
    let mut moves = transposing();
    sandbox.write("b.abk", abk(b"\x03ABK", rules, &moves));
    assert!(sandbox.run(&format!("edit b.abk {INDIAN} --set e6=50")).err.contains("from 0 to 9"));
    moves[3].priority = 9;
    moves[10].priority = 9;
    assert!(sandbox.read("b.abk") == abk(b"\x03ABK", rules, &moves));
    sandbox.fails("edit b.abk --moves h4 --set e5=1", 1, "no line of it comes here");
}

#[test]
fn check_describes_a_book_and_finds_the_moves_that_lose() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "games.pgn",
        "1. e4 e5 2. Nf3 Nc6 *\n".repeat(2)
            + "1. e4 e5 2. Nf3 f6 *\n1. d4 *\n[FEN \"k7/8/8/8/8/8/4P3/K7 w - -\"] 1. e4 *",
    );
    sandbox.ok("build games.pgn -o b.bin --min-games 1");
    let description = sandbox.ok("check b.bin");
    for part in [
        "a Polyglot book with 5 positions; 4 can be reached",
        "White: 1.8 moves deep on average, and up to move 2",
        "Black: 1.5 moves deep on average, and up to move 2",
        "first moves: e4 75%, d4 25%",
        "1. e4 e5 2. Nf3 f6  (1 game in 4) is -",
    ] {
        assert!(description.contains(part), "{part}: {description}");
    }
    assert!(!description.contains("Nc6"));
}

#[test]
fn an_abk_keeps_the_answer_to_a_move_that_the_book_itself_lacks() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "1. d4 Nf6 2. c4 1/2-1/2");
    sandbox.ok("build games.pgn --min-games 1 -o b.bin");
    sandbox.ok("edit b.bin --moves 'd4 Nf6 g3' --set d5=1");
    sandbox.ok("export --book b.bin -o b.abk");
    sandbox.ok("diff b.bin b.abk");
}

/// In per cent, by name.
fn shares(sandbox: &Sandbox, book: &str) -> String {
    let probe = sandbox.json(&format!("probe --book {book}"));
    let share = |mv: &serde_json::Value| {
        format!("{}:{:.0}", mv["san"].as_str().unwrap(), 100.0 * mv["share"].as_f64().unwrap())
    };
    let mut shares: Vec<String> = probe["moves"].as_array().unwrap().iter().map(share).collect();
    shares.sort();
    shares.join(" ")
}

#[test]
fn a_share_is_set_in_every_format_and_the_other_moves_keep_their_proportions() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "1. e4 1-0\n".repeat(3) + "1. d4 1-0\n1. c4 1-0\n");
    for book in ["book.tbk", "book.bin", "book.abk"] {
        sandbox.ok(&format!("build games.pgn --min-games 1 -o {book}"));
        sandbox.ok(&format!("edit {book} --set c4=50% --set g3=10%"));
        assert_eq!(shares(&sandbox, book), "c4:50 d4:10 e4:30 g3:10", "{book}");
        sandbox.ok(&format!("edit {book} --set g3=20% --remove c4"));
        assert_eq!(shares(&sandbox, book), "d4:20 e4:60 g3:20", "{book}");
        sandbox.fails(&format!("edit {book} --set e4=70% --set d4=40%"), 2, "more than 100%");
        sandbox.fails(&format!("edit {book} --set e4=70% --set d4=40"), 2, "either shares or weights");
        sandbox.fails(&format!("edit {book} --set e4=10% --set d4=10% --set g3=10%"), 1, "must add up to 100%");
        sandbox.ok(&format!("edit {book} --set d4=100%"));
        assert!(shares(&sandbox, book).starts_with("d4:100"), "{book}");
    }
}

#[test]
fn a_released_position_is_as_it_was_before_its_edits() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "1. e4 e5 1-0\n".repeat(3) + "1. d4 d5 1-0\n1. g4 d5 1-0\n");
    sandbox.ok("build games.pgn --min-games 1 -o book.tbk");
    sandbox.ok("grow book.tbk --evals library");
    let before = sandbox.read("book.tbk");
    sandbox.fails("edit book.tbk --release", 1, "nothing was set");
    sandbox.ok("edit book.tbk --set g4=50% --set a3=5% --remove d4");
    assert_eq!(shares(&sandbox, "book.tbk"), "a3:5 e4:45 g4:50");
    sandbox.ok("edit book.tbk --release");
    assert_eq!(sandbox.read("book.tbk"), before);
    sandbox.ok("merge book.tbk -o book.bin");
    sandbox.fails("edit book.bin --release", 65, "only a .tbk");
}

#[test]
fn a_table_shows_weights_only_where_the_book_stores_them() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "1. e4 1-0\n");
    sandbox.ok("build games.pgn --min-games 1 -o book.bin");
    assert!(sandbox.ok("probe --book book.bin").contains("weight"));
    assert!(!sandbox.ok("probe").contains("weight") && !sandbox.ok("probe --book club:1500").contains("weight"));
    // Some of these moves have games only at other ratings.
    assert!(!sandbox.ok("probe --book club:1900 --moves 'e4 e5'").contains("weight"));
    assert!(!sandbox.ok("probe --book club:1500 --moves 'h4 a5 h5 a4 Rh3'").contains("weight"));
    assert!(sandbox.json("probe")["moves"][0]["weight"].is_u64());
}

#[test]
fn a_release_keeps_an_authors_weights_beside_games() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "1. e4 e5 1-0\n");
    sandbox.write("author.pgn", "1. d4 {weight 99} d5 {weight 5} *\n");
    sandbox.ok("build games.pgn --min-games 1 -o games.tbk");
    sandbox.ok("merge games.tbk author.pgn --mode sum -o book.tbk");
    sandbox.fails("edit book.tbk --set e4=150%", 2, "from 0% to 100%");
    sandbox.ok("edit book.tbk --set e4=25%");
    assert!(sandbox.run("edit book.tbk --release").err.contains("the edited ones stay"));
    assert_eq!(shares(&sandbox, "book.tbk"), "d4:75 e4:25");
}

#[test]
fn a_release_takes_out_a_move_that_was_set_where_there_are_no_games() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "1. e4 e5 1-0\n");
    sandbox.ok("build games.pgn --min-games 1 -o book.tbk");
    let before = sandbox.read("book.tbk");
    sandbox.ok("edit book.tbk --moves 'e4 e5' --set Ke2=100%");
    sandbox.ok("edit book.tbk --moves 'e4 e5' --release");
    assert_eq!(sandbox.read("book.tbk"), before);
}

#[test]
fn a_release_keeps_the_authors_moves_that_a_merge_has_fixed() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "1. e4 e5 1-0\n");
    sandbox.write("author.pgn", "1. d4 {weight 3} (1. c4 {weight 1}) *\n");
    sandbox.ok("build games.pgn --min-games 1 -o games.tbk");
    sandbox.ok("grow games.tbk --evals library");
    sandbox.ok("merge author.pgn games.tbk -o book.tbk");
    sandbox.ok("edit book.tbk --set c4=50%");
    assert!(sandbox.run("edit book.tbk --release").err.contains("the edited ones stay"));
    assert!(shares(&sandbox, "book.tbk").contains("c4"));
}

#[test]
fn a_merge_keeps_every_books_comments_on_the_moves_that_stay() {
    let sandbox = Sandbox::new();
    sandbox.write("first.pgn", "1. e4 {Best by test.} e5 *");
    sandbox.write("second.pgn", "1. e4 {Open games.} e5 {Solid.} *");
    for mode in ["first", "blend", "sum"] {
        sandbox.ok(&format!("merge first.pgn second.pgn first.pgn --mode {mode} -o {mode}.tbk"));
        let comment =
            |moves| sandbox.json(&format!("probe --book {mode}.tbk --moves '{moves}'"))["moves"][0]["comment"].clone();
        assert_eq!([comment(""), comment("e4")], ["Best by test. Open games.", "Solid."], "{mode}");
    }
}
