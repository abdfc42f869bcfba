//! What words of SAN say, whatever the position. Games use a few thousand, so each is parsed once.

use shakmaty::san::San;
use shakmaty::{Bitboard, CastlingSide, Color, Rank, Role, Square, attacks};

use crate::chess::notation::standard_san;

const SLOT_BITS: u32 = 13;
/// The golden ratio's share of 2^64, which spreads similar words over the slots.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Clone, Copy)]
pub(super) enum Word {
    /// A move by a piece or pawn, with no promotion.
    Plain {
        role: Role,
        /// For Black and for White, where the move could start on an empty board.
        from: [Bitboard; 2],
        to: Square,
        captures: bool,
    },
    Castle(CastlingSide),
    Other,
}

#[derive(Clone, Copy)]
struct Slot {
    text: u64,
    word: Word,
}

pub(super) struct Words(Box<[Slot; 1 << SLOT_BITS]>);

impl Default for Words {
    fn default() -> Words {
        Words(Box::new([Slot { text: 0, word: Word::Other }; 1 << SLOT_BITS]))
    }
}

impl Words {
    #[inline(always)]
    pub(super) fn get(&mut self, text: u64) -> &Word {
        let slot = &mut self.0[(text.wrapping_mul(SPREAD) >> (u64::BITS - SLOT_BITS)) as usize];
        if slot.text != text {
            *slot = Slot { text, word: parse(text) };
        }
        &slot.word
    }
}

#[cold]
fn parse(text: u64) -> Word {
    let bytes = &text.to_le_bytes()[..8 - text.leading_zeros() as usize / 8];
    match standard_san(bytes) {
        Some(San::Normal { role, file, rank, capture, to, promotion: None })
            if role != Role::Pawn || !Bitboard::BACKRANKS.contains(to) =>
        {
            let written =
                file.map_or(Bitboard::FULL, Bitboard::from_file) & rank.map_or(Bitboard::FULL, Bitboard::from_rank);
            let from = [Color::Black, Color::White].map(|side| written & origins(role, side, to, capture));
            Word::Plain { role, from, to, captures: capture }
        }
        Some(San::Castle(side)) => Word::Castle(side),
        _ => Word::Other,
    }
}

fn origins(role: Role, side: Color, to: Square, captures: bool) -> Bitboard {
    let behind = |squares: Bitboard| squares.shift(side.fold_wb(-8, 8));
    if role == Role::Pawn && !captures {
        behind((behind(to.into()) & side.relative_rank(Rank::Third)) | to)
    } else {
        attacks::attacks(to, role.of(!side), Bitboard::EMPTY)
    }
}
