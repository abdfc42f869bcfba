//! Checking and redrawing suites, and reporting matches.

use serde_json::json;

use crate::formats::inputs::{bzip2, tar};
use crate::sandbox::Sandbox;

const FRENCH: &str = "rnbqkbnr/ppp2ppp/4p3/3p4/3PP3/8/PPP2PPP/RNBQKBNR w KQkq -";
/// In no book, and plainly a Sicilian.
const ODD_SICILIAN: &str = "r1bqkb1r/1p2pppp/p1np1n2/8/3NP3/2N5/PPP2PPP/1RBQKBR1 b kq -";
const MATED: &str = "rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq -";

fn with_suites() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("s.epd", format!("{FRENCH} ce 30;\n{ODD_SICILIAN} ce 90;\n8/8 w - -\n{FRENCH} 0 9\n{MATED}\n"));
    sandbox.write(
        "s.pgn",
        "1. e4 e6 2. d4 d5 *\n1. d4 d5 2. e4 e6 *\n1. e4 c5 2. Nf3 d6 *\n1. e4 e4 *\n1. f3 e5 2. g4 Qh4# *\n",
    );
    sandbox
}

#[test]
fn check_finds_illegal_lines_duplicates_and_finished_games() {
    let sandbox = with_suites();
    for (suite, fault) in [("s.epd", "s.epd: line 3: bad FEN"), ("s.pgn", "s.pgn:4: game 4, move 1...")] {
        let ran = sandbox.run(&format!("check {suite}"));
        for part in [fault, "1 illegal, 1 duplicate, 1 finished game", "50%  French Defense", "50%  Sicilian Defense"] {
            assert!(ran.status == 1 && ran.out.contains(part), "{part}: {ran:?}");
        }
    }
    sandbox.ok("suite --count 50 --plies 6 -o own.epd");
    assert!(sandbox.ok("check own.epd").contains("0 illegal, 0 duplicates, 0 finished games"));
    sandbox.write("empty.epd", "");
    sandbox.fails("check empty.epd", 1, "the suite is empty");
}

#[test]
fn a_suite_is_drawn_from_another() {
    let sandbox = with_suites();
    let drawn = |flags: &str| sandbox.ok(&format!("suite -o - --from {flags}"));
    assert_eq!(drawn("s.epd"), format!("{FRENCH} hmvc 0; fmvn 1;\n{ODD_SICILIAN} hmvc 0; fmvn 1;\n"));
    assert_eq!(drawn("s.epd --eval=-100..0 --with-eval"), format!("{ODD_SICILIAN} hmvc 0; fmvn 1; ce 90;\n"));
    for query in ["sicilian", "'not french'"] {
        assert_eq!(drawn(&format!("s.epd --opening {query}")), format!("{ODD_SICILIAN} hmvc 0; fmvn 1;\n"));
    }
    assert!(drawn("s.pgn --opening french --format pgn").ends_with("\n1. e4 e6 2. d4 d5 *\n\n"));
    assert_eq!(drawn("s.pgn --plies 1").lines().count(), 3);
    sandbox.fails("suite --from s.pgn --count 3 -o few.epd", 1, "only 2 of 3");
    sandbox.fails("suite --from s.epd -o s.epd", 2, "also an input");

    sandbox.ok("suite --count 300 --plies 6 --with-eval -o once.pgn");
    sandbox.write("twice.pgn", sandbox.text("once.pgn").repeat(2));
    let sample = drawn("twice.pgn --count 100 --seed 5 --with-eval");
    assert_eq!(sample.lines().collect::<std::collections::HashSet<_>>().len(), 100);
    assert!(sample.contains(" ce ") && sample == drawn("once.pgn --count 100 --seed 5 --with-eval"));
    assert_ne!(sample, drawn("once.pgn --count 100 --seed 6 --with-eval"));
}

fn game(round: u32, white: &str, opening: &str, result: &str) -> String {
    let black = if white == "new" { "old" } else { "new" };
    format!(
        "[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n{opening} {result}\n\n"
    )
}

