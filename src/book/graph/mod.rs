//! A book's positions and the moves between them, for every job that looks at a whole book.
//!
//! It is *listed* in one read of the book, *linked* by one walk from the start, and then asked by passes that neither
//! hash a key nor play a move. Positions and steps have numbers that stay as it grows, so a job keeps what it knows of
//! them in plain columns.

mod bridges;
mod likely;
mod link;
mod passes;
#[cfg(test)]
pub(crate) mod tests;

use std::sync::OnceLock;

use shakmaty::{Chess, Move, Position as _};

use self::passes::Order;
use super::PackedMove;
use super::key_search::Directory;
use crate::chess::{Key, KeyMap, Line, Score};
use crate::error::{Error, Result};

pub(crate) use self::likely::LikelyWalk;
pub(crate) use self::link::{BATCH, Onward, Reached, as_listed};
pub(crate) use self::passes::Routes;

/// At some 100 bytes each.
pub(crate) const MAX_POSITIONS: usize = if cfg!(test) { 100_000 } else { 50_000_000 };
const MAX_STEPS: usize = 4 * MAX_POSITIONS;
/// Positions are kept whole at every so many plies, so that any other is a few moves from one.
const LANDMARK_PLIES: u32 = 32;
const NONE: u32 = u32::MAX;

/// A legal move from one position of the graph to another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    /// Its number.
    pub(crate) at: usize,
    pub(crate) from: usize,
    pub(crate) mv: Move,
    pub(crate) to: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ending {
    Mate,
    Stalemate,
}

#[derive(Debug)]
struct StoredPosition {
    key: Key,
    first_step: u32,
    /// The step by which the walk first came here.
    way: u32,
    /// `NONE` until the walk comes here.
    ply: u32,
    ending: Option<Ending>,
    /// See [`Onward::is_closed`].
    is_closed: bool,
}

/// Only its position can show that a move is legal.
#[derive(Clone, Copy, Debug)]
enum StepMove {
    Listed(PackedMove),
    Linked(Move),
}

#[derive(Debug)]
struct StoredStep {
    mv: StepMove,
    from: u32,
    to: u32,
    /// Of the same position.
    next: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    positions: Vec<StoredPosition>,
    steps: Vec<StoredStep>,
    /// For the first positions, as far as they came in the order of their keys.
    directory: OnceLock<Directory>,
    /// The others.
    added: KeyMap<u32>,
    roots: Vec<usize>,
    /// By the roots' order.
    root_lines: Vec<Line>,
    /// Nearest to a root first.
    reached: Vec<u32>,
    landmarks: KeyMap<Chess>,
    sorted: OnceLock<Order>,
}

impl Graph {
    /// Adds a new position with its moves, and returns its number. Its steps get the next numbers in turn.
    pub(crate) fn list(&mut self, key: Key, moves: impl IntoIterator<Item = PackedMove>) -> Result<usize> {
        if self.is_full() {
            return Err(Error::Data(format!(
                "the book is over the limit of {MAX_POSITIONS} positions for this job; thin it with `tabiya merge --mode sum --min-games N`"
            )));
        }
        let index = self.len();
        let is_in_order = self.positions.last().is_none_or(|last| last.key < key);
        if !is_in_order || !self.added.is_empty() || self.directory.get().is_some() {
            self.added.insert(key, index as u32);
        }
        self.positions.push(StoredPosition {
            key,
            first_step: NONE,
            way: NONE,
            ply: NONE,
            ending: None,
            is_closed: false,
        });
        let mut last = None;
        for mv in moves {
            last = Some(self.add_step(index, last, mv));
        }
        Ok(index)
    }

    pub(crate) fn index_or_list(&mut self, key: Key) -> Result<usize> {
        self.index(key).map_or_else(|| self.list(key, []), Ok)
    }

    /// `last` is the position's last step so far.
    fn add_step(&mut self, from: usize, last: Option<usize>, mv: PackedMove) -> usize {
        let at = self.steps.len();
        match last {
            Some(last) => self.steps[last].next = at as u32,
            None => self.positions[from].first_step = at as u32,
        }
        self.steps.push(StoredStep { mv: StepMove::Listed(mv), from: from as u32, to: NONE, next: NONE });
        at
    }

    pub(crate) fn is_full(&self) -> bool {
        self.len() >= MAX_POSITIONS || self.steps.len() >= MAX_STEPS
    }

    /// The length of a column of positions.
    pub(crate) fn len(&self) -> usize {
        self.positions.len()
    }

    /// The length of a column of steps.
    pub(crate) fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub(crate) fn index(&self, key: Key) -> Option<usize> {
        let places = self.directory().places(key);
        let listed = self.positions[places.clone()].binary_search_by_key(&key, |position| position.key);
        listed.ok().map(|place| places.start + place).or_else(|| Some(*self.added.get(&key)? as usize))
    }

