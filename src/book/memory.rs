//! A whole book in memory, which jobs change and formats write: its graph, and each position's facts.

use std::borrow::Borrow;
use std::hint::black_box;

use shakmaty::Chess;

use super::graph::BATCH;
use super::tbk::{BookNotes, Decoder, Encoder};
use super::{Engine, Evaluation, Graph, PackedMove, Record, Records, Source, starts};
use crate::chess::{Key, KeySet};
use crate::error::Result;

/// Each position's record as a `.tbk` has it, since most then take a few bytes.
#[derive(Debug, Default)]
pub(crate) struct Facts {
    bytes: Vec<u8>,
    /// For each position.
    spans: Vec<RecordPlace>,
    engines: Vec<Engine>,
}

/// Where a record lies among the bytes. Packed, since padding would cost every position four more.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed(4))]
struct RecordPlace {
    start: usize,
    length: u32,
}

impl Facts {
    fn bytes_of(&self, index: usize) -> &[u8] {
        let RecordPlace { start, length } = self.spans.get(index).copied().unwrap_or_default();
        &self.bytes[start..][..length as usize]
    }

    pub(crate) fn get(&self, index: usize) -> Record {
        Decoder::new(self.bytes_of(index), &self.engines).record().unwrap_or_default()
    }

    /// A record that has grown moves to the end, and its old place stays unused.
    pub(crate) fn set(&mut self, index: usize, record: &Record) {
        self.spans.resize(self.spans.len().max(index + 1), RecordPlace::default());
        let end = self.bytes.len();
        if !record.is_empty() {
            Encoder::new(&mut self.bytes, &mut self.engines).record(record);
        }
        let mut span = RecordPlace { start: end, length: (self.bytes.len() - end) as u32 };
        if span.length <= self.spans[index].length {
            span.start = self.spans[index].start;
            self.bytes.copy_within(end.., span.start);
            self.bytes.truncate(end);
        }
        self.spans[index] = span;
    }

    /// Brings a record into the cache.
    pub(super) fn fetch(&self, index: usize) -> u8 {
        let bytes = self.bytes_of(index);
        bytes.first().zip(bytes.last()).map_or(0, |(first, last)| first | last)
    }

    /// Whether anything is known of the position.
    pub(crate) fn has(&self, index: usize) -> bool {
        !self.bytes_of(index).is_empty()
    }

    /// Much quicker than to get the record.
    pub(crate) fn evaluation(&self, index: usize) -> Option<Evaluation<PackedMove>> {
        Decoder::new(self.bytes_of(index), &self.engines).evaluation()
    }

    /// As quick.
    pub(crate) fn has_searches(&self, index: usize) -> bool {
        Decoder::new(self.bytes_of(index), &[]).has_searches()
    }
}

#[derive(Debug, Default)]
pub(crate) struct MemoryBook {
    pub(crate) graph: Graph,
    pub(crate) facts: Facts,
    pub(crate) notes: BookNotes,
    /// See [`Source::starts`].
    pub(crate) starts: Vec<Chess>,
    /// See [`Source::has_written_weights`].
    pub(crate) written_weights: KeySet,
}

impl MemoryBook {
    /// Its graph lists each record's moves, and is not yet linked.
    pub(crate) fn of(records: impl IntoIterator<Item = Result<(Key, Record)>>) -> Result<MemoryBook> {
        let mut book = MemoryBook::default();
        for found in records {
            let (key, record) = found?;
            book.add(key, &record, record.edges.iter().map(|edge| edge.mv))?;
        }
        Ok(book)
    }

