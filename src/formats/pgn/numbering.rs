//! Move numbers reveal lost moves and joined games, after which the rest may well be legal.

use std::num::NonZeroU32;

use shakmaty::{Chess, Color, Position};

use super::fault::LineFault;
use super::lexer::MoveNumber;

#[derive(Clone, Copy)]
pub(super) struct Numbering {
    /// Written minus true numbers. FEN counters are often wrong, so there the first number sets it.
    offset: Option<i64>,
    /// How far the latest number fell behind that, as it does once a writer has repeated one.
    lag: i64,
}

impl Numbering {
    pub(super) fn new(has_fen: bool) -> Numbering {
        Numbering { offset: if has_fen { None } else { Some(0) }, lag: 0 }
    }

    pub(super) fn check(&mut self, number: MoveNumber, position: &Chess) -> Result<(), LineFault> {
        self.check_turn(number, position.fullmoves(), position.turn())
    }

    #[inline]
    pub(super) fn check_turn(
        &mut self,
        number: MoveNumber,
        fullmoves: NonZeroU32,
        turn: Color,
    ) -> Result<(), LineFault> {
        let written = i64::from(number.value);
        let counted = i64::from(fullmoves.get());
        let expected = counted + *self.offset.get_or_insert(written - counted);
        if written > expected || (written == 1 && expected > 1) {
            return Err(LineFault::Misnumbered(number.value));
        }
        if number.is_blacks & turn.is_white() {
            return Err(LineFault::NumberedAsBlack);
        }
        self.lag = expected - written;
        Ok(())
    }

    /// How many plies before `position` the move with this number is played; negative if it comes
    /// later. Without an ellipsis that is White's move. `None` while the line has had no number.
    pub(super) fn plies_back(&self, number: MoveNumber, position: &Chess) -> Option<i64> {
        let expected = i64::from(position.fullmoves().get()) + self.offset?;
        let written = i64::from(number.value);
        let lag = if written == expected { 0 } else { self.lag };
        Some(ply(expected - lag, position.turn().is_black()) - ply(written, number.is_blacks))
    }
}

fn ply(moves: i64, is_blacks: bool) -> i64 {
    2 * moves + i64::from(is_blacks)
}
