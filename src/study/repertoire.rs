//! A repertoire: any book and a colour, with the positions that its owner can come to.

use std::sync::Arc;

use shakmaty::{Chess, Color, Move, Position};

use crate::book::bridges::{Continuations, walk_with_bridges};
use crate::book::{Book, Draft, Graph, PackedMove, Source, walk_from};
use crate::chess::{Key, KeyMap, Line, alternatives};
use crate::error::{Error, Result};
use crate::play::{Candidate, ProbeOptions, Ranking, Stage, Steering};

/// As for a PGN file. A book on disk may be far larger.
const MAX_POSITIONS: usize = 2_000_000;
/// An opening's repertoire has the positions that this share of its games come to.
const LEAST_REACH: f64 = 0.001;
/// A move of ours with a smaller share is a curiosity, and not one to learn.
const LEAST_SHARE: f64 = 0.01;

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

    /// What the steered book plays for both sides, as far as it is likely and is theory. The user's own lines are
    /// taken as they are.
    pub(crate) fn of_opening(book: &Book, steering: &Steering, branch: &Line, color: Color) -> Result<Repertoire> {
        let options = ProbeOptions { steering: Some(steering), ..ProbeOptions::default() };
        let mut draft = Draft::default();
        for (&key, &mv) in branch.keys().iter().zip(branch.moves()) {
            draft.record_mut(key).edge_mut(PackedMove::of(mv)).weight = Some(1);
        }
        let mut reach = KeyMap::from_iter([(branch.key(), 1.0)]);
        walk_from(vec![branch.clone()], |walk, here| {
            let probe = book.probe(&walk.line(here.index), options).checked()?;
            let reach_here = reach.get(&here.key).copied().unwrap_or(0.0);
            let is_theirs = here.position.turn() != color;
            let is_wanted = !steering.target.is_own() && matches!(probe.stage, Stage::Approaching | Stage::Inside);
            let mut moves = Vec::new();
            for candidate in probe.playable() {
                let flow = reach_here * probe.share(candidate);
                // Our usual moves are right answers, even where the line is not worth going on with.
                let is_usual = reach_here >= LEAST_REACH && probe.share(candidate) >= LEAST_SHARE;
                let is_likely = if is_theirs { flow >= LEAST_REACH } else { is_usual };
                let is_theory = probe.playable().iter().any(|known| !probe.is_thin(known));
                if (is_wanted && is_likely && is_theory) || steering.has_own_move(here.key, candidate.edge.mv) {
                    *reach.entry(here.key.after(&here.position, candidate.edge.mv)).or_default() += flow;
                    draft.record_mut(here.key).edge_mut(PackedMove::of(candidate.edge.mv)).weight =
                        Some(candidate.weight);
                    moves.push(candidate.edge.mv);
                }
            }
            Ok(moves)
        })?;
        Repertoire::new(Arc::new(draft), color)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.graph.steps().is_empty()
    }

    /// Whether some line comes to this position, by whatever move order.
    pub(super) fn has(&self, key: Key) -> bool {
        self.graph.index(key).is_some()
    }

    pub(super) fn check_passes(&self, line: &Line) -> Result<()> {
        if self.has(line.key()) && (line.len() > 0 || self.moves(line.key()).next().is_some()) {
            return Ok(());
        }
        let place = if line.len() == 0 { "the standard start".into() } else { line.movetext() };
        Err(Error::Unmet(format!("no line of the repertoire passes through {place}; check the moves and the colour")))
    }

    /// Refuses an opening that the owner's own moves rule out, along its main line.
    pub(super) fn check_allows(&self, book: &Book, steering: &Steering) -> Result<()> {
        let main_line = book.main_line(&Line::default(), Some(steering));
        for (ply, (position, _)) in
            main_line.steps().enumerate().filter(|(_, (position, _))| position.turn() == self.color)
        {
            let course = steering.course(&main_line.keys()[..=ply]);
            let own = Vec::from_iter(self.moves(main_line.keys()[ply]));
            if !course.is_inside() && !own.is_empty() && !own.iter().any(|&mv| course.survives(&position, mv)) {
                let moves = alternatives(&position, &own);
                return Err(Error::Unmet(format!(
                    "your {moves} rules out that opening; add its move, or use another file"
                )));
            }
        }
        Ok(())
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
