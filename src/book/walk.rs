//! The one traversal: each position once, by its shortest way, with transpositions and repetitions
//! joined up, and the chance of reaching it.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::OnceLock;

use shakmaty::{Chess, Move, Position};

use crate::chess::{Key, KeyMap, Line, Score, has_move};
use crate::error::Result;

/// Positions are kept whole at every so many plies, so that any other is a few moves from one.
const LANDMARK_PLIES: u32 = 16;

/// A position, the first time that the walk comes to it. The roots have the first indices.
#[derive(Clone, Debug)]
pub(crate) struct Reached {
    pub(crate) index: usize,
    pub(crate) key: Key,
    pub(crate) position: Chess,
}

/// A move from one position of the walk to another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(crate) from: usize,
    pub(crate) mv: Move,
    pub(crate) to: usize,
    /// The book does not have the move, only the position after it.
    pub(crate) is_bridge: bool,
}

#[derive(Debug)]
struct Visit {
    key: Key,
    ply: u32,
    /// The position and move by which the walk first came here.
    way: Option<(usize, Move)>,
    /// The mover's score, where the game is over.
    ending: Option<Score>,
}

#[derive(Debug, Default)]
pub(crate) struct Walk {
    roots: Vec<Line>,
    visits: Vec<Visit>,
    indices: KeyMap<usize>,
    landmarks: KeyMap<Chess>,
    steps: Vec<Step>,
}

/// Visits each position once, breadth first from the start. `visit` gives the moves to follow.
pub(crate) fn walk(visit: impl FnMut(&Walk, &Reached) -> Result<Vec<Move>>) -> Result<Graph> {
    walk_from(vec![Line::default()], visit)
}

/// As [`walk`], from the ends of some lines.
pub(crate) fn walk_from(roots: Vec<Line>, visit: impl FnMut(&Walk, &Reached) -> Result<Vec<Move>>) -> Result<Graph> {
    let (mut walk, starts) = Walk::start(roots);
    walk.spread(starts, visit)?;
    Ok(walk.finish())
}

impl Walk {
    /// Follows the moves from new positions to their ends.
    pub(super) fn spread(
        &mut self,
        starts: Vec<Reached>,
        mut visit: impl FnMut(&Walk, &Reached) -> Result<Vec<Move>>,
    ) -> Result<()> {
        let mut waiting = VecDeque::from(starts);
        while let Some(here) = waiting.pop_front() {
            for mv in visit(self, &here)? {
                waiting.extend(self.follow(&here, mv, false).1);
            }
        }
        Ok(())
    }
    /// Of roots that end in one position, the first counts.
    pub(crate) fn start(roots: Vec<Line>) -> (Walk, Vec<Reached>) {
        let mut walk = Walk::default();
        let mut starts = Vec::new();
        for root in roots {
            let index = walk.len();
            if *walk.indices.entry(root.key()).or_insert(index) == index {
                walk.visits.push(Visit { key: root.key(), ply: root.len() as u32, way: None, ending: None });
                starts.push(Reached { index, key: root.key(), position: root.position().clone() });
                walk.landmarks.insert(root.key(), root.position().clone());
                walk.roots.push(root);
            }
        }
        (walk, starts)
    }

    /// Plays a legal move. Returns the index that it leads to, and the position if that is new.
    pub(crate) fn follow(&mut self, from: &Reached, mv: Move, is_bridge: bool) -> (usize, Option<Reached>) {
        let mut position = from.position.clone();
        let key = from.key.play(&mut position, mv);
        let to = *self.indices.entry(key).or_insert(self.visits.len());
        self.steps.push(Step { from: from.index, mv, to, is_bridge });
        if to < self.visits.len() {
            return (to, None);
        }
        let ending =
            (!has_move(&position)).then(|| if position.is_check() { Score::Mate(0) } else { Score::Centipawns(0) });
        let ply = self.visits[from.index].ply + 1;
        if ply.is_multiple_of(LANDMARK_PLIES) {
            self.landmarks.insert(key, position.clone());
        }
        self.visits.push(Visit { key, ply, way: Some((from.index, mv)), ending });
        (to, Some(Reached { index: to, key, position }))
    }

    pub(crate) fn finish(self) -> Graph {
        Graph::new(self, 0)
    }

    pub(crate) fn len(&self) -> usize {
        self.visits.len()
    }

    /// How many positions the walk started from.
    pub(crate) fn roots(&self) -> usize {
        self.roots.len()
    }

    pub(crate) fn index(&self, key: Key) -> Option<usize> {
        self.indices.get(&key).copied()
    }

