//! How often each position of a repertoire arises, against opponents who play as a book does.

use shakmaty::{Move, Position};

use super::Repertoire;
use crate::book::{Book, Graph, Reached, Routes, Step, walk_from};
use crate::chess::Line;
use crate::error::Result;
use crate::play::{Candidate, ProbeOptions};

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
    shares: Vec<f64>,
    pub(super) exits: Vec<Exit>,
    routes: Routes,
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
        let graph = walk_from(roots, |walk, here| {
            visit(here)?;
            let popular = if here.position.turn() == repertoire.color {
                by_popularity(repertoire.candidates(here.key, &here.position)?.iter().filter(|own| own.is_playable()))
            } else {
                by_popularity(opponents.probe_walk(walk, here, ProbeOptions::default())?.candidates.iter())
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
            shares.extend(
                moves
                    .iter()
                    .map(|mv| popular.iter().find(|(known, _)| known == mv).map_or(unknown, |&(_, share)| share)),
            );
            Ok(moves)
        })?;
        let reach = graph.reach(vec![1.0; graph.roots()], |at| shares[at]);
        let routes = Routes::likeliest(&graph, |at| reach[graph.steps()[at].from] * shares[at]);
        Ok(Chances { graph, reach, shares, exits, routes })
    }

    /// The share of all games that take a step.
    pub(super) fn flow(&self, at: usize) -> f64 {
        self.reach[self.graph.steps()[at].from] * self.shares[at]
    }

    /// The likeliest steps to a position, from the last to the first.
    pub(super) fn way_back(&self, index: usize) -> impl Iterator<Item = &Step> {
        self.routes.way_back(&self.graph, index)
    }

    /// The root that the likeliest way to a position starts from.
    pub(super) fn root_of(&self, index: usize) -> usize {
        self.routes.root_of(&self.graph, index)
    }

    /// The likeliest moves to a position.
    pub(super) fn line(&self, index: usize) -> Line {
        self.routes.line(&self.graph, index)
    }
}

/// Shares by games or by an author's weights. People play what an engine would drop, too.
fn by_popularity<'a>(candidates: impl Iterator<Item = &'a Candidate> + Clone) -> Vec<(Move, f64)> {
    let total: f64 = candidates.clone().map(|candidate| candidate.popularity).sum();
    let played = candidates.filter(|candidate| candidate.popularity > 0.0);
    played.map(|candidate| (candidate.edge.mv, candidate.popularity / total)).collect()
}
