//! `gaps`, `review`, and `drill` on a pipe.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const FRENCH: &str = "1. e4 e6 2. d4 (2. Nc3 d5) (2. d3) 2... d5 {Strikes at e4} (2... f5? {Weakening} 3. exf5) \
                      3. Nc3 dxe4 (3... Nf6) 4. Nxe4 Nd7 *\n";

fn with_french() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("french.pgn", FRENCH);
    sandbox
}

/// Each place's moves, and how many of some games come to it.
fn places(list: &Value, games: f64) -> Vec<String> {
    let describe = |place: &Value| {
        let moves: Vec<&str> = place["moves"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()).collect();
        format!("{} {:.2}", moves.join(" "), games * place["reach"].as_f64().unwrap())
    };
    list.as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn gaps_are_counted_by_the_opponents_games() {
    let sandbox = with_french();
    let games = [
        (4, "1. e4 e6 2. d4 d5 3. Nd2"),
        (3, "1. e4 e6 2. Nc3 d5 3. d4"),
        (2, "1. e4 e6 2. d3"),
        (1, "1. e4 e6 2. Nc3 d5 3. Nf3"),
        (10, "1. d4"),
    ];
    sandbox.write("club.pgn", games.map(|(count, moves)| format!("{moves} 1-0\n").repeat(count)).concat());
    sandbox.ok("build club.pgn -o club.tbk --min-games 1");

    let all = sandbox.json("gaps french.pgn --color black --book club.tbk");
    assert_eq!(places(&all["gaps"], 20.0), ["d2d4 10.00", "e2e4 e7e6 d2d4 d7d5 b1d2 4.00"]);
    // Of 20 games, 10 get the first move, 8 the second and 3 the third. Half of those get a fourth.
    assert!((all["coverage"].as_f64().unwrap() - (10.0 + 8.0 + 3.0 + 1.5) / 200.0).abs() < 1e-9, "{all}");
    // 3.d4 transposes, and its three games share out over our two answers by 10 to 1. Then half stay.
    let ends = places(&all["ends"], 20.0);
    assert_eq!(
        ends[..3],
        ["e2e4 e7e6 d2d3 2.00", "e2e4 e7e6 b1c3 d7d5 d2d4 d5e4 c3e4 b8d7 1.36", "e2e4 e7e6 b1c3 d7d5 1.00"]
    );

    let french = sandbox.json("gaps french.pgn --color black --book club.tbk --moves 'e4 e6'");
    assert_eq!(places(&french["gaps"], 10.0), ["e2e4 e7e6 d2d4 d7d5 b1d2 4.00"]);
    assert_eq!([&french["gaps"][0]["eco"], &french["gaps"][0]["suggestion"]], ["C03", "d5e4"]);
    let text = sandbox.ok("gaps french.pgn --color black --book club.tbk");
    assert!(text.contains("1 game in 5 ") && text.contains("try 3... dxe4, which leads back"), "{text}");
    sandbox.fails("gaps french.pgn --color black --moves 'e4 c5'", 1, "no line of the repertoire passes");
}

#[test]
fn an_empty_file_is_named_as_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.pgn", "");
    sandbox.write("games.pgn", "1. e4 e6 1-0");
    for command in ["gaps empty.pgn", "drill empty.pgn", "review empty.pgn games.pgn"] {
        sandbox.fails(&format!("{command} --color black"), 1, "empty.pgn: the repertoire has no moves");
    }
    sandbox.fails("suite --from empty.pgn -o out.epd", 1, "the suite of --from holds no more");
}

#[test]
fn own_moves_that_lose_are_listed_unless_they_are_marked() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.pgn", "1. e4 e5 (1... g5?) 2. Nf3 f6 (2... Nc6) *");
    let mistakes = &sandbox.json("gaps mine.pgn --color black")["mistakes"];
    assert_eq!(mistakes.as_array().unwrap().len(), 1);
    assert!(mistakes[0]["moves"][3] == "f7f6" && ["b8c6", "g8f6"].iter().any(|mv| mistakes[0]["suggestion"] == *mv));
}

#[test]
fn own_moves_without_a_value_are_said_to_be_unchecked() {
    let sandbox = Sandbox::new();
    sandbox.write("known.pgn", "1. e4 c6 2. d4 d5 *");
    sandbox.write("odd.pgn", "1. e4 c6 2. d4 d5 3. Kd2 Kd7 4. Ke3 Kd6 *");
    assert!(!sandbox.ok("gaps known.pgn --color black").contains("Not checked"));
    assert!(sandbox.ok("gaps odd.pgn --color black").contains("no value: 2 moves of yours"));
    assert_eq!(sandbox.json("gaps odd.pgn --color black")["unchecked"], 2);
}

fn game(white: &str, black: &str, moves: &str) -> String {
    format!(
        "[Event \"Rated Blitz game\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"0-1\"]\n\n{moves} 0-1\n\n"
    )
}

