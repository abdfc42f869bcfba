//! How often each position of a repertoire arises, against opponents who play as a book does.

use shakmaty::{Move, Position};

use super::Repertoire;
use crate::book::{Book, Graph, Reached, Routes, Step, walk_from};
use crate::chess::Line;
use crate::error::Result;
use crate::play::{Candidate, ProbeOptions, Steering};

/// Past the end of their book, this share of opponents is taken to play one of the listed moves.
const STAYING: f64 = 0.5;

/// An opponent's move that leads out of the repertoire.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exit {
    pub(super) from: usize,
    pub(super) mv: Move,
    /// Of the games in that position.
    pub(super) share: f64,
    /// The games behind that, where the opponents' book counts them.
    pub(super) games: Option<u64>,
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
    /// Each root gets one game. With steering, opponents play only what leaves the opening to be had. `visit` sees every
    /// position once.
    pub(super) fn new(
        repertoire: &Repertoire,
        opponents: &Book,
        steering: Option<&Steering>,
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
                let course = steering.map(|steering| steering.course(&walk.keys(here.index)));
                let allows =
                    |known: &&Candidate| course.is_none_or(|course| course.survives(&here.position, known.edge.mv));
                by_popularity(
                    opponents.probe_walk(walk, here, ProbeOptions::default())?.candidates.iter().filter(allows),
                )
            };
            let mut moves: Vec<Move> = repertoire.moves(here.key).collect();
            for &Popular { mv, share, games } in &popular {
                if moves.contains(&mv) {
                    continue;
                } else if repertoire.has(here.key.after(&here.position, mv)) {
                    moves.push(mv);
                } else {
                    exits.push(Exit { from: here.index, mv, share, games });
                }
            }
            let unknown = if popular.is_empty() { STAYING / moves.len() as f64 } else { 0.0 };
            let share_of =
                |&mv: &Move| popular.iter().find(|known| known.mv == mv).map_or(unknown, |known| known.share);
            shares.extend(moves.iter().map(share_of));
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

/// A move with its share of a position's games.
#[derive(Clone, Copy, Debug)]
pub(super) struct Popular {
    pub(super) mv: Move,
    pub(super) share: f64,
    pub(super) games: Option<u64>,
}

/// Shares by games or by an author's weights. People play what an engine would drop, too.
pub(super) fn by_popularity<'a>(candidates: impl Iterator<Item = &'a Candidate> + Clone) -> Vec<Popular> {
    let total: f64 = candidates.clone().map(|candidate| candidate.popularity).sum();
    let played = candidates.filter(|candidate| candidate.popularity > 0.0);
    let popular = played.map(|Candidate { edge, popularity, .. }| Popular {
        mv: edge.mv,
        share: popularity / total,
        games: edge.results.map(|_| edge.games()),
    });
    popular.collect()
}
