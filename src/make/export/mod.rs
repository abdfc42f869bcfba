//! What play can reach of a book, in another form: a book file, one tree of variations, or rows.

mod tree;

use std::collections::BTreeSet;

use shakmaty::Move;

use self::tree::{Note, WeightedTree};
use super::abk_tree::ONE_START;
use super::limits::{check_walk, listed_positions, roots_of};
use super::merge::{MergeInput, MergeOptions, merge};
use super::writer::BookWriter;
use super::{Fact, Written, kind_for};
use crate::book::bridges::{Continuations, walk_with_bridges};
use crate::book::tbk::BookNotes;
use crate::book::{Book, Draft, Edge, Edit, Graph, Node, packed};
use crate::chess::{Key, Label, Line};
use crate::error::{Error, Result};
use crate::formats::Destination;
use crate::names::Catalog;
use crate::play::{Candidate, Dropped, Probe, ProbeOptions, Ranking, Stage, Steering};
use crate::report::Report;

const NOTHING: &str = "no move can be reached from the start; check --library, --book and --opening";

pub(crate) struct Export<'a> {
    book: &'a Book,
    steering: Option<&'a Steering>,
    /// Positions of the files that no line reaches.
    pub(crate) unreached: usize,
    /// What the books know, whether or not the output can hold it.
    facts: BTreeSet<Fact>,
}

impl<'a> Export<'a> {
    pub(crate) fn new(book: &'a Book, steering: Option<&'a Steering>) -> Export<'a> {
        Export { book, steering, unreached: 0, facts: BTreeSet::new() }
    }

    /// A whole book is converted as `merge` converts it, with the positions that no line reaches.
    pub(crate) fn write_book(&mut self, output: &Destination, report: &mut dyn Report) -> Result<Written> {
        if self.steering.is_none() {
            let inputs =
                Vec::from_iter(self.book.books.iter().map(|book| MergeInput { book: book.clone(), is_old: false }));
            return merge(inputs, output, MergeOptions::FIRST, report);
        }
        let mut writer = BookWriter::create(output, kind_for(output.path()))?;
        let mut draft = Draft::default();
        self.walk(|key, probe| draft.insert(key, packed(facts(probe))))?;
        writer.all(draft.into_records())?;
        let nodes = self.book.books.iter().filter_map(|book| book.source.as_tbk()?.notes().nodes).max();
        // Any hand edits stay in the book that this one is made from.
        writer.finish(&BookNotes { nodes, is_fixed_by_merge: true, ..BookNotes::default() }, || NOTHING.into())
    }

    pub(crate) fn tree(&mut self) -> Result<WeightedTree> {
        let mut notes = Vec::new();
        let graph = self.walk(|_, probe| {
            notes.extend(probe.candidates.into_iter().map(Note::of));
            Ok(())
        })?;
        if graph.roots() > 1 {
            return Err(Error::Data(ONE_START.into()));
        }
        Ok(WeightedTree::new(&graph, notes))
    }

    /// One row for each branch, named by the library. A row cannot warn, so marked mistakes end their lines.
    pub(crate) fn rows(&mut self) -> Result<Vec<(Line, Label)>> {
        let tree = self.tree()?.without_mistakes();
        Ok(tree
            .branches()
            .map(|(line, _)| {
                let label = self.book.library.name_of(line.keys()).unwrap_or_default();
                (line, label)
            })
            .collect())
    }

    /// What the books know beyond what a form holds.
    pub(crate) fn facts_beyond(&self, held: &[Fact]) -> BTreeSet<Fact> {
        self.facts.iter().copied().filter(|fact| !held.contains(fact)).collect()
    }

    /// Visits the positions in the order of their indices.
    fn walk(&mut self, mut visit: impl FnMut(Key, Probe) -> Result<()>) -> Result<Graph> {
        let probe_options = ProbeOptions { steering: self.steering, ..ProbeOptions::default() };
        let graph = walk_with_bridges(roots_of([self.book])?, listed_positions(self.book)?, |walk, here| {
            check_walk(walk)?;
            let mut probe = self.book.probe_walk(walk, here, probe_options)?;
            // A bridge may lead out of the opening.
            if matches!(probe.stage, Stage::SetUp | Stage::Lost) {
                return Ok(Continuations { moves: Vec::new(), is_closed: true });
            }
            let course = self.steering.map(|steering| steering.course(&walk.keys(here.index)));
            let leaves = |candidate: &mut Candidate| {
                candidate.dropped == Some(Dropped::Avoided)
                    && course.is_some_and(|course| !course.survives(&here.position, candidate.edge.mv))
            };
            for avoided in probe.candidates.extract_if(.., leaves) {
                probe.node.edge_mut(avoided.edge.mv).edit = Some(Edit::Removed);
            }
            self.facts.extend(Fact::all_in(&probe.node));
            // A move that is never played still leads to the answers to it.
            let moves = probe.candidates.iter().map(|candidate| candidate.edge.mv).collect();
            let is_closed = probe.stage == Stage::Approaching;
            visit(here.key, probe)?;
            Ok(Continuations { moves, is_closed })
        })?;
        self.unreached = graph.unreached;
        if graph.steps().is_empty() { Err(Error::Data(NOTHING.into())) } else { Ok(graph) }
    }
}

/// Facts from which the default policy chooses as this probe did. Weights are fixed only where steering changed them.
fn facts(probe: Probe) -> Node {
    let mut node = probe.node.without_removed().into_owned();
    let steered = probe.playable();
    let plain = Ranking::default().rank(&node, |_| None);
    if !plain.iter().filter(|known| known.is_playable()).map(weighted_move).eq(steered.iter().map(weighted_move)) {
        let edit = node.best_score().map(|_| Edit::Weighted);
        for edge in &mut node.edges {
            *edge = Edge { weight: Some(0), edit, ..edge.clone() };
        }
        for candidate in steered {
            *node.edge_mut(candidate.edge.mv) = Edge { weight: Some(candidate.weight), edit, ..candidate.edge.clone() };
        }
    }
    node
}

fn weighted_move(candidate: &Candidate) -> (Move, u64) {
    (candidate.edge.mv, candidate.weight)
}
