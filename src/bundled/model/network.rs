//! The network that gives each legal move its chance. It works in integers, so every system gets the same chances.
//!
//! The position's rows add up to a first layer, from which a second makes a *plan* and a *mood*. A move's score is the
//! plan times its two places, plus one small layer over the mood and its tactics. The chances are the scores' softmax.

use shakmaty::{Chess, Move, Position};

use super::inputs::{Inputs, PLACE_ROWS, POSITION_ROWS, TACTIC_ROWS};

pub(super) const FIRST_WIDTH: usize = 384;
pub(super) const PLAN_WIDTH: usize = 128;
pub(super) const MOOD_WIDTH: usize = 64;
/// A weight is a signed byte with so many bits after the point, and so is each layer's output, in two bytes.
pub(super) const FRACTION_BITS: u32 = 6;
/// A score is a product of two such numbers, and counts doublings of the chance.
const SCORE_BITS: u32 = 2 * FRACTION_BITS;

/// Its tables, in the order of the file.
pub(super) struct Network<'a> {
    position: &'a [[u8; FIRST_WIDTH]],
    plan: &'a [[u8; FIRST_WIDTH]],
    mood: &'a [[u8; FIRST_WIDTH]],
    places: &'a [[u8; PLAN_WIDTH]],
    tactics: &'a [[u8; MOOD_WIDTH]],
    verdict: &'a [u8; MOOD_WIDTH],
}

pub(crate) struct Prediction {
    pub(crate) mv: Move,
    /// Relative to the other moves'.
    pub(crate) odds: u32,
}

impl<'a> Network<'a> {
    pub(super) fn new(mut weights: &'a [u8]) -> Option<Network<'a>> {
        Some(Network {
            position: table(&mut weights, POSITION_ROWS)?,
            plan: table(&mut weights, PLAN_WIDTH)?,
            mood: table(&mut weights, MOOD_WIDTH)?,
            places: table(&mut weights, PLACE_ROWS)?,
            tactics: table(&mut weights, TACTIC_ROWS)?,
            verdict: weights.try_into().ok()?,
        })
    }

    /// For each legal move of a player with this rating.
    pub(super) fn predict(&self, position: &Chess, rating: u32) -> Vec<Prediction> {
        let inputs = Inputs::new(position);
        let first = layer([0; FIRST_WIDTH], self.position, &inputs.of_position(rating));
        let second = |row: &[u8; FIRST_WIDTH]| (dot(&first, row) >> FRACTION_BITS).clamp(-8192, 8192) as i16;
        let plan: [i16; PLAN_WIDTH] = std::array::from_fn(|at| first[at] + second(&self.plan[at]).max(0));
        let mood: [i16; MOOD_WIDTH] = std::array::from_fn(|at| second(&self.mood[at]));

        let moves = position.legal_moves();
        let score = |&mv: &Move| {
            let inputs = inputs.of_move(mv);
            let fit: i32 = inputs.places.iter().map(|&place| dot(&plan, &self.places[place])).sum();
            fit + dot(&layer(mood, self.tactics, &inputs.tactics), self.verdict)
        };
        let scores = Vec::from_iter(moves.iter().map(score));
        let best = scores.iter().copied().max().unwrap_or(0);
        moves.into_iter().zip(scores).map(|(mv, score)| Prediction { mv, odds: odds(best.abs_diff(score)) }).collect()
    }
}

fn table<'a, const WIDTH: usize>(weights: &mut &'a [u8], rows: usize) -> Option<&'a [[u8; WIDTH]]> {
    Some(weights.split_off(..rows * WIDTH)?.as_chunks().0)
}

/// The sums of some rows, cut off at 0.
fn layer<const WIDTH: usize>(mut sums: [i16; WIDTH], table: &[[u8; WIDTH]], rows: &[usize]) -> [i16; WIDTH] {
    for &row in rows {
        for (sum, &weight) in sums.iter_mut().zip(&table[row]) {
            *sum += i16::from(weight as i8);
        }
    }
    sums.map(|sum| sum.max(0))
}

fn dot<const WIDTH: usize>(layer: &[i16; WIDTH], row: &[u8; WIDTH]) -> i32 {
    layer.iter().zip(row).map(|(&output, &weight)| i32::from(output) * i32::from(weight as i8)).sum()
}

/// For a score that is so far behind the best. They fall in a straight line from each halving to the next.
fn odds(behind: u32) -> u32 {
    let fraction = behind % (1 << SCORE_BITS);
    (((2 << SCORE_BITS) - fraction) << SCORE_BITS).checked_shr(behind >> SCORE_BITS).unwrap_or(0)
}
