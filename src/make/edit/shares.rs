//! Turns the shares that the user asked for into weights.

use shakmaty::Move;

use super::{EditOptions, MoveChange};
use crate::error::{Error, Result};

/// What a position's weights add up to where they have to be scaled, so that a share is right to a hundredth of a per cent.
const TOTAL: f64 = 10_000.0;
/// From this total, the other moves can keep their weights.
const FINE_ENOUGH: f64 = 1000.0;
/// Decimal fractions do not add up exactly.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Copy, Debug)]
pub(crate) struct MoveShare {
    pub(crate) mv: Move,
    /// From 0 to 1.
    pub(crate) share: f64,
}

impl EditOptions<'_> {
    /// Every change, as weights of at most `max`. `playable` has the weights so far, and the moves that were given no
    /// share keep their proportions.
    pub(super) fn changes_to(&self, playable: Vec<MoveChange>, max: u64) -> Result<Vec<MoveChange>> {
        let mut changes = self.changes.to_vec();
        if self.shares.is_empty() {
            return Ok(changes);
        }
        let is_named = |mv: Move| {
            self.changes.iter().any(|change| change.mv == mv) || self.shares.iter().any(|given| given.mv == mv)
        };
        let others = Vec::from_iter(playable.into_iter().filter(|known| !is_named(known.mv)));
        let other_weight: f64 = others.iter().filter_map(|other| other.weight).map(|weight| weight as f64).sum();
        let rest = 1.0 - self.shares.iter().map(|given| given.share).sum::<f64>();
        if rest < -ROUNDING {
            return Err(Error::Usage("the shares add up to more than 100%; nothing was changed".into()));
        }
        if rest > ROUNDING && other_weight == 0.0 && rest < 1.0 {
            return Err(Error::Unmet(
                "no other move is played here, so the shares must add up to 100%; nothing was changed".into(),
            ));
        }
        let mut total = other_weight / rest;
        if rest < 1.0 && !(rest > ROUNDING && (FINE_ENOUGH..=max as f64).contains(&total)) {
            total = TOTAL;
            for other in others {
                let share = rest * other.weight.unwrap_or(0) as f64 / other_weight;
                changes.push(MoveChange {
                    weight: Some(weight(if rest > ROUNDING { share } else { 0.0 }, total)),
                    ..other
                });
            }
        }
        changes.extend(
            self.shares.iter().map(|given| MoveChange { mv: given.mv, weight: Some(weight(given.share, total)) }),
        );
        Ok(changes)
    }
}

/// A move with any share stays playable.
fn weight(share: f64, total: f64) -> u64 {
    ((share * total).round() as u64).max((share > 0.0).into())
}
