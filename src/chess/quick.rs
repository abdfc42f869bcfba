//! A short cut through SAN for bulk reading, where building a move list for every ply would take
//! half the time. It answers only the plain cases, and leaves the rest to [`super::read_move`].

use shakmaty::san::San;
use shakmaty::{Bitboard, Chess, Color, Move, Position, Rank, Role, Square, attacks};

const SLOTS: usize = 1 << 12;

/// What shakmaty made of a word that is a move by a piece or pawn, with no promotion.
#[derive(Clone, Copy)]
struct Parsed {
    word: u64,
    /// For Black and for White, where the move could start on an empty board.
    from: [Bitboard; 2],
    role: Role,
    to: Square,
    capture: bool,
}

pub(crate) struct QuickSan(Box<[Parsed; SLOTS]>);

impl Default for QuickSan {
    fn default() -> QuickSan {
        QuickSan(Box::new(
            [Parsed { word: 0, from: [Bitboard::EMPTY; 2], role: Role::Pawn, to: Square::A1, capture: false }; SLOTS],
        ))
    }
}

impl QuickSan {
    /// `word` is up to eight bytes of text, first byte lowest, padded with zeros.
    #[inline(always)]
    pub(crate) fn read(&mut self, position: &Chess, word: u64) -> Option<Move> {
        let slot = &mut self.0[(word.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 52) as usize];
        if slot.word != word {
            match parse(word)? {
                Ok(parsed) => *slot = parsed,
                Err(other) => return other.to_move(position).ok(),
            }
        }
        let Parsed { from, role, to, capture, .. } = *slot;
        let (board, turn) = (position.board(), position.turn());
        let mut able = from[turn as usize] & position.our(role);
        for square in able {
            // A knight has no squares between, and a pawn's double step has one.
            if (attacks::between(square, to) & board.occupied()).any() {
                able.discard(square);
            }
        }
        let from = able.single_square()?;
        let is_free = if capture { position.them().contains(to) } else { !board.occupied().contains(to) };
        let king = if role == Role::King { to } else { board.king_of(turn)? };
        let checkers = board.attacks_to(king, !turn, (board.occupied() ^ from) | to).without(to);
        (is_free && checkers.is_empty()).then(|| Move::Normal {
            role,
            from,
            capture: board.role_at(to),
            to,
            promotion: None,
        })
    }
}

/// `Err` is SAN of another kind, such as castling.
#[cold]
fn parse(word: u64) -> Option<Result<Parsed, San>> {
    // shakmaty would take the move number in `2e4` for a rank.
    let text = &word.to_le_bytes()[..8 - word.leading_zeros() as usize / 8];
    Some(match San::from_ascii(text).ok().filter(|_| text.first().is_some_and(u8::is_ascii_alphabetic))? {
        San::Normal { role, file, rank, capture, to, promotion: None }
            if role != Role::Pawn || !Bitboard::BACKRANKS.contains(to) =>
        {
            let written =
                file.map_or(Bitboard::FULL, Bitboard::from_file) & rank.map_or(Bitboard::FULL, Bitboard::from_rank);
            let from = [Color::Black, Color::White].map(|side| {
                let behind = |squares: Bitboard| squares.shift(side.fold_wb(-8, 8));
                written
                    & match role {
                        Role::Pawn if !capture => behind((behind(to.into()) & side.relative_rank(Rank::Third)) | to),
                        _ => attacks::attacks(to, role.of(!side), Bitboard::EMPTY),
                    }
            });
            Ok(Parsed { word, from, role, to, capture })
        }
        other => Err(other),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::{line_of, seeded};

    proptest! {
        #![proptest_config(seeded(150))]
        #[test]
        fn every_answer_is_shakmatys(choices in prop::collection::vec(any::<u8>(), 0..160)) {
            let (line, mut quick, mut answers) = (line_of(&choices), QuickSan::default(), 0);
            for start in ["", "Px", "ax", "dx", "ex", "N", "Nx", "Nb", "B", "Bx", "R", "Rx", "R1", "Q", "Qx", "K", "Kx"] {
                for word in Square::ALL.map(|square| format!("{start}{square}")) {
                    let packed = word.bytes().rev().fold(0, |packed, byte| packed << 8 | u64::from(byte));
                    if let Some(mv) = quick.read(line.position(), packed) {
                        prop_assert_eq!(word.parse::<San>().unwrap().to_move(line.position()), Ok(mv));
                        answers += 1;
                    }
                }
            }
            prop_assert!(answers > 0 || line.position().is_check() || line.is_over());
        }
    }
}
