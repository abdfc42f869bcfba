//! The part of a book that steering keeps to, as a book of its own.

use crate::book::tbk::BookNotes;
use crate::book::{Book, Edge, Edit, Facts, Graph, MemoryBook, Node, Onward, OpenBook, Reached, packed};
use crate::error::Result;
use crate::play::{Candidate, Dropped, Probe, ProbeOptions, Ranking, Stage, Steering};

pub(crate) fn opening_of(book: &Book, steering: &Steering) -> Result<OpenBook> {
    // What the books list may be reached by bridges.
    let mut graph = Graph::default();
    for source in book.books().iter().map(|book| &book.source) {
        source.expect_walk()?;
        for found in source.records().into_iter().flatten() {
            graph.index_or_list(found?.0)?;
        }
    }
    let mut facts = Facts::default();
    let mut visit = |graph: &Graph, here: &Reached, onward: &mut Onward| {
        let mut probe =
            book.probe_walk(graph, here, ProbeOptions { steering: Some(steering), ..Default::default() })?;
        onward.is_closed = !matches!(probe.stage, Stage::Inside | Stage::Free);
        // A bridge may lead out of the opening.
        if matches!(probe.stage, Stage::SetUp | Stage::Lost) {
            return Ok(());
        }
        let course = steering.course(&graph.keys(here.index));
        let leaves = |candidate: &mut Candidate| {
            candidate.dropped == Some(Dropped::Avoided) && !course.survives(&here.position, candidate.edge.mv)
        };
        for avoided in probe.candidates.extract_if(.., leaves) {
            probe.node.edge_mut(avoided.edge.mv).edit = Some(Edit::Removed);
        }
        // A move that is never played still leads to the answers to it.
        onward.moves.extend(probe.candidates.iter().map(|candidate| candidate.edge.mv));
        facts.set(here.index, &packed(steered_facts(probe)));
        Ok(())
    };
    graph.link(graph.starts(), &mut visit)?;
    graph.bridge(|_| true, visit)?;
    let first_notes = book.books().iter().find_map(|book| book.source.notes()).cloned().unwrap_or_default();
    // Any hand edits stay in the book that this one is made from.
    let notes = BookNotes { sources: Vec::new(), is_fixed_by_merge: true, was_fixed_by_merge: false, ..first_notes };
    Ok(OpenBook::in_memory(&book.books()[0].name, MemoryBook { graph, facts, notes, ..MemoryBook::default() }))
}

/// Facts from which the default policy chooses as this probe did. Weights are fixed only where steering changed them.
fn steered_facts(probe: Probe) -> Node {
    let mut node = probe.node.without_removed().into_owned();
    let steered = probe.playable();
    let plain = Ranking::default().rank(&node, |_| None);
    let weighted_move = |candidate: &Candidate| (candidate.edge.mv, candidate.weight);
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
