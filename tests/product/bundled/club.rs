//! The club book, and the options that choose a rating.

use serde_json::Value;
use tabiya::shakmaty::{CastlingMode, Chess, Position as _, fen::Fen};
use tabiya::{Book, Player, Position};

use crate::sandbox::Sandbox;

fn share(rating: u32, moves: &str, san: &str) -> f64 {
    let known = Player::new(&Book::bundled()).elo(rating).moves(&Position::from_moves(moves).unwrap());
    known.iter().filter(|mv| mv.san == san).map(|mv| mv.share).sum()
}

#[test]
fn a_rating_plays_its_own_moves_and_shades_into_its_neighbours() {
    // In lichess's games, 26,091 of 343,135 at 1100, and 726 of 266,483 at 1900.
    assert!((share(1100, "e4 e5", "Qh5") - 0.076).abs() < 0.002 && share(1900, "e4 e5", "Qh5") < 0.004);
    let queens = [1100, 1200, 1300, 1500, 1900, 2200].map(|rating| share(rating, "e4 e5", "Qh5"));
    assert!(queens.is_sorted_by(|weaker, stronger| weaker > stronger), "{queens:?}");
    assert!(share(600, "e4 e5", "Nf3") < share(1100, "e4 e5", "Nf3"));
    let masters = Book::bundled().moves(&Position::from_moves("e4").unwrap());
    assert!(masters.iter().all(|mv| (share(2800, "e4", &mv.san) - mv.share).abs() < 0.001));
}

#[test]
fn the_strength_options_choose_the_club_book_with_its_mistakes() {
    const DAMIANO: &str = "e2e4 e7e5 g1f3";
    const THEORY: &str = "e2e4 c7c5 g1f3 d7d6 d2d4 c5d4 f3d4 g8f6 b1c3 a7a6 c1e3 e7e5 d4b3 c8e6 f2f3 h7h5 c3d5 e6d5";
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("");
    engine.set("Seed", "1");
    engine.set("UCI_Elo", "1100");
    assert!(engine.count(DAMIANO, "f7f6") == 0 && engine.answer(THEORY).contains("book: "));
    engine.set("UCI_LimitStrength", "true");
    assert!(engine.count(DAMIANO, "f7f6") > 0 && engine.answer(THEORY).contains("book: "));
    engine.set("BookDepth", "18");
    assert!(engine.answer(THEORY).contains("out of book"));
    engine.set("Opening", "caro-kann");
    assert_eq!(engine.count("e2e4", "c7c6"), 200);
    assert!(engine.set("UCI_Elo", "9").contains("UCI_Elo is set to 500"));
}

#[test]
fn a_rating_and_an_opening_may_come_in_either_order() {
    let start = Position::from_moves("e4").unwrap();
    let player = Player::new(&Book::bundled());
    let first = player.clone().elo(1300).opening("french; pirc").unwrap().moves(&start);
    assert_eq!(first, player.opening("french; pirc").unwrap().elo(1300).moves(&start));
}

#[test]
fn the_club_book_serves_wherever_a_book_does() {
    let sandbox = Sandbox::new();
    sandbox.ok("export --book club:1500 -o club.bin");
    let exported = Book::open(sandbox.path("club.bin")).unwrap().moves(&Position::default());
    assert!(exported.iter().all(|mv| (share(1500, "", &mv.san) - mv.share).abs() < 0.001) && exported.len() == 20);
    sandbox.write("french.pgn", "1. e4 e6 2. d4 d5 *");
    assert!(sandbox.ok("gaps french.pgn --color black --moves 'e4 e6' --book club:1500").contains("2. Nf3"));
    assert_eq!(sandbox.ok("suite --book CLUB:1200 --count 5 --plies 6 -o -").lines().count(), 5);
    sandbox.ok("check club:1900");
    sandbox.fails("probe --book club:strong", 2, "such as club:1500");
}

fn move_of(sandbox: &Sandbox, arguments: &str, san: &str) -> Value {
    let probe = sandbox.json(&format!("probe {arguments}"));
    probe["moves"].as_array().unwrap().iter().find(|mv| mv["san"] == san).cloned().unwrap_or_default()
}

