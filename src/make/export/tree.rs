//! A walk as one tree of variations, packed tightly since it may hold millions of moves.

use std::borrow::Cow;
use std::ops::Range;

use shakmaty::{Chess, Move};

use crate::book::Graph;
use crate::chess::{Annotation, Tree, after};
use crate::formats::pgn::{self, Branch, WrittenMove};
use crate::formats::weight_comment;
use crate::play::Candidate;

/// What the book says of a move. By default it is never played.
#[derive(Default)]
pub(super) struct Note {
    weight: u64,
    /// Few moves have one.
    authors: Option<Box<Annotation>>,
}

impl Note {
    pub(super) fn of(candidate: Candidate) -> Note {
        let weight = if candidate.is_playable() { candidate.weight } else { 0 };
        let authors = candidate.edge.annotation;
        Note { weight, authors: (authors != Annotation::default()).then(|| Box::new(authors)) }
    }
}

struct WeightedMove {
    mv: Move,
    note: Note,
    /// Its position stands elsewhere in the tree.
    transposes: bool,
    replies: Range<usize>,
}

impl WeightedMove {
    fn branch(&self, position: &Chess) -> Branch<'static, (Range<usize>, Chess)> {
        let written = Cow::Owned(WrittenMove::new(position, self.mv, &self.annotation()));
        Branch { written, to: (self.replies.clone(), after(position, self.mv)) }
    }

    /// The comment starts with the weight.
    fn annotation(&self) -> Annotation {
        let mut annotation =
            Annotation { mark: None, comment: Some(weight_comment(self.note.weight, self.transposes)) };
        if let Some(authors) = &self.note.authors {
            annotation.mark = authors.mark;
            annotation.add_comment(authors.comment.as_deref().unwrap_or(""));
        }
        annotation
    }
}

/// Each position once, by its shortest way from the standard start.
pub(crate) struct WeightedTree {
    moves: Vec<WeightedMove>,
    first_moves: Range<usize>,
}

impl WeightedTree {
    /// `notes` has one for each step that is no bridge, in their order.
    pub(super) fn new(graph: &Graph, notes: Vec<Note>) -> WeightedTree {
        let mut notes = notes.into_iter();
        let mut moves = Vec::with_capacity(graph.steps().len());
        for step in graph.steps() {
            let note = if step.is_bridge { Note::default() } else { notes.next().unwrap_or_default() };
            let transposes = !graph.is_first_way(step);
            let replies = if transposes { 0..0 } else { graph.step_range(step.to) };
            moves.push(WeightedMove { mv: step.mv, note, transposes, replies });
        }
        WeightedTree { moves, first_moves: graph.step_range(0) }
    }

    pub(crate) fn pgn(&self, event: &str) -> String {
        pgn::write_variations(
            event,
            &Chess::default(),
            (self.first_moves.clone(), Chess::default()),
            |(moves, position)| self.moves[moves].iter().map(|known| known.branch(&position)).collect(),
        )
    }

    /// The lines, each cut before its first marked mistake.
    pub(super) fn without_mistakes(&self) -> Tree<()> {
        let mut tree = Tree::new(Chess::default());
        let mut waiting = vec![(self.first_moves.clone(), Tree::<()>::ROOT)];
        while let Some((moves, node)) = waiting.pop() {
            for known in &self.moves[moves] {
                if !known.note.authors.as_ref().is_some_and(|authors| authors.is_bad()) {
                    waiting.push((known.replies.clone(), tree.add(node, known.mv, ())));
                }
            }
        }
        tree
    }
}
