//! Traps in `replay` and `about`, and what else a coach would tell a student.

use crate::sandbox::Sandbox;

/// The moves that `replay --main-line` steps through.
fn played_out(sandbox: &Sandbox, query: &str) -> String {
    let shown = sandbox.pipe(&format!("replay --main-line {query}"), "next\n".repeat(40)).out;
    let steps = shown.lines().filter_map(|line| line.strip_prefix("ply "));
    let mut seen = std::collections::HashSet::new();
    let moves = steps.filter(|&step| seen.insert(step)).filter_map(|step| step.split(' ').nth(2));
    Vec::from_iter(moves).join(" ")
}

#[test]
fn a_trap_is_played_to_its_point() {
    let sandbox = Sandbox::new();
    for (query, point) in [
        ("lasker trap", "Bxb4 exf2+ Ke2 fxg1=N+"),
        ("fried liver", "Nxf7 Kxf7 Qf3+"),
        ("blackburne shilling", "Nxe5 Qg5 Nxf7 Qxg2 Rf1 Qxe4+ Be2 Nf3#"),
        ("noahs ark", "Qxd4 c5 Qd5 Be6 Qc6+ Bd7 Qd5 c4"),
        ("fishing pole", "h3 h5 hxg4 hxg4"),
        ("légals mate", "Bxd1 Bxf7+ Ke7 Nd5#"),
        ("elephant trap", "Bxd8 Bb4+ Qd2 Bxd2+ Kxd2 Kxd8"),
        ("scholars mate", "Qxf7#"),
        ("englund trap", "Qc1#"),
        ("kieninger trap", "Nd3#"),
        ("stafford trap", "Bg4#"),
        ("mortimer trap", "Qa5+ Nc3 Qxe5"),
        ("smothered mate", "Nd6#"),
        ("siberian trap", "h3 Nd4 Nxd4 Qh2#"),
        ("tarrasch trap", "Bg5 Rd5 Be7 Re8 c4"),
        ("marshall trap", "Qh4+ Qh3 Qxe1"),
        ("magnus smith trap", "Bxf7+ Kxf7 Qxd8"),
        ("monticelli trap", "Qxg5 Qxa8"),
        ("halosar", "Nb5 Bxf3 Nxc7#"),
        ("icbm", "Bg6+ Kxg6 Qxd8"),
        ("rubinstein trap", "Nxd5 cxd5 Bc7"),
        ("blackburne shilling trap", "Nf3#"),
    ] {
        let moves = played_out(&sandbox, query);
        assert!(moves.contains(point), "{query}: {moves}");
    }
    assert!(played_out(&sandbox, "fishing pole").contains("Qh4"));
    assert!(
        sandbox
            .pipe("replay --main-line scholars mate", "goto 6\n")
            .out
            .contains("\nthis is a blunder, which allows mate")
    );
    assert!(played_out(&sandbox, "elephant trap").ends_with("Kxd8"));
}

#[test]
fn about_lists_the_traps_of_both_sides() {
    let text = Sandbox::new().ok("about italian --book club:1300");
    let (whites, blacks) =
        text.split_once("Traps for White to set").unwrap().1.split_once("Traps for Black to set").unwrap();
    assert!(whites.contains("5. exd5 Nxd5? 6. Nxf7") && whites.contains("fall in"), "{text}");
    assert!(blacks.contains("3. Bc4 Nd4 4. Nxe5"), "{text}");
}

#[test]
fn replay_plays_a_bare_move() {
    let ran = Sandbox::new().pipe("replay french defense", "last\nd4\nKe3\nnonsense\n");
    assert!(ran.out.contains("ply 3/3: 2. d4"), "{ran:?}");
    assert!(ran.err.contains("`Ke3` is illegal") && ran.err.contains("unknown command `nonsense`"), "{ran:?}");
}

#[test]
fn the_orientation_stands_in_for_the_colour() {
    let sandbox = Sandbox::new();
    let chapter = |side: &str| format!("[Orientation \"{side}\"]\n\n1. e4 e6 2. d4 d5 *\n\n");
    sandbox.write("black.pgn", chapter("black"));
    assert_eq!(sandbox.ok("gaps black.pgn"), sandbox.ok("gaps black.pgn --color black"));
    assert!(sandbox.pipe("drill black.pgn", "e6\n").out.contains("your move as Black"));
    sandbox.write("both.pgn", chapter("black") + &chapter("white"));
    sandbox.fails("gaps both.pgn", 2, "for both sides");
    sandbox.write("plain.pgn", "1. e4 e6 *");
    sandbox.fails("gaps plain.pgn", 2, "--color");
    sandbox.fails("repertoire", 2, "gaps --fill");
}

