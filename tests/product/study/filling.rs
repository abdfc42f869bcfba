//! `gaps` tells the truth, `gaps --fill` makes a repertoire, and `drill` teaches one.

use std::time::{Duration, SystemTime};

use tabiya::{Book, Position};

use crate::sandbox::Sandbox;

fn answers(sandbox: &Sandbox, file: &str, moves: &str) -> Vec<String> {
    let book = Book::open(sandbox.path(file)).unwrap();
    book.moves(&Position::from_moves(moves).unwrap()).into_iter().map(|mv| mv.san).collect()
}

#[test]
fn a_repertoire_is_made_from_nothing_with_one_answer_wherever_games_are_likely() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.pgn", "");
    let fill = "--color black --opening caro-kann --book club:1500 --fill 40 -o caro.pgn";
    assert!(sandbox.ok(&format!("gaps empty.pgn {fill}")).contains("new positions to learn"));
    for (moves, answer) in [("e4", "c6"), ("e4 c6 Bc4", "d5"), ("e4 c6 Nf3", "d5"), ("e4 c6 d4 d5 e5", "Bf5")] {
        assert_eq!(answers(&sandbox, "caro.pgn", moves), [answer]);
    }
    assert!(answers(&sandbox, "caro.pgn", "d4").is_empty());
    let text = sandbox.text("caro.pgn").replace('\n', " ");
    assert!(text.contains("3. e5 {Caro-Kann Defense: Advance Variation.}"), "{text}");
    let report = sandbox.json("gaps caro.pgn --color black --moves e4 --book club:1500");
    assert!(report["gaps"].as_array().unwrap().iter().all(|gap| gap["reach"].as_f64() < Some(1.0 / 40.0)), "{report}");
    // It may replace its own output.
    sandbox.ok(&format!("gaps {fill}"));
}

#[test]
fn the_users_moves_comments_and_chapters_stay() {
    const MINE: &[u8] = b"[Event \"Mine\"]\r\n\r\n1. e4 c6 2. d4 d5 3. e5 c5 {Tr\xe8s bien.} (3... Bf5?) *\r\n";
    let sandbox = Sandbox::new();
    sandbox.write("mine.pgn", MINE);
    let fill = "gaps mine.pgn --color black --opening caro-kann --fill 20";
    assert!(sandbox.ok(&format!("{fill} -o mine.pgn")).contains("beside 3 of yours"));
    let filled = sandbox.read("mine.pgn");
    assert!(filled.starts_with(MINE) && filled.len() > MINE.len() + 100);
    assert_eq!(answers(&sandbox, "mine.pgn", "e4 c6 d4 d5 e5"), ["c5"]);
    assert_eq!(answers(&sandbox, "mine.pgn", "e4 c6 d4 d5 e5 c5 dxc5").len(), 1);
    assert!(sandbox.ok(&format!("{fill} -o mine.pgn")).starts_with("0 new positions"));
    assert_eq!(sandbox.read("mine.pgn").trim_ascii_end(), filled.trim_ascii_end());
    sandbox.write("other.pgn", "1. d4 {My own work.} *");
    sandbox.fails(&format!("{fill} -o other.pgn"), 2, "would be overwritten");
}

#[test]
fn a_mistake_is_followed_up_and_a_transposition_is_preferred() {
    let sandbox = Sandbox::new();
    // After 2...f6, each reply is too rare to need an answer for its own sake.
    sandbox.write("them.pgn", "1. e4 e5 2. Nf3 f6 3. Nxe5 fxe5 *\n\n1. e4 e5 2. Nf3 f6 3. Nxe5 Qe7 *\n\n".repeat(2));
    sandbox.ok("build them.pgn --min-games 1 -o them.tbk");
    sandbox.write("mine.pgn", "1. e4 e5 2. Nf3 f6 3. Nxe5 *");
    sandbox.ok("gaps mine.pgn --color white --book them.tbk --fill 1 -o damiano.pgn");
    assert!(sandbox.text("damiano.pgn").contains("A mistake."));
    let followed = ["fxe5", "Qe7"].map(|reply| answers(&sandbox, "damiano.pgn", &format!("e4 e5 Nf3 f6 Nxe5 {reply}")));
    assert_eq!(followed.concat().len(), 1);

    // 1...Nf6 is the favourite, and 1...d5 its near equal.
    sandbox.write("slow.pgn", "1. d3 d6 2. d4 d5 *");
    sandbox.ok("gaps --color black --moves d4 --fill 1 -o plain.pgn");
    sandbox.ok("gaps slow.pgn --color black --moves d4 --fill 1 -o transposed.pgn");
    assert_eq!([answers(&sandbox, "plain.pgn", "d4"), answers(&sandbox, "transposed.pgn", "d4")], [["Nf6"], ["d5"]]);
}