    fn directory(&self) -> &Directory {
        let listed = &self.positions[..self.len() - self.added.len()];
        self.directory.get_or_init(|| Directory::of(listed.len(), listed.iter().map(|position| position.key)))
    }

    pub(crate) fn key(&self, index: usize) -> Key {
        self.positions[index].key
    }

    pub(crate) fn is_reached(&self, index: usize) -> bool {
        self.positions[index].ply != NONE
    }

    /// The positions that the walk has come to, the nearest first.
    pub(crate) fn reached(&self) -> impl ExactSizeIterator<Item = usize> {
        self.reached.iter().map(|&index| index as usize)
    }

    /// The positions that the walk started from.
    pub(crate) fn roots(&self) -> &[usize] {
        &self.roots
    }

    pub(crate) fn ply(&self, index: usize) -> usize {
        self.positions[index].ply as usize
    }

    /// The mover's score, where there is no move to play.
    pub(crate) fn ending(&self, index: usize) -> Option<Score> {
        self.positions[index].ending.map(|ending| match ending {
            Ending::Mate => Score::Mate(0),
            Ending::Stalemate => Score::Centipawns(0),
        })
    }

    /// `None` for a move that the walk has not played.
    pub(crate) fn step(&self, at: usize) -> Option<Step> {
        let StoredStep { mv: StepMove::Linked(mv), from, to, .. } = *self.steps.get(at)? else { return None };
        Some(Step { at, from: from as usize, mv, to: to as usize })
    }

    pub(crate) fn steps(&self) -> impl Iterator<Item = Step> {
        (0..self.steps.len()).filter_map(|at| self.step(at))
    }

    pub(crate) fn steps_from(&self, index: usize) -> impl Iterator<Item = Step> + Clone {
        self.step_numbers(index).filter_map(|at| self.step(at))
    }

    pub(crate) fn has_steps(&self, index: usize) -> bool {
        self.steps_from(index).next().is_some()
    }

    /// The moves that the walk has not played, by their steps' numbers. Where it has been, they are illegal or unwanted.
    pub(crate) fn unlinked(&self, index: usize) -> impl Iterator<Item = (usize, PackedMove)> + Clone {
        self.step_numbers(index).filter_map(|at| match self.steps[at].mv {
            StepMove::Listed(mv) => Some((at, mv)),
            StepMove::Linked(_) => None,
        })
    }

    /// A step's place among the moves that were listed for its position. The walk adds others after them.
    pub(crate) fn place_of(&self, step: Step) -> usize {
        self.step_numbers(step.from).take_while(|&at| at != step.at).count()
    }

    fn step_numbers(&self, index: usize) -> impl Iterator<Item = usize> + Clone {
        let number = |at: u32| (at != NONE).then_some(at as usize);
        std::iter::successors(number(self.positions[index].first_step), move |&at| number(self.steps[at].next))
    }

    /// Whether this step is the one by which the walk first came to its position.
    pub(crate) fn is_first_way(&self, step: Step) -> bool {
        self.positions[step.to].way as usize == step.at
    }

    /// The steps by which the walk first came to a position, from the last to the first.
    fn way_back(&self, index: usize) -> impl Iterator<Item = Step> {
        self.steps_back(index, |index| self.positions[index].way)
    }

    /// `way` gives the number of the step into each position.
    fn steps_back(&self, index: usize, way: impl Fn(usize) -> u32) -> impl Iterator<Item = Step> {
        let step_into = move |index: usize| self.step(way(index) as usize);
        std::iter::successors(step_into(index), move |step| step_into(step.from))
    }

    /// The keys on the way to a position, with its own last.
    pub(crate) fn keys(&self, index: usize) -> Vec<Key> {
        let mut keys = vec![self.key(index)];
        keys.extend(self.way_back(index).map(|step| self.key(step.from)));
        keys.reverse();
        keys
    }

    /// The shortest line to a position that is reached.
    pub(crate) fn line(&self, index: usize) -> Line {
        self.line_along(index, self.way_back(index).collect())
    }

    fn line_along(&self, end: usize, way_back: Vec<Step>) -> Line {
        let start = way_back.last().map_or(end, |first| first.from);
        let place = self.roots.iter().position(|&root| root == start);
        let root = place.map(|place| self.root_lines[place].clone()).unwrap_or_default();
        root.followed_by_reverse(way_back.iter().map(|step| step.mv))
    }

    /// Plays the moves to a position that is reached.
    pub(crate) fn replay(&self, index: usize) -> Reached {
        let plies = self.positions[index].ply % LANDMARK_PLIES;
        let way_back = Vec::from_iter(self.way_back(index).take(plies as usize));
        let start = self.key(way_back.last().map_or(index, |first| first.from));
        let mut position = self.landmarks[&start].clone();
        for step in way_back.into_iter().rev() {
            position.play_unchecked(step.mv);
        }
        Reached { index, key: self.key(index), position }
    }
}