#[test]
fn the_famous_traps_are_played_and_shown_to_lose() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("--book club:1500");
    engine.set("MultiPV", "40");
    for (moves, san) in [
        ("e4 e5 Nf3 Nc6 Bc4 Nd4 Nxe5 Qg5", "Nxf7"),
        ("d4 d5 c4 e6 Nc3 Nf6 Bg5 Nbd7 cxd5 exd5", "Nxd5"),
        ("d4 d5 c4 e5 dxe5 d4 e3 Bb4+ Bd2 dxe3", "Bxb4"),
        ("d4 e5 dxe5 Nc6 Nf3 Qe7 Bf4 Qb4+ Bd2 Qxb2", "Bc3"),
        ("e4 e5 Nf3 Nf6 Nxe5 Nc6 Nxc6 dxc6 d3 Bc5", "Bg5"),
        ("e4 e5 Nf3 Nc6 Bb5 Nf6 O-O Ng4 h3 h5", "hxg4"),
    ] {
        let found = move_of(&sandbox, &format!("--book club:1500 --moves '{moves}'"), san);
        assert!(
            found["playable"] == true && found["eval"].as_i64().is_some_and(|eval| eval < -200),
            "{moves}: {found}"
        );
        let fen = Position::from_moves(moves).unwrap().fen();
        let shown = engine.ask(format!("position fen {fen}\ngo depth 1"), "bestmove");
        let line = shown.lines().find(|line| line.contains(&format!(" pv {}", found["uci"].as_str().unwrap())));
        assert!(line.is_some_and(|line| line.contains(&format!("score cp {} ", found["eval"]))), "{shown}");
    }
    let shilling = "--book club:1500 --moves 'e4 e5 Nf3 Nc6 Bc4 Nd4'";
    let eval = |san| move_of(&sandbox, shilling, san)["eval"].as_i64().unwrap();
    assert!(eval("Nxe5") < 0 && eval("Nxd4") > 50);
}

#[test]
fn results_are_by_rating_and_never_of_more_games_than_they_rest_on() {
    let sandbox = Sandbox::new();
    let results = |mv: &Value| ["wins", "draws", "losses"].map(|kind| mv[kind].as_f64().unwrap());
    let first = move_of(&sandbox, "--book club:1500", "e4");
    let [wins, draws, losses] = results(&first);
    // lichess's explorer has White win 49% of the blitz games after 1. e4, and draw 4%.
    assert!(
        (wins / (wins + draws + losses) - 0.49).abs() < 0.03
            && wins + draws + losses <= first["games"].as_f64().unwrap()
    );
    assert_ne!(results(&move_of(&sandbox, "--book club:1100", "e4")), [wins, draws, losses]);
    let rare = "--book club:1500 --moves 'e4 e5 Nf3 Nc6 Bc4 Nd4'";
    let sample: f64 = results(&move_of(&sandbox, rare, "Nxe5")).iter().sum();
    let table = sandbox.ok(&format!("probe {rare}"));
    assert!(table.contains("win/draw/loss     of") && table.contains(&format!("% {sample:6} ")), "{table}");
}

#[test]
fn the_model_plays_where_the_counts_end_and_until_ply_30() {
    const LONDON: &str = "d4 d5 Bf4 Nc6 e3 Nf6 Nf3 Bg4 c3 e6 Nbd2 Bd6 Bg3 O-O Bd3 h6";
    let sandbox = Sandbox::new();
    let castling = move_of(&sandbox, &format!("--book club:1500 --moves '{LONDON}'"), "O-O");
    assert!(castling["source"] == "model" && castling["games"].is_null() && castling["share"].as_f64() > Some(0.05));
    assert!(sandbox.ok(&format!("probe --book club:1500 --moves '{LONDON}'")).contains("(the model's move)"));
    assert!(share(1500, &format!("{LONDON} Qc2 Bxg3"), "hxg3") > 0.7 && share(1500, LONDON, "Kf1") == 0.0);
    for rating in [600, 1500, 2400] {
        let mut player = Player::new(&Book::bundled()).elo(rating).seed(3);
        let mut position = Position::default();
        let played = std::iter::from_fn(|| position.play(&player.pick(&position)?.uci).ok()).count();
        let board: Chess = position.fen().parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap();
        assert!(played == 30 || (rating > 1900 && played > 30) || board.is_checkmate(), "{rating}: {played}");
    }
    for fen in ["6k1/5ppp/8/8/8/8/r4PPP/1R4K1 w - - 0 1", "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1"] {
        assert_eq!(sandbox.weights(&format!("--book club:1500 --variant chess960 --fen '{fen}'")), "");
    }
}

/// The tests also run as a Windows program.
#[test]
fn one_seed_gives_one_game_on_every_system() {
    let mut player = Player::new(&Book::bundled()).elo(1400).seed(1);
    let mut position = Position::default();
    while let Some(found) = player.pick(&position) {
        position.play(&found.uci).unwrap();
    }
    assert_eq!(position.fen(), "2kr3r/p1p2ppp/1p3n2/8/3BP3/2P2n2/P3BP1P/2R1K2R w K - 0 16");
}

#[test]
fn a_move_of_the_model_has_the_score_of_a_search_that_sees_a_fork() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.engine("--book club:1100");
    // After ...Bd6, the pawn forks it and the knight.
    let game = "position startpos moves a2a3 d7d5 d2d4 g8f6 h2h3 e7e6 b1d2 b7b6 c2c3 c8b7 d1c2 a7a6 e2e4";
    let answer = engine.ask(format!("{game}\ngo searchmoves f8d6"), "bestmove");
    let score = answer.split("score cp ").nth(1).and_then(|rest| rest.split(' ').next()?.parse::<i32>().ok());
    assert!(answer.contains("info string book") && score.is_some_and(|score| score < -100), "{answer}");
}
