//! A game as a tree of its legal moves, with their marks and comments.

use encoding_rs::Encoding;
use shakmaty::{Chess, Move};

use super::tree_reader::{TreeBuilder, TreeReader};
use super::written::Remark;
use super::{Game, WrittenMove};
use crate::chess::{Annotation, Line, Tree};
use crate::error::Result;

/// The moves in one part of a huge game.
const PART: usize = if cfg!(test) { 2 } else { 20_000 };
const ROOT: usize = Tree::<Annotation>::ROOT;

struct LegalMoves {
    tree: Tree<Annotation>,
    encoding: &'static Encoding,
}

impl TreeBuilder for LegalMoves {
    fn add_move(&mut self, parent: usize, legal: Option<(&Chess, Move)>, written: WrittenMove) -> Option<usize> {
        legal.map(|(_, mv)| self.tree.add(parent, mv, written.annotation(self.encoding)))
    }

    fn add_remark(&mut self, node: usize, remark: Remark) {
        if let Some(annotation) = self.tree.note_mut(node) {
            remark.add_to(annotation, self.encoding);
        }
    }

    fn promote(&mut self, node: usize) {
        self.tree.promote(node);
    }

    fn ancestor(&self, node: usize, plies: usize) -> usize {
        self.tree.ancestor(node, plies)
    }

    fn line(&self, node: usize) -> Line {
        self.tree.line(node)
    }
}

impl Game<'_> {
    /// Every variation, and the faults that ended lines.
    pub(crate) fn tree(&self, start: Chess) -> (Tree<Annotation>, Vec<String>) {
        let mut moves = LegalMoves { tree: Tree::new(start.clone()), encoding: self.encoding() };
        let faults = TreeReader::new(*self, &mut moves, ROOT, start).with_introduction().finish();
        (moves.tree, faults)
    }

    /// As [`Game::tree`], in memory that does not grow with the game. A huge one comes in parts, each
    /// of which repeats the lines that lead to it. Returns the faults.
    pub(crate) fn tree_in_parts(
        &self,
        start: Chess,
        mut visit: impl FnMut(&Tree<Annotation>) -> Result<()>,
    ) -> Result<Vec<String>> {
        let mut moves = LegalMoves { tree: Tree::new(start.clone()), encoding: self.encoding() };
        let mut reader = TreeReader::new(*self, &mut moves, ROOT, start).with_introduction();
        let mut repeated = 0;
        while reader.read_variation() {
            if reader.builder.tree.len() > PART + 2 * repeated {
                visit(&reader.builder.tree)?;
                // A position's first sound move stays, since the weight of later ones depends on it.
                reader.with_open_nodes(|moves, ends| moves.tree.keep_lines_to(ends, |annotation| !annotation.is_bad()));
                repeated = reader.builder.tree.len();
            }
        }
        let faults = reader.finish();
        visit(&moves.tree).map(|()| faults)
    }
}
