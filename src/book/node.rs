//! What is known of a position and of each move in it. These are facts; `play` makes the choices.
//!
//! The types are generic over the move, since a file is read and merged without its positions, and
//! only a position can make a stored move a legal one.

use std::borrow::Cow;
use std::sync::Arc;

use shakmaty::Move;

use super::precision::disagreement;
use crate::chess::{Annotation, Label, Results, Score};

/// So recent games lead wherever there are some, and old ones still rank the lines that have none.
const OLD_GAMES_TO_A_RECENT: f64 = 20.0;

/// One search of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Evaluation<M = Move> {
    /// From the mover's side.
    pub(crate) score: Score,
    pub(crate) best: Option<M>,
    /// As many as the engine searched.
    pub(crate) nodes: u64,
    pub(crate) engine: Engine,
}

/// Who made a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Engine {
    pub(crate) name: Arc<str>,
    /// The nodes that it was asked for, where it stopped short of them.
    pub(crate) asked: Option<u64>,
    /// Its searches were taken from a file, and their sizes count as Stockfish's nodes.
    pub(crate) is_imported: bool,
}

impl Engine {
    /// Whether their nodes mean the same, as those of two versions roughly do. One node of Lc0 is worth a thousand
    /// of Stockfish. Imported searches compare with any, so that a deeper one can always replace them.
    pub(crate) fn is_comparable(&self, other: &Engine) -> bool {
        self.is_imported || other.is_imported || self.family().eq_ignore_ascii_case(other.family())
    }

    fn family(&self) -> &str {
        self.name.split(' ').next().unwrap_or_default()
    }
}

impl From<&str> for Engine {
    fn from(name: &str) -> Engine {
        Engine { name: name.into(), asked: None, is_imported: false }
    }
}

/// The book's best knowledge of a move: evaluations backed up from the positions below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Value {
    /// From the mover's side.
    pub(crate) score: Score,
    /// The size of the nearest search behind it, which gives the error.
    pub(crate) nodes: u64,
}

