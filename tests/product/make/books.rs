//! `build`, `merge`, `export` and `classify`.

use std::io::Write;

use crate::sandbox::Sandbox;

const GAMES: &str = r#"[Date "1990.??.??"] [WhiteElo "2500"] [BlackElo "2400"] [TimeControl "180+2"] [Result "1-0"] 1. e4 e5 1-0
[Date "2001.05.06"] [WhiteElo "2500"] [TimeControl "40/7200:3600"] [Result "1/2-1/2"] 1. e4 c5 1/2-1/2
[Date "????.??.??"] [Result "0-1"] 1. d4 d5 0-1
[Date "2002.01.01"] [Result "*"] 1. c4 *
[Variant "Chess960"] 1. a4 *
"#;

fn with_games() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", GAMES);
    sandbox
}

#[test]
fn weights_are_half_points_and_filters_pick_games() {
    let sandbox = with_games();
    for (flags, start, after_e4) in [
        ("", "e4:3 c4:1", "c5:1"),
        ("--max-ply 1", "e4:3 c4:1", ""),
        ("--color black", "", "c5:1"),
        ("--min-elo 2400", "e4:2", ""),
        ("--since 1991 --until 2001-05", "e4:1", "c5:1"),
        ("--time-control blitz,rapid", "e4:2", ""),
        ("--time-control classical", "e4:1", "c5:1"),
    ] {
        sandbox.ok(&format!("build games.pgn -o b.bin --min-games 1 {flags}"));
        assert_eq!(
            (sandbox.weights("--book b.bin"), sandbox.weights("--book b.bin --moves e4")),
            (start.into(), after_e4.into()),
            "{flags}"
        );
    }
    assert!(
        sandbox
            .run("build games.pgn -o b.bin --min-games 2")
            .err
            .contains("5 games read, 1 skipped as Chess960 or another variant; 1 entry")
    );
}

#[test]
fn a_failed_build_names_the_flag_and_leaves_the_old_book() {
    let sandbox = with_games();
    sandbox.write("b.bin", "old");
    sandbox.fails("build games.pgn -o b.bin", 65, "lower --min-games to 2");
    sandbox.fails("build games.pgn -o b.bin --min-elo 3000", 65, "--min-elo");
    sandbox.fails("build games.pgn none.pgn -o b.bin", 66, "none.pgn");
    sandbox.fails("build games.pgn -o nowhere/b.bin", 74, "nowhere");
    sandbox.fails("build games.pgn -o games.pgn", 2, "overwritten");
    assert_eq!((sandbox.text("b.bin"), std::fs::read_dir(sandbox.path("")).unwrap().count()), ("old".into(), 2));
}

#[test]
fn archives_read_as_their_content_and_a_truncated_one_is_an_error() {
    let sandbox = with_games();
    sandbox.ok("build games.pgn games.pgn -o plain.bin --min-games 1");
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    gzip.write_all(GAMES.as_bytes()).and_then(|()| bzip2.write_all(GAMES.as_bytes())).unwrap();
    for (name, content) in [("a.pgn", GAMES), ("readme.txt", "1. h4 *"), ("b/c.PGN", GAMES)] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    let streams = [gzip.finish().unwrap(), bzip2.finish().unwrap(), zstd::encode_all(GAMES.as_bytes(), 1).unwrap()];
    for archive in streams.map(|stream| stream.repeat(2)).into_iter().chain([zip.finish().unwrap().into_inner()]) {
        sandbox.write("packed", &archive);
        sandbox.ok("build packed -o file.bin --min-games 1");
        assert_eq!(sandbox.pipe("build - -o piped.bin --min-games 1", &archive).status, 0);
        assert!(
            sandbox.read("file.bin") == sandbox.read("plain.bin")
                && sandbox.read("piped.bin") == sandbox.read("plain.bin")
        );
        sandbox.write("packed", &archive[..archive.len() - 9]);
        sandbox.fails("build packed -o file.bin --min-games 1", 65, "truncated");
    }
    let utf16: Vec<u8> = format!("\u{feff}{GAMES}{GAMES}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.pipe("build - -o utf16.bin --min-games 1", utf16);
    assert_eq!(sandbox.read("utf16.bin"), sandbox.read("plain.bin"));
}

#[test]
fn threads_and_memory_do_not_change_a_byte_and_large_counts_keep_their_shares() {
    let sandbox = Sandbox::new();
    let lines = sandbox.ok("export -o -");
    sandbox.write("games.pgn", lines + &"1. a3 1-0\n".repeat(60_000) + &"1. h3 1-0\n".repeat(20_000));
    sandbox.ok("build games.pgn -o one.bin --threads 1");
    for flags in ["--threads 5", "--memory 64K", "--threads 2 --memory 30M"] {
        sandbox.ok(&format!("build games.pgn -o other.bin {flags}"));
        assert!(sandbox.read("one.bin") == sandbox.read("other.bin"), "{flags}");
    }
    assert!(sandbox.weights("--book one.bin").starts_with("a3:65535 h3:2184"));
}

#[test]
fn a_repertoire_keeps_variations_and_drops_its_own_mistakes() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "r.pgn",
        "1. e4 (1. d4? d5) e6 (1... c6?! 2. d4 d5) (1... f6 $4 2. d4 g5) (1... g5 ?) (1... h5??) 2. d4 d5 1-0",
    );
    sandbox.ok("build r.pgn -o r.bin --repertoire black");
    for (moves, weights) in
        [("''", ""), ("e4", "e6:10 c6:1"), ("d4", "d5:10"), ("'e4 c6 d4'", "d5:10"), ("'e4 f6 d4'", "")]
    {
        assert_eq!(sandbox.weights(&format!("--book r.bin --moves {moves}")), weights);
    }
    // The tree finds White's moves again, and gives the same book back.
    sandbox.ok("export --book r.bin -o tree.pgn");
    sandbox.ok("build tree.pgn -o again.bin --repertoire black");
    assert_eq!(sandbox.read("again.bin"), sandbox.read("r.bin"));
    sandbox.ok("build r.pgn -o r.bin --repertoire black --keep-mistakes");
    assert_eq!(sandbox.weights("--book r.bin --moves e4").split(' ').count(), 5);
}

