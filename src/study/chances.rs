//! How often each position of a repertoire arises, against opponents who play as a book does.

use shakmaty::{Move, Position};

use super::Repertoire;
use crate::book::{Graph, Reached, Step, Ways, walk_from};
use crate::chess::{KeySet, Line};
use crate::error::Result;
use crate::play::{Book, Candidate, Settings};

/// Past the end of their book, this share of opponents is taken to play one of the listed moves.
const STAYING: f64 = 0.5;

/// An opponent's move that leads out of the repertoire.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exit {
    pub(super) from: usize,
    pub(super) mv: Move,
    /// Of the games in that position.
    pub(super) share: f64,
}

#[derive(Debug)]
pub(super) struct Chances {
    /// The repertoire's moves, and the opponents' that transpose into it.
    pub(super) graph: Graph,
    /// For each position, the share of all games that come to it.
    pub(super) reach: Vec<f64>,
    /// For each step, the share of its position's games that take it.
    pub(super) shares: Vec<f64>,
    pub(super) exits: Vec<Exit>,
    /// For each position, the step by which most games come to it.
    ways_in: Vec<Option<usize>>,
    roots: usize,
}

impl Chances {
    /// Each root gets one game. `visit` sees every position once.
    pub(super) fn new(
        repertoire: &Repertoire,
        opponents: &Book,
        roots: Vec<Line>,
        mut visit: impl FnMut(&Reached) -> Result<()>,
    ) -> Result<Chances> {
        let mut shares = Vec::new();
        let mut exits = Vec::new();
        let graph = walk_from(roots, KeySet::default(), |walk, here| {
            visit(here)?;
            let popular = if here.position.turn() == repertoire.color {
                by_popularity(repertoire.candidates(here.key, &here.position)?.iter().filter(|own| own.is_playable()))
            } else {
                by_popularity(opponents.probe_walk(walk, here, Settings::default())?.candidates.iter())
            };
            let mut moves: Vec<Move> = repertoire.moves(here.key).collect();
            for &(mv, share) in popular.iter().filter(|(mv, _)| repertoire.moves(here.key).all(|listed| listed != *mv))
            {
                if repertoire.has(here.key.after(&here.position, mv)) {
                    moves.push(mv);
                } else {
                    exits.push(Exit { from: here.index, mv, share });
                }
            }
            let unknown = if popular.is_empty() { STAYING / moves.len() as f64 } else { 0.0 };
            let share = |mv: &Move| popular.iter().find(|(known, _)| known == mv).map_or(unknown, |&(_, share)| share);
            shares.extend(moves.iter().map(share));
            Ok(Ways { moves, may_bridge: false })
        })?;
        let roots = graph.roots();
        let reach = graph.reach(vec![1.0; roots], |at| shares[at]);
        let mut chances = Chances { ways_in: vec![None; graph.len()], graph, reach, shares, exits, roots };
        chances.find_ways_in();
        Ok(chances)
    }

    fn find_ways_in(&mut self) {
        let mut is_done = vec![false; self.graph.len()];
        for &index in self.graph.order() {
            is_done[index] = true;
            for at in self.graph.step_range(index) {
                let to = self.graph.steps()[at].to;
                // A step back to a finished position is a repetition.
                if to >= self.roots && !is_done[to] && self.ways_in[to].is_none_or(|way| self.flow(way) < self.flow(at))
                {
                    self.ways_in[to] = Some(at);
                }
            }
        }
    }

    /// The share of all games that take a step.
    pub(super) fn flow(&self, at: usize) -> f64 {
        self.reach[self.graph.steps()[at].from] * self.shares[at]
    }

    /// The likeliest steps to a position, from the last to the first.
    pub(super) fn way_back(&self, index: usize) -> impl Iterator<Item = &Step> {
        let step_into = |index: usize| self.ways_in[index].map(|at| &self.graph.steps()[at]);
        std::iter::successors(step_into(index), move |step| step_into(step.from))
    }

    /// The root that the likeliest way to a position starts from.
    pub(super) fn root_of(&self, index: usize) -> usize {
        self.way_back(index).last().map_or(index, |first| first.from)
    }

    /// The likeliest moves to a position.
    pub(super) fn line(&self, index: usize) -> Line {
        let moves: Vec<Move> = self.way_back(index).map(|step| step.mv).collect();
        let mut line = self.graph.line(self.root_of(index));
        for mv in moves.into_iter().rev() {
            line.push(mv);
        }
        line
    }
}

/// Shares by games or by an author's weights. People play what an engine would drop, too.
fn by_popularity<'a>(candidates: impl Iterator<Item = &'a Candidate> + Clone) -> Vec<(Move, f64)> {
    let total: f64 = candidates.clone().map(|candidate| candidate.popularity).sum();
    let played = candidates.filter(|candidate| candidate.popularity > 0.0);
    played.map(|candidate| (candidate.edge.mv, candidate.popularity / total)).collect()
}
