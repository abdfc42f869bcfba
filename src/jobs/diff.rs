//! Where two books play differently, and how likely each such position is to arise.

use shakmaty::Move;

use super::limits::{check_walk, listed_positions, roots_of};
use crate::book::{Graph, Routes, Ways, walk_from};
use crate::chess::Line;
use crate::error::Result;
use crate::play::{Book, Probe, Settings};

/// Shares this close are the same but for rounding to another format's weights.
const SAME_SHARE: f64 = 0.0005;

/// The playable moves, the heaviest first.
pub(crate) type Shares = Vec<(Move, f64)>;

#[derive(Debug)]
pub(crate) struct Difference {
    index: usize,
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
    /// Positions of either book that no line leads to, and that were not compared.
    pub(crate) fn unreached(&self) -> usize {
        self.graph.unreached
    }

    pub(crate) fn line(&self, difference: &Difference) -> Line {
        self.routes.line(&self.graph, difference.index)
    }
}

pub(crate) fn diff(first: &Book, second: &Book) -> Result<Comparison> {
    let mut wanted = listed_positions(first)?;
    wanted.extend(listed_positions(second)?);
    let mut shares: Vec<[Shares; 2]> = Vec::new();
    let graph = walk_from(roots_of([first, second])?, wanted, |walk, here| {
        check_walk(walk)?;
        let probes =
            [first.probe_walk(walk, here, Settings::default())?, second.probe_walk(walk, here, Settings::default())?];
        let mut moves = Vec::new();
        for candidate in probes.iter().flat_map(|probe| &probe.candidates) {
            if !moves.contains(&candidate.edge.mv) {
                moves.push(candidate.edge.mv);
            }
        }
        shares.push([playable(&probes[0]), playable(&probes[1])]);
        Ok(Ways { moves, may_bridge: true })
    })?;

    // Where a book has no move, the game goes on by the other's, or else by any that is known.
    let share_under = |book: usize, at: usize| {
        let step = &graph.steps()[at];
        let playing = [book, 1 - book].into_iter().map(|book| &shares[step.from][book]).find(|moves| !moves.is_empty());
        playing.map_or(1.0 / graph.steps_from(step.from).len() as f64, |moves| share(moves, step.mv))
    };
    let reaches = [0, 1].map(|book| graph.reach(graph.one_game(), |at| share_under(book, at)));
    let flow_under = |book: usize, at: usize| reaches[book][graph.steps()[at].from] * share_under(book, at);
    let routes = Routes::likeliest(&graph, |at| flow_under(0, at) + flow_under(1, at));
    let mut comparison =
        Comparison { graph, routes, shared: 0, only_first: 0, only_second: 0, differences: Vec::new() };
    for (index, [first, second]) in shares.into_iter().enumerate() {
        match (first.is_empty(), second.is_empty()) {
            (false, false) => comparison.shared += 1,
            (false, true) => comparison.only_first += 1,
            (true, false) => comparison.only_second += 1,
            (true, true) => continue,
        }
        let is_kept =
            |&(mv, part): &(Move, f64)| share(&second, mv) > 0.0 && (share(&second, mv) - part).abs() < SAME_SHARE;
        if first.len() != second.len() || !first.iter().all(is_kept) {
            let common: f64 = first.iter().map(|&(mv, part)| part.min(share(&second, mv))).sum();
            let reach = (reaches[0][index] + reaches[1][index]) / 2.0;
            comparison.differences.push(Difference { index, reach, distance: 1.0 - common, first, second });
        }
    }
    comparison.differences.sort_by(|one, other| other.reach.total_cmp(&one.reach));
    Ok(comparison)
}

fn playable(probe: &Probe) -> Shares {
    probe.playable().iter().map(|candidate| (candidate.edge.mv, probe.share(candidate))).collect()
}

pub(crate) fn share(shares: &Shares, mv: Move) -> f64 {
    shares.iter().find(|(known, _)| *known == mv).map_or(0.0, |&(_, share)| share)
}