#[test]
fn games_are_paired_by_opening_in_whatever_order_they_end() {
    let sicilian = "\n1. e4 {book} c5 {book} 2. Nf3 {+0.30/12 0.1s}";
    let french = format!("[FEN \"{FRENCH} 0 3\"]\n\n3. e5 {{+0.2/9}}");
    let games = [
        game(1, "new", sicilian, "1-0"),
        game(3, "old", &sicilian.replace("Nf3", "c3"), "1-0"),
        game(2, "old", &french, "1-0"),
        game(1, "old", sicilian, "0-1"),
        game(3, "new", sicilian, "1-0"),
        // Some runners give each game a round of its own.
        game(4, "new", &french, "1/2-1/2"),
        game(5, "new", "\n1. d4 {book}", "0-1"),
        game(5, "old", "\n1. d4 {book}", "*"),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("match.pgn", games.concat());
    let report = sandbox.json("report match.pgn --decisive sharp.pgn");
    assert_eq!(json!([report["pairs"], report["unpaired"], report["wins"]]), json!([[0, 1, 1, 0, 1], 1, 3]));
    assert_eq!(
        report["openings"][0],
        json!({"eco": "B20", "name": "Sicilian Defense", "games": 4, "wins": 3, "draws": 0, "losses": 1})
    );
    assert_eq!(report["openings"][1]["name"], "French Defense");
    let sharp = sandbox.text("sharp.pgn");
    assert!(
        sharp.contains("\n1. e4 c5 *") && sharp.contains(FRENCH) && sharp.matches("[Event").count() == 2,
        "{sharp}"
    );
    assert_eq!(sandbox.json("report match.pgn --player OLD")["pairs"], json!([1, 0, 1, 1, 0]));
    sandbox.fails("report match.pgn --decisive match.pgn", 2, "also an input");
    sandbox.write("same.pgn", games[0].replace("old", "new"));
    sandbox.fails("report same.pgn", 65, "names of their own");
}

#[test]
fn a_report_says_that_it_leaves_out_another_match() {
    let sandbox = Sandbox::new();
    let game = |white: &str, black: &str| format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n1. e4 e5 1-0\n\n");
    sandbox.write("two.pgn", game("A", "B") + &game("B", "A") + &game("C", "D"));
    let ran = sandbox.run("report two.pgn");
    assert!(ran.out.contains("A against B: 2 games") && ran.err.contains("1 game of other players"), "{ran:?}");
}

fn report(games: &[String]) -> serde_json::Value {
    let sandbox = Sandbox::new();
    sandbox.write("match.pgn", games.concat());
    sandbox.json("report match.pgn")
}

#[test]
fn games_without_marks_are_a_pair_only_if_they_start_alike() {
    let alike = ["e4 e6 d4 d5 e5", "e4 e6 d3 d5 Nd2", "e4 e6 d3 d5 Qe2", "e4 e6 d4 d5 Nc3"];
    let games = |moves: [&str; 4]| {
        let results = [("new", "1-0"), ("new", "0-1"), ("old", "1-0"), ("old", "0-1")];
        Vec::from_iter(moves.iter().zip(results).map(|(moves, (white, result))| game(1, white, moves, result)))
    };
    assert_eq!(report(&games(alike))["pairs"], json!([1, 0, 0, 0, 1]));
    assert_eq!(report(&games(["e4 e6", "c4 e5", "e4 c5", "d4 f5"]))["unpaired"], 4);
    let marked = [
        "e4 e6 {End of opening} d4",
        "e4 e6 d4 {End of opening} d5",
        "e4 e6 d4 {End of opening} c5",
        "e4 e6 {End of opening} d4 d5",
    ];
    assert_eq!(report(&games(marked))["pairs"], json!([1, 0, 0, 0, 1]));
}

#[test]
fn one_chance_pair_does_not_stand_for_a_match() {
    let mut games =
        Vec::from_iter(["a3", "b3", "c3", "d3"].map(|mv| game(1, "new", &format!("1. {mv} {{book}}"), "1-0")));
    games.extend([game(2, "old", "1. a3 {book}", "1-0"), game(3, "old", "1. h3 {book}", "1/2-1/2")]);
    let found = report(&games);
    // 4.5 of 6 points.
    assert!((found["elo"].as_f64().unwrap() - 400.0 * 3f64.log10()).abs() < 1e-6 && found["margin"] != 0.0, "{found}");
}

#[test]
fn a_game_that_a_resumed_match_plays_again_counts_once_in_its_own_file() {
    let opening = "1. c4 {book} c5 {book}";
    let games = [game(1, "new", opening, "0-1"), game(1, "new", opening, "1-0"), game(1, "old", opening, "1/2-1/2")];
    let found = report(&games);
    assert_eq!(json!([found["games"], found["pairs"]]), json!([2, [0, 0, 0, 1, 0]]));
    let member = bzip2(games[1..].concat().as_bytes());
    let sandbox = Sandbox::new();
    sandbox.write("test.pgn.tar", tar(&[("1.pgn.bz2", &member), ("2.pgn.bz2", &member)]));
    assert_eq!(sandbox.json("report test.pgn.tar")["pairs"], json!([0, 0, 0, 2, 0]));
}

#[test]
fn another_event_and_a_round_that_never_changes_are_no_resumed_match() {
    let opening = "1. c4 {book} c5 {book}";
    let pair = |round| [game(round, "new", opening, "1-0"), game(round, "old", opening, "1-0")].concat();
    assert_eq!(report(&[pair(1), pair(1), pair(1)])["games"], 6);
    let first = pair(1) + &pair(2);
    let second = first.replace("[Round", "[TimeControl \"60\"]\n[Round");
    assert_eq!(report(&[first, second])["games"], 8);
}

#[test]
fn a_gauntlet_is_its_heros() {
    let games = [game(1, "old", "1. e4", "0-1"), game(1, "new", "1. e4", "1-0").replace("old", "third")];
    assert_eq!(json!([report(&games)["player"], report(&games)["wins"]]), json!(["new", 2]));
}

#[test]
fn a_report_shows_forfeits_and_what_judges_a_suite() {
    let sandbox = Sandbox::new();
    let games = [
        game(1, "new", "[Termination \"time forfeit\"]\n1. e4 {book}", "1-0"),
        game(1, "old", "[Termination \"abandoned\"]\n1. e4 {book}", "1-0"),
        game(2, "new", "1. d4 {book}", "1/2-1/2"),
        game(2, "old", "1. d4 {book}", "1/2-1/2"),
    ];
    sandbox.write("match.pgn", games.concat());
    let out = sandbox.ok("report match.pgn");
    for part in [
        "White scored 75%; of the tied pairs, 1 DD and 1 WL",
        "1 game was lost on time, 0 of them by new",
        "(abandoned), 1 of them by new",
        "too few pairs for a margin",
    ] {
        assert!(out.contains(part), "{part}: {out}");
    }
}

#[test]
fn report_finds_a_player_as_build_does_and_counts_many_opponents() {
    let sandbox = Sandbox::new();
    let game = |white: &str, black: &str| format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n1. e4 1-0\n\n");
    let mut games = game("Alder, Vera", "Birch") + &game("Cedar", "GM Vera Alder");
    games.extend(["Elm", "Fir", "Oak"].map(|opponent| game("Alder,V", opponent)));
    sandbox.write("games.pgn", &games);
    let report = sandbox.ok("report games.pgn --player alder");
    assert!(report.starts_with("Alder, Vera against 5 opponents: 5 games, +4 =0 -1"), "{report}");
    sandbox.write("games.pgn", games + &game("Alder, Tom", "Birch"));
    sandbox.fails("report games.pgn --player alder", 2, "fits several players");
    sandbox.write("games.pgn", game("Fish 2.0", "Fish 2.0 new") + &game("Fish 2.0", "Crab"));
    assert_eq!(sandbox.json("report games.pgn --player 'Fish 2.0 new'")["games"], 1);
}

#[test]
fn the_lines_that_cost_most_end_where_the_book_did() {
    let sandbox = Sandbox::new();
    let game =
        |white: &str, black: &str, moves: &str| format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n{moves}\n\n");
    let gambit =
        "1. e4 {+0.30/1 0s} e5 {book} 2. f4 {-0.40/1 0s} exf4 {+0.70/12 1s} 3. Nf3 {-0.80/12 1s} g5 {+0.60/12 1s} 0-1";
    let french = "1. e4 {book} e6 {-0.40/1 0s} 2. d3 {+0.10/12 1s} d5 {-0.10/12 1s} 1-0";
    let won = "1. d4 {+0.20/1 0s} d5 {book} 2. c4 {+0.20/12 1s} 1-0";
    sandbox
        .write("m.pgn", game("new", "old", gambit).repeat(2) + &game("old", "new", french) + &game("new", "old", won));
    let found = sandbox.json("report m.pgn --player new");
    let white = &found["white"]["lines"];
    assert!(found["white"]["games"] == 3 && white.as_array().unwrap().len() == 1, "{found}");
    assert_eq!((&white[0]["moves"], &white[0]["eval"]), (&json!(["e2e4", "e7e5", "f2f4", "e5f4"]), &json!(-70)));
    assert_eq!(found["black"]["lines"][0]["moves"], json!(["e2e4", "e7e6", "d2d3"]));
    let text = sandbox.ok("report m.pgn --player new");
    assert!(
        text.contains("     2     0     0     2     0%  1. e4 e5 2. f4 exf4  -0.70") && text.contains("as Black"),
        "{text}"
    );
}
