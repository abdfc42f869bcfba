//! Books that learn from finished games.

use crate::sandbox::{Sandbox, best_move};

/// White chooses at move 1 and at move 2, and move 3 is forced.
const BOOK: &str =
    "1. e4 {weight 5} (1. d4 {weight 5}) 1... e5 2. f4 {weight 9} (2. Nf3 {weight 1}) 2... exf4 3. Bc4 *";
const LOSS: &str = "[Result \"0-1\"]\n\n1. e4 e5 2. f4 exf4 3. Bc4 Qh4+ 0-1\n\n";

fn with_games(games: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("book.pgn", BOOK);
    sandbox.write("games/match.pgn", games);
    sandbox
}

fn share(sandbox: &Sandbox, moves: &str, san: &str) -> f64 {
    let probe = sandbox.json(&format!("probe --book book.pgn --experience games --moves '{moves}'"));
    probe["moves"].as_array().unwrap().iter().find(|mv| mv["san"] == san).unwrap()["share"].as_f64().unwrap()
}

#[test]
fn the_last_real_choice_is_blamed_and_more_for_each_loss() {
    assert!((0.85..0.9).contains(&share(&with_games(LOSS), "e4 e5", "f4")));
    let sandbox = with_games(&LOSS.repeat(12));
    assert_eq!([share(&sandbox, "e4 e5", "f4"), share(&sandbox, "e4 e5 f4 exf4", "Bc4")], [0.0, 1.0]);
    assert!((0.4..0.5).contains(&share(&sandbox, "", "e4")));
    let table = sandbox.ok("probe --book book.pgn --experience games/match.pgn --moves 'e4 e5'");
    assert!(table.contains("(experience +0 =0 -12, trust 0.25)  (not played: keeps losing"), "{table}");
}

#[test]
fn blame_moves_up_once_every_alternative_has_lost() {
    let other = "[Result \"0-1\"]\n\n1. e4 e5 2. Nf3 0-1\n\n";
    let sandbox = with_games(&(LOSS.repeat(5) + &other.repeat(5)));
    assert_eq!(share(&sandbox, "", "e4"), 0.0);
}

#[test]
fn losses_that_say_nothing_of_the_opening_change_little() {
    assert!(share(&with_games(&format!("[WhiteElo \"1100\"]\n[BlackElo \"2400\"]\n{LOSS}")), "e4 e5", "f4") > 0.89);
    for ending in ["abandoned", "time forfeit", "Time forfeit", "rival won on time"] {
        assert_eq!(share(&with_games(&format!("[Termination \"{ending}\"]\n{LOSS}").repeat(12)), "e4 e5", "f4"), 0.9);
    }
    let without_tag = LOSS.replace("Qh4+", "Qh4+ {White loses on time}");
    assert_eq!(share(&with_games(&without_tag.repeat(12)), "e4 e5", "f4"), 0.9);
}

#[test]
fn no_line_is_lost_more_than_twice_to_an_opponent_who_never_varies() {
    for policy in ["weighted", "best", "uniform", "strongest"] {
        for rating in [2000, 2400] {
            let sandbox = Sandbox::new();
            let mut rival = sandbox.engine("");
            rival.set("BookPolicy", "best");
            let mut engine = sandbox.engine("");
            engine.set("BookPolicy", policy);
            engine.set("Experience", "lost.pgn");
            let mut games: Vec<String> = Vec::new();
            for _ in 0..16 {
                engine.ask("ucinewgame\nisready", "readyok");
                let mut moves = String::new();
                for player in [0, 1].into_iter().cycle() {
                    let answer = if player == 0 { rival.answer(&moves) } else { engine.answer(&moves) };
                    if !answer.contains("info string book") {
                        break;
                    }
                    moves += &format!(" {}", best_move(&answer));
                }
                games.push(format!("[White \"Rival\"]\n[Black \"Bot\"]\n[WhiteElo \"{rating}\"]\n[BlackElo \"2000\"]\n\n{moves} 1-0\n\n"));
                sandbox.write("lost.pgn", games.concat());
            }
            let most = games.iter().map(|game| games.iter().filter(|other| *other == game).count()).max();
            assert!(most <= Some(2), "{policy}, {rating}: {most:?}");
        }
    }
}

#[test]
fn a_move_that_has_done_well_against_other_replies_stays() {
    let games = "1. d4 d5 1-0\n\n".repeat(5) + &"1. d4 h5 0-1\n\n".repeat(2);
    assert!(share(&with_games(&games), "", "d4") > 0.5);
}

#[test]
fn wins_count_for_a_move() {
    let sandbox = with_games(&"1. d4 1-0\n".repeat(12));
    assert!((0.6..0.7).contains(&share(&sandbox, "", "d4")));
}

