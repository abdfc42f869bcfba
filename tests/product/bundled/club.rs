//! The club book, and the options that choose a rating.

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
    assert_eq!(share(600, "e4 e5", "Qh5"), queens[0]);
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
    assert!(engine.count(DAMIANO, "f7f6") > 0 && engine.answer(THEORY).contains("out of book"));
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
