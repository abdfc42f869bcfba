//! What a book is like to play from: its depth, its first moves, and the likeliest of its moves that lose.

use std::ops::Range;

use shakmaty::{ByColor, Color, Move};

use crate::book::{Graph, Node, Reached, Routes, Source};
use crate::chess::{Line, Score};
use crate::error::Result;
use crate::play::{Candidate, Ranking};

const MAX_HOLES: usize = 10;
/// Holes are looked for in this many positions, the likeliest first.
const MAX_EXAMINED: usize = 100_000;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Depth {
    /// The number of the latest move that the book has for a side.
    pub(crate) deepest: usize,
    /// The side's book moves in a game in which both sides play by the book's own figures.
    pub(crate) usual: f64,
}

/// A move that the book's games or weights recommend, and its value condemns.
#[derive(Debug)]
pub(crate) struct LosingLine {
    /// It ends with the move.
    pub(crate) line: Line,
    pub(crate) chance: f64,
    pub(crate) score: Score,
    pub(crate) best: Score,
    pub(crate) is_played: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Description {
    /// Positions of which the book knows something.
    pub(crate) reached: usize,
    pub(crate) depths: ByColor<Depth>,
    /// With their shares.
    pub(crate) first_moves: Vec<(Move, f64)>,
    /// The likeliest first.
    pub(crate) holes: Vec<LosingLine>,
}

/// Gathers a description during a walk.
#[derive(Default)]
pub(super) struct Describer {
    description: Description,
    /// The recommended moves, with their shares before values are applied.
    shares: Vec<(Move, f64)>,
    /// Each position's part of those.
    ranges: Vec<Range<usize>>,
}

impl Describer {
    /// Positions must come in the order of their indices.
    pub(super) fn visit(&mut self, here: &Reached, node: &Node) {
        if !node.is_empty() {
            self.description.reached += 1;
        }
        let candidates = recommended(node);
        if here.index == 0 {
            let playable = Ranking::default().rank(node, |_| None).into_iter().filter(Candidate::is_playable);
            let total: f64 = playable.clone().map(|candidate| candidate.weight as f64).sum();
            self.description.first_moves = playable.map(|known| (known.edge.mv, known.weight as f64 / total)).collect();
        }
        // A position with the engine's moves alone has no popularity.
        let has_popularity = candidates.iter().any(|candidate| candidate.popularity > 0.0);
        let amount =
            |candidate: &Candidate| if has_popularity { candidate.popularity } else { candidate.weight as f64 };
        let total: f64 = candidates.iter().map(amount).sum();
        let start = self.shares.len();
        self.shares.extend(candidates.iter().map(|candidate| (candidate.edge.mv, amount(candidate) / total)));
        self.ranges.push(start..self.shares.len());
    }

    /// `reference` has values for a book that has none.
    pub(super) fn finish(mut self, graph: &Graph, book: &dyn Source, reference: &dyn Source) -> Result<Description> {
        let step_share = |at: usize| self.share(graph, graph.steps()[at].from, graph.steps()[at].mv);
        let reach = graph.reach(graph.one_game(), step_share);
        let routes = Routes::likeliest(graph, |at| reach[graph.steps()[at].from] * step_share(at));
        let mut played: Vec<usize> = (0..graph.len()).filter(|&index| !self.ranges[index].is_empty()).collect();
        for &index in &played {
            let depth = &mut self.description.depths[Color::from_white(graph.ply(index).is_multiple_of(2))];
            depth.deepest = depth.deepest.max(graph.ply(index) / 2 + 1);
            depth.usual += reach[index];
        }

        let likeliest_first = |&one: &usize, &other: &usize| reach[other].total_cmp(&reach[one]).then(one.cmp(&other));
        if played.len() > MAX_EXAMINED {
            played.select_nth_unstable_by(MAX_EXAMINED, likeliest_first);
            played.truncate(MAX_EXAMINED);
        }
        played.sort_unstable_by(likeliest_first);
        let mut holes: Vec<LosingLine> = Vec::new();
        for index in played {
            if !is_listed(&holes, reach[index]) {
                break;
            }
            for LosingMove { mv, score, best, is_played } in losing_moves(&graph.reached(index), book, reference)? {
                let chance = reach[index] * self.share(graph, index, mv);
                if is_listed(&holes, chance) {
                    let hole = LosingLine { line: routes.line(graph, index).with(mv), chance, score, best, is_played };
                    holes.insert(holes.partition_point(|known| known.chance >= chance), hole);
                    holes.truncate(MAX_HOLES);
                }
            }
        }
        Ok(Description { holes, ..self.description })
    }

    /// Where the book recommends no move, all that lead on are equally likely.
    fn share(&self, graph: &Graph, index: usize, mv: Move) -> f64 {
        match &self.shares[self.ranges[index].clone()] {
            [] => 1.0 / graph.steps_from(index).len() as f64,
            shares => shares.iter().find(|(known, _)| *known == mv).map_or(0.0, |&(_, share)| share),
        }
    }
}

fn is_listed(holes: &[LosingLine], chance: f64) -> bool {
    holes.get(MAX_HOLES - 1).is_none_or(|last| last.chance < chance)
}

/// The moves that have a weight and no warning, whatever their values.
fn recommended(node: &Node) -> Vec<Candidate> {
    let mut candidates = Ranking::default().rank(node, |_| None);
    candidates.retain(|candidate| candidate.weight > 0 && !candidate.edge.annotation.is_bad());
    candidates
}

struct LosingMove {
    mv: Move,
    score: Score,
    best: Score,
    is_played: bool,
}

fn losing_moves(here: &Reached, book: &dyn Source, reference: &dyn Source) -> Result<Vec<LosingMove>> {
    let node = book.node(here.key, &here.position)?;
    let known = if node.best_score().is_some() { None } else { reference.node(here.key, &here.position).ok() };
    let valued = known.as_ref().unwrap_or(&node);
    let Some(best) = valued.best_value() else { return Ok(Vec::new()) };
    let mut losing = Vec::new();
    for candidate in recommended(&node).iter().filter(|candidate| candidate.popularity > 0.0) {
        let mv = candidate.edge.mv;
        if let Some(value) = valued.edge(mv).and_then(|edge| edge.value)
            && Ranking::default().judge(Some(value), Some(best)).is_some()
        {
            losing.push(LosingMove { mv, score: value.score, best: best.score, is_played: candidate.is_playable() });
        }
    }
    Ok(losing)
}
