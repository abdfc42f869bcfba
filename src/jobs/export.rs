//! What play can reach of a book, in another form: a book file, one tree of variations, or rows.

use std::collections::BTreeSet;
use std::path::Path;

use shakmaty::Chess;

use super::arena::ONE_START;
use super::limits::{check_walk, listed_positions, roots_of};
use super::writer::{BookWriter, Fact, Written, kind_for};
use crate::book::repertoire::weight_comment;
use crate::book::{Draft, Graph, Ways, packed, walk_from};
use crate::chess::{Annotation, Edge, Edit, Key, Label, Line, Node, Tree};
use crate::error::{Error, Result};
use crate::format::kind::Kind;
use crate::format::tbk::Notes;
use crate::play::{Book, Dropped, Origin, Probe, Settings, Stage, Steering};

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

    /// Polyglot gets the moves that the engine would play, with their weights; other forms get what they can hold.
    pub(crate) fn write_book(&mut self, output: &Path) -> Result<Written> {
        let mut writer = BookWriter::create(output)?;
        let keeps_facts = kind_for(output) != Kind::Polyglot;
        let mut draft = Draft::default();
        self.walk(|key, probe| draft.insert(key, packed(if keeps_facts { facts(probe) } else { weights(&probe) })))?;
        writer.all(draft.into_records())?;
        let nodes = self.book.books.iter().filter_map(|book| book.source.as_tbk()?.notes().nodes).max();
        let written = writer.finish(&Notes { nodes, ..Notes::default() }, || NOTHING.into())?;
        Ok(if keeps_facts { written } else { Written { left_out: self.facts_beyond(&[Fact::Weights]), ..written } })
    }

    /// Each position once, by its shortest way. A move's comment starts with its weight.
    pub(crate) fn tree(&mut self) -> Result<Tree<Annotation>> {
        // The book's own moves, in the order of their steps.
        let mut known: Vec<(u64, Annotation)> = Vec::new();
        let graph = self.walk(|_, probe| {
            for candidate in probe.candidates {
                known.push((if candidate.is_playable() { candidate.weight } else { 0 }, candidate.edge.annotation));
            }
            Ok(())
        })?;
        if graph.roots() > 1 {
            return Err(Error::Data(ONE_START.into()));
        }
        let mut tree = Tree::new(Chess::default());
        let mut nodes = vec![Tree::<Annotation>::ROOT; graph.len()];
        let mut known = known.into_iter();
        // A position's index is above that of the one before it, so its node is there in time.
        for step in graph.steps() {
            let is_first_way = graph.is_first_way(step);
            // A bridge is never played.
            let (weight, authors) = if step.is_bridge { None } else { known.next() }.unwrap_or_default();
            let mut annotation =
                Annotation { mark: authors.mark, comment: Some(weight_comment(weight, !is_first_way)) };
            if let Some(comment) = &authors.comment {
                annotation.add_comment(comment);
            }
            let node = tree.add(nodes[step.from], step.mv, annotation);
            if is_first_way {
                nodes[step.to] = node;
            }
        }
        Ok(tree)
    }

    /// One row for each branch, named by the library. A row cannot warn, so marked mistakes end their lines.
    pub(crate) fn rows(&mut self) -> Result<Vec<(Line, Label)>> {
        let full = self.tree()?;
        let mut tree = Tree::new(Chess::default());
        let mut waiting = vec![(Tree::<Annotation>::ROOT, Tree::<()>::ROOT)];
        while let Some((node, copy)) = waiting.pop() {
            for (child, mv, _) in full.children(node).filter(|(_, _, annotation)| !annotation.is_bad()) {
                waiting.push((child, tree.add(copy, mv, ())));
            }
        }
        let named = |(line, _): (Line, _)| {
            let label = self.book.library.name_of(line.keys()).unwrap_or_default();
            (line, label)
        };
        Ok(tree.branches().map(named).collect())
    }

    /// What the books know beyond what a form holds.
    pub(crate) fn facts_beyond(&self, held: &[Fact]) -> BTreeSet<Fact> {
        self.facts.iter().copied().filter(|fact| !held.contains(fact)).collect()
    }

    /// Visits the positions in the order of their indices.
    fn walk(&mut self, mut visit: impl FnMut(Key, Probe) -> Result<()>) -> Result<Graph> {
        let settings = Settings { steering: self.steering, ..Settings::default() };
        let graph = walk_from(roots_of([self.book])?, listed_positions(self.book)?, |walk, here| {
            check_walk(walk)?;
            let mut probe = self.book.probe_walk(walk, here, settings)?;
            for avoided in probe.candidates.extract_if(.., |candidate| candidate.dropped == Some(Dropped::Avoided)) {
                probe.node.edge_mut(avoided.edge.mv).edit = Some(Edit::Removed);
            }
            self.facts.extend(Fact::all_in(&probe.node));
            // A move that is never played still leads to the answers to it.
            let moves = probe.candidates.iter().map(|candidate| candidate.edge.mv).collect();
            let may_bridge = probe.stage != Stage::Approaching;
            visit(here.key, probe)?;
            Ok(Ways { moves, may_bridge })
        })?;
        self.unreached = graph.unreached;
        if graph.steps().is_empty() { Err(Error::Data(NOTHING.into())) } else { Ok(graph) }
    }
}

fn weights(probe: &Probe) -> Node {
    let edges = probe.playable().iter().map(|played| Edge { weight: Some(played.weight), ..Edge::new(played.edge.mv) });
    Node { edges: edges.collect(), ..Node::default() }
}

/// Facts from which the default policy chooses as this probe did.
fn facts(probe: Probe) -> Node {
    if probe.book.is_none() {
        return weights(&probe);
    }
    let mut node = probe.node;
    for candidate in probe.candidates {
        // A file does not say whose a line is.
        if candidate.dropped == Some(Dropped::OwnLine) {
            node.edge_mut(candidate.edge.mv).weight = Some(0);
        } else if candidate.edge.is_own || (candidate.origin == Origin::Row && node.edge(candidate.edge.mv).is_none()) {
            node.edge_mut(candidate.edge.mv).weight = Some(candidate.weight);
        }
    }
    node
}
