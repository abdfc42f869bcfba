//! The key under which transpositions meet.

use shakmaty::uci::UciMove;
use shakmaty::zobrist::{Zobrist64, ZobristValue};
use shakmaty::{Bitboard, CastlingSide, Chess, Color, EnPassantMode, Move, Position, Rank, Role, Square, attacks};

use super::after;
use super::quick::{has_only_plain_moves, plain_targets};

/// Room for the moves of nearly any position in a book.
const USUAL_MOVES: usize = 60;

pub(crate) type KeyMap<V> = foldhash::HashMap<Key, V>;
pub(crate) type KeySet = foldhash::HashSet<Key>;

/// A position's Polyglot key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key(pub(crate) u64);

/// A move that may yet be illegal, and the key after it.
pub(crate) struct Successor {
    pub(crate) mv: UciMove,
    pub(crate) key: Key,
}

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
    #[inline]
    pub(crate) fn after(self, position: &Chess, mv: Move) -> Key {
        self.updated(position, mv).unwrap_or_else(|| Key::of(&after(position, mv)))
    }

    /// What follows each legal move, and some that leave the king in check. It is several times quicker than a move list.
    pub(crate) fn successors(self, position: &Chess) -> Vec<Successor> {
        if !has_only_plain_moves(position) {
            return position.legal_moves().iter().copied().map(|mv| successor(self, position, mv)).collect();
        }
        let mover = position.turn();
        let their_pawns = position.their(Role::Pawn);
        // Beside them, a double step might be taken en passant.
        let beside_pawns = (their_pawns.shift(1) | their_pawns.shift(-1)) & mover.relative_rank(Rank::Fourth);
        let mut successors = Vec::with_capacity(USUAL_MOVES);
        for role in Role::ALL {
            for from in position.our(role) {
                let targets = plain_targets(position, role.of(mover), from);
                let quiet = targets & !position.them() & !beside_pawns;
                let lifted = self.lifted(position, role, from);
                for to in quiet {
                    let key = Key(lifted ^ piece_key(to, role, mover));
                    successors.push(Successor { mv: UciMove::Normal { from, to, promotion: None }, key });
                }
                for to in targets ^ quiet {
                    let capture = position.board().role_at(to);
                    successors.push(successor(
                        self,
                        position,
                        Move::Normal { role, from, capture, to, promotion: None },
                    ));
                }
            }
        }
        successors
    }

    /// All that a move changes wherever it goes.
    #[inline(always)]
    fn lifted(self, position: &Chess, role: Role, from: Square) -> u64 {
        let mover = position.turn();
        let stirred = if role == Role::King { mover.backrank().into() } else { Bitboard::from(from) };
        let mut key = self.0 ^ Zobrist64::zobrist_for_white_turn().0 ^ piece_key(from, role, mover);
        for rook in position.castles().castling_rights() & stirred {
            key ^= castling_right_key(rook, |owner| position.board().king_of(owner));
        }
        key ^ position.pseudo_legal_ep_square().map_or(0, en_passant_key)
    }

    /// `None` for en passant and castling.
    ///
    /// shakmaty's own update gives up around every double pawn step, which is most of an opening.
    #[inline(always)]
    fn updated(self, position: &Chess, mv: Move) -> Option<Key> {
        let Move::Normal { role, from, capture, to, promotion } = mv else { return None };
        let mover = position.turn();
        let mut key = self.lifted(position, role, from) ^ piece_key(to, promotion.unwrap_or(role), mover);
        key ^= capture.map_or(0, |taken| piece_key(to, taken, !mover));
        if position.castles().castling_rights().contains(to) {
            key ^= castling_right_key(to, |owner| position.board().king_of(owner));
        }
        // Without a branch for each double step, since few can be taken.
        let passed = Square::new((u32::from(from) + u32::from(to)) / 2);
        let is_double_step = (role == Role::Pawn) & (u32::from(from).abs_diff(u32::from(to)) == 16);
        if is_double_step & (attacks::pawn_attacks(mover, passed) & position.their(Role::Pawn)).any() {
            key ^= en_passant_key(passed);
        }
        Some(Key(key))
    }
}

fn successor(key: Key, position: &Chess, mv: Move) -> Successor {
    Successor { mv: UciMove::from_chess960(mv), key: key.after(position, mv) }
}

#[inline(always)]
fn piece_key(square: Square, role: Role, owner: Color) -> u64 {
    Zobrist64::zobrist_for_piece(square, role.of(owner)).0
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
    use shakmaty::ByColor;

    use super::*;
    use crate::chess::{BACK_RANKS, Line, chess960_start, seeded};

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
        fn updated_keys_equal_fresh_ones(back_ranks in prop::option::of((0..BACK_RANKS, 0..BACK_RANKS)), choices in prop::collection::vec(any::<u8>(), 0..200)) {
            let mut position = back_ranks.map_or_else(Chess::default, |(white, black)| chess960_start(ByColor { white, black }));
            let mut key = Key::of(&position);
            for choice in choices {
                let moves = position.legal_moves();
                let legal = |next: Successor| Some((next.key, next.mv.to_move(&position).ok()?));
                let successors: Vec<(Key, Move)> = key.successors(&position).into_iter().filter_map(legal).collect();
                prop_assert_eq!(successors.len(), moves.len());
                for &mv in &moves {
                    let fresh = Key::of(&after(&position, mv));
                    prop_assert_eq!(key.after(&position, mv), fresh);
                    prop_assert!(successors.contains(&(fresh, mv)), "{mv}");
                }
                let Some(&mv) = moves.get(usize::from(choice) % moves.len().max(1)) else { break };
                key = key.play(&mut position, mv);
                prop_assert_eq!(Key::of(&position), key);
            }
        }
    }
}
