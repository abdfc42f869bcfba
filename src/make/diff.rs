//! Where two books play differently, and how likely each such position is to arise.

use std::collections::BTreeMap;

use super::limits::{check_walk, listed_positions, roots_of};
use crate::book::bridges::{Continuations, walk_with_bridges};
use crate::book::{Book, Graph, PackedMove, Routes};
use crate::chess::{Key, Line};
use crate::error::Result;
use crate::play::{Candidate, ProbeOptions, Ranking};

/// Shares this close are the same but for rounding to another format's weights.
const SAME_SHARE: f64 = 0.0005;

/// The playable moves, the heaviest first.
pub(crate) type Shares = Vec<(PackedMove, f64)>;

#[derive(Debug)]
pub(crate) struct Difference {
    pub(crate) key: Key,
    /// The mean of its chances under each book's own play.
    pub(crate) reach: f64,
    /// The part of play here that goes to other moves, from 0 to 1.
    pub(crate) distance: f64,
    pub(crate) first: Shares,
    pub(crate) second: Shares,
}

#[derive(Debug)]
pub(crate) struct Comparison {
    graph: Graph,
    routes: Routes,
    /// Positions in which both books have a move.
    pub(crate) shared: usize,
    pub(crate) only_first: usize,
    pub(crate) only_second: usize,
    /// The likeliest first.
    pub(crate) differences: Vec<Difference>,
}

impl Comparison {
    /// `None` where no line of either book leads there, so that only the position's key is known.
    pub(crate) fn line(&self, difference: &Difference) -> Option<Line> {
        Some(self.routes.line(&self.graph, self.graph.index(difference.key)?))
    }

    fn add(&mut self, key: Key, reach: f64, [first, second]: [Shares; 2]) {
        match (first.is_empty(), second.is_empty()) {
            (false, false) => self.shared += 1,
            (false, true) => self.only_first += 1,
            (true, false) => self.only_second += 1,
            (true, true) => return,
        }
        if first.len() != second.len()
            || !first
                .iter()
                .all(|&(mv, part)| share(&second, mv) > 0.0 && (share(&second, mv) - part).abs() < SAME_SHARE)
        {
            let common: f64 = first.iter().map(|&(mv, part)| part.min(share(&second, mv))).sum();
            self.differences.push(Difference { key, reach, distance: 1.0 - common, first, second });
        }
    }
}

pub(crate) fn diff(first: &Book, second: &Book) -> Result<Comparison> {
    let mut wanted = listed_positions(first)?;
    wanted.extend(listed_positions(second)?);
    let mut shares: Vec<[Shares; 2]> = Vec::new();
    let graph = walk_with_bridges(roots_of([first, second])?, wanted, |walk, here| {
        check_walk(walk)?;
        let probes = [
            first.probe_walk(walk, here, ProbeOptions::default())?,
            second.probe_walk(walk, here, ProbeOptions::default())?,
        ];
        let mut moves = Vec::new();
        for candidate in probes.iter().flat_map(|probe| &probe.candidates) {
            if !moves.contains(&candidate.edge.mv) {
                moves.push(candidate.edge.mv);
            }
        }
        shares.push(probes.map(|probe| playable(&probe.candidates, PackedMove::of)));
        Ok(Continuations::open(moves))
    })?;
    let reaches = [0, 1].map(|book| graph.reach(graph.one_game(), |at| share_under(&graph, &shares, book, at)));
    let flow_under =
        |book: usize, at: usize| reaches[book][graph.steps()[at].from] * share_under(&graph, &shares, book, at);
    let routes = Routes::likeliest(&graph, |at| flow_under(0, at) + flow_under(1, at));
    let unreached = unreached_shares([first, second], &graph)?;
    let mut comparison =
        Comparison { graph, routes, shared: 0, only_first: 0, only_second: 0, differences: Vec::new() };
    for (index, shares) in shares.into_iter().enumerate() {
        comparison.add(comparison.graph.key(index), (reaches[0][index] + reaches[1][index]) / 2.0, shares);
    }
    for (key, shares) in unreached {
        comparison.add(key, 0.0, shares);
    }
    comparison.differences.sort_by(|one, other| other.reach.total_cmp(&one.reach));
    Ok(comparison)
}

/// Where a book has no move, the game goes on by the other's, or else by any that is known.
fn share_under(graph: &Graph, shares: &[[Shares; 2]], book: usize, at: usize) -> f64 {
    let step = &graph.steps()[at];
    let playing = [book, 1 - book].into_iter().map(|book| &shares[step.from][book]).find(|moves| !moves.is_empty());
    playing.map_or(1.0 / graph.steps_from(step.from).len() as f64, |moves| share(moves, PackedMove::of(step.mv)))
}

/// The positions that no line of either book leads to. A game can still transpose into them.
fn unreached_shares(books: [&Book; 2], graph: &Graph) -> Result<BTreeMap<Key, [Shares; 2]>> {
    let mut unreached = BTreeMap::<Key, [Shares; 2]>::new();
    for (side, book) in books.into_iter().enumerate().filter(|_| graph.unreached > 0) {
        for found in book.books.iter().filter_map(|book| book.source.records()).flatten() {
            let (key, record) = found?;
            if graph.index(key).is_none() {
                unreached.entry(key).or_default()[side] =
                    playable(&Ranking::default().rank(&record, |_| None), |mv| mv);
            }
        }
    }
    Ok(unreached)
}

fn playable<M: Copy>(candidates: &[Candidate<M>], pack: impl Fn(M) -> PackedMove) -> Shares {
    let playable = candidates.iter().filter(|candidate| candidate.is_playable());
    let total: u64 = playable.clone().map(|candidate| candidate.weight).sum();
    playable.map(|candidate| (pack(candidate.edge.mv), candidate.weight as f64 / total as f64)).collect()
}

pub(crate) fn share(shares: &Shares, mv: PackedMove) -> f64 {
    shares.iter().find(|(known, _)| *known == mv).map_or(0.0, |&(_, share)| share)
}
