//! A walk that always goes on from the likeliest position, for a job that takes only part of a book.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use shakmaty::Move;

use super::{Graph, Reached, Step};
use crate::chess::Line;
use crate::error::Result;

#[derive(Debug, Default)]
pub(crate) struct LikelyWalk {
    graph: Graph,
    /// For each step, the share of its position's games that take it.
    shares: Vec<f64>,
    /// For each position, by the ways to it that are known so far.
    reach: Vec<f64>,
    is_taken: Vec<bool>,
    /// Positions by the bits of their reach, since positive floats are in that order.
    waiting: BinaryHeap<(u64, Reverse<usize>)>,
}

impl LikelyWalk {
    pub(crate) fn from(root: Line) -> Result<LikelyWalk> {
        let mut graph = Graph::default();
        graph.add_root(root)?;
        let waiting = BinaryHeap::from([(1f64.to_bits(), Reverse(0))]);
        Ok(LikelyWalk { graph, shares: Vec::new(), reach: vec![1.0], is_taken: vec![false], waiting })
    }

    pub(crate) fn graph(&self) -> &Graph {
        &self.graph
    }

    pub(crate) fn share(&self, step: Step) -> f64 {
        self.shares[step.at]
    }

    /// Makes each position's shares add up to 1 over the moves that were followed.
    pub(crate) fn share_out(&mut self) {
        self.graph.share_out(&mut self.shares);
    }

    /// That of the position which [`LikelyWalk::take`] would give, or 0.
    pub(crate) fn next_reach(&self) -> f64 {
        self.waiting.peek().map_or(0.0, |&(bits, _)| f64::from_bits(bits))
    }

    /// The likeliest position that has not had its turn.
    pub(crate) fn take(&mut self) -> Option<Reached> {
        let (_, Reverse(index)) = self.waiting.pop()?;
        self.is_taken[index] = true;
        self.drop_taken();
        Some(self.graph.replay(index))
    }

    /// Returns the number of the position after the move.
    pub(crate) fn follow(&mut self, here: &Reached, mv: Move, share: f64) -> Result<usize> {
        let (next, _) = self.graph.follow(here, mv)?;
        self.shares.push(share);
        self.reach.resize(self.graph.len(), 0.0);
        self.is_taken.resize(self.graph.len(), false);
        self.reach[next] += self.reach[here.index] * share;
        self.queue(next, self.reach[next]);
        Ok(next)
    }

    /// Gives a position the turn of one with that reach.
    pub(crate) fn queue(&mut self, index: usize, reach: f64) {
        if !self.is_taken[index] {
            self.waiting.push((reach.to_bits(), Reverse(index)));
        }
    }

    /// A position waits once for each way to it.
    fn drop_taken(&mut self) {
        while self.waiting.peek().is_some_and(|&(_, Reverse(index))| self.is_taken[index]) {
            self.waiting.pop();
        }
    }
}
