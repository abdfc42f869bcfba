//! Files as people and other programs make them, and damaged ones.

use std::io::Write;

use zip::CompressionMethod;

use crate::sandbox::Sandbox;

const GAME: &str = "[White \"A\"]\n[Black \"B\"]\n\n1. g3 d5 2. Bg2 1/2-1/2\n\n";

fn entries(sandbox: &Sandbox, arguments: &str) -> usize {
    sandbox.ok(&format!("build --min-games 1 -o out.bin {arguments}"));
    sandbox.read("out.bin").len() / 16
}

pub fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, content) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        builder.append_data(&mut header, name, *content).unwrap();
    }
    builder.into_inner().unwrap()
}

fn zip(name: &str, content: &[u8], method: CompressionMethod) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    writer.start_file(name, zip::write::SimpleFileOptions::default().compression_method(method)).unwrap();
    writer.write_all(content).unwrap();
    writer.finish().unwrap().into_inner()
}

#[test]
fn archives_are_read_inside_each_other() {
    let sandbox = Sandbox::new();
    let packed = bzip2(GAME.as_bytes());
    let archive = tar(&[("README", b"e4"), ("._a.pgn", b"\0\x05"), ("games/a.pgn.bz2", &packed)]);
    for bytes in [
        archive.clone(),
        zstd::encode_all(&archive[..], 1).unwrap(),
        zip("a.pgn", GAME.as_bytes(), CompressionMethod::Bzip2),
        zip("a.pgn", GAME.as_bytes(), CompressionMethod::Zstd),
        zip("a.pgn.bz2", &packed, CompressionMethod::Stored),
    ] {
        sandbox.write("games", bytes);
        assert_eq!([entries(&sandbox, "games --threads 1"), entries(&sandbox, "games --threads 2")], [3, 3]);
    }
    sandbox.write("games", &tar(&[("a.pgn", GAME.repeat(30).as_bytes())])[..1024]);
    sandbox.fails("build games -o out.bin", 65, "truncated");
    sandbox.write("games", tar(&[("notes.txt", b"e4")]));
    sandbox.fails("build games -o out.bin", 65, "holds no .pgn");
    sandbox.write("games", (0..6).fold(packed, |inner, _| bzip2(&inner)));
    sandbox.fails("build games -o out.bin", 65, "inside each other");
    let mut lzma = zip("a.pgn", GAME.as_bytes(), CompressionMethod::Stored);
    let index = lzma.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    (lzma[8], lzma[index + 10]) = (14, 14);
    sandbox.write("games", lzma);
    sandbox.fails("build games -o out.bin", 65, "does not read (Lzma)");
}

#[test]
fn a_tar_that_breaks_off_gives_its_complete_games_when_asked() {
    let sandbox = Sandbox::new();
    let cut = &tar(&[("a.pgn", GAME.repeat(30).as_bytes())])[..1024];
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(cut).unwrap();
    gzip.flush().unwrap();
    for bytes in [cut, gzip.get_ref()] {
        sandbox.write("games", bytes);
        for threads in [1, 2] {
            sandbox.fails(&format!("build games -o out.bin --threads {threads}"), 65, "add --allow-truncated");
            assert_eq!(entries(&sandbox, &format!("games --allow-truncated --threads {threads}")), 3);
        }
    }
}

#[test]
fn a_foreign_file_is_called_by_its_name() {
    let sandbox = Sandbox::new();
    let database = [&b"SQLite format 3\0"[..], &[0; 1008]].concat();
    for (bytes, name) in [(&database[..], "SQLite"), (b"\n<!DOCTYPE html><p>1. Not found", "web page")] {
        for file in ["book.db3", "book.bin", "book"] {
            sandbox.write(file, bytes);
            for command in ["probe --book", "check", "build -o out.tbk", "report", "import", "drill --color white"] {
                sandbox.fails(&format!("{command} {file}"), 65, name);
            }
        }
    }
}

