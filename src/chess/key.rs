//! The key under which transpositions meet.

use shakmaty::zobrist::{Zobrist64, ZobristValue};
use shakmaty::{Bitboard, CastlingSide, Chess, Color, EnPassantMode, Move, Position, Rank, Role, Square, attacks};

use super::after;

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
    #[inline(always)]
    pub(crate) fn play(self, position: &mut Chess, mv: Move) -> Key {
        let updated = self.updated(position, mv);
        position.play_unchecked(mv);
        updated.unwrap_or_else(|| Key::of(position))
    }

    /// The key after a legal move in the position that has this key.
    pub(crate) fn after(self, position: &Chess, mv: Move) -> Key {
        self.updated(position, mv).unwrap_or_else(|| Key::of(&after(position, mv)))
    }

    /// `None` for en passant and castling.
    ///
    /// shakmaty's own update gives up around every double pawn step, which is most of an opening.
    #[inline(always)]
    fn updated(self, position: &Chess, mv: Move) -> Option<Key> {
        let Move::Normal { role, from, capture, to, promotion } = mv else { return None };
        let mover = position.turn();
        let rights = position.castles().castling_rights();
        let kings_rights = if role == Role::King { rights & mover.backrank() } else { Bitboard::EMPTY };
        let piece = |square, role: Role, side| Zobrist64::zobrist_for_piece(square, role.of(side)).0;
        let mut key = self.0 ^ Zobrist64::zobrist_for_white_turn().0;
        key ^= piece(from, role, mover) ^ piece(to, promotion.unwrap_or(role), mover);
        key ^= capture.map_or(0, |taken| piece(to, taken, !mover));
        for rook in kings_rights | (rights & Bitboard::from(from).with(to)) {
            key ^= castling_right_key(rook, |owner| position.board().king_of(owner));
        }
        key ^= position.pseudo_legal_ep_square().map_or(0, en_passant_key);
        // Without a branch for each double step, since few can be taken.
        let passed = Square::new((u32::from(from) + u32::from(to)) / 2);
        let is_double_step = (role == Role::Pawn) & (u32::from(from).abs_diff(u32::from(to)) == 16);
        if is_double_step & (attacks::pawn_attacks(mover, passed) & position.their(Role::Pawn)).any() {
            key ^= en_passant_key(passed);
        }
        Some(Key(key))
    }
}

/// The part of a key that lets a rook castle.
pub(super) fn castling_right_key(rook: Square, king_of: impl Fn(Color) -> Option<Square>) -> u64 {
    let owner = Color::from_white(rook.rank() == Rank::First);
    let side = CastlingSide::from_king_side(king_of(owner) < Some(rook));
    Zobrist64::zobrist_for_castling_right(owner, side).0
}

/// The part of a key that lets a pawn be taken on the square that it has passed.
pub(super) fn en_passant_key(passed: Square) -> u64 {
    Zobrist64::zobrist_for_en_passant_file(passed.file()).0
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
                for mv in position.legal_moves() {
                    prop_assert_eq!(key.after(&position, mv), Key::of(&after(&position, mv)));
                }
            }
        }
    }
}
