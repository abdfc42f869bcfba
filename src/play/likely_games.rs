//! A book's likeliest positions, and the chance that a game from each of them ends in a selected opening.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use shakmaty::Move;

use super::{Candidate, ProbeOptions};
use crate::book::{Book, Graph, Walk};
use crate::chess::{KeyMap, Line};
use crate::names::{Standing, Target};

/// The positions that are looked up besides those of the selected lines, so that any book takes the same time.
/// A game is taken to keep its standing beyond them.
const MAX_POSITIONS: usize = 20_000;
/// The share of a selected move that nobody has played.
const LEAST_SHARE: f64 = 1e-4;

/// A move of the selected lines.
#[derive(Clone, Copy, Debug)]
pub(super) struct SelectedMove {
    pub(super) mv: Move,
    pub(super) lines: u64,
    pub(super) is_own: bool,
    /// It is on the line that stands for one of the openings.
    pub(super) is_defining: bool,
}

/// The chance that a game from a position ends inside the opening.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Prospect {
    pub(super) chance: f64,
    /// The same after the main move, which most of the games that do so play.
    pub(super) after_main_move: f64,
}

/// A position's prospect for each standing that a game may have in it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outlook([[Prospect; 2]; 2]);

impl Outlook {
    /// For a position from which nothing is known to follow.
    pub(super) const UNCHANGED: Outlook = Outlook([
        [Prospect { chance: 0.0, after_main_move: 0.0 }; 2],
        [Prospect { chance: 1.0, after_main_move: 1.0 }; 2],
    ]);

    pub(super) fn prospect(&self, standing: Standing) -> Prospect {
        self.0[usize::from(standing.is_inside)][usize::from(standing.has_passed)]
    }
}

pub(super) struct LikelyGames {
    graph: Graph,
    /// For each position, the share of its games that take each of its steps.
    shares: Vec<Vec<f64>>,
}

impl LikelyGames {
    /// Follows the selected moves, and then the book's, always from the likeliest position.
    pub(super) fn of(book: &Book, selected: &KeyMap<Vec<SelectedMove>>) -> LikelyGames {
        let (mut walk, _) = Walk::start(vec![Line::default()]);
        let mut reach = vec![1.0];
        let mut shares: Vec<Option<Vec<f64>>> = vec![None];
        let mut waiting = BinaryHeap::from([(0, Reverse(0))]);
        let mut budget = MAX_POSITIONS + selected.len();
        while let Some((_, Reverse(index))) = waiting.pop().filter(|_| budget > 0) {
            if shares[index].is_some() {
                continue;
            }
            budget -= 1;
            let here = walk.reached(index);
            // A fault in the book shows when it is played from.
            let candidates = book.probe_walk(&walk, &here, ProbeOptions::default()).map(|probe| probe.candidates);
            let moves =
                played_moves(&candidates.unwrap_or_default(), selected.get(&here.key).map_or(&[], Vec::as_slice));
            for &(mv, share) in &moves {
                let (next, _) = walk.follow(&here, mv, false);
                reach.resize(walk.len(), 0.0);
                reach[next] += reach[index] * share;
                let urgency = if selected.contains_key(&walk.key(next)) { f64::INFINITY } else { reach[next] };
                // Positive floats are in the order of their bits.
                waiting.push((urgency.to_bits(), Reverse(next)));
            }
            shares.resize(walk.len(), None);
            shares[index] = Some(moves.into_iter().map(|(_, share)| share).collect());
        }
        LikelyGames { graph: walk.finish(), shares: shares.into_iter().map(Option::unwrap_or_default).collect() }
    }

    /// The pass backwards over the book.
    pub(super) fn outlooks(&self, target: &Target) -> KeyMap<Outlook> {
        let mut outlooks = KeyMap::<Outlook>::default();
        for &index in self.graph.order().iter().rev().filter(|&&index| !self.shares[index].is_empty()) {
            let outlook = [false, true].map(|is_inside| {
                [false, true]
                    .map(|has_passed| self.prospect(index, Standing { is_inside, has_passed }, target, &outlooks))
            });
            outlooks.insert(self.graph.key(index), Outlook(outlook));
        }
        outlooks
    }

    /// `later` has the positions that follow this one.
    fn prospect(&self, index: usize, standing: Standing, target: &Target, later: &KeyMap<Outlook>) -> Prospect {
        let mut prospect = Prospect::default();
        let mut most_games = 0.0;
        for (step, share) in self.graph.steps_from(index).iter().zip(&self.shares[index]) {
            let key = self.graph.key(step.to);
            let chance = later.get(&key).unwrap_or(&Outlook::UNCHANGED).prospect(target.arrive(standing, key)).chance;
            prospect.chance += share * chance;
            if share * chance > most_games {
                most_games = share * chance;
                prospect.after_main_move = chance;
            }
        }
        prospect
    }

    /// The positions that their likeliest game comes to inside the opening.
    pub(super) fn standings(&self, target: &Target) -> KeyMap<Standing> {
        let mut standings = vec![target.start(); self.graph.len()];
        let mut first_steps = Vec::from_iter(self.graph.steps().iter().filter(|step| self.graph.is_first_way(step)));
        first_steps.sort_unstable_by_key(|step| step.to);
        for step in first_steps {
            standings[step.to] = target.arrive(standings[step.from], self.graph.key(step.to));
        }
        let changed = standings.into_iter().enumerate().filter(|&(_, standing)| standing != target.start());
        changed.map(|(index, standing)| (self.graph.key(index), standing)).collect()
    }
}

/// Each move's share of a position's games. People also play the moves that the book would drop.
fn played_moves(candidates: &[Candidate], selected: &[SelectedMove]) -> Vec<(Move, f64)> {
    let total: f64 = candidates.iter().map(|candidate| candidate.popularity).sum();
    let played = candidates.iter().filter(|candidate| candidate.popularity > 0.0);
    let mut moves: Vec<(Move, f64)> = played.map(|played| (played.edge.mv, played.popularity / total)).collect();
    for unplayed in selected {
        if moves.iter().all(|&(mv, _)| mv != unplayed.mv) {
            moves.push((unplayed.mv, LEAST_SHARE));
        }
    }
    let total: f64 = moves.iter().map(|(_, share)| share).sum();
    moves.into_iter().map(|(mv, share)| (mv, share / total)).collect()
}
