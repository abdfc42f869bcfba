//! No output loses searches, hand edits or another writer's change.

use std::io::Write;

use crate::sandbox::{Sandbox, Start};

/// Searches of the start, and of the positions after 1. e4 and 1. d4.
const JOURNAL: &str = "tabiya-journal 1\nrun 5000 Fish 1\nall 463b96181691fc9c 031c cp 28 5000\n\
                       all 823c9b50fd114196 0d24 cp -28 5000\nall 830eb9b20758d1de 0ce3 cp -10 5000\n";

/// `stopped.tbk` has its searches in its journal, `grown.tbk` in itself, and `new.tbk` has none.
fn with_books() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("old.pgn", "1. e4 e5 1-0\n\n1. d4 d5 0-1\n");
    sandbox.write("new.pgn", "1. c4 e5 1-0\n\n1. e4 c5 1-0\n");
    sandbox.ok("build old.pgn --min-games 1 -o stopped.tbk");
    sandbox.ok("build new.pgn --min-games 1 -o new.tbk");
    sandbox.write("stopped.tbk.journal", JOURNAL);
    sandbox.ok("merge stopped.tbk -o grown.tbk");
    sandbox
}

fn eval(sandbox: &Sandbox, arguments: &str, san: &str) -> Option<i64> {
    let probe = sandbox.json(&format!("probe {arguments}"));
    probe["moves"].as_array().unwrap().iter().find(|mv| mv["san"] == san)?["eval"].as_i64()
}

#[test]
fn every_reader_sees_the_searches_of_a_stopped_run() {
    let sandbox = with_books();
    sandbox.ok("export --book stopped.tbk -o copy.tbk");
    for book in ["stopped.tbk", "grown.tbk", "copy.tbk"] {
        assert_eq!(eval(&sandbox, &format!("--book {book}"), "d4"), Some(10), "{book}");
    }
    assert_eq!(sandbox.text("stopped.tbk.journal"), JOURNAL);
    sandbox.write("lines/Ope", "e2e4,x\nd2d4,y\n");
    sandbox.ok("annotate --library lines");
    sandbox.write("lines/book.tbk.journal", JOURNAL);
    assert_eq!(eval(&sandbox, "--library lines", "d4"), Some(10));
    sandbox.ok("edit stopped.tbk --moves e4 --set c5=1");
    assert!(!sandbox.path("stopped.tbk.journal").exists());
    assert_eq!(eval(&sandbox, "--book stopped.tbk", "d4"), Some(10));
}

#[test]
fn a_refutation_deep_in_a_journal_reaches_every_job_that_writes_or_describes_the_book() {
    let sandbox = with_books();
    // After 1. e4 e5, a far deeper search has White lost.
    let refuted = "all 0844931a6ef4b9a0 0195 cp -400 5000000\n";
    sandbox.write("stopped.tbk.journal", JOURNAL.to_owned() + refuted);
    sandbox.ok("merge stopped.tbk -o saved.tbk");
    assert_eq!(eval(&sandbox, "--book saved.tbk", "e4"), Some(-400));
    let first_moves = |book: &str| {
        sandbox.ok(&format!("check {book}")).lines().find(|line| line.contains("first moves")).unwrap().to_owned()
    };
    assert_eq!(first_moves("stopped.tbk"), first_moves("saved.tbk"));
    sandbox.ok("export --book stopped.tbk --opening '1. e4; 1. d4' -o part.tbk");
    sandbox.ok("edit stopped.tbk --remove d4 -o ./stopped.tbk");
    for book in ["part.tbk", "stopped.tbk"] {
        assert_eq!(eval(&sandbox, &format!("--book {book}"), "e4"), Some(-400), "{book}");
    }
}

#[test]
fn a_merge_updates_its_input_under_any_spelling() {
    let sandbox = with_books();
    sandbox.ok("merge grown.tbk new.tbk --mode sum -o ./grown.tbk");
    assert!(sandbox.weights("--book grown.tbk").contains("c4"));
}

#[test]
fn a_spoiled_journal_puts_no_illegal_move_into_the_book() {
    let sandbox = with_books();
    sandbox.write("stopped.tbk.journal", JOURNAL.replace("031c", "033c").replace("823c9b", "823c9a"));
    sandbox.ok("merge stopped.tbk -o saved.tbk");
    assert!(sandbox.ok("check saved.tbk").contains("with 3 positions"));
    // The bundled library would lend its own value.
    sandbox.write("bare/Ope", "e2e4,x\n");
    assert_eq!(["e4", "d4"].map(|san| eval(&sandbox, "--library bare --book saved.tbk", san)), [None, Some(10)]);
}

