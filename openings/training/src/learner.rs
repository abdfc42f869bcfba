//! The network in floats, which learns from one choice at a time by gradient descent.

use rand::RngExt;
use rand_pcg::Pcg64;
use shakmaty::Position;

use crate::games::Choice;
use crate::inputs::{Inputs, MoveInputs, PLACE_ROWS, POSITION_ROWS, TACTIC_ROWS};
use crate::network::{FIRST_WIDTH, FRACTION_BITS, MOOD_WIDTH, PLAN_WIDTH};

const UNIT: f32 = (1 << FRACTION_BITS) as f32;
/// The largest weight that a byte holds.
const MAX_WEIGHT: f32 = i8::MAX as f32 / UNIT;
/// Sums are kept in so many parts, which the processor adds side by side.
const LANES: usize = 16;

/// The tables of `Network`, but with a row of the second layer for each output of the first, since most of those are 0.
pub struct Learner {
    position: Vec<[f32; FIRST_WIDTH]>,
    plan: Vec<[f32; PLAN_WIDTH]>,
    mood: Vec<[f32; MOOD_WIDTH]>,
    places: Vec<[f32; PLAN_WIDTH]>,
    tactics: Vec<[f32; MOOD_WIDTH]>,
    verdict: [f32; MOOD_WIDTH],
}

struct ScoredMove {
    inputs: MoveInputs,
    /// The sum of its two rows.
    places: [f32; PLAN_WIDTH],
    tactics: [f32; MOOD_WIDTH],
    score: f32,
    is_played: bool,
}

impl Learner {
    pub fn new(rng: &mut Pcg64) -> Learner {
        Learner {
            position: random(rng, POSITION_ROWS, 0.05),
            plan: random(rng, FIRST_WIDTH, 0.1),
            mood: random(rng, FIRST_WIDTH, 0.05),
            places: random(rng, PLACE_ROWS, 0.05),
            tactics: random(rng, TACTIC_ROWS, 0.1),
            verdict: random(rng, 1, 0.7)[0],
        }
    }

    /// Returns the bits of surprise at the choice, before it was learnt.
    pub fn learn(&mut self, choice: &Choice, rate: f32) -> f32 {
        let inputs = Inputs::new(&choice.position);
        let rows = inputs.of_position(choice.rating);
        let first = layer([0.0; FIRST_WIDTH], &self.position, &rows);
        let active = Vec::from_iter((0..FIRST_WIDTH).filter(|&at| first[at] > 0.0));
        let mut second = [0.0; PLAN_WIDTH];
        let mut mood = [0.0; MOOD_WIDTH];
        for &at in &active {
            add(&mut second, first[at], &self.plan[at]);
            add(&mut mood, first[at], &self.mood[at]);
        }
        let plan = std::array::from_fn(|at| first[at] + second[at].max(0.0));
        let legal = choice.position.legal_moves();
        let moves =
            Vec::from_iter(legal.iter().map(|&mv| self.score(inputs.of_move(mv), &plan, mood, mv == choice.mv)));

        let best = moves.iter().map(|scored| scored.score).fold(f32::MIN, f32::max);
        let total: f32 = moves.iter().map(|scored| (scored.score - best).exp2()).sum();
        let mut surprise = total.log2();
        // Each `change` is the step that a layer's outputs should take.
        let mut plan_change = [0.0; PLAN_WIDTH];
        let mut mood_change = [0.0; MOOD_WIDTH];
        for scored in &moves {
            let chance = (scored.score - best).exp2() / total;
            let change = rate * (f32::from(scored.is_played) - chance);
            surprise += if scored.is_played { best - scored.score } else { 0.0 };
            add(&mut plan_change, change, &scored.places);
            for place in scored.inputs.places {
                add(&mut self.places[place], change, &plan);
            }
            let tactics_change = where_active(&self.verdict, &scored.tactics);
            add(&mut mood_change, change, &tactics_change);
            for row in scored.inputs.tactics {
                add(&mut self.tactics[row], change, &tactics_change);
            }
            add(&mut self.verdict, change, &scored.tactics);
        }

        let second_change = where_active(&plan_change, &second);
        let mut first_change = [0.0; FIRST_WIDTH];
        for &at in &active {
            let skipping = plan_change.get(at).unwrap_or(&0.0);
            first_change[at] = skipping + dot(&second_change, &self.plan[at]) + dot(&mood_change, &self.mood[at]);
            add(&mut self.plan[at], first[at], &second_change);
            add(&mut self.mood[at], first[at], &mood_change);
        }
        for row in rows {
            add(&mut self.position[row], 1.0, &first_change);
        }
        surprise
    }

