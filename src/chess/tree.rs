//! Lines that share their beginnings, as a game with variations does.

use shakmaty::{Chess, Color, Move, Position};
use smallvec::SmallVec;

use super::Line;

/// Node 0 is the starting position; every other node is a legal move, with a note of type `T`.
#[derive(Debug)]
pub(crate) struct Tree<T> {
    start: Chess,
    nodes: Vec<TreeNode<T>>,
}

#[derive(Debug)]
struct TreeNode<T> {
    parent: usize,
    step: Option<(Move, T)>,
    /// The main line comes first.
    children: SmallVec<[usize; 2]>,
}

impl<T> Tree<T> {
    pub(crate) const ROOT: usize = 0;

    pub(crate) fn new(start: Chess) -> Tree<T> {
        Tree { start, nodes: vec![TreeNode { parent: 0, step: None, children: SmallVec::new() }] }
    }

    pub(crate) fn start(&self) -> &Chess {
        &self.start
    }

    pub(crate) fn add(&mut self, parent: usize, mv: Move, note: T) -> usize {
        let node = self.nodes.len();
        self.nodes.push(TreeNode { parent, step: Some((mv, note)), children: SmallVec::new() });
        self.nodes[parent].children.push(node);
        node
    }

    /// Makes a move the main line of its position.
    pub(crate) fn promote(&mut self, node: usize) {
        let parent = self.nodes[node].parent;
        let siblings = &mut self.nodes[parent].children;
        if let Some(index) = siblings.iter().rposition(|&sibling| sibling == node) {
            siblings[..=index].rotate_right(1);
        }
    }

    /// The node so many moves earlier, or else the root.
    pub(crate) fn ancestor(&self, node: usize, plies: usize) -> usize {
        (0..plies).fold(node, |node, _| self.nodes[node].parent)
    }

    pub(crate) fn note_mut(&mut self, node: usize) -> Option<&mut T> {
        self.nodes[node].step.as_mut().map(|(_, note)| note)
    }

    /// The note of every move.
    pub(crate) fn notes(&self) -> impl Iterator<Item = &T> {
        self.nodes.iter().filter_map(|node| node.step.as_ref().map(|(_, note)| note))
    }

    /// Removes the unwanted moves with all that follows them, and counts the places where it cut.
    /// The nodes are numbered afresh.
    pub(crate) fn prune(&mut self, is_unwanted: impl Fn(usize, &T) -> bool) -> usize {
        let mut cuts = 0;
        self.retain(|node, note| {
            let is_cut = is_unwanted(node, note);
            if is_cut {
                cuts += 1;
            }
            !is_cut
        });
        cuts
    }

    /// As [`Tree::prune`], for every move of one side but the first in each position.
    pub(crate) fn prune_variations_of(&mut self, side: Color) -> usize {
        let mut turns = vec![self.start.turn(); self.len()];
        let mut is_unwanted = vec![false; self.len()];
        for (index, node) in self.nodes.iter().enumerate().skip(1) {
            turns[index] = !turns[node.parent];
            is_unwanted[index] = turns[node.parent] == side && self.nodes[node.parent].children[0] != index;
        }
        self.prune(|node, _| is_unwanted[node])
    }

    /// Keeps only the lines to some nodes, and next to each of their moves the first one that
    /// `counts`. The nodes get their new numbers.
    pub(crate) fn keep_lines_to(&mut self, ends: &mut [&mut usize], counts: impl Fn(&T) -> bool) {
        let mut is_on_line = vec![false; self.len()];
        for end in ends.iter() {
            let mut node = **end;
            while !is_on_line[node] {
                is_on_line[node] = true;
                node = self.nodes[node].parent;
            }
        }
        let mut is_kept = is_on_line.clone();
        for node in (0..self.len()).filter(|&node| is_on_line[node]) {
            if let Some((first, ..)) = self.children(node).find(|(_, _, note)| counts(note)) {
                is_kept[first] = true;
            }
        }
        let renumbered = self.retain(|node, _| is_kept[node]);
        for end in ends {
            **end = renumbered[**end].unwrap_or(Self::ROOT);
        }
    }

    /// Asks about each move whose line is kept so far. Returns each node's new number.
    fn retain(&mut self, mut is_kept: impl FnMut(usize, &T) -> bool) -> Vec<Option<usize>> {
        // A parent comes before its children, so its new number is known when they need it.
        let mut renumbered: Vec<Option<usize>> = Vec::new();
        for (index, node) in std::mem::take(&mut self.nodes).into_iter().enumerate() {
            let parent = match &node.step {
                Some((_, note)) => renumbered[node.parent].filter(|_| is_kept(index, note)),
                None => Some(Self::ROOT),
            };
            renumbered.push(parent.map(|_| self.nodes.len()));
            if let Some(parent) = parent {
                self.nodes.push(TreeNode { parent, ..node });
            }
        }
        for node in &mut self.nodes {
            node.children = node.children.iter().filter_map(|&child| renumbered[child]).collect();
        }
        renumbered
    }

    /// The number of nodes.
    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The moves from a node, each with the node that it leads to.
    pub(crate) fn children(&self, node: usize) -> impl DoubleEndedIterator<Item = (usize, Move, &T)> {
        self.nodes[node]
            .children
            .iter()
            .filter_map(|&child| self.nodes[child].step.as_ref().map(|(mv, note)| (child, *mv, note)))
    }

    /// The nodes from the first move to `node`.
    fn path(&self, node: usize) -> impl Iterator<Item = usize> + use<T> {
        let towards_root = std::iter::successors(Some(node), |&node| Some(self.nodes[node].parent));
        towards_root.take_while(|&node| node != Self::ROOT).collect::<Vec<_>>().into_iter().rev()
    }

    pub(crate) fn line(&self, node: usize) -> Line {
        let steps = self.path(node).filter_map(|node| self.nodes[node].step.as_ref());
        Line::new(self.start.clone()).followed_by(&Vec::from_iter(steps.map(|&(mv, _)| mv)))
    }

    /// Every line to its end, with the index of its last move that leaves a main line.
    pub(crate) fn branches(&self) -> impl Iterator<Item = (Line, Option<usize>)> {
        let is_fork = |node: usize| self.nodes[self.nodes[node].parent].children.first() != Some(&node);
        let leaves = (1..self.nodes.len()).filter(|&node| self.nodes[node].children.is_empty());
        leaves.map(move |leaf| {
            (self.line(leaf), self.path(leaf).enumerate().filter(|&(_, node)| is_fork(node)).last().map(|(ply, _)| ply))
        })
    }
}
