//! The header: who made the book, and the rules by which Arena plays from it.

use shakmaty::ByColor;

use super::record::SIZE;
use super::{FIRST, number_at, put_number};

const LENGTH: usize = FIRST * SIZE;
const FIRST_VERSION: &[u8] = b"\x03ABK";
const SECOND_VERSION: &[u8] = b"\x03AB2";
/// Texts are a length and then the bytes.
const COMMENT: usize = 12;
const AUTHOR: usize = 133;
const DEPTH: usize = 214;
const MOVES: usize = 218;
const RULES: usize = 222;
/// Arena for Linux has the rules this much later.
const SHIFT: usize = 2;
const FILLER: usize = 254;
const MAX_IMPORTANCE: i32 = 15;
const NO_PLY_LIMIT: i32 = 9999;

const OUR_NAME: &[u8] = b"Tabiya";
/// By this a reader knows not to add up the move orders of a position.
const OUR_COMMENT: &[u8] = b"Every move order to a position has its whole counts";

/// Which moves are played, and how often.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct AbkRules {
    pub(crate) min_games: u32,
    pub(crate) min_wins: u32,
    pub(crate) min_percent: ByColor<u32>,
    pub(crate) priority_importance: u32,
    pub(crate) games_importance: u32,
    pub(crate) score_importance: u32,
    pub(crate) max_ply: usize,
}

impl Default for AbkRules {
    fn default() -> AbkRules {
        AbkRules {
            min_games: 0,
            min_wins: 0,
            min_percent: ByColor::default(),
            priority_importance: 0,
            games_importance: 1,
            score_importance: 0,
            max_ply: NO_PLY_LIMIT as usize,
        }
    }
}

impl AbkRules {
    /// `None` where a figure is out of range, as it is when they lie elsewhere.
    fn read(bytes: &[u8]) -> Option<AbkRules> {
        Some(AbkRules {
            min_games: rule_field(bytes, 0, i32::MAX)?,
            min_wins: rule_field(bytes, 1, i32::MAX)?,
            min_percent: ByColor { white: rule_field(bytes, 2, 100)?, black: rule_field(bytes, 3, 100)? },
            priority_importance: rule_field(bytes, 4, MAX_IMPORTANCE)?,
            games_importance: rule_field(bytes, 5, MAX_IMPORTANCE)?,
            score_importance: rule_field(bytes, 6, MAX_IMPORTANCE)?,
            // No book is meant to be used for no plies.
            max_ply: Some(rule_field(bytes, 7, u16::MAX.into())? as usize)
                .filter(|&plies| plies > 0)
                .unwrap_or(usize::MAX),
        })
    }

    pub(crate) fn uses_games_alone(&self) -> bool {
        self.games_importance > 0 && self.priority_importance == 0 && self.score_importance == 0
    }
}

fn rule_field(bytes: &[u8], index: usize, most: i32) -> Option<u32> {
    let number = number_at(bytes, 4 * index);
    (0..=most).contains(&number).then_some(number.unsigned_abs())
}

#[derive(Debug)]
pub(crate) struct AbkHeader {
    pub(super) rules: AbkRules,
    pub(super) repeats_counts: bool,
    pub(super) is_second_version: bool,
    /// The depth and the number of moves are where they usually are.
    has_usual_totals: bool,
}

impl AbkHeader {
    pub(super) fn has_signature(bytes: &[u8]) -> bool {
        bytes.starts_with(FIRST_VERSION) || bytes.starts_with(SECOND_VERSION)
    }

    pub(super) fn read(bytes: &[u8]) -> Option<AbkHeader> {
        let bytes = bytes.get(..LENGTH)?;
        let usual = AbkRules::read(&bytes[RULES..]);
        Some(AbkHeader {
            rules: usual.or_else(|| AbkRules::read(&bytes[RULES + SHIFT..])).unwrap_or_default(),
            repeats_counts: bytes[COMMENT + 1..].starts_with(OUR_COMMENT),
            is_second_version: bytes.starts_with(SECOND_VERSION),
            has_usual_totals: usual.is_some(),
        })
    }

    /// Moves that are not to be played have no games, and one game is the minimum, since
    /// whether priority 0 keeps a move out is an option of Arena's.
    pub(super) fn create() -> (AbkHeader, Vec<u8>) {
        let mut bytes = vec![0; FILLER];
        bytes.resize(LENGTH, b'x');
        bytes[..4].copy_from_slice(FIRST_VERSION);
        put_number(&mut bytes, 4, LENGTH as i32);
        put_number(&mut bytes, 8, SIZE as i32);
        for (at, text) in [(COMMENT, OUR_COMMENT), (AUTHOR, OUR_NAME)] {
            bytes[at] = text.len() as u8;
            bytes[at + 1..][..text.len()].copy_from_slice(text);
        }
        for (index, number) in [1, 0, 0, 0, 0, 1, 0, NO_PLY_LIMIT].into_iter().enumerate() {
            put_number(&mut bytes, RULES + 4 * index, number);
        }
        let rules = AbkRules { min_games: 1, ..AbkRules::default() };
        (AbkHeader { rules, repeats_counts: true, is_second_version: false, has_usual_totals: true }, bytes)
    }

    pub(super) fn note_move(&self, bytes: &mut [u8], plies: usize) {
        if self.has_usual_totals {
            put_number(bytes, DEPTH, number_at(bytes, DEPTH).max(plies as i32));
            put_number(bytes, MOVES, number_at(bytes, MOVES).saturating_add(1));
        }
    }

    pub(super) fn note_deletion(&self, bytes: &mut [u8]) {
        if self.has_usual_totals {
            put_number(bytes, MOVES, number_at(bytes, MOVES).saturating_sub(1));
        }
    }
}