    pub(crate) fn key(&self, index: usize) -> Key {
        self.visits[index].key
    }

    pub(crate) fn ply(&self, index: usize) -> usize {
        self.visits[index].ply as usize
    }

    /// The mover's score, where there is no move to play.
    pub(crate) fn ending(&self, index: usize) -> Option<Score> {
        self.visits[index].ending
    }

    /// Whether this step is the one by which the walk first came to its position.
    pub(crate) fn is_first_way(&self, step: &Step) -> bool {
        self.visits[step.to].way == Some((step.from, step.mv))
    }

    /// The keys on the way to a position, with its own last.
    pub(crate) fn keys(&self, index: usize) -> Vec<Key> {
        let mut keys: Vec<Key> = self.way_back(index).map(|visit| visit.key).collect();
        keys.reverse();
        keys
    }

    pub(crate) fn line(&self, index: usize) -> Line {
        let ways: Vec<(usize, Move)> = self.way_back(index).filter_map(|visit| visit.way).collect();
        let mut line = self.roots[ways.last().map_or(index, |&(root, _)| root)].clone();
        for (_, mv) in ways.into_iter().rev() {
            line.push(mv);
        }
        line
    }

    pub(crate) fn reached(&self, index: usize) -> Reached {
        let mut moves = Vec::with_capacity(LANDMARK_PLIES as usize);
        let mut visit = &self.visits[index];
        while let Some((from, mv)) = visit.way.filter(|_| !visit.ply.is_multiple_of(LANDMARK_PLIES)) {
            moves.push(mv);
            visit = &self.visits[from];
        }
        let mut position = self.landmarks[&visit.key].clone();
        for mv in moves.into_iter().rev() {
            position.play_unchecked(mv);
        }
        Reached { index, key: self.key(index), position }
    }

    fn way_back(&self, index: usize) -> impl Iterator<Item = &Visit> {
        std::iter::successors(self.visits.get(index), |visit| self.visits.get(visit.way?.0))
    }
}

/// A finished walk.
#[derive(Debug)]
pub(crate) struct Graph {
    walk: Walk,
    /// Where each position's steps start, and where the last one's end.
    starts: Vec<usize>,
    /// Every position, each after those that lead to it, but for repetitions.
    order: OnceLock<Vec<usize>>,
    /// The wanted positions that no line reaches.
    pub(crate) unreached: usize,
}

impl std::ops::Deref for Graph {
    type Target = Walk;

    fn deref(&self) -> &Walk {
        &self.walk
    }
}

impl Graph {
    pub(super) fn new(mut walk: Walk, unreached: usize) -> Graph {
        walk.steps.sort_by_key(|step| step.from);
        let mut starts = Vec::with_capacity(walk.len() + 1);
        for (at, step) in walk.steps.iter().enumerate() {
            starts.resize(step.from + 1, at);
        }
        starts.resize(walk.len() + 1, walk.steps.len());
        Graph { walk, starts, order: OnceLock::new(), unreached }
    }

    /// Kahn's sort. Where a cycle holds it up, the position nearest to the start goes first, so the
    /// steps that run against the order are those from a longer way back to a shorter one.
    fn sorted(&self) -> Vec<usize> {
        let mut ways_in = vec![0u32; self.len()];
        for step in &self.walk.steps {
            ways_in[step.to] += 1;
        }
        let mut is_placed = vec![false; self.len()];
        let mut order = Vec::with_capacity(self.len());
        for nearest in 0..self.len() {
            let mut ready = vec![nearest];
            while let Some(index) = ready.pop() {
                if is_placed[index] {
                    continue;
                }
                is_placed[index] = true;
                order.push(index);
                for step in self.steps_from(index) {
                    ways_in[step.to] -= 1;
                    if ways_in[step.to] == 0 {
                        ready.push(step.to);
                    }
                }
            }
        }
        order
    }

    /// All the steps, grouped by the position that they leave.
    pub(crate) fn steps(&self) -> &[Step] {
        &self.walk.steps
    }

    /// A position's part of [`Graph::steps`].
    pub(crate) fn step_range(&self, index: usize) -> Range<usize> {
        self.starts[index]..self.starts[index + 1]
    }

    pub(crate) fn steps_from(&self, index: usize) -> &[Step] {
        &self.walk.steps[self.step_range(index)]
    }

    pub(crate) fn order(&self) -> &[usize] {
        self.order.get_or_init(|| self.sorted())
    }

