//! The way back to a selected opening from a move order that none of its rows has, as from 1. c4 to the King's Indian.

use shakmaty::{Chess, Move, Position};

use super::{Candidate, Ranking, Steering};
use crate::book::Source;
use crate::chess::{Key, after};

/// Another move order is steered for if this share of the book's games go on to take it.
const LIKELY_ENOUGH: f64 = 0.01;
/// Less likely lines are not followed, which bounds the positions at each ply.
const NEGLIGIBLE: f64 = 0.002;
const MAX_PLIES: usize = 8;

pub(super) struct Transposing<'a> {
    pub(super) book: &'a dyn Source,
    pub(super) steering: &'a Steering,
}

impl Transposing<'_> {
    /// The playable moves that lead back, each weighted by the part of its games that do.
    pub(super) fn ways(&self, key: Key, position: &Chess, candidates: &[Candidate]) -> Vec<(Move, u64)> {
        let mut ways = Vec::new();
        for (candidate, share) in shares(candidates) {
            let mv = candidate.edge.mv;
            let next = key.after(position, mv);
            let returning = self.returning(next, &after(position, mv), share, MAX_PLIES);
            if self.steering.is_on_the_way(next) || returning >= LIKELY_ENOUGH {
                ways.push((mv, (candidate.weight as f64 * returning / share).ceil() as u64));
            }
        }
        ways
    }

    /// Of the share of games that come to a position, that which goes on to a selected row.
    fn returning(&self, key: Key, position: &Chess, share: f64, plies: usize) -> f64 {
        if self.steering.is_on_the_way(key) {
            return share;
        }
        if plies == 0 || share < NEGLIGIBLE || !self.steering.is_on_visited_squares(position.board()) {
            return 0.0;
        }
        let candidates =
            Ranking::default().rank_source(self.book, key, position, |_| None).unwrap_or_default().candidates;
        shares(&candidates)
            .map(|(candidate, part)| {
                let mv = candidate.edge.mv;
                self.returning(key.after(position, mv), &after(position, mv), share * part, plies - 1)
            })
            .sum()
    }
}

fn shares(candidates: &[Candidate]) -> impl Iterator<Item = (&Candidate, f64)> {
    let playable = candidates.iter().filter(|candidate| candidate.is_playable());
    let total: f64 = playable.clone().map(|candidate| candidate.weight as f64).sum();
    playable.map(move |candidate| (candidate, candidate.weight as f64 / total))
}