#[test]
fn the_engine_learns_between_games_under_every_policy() {
    for policy in ["weighted", "best", "uniform", "strongest"] {
        let sandbox = Sandbox::new();
        let mut engine = sandbox.engine("");
        engine.set("BookPolicy", policy);
        assert!(engine.set("Experience", "later.pgn").contains("0 finished games"));
        let lost = engine.best("e2e4");
        let loss = format!("[Result \"1-0\"]\n\n1. e4 {lost} 2. Ke2 1-0\n\n");
        sandbox.write("later.pgn", loss.repeat(4) + &loss[..loss.len() - 8]);
        assert!(engine.ask("ucinewgame\nisready", "readyok").contains("4 finished games"));
        sandbox.write("later.pgn", loss.repeat(5));
        assert!(engine.ask("ucinewgame\nisready", "readyok").contains("5 finished games"));
        assert_eq!(engine.count("e2e4", &lost), 0, "{policy}");
        assert!(engine.ask("debug on\ngo depth 1", "bestmove").contains("keeps losing"));

        std::fs::rename(sandbox.path("later.pgn"), sandbox.path("earlier.pgn")).unwrap();
        assert!(engine.set("Experience", ".;./earlier.pgn").contains("5 finished games"));
        // A runner that starts its file afresh takes the lesson back.
        sandbox.write("earlier.pgn", "");
        assert!(engine.ask("ucinewgame\nisready", "readyok").contains("0 finished games"));
        assert!(!engine.ask("go depth 1", "bestmove").contains("keeps losing"));
    }
}

#[test]
fn a_move_under_the_least_share_is_still_a_way_out() {
    let sandbox = with_games(&LOSS.repeat(3));
    let mut engine = sandbox.engine("--book book.pgn");
    engine.set("BookMinShare", "40");
    assert_eq!(engine.count("e2e4 e7e5", "g1f3"), 0);
    engine.set("Experience", "games");
    assert_eq!(engine.count("e2e4 e7e5", "f2f4"), 0);
}

fn game(white: &str, black: &str, moves: &str) -> String {
    format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n{moves}\n\n")
}

#[test]
fn only_the_losses_of_the_player_whose_games_they_are_ban_a_move() {
    let gambit = "1. e4 e5 2. f4 exf4 3. Bc4 Qh4+ 0-1";
    let share_after = |games: &[String]| share(&with_games(&games.concat()), "e4 e5", "f4");
    assert_eq!(share_after(&[game("Ann", "Bot", gambit), game("Ben", "Bot", gambit)]), 0.9);
    assert_eq!(share_after(&[game("Bot", "Ann", gambit), game("Bot", "Ben", gambit)]), 0.0);
    // In self-play it is both, whatever they are called.
    assert_eq!(share_after(&[game("Bot", "Bot", gambit), game("Bot", "Bot", gambit)]), 0.0);
    assert_eq!(share_after(&[game("New", "Old", gambit), game("Old", "New", gambit)]), 0.0);
    // Ann has as many games, but she leaves the book, so she is not its player.
    let rematch = game("Ann", "Bot", "1. e4 e5 2. f4 exf4 3. Ke2 0-1");
    assert_eq!(share_after(&[rematch.clone(), rematch]), 0.9);
}

#[test]
fn one_game_off_book_does_not_make_a_match_the_other_players() {
    let games = game("Bot", "Ann", "1. h4 1/2-1/2") + &game("Bot", "Ann", "1. e4 e5 2. f4 exf4 3. Bc4 0-1").repeat(5);
    assert_eq!(share(&with_games(&games), "e4 e5", "f4"), 0.0);
}

#[test]
fn a_line_that_has_won_before_is_left_for_as_long_as_its_conqueror_plays_on() {
    let gambit = |rival: &str, result: &str| game("Bot", rival, &format!("1. e4 e5 2. f4 exf4 3. Bc4 {result}"));
    let games = gambit("Ann", "1-0").repeat(10) + &gambit("Ben", "0-1").repeat(2);
    assert_eq!(share(&with_games(&games), "e4 e5", "f4"), 0.0);
    assert!(share(&with_games(&(games + &game("Bot", "Ann", "1. d4 1-0"))), "e4 e5", "f4") > 0.9);
}

#[test]
fn a_lesson_is_taken_back_when_the_games_prove_to_be_another_players() {
    let gambit = game("Ann", "Bot", "1. e4 e5 2. f4 exf4 3. Bc4 Qh4+ 0-1").repeat(2);
    let sandbox = with_games(&gambit);
    let mut engine = sandbox.engine("--book book.pgn");
    engine.set("Experience", "games");
    assert_eq!(engine.count("e2e4 e7e5", "f2f4"), 0);
    sandbox.write("games/match.pgn", gambit + &game("Bot", "Ben", "1. d4 1-0"));
    assert!(engine.ask("ucinewgame\nisready", "readyok").contains("3 finished games, as Bot"));
    assert!(engine.count("e2e4 e7e5", "f2f4") > 150);
}
