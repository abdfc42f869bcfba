//! Looks positions up without loading the book, in memory that does not depend on its size.

use std::borrow::Cow;
use std::hint::black_box;
use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use shakmaty::Chess;

use super::layout::VERSION;
use super::record::Decoder;
use super::{BookNotes, HEADER, INDEX_ENTRY, IndexEntry, MAX_BLOCK, TbkHeader, Totals, checksum};
use crate::book::key_search::Sorted;
use crate::book::{BookBytes, Engine, KeyedBook, MemoryBook, Record, Records, Source, Unsaved, back_up};
use crate::chess::Key;
use crate::error::{Error, Result};

/// Up to this size, all checksums take a few milliseconds, and are checked on opening.
const SMALL: u64 = 4 << 20;
/// The bytes of a position with one move and its results.
const SHORT_RECORD: usize = 16;
const CACHE_LINE: usize = 64;
/// A look-up takes as long as reading so many records in turn.
const LOOK_UP_COST: u64 = 8;

#[derive(Clone, Debug)]
pub(crate) struct TbkReader {
    stored: Arc<BookBytes>,
    header: TbkHeader,
    notes: BookNotes,
    engines: Vec<Engine>,
    unsaved: Option<Arc<Unsaved>>,
    /// With the unsaved searches backed up, once a job has said that it can wait for that.
    resumed: Arc<OnceLock<MemoryBook>>,
}

struct Block<'a> {
    bytes: Cow<'a, [u8]>,
    keys: RangeInclusive<Key>,
}

fn damaged(path: &Path, part: &str) -> Error {
    Error::data(path, format!("the book is damaged in {part}; get a fresh copy, or make it again"))
}

/// What a later Tabiya wrote can be neither read nor made again by this one.
pub(crate) fn refuse_later_version(stored: &BookBytes) -> Result<()> {
    match TbkHeader::version(&stored.head(HEADER)?) {
        Some(version) if version > VERSION => Err(Error::data(
            stored.path(),
            format!("the book has format version {version}, and this Tabiya reads version {VERSION}; upgrade Tabiya"),
        )),
        _ => Ok(()),
    }
}

impl TbkReader {
    pub(crate) fn open(stored: BookBytes) -> Result<TbkReader> {
        let reader = TbkReader::open_unchecked(stored)?;
        if reader.stored.len() <= SMALL {
            for number in 0..reader.header.blocks() {
                reader.block(number)?;
            }
        }
        Ok(reader)
    }

    /// Reads only the header and the notes. Each look-up still checks its own block.
    pub(crate) fn open_unchecked(stored: BookBytes) -> Result<TbkReader> {
        let path = stored.path();
        let head = stored.head(HEADER)?;
        refuse_later_version(&stored)?;
        if head.len() < HEADER {
            return Err(cut_short(&stored, format!("at least {HEADER}")));
        }
        let header =
            TbkHeader::read(&head).filter(|header| header.blocks() > 0).ok_or_else(|| damaged(path, "its header"))?;
        if stored.len() < header.length {
            return Err(cut_short(&stored, format!("its {}", header.length)));
        }
        let text = stored.read(header.notes_offset, (header.length - header.notes_offset) as usize)?;
        if stored.len() > header.length || crc32fast::hash(&text) != header.notes_checksum {
            return Err(damaged(path, "its last bytes"));
        }
        let (notes, engines) = BookNotes::read(&String::from_utf8_lossy(&text));
        Ok(TbkReader { stored: stored.into(), header, notes, engines, unsaved: None, resumed: Arc::default() })
    }

    /// The book with the searches that a stopped job has left. The next job that writes it saves them.
    pub(crate) fn with_unsaved(mut self, unsaved: Unsaved) -> TbkReader {
        let Some(last) = unsaved.searches().last() else { return self };
        self.engines.push(last.search.engine.clone());
        self.notes.nodes = unsaved.nodes().or(self.notes.nodes);
        TbkReader { unsaved: Some(unsaved.into()), ..self }
    }

    fn has_unsaved(&self) -> bool {
        self.unsaved.is_some()
    }

    /// For a job that can wait: from now on, look-ups see the unsaved searches with their values backed up.
    pub(crate) fn back_up_unsaved(&self) -> Result<()> {
        if let Some(unsaved) = self.unsaved.as_ref().filter(|_| self.resumed.get().is_none()) {
            let _ = self.resumed.set(self.resume(unsaved)?);
        }
        Ok(())
    }

    fn resume(&self, unsaved: &Unsaved) -> Result<MemoryBook> {
        let mut book = MemoryBook::of(self.all())?;
        book.graph.link_whole()?;
        unsaved.add_to(&mut book)?;
        back_up(&mut book);
        Ok(book)
    }

    pub(crate) fn path(&self) -> &Path {
        self.stored.path()
    }

    pub(crate) fn totals(&self) -> Totals {
        self.header.totals
    }

    pub(crate) fn notes(&self) -> &BookNotes {
        &self.notes
    }

    pub(crate) fn engines(&self) -> &[Engine] {
        &self.engines
    }

    pub(crate) fn has_evaluations(&self) -> bool {
        !self.engines.is_empty()
    }

    /// Every saved record, in the order of their keys. A damaged block is one error.
    pub(crate) fn all(&self) -> impl Iterator<Item = Result<(Key, Record)>> + use<> {
        let book = self.clone();
        (0..self.header.blocks())
            .flat_map(move |number| book.block_records(number).unwrap_or_else(|error| vec![Err(error)]))
    }

