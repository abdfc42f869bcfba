//! The one walk: each position once, by its shortest way, with transpositions and repetitions joined up.

use std::hint::black_box;

use shakmaty::{Chess, Move, Position};

use super::{Ending, Graph, LANDMARK_PLIES, StepMove};
use crate::book::{PackedMove, starts};
use crate::chess::{Key, Line, has_move};
use crate::error::Result;

/// So many positions are followed together, since their reads from memory then overlap.
pub(crate) const BATCH: usize = 64;

/// A position, the first time that the walk comes to it.
#[derive(Clone, Debug)]
pub(crate) struct Reached {
    pub(crate) index: usize,
    pub(crate) key: Key,
    pub(crate) position: Chess,
}

/// Where the walk goes from a position.
#[derive(Debug, Default)]
pub(crate) struct Onward {
    /// At first, the legal ones among those that were listed.
    pub(crate) moves: Vec<Move>,
    /// No other move would be played here, so no bridge starts here.
    pub(crate) is_closed: bool,
}

/// Is shown each position that the walk comes to, and may change where it goes on.
pub(crate) trait Visit: FnMut(&Graph, &Reached, &mut Onward) -> Result<()> {}

impl<F: FnMut(&Graph, &Reached, &mut Onward) -> Result<()>> Visit for F {}

/// Follows the listed moves.
pub(crate) fn as_listed(_: &Graph, _: &Reached, _: &mut Onward) -> Result<()> {
    Ok(())
}

impl Graph {
    /// A graph of the moves that `visit` gives. Its positions are numbered as they are visited, and so are its steps.
    pub(crate) fn explore(roots: Vec<Line>, visit: impl Visit) -> Result<Graph> {
        let mut graph = Graph::default();
        graph.link(roots, visit)?;
        Ok(graph)
    }

    /// The standard start, and those of Chess960 that are listed.
    pub(crate) fn starts(&self) -> Vec<Line> {
        starts(|start| self.index(start.key()).is_some())
    }

    /// Walks from the ends of some lines. Of those that end in one position, the first counts.
    pub(crate) fn link(&mut self, roots: Vec<Line>, visit: impl Visit) -> Result<()> {
        let starts = roots.into_iter().filter_map(|root| self.add_root(root).transpose()).collect::<Result<_>>()?;
        self.spread(starts, visit)
    }

    /// Returns the position if it is new to the walk.
    pub(crate) fn add_root(&mut self, root: Line) -> Result<Option<Reached>> {
        let index = self.index_or_list(root.key())?;
        if self.is_reached(index) {
            return Ok(None);
        }
        let here = Reached { index, key: root.key(), position: root.position().clone() };
        self.positions[index].ply = root.len() as u32;
        self.reached.push(index as u32);
        self.landmarks.insert(here.key, here.position.clone());
        self.roots.push(index);
        self.root_lines.push(root);
        self.sorted.take();
        Ok(Some(here))
    }

    /// Plays a legal move in a position that is reached, and walks on from there.
    pub(crate) fn extend(&mut self, from: &Reached, mv: Move, visit: impl Visit) -> Result<()> {
        if self.steps_from(from.index).any(|step| step.mv == mv) {
            return Ok(());
        }
        let (_, next) = self.follow(from, mv)?;
        self.spread(Vec::from_iter(next), visit)
    }

    /// Plays one legal move, for a walk in an order of the caller's. Returns the number of the position after it, and
    /// that position if it is new to the walk.
    pub(crate) fn follow(&mut self, from: &Reached, mv: Move) -> Result<(usize, Option<Reached>)> {
        self.sorted.take();
        let mut next = from.clone();
        let at = self.play(&mut next, mv);
        let is_new = self.arrive(at, &mut next)?;
        Ok((next.index, is_new.then_some(next)))
    }

