//! The opening that was asked for is the one that is played, or else its set-up.

use tabiya::{Book, Player, Policy, Position};

use crate::sandbox::Sandbox;

fn player(opening: &str) -> Player {
    Player::new(&Book::bundled()).opening(opening).unwrap().seed(1)
}

fn share(player: &Player, moves: &str, san: &str) -> f64 {
    let known = player.moves(&Position::from_moves(moves).unwrap());
    known.iter().filter(|mv| mv.san == san).map(|mv| mv.share).sum()
}

#[test]
fn a_game_stays_in_its_opening() {
    for (opening, moves, wanted, unwanted) in [
        ("KID", "d4 Nf6 c4 g6 Nc3", "Bg7", "d5"),
        ("pirc", "e4 d6 d4 Nf6 Nc3", "g6", "e5"),
        ("pirc; not philidor", "e4 d6 d4 Nf6 Nc3", "g6", "e5"),
        ("benoni", "d4 Nf6 c4 c5 d5", "e6", "b5"),
        ("slav", "d4 d5 c4 c6 Nf3 Nf6 Nc3", "dxc4", "e6"),
        ("QGD", "d4 d5 c4", "e6", "c6"),
        ("E60-E99", "d4 Nf6 c4 g6 Nc3", "Bg7", "d5"),
        ("Kin", "d4 Nf6 c4 g6 Nc3", "Bg7", "d5"),
    ] {
        let player = player(opening);
        assert!(share(&player, moves, wanted) > 0.5 && share(&player, moves, unwanted) < 0.05, "{opening}");
    }
    assert!(share(&player("QGD"), "d4 d5 c4", "e6") > 0.9, "games count, and not rows");
}

#[test]
fn a_name_that_most_games_leave_takes_in_its_branches() {
    assert!(share(&player("giuoco piano"), "e4 e5 Nf3 Nc6 Bc4 Bc5", "c3") > 0.3);
    assert!(share(&player("modern benoni"), "d4 Nf6 c4 c5 d5 e6 Nc3 exd5 cxd5", "d6") > 0.8);
}

#[test]
fn each_of_several_openings_is_played() {
    let player = player("french; dragon");
    assert!(share(&player, "e4", "e6") > 0.3 && share(&player, "e4", "c5") > 0.02);
}

#[test]
fn a_bad_or_unplayed_line_is_played_when_it_is_all_that_was_asked_for() {
    assert_eq!(share(&player("latvian"), "e4 e5 Nf3", "f5"), 1.0);
    assert_eq!(share(&player("1. a3 h6 2. Ra2"), "a3 h6", "Ra2"), 1.0);
    assert_eq!(share(&player("caro-kann"), "e4 c6 d4", "f5"), 0.0);
}

/// Against an opponent who starts as given, and then plays from the whole book while it can.
#[test]
fn set_ups_hold_in_nine_games_of_ten() {
    for (opening, start, set_up) in [
        ("london", "d4 c6", &["Bf4"][..]),
        ("london", "d4 f5", &["Bf4"]),
        ("london", "d4 b6", &["Bf4"]),
        ("jobava", "d4 Nf6", &["Nc3", "Bf4"]),
        ("dutch", "c4", &["f5"]),
        ("dutch", "Nf3", &["f5"]),
        ("KID", "d4 Nf6 Bf4", &["g6", "Bg7", "d6"]),
    ] {
        let mut ours = player(opening);
        let mut opponent = Player::new(&Book::bundled()).seed(2);
        let has_set_up = |played: &Vec<String>| set_up.iter().all(|san| played.iter().any(|mv| mv == san));
        let held = (0..100).map(|_| own_moves(&mut ours, &mut opponent, start)).filter(has_set_up).count();
        assert!(held >= 90, "{opening} after {start}: {held}");
    }
}

/// Out of its book, the opponent makes a quiet move.
fn own_moves(ours: &mut Player, opponent: &mut Player, start: &str) -> Vec<String> {
    let mut position = Position::from_moves(start).unwrap();
    let mut played = Vec::new();
    while let Some(found) = ours.pick(&position).filter(|_| played.len() < 7) {
        position.play(&found.uci).unwrap();
        played.push(found.san);
        let replies = opponent.pick(&position).map(|reply| reply.san);
        let quiet = ["e6", "Nf6", "Be7", "a6", "e3", "Be2", "Nf3", "a3"].map(String::from);
        if !replies.into_iter().chain(quiet).any(|reply| position.play(&reply).is_ok()) {
            break;
        }
    }
    played
}

#[test]
fn a_set_up_gives_way_to_a_threat_and_stays_out_of_endgames() {
    assert_eq!(share(&player("dutch"), "e4", "f5"), 0.0);
    assert_eq!(share(&player("london"), "d4 g5 Nf3 g4", "Bf4"), 0.0);
    let ending = Position::from_fen("4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - - 0 1").unwrap();
    assert!(player("london").moves(&ending).is_empty());
}