#[test]
fn review_finds_who_left_and_where() {
    let sandbox = with_french();
    let games = [
        game("a", "Élise Roy", "1. e4 { [%clk 0:03:00] } 1... e6 2. d4 f5?! 3. exf5"),
        game("Élise Roy", "b", "1. e4 e6 2. d4 c5"),
        game("c", "Élise Roy", "1. e4 e6 2. Nc3 d5 3. d4 Nf6 4. e5"),
        game("d", "Élise Roy", "1. d4 e6 2. e4 c5"),
        game("e", "Élise Roy", "1. e4 e6"),
    ];
    sandbox.write("games.pgn", games.concat());
    let review = |flags: &str| -> Vec<Value> {
        let lines = sandbox.ok(&format!("review french.pgn games.pgn --color black --json {flags}"));
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let found = review("--player 'roy, elise'");
    let first = |game: &Value| json!([game["game"], game["ply"], game["by"], game["played"], game["expected"]]);
    assert_eq!(
        Value::from_iter(found.iter().map(first)),
        json!([
            [1, 4, "us", "f7f5", ["d7d5"]],
            [3, 7, null, "e4e5", []],
            [4, 1, "them", "d2d4", ["e2e4"]],
            [5, null, null, null, []]
        ])
    );
    let loss = found[2]["later"][0]["loss"].as_u64().filter(|&loss| loss < 100).unwrap();
    assert_eq!(
        found[2]["later"],
        json!([{"ply": 4, "by": "us", "played": "c7c5", "expected": ["d7d5"], "loss": loss}])
    );
    assert_eq!(review(""), found);

    let text = sandbox.ok("review french.pgn games.pgn --color black");
    let (_, summary) = text.split_once("Forgotten most often, with your score:\n").unwrap();
    assert!(
        summary.starts_with("  2 games ")
            && summary.contains("  1. e4 e6 2. d4\n")
            && summary.contains("play 2... d5, not 2... f5 ("),
        "{text}"
    );
    sandbox.fails("review french.pgn games.pgn --color black --player nobody", 1, "no game to review");
}

#[test]
fn review_says_when_it_cannot_tell_whose_games_they_are() {
    let sandbox = with_french();
    for (players, status, message) in
        [([["me", "a"], ["me", "b"]], 1, "Black in 0 games"), ([["a", "b"], ["b", "a"]], 0, "Black left with")]
    {
        sandbox.write("games.pgn", players.map(|[white, black]| game(white, black, "1. e4 c5")).concat());
        sandbox.fails("review french.pgn games.pgn --color black", status, message);
    }
}

#[test]
fn review_knows_marked_moves_and_set_up_chapters_and_passes_over_late_faults() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.pgn",
        "[FEN \"rnbqkbnr/pppp1ppp/4p3/8/3PP3/8/PPP2PPP/RNBQKBNR b KQkq - 0 2\"]\n2... d5 3. e5 Nc6? *",
    );
    sandbox.write("games.pgn", game("a", "b", "1. e4 e6 2. d4 d5 3. e5 Nc6 4. Kd4"));
    let ran = sandbox.run("review mine.pgn games.pgn --color black --player b");
    assert!(
        ran.out.contains("0-1: you left with 3... Nc6, which you marked as bad") && ran.err == "1 game read\n",
        "{ran:?}"
    );
}

/// The verdicts, and the lines that were shown before each question.
fn drill(sandbox: &Sandbox, arguments: &str, input: &str) -> Vec<String> {
    let ran = sandbox.pipe(&format!("drill {arguments}"), input);
    assert_eq!((ran.status, ran.err.as_str()), (0, ""));
    ran.out.lines().filter(|line| line.starts_with(['1', 'r', 'w', '`', 'n'])).map(str::to_owned).collect()
}

#[test]
fn a_drill_corrects_asks_again_and_takes_any_repertoire_move() {
    let sandbox = Sandbox::new();
    sandbox.write("french.pgn", FRENCH.replace("(2. Nc3 d5) ", ""));
    let said = drill(&sandbox, "french.pgn --color black", "1... e6\r\nKe5\nf5\n\nd7d5\nNf6\n?\nNd7\nquit\n");
    let expected = [
        "1. e4",
        "right: 1... e6",
        "1. e4 e6 2. d4",
        "`Ke5` is illegal: Black has no king that can go to e5",
        "wrong: 2... f5? {Weakening} is a move to avoid; play 2... d5",
        "right: 2... d5 {Strikes at e4}",
        "1. e4 e6 2. d4 d5 3. Nc3",
        "right: 3... Nf6",
        "1. e4 e6 2. d4",
    ];
    assert_eq!(said[..expected.len()], expected);
}