/// What was done to a move by hand, which no value and no job undoes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    /// Its weight is exactly the one given. `merge` also fixes weights so, where values must not change them.
    Weighted,
    /// It is kept only so that it does not come back.
    Removed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Edge<M = Move> {
    pub(crate) mv: M,
    /// The library rows that play it.
    pub(crate) rows: Option<u32>,
    /// `None` has not been counted, which is not the same as never played.
    pub(crate) results: Option<Results>,
    /// Games without a result, where a book counts those apart.
    pub(crate) unfinished: u32,
    /// How many of all those games are old ones.
    pub(crate) old_games: u64,
    /// As the book's author gave it.
    pub(crate) weight: Option<u64>,
    /// What other programs have noted in a Polyglot book; 0 is nothing.
    pub(crate) learn: u32,
    pub(crate) edit: Option<Edit>,
    pub(crate) annotation: Annotation,
    pub(crate) value: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Name {
    pub(crate) label: Label,
    /// The position has no name of its own, and this is the last one on the way to it.
    pub(crate) is_inherited: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Node<M = Move> {
    pub(crate) edges: Vec<Edge<M>>,
    /// The deepest search of all the moves.
    pub(crate) evaluation: Option<Evaluation<M>>,
    /// Searches that found other moves, one for each.
    pub(crate) alternatives: Vec<Evaluation<M>>,
    /// Few positions have one, and a node of up to 128 bytes is much quicker to move.
    pub(crate) name: Option<Box<Name>>,
}

/// A move that a search chose, and what is believed of its score.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Finding<M> {
    pub(crate) mv: M,
    pub(crate) value: Value,
}

impl<M> Default for Node<M> {
    fn default() -> Node<M> {
        Node { edges: Vec::new(), evaluation: None, alternatives: Vec::new(), name: None }
    }
}

impl<M> Evaluation<M> {
    pub(crate) fn value(&self) -> Value {
        Value { score: self.score, nodes: self.nodes }
    }

    /// To ask the same engine for no more nodes than these would add nothing.
    pub(crate) fn budget(&self) -> u64 {
        self.engine.asked.unwrap_or(self.nodes)
    }

    /// Whether the engine stopped at under half its nodes, as one does that ignores them. A mate is a reason to stop.
    pub(crate) fn fell_short(&self) -> bool {
        self.nodes < self.budget() / 2 && self.score.mate().is_none()
    }

    fn is_deeper_than(&self, other: &Evaluation<M>) -> bool {
        let has_more_nodes = (self.nodes, self.budget()) > (other.nodes, other.budget());
        (has_more_nodes && self.engine.is_comparable(&other.engine)) || self.discredits(other)
    }

    /// Whatever two engines' nodes mean, a whole search by one is better than a broken-off one by the other.
    fn discredits(&self, other: &Evaluation<M>) -> bool {
        other.fell_short() && !self.fell_short() && !self.engine.is_comparable(&other.engine)
    }
}

impl<M> Edge<M> {
    pub(crate) fn new(mv: M) -> Edge<M> {
        Edge {
            mv,
            rows: None,
            results: None,
            unfinished: 0,
            old_games: 0,
            weight: None,
            learn: 0,
            edit: None,
            annotation: Annotation::default(),
            value: None,
        }
    }

    pub(crate) fn games(&self) -> u64 {
        self.results.map_or(0, Results::games) + u64::from(self.unfinished)
    }

    /// The games, with each old one counted as a fraction of a recent one.
    pub(crate) fn current_games(&self) -> f64 {
        self.games().saturating_sub(self.old_games) as f64 + self.old_games as f64 / OLD_GAMES_TO_A_RECENT
    }

    pub(crate) fn score(&self) -> Option<Score> {
        self.value.map(|value| value.score)
    }

    /// Adds another book's comment on the move, unless it is there already.
    pub(crate) fn take_comment(&mut self, other: &Edge<M>) {
        let own = self.annotation.comment.as_deref().unwrap_or_default();
        if let Some(comment) = other.annotation.comment.as_deref().filter(|comment| !own.contains(comment)) {
            self.annotation.add_comment(comment);
        }
    }

    /// Whether people played or chose the move, so that it is more than an engine's suggestion.
    pub(crate) fn is_human(&self) -> bool {
        self.games() > 0 || self.rows.is_some() || self.weight.is_some() || self.annotation.mark.is_some()
    }
}

impl<M: Copy + PartialEq> Node<M> {
    pub(crate) fn is_empty(&self) -> bool {
        self.edges.is_empty() && self.evaluation.is_none() && self.alternatives.is_empty() && self.name.is_none()
    }

    pub(crate) fn edge(&self, mv: M) -> Option<&Edge<M>> {
        self.edges.iter().find(|edge| edge.mv == mv)
    }

    /// The move's edge, which is added if it is new.
    pub(crate) fn edge_mut(&mut self, mv: M) -> &mut Edge<M> {
        let at = self.edges.iter().position(|edge| edge.mv == mv).unwrap_or(self.edges.len());
        if at == self.edges.len() {
            // Most positions have one move, and a book has millions of them.
            self.edges.reserve_exact(1);
            self.edges.push(Edge::new(mv));
        }
        &mut self.edges[at]
    }

    pub(crate) fn searches(&self) -> impl Iterator<Item = &Evaluation<M>> {
        self.evaluation.iter().chain(&self.alternatives)
    }

    /// The search that chose this move.
    pub(crate) fn search_for(&self, mv: M) -> Option<&Evaluation<M>> {
        self.searches().find(|search| search.best == Some(mv))
    }

    /// A search of all the moves has seen the move of any other that is no deeper, so its score is the most that the move
    /// is worth.
    pub(super) fn bounded(&self, search: &Evaluation<M>) -> Value {
        let bound = self.evaluation.as_ref().filter(|first| {
            first.score.value() < search.score.value()
                && first.engine.is_comparable(&search.engine)
                && !search.is_deeper_than(first)
        });
        Value { score: bound.map_or(search.score, |first| first.score), nodes: search.nodes }
    }

    /// A claim that is above its bound by more than their error is not believed at all.
    fn findings(&self) -> impl Iterator<Item = Finding<M>> {
        self.searches().filter_map(|search| {
            let value = self.bounded(search);
            let is_false = value.score != search.score
                && disagreement(value.score, search.score) > value.error_against(self.evaluation.as_ref()?.value());
            Some(Finding { mv: search.best.filter(|_| !is_false)?, value })
        })
    }

    /// A move's backed-up value, or else that of the search that chose it.
    pub(crate) fn value(&self, mv: M) -> Option<Value> {
        let found = || self.findings().find(|finding| finding.mv == mv).map(|finding| finding.value);
        self.edge(mv).and_then(|edge| edge.value).or_else(found)
    }

    /// The engine's best move among those that the book does not list.
    pub(crate) fn best_outside(&self) -> Option<Finding<M>> {
        self.findings().filter(|finding| self.edge(finding.mv).is_none()).max_by_key(|finding| finding.value.rank())
    }

    /// The best of the moves that have a value, inside the book or outside it.
    fn best_known(&self) -> Option<Value> {
        let is_superseded = |mv: M| self.edge(mv).is_some_and(|edge| edge.value.is_some());
        let searched = self.findings().filter(|finding| !is_superseded(finding.mv)).map(|finding| finding.value);
        self.edges.iter().filter_map(|edge| edge.value).chain(searched).max_by_key(|value| value.rank())
    }

    /// The most that a move is worth which no search has chosen: as much as the worst that one did.
    pub(crate) fn bound_of_rest(&self) -> Option<Value> {
        self.evaluation.as_ref()?;
        self.searches().map(Evaluation::value).min_by_key(|value| value.score.value())
    }

    /// What the position is worth, given its best known move. Where the moves that its searches chose are refuted, that
    /// says nothing of the others, so the searches' score stands until those have been searched.
    pub(super) fn with_rest(&self, best: Value) -> Value {
        self.bound_of_rest().filter(|&rest| best.refutes(rest)).unwrap_or(best)
    }

    /// Whether its value waits for a search of the other moves.
    pub(crate) fn is_unsettled(&self) -> bool {
        self.best_known().is_some_and(|best| self.with_rest(best) != best)
    }

    /// The best that the mover is taken to have.
    pub(crate) fn best_value(&self) -> Option<Value> {
        self.best_known().map(|best| self.with_rest(best))
    }

    pub(crate) fn best_score(&self) -> Option<Score> {
        self.best_value().map(|value| value.score)
    }

    /// What the position is worth to the mover, also where its search names no move.
    pub(crate) fn worth(&self) -> Option<Value> {
        let without_move = self.evaluation.iter().filter(|search| search.best.is_none()).map(Evaluation::value);
        without_move.chain(self.best_value()).max_by_key(|value| value.score.value())
    }

    /// The node as if the moves that were removed by hand had never been known.
    pub(crate) fn without_removed(&self) -> Cow<'_, Node<M>> {
        let is_removed = |mv: M| self.edge(mv).is_some_and(|edge| edge.edit == Some(Edit::Removed));
        if self.edges.iter().all(|edge| edge.edit != Some(Edit::Removed)) {
            return Cow::Borrowed(self);
        }
        let mut rest = self.clone();
        rest.edges.retain(|edge| !is_removed(edge.mv));
        rest.forget_searches(|search| search.best.is_some_and(is_removed));
        Cow::Owned(rest)
    }

    /// Whether its weights were set by hand.
    pub(crate) fn is_weighted_by_hand(&self) -> bool {
        self.edges.iter().any(|edge| edge.edit == Some(Edit::Weighted))
    }

    /// Whether it has this search, or one that has taken its place.
    pub(crate) fn holds(&self, search: &Evaluation<M>) -> bool {
        self.searches().any(|own| {
            let is_as_deep = own.engine.is_comparable(&search.engine) && own.nodes >= search.nodes;
            own.discredits(search) || (is_as_deep && (own.best == search.best || search.best.is_none()))
        })
    }

    /// Takes another node's searches, as far as they add to its own.
    pub(crate) fn take_searches(&mut self, other: &mut Node<M>) {
        if let Some(evaluation) = other.evaluation.take() {
            self.evaluate(evaluation);
        }
        for alternative in std::mem::take(&mut other.alternatives) {
            self.add_alternative(alternative);
        }
    }

    /// Drops the unwanted searches, and tells whether there were any.
    pub(crate) fn forget_searches(&mut self, is_unwanted: impl Fn(&Evaluation<M>) -> bool) -> bool {
        let has_some = self.searches().any(&is_unwanted);
        self.evaluation.take_if(|search| is_unwanted(search));
        self.alternatives.retain(|search| !is_unwanted(search));
        has_some
    }

    /// Takes a search of all the moves, if it is the first or is known to be deeper. The other's move stays known.
    pub(crate) fn evaluate(&mut self, search: Evaluation<M>) {
        let displaced = match &self.evaluation {
            Some(known) if !search.is_deeper_than(known) => Some(search),
            _ => self.evaluation.replace(search),
        };
        if let Some(kept) = &self.evaluation {
            self.alternatives.retain(|alternative| alternative.best != kept.best && !kept.discredits(alternative));
        }
        if let Some(displaced) = displaced {
            self.add_alternative(displaced);
        }
    }

    /// Takes a search of some of the moves, unless one that may be as deep chose the same move.
    pub(crate) fn add_alternative(&mut self, search: Evaluation<M>) {
        if self.evaluation.as_ref().is_some_and(|known| known.best == search.best || known.discredits(&search))
            || search.best.is_none()
        {
            return;
        }
        match self.alternatives.iter_mut().find(|known| known.best == search.best) {
            Some(known) if !search.is_deeper_than(known) => {}
            Some(known) => *known = search,
            None => self.alternatives.push(search),
        }
    }

    /// The same facts with moves of another type. A move that does not convert is left out.
    pub(crate) fn convert<N>(self, convert: impl Fn(M) -> Option<N>) -> Node<N> {
        let mut edges = Vec::with_capacity(self.edges.len());
        edges.extend(self.edges.into_iter().filter_map(|edge| convert_edge(&convert, edge)));
        Node {
            edges,
            evaluation: self.evaluation.map(|search| convert_search(&convert, search)),
            alternatives: self.alternatives.into_iter().map(|search| convert_search(&convert, search)).collect(),
            name: self.name,
        }
    }
}

