//! Every command takes any book, and the library's parts join without harming each other.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const REPERTOIRE: &str = "1. e4 e6! {solid} (1... f6?? {weakens the king} 2. d4 g5) (1... c6) 2. d4 d5 *";

fn games(count: usize) -> Vec<String> {
    let lines = ["e4 e5 Nf3 Nc6", "e4 c5 Nf3 d6", "d4 Nf6 c4 e6", "c4 Nf6 d4 e6", "c4 e6 d4 Nf6", "e4 e5 f4", "g3"];
    let results = ["1-0", "1/2-1/2", "0-1"];
    (0..count).map(|n| format!("[Result \"{0}\"]\n\n{1} {0}\n\n", results[n % 3], lines[n * n % 11 % 7])).collect()
}

#[track_caller]
fn book_move(sandbox: &Sandbox, arguments: &str, san: &str) -> Value {
    let probe = sandbox.json(&format!("probe {arguments}"));
    probe["moves"].as_array().unwrap().iter().find(|mv| mv["san"] == san).cloned().unwrap_or_default()
}

#[test]
fn a_tbk_keeps_results_and_counts_a_game_once_in_a_position() {
    let sandbox = Sandbox::new();
    sandbox
        .write("games.pgn", "1. e4 f6 1-0\n1. e4 e5 1/2-1/2\n1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. Nf3 0-1");
    sandbox.ok("build games.pgn -o b.tbk --min-games 1");
    let only_lost = book_move(&sandbox, "--book b.tbk --moves e4", "f6");
    assert_eq!(["games", "wins", "draws", "losses"].map(|key| &only_lost[key]), [1, 0, 0, 1]);
    assert_eq!(sandbox.weights("--book b.tbk"), "e4:2 Nf3:1");
    sandbox.ok("build games.pgn -o b.bin --min-games 1");
    assert_eq!(sandbox.weights("--book b.bin --moves Nf3"), "Nf6:4");
    sandbox.ok("add row --moves e4 --library lines");
    sandbox.ok("annotate --library lines --games games.pgn --min-games 2");
    assert_eq!(sandbox.weights("--library lines"), "e4:2");
}

#[test]
fn parts_add_up_to_the_whole_byte_for_byte() {
    let sandbox = Sandbox::new();
    let games = games(60);
    // The last two parts are the same games, which still count twice.
    for (number, part) in [&games[..7], &games[7..], &games[7..]].into_iter().enumerate() {
        sandbox.write(&format!("{number}.pgn"), part.concat());
        sandbox.ok(&format!("build {number}.pgn -o {number}.tbk --min-games 1"));
    }
    for min_games in [1, 15] {
        sandbox.ok(&format!("build 0.pgn 1.pgn 2.pgn -o whole.tbk --min-games {min_games}"));
        sandbox.ok(&format!("merge 2.tbk 0.tbk 1.tbk --mode sum --min-games {min_games} -o sum.tbk"));
        assert!(sandbox.read("sum.tbk") == sandbox.read("whole.tbk"));
    }
}

#[test]
fn old_games_count_a_twentieth_and_a_common_position_keeps_its_recent_moves() {
    let sandbox = Sandbox::new();
    sandbox.write("old.pgn", "1. e4 1-0\n".repeat(40) + "1. a3 1-0\n");
    sandbox.write("new.pgn", "1. d4 1-0\n".repeat(3) + "1. b3 e5 1-0\n");
    sandbox.ok("build old.pgn -o old.tbk --min-games 1");
    sandbox.ok("build new.pgn -o new.tbk --min-games 1");
    sandbox.ok("merge new.tbk --old old.tbk --mode sum --min-games 3 --min-position-games 3 -o b.tbk");
    assert_eq!(sandbox.weights("--book b.tbk"), "d4:3000 e4:2000 b3:1000");
    assert_eq!(["games", "recent"].map(|key| book_move(&sandbox, "--book b.tbk", "e4")[key].clone()), [40, 0]);
    assert_eq!(sandbox.weights("--book b.tbk --moves b3"), "");
    sandbox.fails("merge new.tbk --old old.tbk -o b.tbk", 2, "--mode sum");
}

