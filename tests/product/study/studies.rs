//! Studies and workbooks as repertoires, and one's own games under several names.

use crate::sandbox::Sandbox;

const WHITE: &str = "[Orientation \"white\"]\n\n1. c4 e5 2. g3 Nf6 3. Bg2 *\n\n";
const BLACK: &str = "[Orientation \"black\"]\n\n1. e4 d5 2. exd5 Nf6 *\n\n";
const LESSON: &str = "[Orientation \"black\"]\n[ChapterMode \"gamebook\"]\n\n1. e4 d5 2. exd5 (2. e5 Bf5) Nf6 (2... Qd6 {No.} 3. d4 e6) *\n\n";

fn positions(sandbox: &Sandbox, arguments: &str) -> usize {
    let out = sandbox.ok(&format!("drill {arguments}"));
    out.split(", of ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn a_chapter_belongs_to_the_colour_that_it_is_seen_from() {
    let sandbox = Sandbox::new();
    sandbox.write("both.pgn", [WHITE, BLACK].concat());
    assert_eq!([positions(&sandbox, "both.pgn --color white"), positions(&sandbox, "both.pgn --color black")], [3, 2]);
    let gaps = sandbox.json("gaps both.pgn --color black");
    assert!(gaps["gaps"].as_array().unwrap().iter().any(|gap| gap["moves"] == serde_json::json!(["c2c4"])));
    sandbox.ok("build both.pgn --repertoire white -o white.bin");
    assert_eq!(sandbox.weights("--book white.bin"), "c4:10");
    // Nobody has turned this one's board.
    sandbox.write("unturned.pgn", WHITE);
    assert_eq!(positions(&sandbox, "unturned.pgn --color black"), 2);
}

#[test]
fn several_files_are_one_repertoire() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", BLACK);
    sandbox.write("b.pgn", "1. d4 f5 *");
    sandbox.write("white.pgn", WHITE);
    sandbox.ok("merge b.pgn -o b.bin");
    for files in ["a.pgn b.pgn", "a.pgn white.pgn b.bin"] {
        assert_eq!(positions(&sandbox, &format!("{files} --color black")), 3);
    }
    sandbox.fails("drill a.pgn none.pgn --color black", 66, "cannot read none.pgn");
}

#[test]
fn a_workbooks_model_games_and_exercises_are_no_part_of_its_repertoire() {
    let sandbox = Sandbox::new();
    let part = |kind: &str, moves: &str| format!("[ContentType \"{kind}\"]\n\n{moves} *\n\n");
    sandbox.write(
        "w.pgn",
        part("Study Tree", "1. e4 d5") + &part("Model Game", "1. e4 e5 2. f4 d5") + &part("Exercise", "1. e4 c5"),
    );
    assert_eq!(positions(&sandbox, "w.pgn --color black"), 1);
    sandbox.ok("build w.pgn --repertoire black -o w.bin");
    sandbox.ok("import w.pgn --library rows");
    for book in ["w.pgn", "w.bin", "rows"] {
        assert!(sandbox.weights(&format!("--book {book} --moves e4")).starts_with("d5:1"));
        assert_eq!(sandbox.weights(&format!("--book {book} --moves e4")).split(' ').count(), 1);
    }
}

#[test]
fn a_lessons_variations_are_wrong_answers_unless_another_chapter_plays_them() {
    let sandbox = Sandbox::new();
    sandbox.write("lesson.pgn", LESSON);
    assert_eq!(positions(&sandbox, "lesson.pgn --color black"), 3);
    let drill = sandbox.pipe("drill lesson.pgn --color black", "d5\nQd6\n").out;
    assert!(drill.contains("wrong: 2... Qd6 {No.} is a move to avoid"), "{drill}");
    sandbox.ok("import lesson.pgn --library rows");
    assert_eq!(sandbox.weights("--library rows --moves 'e4 d5 exd5'"), "Nf6:1");
    sandbox.write("more.pgn", format!("{LESSON}1. e4 d5 2. exd5 Nf6 (2... Qd6) *"));
    sandbox.ok("build more.pgn --repertoire black -o more.bin");
    for book in ["more.pgn", "more.bin"] {
        assert_eq!(sandbox.weights(&format!("--book {book} --moves 'e4 d5 exd5'")), "Nf6:10 Qd6:1");
    }
}

#[test]
fn review_blames_the_player_only_where_the_side_is_known() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.pgn", BLACK);
    let review = |names: [&str; 2], flags: &str| {
        let game = |white: &str, black: &str, moves: &str| {
            format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n{moves} *\n\n")
        };
        let games = [game("a", names[0], "1. e4 e5"), game(names[0], "b", "1. e4 c5"), game("c", names[1], "1. d4")];
        sandbox.write("games.pgn", games.concat() + &game(names[1], "d", "1. e4 e6"));
        let out = sandbox.ok(&format!("review mine.pgn games.pgn --color black --json {flags}"));
        let games = out.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        games
            .map(|game| format!("{}:{}", game["game"], game["by"].as_str().unwrap_or("-")))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(review(["fast_me", "slow_me"], "--player fast_me --player slow_me"), "1:us 3:them");
    assert_eq!(review(["fast_me", "slow_me"], ""), "1:- 2:- 3:- 4:-");
    assert_eq!(review(["OnlyMe", "onlyme"], ""), "1:us 3:them");
    assert_eq!(review(["Tal, Mikhail", "Tal,M"], ""), "1:us 3:them");
}

#[test]
fn an_answer_from_the_future_hides_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.pgn", "1. e4 d5 *");
    let answer = |day: &str, verdict: &str| format!("823c9b50fd114196 d7d5 {day}T10:00:00Z {verdict}\n");
    sandbox.write(
        "home/drill.progress",
        format!("tabiya-progress 1\n{}{}", answer("2999-01-01", "right"), answer("2020-01-01", "wrong")),
    );
    let ran = sandbox.run("drill mine.pgn --color black");
    assert!(
        ran.out.starts_with("1 to repeat") && ran.err.contains("drill.progress:2: the answer is dated in the future"),
        "{ran:?}"
    );
}
