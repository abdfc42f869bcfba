//! The user's own lines rank after the moves that people play, and before those that only an engine has chosen.

use shakmaty::{Chess, Move, Position};

use super::ranking::sort;
use super::{Candidate, Dropped, Origin, Ranking};
use crate::book::{Edge, MemoryBook, Node, PackedMove, Record, Records, Source, packed};
use crate::chess::Key;
use crate::error::Result;

/// A position's facts, and the candidates that they give.
#[derive(Debug, Default)]
pub(crate) struct RankedNode {
    pub(crate) node: Node,
    pub(crate) candidates: Vec<Candidate>,
}

impl Ranking {
    /// As [`Ranking::rank`], for a source that may have a layer of the user's lines.
    pub(crate) fn rank_source(
        &self,
        source: &dyn Source,
        key: Key,
        position: &Chess,
        barred: impl Fn(Move) -> Option<Dropped>,
    ) -> Result<RankedNode> {
        let node = source.node(key, position)?;
        let rank = |node: &Node| match &source.own_moves(key, position)[..] {
            [] => self.rank(node, &barred),
            own => self.rank_with_own(node, own, &barred),
        };
        let mut candidates = rank(&node);
        // A refuted move is banned in favour of those that are not searched yet, and a forced one has none beside it.
        if candidates.first().is_some_and(Candidate::loses) && node.edges.len() == position.legal_moves().len() {
            candidates = rank(&Node { edges: node.edges.clone(), ..Node::default() });
        }
        Ok(RankedNode { node, candidates })
    }

    /// The user's moves are weighed by their rows, whatever their values, and do not change the other weights.
    pub(super) fn rank_with_own<M: Copy + PartialEq>(
        &self,
        node: &Node<M>,
        own: &[M],
        barred: impl Fn(M) -> Option<Dropped>,
    ) -> Vec<Candidate<M>> {
        let mut base = node.clone();
        for edge in base.edges.iter_mut().filter(|edge| own.contains(&edge.mv)) {
            *edge = Edge { value: edge.value, edit: edge.edit, ..Edge::new(edge.mv) };
        }
        let mut candidates = self.rank(&base, &barred);
        for candidate in candidates.iter_mut().filter(|candidate| own.contains(&candidate.edge.mv)) {
            if let Some(edge) = node.edge(candidate.edge.mv) {
                *candidate =
                    Candidate::fixed(edge.clone(), Origin::Own, edge.rows.unwrap_or(1).into(), barred(edge.mv));
            }
        }
        let playable = Vec::from_iter(candidates.iter().filter(|known| known.is_playable()).map(|known| known.origin));
        if playable.iter().any(|origin| !matches!(origin, Origin::Own | Origin::Engine)) {
            drop_all(&mut candidates, Origin::Own, Dropped::OwnLine);
        } else if playable.contains(&Origin::Own) {
            drop_all(&mut candidates, Origin::Engine, Dropped::Outside);
        }
        sort(&mut candidates);
        candidates
    }
}

fn drop_all<M>(candidates: &mut [Candidate<M>], origin: Origin, reason: Dropped) {
    for candidate in candidates.iter_mut().filter(|known| known.origin == origin && known.is_playable()) {
        candidate.dropped = Some(reason);
    }
}

/// Every position of a source, as it is to be written to a file.
pub(crate) fn as_written(source: &dyn Source) -> Result<Records<'_>> {
    source.records().map_or_else(|| Ok(MemoryBook::explore(&WithOwnWeights(source), usize::MAX)?.into_records()), Ok)
}

/// A file has no layers, so the moves that give way get weight 0.
#[derive(Debug)]
struct WithOwnWeights<'a>(&'a dyn Source);

impl Source for WithOwnWeights<'_> {
    fn record(&self, key: Key, position: &Chess) -> Result<Record> {
        if self.0.own_moves(key, position).is_empty() {
            return self.0.record(key, position);
        }
        let RankedNode { mut node, candidates } = Ranking::default().rank_source(self.0, key, position, |_| None)?;
        for edge in &mut node.edges {
            let dropped = candidates.iter().find(|known| known.edge.mv == edge.mv).and_then(|known| known.dropped);
            if matches!(dropped, Some(Dropped::OwnLine | Dropped::Outside)) {
                edge.weight = Some(0);
            }
        }
        Ok(packed(node))
    }

    fn expect_walk(&self) -> Result<()> {
        self.0.expect_walk()
    }

    fn expect_look_ups(&self, keys: &[Key]) {
        self.0.expect_look_ups(keys);
    }

    fn answered_moves(&self, key: Key) -> Vec<PackedMove> {
        self.0.answered_moves(key)
    }
}