#[test]
fn a_repertoire_is_a_book_as_it_stands_and_as_a_tbk() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.pgn", REPERTOIRE);
    sandbox.ok("merge mine.pgn -o merged.tbk");
    sandbox.ok("export --book mine.pgn -o exported.tbk");
    sandbox.ok("build mine.pgn --repertoire black -o built.tbk");
    sandbox.ok("export --book merged.tbk -o again.pgn");
    for book in ["mine.pgn", "merged.tbk", "exported.tbk", "built.tbk", "again.pgn"] {
        let after_e4 = format!("--book {book} --moves e4");
        let facts = |san| ["mark", "comment", "playable"].map(|key| book_move(&sandbox, &after_e4, san)[key].clone());
        assert_eq!(sandbox.weights(&after_e4), "e6:10 c6:1 f6:0", "{book}");
        assert_eq!(facts("e6"), [json!("!"), json!("solid"), json!(true)]);
        assert_eq!(facts("f6"), [json!("??"), json!("weakens the king"), json!(false)]);
        let mut engine = sandbox.engine(&format!("--book {book}"));
        engine.set("BookPolicy", "uniform");
        assert_eq!(engine.count("e2e4", "e7e6 c7c6"), 200);
    }
    assert_eq!(book_move(&sandbox, "--book mine.pgn --moves e4", "e6")["line"], json!(["e7e6", "d2d4", "d7d5"]));
    assert!(sandbox.run("merge mine.pgn -o mine.bin").err.contains("cannot hold the book's marks or comments"));
    for output in ["other.pgn", "other.abk"] {
        sandbox.ok(&format!("merge mine.pgn -o {output}"));
        assert_eq!(sandbox.weights(&format!("--book {output} --moves e4")), "e6:10 c6:1 f6:0");
    }
    sandbox.ok("merge mine.pgn -o merged/");
    assert_eq!(sandbox.weights("--library merged --moves e4").split(' ').count(), 2);
    assert_eq!(sandbox.weights("--book mine.bin --moves e4"), "e6:10 c6:1");
    sandbox.ok("export --book mine.pgn -o rows/");
    assert_eq!(sandbox.weights("--library rows --moves e4").split(' ').count(), 2);
}

#[test]
fn every_command_takes_every_book_whatever_it_is_called() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.pgn", REPERTOIRE);
    sandbox.ok("export --book mine.pgn -o folder/");
    for form in ["tbk", "bin", "abk", "pgn"] {
        sandbox.ok(&format!("export --book mine.pgn -o b.{form}"));
        sandbox.write(&format!("{form}-book"), sandbox.read(&format!("b.{form}")));
    }
    for book in ["tbk-book", "bin-book", "abk-book", "pgn-book", "folder"] {
        assert_eq!(sandbox.ok(&format!("show --book {book} 1. e4 e6 2. d4 --format uci")), "e2e4 e7e6 d2d4\n");
        assert!(sandbox.ok(&format!("show --book {book} 1. e4 e6 --format svg")).contains("d2d4 100%"));
        assert!(sandbox.pipe(&format!("replay --book {book} french"), "last\nplay d4\nbook").out.contains("d7d5"));
        assert_eq!(sandbox.ok(&format!("suite --book {book} --count 2 --plies 2 -o -")).lines().count(), 2);
        assert!(sandbox.ok(&format!("check --book {book}")).contains("first moves: e4 100%"));
        sandbox.ok(&format!("merge {book} -o merged.tbk"));
        sandbox.ok(&format!("diff {book} merged.tbk"));
        assert!(sandbox.engine(&format!("--book {book}")).answer("e2e4 e7e6").contains("pv d2d4 d7d5"));
    }
    let replayed = sandbox.pipe("replay --book mine.pgn", "next 2\nlast").out;
    assert!(replayed.contains("ply 2/4: 1... e6!\n{solid}") && replayed.contains("ply 4/4: 2... d5"), "{replayed}");
}