#[test]
fn edit_takes_out_an_illegal_move() {
    let sandbox = Sandbox::new();
    let entry =
        |mv: u16| [&0x463b_9618_1691_fc9c_u64.to_be_bytes()[..], &mv.to_be_bytes(), &[0, 1, 0, 0, 0, 0]].concat();
    sandbox.write("spoiled.bin", [entry(0x031c), entry(0x033c)].concat());
    sandbox.ok("merge spoiled.bin -o spoiled.tbk");
    for book in ["spoiled.bin", "spoiled.tbk"] {
        sandbox.fails(&format!("check {book}"), 1, "e2e8 is illegal");
        sandbox.ok(&format!("edit {book} --remove e2e8"));
        sandbox.ok(&format!("check {book}"));
        sandbox.fails(&format!("edit {book} --remove e2e8"), 65, "not in the book");
    }
}

#[test]
fn an_output_that_would_lose_searches_or_hand_edits_is_refused() {
    let sandbox = with_books();
    sandbox.ok("build old.pgn --min-games 1 -o weighted.tbk");
    sandbox.ok("edit weighted.tbk --remove d4 -o pruned.tbk");
    sandbox.ok("edit weighted.tbk --set d4=7");
    for (book, cause) in
        [("grown.tbk", "grown"), ("stopped.tbk", "grown"), ("weighted.tbk", "by hand"), ("pruned.tbk", "by hand")]
    {
        let before = sandbox.read(book);
        for command in [
            "build new.pgn --min-games 1",
            "merge new.tbk",
            "export --book new.tbk",
            "export --book new.tbk --opening sicilian",
            "edit new.tbk --set e4=1",
        ] {
            sandbox.fails(&format!("{command} -o {book}"), 2, cause);
            assert!(sandbox.read(book) == before, "{command} -o {book}");
        }
    }
    sandbox.fails("merge new.tbk weighted.tbk -o weighted.tbk", 2, "by hand");
    sandbox.fails("merge new.tbk weighted.tbk --mode blend -o weighted.tbk", 2, "by hand");
    sandbox.ok("merge new.tbk weighted.tbk --mode sum -o weighted.tbk");
    assert!(sandbox.weights("--book weighted.tbk").starts_with("d4:7"));
    sandbox.ok("export --book stopped.tbk -o grown.tbk");
    sandbox.write("mine.pgn", "1. e4 {My own words} e6 *");
    sandbox.fails("export --opening french -o mine.pgn", 2, "would be overwritten");
}

#[test]
fn a_merge_keeps_searches_in_every_mode() {
    for mode in ["first", "blend", "sum"] {
        for inputs in ["new.tbk grown.tbk", "grown.tbk new.tbk", "grown.tbk"] {
            let sandbox = with_books();
            for _ in 0..2 {
                sandbox.ok(&format!("merge {inputs} --mode {mode} -o grown.tbk"));
            }
            assert_eq!(eval(&sandbox, "--book grown.tbk", "e4"), Some(28), "{mode}: {inputs}");
            // Only a book that has every search may replace this one.
            sandbox.ok("export --book grown.tbk -o stopped.tbk");
        }
    }
}

#[test]
fn kept_searches_do_not_change_what_a_blend_or_an_author_plays() {
    let sandbox = with_books();
    sandbox.write("mine.pgn", "1. d4 {weight 3} (1. e4 {weight 1}) *");
    for _ in 0..2 {
        sandbox.ok("merge mine.pgn grown.tbk -o first.tbk");
        assert_eq!(sandbox.weights("--book first.tbk"), "d4:3 e4:1");
    }
    sandbox.ok("merge mine.pgn grown.tbk --mode blend -o first.tbk");
    let shares = |book: &str| sandbox.json(&format!("probe --book {book}"))["moves"].as_array().unwrap().clone();
    let e4 = |book: &str| shares(book).iter().find(|mv| mv["san"] == "e4").unwrap()["share"].as_f64().unwrap();
    assert!((e4("first.tbk") - (0.25 + e4("grown.tbk")) / 2.0).abs() < 0.001);
}

#[test]
fn writers_of_one_book_take_turns() {
    for book in ["b.bin", "b.abk", "b.tbk"] {
        let sandbox = Sandbox::new();
        sandbox.write("line.pgn", "1. e4 *");
        sandbox.ok(&format!("merge line.pgn -o {book}"));
        let moves = ["a3", "b3", "c3", "d3", "f3", "g3", "h3", "Nf3"];
        let edits = moves.map(|mv| sandbox.command(&format!("edit {book} --set {mv}=5")).start());
        for edit in edits {
            assert!(edit.wait_with_output().unwrap().status.success());
        }
        assert_eq!(sandbox.weights(&format!("--book {book}")).split(' ').count(), 1 + moves.len(), "{book}");
    }
}

#[test]
fn a_merge_holds_its_book_from_before_it_reads_it() {
    let sandbox = with_books();
    let mut merge = sandbox.command("merge new.tbk - --mode sum -o new.tbk").start();
    // More than a pipe holds, so the merge is reading its second input once this is written.
    let mut input = merge.stdin.take().unwrap();
    input.write_all("1. g3 *\n\n".repeat(30_000).as_bytes()).unwrap();
    let edit = sandbox.command("edit new.tbk --moves e4 --set h5=9").start();
    std::thread::sleep(std::time::Duration::from_millis(200));
    drop(input);
    assert!(merge.wait().unwrap().success() && edit.wait_with_output().unwrap().status.success());
    assert!(
        sandbox.weights("--book new.tbk").contains("g3")
            && sandbox.weights("--book new.tbk --moves e4").contains("h5:9")
    );
}

