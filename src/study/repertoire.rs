//! A repertoire: any book and a colour, with the positions that its owner can come to.

use std::sync::Arc;

use shakmaty::{Chess, Color, Move, Position};

use crate::book::{Book, Graph, MemoryBook, Onward, PackedMove, Reached, Source, Step};
use crate::chess::{Key, KeyMap, Line, alternatives};
use crate::error::{Error, Result};
use crate::play::{By, Candidate, ProbeOptions, Ranking, Stage, Steering, as_written, share_of, shares};

/// What the owner chose is played, whatever an engine thinks of it.
const RANKING: Ranking = Ranking { max_loss: Ranking::ANY_LOSS, min_share: 0 };
/// As for a PGN file. A book on disk may be far larger.
const MAX_POSITIONS: usize = 2_000_000;
/// An opening's repertoire has the positions that this share of its games come to.
const LEAST_REACH: f64 = 0.001;
/// A move of ours with a smaller share is a curiosity, and not one to learn.
const LEAST_SHARE: f64 = 0.01;

#[derive(Debug)]
pub(crate) struct Repertoire {
    source: Arc<dyn Source>,
    color: Color,
    /// Our sound moves, the favourite first, and all the opponent's that are listed.
    pub(super) graph: Graph,
    /// For each step that is listed, how often the owner plays it.
    own_shares: Vec<f64>,
    detached: Vec<Line>,
}

impl Repertoire {
    pub(crate) fn new(source: Arc<dyn Source>, color: Color) -> Result<Repertoire> {
        let mut graph = Graph::default();
        let mut own_shares = Vec::new();
        let mut is_avoided = Vec::new();
        for found in as_written(&*source)? {
            let (key, record) = found?;
            let candidates = RANKING.rank(&record, |_| None);
            let played = shares(candidates.iter().filter(|known| known.is_playable()), By::Popularity);
            own_shares.extend(candidates.iter().map(|known| share_of(played.clone(), known.edge.mv)));
            is_avoided.extend(candidates.iter().map(|known| !known.is_playable()));
            if graph.list(key, candidates.iter().map(|known| known.edge.mv))? >= MAX_POSITIONS {
                return Err(Error::Data(format!(
                    "the book is over the limit of {MAX_POSITIONS} positions for a repertoire"
                )));
            }
        }
        let visit = |graph: &Graph, here: &Reached, onward: &mut Onward| {
            onward.is_closed = here.position.turn() == color;
            let avoided = graph.unlinked(here.index).filter(|&(at, _)| onward.is_closed && is_avoided[at]);
            for (_, avoided) in avoided {
                onward.moves.retain(|&mv| PackedMove::of(mv) != avoided);
            }
            Ok(())
        };
        graph.link(vec![Line::default()], visit)?;
        graph.bridge(|_| true, visit)?;
        let is_reached = |start: &&Chess| graph.index(Key::of(start)).is_some_and(|index| graph.is_reached(index));
        let detached =
            Vec::from_iter(source.starts().iter().filter(|start| !is_reached(start)).cloned().map(Line::new));
        if !detached.is_empty() {
            graph.link(detached.clone(), visit)?;
            graph.bridge(|_| true, visit)?;
        }
        Ok(Repertoire { source, color, graph, own_shares, detached })
    }

    /// What the steered book plays for both sides, as far as it is likely and is theory. The user's own lines are
    /// taken as they are.
    pub(crate) fn of_opening(book: &Book, steering: &Steering, branch: &Line, color: Color) -> Result<Repertoire> {
        let options = ProbeOptions { steering: Some(steering), ..ProbeOptions::default() };
        let mut chosen = MemoryBook::default();
        let mut choose = |key: Key, mv: Move, weight: u64| {
            let index = chosen.graph.index_or_list(key)?;
            chosen.update(index, |record| record.edge_mut(PackedMove::of(mv)).weight = Some(weight));
            Ok::<(), Error>(())
        };
        branch.keys().iter().zip(branch.moves()).try_for_each(|(&key, &mv)| choose(key, mv, 1))?;
        let mut reach = KeyMap::from_iter([(branch.key(), 1.0)]);
        Graph::explore(vec![branch.clone()], |graph, here, onward| {
            let probe = book.probe(&graph.line(here.index), options).checked()?;
            let reach_here = reach.get(&here.key).copied().unwrap_or(0.0);
            let is_theirs = here.position.turn() != color;
            let is_wanted = !steering.target().is_own() && matches!(probe.stage, Stage::Approaching | Stage::Inside);
            for candidate in probe.playable() {
                let flow = reach_here * probe.share(candidate);
                // Our usual moves are right answers, even where the line is not worth going on with.
                let is_usual = reach_here >= LEAST_REACH && probe.share(candidate) >= LEAST_SHARE;
                let is_likely = if is_theirs { flow >= LEAST_REACH } else { is_usual };
                let is_theory = probe.playable().iter().any(|known| !probe.is_thin(known));
                if (is_wanted && is_likely && is_theory) || steering.has_own_move(here.key, candidate.edge.mv) {
                    *reach.entry(here.key.after(&here.position, candidate.edge.mv)).or_default() += flow;
                    choose(here.key, candidate.edge.mv, candidate.weight)?;
                    onward.moves.push(candidate.edge.mv);
                }
            }
            Ok(())
        })?;
        Repertoire::new(Arc::new(chosen), color)
    }

    /// Lets go of the marks and comments, which take as much memory as the moves.
    pub(crate) fn without_notes(self) -> Repertoire {
        Repertoire { source: Arc::new(MemoryBook::default()), ..self }
    }

    pub(crate) fn color(&self) -> Color {
        self.color
    }

    /// The starts of chapters that no line from the standard start leads to.
    pub(crate) fn detached(&self) -> &[Line] {
        &self.detached
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.graph.steps().next().is_none()
    }

    /// Whether some line comes to this position, by whatever move order.
    pub(super) fn has(&self, key: Key) -> bool {
        self.graph.index(key).is_some_and(|index| self.graph.is_reached(index))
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
        let Some(here) = self.graph.index(key).filter(|_| self.has(key)).map(|index| self.graph.replay(index)) else {
            return false;
        };
        let listed = self.candidates(key, &here.position).unwrap_or_default();
        listed.iter().any(|candidate| candidate.edge.mv == mv && !candidate.is_playable())
    }

    /// The moves of a position with their weights, marks and comments, those that are avoided included.
    pub(super) fn candidates(&self, key: Key, position: &Chess) -> Result<Vec<Candidate>> {
        Ok(RANKING.rank_source(&*self.source, key, position, |_| None)?.candidates)
    }

    pub(super) fn own_share(&self, step: Step) -> f64 {
        self.own_shares.get(step.at).copied().unwrap_or(0.0)
    }
}
