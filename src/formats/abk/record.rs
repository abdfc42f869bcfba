//! One move of the tree.

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Color, Move, Position, Role, Square};

use super::{FIRST, number_at, put_number};
use crate::chess::{Results, uci};

pub(super) const SIZE: usize = 28;
/// As a 32-bit number it is -1.
pub(super) const NO_LINK: usize = usize::MAX;
pub(crate) const DEFAULT_PRIORITY: u8 = 5;
pub(crate) const MAX_PRIORITY: u8 = 9;

const PROMOTION: usize = 2;
const PRIORITY: usize = 3;
const GAMES: usize = 4;
const WHITE_WINS: usize = 8;
const BLACK_WINS: usize = 12;
/// The second version keeps something else in the first one's flag.
const DELETED_FIRST: usize = 16;
const DELETED_SECOND: usize = 19;
pub(super) const REPLY: usize = 20;
pub(super) const ALTERNATIVE: usize = 24;
/// Both squares of a record that holds no move.
const NO_SQUARE: u8 = 255;
const PROMOTIONS: [Option<Role>; 5] =
    [None, Some(Role::Rook), Some(Role::Knight), Some(Role::Bishop), Some(Role::Queen)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct AbkMove {
    pub(crate) mv: Move,
    /// 0 is not to be played.
    pub(crate) priority: u8,
    pub(crate) results: Results,
}

impl AbkMove {
    /// `None` for an illegal move. Counts are edited by hand, so impossible ones are brought into range.
    pub(super) fn read(bytes: &[u8; SIZE], position: &Chess) -> Option<AbkMove> {
        let square = |at: usize| Square::try_from(bytes[at]).ok();
        let promotion = *PROMOTIONS.get(usize::from(bytes[PROMOTION].cast_signed().unsigned_abs()))?;
        let mv = UciMove::Normal { from: square(0)?, to: square(1)?, promotion }.to_move(position).ok()?;
        let games = count_at(bytes, GAMES);
        let wins = count_at(bytes, position.turn().fold_wb(WHITE_WINS, BLACK_WINS)).min(games);
        let losses = count_at(bytes, position.turn().fold_wb(BLACK_WINS, WHITE_WINS)).min(games - wins);
        let results = Results { wins, draws: games - wins - losses, losses };
        Some(AbkMove { mv, priority: bytes[PRIORITY].min(MAX_PRIORITY), results })
    }

    /// Castling is the king's move of two squares, and White's promotions are negative.
    pub(super) fn write_move(&self, bytes: &mut [u8; SIZE], mover: Color) {
        let written = uci(self.mv);
        bytes[0] = written.from().map_or(NO_SQUARE, u8::from);
        bytes[1] = written.to().map_or(NO_SQUARE, u8::from);
        let promotion = PROMOTIONS.iter().position(|&role| role == self.mv.promotion()).unwrap_or(0) as i8;
        bytes[PROMOTION] = mover.fold_wb(-promotion, promotion).cast_unsigned();
    }

    pub(super) fn write_figures(&self, bytes: &mut [u8; SIZE], mover: Color) {
        let count = |count: u64| i32::try_from(count).unwrap_or(i32::MAX);
        bytes[PRIORITY] = self.priority;
        put_number(bytes, GAMES, count(self.results.games()));
        put_number(bytes, mover.fold_wb(WHITE_WINS, BLACK_WINS), count(self.results.wins.into()));
        put_number(bytes, mover.fold_wb(BLACK_WINS, WHITE_WINS), count(self.results.losses.into()));
    }
}

fn count_at(bytes: &[u8], at: usize) -> u32 {
    number_at(bytes, at).max(0).unsigned_abs()
}

pub(super) fn is_deleted(bytes: &[u8; SIZE], is_second_version: bool) -> bool {
    bytes[..2] == [NO_SQUARE; 2] || bytes[DELETED_SECOND] != 0 || (!is_second_version && bytes[DELETED_FIRST] != 0)
}

pub(super) fn delete(bytes: &mut [u8; SIZE], is_second_version: bool) {
    bytes[if is_second_version { DELETED_SECOND } else { DELETED_FIRST }] = 1;
}

/// The record that the field `REPLY` or `ALTERNATIVE` names.
pub(super) fn link(bytes: &[u8; SIZE], field: usize) -> Option<usize> {
    usize::try_from(number_at(bytes, field)).ok().filter(|&number| number >= FIRST)
}

pub(super) fn set_link(bytes: &mut [u8; SIZE], field: usize, number: usize) {
    put_number(bytes, field, number as i32);
}
