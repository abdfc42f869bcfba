//! What the crate does with any features, or none.

use tabiya::{Book, Player, Position};

/// The rows of the French Defense and the Najdorf, merged into a book.
const BOOK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/named.tbk");

#[test]
fn a_tbk_names_positions_steers_and_picks() {
    for book in [Book::open(BOOK).unwrap(), Book::from_bytes(std::fs::read(BOOK).unwrap()).unwrap()] {
        let french = book.opening(&Position::from_moves("1. e4 e6").unwrap()).unwrap();
        assert_eq!((french.eco.as_deref(), french.name.as_deref()), (Some("C00"), Some("French Defense")));
        let mut player = Player::new(&book).opening("najdorf").unwrap().seed(1);
        let mut position = Position::default();
        for _ in 0..10 {
            position.play(&player.pick(&position).unwrap().uci).unwrap();
        }
        assert_eq!(book.opening(&position).unwrap().eco.as_deref(), Some("B90"));
    }
}

#[test]
fn a_polyglot_book_plays_by_its_weights() {
    // The specification's key of the starting position, with e2e4 at weight 3 and d2d4 at weight 1.
    let entries = [0x463b_9618_1691_fc9c_031c_0003_0000_0000_u128, 0x463b_9618_1691_fc9c_02db_0001_0000_0000];
    let book = Book::from_bytes(entries.map(u128::to_be_bytes).concat()).unwrap();
    let moves = Vec::from_iter(book.moves(&Position::default()).into_iter().map(|mv| (mv.uci, mv.share)));
    assert_eq!(moves, [("e2e4".into(), 0.75), ("d2d4".into(), 0.25)]);
}

#[test]
fn threads_can_share_a_book_and_a_player() {
    let player = Player::new(&Book::open(BOOK).unwrap());
    let moves = std::thread::scope(|scope| scope.spawn(|| player.moves(&Position::default())).join().unwrap());
    assert_eq!(moves, player.moves(&Position::default()));
}