#[test]
fn moves_select_in_the_book_that_plays() {
    const LINE: &str =
        "1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3 a6 6. Be3 e5 7. Nb3 Be6 8. f3 h5 9. Nd5 Bxd5 10. exd5 Nbd7";
    let sandbox = Sandbox::new();
    let suite = sandbox.ok(&format!("suite --count 2 --plies 22 --opening '{LINE}' --format pgn -o -"));
    assert_eq!(suite.matches("exd5 Nbd7").count() + suite.matches("exd5\nNbd7").count(), 2, "{suite}");
}

#[test]
fn any_book_is_steered_by_its_own_games() {
    let sandbox = Sandbox::new();
    let games = ["d4 Nf6 c4 g6 Nc3 d5", "d4 Nf6 c4 g6 Nc3 d5", "d4 Nf6 c4 g6 Nc3 Bg7", "d4 g6 c4 Nf6 Nc3 Bg7", "d4 d5"];
    sandbox.write("games.pgn", games.map(|game| format!("{game} 1/2-1/2\n\n")).concat());
    for book in ["games.tbk", "games.bin"] {
        sandbox.ok(&format!("build games.pgn --min-games 1 -o {book}"));
        // Both first moves come to one position, from which half the games are King's Indians.
        let moves = &sandbox.json(&format!("probe --book {book} --opening KID --moves d4"))["moves"];
        let shares =
            Vec::from_iter((0..3).map(|at| (moves[at]["san"].as_str().unwrap(), moves[at]["share"].as_f64().unwrap())));
        assert!(shares[0].0 == "Nf6" && (shares[0].1 - 0.75).abs() < 0.01 && shares[2] == ("d5", 0.0), "{shares:?}");
    }
}

#[test]
fn an_exported_opening_plays_as_the_steered_book_does() {
    let sandbox = Sandbox::new();
    sandbox.ok("export --opening KID -o kid.tbk");
    let exported = Player::new(&Book::open(sandbox.path("kid.tbk")).unwrap());
    let steered = player("KID");
    for moves in ["", "d4", "c4", "d4 Nf6 c4 g6 Nc3", "d4 Nf6 c4 g6 Nc3 Bg7 e4 d6"] {
        for mv in steered.moves(&Position::from_moves(moves).unwrap()) {
            assert!((share(&exported, moves, &mv.san) - mv.share).abs() < 1e-9, "{moves} {}", mv.san);
        }
    }
}

#[test]
fn no_policy_prefers_a_rare_transposition_to_the_direct_move() {
    for policy in [Policy::Strongest, Policy::Uniform] {
        assert_eq!(share(&player("kings gambit").policy(policy), "e4 e5", "f4"), 1.0);
        assert_eq!(share(&player("scotch").policy(policy), "e4 e5 Nf3 Nc6", "d4"), 1.0);
        assert_eq!(share(&player("stafford").policy(policy), "e4 e5 Nf3 Nf6 Nxe5 Nc6 Nxc6", "dxc6"), 1.0);
    }
    // This book lacks 1...d5, and its Caro-Kann can transpose to a line of the Scandinavian.
    let sandbox = Sandbox::new();
    sandbox.write("caro.pgn", "1. e4 c6 2. d4 d5 *");
    let book = Book::open(sandbox.path("caro.pgn")).unwrap();
    assert_eq!(share(&Player::new(&book).opening("scandinavian").unwrap(), "e4", "d5"), 1.0);
}

#[test]
fn a_set_up_does_not_pass_up_a_capture_or_turn_into_another_opening() {
    for (opening, moves, unwanted) in [
        ("london", "d4 c5 Nf3 cxd4", "e3"),
        ("london", "d4 e5", "e3"),
        ("italian", "e4 d5", "d3"),
        ("najdorf", "e4 c5 d4", "d6"),
        ("najdorf", "e4 c5 c3 d6 d4 Nf6 Bd3 a6 Nf3", "Be6"),
        ("ruy lopez", "e4 e6 Nf3 d5", "Bb5+"),
        ("KID", "e4", "Nf6"),
    ] {
        assert!(share(&player(opening), moves, unwanted) < 0.1, "{opening} after {moves}");
    }
}

#[test]
fn a_set_up_move_does_not_block_one_that_is_still_to_come() {
    let dutch = player("dutch");
    assert_eq!(share(&dutch, "b3", "f5"), 1.0);
    // Here the pawn has to wait, and so has the knight.
    assert_eq!((share(&dutch, "g4", "Nf6"), share(&dutch, "e4", "Nf6")), (0.0, 0.0));
    assert_eq!(share(&dutch, "b3 f5 Bb2", "Nf6"), 1.0);
}