#[test]
fn a_document_is_neither_read_as_games_nor_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", GAME);
    let word = [&b"\xd0\xcf\x11\xe0"[..], &[0; 508], GAME.as_bytes()].concat();
    let office = zip("content.xml", b"<?xml version=\"1.0\"?><p>1. e4 1-0</p>", CompressionMethod::Stored);
    let rtf = b"{\\rtf1\n1. e4 1-0}".to_vec();
    for (bytes, cause) in [(word, "binary"), (office, "formatted text"), (rtf, "formatted text")] {
        sandbox.write("notes.bin", &bytes);
        sandbox.fails("build notes.bin -o out.bin", 65, cause);
        sandbox.fails("build games.pgn --min-games 1 -o notes.bin", 2, "would be overwritten");
        assert_eq!(sandbox.read("notes.bin"), bytes);
    }
}

#[test]
fn a_comment_may_quote_a_row_or_a_position() {
    let sandbox = Sandbox::new();
    for tags in ["", "[Event \"Notes\"]\n\n"] {
        for quote in ["d2-d4, and then", "d2d4;closed", "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"] {
            sandbox.write("notes.pgn", format!("{tags}1. d4 {{ See\n{quote}\nfor more }} d5 2. c4 *\n"));
            assert!(sandbox.ok("drill notes.pgn --color white").contains("of 2 positions"), "{quote}");
            sandbox.ok("check notes.pgn");
        }
    }
}

#[test]
fn a_file_has_one_encoding_for_all_its_comments() {
    let sandbox = Sandbox::new();
    let comments = ["Чёрные сразу начинают борьбу за центр доски.", "шах", "да", "вилка"];
    let pgn =
        format!("1. d4 {{{}}} d5 {{{}}} 2. c4 {{{}}} e6 {{{}}} *", comments[0], comments[1], comments[2], comments[3]);
    sandbox.write("russian.pgn", encoding_rs::WINDOWS_1251.encode(&pgn).0);
    let tree = sandbox.ok("export --book russian.pgn -o -").replace('\n', " ");
    assert!(comments.iter().all(|comment| tree.contains(comment)), "{tree}");
}

#[test]
fn a_gui_may_write_latin_1() {
    let sandbox = Sandbox::new();
    sandbox.write("Bücher/b.pgn", "1. h3 *");
    let mut engine = sandbox.engine("");
    assert!(engine.ask(b"setoption name Opening value Gr\xfcnfeld\nisready", "readyok").contains("`Grünfeld` selects"));
    engine.set("Opening", "");
    engine.ask(b"setoption name BookFile value B\xfccher/b.pgn\nisready", "readyok");
    assert_eq!(engine.best(""), "h2h3");
}

#[test]
fn rows_may_come_from_any_spreadsheet() {
    let sandbox = Sandbox::new();
    sandbox.write("rows/Ale", "moves;name\ne2e4g8f6;Knight, first;;\n;;\n");
    sandbox.write("rows/Car", "e2e4c7c6\tPawn; then, more\t\ne2e4\tc7c6\td2d4\t,Spaced\n");
    sandbox.write("rows/Fre", "\"e2e4e7e6\",\"Cut\",\" quoted\"\ne2e4e7e6b2b3;Cut; plain;\"a;b\"\n");
    sandbox.ok("check rows");
    assert_eq!(
        sandbox.names("--library rows"),
        ["Knight, first", "Pawn; then, more", "Spaced", "Cut, quoted", "Cut, plain,a;b"]
    );
    sandbox.write("names.csv", "eco;name;pgn\nB20;\"Mine; new\";1. e4 c5\n;;\n");
    sandbox.ok("import names.csv --library table");
    assert_eq!(sandbox.names("--library table"), ["Mine; new"]);
    sandbox.ok("rename --library rows 'Knight, first' Horse");
    assert_eq!(sandbox.names("--library rows")[0], "Horse");
}

#[test]
fn any_run_of_dashes_is_a_null_move() {
    let sandbox = Sandbox::new();
    for null in ["--", "---", "—", "--!"] {
        sandbox.write("null.pgn", format!("1. Nf3 Nf6 2. g3 g6 3. Bg2 Bg7 4. {null} O-O *"));
        let ran = sandbox.run("build null.pgn --min-games 1 -o out.bin");
        assert!(ran.err.starts_with("1 game read, 1 line ends at a null move; 6 entries"), "{null}: {ran:?}");
    }
}

