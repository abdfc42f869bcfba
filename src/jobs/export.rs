//! What play can reach of a book, in another form: a book file, one tree of variations, or rows.

use std::collections::BTreeSet;
use std::path::Path;

use shakmaty::Chess;

use super::writer::{BookWriter, Fact, Written, kind_for};
use crate::book::repertoire::weight_comment;
use crate::book::{Draft, Graph, Ways, packed, walk};
use crate::chess::{Annotation, Edge, KeySet, Label, Line, Node, Tree};
use crate::error::{Error, Result};
use crate::format::kind::Kind;
use crate::play::{Book, Dropped, Origin, Probe, Settings, Stage, Steering};

/// The export is held in memory.
const MAX_ENTRIES: u64 = 5_000_000;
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

    /// A `.tbk` gets all that is known. Polyglot gets the moves that the engine would play, with their weights.
    pub(crate) fn write_book(&mut self, output: &Path) -> Result<Written> {
        let mut writer = BookWriter::create(output)?;
        let keeps_facts = kind_for(output) == Kind::Tbk;
        let mut draft = Draft::default();
        self.walk(|key, probe| draft.insert(key, packed(if keeps_facts { facts(probe) } else { weights(&probe) })))?;
        writer.all(draft.into_records())?;
        let written = writer.finish(&Default::default(), || NOTHING.into())?;
        let left_out = if keeps_facts { BTreeSet::new() } else { self.facts_beyond(&[Fact::Weights]) };
        Ok(Written { left_out, ..written })
    }

    /// Each position once, by its shortest way. A move's comment starts with its weight.
    pub(crate) fn tree(&mut self) -> Result<Tree<Annotation>> {
        let mut known: Vec<Vec<(u64, Annotation)>> = Vec::new();
        let graph = self.walk(|_, probe| {
            let weight = |known: &crate::play::Candidate| if known.is_playable() { known.weight } else { 0 };
            known.push(probe.candidates.iter().map(|known| (weight(known), known.edge.annotation.clone())).collect());
            Ok(())
        })?;
        let mut tree = Tree::new(Chess::default());
        let mut nodes = vec![Tree::<Annotation>::ROOT; graph.len()];
        // A position's index is above that of the one before it, so its node is there in time.
        for (index, moves) in known.into_iter().enumerate() {
            let mut moves = moves.into_iter();
            for step in graph.steps_from(index) {
                let is_first_way = graph.is_first_way(step);
                let mut annotation = Annotation::default();
                if let Some((weight, authors)) = moves.next().filter(|_| !step.is_bridge) {
                    annotation.mark = authors.mark;
                    annotation.add_comment(&weight_comment(weight, !is_first_way));
                    annotation.add_comment(authors.comment.as_deref().unwrap_or(""));
                }
                let node = tree.add(nodes[index], step.mv, annotation);
                if is_first_way {
                    nodes[step.to] = node;
                }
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
    fn walk(&mut self, mut visit: impl FnMut(crate::chess::Key, Probe) -> Result<()>) -> Result<Graph> {
        let settings = Settings { steering: self.steering, ..Settings::default() };
        let graph = walk(self.file_positions()?, |walk, here| {
            let probe = self.book.probe_walk(walk, here, settings)?;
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

    fn file_positions(&self) -> Result<KeySet> {
        let mut keys = KeySet::default();
        for book in &self.book.books {
            if book.source.entries().is_some_and(|entries| entries > MAX_ENTRIES) {
                return Err(Error::Data(format!(
                    "{}: it is over the limit of {MAX_ENTRIES} entries for an export; convert it with `tabiya merge`",
                    book.name
                )));
            }
            keys.extend(book.source.keys()?);
        }
        Ok(keys)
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