fn convert_search<M, N>(convert: &impl Fn(M) -> Option<N>, search: Evaluation<M>) -> Evaluation<N> {
    let Evaluation { score, best, nodes, engine } = search;
    Evaluation { score, best: best.and_then(convert), nodes, engine }
}

fn convert_edge<M, N>(convert: &impl Fn(M) -> Option<N>, edge: Edge<M>) -> Option<Edge<N>> {
    let Edge { mv, rows, results, unfinished, old_games, weight, learn, edit, annotation, value } = edge;
    Some(Edge { mv: convert(mv)?, rows, results, unfinished, old_games, weight, learn, edit, annotation, value })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::seeded;

    proptest! {
        #![proptest_config(seeded(300))]
        #[test]
        fn the_deepest_search_stays_and_no_move_is_forgotten(searches in prop::collection::vec((0u8..4, 1u64..5), 1..9)) {
            let mut node = Node::default();
            for &(mv, nodes) in &searches {
                node.evaluate(Evaluation { score: Score::Centipawns(0), best: Some(mv), nodes, engine: "".into() });
            }
            let deepest = searches.iter().map(|&(_, nodes)| nodes).max();
            prop_assert_eq!(node.evaluation.as_ref().map(|evaluation| evaluation.nodes), deepest);
            for &(mv, nodes) in &searches {
                prop_assert!(node.search_for(mv).unwrap().nodes >= nodes);
                prop_assert_eq!(node.searches().filter(|search| search.best == Some(mv)).count(), 1);
            }
        }
    }
}
