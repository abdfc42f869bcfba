//! The passes over a linked graph: forwards for how likely a position is, and backwards for what it is worth.

use std::hint::black_box;

use super::link::BATCH;
use super::{Graph, NONE, Step};
use crate::chess::Line;

#[derive(Debug)]
pub(super) struct Order {
    /// Each after those that lead to it, but for repetitions.
    positions: Vec<u32>,
    /// In the same order, without those that go back to an earlier position.
    steps: Vec<u32>,
}

impl Graph {
    /// Kahn's sort of the wanted positions. Where a cycle holds it up, the one nearest to the start goes first, so the
    /// steps that run against the order are those from a longer way back to a shorter one.
    fn sort(&self, is_wanted: impl Fn(usize) -> bool) -> Order {
        const PLACED: u32 = NONE;
        let mut ways_in = Vec::from_iter((0..self.len()).map(|index| if is_wanted(index) { 0 } else { PLACED }));
        for step in self.steps().filter(|step| is_wanted(step.from)) {
            ways_in[step.to] = ways_in[step.to].saturating_add(1);
        }
        let mut sorted = Order { positions: Vec::new(), steps: Vec::new() };
        for index in (0..self.len()).filter(|&index| is_wanted(index) && self.is_reached(index)) {
            if ways_in[index] == 0 {
                ways_in[index] = PLACED;
                sorted.positions.push(index as u32);
            }
        }
        let mut nearest = self.reached();
        let mut batch = Vec::new();
        let mut followed = 0;
        loop {
            if followed == sorted.positions.len() {
                let Some(index) = nearest.find(|&index| ways_in[index] != PLACED) else { break };
                ways_in[index] = PLACED;
                sorted.positions.push(index as u32);
            }
            let ready = sorted.positions[followed..].iter().take(BATCH).map(|&index| index as usize);
            followed += ready.len();
            self.fetch_steps(ready.clone());
            ready.for_each(|index| batch.extend(self.steps_from(index)));
            black_box(batch.iter().fold(0, |bits, step: &Step| bits | ways_in[step.to]));
            for step in batch.drain(..) {
                if ways_in[step.to] != PLACED {
                    sorted.steps.push(step.at as u32);
                    ways_in[step.to] -= 1;
                    if ways_in[step.to] == 0 {
                        ways_in[step.to] = PLACED;
                        sorted.positions.push(step.to as u32);
                    }
                }
            }
        }
        sorted
    }

    fn order(&self) -> &Order {
        self.sorted.get_or_init(|| self.sort(|_| true))
    }

    /// Every step that repeats no position, each after all those that lead to it.
    pub(crate) fn steps_in_order(&self) -> impl Iterator<Item = Step> {
        self.order().steps.iter().filter_map(|&at| self.step(at as usize))
    }

    /// Makes each position's shares add up to 1 over the steps that are linked. Where none has a share, all are equal.
    pub(crate) fn share_out(&self, shares: &mut Vec<f64>) {
        shares.resize(self.step_count(), 0.0);
        for index in 0..self.len() {
            let steps = self.steps_from(index);
            let total: f64 = steps.clone().map(|step| shares[step.at]).sum();
            let count = steps.clone().count() as f64;
            for step in steps {
                shares[step.at] = if total > 0.0 { shares[step.at] / total } else { 1.0 / count };
            }
        }
    }

    /// One game, shared out over the roots that have moves.
    pub(crate) fn one_game(&self) -> Vec<f64> {
        let starts = Vec::from_iter(self.roots.iter().filter(|&&root| self.has_steps(root) || self.roots.len() == 1));
        let mut chances = vec![0.0; self.len()];
        for &&start in &starts {
            chances[start] = 1.0 / starts.len() as f64;
        }
        chances
    }

    /// The chance of reaching each position, from that of starting there and each step's share.
    /// What comes back to a position by a repetition has been there already, and is not counted again.
    pub(crate) fn forward(&self, mut chances: Vec<f64>, share: impl Fn(Step) -> f64) -> Vec<f64> {
        chances.resize(self.len(), 0.0);
        for step in self.steps_in_order() {
            chances[step.to] += chances[step.from] * share(step);
        }
        chances
    }

    /// Works out each position's value from those after it. `values` has those to start from, which is what a repetition
    /// sees, and `None` for the positions that get none.
    pub(crate) fn backward<T: PartialEq>(
        &self,
        values: &mut [Option<T>],
        fold: impl FnMut(usize, &[Option<T>]) -> Option<T>,
    ) {
        self.sweep_back(values, 1, |_| 0, fold);
    }

    /// Each further sweep carries values once more around the cycles. `fetch` reads a byte of what `fold` is about to.
    pub(crate) fn sweep_back<T: PartialEq>(
        &self,
        values: &mut [Option<T>],
        max_sweeps: usize,
        fetch: impl Fn(usize) -> u8,
        mut fold: impl FnMut(usize, &[Option<T>]) -> Option<T>,
    ) {
        // A value is final once it rests on no repetition.
        let mut is_final = Vec::from_iter(values.iter().map(Option::is_none));
        // Counts the visits, so that a later sweep can pass over a position below which nothing has changed.
        let mut clock = 0u32;
        // In a large book, few positions have a value.
        let sorted = self.sort(|index| !is_final[index]).positions;
        let mut waiting = Vec::from_iter(sorted.into_iter().rev().map(|index| (index as usize, clock)));
        let mut changed_at = vec![0; self.len()];
        for sweep in 0..max_sweeps {
            let start = clock;
            waiting.retain(|&(index, _)| !is_final[index]);
            for batch in waiting.chunks_mut(BATCH) {
                self.fetch_steps(batch.iter().map(|&(index, _)| index));
                black_box(batch.iter().fold(0, |bits, &(index, _)| bits | fetch(index)));
                let steps = batch.iter().flat_map(|&(index, _)| self.steps_from(index));
                black_box(steps.fold(false, |any, step| any | values[step.to].is_some() | values[step.from].is_some()));
                for &mut (index, ref mut visited_at) in batch {
                    if sweep > 0 && self.steps_from(index).all(|step| changed_at[step.to] < *visited_at) {
                        continue;
                    }
                    let value = fold(index, values);
                    is_final[index] = max_sweeps > 1 && self.steps_from(index).all(|step| is_final[step.to]);
                    clock += 1;
                    *visited_at = clock;
                    if value != values[index] {
                        changed_at[index] = clock;
                    }
                    values[index] = value;
                }
            }
            if clock == start {
                break;
            }
        }
    }
}

/// For each position, the step by which most games come to it.
#[derive(Debug)]
pub(crate) struct Routes(Vec<u32>);

impl Routes {
    /// `flow` is the share of all games that take a step. Of equal ways, the shortest counts.
    pub(crate) fn likeliest(graph: &Graph, flow: impl Fn(Step) -> f64) -> Routes {
        let mut ways = Vec::from_iter(graph.positions.iter().map(|position| position.way));
        for step in graph.steps_in_order() {
            let way = ways[step.to] as usize;
            if way != step.at && graph.step(way).is_some_and(|way| flow(way) < flow(step)) {
                ways[step.to] = step.at as u32;
            }
        }
        Routes(ways)
    }

    /// The steps to a position, from the last to the first.
    pub(crate) fn way_back<'a>(&'a self, graph: &'a Graph, index: usize) -> impl Iterator<Item = Step> {
        graph.steps_back(index, |index| self.0[index])
    }

    pub(crate) fn line(&self, graph: &Graph, index: usize) -> Line {
        graph.line_along(index, self.way_back(graph, index).collect())
    }
}