    fn block_records(&self, number: u64) -> Result<Vec<Result<(Key, Record)>>> {
        let block = self.block(number)?;
        let mut rest = Decoder::new(&block.bytes, &self.engines);
        let mut records = Vec::with_capacity(block.bytes.len() / SHORT_RECORD);
        let mut last = None;
        while !rest.is_empty() {
            let next =
                rest.next_record().filter(|&(key, _)| block.keys.contains(&key) && last.replace(key) < Some(key));
            let record = next.and_then(|(key, body)| Some((key, body.record().filter(is_well_formed)?)));
            records.push(Ok(record.ok_or_else(|| self.damaged_block(number))?));
        }
        Ok(records)
    }

    /// As [`TbkReader::all`], with the unsaved searches.
    pub(crate) fn whole(&self) -> Records<'static> {
        match self.unsaved.as_ref().map(|unsaved| self.resume(unsaved)) {
            None => Box::new(self.all()),
            Some(Ok(book)) => book.into_records(),
            Some(Err(error)) => Box::new([Err(error)].into_iter()),
        }
    }

    /// The last block whose range starts at or before the key.
    fn block_of(&self, key: Key) -> Result<u64> {
        Ok(self.partition_point(key, |first_key| first_key <= key)?.saturating_sub(1))
    }

    fn block(&self, number: u64) -> Result<Block<'_>> {
        let entries = self.read(number..self.count().min(number + 2))?;
        let entry = IndexEntry::read(&entries).ok_or_else(|| self.damaged_block(number))?;
        let next = IndexEntry::read(&entries[INDEX_ENTRY..]);
        let end = next.map_or(self.header.index_offset, |next| next.offset);
        let last_key = Key(next.map_or(u64::MAX, |next| next.first_key.0.wrapping_sub(1)));
        if entry.offset > end || end > self.header.index_offset || end - entry.offset > MAX_BLOCK {
            return Err(damaged(self.path(), "its index"));
        }
        let bytes = self.stored.read(entry.offset, (end - entry.offset) as usize)?;
        if checksum(entry.first_key, last_key, &bytes) != entry.checksum {
            return Err(self.damaged_block(number));
        }
        Ok(Block { bytes, keys: entry.first_key..=last_key })
    }

    fn damaged_block(&self, number: u64) -> Error {
        damaged(self.path(), &format!("block {} of {}", number + 1, self.header.blocks()))
    }
}

/// In a file the moves are in order, and have no learn fields.
fn is_well_formed(record: &Record) -> bool {
    record.edges.is_sorted_by(|one, other| one.mv < other.mv) && record.edges.iter().all(|edge| edge.learn == 0)
}

impl KeyedBook for TbkReader {
    /// As it is saved. An empty record where the book does not have the position.
    fn find(&self, key: Key) -> Result<Record> {
        let number = self.block_of(key)?;
        let block = self.block(number)?;
        if !block.keys.contains(&key) {
            return Err(damaged(self.path(), "its index"));
        }
        // Each record says where the next starts, so a block that is not in the cache would come line by line.
        black_box(block.bytes.iter().step_by(CACHE_LINE).fold(0, |bits, byte| bits | byte));
        let mut rest = Decoder::new(&block.bytes, &self.engines);
        while !rest.is_empty() {
            let (found, body) = rest.next_record().ok_or_else(|| self.damaged_block(number))?;
            if found == key {
                return body.record().filter(is_well_formed).ok_or_else(|| self.damaged_block(number));
            } else if found > key {
                break;
            }
        }
        Ok(Record::default())
    }

    fn is_quicker_whole(&self, look_ups: usize) -> bool {
        self.has_unsaved() || look_ups as u64 * LOOK_UP_COST >= self.totals().positions
    }
}

impl Source for TbkReader {
    fn record(&self, key: Key, position: &Chess) -> Result<Record> {
        if let Some(resumed) = self.resumed.get() {
            return resumed.record(key, position);
        }
        let mut record = self.find(key)?;
        if let Some(unsaved) = &self.unsaved {
            unsaved.lie_over(&mut record, key, position);
        }
        Ok(record)
    }

    fn records(&self) -> Option<Records<'_>> {
        self.resumed.get().map_or_else(|| Some(self.whole()), MemoryBook::records)
    }

    fn expect_walk(&self) -> Result<()> {
        if self.has_unsaved() { self.back_up_unsaved() } else { self.stored.hold() }
    }

    fn entries(&self) -> Option<u64> {
        Some(self.totals().moves)
    }

    fn notes(&self) -> Option<&BookNotes> {
        Some(&self.notes)
    }

    fn evaluated_books(&self) -> Vec<&dyn KeyedBook> {
        Vec::from_iter(self.has_evaluations().then_some(self as _))
    }
}

fn cut_short(stored: &BookBytes, whole: String) -> Error {
    let cause = format!("the book is cut short: it has {} of {whole} bytes; get a fresh copy", stored.len());
    Error::data(stored.path(), cause)
}

/// The index of the blocks.
impl Sorted<INDEX_ENTRY> for TbkReader {
    fn count(&self) -> u64 {
        self.header.blocks()
    }

    fn key_of(entry: &[u8; INDEX_ENTRY]) -> Key {
        IndexEntry::read(entry).map_or(Key(0), |entry| entry.first_key)
    }

    fn read(&self, places: Range<u64>) -> Result<Cow<'_, [u8]>> {
        let offset = self.header.index_offset + places.start * INDEX_ENTRY as u64;
        self.stored.read(offset, (places.end - places.start) as usize * INDEX_ENTRY)
    }
}
