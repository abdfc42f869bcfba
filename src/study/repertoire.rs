//! A repertoire: any book and a colour, with the positions that its owner can come to.

use std::sync::Arc;

use shakmaty::{Chess, Color, Move, Position};

use crate::book::bridges::{Continuations, walk_with_bridges};
use crate::book::{Draft, Graph, PackedMove, Source};
use crate::chess::{Key, Line};
use crate::error::{Error, Result};
use crate::names::Variation;
use crate::play::{Candidate, Ranking};

/// As for a PGN file. A book on disk may be far larger.
const MAX_POSITIONS: usize = 2_000_000;

#[derive(Debug)]
pub(crate) struct Repertoire {
    source: Arc<dyn Source>,
    pub(crate) color: Color,
    /// Our sound moves, the favourite first, and all the opponent's that are listed.
    pub(super) graph: Graph,
    /// The starts of chapters that no line from the standard start leads to.
    pub(crate) detached: Vec<Line>,
}

impl Repertoire {
    pub(crate) fn new(source: Arc<dyn Source>, color: Color) -> Result<Repertoire> {
        let mut graph = reachable(&*source, color, &[])?;
        let detached: Vec<Line> = source
            .starts()
            .iter()
            .filter(|start| graph.index(Key::of(start)).is_none())
            .cloned()
            .map(Line::new)
            .collect();
        if !detached.is_empty() {
            graph = reachable(&*source, color, &detached)?;
        }
        Ok(Repertoire { source, color, graph, detached })
    }

    /// Library lines, in which the move that most of them play is the favourite.
    pub(crate) fn of_lines<'a>(lines: impl Iterator<Item = &'a Variation>, color: Color) -> Result<Repertoire> {
        let mut draft = Draft::default();
        for variation in lines {
            for (&key, &mv) in variation.line.keys().iter().zip(variation.line.moves()) {
                *draft.record_mut(key).edge_mut(PackedMove::of(mv)).rows.get_or_insert(0) += 1;
            }
        }
        Repertoire::new(Arc::new(draft), color)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.graph.steps().is_empty()
    }

    /// Whether some line comes to this position, by whatever move order.
    pub(super) fn has(&self, key: Key) -> bool {
        self.graph.index(key).is_some()
    }

    /// Ours or the opponent's, as the position has it.
    pub(crate) fn moves(&self, key: Key) -> impl Iterator<Item = Move> {
        self.graph.index(key).into_iter().flat_map(|index| self.graph.steps_from(index)).map(|step| step.mv)
    }

    /// Whether a move is there only as a warning.
    pub(super) fn avoids(&self, key: Key, mv: Move) -> bool {
        let Some(here) = self.graph.index(key).map(|index| self.graph.reached(index)) else { return false };
        let listed = self.candidates(key, &here.position).unwrap_or_default();
        listed.iter().any(|candidate| candidate.edge.mv == mv && !candidate.is_playable())
    }

    /// The moves of a position with their weights, marks and comments, those that are avoided included.
    pub(super) fn candidates(&self, key: Key, position: &Chess) -> Result<Vec<Candidate>> {
        candidates(&*self.source, key, position)
    }
}

/// What the owner chose is played, whatever an engine thinks of it.
fn candidates(source: &dyn Source, key: Key, position: &Chess) -> Result<Vec<Candidate>> {
    let ranking = Ranking { max_loss: Ranking::ANY_LOSS, ..Ranking::default() };
    Ok(ranking.rank_source(source, key, position, |_| None)?.candidates)
}

fn reachable(source: &dyn Source, color: Color, detached: &[Line]) -> Result<Graph> {
    walk_with_bridges([&[Line::default()], detached].concat(), source.keys()?, |walk, here| {
        if walk.len() > MAX_POSITIONS {
            return Err(Error::Data(format!(
                "the book is over the limit of {MAX_POSITIONS} positions for a repertoire"
            )));
        }
        let is_theirs = here.position.turn() != color;
        let mut found = candidates(source, here.key, &here.position)?;
        found.retain(|candidate| is_theirs || candidate.is_playable());
        Ok(Continuations { moves: found.iter().map(|candidate| candidate.edge.mv).collect(), is_closed: !is_theirs })
    })
}