    /// Ply by ply. A position is large, so each is played where it will stay, and passed over if it proves to be known.
    fn spread(&mut self, mut level: Vec<Reached>, mut visit: impl Visit) -> Result<()> {
        const KNOWN: usize = usize::MAX;
        let mut next_level = Vec::new();
        let mut onward = Onward::default();
        let mut played = Vec::new();
        while !level.is_empty() {
            for batch in level.chunks(BATCH) {
                let batch = batch.iter().filter(|here| here.index != KNOWN);
                self.fetch_steps(batch.clone().map(|here| here.index));
                let first = next_level.len();
                for here in batch {
                    self.find_moves(here, &mut onward, &mut visit)?;
                    for mv in onward.moves.drain(..) {
                        next_level.extend_from_slice(std::slice::from_ref(here));
                        played.extend(next_level.last_mut().map(|next| self.play(next, mv)));
                    }
                }
                self.fetch_positions(next_level[first..].iter().map(|next| next.key));
                for (at, next) in played.drain(..).zip(&mut next_level[first..]) {
                    if !self.arrive(at, next)? {
                        next.index = KNOWN;
                    }
                }
            }
            level.clear();
            std::mem::swap(&mut level, &mut next_level);
        }
        Ok(())
    }

    /// Brings into the cache what is about to be read. A large book's walk would otherwise mostly wait for memory.
    pub(super) fn fetch_steps(&self, positions: impl Iterator<Item = usize> + Clone) {
        black_box(positions.clone().fold(0, |bits, index| bits | self.positions[index].first_step));
        let steps = positions.filter_map(|index| self.steps.get(self.positions[index].first_step as usize..));
        // A position's steps often reach into the next cache line.
        black_box(steps.flat_map(|steps| steps.iter().take(2)).fold(0, |bits, step| bits | step.next));
    }

    /// As [`Graph::fetch_steps`], before these keys are looked up.
    pub(crate) fn fetch_positions(&self, keys: impl Iterator<Item = Key> + Clone) {
        let directory = self.directory();
        black_box(keys.clone().fold(0, |bits, key| bits | directory.places(key).start));
        let slots = keys.clone().map(|key| &self.positions[directory.places(key)]);
        let ends = slots.filter_map(|slot| slot.first().zip(slot.last()));
        black_box(ends.fold(0, |bits, (first, last)| bits | first.key.0 | u64::from(last.ply)));
        black_box(keys.fold(false, |any, key| any | self.added.contains_key(&key)));
    }

    fn find_moves(&mut self, here: &Reached, onward: &mut Onward, visit: &mut impl Visit) -> Result<()> {
        onward.is_closed = false;
        let mut at = self.positions[here.index].first_step;
        while let Some(step) = self.steps.get_mut(at as usize) {
            if let StepMove::Listed(listed) = step.mv
                && let Some(mv) = listed.legal_in(&here.position)
            {
                // Castling has two spellings.
                step.mv = StepMove::Listed(PackedMove::of(mv));
                onward.moves.push(mv);
            }
            at = step.next;
        }
        visit(self, here, onward)?;
        let stored = &mut self.positions[here.index];
        stored.is_closed = onward.is_closed;
        if onward.moves.is_empty() && !has_move(&here.position) {
            stored.ending = Some(if here.position.is_check() { Ending::Mate } else { Ending::Stalemate });
        }
        Ok(())
    }

    /// The move gets the step that was listed for it, or a new one. Returns its number.
    fn play(&mut self, here: &mut Reached, mv: Move) -> usize {
        let packed = PackedMove::of(mv);
        let listed = self.unlinked(here.index).find(|&(_, listed)| listed == packed).map(|(at, _)| at);
        let at = listed.unwrap_or_else(|| self.add_step(here.index, self.step_numbers(here.index).last(), packed));
        // It leads back to its own position until the next one is looked up.
        self.steps[at].mv = StepMove::Linked(mv);
        self.steps[at].to = here.index as u32;
        here.key = here.key.play(&mut here.position, mv);
        at
    }

    /// Gives the position after a step its number, and tells whether it is new to the walk.
    fn arrive(&mut self, at: usize, next: &mut Reached) -> Result<bool> {
        let ply = self.positions[next.index].ply + 1;
        next.index = self.index_or_list(next.key)?;
        self.steps[at].to = next.index as u32;
        if self.is_reached(next.index) {
            return Ok(false);
        }
        self.positions[next.index].ply = ply;
        self.positions[next.index].way = at as u32;
        self.reached.push(next.index as u32);
        if ply.is_multiple_of(LANDMARK_PLIES) {
            self.landmarks.insert(next.key, next.position.clone());
        }
        Ok(true)
    }
}