#[test]
fn learning_more_never_lowers_the_coverage() {
    let sandbox = Sandbox::new();
    let mut lines = String::new();
    let mut last = 0.0;
    for line in
        ["1. e4 e5", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6", "1. e4 c5", "1. d4 d5", "1. e4 e5 2. Bc4", "1. e4 e5 2. Bc4 Nf6"]
    {
        lines += &format!("{line} *\n\n");
        sandbox.write("black.pgn", &lines);
        let coverage = sandbox.json("gaps black.pgn --color black --book club:1500")["coverage"].as_f64().unwrap();
        assert!(coverage > 0.0 && coverage >= last, "{line}: {coverage} after {last}");
        last = coverage;
    }
}

#[test]
fn a_file_of_games_weighs_its_moves_by_their_number() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "1. e4 e5 1-0\n\n".repeat(99) + "1. e4 c5 0-1\n");
    sandbox.write("white.pgn", "1. e4 e5 2. Nf3 *");
    let text = sandbox.ok("gaps white.pgn --color white --book games.pgn");
    assert!(text.contains("1 game in 100    1. e4 c5") && text.contains("from only 1 game"), "{text}");
    sandbox.write("annotated.pgn", "[White \"Italian\"]\n[Black \"Main line\"]\n\n1. e4 (1. d4) 1-0");
    assert_eq!(sandbox.json("probe --book annotated.pgn")["moves"][0]["weight"], 10);
}

#[test]
fn review_tells_a_blunder_from_a_sound_move_and_says_what_to_learn() {
    let sandbox = Sandbox::new();
    sandbox.write("black.pgn", "1. e4 e5 2. Nf3 Nc6 (2... d6) 3. Bb5 a6 *\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 g6 *");
    sandbox.write("games.pgn", "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 Nf6 0-1\n");
    let text = sandbox.ok("review black.pgn games.pgn --color black");
    assert!(
        text.contains("3... g6 (Nf6 is a blunder, which allows mate)") && text.contains("3... a6 (Nf6 is sound)"),
        "{text}"
    );
    assert!(text.contains("1 game     100%  1. e4 e5 2. Nf3 Nc6 3. Bb5"), "{text}");
    let next = text.split_once("Most worth learning next:\n").unwrap().1;
    assert!(next.lines().next().unwrap().ends_with("3. Bc4: play 3... g6"), "{text}");
    let games = sandbox.ok("review black.pgn games.pgn --color black --json");
    let loss = |game: &str| serde_json::from_str::<serde_json::Value>(game).unwrap()["loss"].as_i64().unwrap();
    assert!(matches!(Vec::from_iter(games.lines().map(loss))[..], [900..=2000, 0..=35]), "{games}");
    let drill = sandbox.pipe("drill black.pgn --color black", "c5\nf5\n").out;
    assert!(drill.contains("1... c5 is sound, but") && drill.contains("1... f5 is not in"), "{drill}");
}

#[test]
fn a_filled_repertoire_says_why_and_uses_a_set_up_only_for_a_system() {
    let sandbox = Sandbox::new();
    let filled = |opening: &str, moves: &str| {
        let flags = format!("--color white --opening {opening} --book club:1500 --fill 30 --moves '{moves}'");
        Vec::from_iter(sandbox.ok(&format!("gaps {flags} -o -")).split_whitespace()).join(" ")
    };
    assert!(filled("italian", "").contains("at this level play 5... Nxd5, which allows 6."));
    assert!(!filled("italian", "e4 e6 Nf3 d5").contains("3. d3"));
    assert!(filled("london", "d4 e6").contains("Bf4"));
}

#[test]
fn a_filled_repertoire_goes_on_to_the_danger_and_has_the_main_lines() {
    let sandbox = Sandbox::new();
    sandbox.ok("gaps --color white --book club:1200 --fill 100 -o white.pgn");
    let answer = |moves: &str| sandbox.json(&format!("probe --book white.pgn --moves '{moves}'"))["moves"][0].clone();
    assert!(answer("e4 e5 Nf3 Nf6 Nxe5 Nc6 Nxc6 dxc6").is_object());
    assert_eq!(answer("e4 c6 d4 d5 Nc3 dxe4")["san"], "Nxe4");
    let black = sandbox.ok("gaps --color black --book club:1200 --moves 'e4 e5 Qh5' --fill 10 -o -");
    assert!(black.contains("Qxf7#"), "{black}");
}
