//! PGN and EPD as people have them, and the filters over games.

use std::collections::BTreeSet;
use std::io::Write;

use crate::sandbox::Sandbox;

/// Builds `b.bin` from `games.pgn`, and returns the messages.
#[track_caller]
fn build(sandbox: &Sandbox, flags: &str) -> String {
    let ran = sandbox.run(&format!("build games.pgn -o b.bin --min-games 1 {flags}"));
    assert_eq!(ran.status, 0, "{flags}: {}", ran.err);
    ran.err
}

fn with_games(games: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", games);
    sandbox
}

#[test]
fn a_players_games_keep_both_sides_moves() {
    let sandbox = with_games(
        b"[White \"R\xe9ti, Richard\"] [Black \"bob\"] 1. Nf3 d5 1/2-1/2\n\
          [White \"bobby\"] [Black \"Reti,R\"] 1. e4 e5 1/2-1/2\n\
          [White \"Reti, Rudolf\"] [Black \"bob_smith\"] 1. c4 c5 1/2-1/2\n",
    );
    assert!(!build(&sandbox, "--player 'Richard Réti' --color black").contains("several"));
    assert_eq!(sandbox.weights("--book b.bin"), "e4:1");
    assert_eq!(sandbox.weights("--book b.bin --moves e4"), "e5:1");
    assert!(build(&sandbox, "--player 'richard reti'").contains("1 skipped by --player; 4 entries"));
    assert!(build(&sandbox, "--player BOB").contains("2 skipped by --player; 2 entries"));
    assert!(build(&sandbox, "--player reti --color white").contains(r#""Reti, Rudolf" (1), "Réti, Richard" (1)"#));
    sandbox.fails("build games.pgn -o b.bin --player nobody", 65, "loosen or drop --player");
}

#[test]
fn a_rating_band_holds_both_players_and_the_summary_tells_the_causes_apart() {
    let sandbox = with_games(
        r#"[WhiteElo "1500?"] [BlackElo "1600"] 1. e4 *
           [WhiteElo "1500"] [BlackElo "1601"] 1. d4 *
           [WhiteElo "0"] [BlackElo "1500"] 1. c4 *
           [WhiteElo "class B"] [BlackElo "1500"] 1. b3 *"#,
    );
    let summary = "4 games read, 1 skipped by --max-elo, 1 skipped without the tag for --max-elo, \
                   1 skipped for a tag that --max-elo cannot read (such as [WhiteElo \"class B\"]); 1 entry";
    assert!(build(&sandbox, "--max-elo 1600").starts_with(summary));
    assert_eq!(sandbox.weights("--book b.bin"), "e4:1");
}

#[test]
fn dates_and_time_controls_are_read_as_people_write_them() {
    let sandbox = with_games(
        r#"[Date "7 June 2019"] [TimeControl "25+10"] 1. e4 {[%clk 0:25:08]} *
           [Date "06/07/2019"] [TimeControl "2 days per move"] 1. d4 *
           [Date "2009.01.01"] [TimeControl "5+3"] 1. c4 *"#,
    );
    for (flags, weights, message) in [
        ("--since 2019", "d4:1 e4:1", "1 skipped by --since"),
        ("--until 2019-06", "c4:1 e4:1", r#"--until cannot read (such as [Date "06/07/2019"])"#),
        ("--time-control classical", "e4:1", r#"--time-control cannot read (such as [TimeControl "5+3"])"#),
        ("--time-control correspondence,5+3", "c4:1 d4:1", "1 skipped by --time-control"),
    ] {
        let said = build(&sandbox, flags);
        assert!(said.contains(message), "{said}");
        let mut found: Vec<String> = sandbox.weights("--book b.bin").split(' ').map(str::to_owned).collect();
        found.sort();
        assert_eq!(found.join(" "), weights, "{flags}");
    }
}

#[test]
fn null_moves_and_contradictory_results_are_counted() {
    let sandbox = with_games("[Result \"1-0\"] 1. d4 d5 (1... -- 2. e4) 2. c4 -- 3. cxd5 -- 0-1");
    let summary = "1 game read, 1 with a Result tag that overrules the result after the moves, \
                   1 line ends at a null move; 2 entries";
    assert!(build(&sandbox, "").starts_with(summary));
    assert!(sandbox.run("build games.pgn -o b.bin --repertoire both").err.contains("2 lines end at a null move"));
    assert!(sandbox.run("import games.pgn").err.starts_with("2 lines end at a null move"));
}

#[test]
fn a_stopped_download_gives_its_complete_games_when_asked() {
    let whole = "[Result \"1-0\"]\n\n1. e4 e5 1-0\n\n".repeat(3);
    let text = format!("{whole}[Result \"1-0\"]\n\n1. d4 d5 2. c");
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    let mut zstd = zstd::Encoder::new(Vec::new(), 1).unwrap();
    for packer in [&mut gzip as &mut dyn Write, &mut zstd] {
        packer.write_all(text.as_bytes()).unwrap();
        packer.flush().unwrap();
    }
    for archive in [gzip.get_ref(), zstd.get_ref()] {
        let sandbox = with_games(archive);
        sandbox.fails("build games.pgn -o b.bin", 65, "add --allow-truncated");
        assert!(build(&sandbox, "games.pgn --allow-truncated").contains("2 skipped where an archive breaks off"));
        assert_eq!(sandbox.weights("--book b.bin"), "e4:12");
        let named = sandbox.ok("classify games.pgn --allow-truncated");
        assert!(named.matches("[ECO").count() == 3 && named.ends_with("1. e4 e5 1-0"), "{named}");
    }
}

#[test]
fn a_long_zstd_window_is_read() {
    let mut zstd = zstd::Encoder::new(Vec::new(), 1).unwrap();
    zstd.window_log(30).unwrap();
    zstd.write_all(b"1. e4 1-0").unwrap();
    let sandbox = with_games(zstd.finish().unwrap());
    build(&sandbox, "");
    assert_eq!(sandbox.weights("--book b.bin"), "e4:2");
}

#[test]
fn import_leaves_out_mistakes_and_says_what_a_row_cannot_hold() {
    let sandbox = with_games("[Event \"Mine\"] 1. e4! {Best} f6?? (1... e6 2. d4 g5 $2 3. h4) (1... a6?!) 2. d4 *");
    let ran = sandbox.run("import games.pgn --library a");
    assert!(ran.status == 0 && ran.err.contains("2 moves marked ? or ?? are left out"), "{ran:?}");
    assert!(ran.err.contains("1 comment and 2 marks are not stored"), "{ran:?}");
    assert_eq!(sandbox.text("a/Fre"), "e2e4e7e6d2d4,Mine\n");
    assert_eq!(sandbox.text("a/Hop"), "e2e4a7a6,Mine, 1... a6\n");
    sandbox.ok("import games.pgn --library b --keep-mistakes");
    assert_eq!(sandbox.text("b/Fre"), "e2e4e7e6d2d4g7g5h2h4,Mine, 1... e6\n");
    assert!(sandbox.text("b/Hop").ends_with("e2e4f7f6d2d4,Mine\n"));
}

#[test]
fn import_keeps_every_title_in_any_encoding() {
    for (tags, name) in [
        (&br#"[Event "Club night"] [White "Plan A"] [Black "Early c5"]"#[..], "Club night, Plan A - Early c5"),
        (br#"[Event "Mine: One"] [StudyName "Mine"] [ChapterName "One"] [Opening "Queen's Pawn"]"#, "Mine: One"),
        (br#"[Event "Old"] [Opening "Old: Main"] [Variation "Main"] [White "NN"]"#, "Old: Main"),
        (b"[Event \"R\xe9ti f\xfcr Anf\xe4nger\"]", "Réti für Anfänger"),
        (b"[Event \"\xd4\xe5\xf0\xe7\xe5\xe2\xfb\xe9 \xe3\xe0\xec\xe1\xe8\xf2\"]", "Ферзевый гамбит"),
    ] {
        let sandbox = with_games([tags, b"\n1. d4 d5 *"].concat());
        sandbox.ok("import games.pgn --library a");
        assert_eq!(sandbox.text("a/Clo"), format!("d2d4d7d5,{name}\n"));
    }
}

#[test]
fn a_chapter_from_a_known_position_is_stored_from_move_one() {
    let chapter = |name: &str, fen: &str, moves: &str| format!("[Event \"{name}\"] [FEN \"{fen}\"] {moves} *\n");
    let caro = chapter("A", "rnbqkbnr/pp1ppppp/2p5/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 1", "1. h4 h5 (1... a5)");
    let later = chapter("B", "rnbqkbnr/pp1pppp1/2p5/7p/4P2P/8/PPPP1PP1/RNBQKBNR w KQkq - 0 3", "3. Rh3");
    let sandbox = with_games(&later);
    sandbox.fails("import games.pgn", 65, "no known line reaches its FEN");
    assert_eq!(sandbox.pipe("import -", &caro).status, 0);
    sandbox.ok("import games.pgn");
    assert_eq!(sandbox.pipe("import - --library a", caro + &later).status, 0);
    for file in ["home/Car", "a/Car"] {
        assert_eq!(sandbox.text(file), "e2e4c7c6h2h4h7h5,A\ne2e4c7c6h2h4a7a5,A, 2... a5\ne2e4c7c6h2h4h7h5h1h3,B\n");
    }
}

#[test]
fn classify_drops_a_variation_that_its_name_contradicts() {
    let game = |tags: &str| format!("[Event \"a\"]\n{tags}\n[Round \"1\"]\n\n1. e4 e6 2. d4 d5 3. e5 *\n");
    let named = "[ECO \"C02\"]\n[Opening \"French: Advance\"]";
    let sandbox = with_games(
        game("[Eco \"B90\"]\n[Opening \"Sicilian\"]\n[Variation \"Najdorf\"]\n[SubVariation \"6. Bg5\"]")
            + &game("[ECO \"C00\"]\n[Opening \"French\"]\n[Variation \"advance\"]"),
    );
    sandbox.write("lines/Fre", "e2e4e7e6d2d4d7d5e4e5,C02 French: Advance\n");
    let expected = game(named) + &game(&format!("{named}\n[Variation \"advance\"]"));
    assert_eq!(sandbox.ok("classify games.pgn --library lines"), expected);
}

#[test]
fn genfens_draws_from_packed_suites() {
    let sandbox = Sandbox::new();
    for name in ["s.epd", "s.pgn"] {
        sandbox.ok(&format!("suite --count 50 --plies 6 --seed 1 -o {name}"));
        sandbox.write(&format!("{name}.zst"), zstd::encode_all(&sandbox.read(name)[..], 1).unwrap());
    }
    let draw = |count: usize, book: &str| sandbox.ok(&format!("'genfens {count} seed 3 book {book}' quit"));
    let all = draw(50, "s.epd");
    assert_eq!(all.lines().collect::<BTreeSet<_>>().len(), 50);
    for book in ["s.epd", "s.epd.zst", "s.pgn", "s.pgn.zst"] {
        let drawn = draw(5, book);
        let boards =
            |text: &str| Vec::from_iter(text.lines().take(5).map(|line| line.split(" w ").next().unwrap().to_owned()));
        assert_eq!((drawn.lines().count(), boards(&drawn)), (5, boards(&all)), "{book}");
    }
}

#[test]
fn genfens_refuses_a_book_that_could_block() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    assert!(engine.ask("genfens 1 seed 1 book -\nisready", "readyok").contains("ordinary file"));
    #[cfg(unix)]
    for name in ["pipe.epd", "pipe.bin"] {
        nix::unistd::mkfifo(&sandbox.path(name), nix::sys::stat::Mode::S_IRWXU).unwrap();
        assert!(engine.ask(format!("genfens 1 seed 1 book {name}\nisready"), "readyok").contains("ordinary file"));
    }
}

#[test]
fn utf_16_without_its_mark_is_named() {
    let sandbox = with_games(Vec::from_iter("1. e4 *".encode_utf16().flat_map(u16::to_le_bytes)));
    sandbox.fails("build games.pgn -o b.bin", 65, "UTF-16 without a byte order mark");
}