    fn score(
        &self,
        inputs: MoveInputs,
        plan: &[f32; PLAN_WIDTH],
        mood: [f32; MOOD_WIDTH],
        is_played: bool,
    ) -> ScoredMove {
        let mut places = self.places[inputs.places[0]];
        add(&mut places, 1.0, &self.places[inputs.places[1]]);
        let tactics = layer(mood, &self.tactics, &inputs.tactics);
        let score = dot(plan, &places) + dot(&tactics, &self.verdict);
        ScoredMove { inputs, places, tactics, score, is_played }
    }

    /// Shrinks every weight by a part of itself, and keeps it to what a byte holds.
    pub fn decay(&mut self, part: f32) {
        for table in [
            self.position.as_flattened_mut(),
            self.plan.as_flattened_mut(),
            self.mood.as_flattened_mut(),
            self.places.as_flattened_mut(),
            self.tactics.as_flattened_mut(),
            &mut self.verdict,
        ] {
            for weight in table {
                // A weight that nothing else changes would become so small that arithmetic on it is slow.
                let shrunk = if weight.abs() < f32::EPSILON { 0.0 } else { *weight * (1.0 - part) };
                *weight = shrunk.clamp(-MAX_WEIGHT, MAX_WEIGHT);
            }
        }
    }

    /// As `Network` reads them.
    pub fn bytes(&self) -> Vec<u8> {
        let tables = [
            self.position.as_flattened(),
            &transposed(&self.plan),
            &transposed(&self.mood),
            self.places.as_flattened(),
            self.tactics.as_flattened(),
            &self.verdict,
        ];
        tables.concat().iter().map(|weight| (weight * UNIT).round() as i8 as u8).collect()
    }
}

fn random<const WIDTH: usize>(rng: &mut Pcg64, rows: usize, largest: f32) -> Vec<[f32; WIDTH]> {
    (0..rows).map(|_| std::array::from_fn(|_| rng.random_range(-largest..largest))).collect()
}

fn transposed<const WIDTH: usize>(table: &[[f32; WIDTH]]) -> Vec<f32> {
    (0..WIDTH).flat_map(|column| table.iter().map(move |row| row[column])).collect()
}

fn layer<const WIDTH: usize>(mut sums: [f32; WIDTH], table: &[[f32; WIDTH]], rows: &[usize]) -> [f32; WIDTH] {
    for &row in rows {
        add(&mut sums, 1.0, &table[row]);
    }
    sums.map(|sum| sum.max(0.0))
}

/// No change passes through an output that was cut off.
fn where_active<const WIDTH: usize>(change: &[f32; WIDTH], outputs: &[f32; WIDTH]) -> [f32; WIDTH] {
    std::array::from_fn(|at| if outputs[at] > 0.0 { change[at] } else { 0.0 })
}

fn add<const WIDTH: usize>(sums: &mut [f32; WIDTH], factor: f32, row: &[f32; WIDTH]) {
    for (sum, weight) in sums.iter_mut().zip(row) {
        *sum += factor * weight;
    }
}

fn dot<const WIDTH: usize>(one: &[f32; WIDTH], other: &[f32; WIDTH]) -> f32 {
    let mut parts = [0.0; LANES];
    for (one, other) in one.as_chunks::<LANES>().0.iter().zip(other.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            parts[lane] += one[lane] * other[lane];
        }
    }
    parts.iter().sum()
}
