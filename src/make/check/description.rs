//! What a book is like to play from: its depth, its first moves, and the likeliest of its moves that lose.

use shakmaty::{ByColor, Chess, Color, Move};

use crate::book::{Edit, Graph, Node, Reached, Record, Routes, Source};
use crate::chess::{Key, Line, Score};
use crate::error::Result;
use crate::play::{By, Candidate, Ranking, Share, share_of, shares};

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
    pub(crate) first_moves: Vec<Share<Move>>,
    /// The likeliest first.
    pub(crate) holes: Vec<LosingLine>,
}

#[derive(Default)]
pub(super) struct Describer {
    pub(super) graph: Graph,
    /// For each step, before values are applied.
    shares: Vec<f64>,
    /// For each position that is listed, whether the book recommends a move.
    is_played: Vec<bool>,
}

impl Describer {
    pub(super) fn list(&mut self, key: Key, record: &Record) -> Result<()> {
        let candidates = recommended(record);
        // A position with the engine's moves alone has no popularity.
        let by = if candidates.iter().any(|known| known.popularity > 0.0) { By::Popularity } else { By::Weight };
        let moves = record.edges.iter().filter(|edge| edge.edit != Some(Edit::Removed)).map(|edge| edge.mv);
        let played = shares(&candidates, by);
        self.shares.extend(moves.clone().map(|mv| share_of(played.clone(), mv)));
        self.is_played.push(!candidates.is_empty());
        self.graph.list(key, moves).map(drop)
    }

    /// For a graph that is linked. `reference` has values for a book that has none.
    pub(super) fn finish(mut self, book: &dyn Source, reference: &dyn Source) -> Result<Description> {
        let graph = &self.graph;
        graph.share_out(&mut self.shares);
        let reach = graph.forward(graph.one_game(), |step| self.shares[step.at]);
        let routes = Routes::likeliest(graph, |step| reach[step.from] * self.shares[step.at]);
        let first_moves = Ranking::default().rank(&book.node(Key::START, &Chess::default())?, |_| None);
        let mut description =
            Description { first_moves: shares(&first_moves, By::Weight).collect(), ..Description::default() };
        let mut played = Vec::new();
        for index in (0..self.is_played.len()).filter(|&index| graph.is_reached(index)) {
            description.reached += 1;
            if self.is_played[index] {
                let depth = &mut description.depths[Color::from_white(graph.ply(index).is_multiple_of(2))];
                depth.deepest = depth.deepest.max(graph.ply(index) / 2 + 1);
                depth.usual += reach[index];
                played.push(Likely { reach: reach[index] as f32, ply: graph.ply(index) as u32, index: index as u32 });
            }
        }

        let likeliest_first = |one: &Likely, other: &Likely| {
            other.reach.total_cmp(&one.reach).then((one.ply, one.index).cmp(&(other.ply, other.index)))
        };
        if played.len() > MAX_EXAMINED {
            played.select_nth_unstable_by(MAX_EXAMINED, likeliest_first);
            played.truncate(MAX_EXAMINED);
        }
        played.sort_unstable_by(likeliest_first);
        let mut holes: Vec<LosingLine> = Vec::new();
        for index in played.into_iter().map(|likely| likely.index as usize) {
            if !is_listed(&holes, reach[index]) {
                break;
            }
            for LosingMove { mv, score, best, is_played } in losing_moves(&graph.replay(index), book, reference)? {
                let step = graph.steps_from(index).find(|step| step.mv == mv);
                let chance = step.map_or(0.0, |step| reach[index] * self.shares[step.at]);
                if is_listed(&holes, chance) {
                    let hole = LosingLine { line: routes.line(graph, index).with(mv), chance, score, best, is_played };
                    holes.insert(holes.partition_point(|known| known.chance >= chance), hole);
                    holes.truncate(MAX_HOLES);
                }
            }
        }
        Ok(Description { holes, ..description })
    }
}

struct Likely {
    reach: f32,
    ply: u32,
    index: u32,
}

fn is_listed(holes: &[LosingLine], chance: f64) -> bool {
    holes.get(MAX_HOLES - 1).is_none_or(|last| last.chance < chance)
}

/// The moves that have a weight and no warning, whatever their values.
fn recommended<M: Copy + PartialEq>(node: &Node<M>) -> Vec<Candidate<M>> {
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