    /// What a walk from the start finds, for a book that cannot list its positions. It goes on from at most `limit`.
    pub(crate) fn explore(source: &dyn Source, limit: usize) -> Result<MemoryBook> {
        source.expect_walk()?;
        let roots = starts(|start| source.record(start.key(), start.position()).is_ok_and(|record| !record.is_empty()));
        let mut facts = Facts::default();
        let graph = Graph::explore(roots, |graph, here, onward| {
            if here.index.is_multiple_of(BATCH) {
                source.expect_look_ups(&Vec::from_iter((here.index..graph.len()).take(BATCH).map(|at| graph.key(at))));
            }
            let record = source.record(here.key, &here.position)?;
            let others = source.answered_moves(here.key).into_iter().filter(|&mv| record.edge(mv).is_none());
            let moves =
                record.edges.iter().map(|edge| edge.mv).chain(others).filter_map(|mv| mv.legal_in(&here.position));
            onward.moves.extend(moves.filter(|_| graph.len() < limit));
            facts.set(here.index, &record);
            Ok(())
        })?;
        Ok(MemoryBook { graph, facts, ..MemoryBook::default() })
    }

    /// Adds a new position, with the moves that a walk is to follow from it.
    pub(crate) fn add(&mut self, key: Key, record: &Record, moves: impl IntoIterator<Item = PackedMove>) -> Result<()> {
        if !record.is_empty() {
            self.facts.set(self.graph.list(key, moves)?, record);
        }
        Ok(())
    }

    /// Changes a position's facts. The graph does not follow a new move until it is extended.
    pub(crate) fn update<T>(&mut self, index: usize, change: impl FnOnce(&mut Record) -> T) -> T {
        let mut record = self.facts.get(index);
        let outcome = change(&mut record);
        self.facts.set(index, &record);
        outcome
    }

    /// The positions of which something is known.
    pub(crate) fn known(&self) -> impl Iterator<Item = usize> {
        (0..self.graph.len()).filter(|&index| self.facts.has(index))
    }

    /// The positions that have a search.
    pub(crate) fn searched(&self) -> Vec<usize> {
        (0..self.graph.len()).filter(|&index| self.facts.has_searches(index)).collect()
    }

    /// In the order of their keys.
    pub(crate) fn all(&self) -> impl Iterator<Item = (Key, Record)> {
        in_key_order(self)
    }

    pub(crate) fn into_records(self) -> Records<'static> {
        Box::new(in_key_order(self).map(Ok))
    }
}

fn in_key_order(book: impl Borrow<MemoryBook>) -> impl Iterator<Item = (Key, Record)> {
    let mut indices = Vec::from_iter(book.borrow().known().map(|index| index as u32));
    // Most are in order already, which this sort makes use of.
    indices.sort_by_key(|&index| book.borrow().graph.key(index as usize));
    (0..indices.len()).map(move |place| {
        let MemoryBook { graph, facts, .. } = book.borrow();
        // The positions of a walk lie in another order, and each would wait for memory in turn.
        if place.is_multiple_of(BATCH) {
            let batch = indices[place..].iter().take(BATCH).map(|&index| index as usize);
            black_box(batch.fold(0, |bits, index| bits | graph.key(index).0 | u64::from(facts.fetch(index))));
        }
        (graph.key(indices[place] as usize), facts.get(indices[place] as usize))
    })
}

impl Source for MemoryBook {
    fn record(&self, key: Key, _: &Chess) -> Result<Record> {
        Ok(self.graph.index(key).map(|index| self.facts.get(index)).unwrap_or_default())
    }

    fn records(&self) -> Option<Records<'_>> {
        Some(Box::new(self.all().map(Ok)))
    }

    fn has_written_weights(&self, key: Key) -> bool {
        self.written_weights.contains(&key)
    }

    fn notes(&self) -> Option<&BookNotes> {
        Some(&self.notes)
    }

    fn starts(&self) -> &[Chess] {
        &self.starts
    }

    fn entries(&self) -> Option<u64> {
        Some(self.known().map(|index| self.facts.get(index).edges.len() as u64).sum())
    }
}

/// Every position of any book, in the order of their keys.
pub(crate) fn all_records(source: &dyn Source) -> Result<Records<'_>> {
    source.records().map_or_else(|| Ok(MemoryBook::explore(source, usize::MAX)?.into_records()), Ok)
}