#[test]
fn a_promotion_letter_needs_a_promotion() {
    let sandbox = Sandbox::new();
    for word in ["e2e4n", "e2e4q", "e4n", "g1f3n"] {
        sandbox.fails(&format!("probe --moves {word}"), 65, "is illegal");
    }
    sandbox.ok("probe --moves 'e4N e5 Ng1-f3N'");
}

#[test]
fn stale_castling_rights_are_dropped_unless_chess960_is_on() {
    let sandbox = Sandbox::new();
    for (board, rights) in [
        ("rnbqk2r/pppp1ppp/5n2/4p3/1bB1P3/3P4/PPP2PPP/RNBQ1KNR", "kq"),
        ("1rbqkbnr/pppppppp/2n5/8/3PP3/8/PPP2PPP/RNBQKBNR", "KQk"),
        ("rnbq1knr/pppp1ppp/8/2b1p3/2B1P3/8/PPPP1PPP/RNBQ1KNR", "-"),
    ] {
        let fen = format!("{board} w KQkq - 0 5");
        assert_eq!(sandbox.json(&format!("probe --fen '{fen}'"))["fen"], format!("{board} w {rights} - 0 5"));
        assert_eq!(sandbox.json(&format!("probe --variant chess960 --fen '{fen}'"))["fen"], fen);
        assert!(!sandbox.engine("").ask(format!("position fen {fen}\ngo depth 1"), "bestmove").contains("0000"));
        sandbox.write("s.epd", format!("{fen}\n"));
        assert!(sandbox.ok("suite --from s.epd -o -").starts_with(&format!("{board} w {rights} -")));
        sandbox.write("s.pgn", format!("[FEN \"{fen}\"]\n\n5. c3 *"));
        assert_eq!(entries(&sandbox, "s.pgn"), 1);
    }
}

#[test]
fn an_exact_name_wins_over_a_longer_one() {
    let sandbox = Sandbox::new();
    let game = |name: &str, mv: &str| format!("[White \"{name}\"]\n[Black \"x\"]\n\n1. {mv} 1-0\n\n");
    let names =
        [("Fish 9 dev", "a3"), ("Fish 9.1", "b3"), ("Fish 9", "c3"), ("Tal, Mikhail", "d3"), ("GM Mikhail Tal", "e3")];
    sandbox.write("games.pgn", names.map(|(name, mv)| game(name, mv)).concat());
    for (players, moves) in [
        ("--player 'Fish 9'", "c3:2"),
        ("--player fish", "a3:2 b3:2 c3:2"),
        ("--player 'Fish 9.1' --player 'Mikhail Tal'", "b3:2 d3:2 e3:2"),
    ] {
        sandbox.ok(&format!("build games.pgn --min-games 1 -o out.bin {players}"));
        assert_eq!(sandbox.weights("--book out.bin"), moves);
    }
}

#[test]
fn a_damaged_polyglot_book_is_not_taken_for_a_whole_one() {
    let sandbox = Sandbox::new();
    sandbox.write("zeros.bin", vec![0; 1 << 20]);
    sandbox.fails("check zeros.bin", 65, "all its keys are zero");
    sandbox.ok("export --opening najdorf -o whole.bin");
    let whole = sandbox.read("whole.bin");
    let half = whole.len() / 32 * 16;
    sandbox.write("half.bin", &whole[..half]);
    sandbox.write("padded.bin", [&whole[..half], &vec![0; half]].concat());
    sandbox.write("holed.bin", [&whole[..half], &[0; 16], &whole[half..]].concat());
    for (book, cause) in [("half.bin", "cut short"), ("padded.bin", "not in order"), ("holed.bin", "not in order")] {
        for command in
            ["merge BOOK -o out.tbk", "export --book BOOK -o out.bin", "diff BOOK whole.bin", "edit BOOK --set a3=1"]
        {
            sandbox.fails(&command.replace("BOOK", book), 65, cause);
        }
    }
    sandbox.fails("probe --book half.bin", 0, "cut short");
}

#[test]
fn the_word_library_works_in_check_too() {
    assert!(Sandbox::new().ok("check library").starts_with("bundled library: 3826 lines, 0 faults"));
}

