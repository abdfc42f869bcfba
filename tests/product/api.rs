//! The Rust interface, held to the UCI engine and to `probe`.

use tabiya::shakmaty::Chess;
use tabiya::{Book, ErrorKind, Player, Policy, Position};

use crate::sandbox::{Sandbox, best_move};

const POLICIES: [(Policy, &str); 4] = [
    (Policy::Weighted, "weighted"),
    (Policy::Best, "best"),
    (Policy::Uniform, "uniform"),
    (Policy::Strongest, "strongest"),
];

#[test]
fn a_player_picks_what_the_engine_plays() {
    let sandbox = Sandbox::new();
    for ((policy, name), opening) in POLICIES.into_iter().zip(["", "caro-kann", "sicilian; not alapin", "qgd"]) {
        let player = Player::new(&Book::bundled()).policy(policy).tolerance(15).max_loss(60).min_share(2).seed(7);
        let mut player = player.opening(opening).unwrap();
        let mut engine = sandbox.engine("");
        let numbers = [("BookTolerance", "15"), ("BookMaxLoss", "60"), ("BookMinShare", "2"), ("Seed", "7")];
        for (option, value) in numbers.into_iter().chain([("BookPolicy", name), ("Opening", opening)]) {
            engine.set(option, value);
        }
        for _ in 0..10 {
            let mut position = Position::from(Chess::default());
            let mut moves = Vec::new();
            while let Some(found) = player.pick(&position) {
                assert!(player.moves(&position).contains(&found));
                assert_eq!(best_move(&engine.answer(&moves.join(" "))), found.uci, "{name} after {moves:?}");
                position.play(&found.uci).unwrap();
                moves.push(found.uci);
            }
            assert!(moves.len() >= 4, "{moves:?}");
        }
    }
}

#[test]
fn shares_are_the_chances_of_being_picked() {
    for (policy, name) in POLICIES {
        let mut player = Player::new(&Book::bundled()).policy(policy).tolerance(10).seed(1);
        let start = Position::default();
        let picks = Vec::from_iter((0..2000).map(|_| player.pick(&start).unwrap().uci));
        let moves = player.moves(&start);
        assert!((moves.iter().map(|mv| mv.share).sum::<f64>() - 1.0).abs() < 1e-9);
        for mv in moves {
            let picked = picks.iter().filter(|&uci| *uci == mv.uci).count() as f64 / picks.len() as f64;
            assert!((picked - mv.share).abs() < 0.04, "{name}: {mv:?} was picked in {picked}");
        }
    }
}

#[test]
fn books_from_bytes_have_the_figures_of_their_games() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "1. e4 1-0\n\n1. e4 1-0\n\n1. e4 0-1\n\n1. d4 1/2-1/2\n");
    sandbox.ok("build games.pgn --min-games 1 -o games.tbk");
    sandbox.ok("build games.pgn --min-games 1 -o games.bin");
    let first = |name| Book::from_bytes(sandbox.read(name)).unwrap().moves(&Position::default()).remove(0);
    let rich = first("games.tbk");
    assert_eq!((rich.share, [rich.games, rich.wins, rich.draws, rich.losses]), (0.75, [3, 2, 0, 1].map(Some)));
    let plain = first("games.bin");
    assert_eq!((plain.san.as_str(), plain.share, plain.games, plain.wins), ("e4", 0.8, None, None));
}

#[test]
fn errors_have_kinds() {
    let sandbox = Sandbox::new();
    sandbox.ok("export --opening najdorf -o whole.tbk");
    let whole = sandbox.read("whole.tbk");
    assert_eq!(Book::from_bytes(&whole[..whole.len() / 2]).unwrap_err().kind(), ErrorKind::Data);
    assert_eq!(Book::from_bytes(b"1. e4 e5 *").unwrap_err().kind(), ErrorKind::Data);
    assert_eq!(Book::open(sandbox.path("none.bin")).unwrap_err().kind(), ErrorKind::Missing);
    assert_eq!(Book::open_library(sandbox.path("none")).unwrap_err().kind(), ErrorKind::Missing);
    assert_eq!(Player::new(&Book::bundled()).opening("zzzz").unwrap_err().kind(), ErrorKind::NoMatch);
}