fn entry(key: u64, mv: u16, weight: u16) -> Vec<u8> {
    [&key.to_be_bytes()[..], &mv.to_be_bytes(), &weight.to_be_bytes(), &[0; 4]].concat()
}

const START: u64 = 0x463b96181691fc9c;
const E4: u16 = 0x031c;
const D4: u16 = 0x02db;

#[test]
fn merging_neither_wraps_nor_drowns() {
    let sandbox = Sandbox::new();
    sandbox.write("large.bin", entry(START, E4, 40_000));
    sandbox.write("small.bin", [entry(START, E4, 1), entry(START, D4, 1), entry(u64::MAX, E4, 5)].concat());
    sandbox.ok("merge large.bin small.bin -o first.bin");
    assert_eq!(sandbox.read("first.bin"), [entry(START, E4, 40_000), entry(u64::MAX, E4, 5)].concat());
    sandbox.ok("merge large.bin small.bin -o large.bin --mode blend");
    assert_eq!(sandbox.weights("--book large.bin"), "e4:49151 d4:16384");
}

#[test]
fn weightless_and_illegal_entries_are_never_played_and_foreign_files_are_named() {
    let sandbox = with_games();
    sandbox.write("odd.bin", [entry(START, E4, 0), entry(START, 0x0324, 900), entry(START, D4, 1)].concat());
    assert_eq!(sandbox.engine("--book odd.bin").count("", "d2d4"), 200);
    sandbox.fails("check odd.bin", 1, "e2e5 is illegal");
    for (name, bytes, cause) in [
        ("ragged.bin", entry(START, E4, 1).repeat(2)[..20].to_vec(), "16-byte"),
        ("unsorted.bin", [entry(9, E4, 1), entry(3, E4, 1)].concat(), "not in order"),
        ("games.bin", GAMES.as_bytes()[..16].to_vec(), "PGN"),
        ("book.abk", b"\x03ABK".repeat(9), "ABK"),
        ("book.ctg", [entry(9, E4, 1), entry(3, E4, 1)].concat(), "CTG"),
    ] {
        sandbox.write(name, bytes);
        sandbox.fails(&format!("probe --book {name}"), 65, cause);
        assert!(sandbox.engine("").set("BookFile", name).contains(cause));
    }
}

#[test]
fn export_warns_of_a_tree_that_cannot_be_read_back() {
    let sandbox = Sandbox::new();
    let chapter = |mv: &str| format!("1. {mv} {{{}}} *\n\n", "word ".repeat(1_400_000));
    sandbox.write("long.pgn", ["a3", "b3", "c3", "d3", "e3"].map(chapter).concat());
    assert!(sandbox.run("export --book long.pgn -o tree.pgn").err.contains("too large for Tabiya to read back"));
    assert_eq!(sandbox.run("probe --book tree.pgn").status, 65);
}

