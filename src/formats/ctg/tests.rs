use std::collections::BTreeSet;

use super::key::{Normalised, hash};
use super::*;
use crate::chess::{Line, read_fen, uci};

fn key_of(fen: &str) -> Vec<u8> {
    Normalised::of(&read_fen(fen).unwrap()).key(true)
}

#[test]
fn the_start_has_the_key_and_hash_of_real_books() {
    let key = Normalised::of(&Chess::default()).key(true);
    assert_eq!(key, b"\x56\xb6\x0f\x79\x60\xf3\xa6\x0f\x58\xb0\x78\xe0\xc1\xe1\xa6\x0f\x59\x60\xf3\xb6\x0f\x7f");
    assert_eq!(hash(&key), 0xeb7e_d3d7);
}

#[test]
fn twins_by_colour_or_by_mirror_share_a_key() {
    let key = |moves| Normalised::of(Line::read(moves).unwrap().position()).key(true);
    assert_eq!(key("e4 e5"), key("e3 e5 e4"));
    assert_eq!(key_of("1k6/8/8/8/1pP5/8/8/7K b - c3"), key_of("k7/8/8/5pP1/8/8/8/6K1 w - f6"));
    assert_ne!(key_of("k7/8/8/5pP1/8/8/8/6K1 w - f6"), key_of("k7/8/8/5pP1/8/8/8/6K1 w - -"));
    assert_ne!(key_of("r3k3/8/8/8/8/8/8/1K6 w q -"), key_of("3k3r/8/8/8/8/8/8/6K1 w - -"));
}

/// But for underpromotions and third pieces of a kind, which have no codes.
#[test]
fn the_codes_give_every_legal_move() {
    for fen in [
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -",
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/Pp2P3/2N2Q1p/1PPBBPPP/R3K2R b KQkq a3",
        "1k6/pp4p1/2q5/5q2/8/8/r4Pp1/4K3 b - -",
    ] {
        let position = read_fen(fen).unwrap();
        let normalised = Normalised::of(&position);
        let name = |mv| uci(mv).to_string();
        let coded: BTreeSet<_> =
            (0..=255).flat_map(|code| codes::readings(code, &normalised, &position)).map(name).collect();
        let legal = position
            .legal_moves()
            .into_iter()
            .filter(|mv| mv.promotion().is_none_or(|role| role == shakmaty::Role::Queen));
        assert_eq!(coded, legal.map(name).collect(), "{fen}");
    }
}
