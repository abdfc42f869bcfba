//! `add` and `import`: nothing is ever lost, and a name stays text.

use crate::sandbox::Sandbox;

#[test]
fn an_own_line_is_listed_and_played_when_selected_or_past_the_book() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    engine.set("Seed", "1");
    sandbox.ok("add 'Odd king' --moves '1. e4 c5 2. f3 a5 3. Kf2 a4'");
    assert_eq!(sandbox.text("home/Sil"), "e2e4c7c5f2f3a7a5e1f2a5a4,Odd king\n");
    assert_eq!(sandbox.names("odd king"), ["Odd king"]);
    engine.set("Opening", "odd king");
    assert_eq!(engine.count("e2e4 c7c5", "f2f3"), 200);
    engine.set("Opening", "1. e4 c5");
    assert!(engine.count("e2e4 c7c5", "f2f3") < 10, "one line among hundreds");
    engine.set("BookPolicy", "uniform");
    assert!(engine.count("e2e4 c7c5", "f2f3") > 0);
    engine.set("Opening", "");
    engine.set("BookPolicy", "uniform");
    assert_eq!(engine.count("e2e4 c7c5", "f2f3"), 0);
    assert!(engine.answer("e2e4 c7c5 f2f3 a7a5").contains("pv e1f2 a5a4"));
}

#[test]
fn existing_bytes_stay_and_repeats_are_not_stored() {
    let sandbox = Sandbox::new();
    let old = b"\xef\xbb\xbf# mine\r\nE2E4 E7E6,Caf\xe9";
    sandbox.write("lines/FRE.txt", old);
    sandbox.write("lines/Car", "e2e4c7c6,dos\r\n\x1a");
    for _ in 0..2 {
        sandbox.ok("add x --moves 'e4 e6 d3' --library lines");
        sandbox.ok("add y --moves 'e4 c6' --library lines");
    }
    assert_eq!(sandbox.read("lines/FRE.txt"), [&old[..], b"\r\ne2e4e7e6d2d3,x\r\n"].concat());
    assert_eq!(
        (sandbox.text("lines/Car"), sandbox.text("lines/Car2")),
        ("e2e4c7c6,dos\r\n\x1a".into(), "e2e4c7c6,y\n".into())
    );
    sandbox.fails("add z --moves 'e4 e4' --library lines", 65, "ply 2");
    sandbox.fails("add ' ' --moves e4", 2, "name");
}

#[test]
fn a_name_cannot_forge_a_row_or_a_uci_line() {
    let sandbox = Sandbox::new();
    sandbox.ok("add 'a\nd2d4,b\rbestmove a1a1\u{2028}\x1b[2J' --moves e4 --library lines");
    assert_eq!(sandbox.text("lines/Hop"), "e2e4,a d2d4,b bestmove a1a1  [2J\n");
    assert_eq!(
        sandbox
            .pipe("--library lines", "go")
            .out
            .lines()
            .filter(|line| line.starts_with("bestmove"))
            .collect::<Vec<_>>(),
        ["bestmove e2e4"]
    );
}

#[test]
fn concurrent_writers_all_land_and_roll_over() {
    let sandbox = Sandbox::new();
    let start = |number| {
        sandbox
            .command(&format!("add line{number} --moves 'e4 c5' --library lines"))
            .stdin(std::process::Stdio::null())
            .stdout(std::process::Stdio::null())
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap()
    };
    let writers: Vec<_> = (0..230).map(start).collect();
    writers.into_iter().for_each(|mut writer| assert!(writer.wait().unwrap().success()));
    assert_eq!((sandbox.text("lines/Sil").lines().count(), sandbox.text("lines/Sil2").lines().count()), (200, 30));
    assert!(sandbox.ok("check --strict lines").contains("230 lines, 0 faults"));
}

