//! What a book is like to play from: its depth, its first moves, and the likeliest of its moves that lose.

use shakmaty::{ByColor, Color, Move};

use crate::book::{Graph, Reached, Source};
use crate::chess::{Line, Node, Score};
use crate::play::{Candidate, Policy};

const MAX_HOLES: usize = 10;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Depth {
    /// The number of the latest move that the book has for a side.
    pub(crate) deepest: usize,
    /// The side's book moves in a game in which both sides play by the book's own figures.
    pub(crate) usual: f64,
}

/// A move that the book's games or weights recommend, and its value condemns.
#[derive(Debug)]
pub(crate) struct Hole {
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
    pub(crate) holes: Vec<Hole>,
}

struct Suspect {
    index: usize,
    mv: Move,
    score: Score,
    best: Score,
    is_played: bool,
}

/// Gathers a description during a walk.
pub(super) struct Describer<'a> {
    /// Has values for a book that has none.
    reference: &'a dyn Source,
    description: Description,
    /// For each position, its moves' shares before any value is heeded. Empty where none is recommended.
    shares: Vec<Vec<(Move, f64)>>,
    suspects: Vec<Suspect>,
}

impl<'a> Describer<'a> {
    pub(super) fn new(reference: &'a dyn Source) -> Describer<'a> {
        Describer { reference, description: Description::default(), shares: Vec::new(), suspects: Vec::new() }
    }

    /// Positions must come in the order of their indices.
    pub(super) fn visit(&mut self, here: &Reached, node: &Node) {
        if !node.is_empty() {
            self.description.reached += 1;
        }
        let mut candidates = Policy::default().rank(node, |_| None);
        if here.index == 0 {
            let playable = || candidates.iter().filter(|candidate| candidate.is_playable());
            let total: f64 = playable().map(|candidate| candidate.weight as f64).sum();
            self.description.first_moves =
                playable().map(|known| (known.edge.mv, known.weight as f64 / total)).collect();
        }
        candidates.retain(|candidate| candidate.weight > 0 && !candidate.edge.annotation.is_bad());
        // A position with the engine's moves alone has no popularity to go by.
        let has_popularity = candidates.iter().any(|candidate| candidate.popularity > 0.0);
        let amount =
            |candidate: &Candidate| if has_popularity { candidate.popularity } else { candidate.weight as f64 };
        let total: f64 = candidates.iter().map(amount).sum();
        self.shares.push(candidates.iter().map(|candidate| (candidate.edge.mv, amount(candidate) / total)).collect());
        if !candidates.is_empty() {
            self.find_suspects(here, node, &candidates);
        }
    }

    fn find_suspects(&mut self, here: &Reached, node: &Node, candidates: &[Candidate]) {
        let known = if node.best_score().is_some() { None } else { self.reference.node(here.key, &here.position).ok() };
        let valued = known.as_ref().unwrap_or(node);
        let Some(best) = valued.best_score() else { return };
        for candidate in candidates.iter().filter(|candidate| candidate.popularity > 0.0) {
            let mv = candidate.edge.mv;
            let score = valued.edge(mv).and_then(|edge| edge.score());
            if let Some(score) = score.filter(|&score| Policy::default().judge(Some(score), Some(best)).is_some()) {
                self.suspects.push(Suspect { index: here.index, mv, score, best, is_played: candidate.is_playable() });
            }
        }
    }

    pub(super) fn finish(mut self, graph: &Graph) -> Description {
        let share = |index: usize, mv: Move| match &self.shares[index][..] {
            [] => 1.0 / graph.steps_from(index).len() as f64,
            shares => shares.iter().find(|(known, _)| *known == mv).map_or(0.0, |&(_, share)| share),
        };
        let reach = graph.reach(graph.one_game(), |at| share(graph.steps()[at].from, graph.steps()[at].mv));
        for index in (0..graph.len()).filter(|&index| !self.shares[index].is_empty()) {
            let depth = &mut self.description.depths[Color::from_white(graph.ply(index).is_multiple_of(2))];
            depth.deepest = depth.deepest.max(graph.ply(index) / 2 + 1);
            depth.usual += reach[index];
        }
        let chance = |suspect: &Suspect| reach[suspect.index] * share(suspect.index, suspect.mv);
        self.suspects.sort_by(|one, other| chance(other).total_cmp(&chance(one)));
        for suspect in self.suspects.iter().take(MAX_HOLES) {
            let Suspect { index, mv, score, best, is_played } = *suspect;
            self.description.holes.push(Hole {
                line: graph.line(index).with(mv),
                chance: chance(suspect),
                score,
                best,
                is_played,
            });
        }
        self.description
    }
}
