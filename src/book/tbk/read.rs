//! Looks positions up without loading the book, in memory that does not depend on its size.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::sync::Arc;

use super::layout::VERSION;
use super::record::Decoder;
use super::{BookNotes, HEADER, INDEX_ENTRY, IndexEntry, MAX_BLOCK, TbkHeader, Totals, checksum};
use crate::book::key_search::Sorted;
use crate::book::{BookBytes, Engine, Record};
use crate::chess::Key;
use crate::error::{Error, Result};

/// Up to this size, all checksums take a few milliseconds, and are checked on opening.
const SMALL: u64 = 4 << 20;

#[derive(Clone, Debug)]
pub(crate) struct TbkReader {
    stored: Arc<BookBytes>,
    header: TbkHeader,
    notes: BookNotes,
    engines: Vec<Engine>,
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
        Ok(TbkReader { stored: stored.into(), header, notes, engines })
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

    /// See [`BookBytes::hold`].
    pub(crate) fn hold(&self) -> Result<()> {
        self.stored.hold()
    }

    /// An empty record where the book does not have the position.
    pub(crate) fn find(&self, key: Key) -> Result<Record> {
        let number = self.block_of(key)?;
        let block = self.block(number)?;
        if !block.keys.contains(&key) {
            return Err(damaged(self.path(), "its index"));
        }
        let mut rest = Decoder { bytes: &block.bytes, engines: &self.engines };
        while !rest.bytes.is_empty() {
            let (found, body) = rest.next_record().ok_or_else(|| self.damaged_block(number))?;
            if found == key {
                return body.record().ok_or_else(|| self.damaged_block(number));
            } else if found > key {
                break;
            }
        }
        Ok(Record::default())
    }

    /// Every record, in the order of their keys.
    pub(crate) fn all(&self) -> impl Iterator<Item = Result<(Key, Record)>> {
        (0..self.header.blocks()).flat_map(|number| match self.records(number) {
            Ok(records) => records.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        })
    }

    /// As [`TbkReader::all`], without the blocks that are damaged.
    pub(crate) fn into_sound_records(self) -> impl Iterator<Item = (Key, Record)> {
        (0..self.header.blocks()).flat_map(move |number| self.records(number).unwrap_or_default())
    }

    fn records(&self, number: u64) -> Result<Vec<(Key, Record)>> {
        let block = self.block(number)?;
        let mut rest = Decoder { bytes: &block.bytes, engines: &self.engines };
        let mut records: Vec<(Key, Record)> = Vec::new();
        while !rest.bytes.is_empty() {
            let is_in_order = |key: &Key| block.keys.contains(key) && records.last().is_none_or(|(last, _)| last < key);
            let next = rest.next_record().filter(|(key, _)| is_in_order(key));
            let record = next.and_then(|(key, body)| Some((key, body.record()?)));
            records.push(record.ok_or_else(|| self.damaged_block(number))?);
        }
        Ok(records)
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
