//! Library files as people save them, and queries over them.

use serde_json::json;

use crate::sandbox::Sandbox;

const CLEAN: &str = "e2e4e7e5g1f3g8f6f1c4f8c50-0 0-0 ,C50 Both, short\ne2e4e7e5,-\n";

#[test]
fn every_saved_form_reads_as_the_clean_one() {
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{CLEAN}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let expected = json!([
        {"eco": "C50", "name": "Both, short", "category": "Ope", "class": "open", "moves": ["e2e4", "e7e5", "g1f3", "g8f6", "f1c4", "f8c5", "e1g1", "e8g8"]},
        {"eco": null, "name": null, "category": "Ope", "class": "open", "moves": ["e2e4", "e7e5"]},
    ]);
    for (name, bytes) in [
        ("Ope", CLEAN.into()),
        ("OPE.TXT", format!("\u{feff}Moves,Name\r\n\r\n{}\x1a", CLEAN.replace('\n', "\r\n")).into_bytes()),
        ("Ope2", format!("# mine\r{}", CLEAN.replace('\n', "\r")).into_bytes()),
        ("mine", CLEAN.replace("e2e4e7e5", "E2E4 E7E5 ").replace("0-0 0-0 ", "e1g1 O-O").into_bytes()),
        ("Ope", CLEAN.replace("C50 Both, short", "\"C50 Both, short\"").trim_end().into()),
        ("Ope", CLEAN.replace('\n', ",,\n").replace("short", "short\0").into_bytes()),
        ("Ope", utf16(u16::to_le_bytes)),
        ("Ope", utf16(u16::to_be_bytes)),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("lines/{name}"), &bytes);
        assert_eq!(sandbox.json("list --library lines"), expected, "{name}");
        sandbox.ok("check lines");
    }
}

#[test]
fn a_faulty_row_is_reported_and_the_rest_load() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "lines/Ope",
        b"e2e4e7e5,Caf\xe9\ne2e4e7e5g1f3b8c6f1c4f8c50-0 0-0 d2d3,a sample line\ne2e4e7e5f2f4,last\n",
    );
    sandbox.fails("check lines", 1, "Ope:2: ply 8: `O-O` is illegal");
    assert_eq!(sandbox.names("--library lines"), ["Café", "a sample line", "last"]);
    assert!(sandbox.pipe("replay sample --library lines", "last").out.contains("ply 7/7: 4. O-O"));
    assert_eq!(sandbox.weights("--library lines --moves 'e4 e5 Nf3 Nc6 Bc4 Bc5 O-O'"), "");
    sandbox.fails("list --library nowhere", 66, "nowhere");
}

#[test]
fn strict_holds_files_to_the_classic_format() {
    for (content, cause) in [
        ("e2e4e7e5,Réti\n", "ASCII"),
        ("# note\ne2e4e7e5,x\n", "comments"),
        ("e2e4 e7e5,x\n", "writes this row as `e2e4e7e5,x`"),
        ("e2e4e7e5f2f4e5f4g2g3f4g3a2a3g3g2a3a4g2h1=N,x\n", "promotion"),
        ("d2d4,x\n", "the line is closed"),
        (&"e2e4e7e5,x\n".repeat(201), "Ope:201"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("Ope", content);
        sandbox.ok("check Ope");
        sandbox.fails("check --strict Ope", 1, cause);
    }
}

#[test]
fn transpositions_share_moves_and_names() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "lines/Clo",
        "d2d4g8f6c2c4,A50 Indian\nd2d4g8f6c2c4e7e6,-\nc2c4g8f6d2d4e7e6g1f3,-\nc2c4g8f6d2d4g7g6,-\n",
    );
    assert_eq!(sandbox.weights("--library lines --moves '1.c4 Nf6 2.d4'"), "e6:2 g6:1");
    assert_eq!(sandbox.json("probe --library lines --moves 'c2c4 g8f6 d2d4 h7h6'")["name"], "Indian");
    assert_eq!(sandbox.names("--library lines '1. d4 Nf6 2. c4'").len(), 4);
}

#[test]
fn queries_select_what_people_mean() {
    let sandbox = Sandbox::new();
    let all = |query: &str, wanted: &str| {
        let names = sandbox.names(query);
        assert!(names.iter().all(|name| name.contains(wanted)), "{query}");
        names.len()
    };
    assert_eq!(all("sicilian", "Sicilian Defense"), 393);
    assert_eq!(all("Grünfeld DEFENCE", "Grunfeld Defense"), all("gruenfeld", "Grunfeld"));
    assert!(all("kings indian", "King's Indian") > 100);
    assert_eq!(all("'najdorf; bongcloud'", ""), all("najdorf", "Najdorf") + 1);
    assert_eq!(all("open", "") + all("half-open", "") + all("closed", ""), all("A00-E99", ""));
    assert!(sandbox.names("london").contains(&"Queen's Pawn Game: London System".into()));
    assert!(sandbox.names("slav").iter().all(|name| name.starts_with("Slav")));
    all("closed sicilian", "Sicilian Defense");
    assert_eq!(all("b99", "Najdorf"), 1);
    assert_eq!(all("'e2e4 c7c5'", ""), all("1. e4 c5", ""));
    for (query, moves) in [
        ("kings indian", "d2d4 g8f6 c2c4 g7g6 b1c3"),
        ("Lop", "e2e4 e7e5 g1f3 b8c6 f1b5"),
        ("1. e4 c5", "e2e4 c7c5"),
        ("french defense", "e2e4 e7e6"),
    ] {
        assert_eq!(sandbox.ok(&format!("show {query} --format uci")).trim(), moves);
    }
    sandbox.fails("list sisillien", 1, "did you mean: Sicilian Defense");
    sandbox.fails("replay 1. e4 e4", 1, "`e4` is illegal");
}

#[test]
fn show_prints_each_format_and_a_name_stays_text() {
    let sandbox = Sandbox::new();
    sandbox.write("lines/Sil", "e2e4c7c5,B20 <b>\"A\" & \\\x1b[2J\n");
    let show = |format: &str| sandbox.ok(&format!("show B20 --library lines --format {format}"));
    assert_eq!(show("fen --ply 1"), "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1\n");
    assert_eq!(show("row"), "e2e4c7c5,B20 <b>\"A\" & \\ [2J\n");
    assert!(show("pgn").contains("[Opening \"<b>\\\"A\\\" & \\\\ [2J\"]\n\n1. e4 c5 *"));
    assert!(show("svg").contains("&lt;b&gt;&quot;A&quot; &amp;"));
    assert!(show("diagram").contains("5 | . . p . . . . ."));
    sandbox.fails("show B20 --library lines --ply 3", 2, "from 0 to 2");
}
