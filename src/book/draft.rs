//! The one editable book, which jobs fill and formats write.

use shakmaty::Chess;

use super::{Graph, Records, Source, Ways, packed, roots, walk, walk_from};
use crate::chess::{Key, KeyMap};
use crate::error::{Error, Result};
use crate::format::destination::Destination;
use crate::format::journal::{self, Journal, JournalEntry, SearchScope};
use crate::format::output::Output;
use crate::format::packed::{PackedMove, Record};
use crate::format::tbk::{self, BookNotes};

/// A draft is held in memory, at some 400 bytes a position.
const MAX_POSITIONS: usize = 20_000_000;

#[derive(Debug, Default)]
pub(crate) struct Draft {
    pub(crate) notes: BookNotes,
    /// See [`Source::starts`].
    pub(super) starts: Vec<Chess>,
    records: KeyMap<Record>,
    journal: Option<Journal>,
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
        walk(Vec::new(), |_, here| {
            let node = source.node(here.key, &here.position)?;
            let moves = node.edges.iter().map(|edge| edge.mv).collect();
            draft.insert(here.key, packed(node))?;
            Ok(moves)
        })?;
        Ok(draft)
    }

    /// Follows every move of the book. Where a position has none, other moves may lead on to `wanted` ones.
    pub(crate) fn walk(&self, wanted: Vec<Key>) -> Result<Graph> {
        walk_from(roots(self)?, wanted, |_, here| {
            let edges = self.record(here.key).into_iter().flat_map(|record| &record.edges);
            let mut moves: Vec<_> = edges.filter_map(|edge| edge.mv.legal_in(&here.position)).collect();
            // So that nothing depends on the order in which moves were added.
            moves.sort_unstable_by_key(|&mv| PackedMove::of(mv));
            Ok(Ways { may_bridge: moves.is_empty(), moves })
        })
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

    /// Takes over the searches that an interrupted job left, and counts them. One whose move is illegal, or whose
    /// position the book does not reach, is spoiled.
    pub(crate) fn take_over(&mut self, unsaved: Vec<JournalEntry>) -> Result<usize> {
        if unsaved.is_empty() {
            return Ok(0);
        }
        let mut by_key = KeyMap::<Vec<JournalEntry>>::default();
        for entry in unsaved {
            by_key.entry(entry.key).or_default().push(entry);
        }
        let wanted = self.records.keys().chain(by_key.keys()).copied().collect();
        let mut taken = 0;
        walk_from(roots(self)?, wanted, |_, here| {
            for entry in by_key.remove(&here.key).unwrap_or_default() {
                if entry.search.best.is_none_or(|mv| mv.legal_in(&here.position).is_some()) {
                    self.apply(entry);
                    taken += 1;
                }
            }
            // The job may have gone on along the engine's moves.
            let node = self.node(here.key, &here.position)?;
            let moves = node.edges.iter().map(|edge| edge.mv).chain(node.searches().filter_map(|search| search.best));
            Ok(Ways { moves: moves.collect(), may_bridge: node.edges.is_empty() })
        })?;
        Ok(taken)
    }

    /// From now on, each search goes into the journal too.
    pub(crate) fn keep_journal(&mut self, journal: Journal) {
        self.journal = Some(journal);
    }

    /// Records a search, which is safe from a kill once this returns.
    pub(crate) fn note(&mut self, entry: JournalEntry) -> Result<()> {
        if let Some(journal) = &mut self.journal {
            journal.append(&entry)?;
        }
        self.apply(entry);
        Ok(())
    }

    fn apply(&mut self, entry: JournalEntry) {
        let record = self.record_mut(entry.key);
        match entry.scope {
            SearchScope::All => record.evaluate(entry.search),
            SearchScope::Rest => record.add_alternative(entry.search),
        }
    }

    /// Writes a `.tbk`, after which the journal is empty.
    pub(crate) fn save(&mut self, destination: &Destination) -> Result<()> {
        self.write(destination.output()?)?.commit()?;
        match &mut self.journal {
            Some(journal) => journal.clear()?,
            None => journal::remove(destination.path()),
        }
        Ok(())
    }

    pub(super) fn write(&mut self, output: Output) -> Result<Output> {
        let mut writer = tbk::TbkWriter::new(output)?;
        let mut records: Vec<(&Key, &mut Record)> = self.records.iter_mut().collect();
        records.sort_unstable_by_key(|(key, _)| **key);
        for (&key, record) in records {
            writer.position(key, record)?;
        }
        writer.finish(&self.notes)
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