#[test]
fn progress_goes_by_position_and_what_is_known_is_played_through() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.pgn", "1. d4 e6 2. c4 Nf6 *");
    drill(&sandbox, "mine.pgn --color black", "e6\nNf6\n");
    assert!(drill(&sandbox, "mine.pgn --color black", "")[0].starts_with("nothing is due"));
    assert_eq!(drill(&sandbox, "mine.pgn --color black --all", "")[0], "1. d4");
    sandbox
        .write("mine.pgn", "1. d4 e6 2. c4 Nf6 3. Nc3 Bb4 *\n\n[FEN \"4k3/8/8/8/8/8/r7/4K3 b - - 0 50\"]\n50... Kd7 *");
    let said = drill(&sandbox, "mine.pgn --color black", "Bb4\nKd7\n");
    assert_eq!(said[..3], ["1. d4 e6 2. c4 Nf6 3. Nc3", "right: 3... Bb4", "right: 50... Kd7"]);
    sandbox.write("mine.pgn", "1. d4 e6 2. c4 f5 *");
    assert_eq!(drill(&sandbox, "mine.pgn --color black", "")[0], "1. d4 e6 2. c4");
}

#[test]
fn any_opening_can_be_drilled() {
    let sandbox = Sandbox::new();
    let said = drill(&sandbox, "najdorf --color black", "e5\nc5\nd6\ncxd4\nNf6\na6\n");
    assert!(said[1].starts_with("wrong: 1... e5") && said.contains(&"right: 5... a6".to_owned()), "{said:?}");
    sandbox.fails("drill missing.pgn --color black", 66, "missing.pgn");
}

#[test]
fn progress_of_format_1_opens_whole_and_a_later_one_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.pgn", "1. e4 (1. d4 d5) 1... e5 *");
    sandbox.write("home/drill.progress", include_bytes!("../../fixtures/progress1/drill.progress"));
    let ran = sandbox.pipe("drill mine.pgn --color black", "d5\ne5\n");
    assert!(ran.out.starts_with("2 to repeat and 0 new") && ran.out.contains("2 right, 0 wrong"), "{ran:?}");
    sandbox.write("home/drill.progress", "tabiya-progress 2\n");
    sandbox.fails("drill mine.pgn --color black", 65, "upgrade");
    assert_eq!(sandbox.text("home/drill.progress"), "tabiya-progress 2\n");
}

#[test]
fn without_a_terminal_the_browser_points_to_replay() {
    Sandbox::new().fails("browse", 2, "tabiya replay");
}

#[test]
fn other_programs_tags_give_a_chapters_colour() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "[White \"me\"]\n\n1. e4 c6 *");
    for tag in ["ChesstempoRepertoireColour", "RepertoireColor", "TrainingSide"] {
        sandbox.write("mine.pgn", format!("[{tag} \"White\"]\n1. d4 d5 *\n\n[{tag} \"Black\"]\n1. e4 c6 *"));
        let said = sandbox.ok("review mine.pgn games.pgn --player me --color white");
        assert!(said.contains("you left with 1. e4, in place of 1. d4"), "{tag}: {said}");
    }
}

#[test]
fn a_game_from_a_position_is_placed_by_its_fen() {
    const FEN: &str = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2";
    let sandbox = Sandbox::new();
    sandbox.write("mine.pgn", "1. e4 e5 2. Nf3 Nc6 *");
    sandbox.write("games.pgn", format!("[FEN \"{FEN}\"]\n2. Bc4 *\n\n[FEN \"{FEN}\"]\n2. Nf3 d6 *"));
    let said = sandbox.ok("review mine.pgn games.pgn --color white");
    assert!(said.contains(&format!("{FEN}\n")) && said.contains(&format!("{FEN}, then 2. Nf3 d6")), "{said}");
}

#[test]
fn nobody_is_blamed_where_either_player_could_be_you() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.pgn", "1. e4 e6 *");
    for games in [1, 3] {
        sandbox.write("games.pgn", "[White \"me\"]\n[Black \"anna\"]\n\n1. e4 c5 *\n\n".repeat(games));
        let ran = sandbox.run("review mine.pgn games.pgn --color black");
        assert!(ran.out.contains("Black left with 1... c5") && ran.err.contains("--player"), "{ran:?}");
        let ran = sandbox.run("drill mine.pgn --games games.pgn --color black");
        assert!(ran.err.contains("forgot 0") && ran.err.contains("--player"), "{ran:?}");
    }
}

#[test]
fn a_drill_shows_a_comments_words_alone() {
    let sandbox = Sandbox::new();
    for (comment, words) in [
        ("[#] To b2.", "To b2."),
        ("<p>To <b>b2</b>,<br/>then&nbsp;<a href=\"x\">e3</a> &amp; f4</p>", "To b2, then e3 & f4"),
        ("[i]Slow[/i] @@StartBracket@@for now@@EndBracket@@", "Slow (for now)"),
        ("[sic] a<b or c>d, <Nf3>", "[sic] a<b or c>d, <Nf3>"),
    ] {
        sandbox.write("mine.pgn", format!("1. b3 {{{comment}}} *"));
        let said = sandbox.pipe("drill mine.pgn --color white --all", "b3\n").out;
        assert!(said.contains(&format!("right: 1. b3 {{{words}}}\n")), "{said}");
    }
}
