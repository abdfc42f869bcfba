//! A page's entries: a key, the moves from the position, and the games that came to it.

use crate::chess::Results;

const PAGE_HEADER: usize = 4;
const KEY_LENGTH_BITS: u8 = 0x1f;
const FIGURES: usize = 33;
const RECOMMENDATION: usize = 30;
const MAIN_MOVE: u8 = 0x80;
const NOT_FOR_TOURNAMENTS: u8 = 0x40;

/// What a position's entry says of the move that led to it, from that mover's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct CtgStatistics {
    pub(super) results: Results,
    /// Lines without a result.
    pub(super) unfinished: u32,
    /// Green in ChessBase.
    pub(super) is_main: bool,
    /// Red.
    pub(super) is_shunned: bool,
}

pub(super) struct CtgEntry<'a> {
    pub(super) key: &'a [u8],
    /// Each move's code, and its glyph as PGN numbers them.
    pub(super) moves: &'a [[u8; 2]],
    figures: &'a [u8],
}

impl CtgEntry<'_> {
    pub(super) fn statistics(&self) -> CtgStatistics {
        let count = |at: usize| u32::from_be_bytes([0, self.figures[at], self.figures[at + 1], self.figures[at + 2]]);
        // The first wins are those of the side that is now to move.
        let results = Results { losses: count(3), wins: count(6), draws: count(9) };
        CtgStatistics {
            results,
            unfinished: count(0).saturating_sub(results.games() as u32),
            is_main: self.figures[RECOMMENDATION] & MAIN_MOVE != 0,
            is_shunned: self.figures[RECOMMENDATION] & NOT_FOR_TOURNAMENTS != 0,
        }
    }
}

/// `None` unless the entries fill exactly the bytes that the page says are in use.
pub(super) fn entries(page: &[u8]) -> Option<Vec<CtgEntry<'_>>> {
    let &[count_high, count_low, used_high, used_low] = page.first_chunk()?;
    let used = usize::from(u16::from_be_bytes([used_high, used_low]));
    let mut rest = page.get(PAGE_HEADER..used)?;
    let mut found = Vec::new();
    for _ in 0..u16::from_be_bytes([count_high, count_low]) {
        let key = rest.split_off(..usize::from(rest.first()? & KEY_LENGTH_BITS))?;
        // This length counts its own byte.
        let moves = rest.split_off(..usize::from(*rest.first()?))?.get(1..)?;
        found.push(CtgEntry { key, moves: moves.as_chunks().0, figures: rest.split_off(..FIGURES)? });
    }
    rest.is_empty().then_some(found)
}