#[test]
fn exports_hold_what_the_library_does() {
    let sandbox = Sandbox::new();
    sandbox.ok("export --opening french -o french/");
    assert_eq!(sandbox.json("list --library french"), sandbox.json("list french"));
    sandbox.ok("check --strict french");
    assert_eq!(
        sandbox.json("probe --library french --moves 'e4 e6'")["moves"][0]["games"],
        sandbox.json("probe --moves 'e4 e6'")["moves"][0]["games"]
    );
    assert_eq!(sandbox.weights("--library french --moves e4").split(' ').count(), 1);
    sandbox.ok("export --opening najdorf -o najdorf.bin");
    assert!(
        sandbox.weights("--book najdorf.bin --moves e4").starts_with("c5:")
            && sandbox.weights("--book najdorf.bin --moves d4").is_empty()
    );
    let inside = "--moves 'e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 a4'";
    assert_eq!(
        sandbox.weights(&format!("--book najdorf.bin {inside}")).split(' ').next(),
        sandbox.weights(inside).split(' ').next()
    );
    sandbox.fails("export -o book.ctg", 2, ".bin, .pgn or /");
}

#[test]
fn classify_names_by_position_and_changes_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.write("lines/Clo", "d2d4g8f6c2c4,A50 Indian\nd2d4g8f6c2c4e7e6,-\n");
    let games = b"[White \"M\xfcller\"]\r\n[ECO \"A10\"]\r\n\r\n1. c4 {x} Nf6 2. d4 e6 3. h4 *\r\n\r\n[White \"b\"]\r\n\r\n1. h4 *\r\n";
    sandbox.write("games.pgn", games);
    let output = sandbox.command("classify games.pgn --library lines").output().unwrap().stdout;
    assert_eq!(output, [&games[..18], b"[ECO \"A50\"]\r\n[Opening \"Indian\"]", &games[29..]].concat());
    assert_eq!(
        sandbox.ok("classify games.pgn --library lines --json"),
        "{\"game\":1,\"eco\":\"A50\",\"name\":\"Indian\",\"book_plies\":4}\n{\"game\":2,\"eco\":null,\"name\":null,\"book_plies\":0}\n"
    );
}

#[test]
fn annotating_from_games_gives_weights_and_continuations() {
    let sandbox = Sandbox::new();
    sandbox.write("lines/Hop", "e2e4c7c5,a\ne2e4e7e6,b\ne2e4e7e6d2d3,c\n");
    sandbox.write(
        "games.pgn",
        "1. e4 c5 2. Nf3 0-1\n".repeat(4) + &"1. d4 1-0\n".repeat(3) + "1. e4 c5 2. a3 1/2-1/2\n1. e4 e6 *",
    );
    sandbox.ok("annotate --library lines --games games.pgn");
    assert_eq!(sandbox.weights("--library lines"), "e4:5 d4:3");
    assert_eq!(sandbox.weights("--library lines --moves e4"), "c5:5 e6:1");
    assert_eq!(sandbox.weights("--library lines --moves 'e4 c5'"), "Nf3:4");
    assert!(sandbox.ok("probe --library lines --moves e4").contains("80/20/0%"));
    sandbox.ok("annotate --library lines --games games.pgn --only-ends");
    assert_eq!(sandbox.weights("--library lines"), "e4:5");
    std::fs::remove_file(sandbox.path("lines/book.tbk")).unwrap();
    sandbox.write("lines/book.stats", "tabiya-statistics 9\n");
    sandbox.fails("annotate --library lines --games games.pgn", 65, "version 9");
    assert_eq!(sandbox.weights("--library lines --moves e4"), "e6:2 c5:1");
}

#[test]
fn a_sum_loses_no_move_and_buries_none() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "1. e4 1-0\n".repeat(90) + &"1. d4 1-0\n".repeat(70));
    sandbox.write("repertoire.pgn", "1. e4 *");
    sandbox.write("rows/Clo", "c2c4,English\n");
    sandbox.ok("build games.pgn -o games.tbk");
    sandbox.ok("merge repertoire.pgn -o repertoire.bin");
    sandbox.ok("merge games.tbk repertoire.pgn --mode sum -o sum.tbk");
    assert_eq!(sandbox.weights("--book sum.tbk"), "e4:100 d4:70");
    sandbox.ok("merge rows repertoire.bin --mode sum -o sum.bin");
    assert_eq!(sandbox.weights("--book sum.bin"), "e4:10 c4:1");
    sandbox.fails("merge games.tbk --old repertoire.bin --mode sum -o old.tbk", 2, "no age");
}

#[test]
fn chapters_share_their_warnings_and_keep_their_comments_in_every_form() {
    let sandbox = Sandbox::new();
    sandbox.write("two.pgn", "1. e4 e5 (1... c5 {unsound}) *\n\n1. e4 e5?? (1... c5 {sound}) *\n");
    for book in ["two.bin", "two.tbk"] {
        sandbox.ok(&format!("build two.pgn --repertoire black -o {book}"));
        let moves = sandbox.json(&format!("probe --book {book} --moves e4"))["moves"].clone();
        assert_eq!((&moves[0]["san"], &moves[0]["share"]), (&"c5".into(), &1.0.into()), "{book}");
    }
    assert_eq!(sandbox.json("probe --book two.tbk --moves e4")["moves"][0]["comment"], "unsound sound");
}
