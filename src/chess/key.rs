//! The key under which transpositions meet.

use shakmaty::zobrist::{Zobrist64, ZobristValue};
use shakmaty::{Chess, EnPassantMode, Move, Position, Role};

pub(crate) type KeyMap<V> = foldhash::HashMap<Key, V>;
pub(crate) type KeySet = foldhash::HashSet<Key>;

/// A position's Polyglot key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key(pub(crate) u64);

impl Key {
    pub(crate) const START: Key = Key(0x463b_9618_1691_fc9c);

    /// Polyglot counts an en passant capture even when the pawn is pinned.
    pub(crate) fn of(position: &Chess) -> Key {
        Key(position.zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0)
    }

    /// Plays a legal move in the position that has this key, and returns the new key.
    ///
    /// shakmaty's own update gives up around every double pawn step, which is most of an opening.
    #[inline(always)]
    pub(crate) fn play(self, position: &mut Chess, mv: Move) -> Key {
        let (mover, rights) = (position.turn(), position.castles().castling_rights());
        let old_en_passant = position.pseudo_legal_ep_square();
        position.play_unchecked(mv);
        let Move::Normal { role, from, capture, to, promotion } = mv else {
            return Key::of(position);
        };
        if position.castles().castling_rights() != rights {
            return Key::of(position);
        }
        let piece = |square, role: Role, side| Zobrist64::zobrist_for_piece(square, role.of(side)).0;
        let mut key = self.0 ^ Zobrist64::zobrist_for_white_turn().0;
        key ^= piece(from, role, mover) ^ piece(to, promotion.unwrap_or(role), mover);
        key ^= capture.map_or(0, |taken| piece(to, taken, !mover));
        for square in [old_en_passant, position.pseudo_legal_ep_square()].into_iter().flatten() {
            key ^= Zobrist64::zobrist_for_en_passant_file(square.file()).0;
        }
        Key(key)
    }

    /// The key after a legal move in the position that has this key.
    pub(crate) fn after(self, position: &Chess, mv: Move) -> Key {
        self.play(&mut position.clone(), mv)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::{Line, line_of, seeded};

    #[test]
    fn keys_are_those_of_the_polyglot_specification() {
        for (moves, key) in [
            ("", 0x463b96181691fc9c),
            ("e4", 0x823c9b50fd114196),
            ("e4 d5", 0x0756b94461c50fb0),
            ("e4 d5 e5", 0x662fafb965db29d4),
            ("e4 d5 e5 f5", 0x22a48b5a8e47ff78),
            ("e4 d5 e5 f5 Ke2", 0x652a607ca3f242c1),
            ("e4 d5 e5 f5 Ke2 Kf7", 0x00fdd303c946bdd9),
            ("a4 b5 h4 b4 c4", 0x3c8123ea7b067637),
            ("a4 b5 h4 b4 c4 bxc3 Ra3", 0x5c3f9b829b279560),
            // The capturing pawn is pinned; the figure is polyglot's and python-chess's.
            ("e4 e5 d4 exd4 e5 Qe7 Nf3 d5", 0xee1e6f8eb6eeb743),
        ] {
            assert_eq!(Line::read(moves).unwrap().key(), Key(key), "{moves}");
        }
    }

    proptest! {
        #![proptest_config(seeded(200))]
        #[test]
        fn updated_keys_equal_fresh_ones(choices in prop::collection::vec(any::<u8>(), 0..200)) {
            let line = line_of(&choices);
            for ((position, _), &key) in line.steps().zip(line.keys()) {
                prop_assert_eq!(Key::of(&position), key);
            }
        }
    }
}