#[test]
fn a_log_is_appended_to_no_file_of_another_kind() {
    let sandbox = with_books();
    sandbox.ok("merge new.tbk -o new.bin");
    sandbox.write("rows", "e2e4,x\n");
    for name in ["new.tbk", "new.bin", "new.pgn", "rows", "stopped.tbk.journal"] {
        let before = sandbox.read(name);
        assert!(sandbox.engine("").set("LogFile", name).contains("which a log would spoil"), "{name}");
        assert!(sandbox.read(name) == before, "{name}");
    }
    for _ in 0..2 {
        let mut engine = sandbox.engine("");
        assert_eq!(engine.set("LogFile", "log"), "");
        engine.ask("debug replay najdorf\ndebug last\ndebug book\nisready", "readyok");
    }
}

#[test]
fn export_and_diff_reach_the_positions_that_no_line_does() {
    let sandbox = Sandbox::new();
    let island = "[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"]\n\n1. Kd2 1-0\n";
    sandbox.write("near.pgn", "1. e4 e5 1-0\n\n");
    sandbox.write("all.pgn", sandbox.text("near.pgn") + island);
    sandbox.ok("build all.pgn --min-games 1 -o all.tbk");
    sandbox.ok("build near.pgn --min-games 1 -o near.tbk");
    sandbox.ok("export --book all.tbk -o exported.bin");
    sandbox.ok("merge all.tbk -o merged.bin");
    assert!(sandbox.read("exported.bin") == sandbox.read("merged.bin") && sandbox.read("merged.bin").len() == 3 * 16);
    sandbox.ok("diff all.tbk exported.bin");
    sandbox.fails("diff all.tbk near.tbk", 1, "e1d2      100% -> -");
    let found: serde_json::Value = serde_json::from_str(&sandbox.run("diff near.tbk all.tbk --json").out).unwrap();
    assert!(found[0]["fen"].is_null() && found[0]["key"].is_string() && found[0]["second"]["e1d2"] == 1.0);
}

#[test]
fn a_merge_keeps_a_polyglot_books_header_and_learn_fields() {
    let sandbox = Sandbox::new();
    let e4 = [&0x463b_9618_1691_fc9c_u64.to_be_bytes()[..], &[3, 0x1c, 0, 1, 9, 8, 7, 6]].concat();
    sandbox.write("b.bin", [b"\0\0\0\0\0\0\0\0@PG@\n1.0", &e4[..]].concat());
    sandbox.write("more.pgn", "1. e4 e5 *");
    let before = sandbox.read("b.bin");
    sandbox.ok("merge b.bin more.pgn -o b.bin");
    assert!(sandbox.read("b.bin").starts_with(&before) && sandbox.read("b.bin").len() == 48);
    sandbox.fails("merge b.bin -o b.tbk", 0, "cannot hold the book's learn fields");
}

#[test]
fn a_recount_keeps_the_searches_and_edits_of_lines_that_it_drops() {
    let sandbox = with_books();
    sandbox.write("lines/Ope", "e2e4,x\n");
    sandbox.ok("annotate --library lines --games old.pgn --min-games 1");
    sandbox.write("lines/book.tbk.journal", JOURNAL);
    sandbox.ok("edit lines/book.tbk --moves d4 --set f5=77");
    sandbox.ok("annotate --library lines --games new.pgn --min-games 1");
    assert!(!sandbox.weights("--library lines").contains("d4"));
    sandbox.ok("annotate --library lines --games old.pgn --min-games 1");
    assert!(eval(&sandbox, "--library lines", "d4").is_some());
    assert!(sandbox.weights("--library lines --moves d4").contains("f5:77"));
}

#[test]
fn only_pgn_that_is_as_tabiya_wrote_it_is_replaced() {
    let sandbox = with_books();
    let commands =
        ["export --book old.pgn -o", "export --opening najdorf -o", "suite --count 2 --plies 4 --with-eval -o"];
    let mut written = Vec::new();
    for command in commands.iter().cycle().take(4) {
        sandbox.ok(&format!("{command} ours.pgn"));
        written.push(sandbox.text("ours.pgn"));
        sandbox.write("ours.pgn", sandbox.text("ours.pgn").replace('\n', "\r\n"));
    }
    for theirs in [
        written[0].replacen("weight 10", "weight 99", 1),
        written[1].replacen("e4", "e4!", 1),
        written[1].replacen("[ECO", "[Orientation \"black\"]\n[ECO", 1),
        "[Event \"My French\"]\n\n1. e4 e6 *\n".into(),
        "1. e4 e6 2. d4 d5 *\n".into(),
    ] {
        sandbox.write("theirs.pgn", &theirs);
        for command in commands {
            sandbox.fails(&format!("{command} theirs.pgn"), 2, "would be overwritten");
        }
        assert_eq!(sandbox.text("theirs.pgn"), theirs);
    }
}