#[test]
fn import_stores_a_row_for_each_branch_and_each_table_row() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.pgn",
        "[Event \"Mine\"]\n1. e4 e6 (1... c6 2. d4 (2. Nc3)) 2. d4 *\n\n1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 4. h4 *",
    );
    sandbox.write(
        "a.tsv",
        "eco\tname\tpgn\r\nD80\tGru\u{308}nfeld Défense\t1. d4 Nf6 2. c4 g6 3. Nc3 d5\r\nA00\tBad\t1. e5\r\n",
    );
    sandbox.fails("import a.pgn a.tsv --library lines", 1, "a.tsv:3: ply 1");
    assert_eq!(sandbox.text("lines/Fre"), "e2e4e7e6d2d4,Mine\n");
    assert_eq!(sandbox.text("lines/Car"), "e2e4c7c6d2d4,Mine, 1... c6\ne2e4c7c6b1c3,Mine, 2. Nc3\n");
    assert!(sandbox.text("lines/Nim").ends_with(",E20 Nimzo-Indian Defense\n"));
    assert!(sandbox.text("lines/Gru").ends_with(",D80 Grunfeld Defense\n"));
    assert!(sandbox.pipe("import - --library lines", sandbox.read("a.pgn")).err.contains("4 lines were already there"));
}

#[test]
fn removing_and_renaming_change_one_line_unless_asked_for_more() {
    let sandbox = Sandbox::new();
    sandbox.write("home/Fre", b"# mine\r\ne2e4e7e6,Club\r\ne2e4e7e6d2d3,C00 Club, 2. d3\r\ne2e4e7e6b2b3,R\xe9ti\r\n");
    sandbox.fails("remove Clu", 1, "no line of your own");
    sandbox.fails("remove najdorf", 1, "only bundled lines");
    sandbox.fails("remove '1. e4'", 2, "3 lines match");
    sandbox.fails("rename '1. e4 e6 2. d3; club' Team", 2, "--all");
    assert_eq!(sandbox.ok("rename Club Team --all"), "Club -> Team\nC00 Club, 2. d3 -> C00 Team, 2. d3\n");
    assert_eq!(sandbox.ok("remove team"), "Team  1. e4 e6\n");
    assert_eq!(sandbox.read("home/Fre"), b"# mine\r\ne2e4e7e6d2d3,C00 Team, 2. d3\r\ne2e4e7e6b2b3,R\xe9ti\r\n");
    sandbox.ok("remove e4 e6 d3");
    assert_eq!(sandbox.read("home/Fre"), b"# mine\r\ne2e4e7e6b2b3,R\xe9ti\r\n");
}

#[test]
fn a_line_is_replaced_and_an_import_undone() {
    let sandbox = Sandbox::new();
    sandbox.ok("add Mine --moves 'a3 a6' --replace");
    assert_eq!(sandbox.ok("add Mine --moves 'e4 e6 a3' --replace"), "Mine  1. a3 a6\n");
    sandbox.ok("add Mine --moves 'e4 e6 h3'");
    sandbox.fails("add Mine --moves b3 --replace", 2, "2 lines match");
    let before = sandbox.text("home/Fre");
    sandbox.write("club.pgn", "[Event \"French (Club)\"]\n1. e4 e6 (1... c5 2. a4) 2. d4 (2. g4 d5) 2... a5 *");
    sandbox.ok("import club.pgn");
    assert_eq!(sandbox.ok("remove 'French (Club)' --all").lines().count(), 3);
    assert!(sandbox.text("home/Fre") == before && !sandbox.path("home/Sil").exists());
}

#[test]
fn a_change_takes_only_the_lines_that_were_named() {
    let sandbox = Sandbox::new();
    sandbox.write("home/Fre", "e2e4e7e6,C00 My Defence\ne2e4e7e6d2d3,C00 My Defence, 2. d3\ne2e4e7e6b2b3,My Attack\n");
    let renamed = sandbox.ok("rename 'C00 my defence' 'Our Defence' --all");
    assert_eq!(renamed, "C00 My Defence -> C00 Our Defence\nC00 My Defence, 2. d3 -> C00 Our Defence, 2. d3\n");
    sandbox.fails("remove 'My Defence'", 1, "no line of your own");
    assert_eq!(sandbox.ok("remove 'our defence' --all").lines().count(), 2);
    assert_eq!(sandbox.text("home/Fre"), "e2e4e7e6b2b3,My Attack\n");
}

#[test]
fn no_row_above_a_title_or_header_is_passed_over() {
    let sandbox = Sandbox::new();
    sandbox.write("names.tsv", "Mine\nB00\tOne\t1. e4 h5\neco\tname\tpgn\nB00\tTwo\t1. e4 a5\n");
    assert!(sandbox.run("import names.tsv").err.contains("stored 2 lines"));
    sandbox.write("rows/Ope", "My lines\nNxe5,Typed as SAN\ne2e4e7e5,Open Game\n");
    assert_eq!(sandbox.run("check rows").status, 1);
}