#[test]
fn a_cut_damaged_or_later_tbk_is_refused_by_name_and_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", games(20).concat());
    sandbox.ok("build games.pgn -o b.tbk --min-games 1");
    let whole = sandbox.read("b.tbk");
    let changed = |at: usize| [&whole[..at], &[whole[at] + 1], &whole[at + 1..]].concat();
    for (bytes, cause) in [
        (Vec::new(), "cut short"),
        (whole[..40].to_vec(), "cut short"),
        (whole[..whole.len() - 1].to_vec(), "cut short"),
        (changed(100), "damaged"),
        (changed(8), "version 2"),
    ] {
        sandbox.write("lines/Ope", "e2e4,x\n");
        sandbox.write("lines/book.tbk", &bytes);
        for command in ["probe --book", "check", "merge -o out.tbk", "grow --engine none", "edit --set e4=1"] {
            sandbox.fails(&format!("{command} lines/book.tbk"), 65, "book.tbk");
        }
        sandbox.fails("probe --book lines/book.tbk", 65, cause);
        sandbox.fails("annotate --library lines --games games.pgn", 65, cause);
        assert_eq!(sandbox.weights("--library lines"), "e4:1");
        assert!(sandbox.engine("").set("BookFile", "lines/book.tbk").contains(cause));
        assert!(sandbox.read("lines/book.tbk") == bytes);
    }
    sandbox.fails("build games.pgn -o lines/book.tbk", 65, "version 2");
}

#[test]
fn saving_a_line_changes_nothing_that_the_book_plays() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "1. e4 c5 2. h3 a5 3. Rh2 *\n");
    let outputs = || {
        let commands = [
            "suite --count 200 --plies 8 -o -",
            "suite --count 50 --plies 6 --opening sicilian -o -",
            "'genfens 200 seed 1 book None' quit",
            "classify games.pgn",
        ];
        commands.map(|command| sandbox.ok(command))
    };
    let playable = || {
        let probe = sandbox.json("probe --moves 'e4 e5 Nc3 Nc6 d4'");
        let moves = probe["moves"].as_array().unwrap().iter().filter(|mv| mv["playable"] == true);
        Vec::from_iter(moves.map(|mv| format!("{} {}", mv["san"].as_str().unwrap(), mv["source"].as_str().unwrap())))
    };
    let before = outputs();
    assert_eq!(playable(), ["Nxd4 engine"]);
    sandbox.ok("add Mine --moves 'e4 e5 Nc3 Nc6 d4 Nxd4'");
    sandbox.ok("add 'My Sicilian rook' --moves 'e4 c5 h3 a5 Rh2 a4'");
    assert!(outputs() == before);
    assert_eq!(playable(), ["Nxd4 own"]);
    assert!(sandbox.ok("suite --count 1 --plies 6 --opening 'sicilian rook' -o - --format pgn").contains("3. Rh2 a4"));
}

#[test]
fn rows_that_join_an_annotated_folder_are_played() {
    let sandbox = Sandbox::new();
    sandbox.ok("export --opening french -o rep/");
    sandbox.ok("export --opening caro-kann -o rep/");
    sandbox.ok("add Mine --moves 'e4 b6' --library rep");
    for san in ["e6", "c6"] {
        let games = |library| book_move(&sandbox, &format!("{library} --moves e4"), san)["games"].clone();
        assert_eq!(games("--library rep"), games(""));
    }
    for san in ["e6", "c6", "b6"] {
        assert!(book_move(&sandbox, "--library rep --moves e4", san)["share"].as_f64().unwrap() > 0.1, "{san}");
    }
    // Its moves go with a row, though the statistics still have them.
    std::fs::remove_file(sandbox.path("rep/Pir")).or_else(|_| std::fs::remove_file(sandbox.path("rep/Hop"))).unwrap();
    assert!(book_move(&sandbox, "--library rep --moves e4", "b6").is_null());
}

#[test]
fn the_users_statistics_add_to_the_bundled_ones() {
    let sandbox = Sandbox::new();
    let games =
        |moves: &str, san| book_move(&sandbox, &format!("--moves '{moves}'"), san)["games"].as_u64().unwrap_or(0);
    let before = games("e4", "c5");
    sandbox.ok("add Mine --moves 'e4 c5 Ke2'");
    sandbox.write("club.pgn", "1. e4 c5 2. Ke2 1-0\n".repeat(7));
    sandbox.ok("annotate --games club.pgn");
    assert_eq!((games("e4", "c5"), games("e4 c5", "Ke2")), (before + 7, 7));
}
