//! The one editable book, which jobs fill and formats write.

use shakmaty::{Chess, Move};

use super::tbk::BookNotes;
use super::{Graph, PackedMove, Reached, Record, Records, Source, packed, roots, walk, walk_from};
use crate::chess::{Key, KeyMap, KeySet};
use crate::error::{Error, Result};

/// A draft is held in memory, at some 400 bytes a position.
const MAX_POSITIONS: usize = 20_000_000;

#[derive(Debug, Default)]
pub(crate) struct Draft {
    pub(crate) notes: BookNotes,
    /// See [`Source::starts`].
    pub(crate) starts: Vec<Chess>,
    records: KeyMap<Record>,
    /// See [`Source::has_written_weights`].
    pub(crate) written_weights: KeySet,
}

impl Draft {
    pub(crate) fn new(notes: BookNotes) -> Draft {
        Draft { notes, ..Draft::default() }
    }

    /// All of a book. One that cannot list its positions is walked from the start.
    pub(crate) fn copy(source: &dyn Source) -> Result<Draft> {
        let mut draft = Draft::new(source.as_tbk().map(|book| book.notes().clone()).unwrap_or_default());
        if let Some(records) = source.records() {
            for found in records {
                let (key, record) = found?;
                draft.insert(key, record)?;
            }
            return Ok(draft);
        }
        source.expect_walk()?;
        walk(|_, here| {
            let node = source.node(here.key, &here.position)?;
            let moves = node.edges.iter().map(|edge| edge.mv).collect();
            draft.insert(here.key, packed(node))?;
            Ok(moves)
        })?;
        Ok(draft)
    }

    /// Follows every move of the book.
    pub(crate) fn walk(&self) -> Result<Graph> {
        walk_from(roots(self)?, |_, here| Ok(self.moves(here)))
    }

    /// A position's legal moves, in an order that does not depend on how they were added.
    pub(crate) fn moves(&self, here: &Reached) -> Vec<Move> {
        let edges = self.record(here.key).into_iter().flat_map(|record| &record.edges);
        let mut moves: Vec<Move> = edges.filter_map(|edge| edge.mv.legal_in(&here.position)).collect();
        moves.sort_unstable_by_key(|&mv| PackedMove::of(mv));
        moves
    }

    pub(crate) fn len(&self) -> usize {
        self.records.len()
    }

    pub(crate) fn record(&self, key: Key) -> Option<&Record> {
        self.records.get(&key)
    }

    pub(crate) fn record_mut(&mut self, key: Key) -> &mut Record {
        self.records.entry(key).or_default()
    }

    /// In no order.
    pub(crate) fn records_mut(&mut self) -> impl Iterator<Item = (Key, &mut Record)> {
        self.records.iter_mut().map(|(key, record)| (*key, record))
    }

    pub(crate) fn insert(&mut self, key: Key, record: Record) -> Result<()> {
        if self.records.len() >= MAX_POSITIONS {
            return Err(Error::Data(format!(
                "the book is over the limit of {MAX_POSITIONS} positions for this job; thin it with `tabiya merge --mode sum --min-games N`"
            )));
        }
        if !record.is_empty() {
            self.records.insert(key, record);
        }
        Ok(())
    }

    /// The records in the order of their keys.
    pub(crate) fn into_records(self) -> Records<'static> {
        let mut records = Vec::from_iter(self.records);
        records.sort_unstable_by_key(|(key, _)| *key);
        Box::new(records.into_iter().map(Ok))
    }
}

impl Source for Draft {
    fn record(&self, key: Key, _: &Chess) -> Result<Record> {
        Ok(self.records.get(&key).cloned().unwrap_or_default())
    }

    fn records(&self) -> Option<Records<'_>> {
        let mut records = Vec::from_iter(&self.records);
        records.sort_unstable_by_key(|(key, _)| **key);
        Some(Box::new(records.into_iter().map(|(key, record)| Ok((*key, record.clone())))))
    }

    fn has_written_weights(&self, key: Key) -> bool {
        self.written_weights.contains(&key)
    }

    fn starts(&self) -> &[Chess] {
        &self.starts
    }

    fn keys(&self) -> Result<Vec<Key>> {
        Ok(self.records.keys().copied().collect())
    }

    fn entries(&self) -> Option<u64> {
        Some(self.records.values().map(|record| record.edges.len() as u64).sum())
    }
}