#[test]
fn a_surname_finds_the_full_name_though_some_games_have_it_bare() {
    let sandbox = Sandbox::new();
    let games = [("Tal", "a3"), ("Tal, M", "b3"), ("Tal Mikhail", "c3")];
    sandbox.write("games.pgn", games.map(|(name, mv)| format!("[White \"{name}\"]\n\n1. {mv} 1-0\n\n")).concat());
    sandbox.ok("build games.pgn --min-games 1 -o out.bin --player tal");
    assert_eq!(sandbox.weights("--book out.bin"), "a3:2 b3:2 c3:2");
}

#[test]
fn a_dash_in_the_place_of_a_numbered_move_is_a_null_move() {
    let sandbox = Sandbox::new();
    for dash in ["-", "–"] {
        sandbox.write("null.pgn", format!("1. e4 {dash} e5 2. Nf3 Nc6 3. Bc4 Bc5 4. d3 Nf6 5. {dash} O-O *"));
        assert_eq!(sandbox.weights("--book null.pgn --moves 'e4 e5 Nf3 Nc6 Bc4 Bc5 d3'"), "Nf6:10");
        assert_eq!(sandbox.weights("--book null.pgn --moves 'e4 e5 Nf3 Nc6 Bc4 Bc5 d3 Nf6'"), "");
    }
}

#[test]
fn progress_that_was_saved_as_utf16_takes_new_answers() {
    let sandbox = Sandbox::new();
    sandbox.write("white.pgn", "1. e4 *");
    sandbox.write(
        "home/drill.progress",
        Vec::from_iter("\u{feff}tabiya-progress 1\r\n".encode_utf16().flat_map(u16::to_le_bytes)),
    );
    sandbox.pipe("drill white.pgn --color white", "e4\n");
    assert!(sandbox.ok("drill white.pgn --color white").contains("nothing is due"));
}

#[test]
fn mixed_encodings_are_reported_once_at_the_first_line_that_is_not_utf_8() {
    let sandbox = Sandbox::new();
    let game = |name: &[u8]| [b"[Event \"?\"]\n[White \"", name, b"\"]\n1. e4 1-0\n\n"].concat();
    let utf8 = game("Müller".as_bytes());
    let latin1 = game(b"M\xfcller");
    let many = game(b"Miller").repeat(20_000);
    for (parts, line) in [
        ([&utf8, &latin1, &latin1], Some(6)),
        ([&latin1, &utf8, &utf8], Some(2)),
        ([&utf8, &many, &latin1], Some(80_006)),
        ([&latin1, &many, &utf8], Some(2)),
        ([&latin1, &many, &latin1], None),
        ([&utf8, &many, &utf8], None),
    ] {
        sandbox.write("games.pgn", parts.map(Vec::as_slice).concat());
        let said = sandbox.run("build games.pgn --player Müller --min-games 1 -o b.bin").err;
        assert_eq!(said.matches("not UTF-8").count(), usize::from(line.is_some()), "{said}");
        assert!(line.is_none_or(|line| said.contains(&format!("games.pgn:{line}: this line is not UTF-8"))), "{said}");
    }
}

#[test]
fn json_is_named_by_every_command_that_reads_games() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.pgn", "{\"Best by test\", he said} 1. e4 e5 *");
    sandbox.ok("merge mine.pgn -o mine.tbk");
    let game = r#"{"id": "a", "pgn": "[Result \"1-0\"]\n\n1. e4 {[%clk 0:01:00]} e5 1-0"}"#;
    for json in [format!("{{\n \"games\": [{game}]}}"), format!("\u{feff}[ {game} ]"), format!("{game}\n{game}\n")] {
        sandbox.write("games", json);
        for command in [
            "build games -o b.bin",
            "classify games",
            "report games",
            "import games",
            "check games",
            "review mine.pgn games --color white",
            "drill mine.pgn --games games --color white",
            "gaps games --color white",
            "probe --book games",
            "probe --experience games",
            "suite --from games -o -",
            "grow mine.tbk --evals games",
        ] {
            let ran = sandbox.run(command);
            assert!([&ran.err, &ran.out].iter().any(|said| said.contains("it is JSON")), "{command}: {ran:?}");
        }
    }
}