    /// One game, shared out over the roots that have moves.
    pub(crate) fn one_game(&self) -> Vec<f64> {
        let has_moves = |index: usize| !self.steps_from(index).is_empty();
        let share = 1.0 / (0..self.roots()).filter(|&index| has_moves(index)).count().max(1) as f64;
        (0..self.roots()).map(|index| if has_moves(index) || self.roots() == 1 { share } else { 0.0 }).collect()
    }

    /// The chance of reaching each position, from that of starting there and each step's share.
    /// What comes back to a position by a repetition has been there already, and is not counted again.
    pub(crate) fn reach(&self, mut chances: Vec<f64>, share: impl Fn(usize) -> f64) -> Vec<f64> {
        chances.resize(self.len(), 0.0);
        let mut is_done = vec![false; self.len()];
        for &index in self.order() {
            is_done[index] = true;
            for at in self.step_range(index) {
                let to = self.walk.steps[at].to;
                if !is_done[to] {
                    chances[to] += chances[index] * share(at);
                }
            }
        }
        chances
    }
}

#[cfg(test)]
pub(super) mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::book::bridges::{Continuations, walk_with_bridges};
    use crate::chess::{KeySet, line_of, seeded};

    /// The walk of a book that has just these lines.
    pub(crate) fn graph_of(lines: &[Line], wanted: Vec<Key>) -> Graph {
        let mut moves = KeyMap::<Vec<Move>>::default();
        for line in lines {
            for (key, mv) in line.keys().iter().zip(line.moves()) {
                let known = moves.entry(*key).or_default();
                if !known.contains(mv) {
                    known.push(*mv);
                }
            }
        }
        let visit =
            |_: &Walk, here: &Reached| Ok(Continuations::open(moves.get(&here.key).cloned().unwrap_or_default()));
        walk_with_bridges(vec![Line::default()], wanted, visit).unwrap()
    }

    fn lines(texts: &[&str]) -> Vec<Line> {
        texts.iter().map(|text| Line::read(text).unwrap()).collect()
    }

    fn chance_of(graph: &Graph, moves: &str) -> f64 {
        let even = |at: usize| 1.0 / graph.steps_from(graph.steps()[at].from).len() as f64;
        graph.reach(vec![1.0], even)[graph.walk.indices[&Line::read(moves).unwrap().key()]]
    }

    #[test]
    fn transpositions_add_up_whatever_their_length() {
        let graph = graph_of(&lines(&["e4 e5 Nf3 Nc6", "e3 e6 e4 e5", "Nf3 e5 e4", "d4"]), Vec::new());
        assert_eq!(chance_of(&graph, "e4 e5"), 0.5);
        assert_eq!(chance_of(&graph, "e4 e5 Nf3 Nc6"), 0.75);
    }

    #[test]
    fn a_repetition_counts_once() {
        let graph = graph_of(&lines(&["Nf3 Nf6 Ng1 Ng8 e4 e5"]), Vec::new());
        assert_eq!((chance_of(&graph, ""), chance_of(&graph, "e4 e5")), (1.0, 0.5));
    }

    #[test]
    fn bridges_find_what_is_one_move_away() {
        let wanted = lines(&["e4 c5", "e4 c5 Nf3", "a3 a6 h3"]).iter().map(Line::key).collect();
        let graph = graph_of(&lines(&["e4"]), wanted);
        assert_eq!((graph.len(), graph.unreached), (4, 1));
        assert_eq!(graph.steps().iter().map(|step| step.is_bridge).collect::<Vec<_>>(), [false, true, true]);
    }

    proptest! {
        #![proptest_config(seeded(100))]
        #[test]
        fn each_position_comes_once_by_a_shortest_way(games in prop::collection::vec(prop::collection::vec(0u8..3, 0..40), 1..20)) {
            let lines: Vec<Line> = games.iter().map(|choices| line_of(choices)).collect();
            let graph = graph_of(&lines, Vec::new());
            let keys: KeySet = lines.iter().flat_map(Line::keys).copied().collect();
            prop_assert_eq!(graph.len(), keys.len());
            prop_assert_eq!(graph.order().iter().map(|&index| graph.key(index)).collect::<KeySet>(), keys);
            for line in &lines {
                for (ply, key) in line.keys().iter().enumerate() {
                    let index = graph.walk.indices[key];
                    prop_assert!(graph.ply(index) <= ply);
                    prop_assert_eq!(graph.line(index).keys().to_vec(), graph.keys(index));
                    prop_assert_eq!(Key::of(&graph.reached(index).position), *key);
                }
            }
        }
    }
}
