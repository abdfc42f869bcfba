//! `suite` without an engine, and `genfens`.

use std::collections::BTreeSet;

use crate::sandbox::Sandbox;

fn set(text: &str) -> BTreeSet<&str> {
    text.lines().collect()
}

#[test]
fn a_suite_is_distinct_repeatable_and_divisible() {
    let sandbox = Sandbox::new();
    let suite = |flags: &str| sandbox.ok(&format!("suite --count 200 --plies 8 -o - {flags}"));
    let whole = suite("--seed 5");
    assert_eq!(
        whole
            .lines()
            .filter(|line| line.ends_with("fmvn 5;"))
            .map(|line| line.split(" hmvc").next())
            .collect::<BTreeSet<_>>()
            .len(),
        200
    );
    assert!(whole == suite("--seed 5") && set(&whole) != set(&suite("--seed 6")));
    let shards = ["1/3", "2/3", "3/3"].map(|shard| suite(&format!("--seed 5 --shard {shard}"))).concat();
    assert_eq!((shards.lines().count(), set(&shards)), (200, set(&whole)));
}

#[test]
fn a_suite_keeps_to_its_opening_and_says_when_it_falls_short() {
    let sandbox = Sandbox::new();
    sandbox.ok("suite --count 40 --plies 12 --opening najdorf -o s.pgn");
    assert_eq!(sandbox.text("s.pgn").matches("[Opening \"Sicilian Defense: ").count(), 40);
    sandbox.write("lines/Clo", "d2d4g8f6c2c4,a\nc2c4g8f6d2d4,b\ne2e4e7e5g1f3,c\ng2g3,d\n");
    sandbox.fails("suite --count 3 --plies 3 --library lines -o s.epd", 1, "only 2 of 3");
    assert_eq!(sandbox.text("s.epd").lines().count(), 2);
    sandbox.fails("suite --count 3 --plies 3 --eval=50..-50 -o s.epd", 2, "lower first");
}

#[test]
fn genfens_gives_exactly_as_many_as_asked() {
    let sandbox = Sandbox::new();
    let fens = sandbox.ok("'genfens 50 seed 18446744073709551615 book None extra' quit");
    assert_eq!(
        set(&fens)
            .iter()
            .filter(|line| line.starts_with("info string genfens ") && line.split(' ').count() == 9)
            .count(),
        50
    );
    assert_eq!(fens, sandbox.pipe("", "genfens 50 seed 18446744073709551615 book None").out);
    assert_ne!(fens, sandbox.ok("'genfens 50 seed 2 book None' quit"));
    sandbox.write("book.epd", "4k3/8/8/8/8/8/4P3/4K3 w - - bm e4;\n");
    assert_eq!(
        sandbox.ok("'genfens 2 seed 1 book book.epd' quit"),
        "info string genfens 4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\n".repeat(2)
    );
}

#[test]
fn a_redrawn_game_keeps_its_start_and_its_own_evaluation() {
    let sandbox = Sandbox::new();
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";
    let late = format!("\r\n\r\n[FEN \"{start} 4 3\"]\n\n3. e4 e5 *");
    assert!(sandbox.pipe("suite --from - --format pgn -o -", late).out.contains(&format!("[FEN \"{start} 4 3\"]")));
    sandbox.write("random.pgn", format!("[Variant \"Chess960\"]\n[FEN \"{start} 0 1\"]\n\n1. e4 e5 *"));
    let random = sandbox.ok("suite --variant chess960 --from random.pgn --format pgn -o -");
    assert!(random.contains("[Variant \"Chess960\"]"), "{random}");
    sandbox.write("valued.txt", "\u{feff}1. e4 {[%eval 0.30]} (1. g4 {[%eval -1.50]}) *");
    assert!(sandbox.ok("suite --from valued.txt --with-eval -o -").contains("ce -30"));
}

#[test]
fn a_range_of_lengths_has_the_positions_of_each() {
    let sandbox = Sandbox::new();
    let positions = |plies: &str| {
        let ran = sandbox.run(&format!("suite --count 2000000 --plies {plies} --eval=40..130 -o -"));
        assert_eq!(ran.status, 1, "{ran:?}");
        Vec::from_iter(ran.out.lines().map(str::to_owned))
    };
    let position = |row: &String| row.split(" hmvc").next().unwrap().to_owned();
    let mut each = Vec::from_iter(["3", "4", "5"].into_iter().flat_map(positions).map(|row| position(&row)));
    let mut range = Vec::from_iter(positions("3..5").iter().map(position));
    each.sort();
    range.sort();
    assert!(range.len() > 100);
    assert_eq!(range, each);
    sandbox.fails("suite --count 5 --plies 9..4 -o -", 2, "the lower first");
}

#[test]
fn a_range_of_plies_selects_rows_by_their_move_number() {
    let sandbox = Sandbox::new();
    for plies in [4, 7, 12] {
        sandbox.ok(&format!("suite --count 3 --plies {plies} -o {plies}.epd"));
    }
    sandbox.write("all.epd", [sandbox.read("4.epd"), sandbox.read("7.epd"), sandbox.read("12.epd")].concat());
    let ran = sandbox.run("suite --from all.epd --plies 6..10 -o some.epd");
    assert!(ran.err.contains("6 outside --plies"), "{ran:?}");
    assert_eq!(sandbox.read("some.epd"), sandbox.read("7.epd"));
}

#[test]
fn a_suite_that_falls_short_replaces_no_other() {
    let sandbox = Sandbox::new();
    for name in ["s.epd", "s.pgn"] {
        sandbox.ok(&format!("suite --count 2 --plies 4 -o {name}"));
        let complete = sandbox.text(name);
        sandbox.fails(&format!("suite --count 50 --plies 1 -o {name}"), 1, "stays as it was");
        assert_eq!(sandbox.text(name), complete);
    }
}