#[test]
fn a_line_that_stops_while_many_games_go_on_is_a_gap() {
    let sandbox = Sandbox::new();
    sandbox.write("short.pgn", "1. e4 *");
    let report = sandbox.ok("gaps short.pgn --color white");
    assert!(report.contains("covers 10% of your first 10 moves") && report.contains("1. e4 c5"), "{report}");
    assert!(sandbox.ok("gaps short.pgn --color black --moves e4").contains("covers 0% of your"));
}

#[test]
fn a_share_from_few_games_says_so_and_an_opening_bounds_the_gaps() {
    let sandbox = Sandbox::new();
    sandbox.write("french.pgn", "1. e4 e6 2. d4 d5 *");
    sandbox.write("anna.pgn", "1. e4 e6 2. d4 1-0\n\n1. e4 e6 2. b3 1-0");
    sandbox.ok("build anna.pgn --min-games 1 -o anna.tbk");
    assert!(sandbox.ok("gaps french.pgn --color black --book anna.tbk").contains("from only 1 game; C00"));
    assert!(sandbox.ok("gaps french.pgn --color black").contains("  1. d4\n"));
    assert!(!sandbox.ok("gaps french.pgn --color black --opening french").contains("  1. d4"));
}

#[test]
fn a_drill_of_an_opening_takes_only_its_sound_moves() {
    let sandbox = Sandbox::new();
    assert!(sandbox.pipe("drill caro-kann --color black", "c6\nf5\n").out.contains("wrong: 2... f5"));
    let najdorf = sandbox.pipe("drill najdorf --color black --moves 'e4 c5 Nf3'", "Nf6\nd6\n").out;
    assert!(najdorf.contains("wrong: 2... Nf6") && najdorf.contains("right: 2... d6"), "{najdorf}");
}

#[test]
fn a_drill_asks_one_branch_or_first_what_was_forgotten_and_holds_back_a_comment() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.pgn", "1. e4 e6 2. d4 (2. d3 {Answer with d5.} d5) 2... d5 3. e5 c5 *");
    let branch = sandbox.pipe("drill mine.pgn --color black --moves 'e4 e6 d3'", "d5\n").out;
    assert!(branch.contains("of 1 position") && branch.contains("right: 2... d5"), "{branch}");
    sandbox.write("hint.pgn", "1. e4 {Answer with e6.} e6 *");
    assert!(
        sandbox.pipe("drill hint.pgn --color black", "e6\n").out.contains("?\nright: 1... e6\nafter 1. e4 {Answer")
    );
    sandbox.write("games.pgn", "1. e4 e6 2. d4 d5 3. e5 Nc6 1-0");
    let first = sandbox.pipe("drill mine.pgn --color black --games games.pgn", "").out;
    assert!(first.contains("\n1. e4 e6 2. d4 d5 3. e5\n"), "{first}");
    sandbox.fails("drill mine.pgn --color black --moves d4", 1, "no line of the repertoire");
}

#[test]
fn what_went_wrong_in_the_evening_is_due_in_the_morning() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.pgn", "1. e4 *");
    sandbox.pipe("drill mine.pgn --color white", "d4\ne4\ne4\n");
    assert!(sandbox.pipe("drill mine.pgn --color white", "").out.contains("nothing is due"));
    let evening = humantime::format_rfc3339_seconds(SystemTime::now() - Duration::from_secs(9 * 3600)).to_string();
    let progress = sandbox.text("home/drill.progress");
    let today = progress.split_whitespace().filter(|word| word.ends_with('Z'));
    sandbox.write("home/drill.progress", today.fold(progress.clone(), |text, time| text.replace(time, &evening)));
    assert!(sandbox.pipe("drill mine.pgn --color white", "").out.contains("1 to repeat"), "{progress}");
}

#[test]
fn filling_changes_no_other_repertoire_and_refuses_what_it_cannot_add_to() {
    let sandbox = Sandbox::new();
    sandbox.write("both.pgn", "[Orientation \"white\"]\n\n1. e4 *\n\n[Orientation \"black\"]\n\n1. e4 e6 *\n");
    sandbox.ok("gaps both.pgn --color black --fill 10 -o both.pgn");
    assert!(sandbox.pipe("drill both.pgn --color white", "d4\n").out.contains("wrong: 1. d4"));
    sandbox.fails("gaps both.pgn --color black --opening caro-kann --fill 10 -o new.pgn", 1, "your 1... e6 rules out");
    sandbox.fails("gaps both.pgn --color black --opening caro-kann", 1, "your 1... e6 rules out");
    sandbox.write("white.pgn", "[Orientation \"white\"]\n\n1. e4 e5 *\n");
    sandbox.fails("gaps white.pgn --color black --fill 10 -o new.pgn", 65, "Orientation is White");
    sandbox.write("open.pgn", "1. e4 e6 2. d4 d5 {never closed");
    sandbox.fails("gaps open.pgn --color black --fill 10 -o open.pgn", 65, "could not be read whole");
}
