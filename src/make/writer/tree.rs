//! A linked book as one tree of variations: each position once, by its shortest way from the standard start.

use std::borrow::Cow;

use shakmaty::Chess;

use crate::book::{MemoryBook, PackedMove, Step};
use crate::chess::{Annotation, Line, Tree, after};
use crate::formats::pgn::{self, Branch, WrittenMove};
use crate::formats::weight_comment;
use crate::play::{Candidate, Ranking};

/// A position's steps, each with what the book says of its move. It says nothing of a bridge.
pub(super) fn ranked_steps(book: &MemoryBook, index: usize) -> Vec<(Step, Option<Candidate<PackedMove>>)> {
    let candidates = Ranking::default().rank(&book.facts.get(index), |_| None);
    let steps = book.graph.steps_from(index);
    steps.map(|step| (step, candidates.get(book.graph.place_of(step)).cloned())).collect()
}

/// A position in the tree. Where it stands elsewhere too, it has no number here, and so no moves.
struct Fork {
    index: Option<usize>,
    position: Chess,
}

pub(super) fn pgn(book: &MemoryBook, event: &str) -> String {
    let start = Fork { index: book.graph.roots().first().copied(), position: Chess::default() };
    pgn::write_variations(event, &Chess::default(), start, |fork| {
        let steps = fork.index.map(|index| ranked_steps(book, index)).unwrap_or_default();
        let branches = steps.into_iter().map(|(step, candidate)| {
            let index = book.graph.is_first_way(step).then_some(step.to);
            let written = WrittenMove::new(&fork.position, step.mv, &annotation(candidate, index.is_none()));
            Branch { written: Cow::Owned(written), to: Fork { index, position: after(&fork.position, step.mv) } }
        });
        branches.collect()
    })
}

/// The comment starts with the weight.
fn annotation(candidate: Option<Candidate<PackedMove>>, transposes: bool) -> Annotation {
    let weight = candidate.as_ref().filter(|known| known.is_playable()).map_or(0, |known| known.weight);
    let authors = candidate.map(|known| known.edge.annotation).unwrap_or_default();
    let mut annotation = Annotation { mark: authors.mark, comment: Some(weight_comment(weight, transposes)) };
    annotation.add_comment(authors.comment.as_deref().unwrap_or(""));
    annotation
}

/// A line for each branch. A library's row cannot warn, so a marked mistake ends it.
pub(super) fn rows(book: &MemoryBook) -> Vec<Line> {
    let mut tree = Tree::new(Chess::default());
    let mut waiting = Vec::from_iter(book.graph.roots().iter().map(|&root| (root, Tree::<()>::ROOT)));
    while let Some((index, node)) = waiting.pop() {
        for (step, candidate) in ranked_steps(book, index) {
            if !candidate.is_some_and(|known| known.edge.annotation.is_bad()) {
                let child = tree.add(node, step.mv, ());
                waiting.extend(book.graph.is_first_way(step).then_some((step.to, child)));
            }
        }
    }
    tree.branches().map(|(line, _)| line).collect()
}
