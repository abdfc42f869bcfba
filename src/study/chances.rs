//! How often each position of a repertoire arises, against opponents who play as a book does.

use shakmaty::{Move, Position};

use super::Repertoire;
use crate::book::{Book, Graph, PackedMove, Reached, Routes, Step};
use crate::chess::{Key, Line};
use crate::error::Result;
use crate::play::{By, Share, Steering, share_of, shares};

/// Past the end of their book, this share of opponents is taken to play one of the listed moves.
const STAYING: f64 = 0.5;

/// An opponent's move that leads out of the repertoire.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exit {
    pub(super) from: usize,
    pub(super) played: Share<Move>,
    /// The position after it.
    pub(super) key: Key,
}

#[derive(Debug)]
pub(super) struct Chances {
    /// The repertoire's moves, and the opponents' that transpose into it.
    pub(super) graph: Graph,
    /// For each position, the share of all games that come to it.
    pub(super) reach: Vec<f64>,
    /// For each step, the share of its position's games that take it.
    shares: Vec<f64>,
    pub(super) exits: Vec<Exit>,
    /// For each position, whether the opponents' book has a move in it.
    is_known: Vec<bool>,
    routes: Routes,
}

impl Chances {
    /// Each root, which is a position of the repertoire, gets one game. With steering, opponents play only what leaves the opening to be had. `visit` sees every
    /// position once, with the repertoire's moves in it.
    pub(super) fn new(
        repertoire: &Repertoire,
        opponents: &Book,
        steering: Option<&Steering>,
        roots: Vec<Line>,
        mut visit: impl FnMut(&Reached, &[Move]) -> Result<()>,
    ) -> Result<Chances> {
        // The walk is quickest over positions that are listed already.
        let mut graph = Graph::default();
        let mut step_shares = Vec::new();
        for index in 0..repertoire.graph.len() {
            let steps = repertoire.graph.steps_from(index);
            step_shares.extend(steps.clone().map(|step| repertoire.own_share(step)));
            graph.list(repertoire.graph.key(index), steps.map(|step| PackedMove::of(step.mv)))?;
        }
        let mut exits = Vec::new();
        let mut is_known = vec![false; graph.len()];
        graph.link(roots, |graph, here, onward| {
            let moves = &mut onward.moves;
            visit(here, moves)?;
            let mut listed = graph.unlinked(here.index).map(|(at, _)| at);
            if here.position.turn() == repertoire.color() && listed.clone().any(|at| step_shares[at] > 0.0) {
                return Ok(());
            }
            let mut theirs = Vec::new();
            if here.position.turn() != repertoire.color() {
                theirs = opponents.probe_position(here.key, &here.position).checked()?.candidates;
            }
            if let Some(steering) = steering {
                let course = steering.course(&graph.keys(here.index));
                theirs.retain(|known| course.survives(&here.position, known.edge.mv));
            }
            let popular = Vec::from_iter(shares(&theirs, By::Popularity));
            for &played in &popular {
                if moves.contains(&played.mv) {
                    continue;
                }
                let key = here.key.after(&here.position, played.mv);
                if repertoire.has(key) {
                    moves.push(played.mv);
                } else {
                    exits.push(Exit { from: here.index, played, key });
                }
            }
            is_known[here.index] = !popular.is_empty();
            let unknown = if popular.is_empty() { STAYING / moves.len() as f64 } else { 0.0 };
            for share in moves.iter().map(|&mv| unknown + share_of(popular.iter().copied(), mv)) {
                match listed.next() {
                    Some(at) => step_shares[at] = share,
                    None => step_shares.push(share),
                }
            }
            Ok(())
        })?;
        let mut starts = vec![0.0; graph.len()];
        for &root in graph.roots() {
            starts[root] = 1.0;
        }
        let reach = graph.forward(starts, |step| step_shares[step.at]);
        let routes = Routes::likeliest(&graph, |step| reach[step.from] * step_shares[step.at]);
        Ok(Chances { graph, reach, shares: step_shares, exits, is_known, routes })
    }

    /// How many of the owner's first `moves` from the root are in the repertoire, on average. Of several answers the
    /// best known counts, so that no line which is added lowers it.
    pub(super) fn known_moves(&self, owner_moves_first: bool, moves: usize) -> f64 {
        let graph = &self.graph;
        let root = graph.roots()[0];
        let plies = |index: usize| graph.ply(index) - graph.ply(root);
        let mut known = Vec::from_iter((0..graph.len()).map(|index| (plies(index) < 2 * moves).then_some(0.0)));
        graph.backward(&mut known, |index, later| {
            let after = graph.steps_from(index).map(|step| (self.shares[step.at], later[step.to].unwrap_or(0.0)));
            let most = after.clone().map(|(_, known)| known).reduce(f64::max);
            Some(match most {
                None => 0.0,
                Some(most) if plies(index).is_multiple_of(2) == owner_moves_first => 1.0 + most,
                Some(_) if self.is_known[index] => after.map(|(share, known)| share * known).sum(),
                Some(most) => STAYING * most,
            })
        });
        known[root].unwrap_or(0.0)
    }

    /// The share of all games that take a step.
    pub(super) fn flow(&self, step: Step) -> f64 {
        self.reach[step.from] * self.shares[step.at]
    }

    /// The likeliest steps to a position, from the last to the first.
    pub(super) fn way_back(&self, index: usize) -> impl Iterator<Item = Step> {
        self.routes.way_back(&self.graph, index)
    }

    /// The root that the likeliest way to a position starts from.
    pub(super) fn root_of(&self, index: usize) -> usize {
        self.way_back(index).last().map_or(index, |first| first.from)
    }

    /// The likeliest moves to a position.
    pub(super) fn line(&self, index: usize) -> Line {
        self.routes.line(&self.graph, index)
    }
}
