//! Polyglot books: 16-byte entries, sorted by key, and searched on disk.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use shakmaty::Chess;

use super::key_search::{Directory, Sorted};
use super::{BookBytes, PackedMove, Record, Records, Source};
use crate::chess::Key;
use crate::error::{Error, Result};

const ENTRY: usize = 16;
/// Entries that one read fetches, in going through the book and in looking a position up.
const BLOCK: u64 = 256;
const WINDOW: u64 = 32;
/// No position has as many.
const MAX_MOVES: u64 = 256;
/// Keys are spread evenly. A whole book's highest is as low as a cut one's less often than this.
const CHANCE_OF_FALSE_ALARM: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PolyglotEntry {
    pub(crate) key: Key,
    pub(crate) mv: PackedMove,
    pub(crate) weight: u16,
    /// What other programs have noted.
    pub(crate) learn: u32,
}

impl PolyglotEntry {
    fn read(bytes: &[u8; ENTRY]) -> PolyglotEntry {
        let bits = u128::from_be_bytes(*bytes);
        PolyglotEntry {
            key: Key((bits >> 64) as u64),
            mv: PackedMove((bits >> 48) as u16),
            weight: (bits >> 32) as u16,
            learn: bits as u32,
        }
    }

    pub(crate) fn bytes(self) -> [u8; ENTRY] {
        (u128::from(self.key.0) << 64
            | u128::from(self.mv.0) << 48
            | u128::from(self.weight) << 32
            | u128::from(self.learn))
        .to_be_bytes()
    }

    /// Entries with key 0 may hold a header in place of a move.
    pub(crate) fn is_header(&self) -> bool {
        self.key.0 == 0
    }
}

/// A position's entries as one record. A move that stands twice has both weights.
fn record_of(entries: impl IntoIterator<Item = PolyglotEntry>) -> Record {
    let mut record = Record::default();
    for entry in entries {
        let edge = record.edge_mut(entry.mv);
        *edge.weight.get_or_insert(0) += u64::from(entry.weight);
        edge.learn = edge.learn.max(entry.learn);
    }
    record
}

fn disorder(sample: &[PolyglotEntry]) -> Option<&'static str> {
    let impossible = sample.iter().filter(|entry| !entry.is_header() && entry.mv.coordinates().is_none()).count();
    if !sample.is_sorted_by_key(|entry| entry.key) {
        Some("its keys are not in order")
    } else if sample.iter().any(|entry| entry.key.0 > 0) || sample.is_empty() {
        (impossible * 2 > sample.len()).then_some("its entries hold no moves")
    } else {
        Some("all its keys are zero")
    }
}

fn cut_at(sample: &[PolyglotEntry], entries: u64) -> Option<f64> {
    let covered = sample.last()?.key.0 as f64 / u64::MAX as f64;
    let first = &sample[..sample.len().min(BLOCK as usize)];
    let first_positions = first.chunk_by(|one, other| one.key == other.key).count();
    let positions = entries as f64 * first_positions as f64 / first.len() as f64;
    (covered.powf(positions) < CHANCE_OF_FALSE_ALARM).then_some(covered)
}

#[derive(Debug)]
pub(crate) struct PolyglotReader {
    stored: BookBytes,
    len: u64,
    directory: OnceLock<Directory>,
    /// The part of the range of keys that a cut book covers.
    cut_at: Option<f64>,
}

impl PolyglotReader {
    /// Opens a book after looking at a sample of it, so that its size does not matter.
    pub(crate) fn open(stored: BookBytes) -> Result<PolyglotReader> {
        let size = stored.len();
        let reader = PolyglotReader { stored, len: size / ENTRY as u64, directory: OnceLock::new(), cut_at: None };
        let sample = reader.sample()?;
        let cause = if size.is_multiple_of(ENTRY as u64) {
            disorder(&sample).map(str::to_owned)
        } else {
            Some(format!(
                "its {size} bytes are not a whole number of 16-byte entries, so it is cut short or in another format"
            ))
        };
        match cause {
            None => Ok(PolyglotReader { cut_at: cut_at(&sample, reader.len), ..reader }),
            Some(cause) => Err(Error::data(
                reader.path(),
                format!("not a Polyglot book: {cause}; get a fresh copy, or make one with `tabiya build`"),
            )),
        }
    }

    /// The first entries, some from all over the book, and the last ones.
    fn sample(&self) -> Result<Vec<PolyglotEntry>> {
        let mut sample = self.block(0)?;
        let last_block = self.len.saturating_sub(BLOCK).max(BLOCK);
        for index in (BLOCK..last_block).step_by((self.len / 64).max(1) as usize) {
            sample.extend(self.stretch(index, 1)?);
        }
        if last_block < self.len {
            sample.extend(self.block(last_block)?);
        }
        Ok(sample)
    }

    /// Polyglot has no length or checksum, so its keys are all that can show a cut.
    pub(crate) fn cut(&self) -> Option<Error> {
        let percent = (1000.0 * self.cut_at?).floor() / 10.0;
        let cause = format!("it is cut short: its keys stop at {percent}% of their range; get a fresh copy");
        Some(Error::data(self.path(), cause))
    }

    pub(crate) fn path(&self) -> &Path {
        self.stored.path()
    }

    pub(crate) fn find_entries(&self, key: Key) -> Result<Vec<PolyglotEntry>> {
        let start = match self.directory.get().map(|directory| directory.places(key)) {
            Some(places) if places.len() as u64 <= WINDOW => places.start as u64,
            _ => self.partition_point(key, |other| other < key)?,
        };
        let mut found = Vec::new();
        for first in (start..self.len.min(start + WINDOW + MAX_MOVES)).step_by(WINDOW as usize) {
            for entry in self.stretch(first, WINDOW)? {
                if entry.key > key {
                    return Ok(found);
                } else if entry.key == key {
                    found.push(entry);
                }
            }
        }
        Ok(found)
    }

    /// As [`PolyglotReader::all`], with an error for a cut book, and at an entry that is out of order.
    pub(crate) fn checked(&self) -> impl Iterator<Item = Result<PolyglotEntry>> {
        let mut previous = Key(0);
        self.cut().map(Err).into_iter().chain(self.all()).map(move |entry| {
            let entry = entry?;
            if entry.key < std::mem::replace(&mut previous, entry.key) {
                return Err(Error::data(self.path(), "its keys are not in order; `tabiya check` shows where"));
            }
            Ok(entry)
        })
    }

    /// The entries before the first position, in which some programs describe the book.
    pub(crate) fn header(&self) -> Result<Vec<PolyglotEntry>> {
        Ok(self.block(0)?.into_iter().take_while(PolyglotEntry::is_header).collect())
    }

    /// Every entry, in the file's order.
    pub(crate) fn all(&self) -> impl Iterator<Item = Result<PolyglotEntry>> {
        (0..self.len).step_by(BLOCK as usize).flat_map(|first| match self.block(first) {
            Ok(entries) => entries.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        })
    }

    fn block(&self, first: u64) -> Result<Vec<PolyglotEntry>> {
        Ok(self.stretch(first, BLOCK)?.collect())
    }

    fn stretch(&self, first: u64, count: u64) -> Result<impl Iterator<Item = PolyglotEntry>> {
        let bytes = self.read(first..self.len.min(first + count))?;
        Ok((0..bytes.len() / ENTRY).map(move |place| PolyglotEntry::read(&bytes.as_chunks().0[place])))
    }
}

impl Source for PolyglotReader {
    fn record(&self, key: Key, _: &Chess) -> Result<Record> {
        self.find_entries(key).map(record_of)
    }

    fn records(&self) -> Option<Records<'_>> {
        let mut entries = self.checked().filter(|entry| !entry.as_ref().is_ok_and(PolyglotEntry::is_header)).peekable();
        Some(Box::new(std::iter::from_fn(move || {
            Some(entries.next()?.map(|first| {
                let is_same = |next: &Result<PolyglotEntry>| next.as_ref().is_ok_and(|next| next.key == first.key);
                let others = std::iter::from_fn(|| entries.next_if(is_same)?.ok());
                (first.key, record_of([first].into_iter().chain(others)))
            }))
        })))
    }

    /// With a directory that spares most of each search.
    fn expect_walk(&self) -> Result<()> {
        self.stored.hold()?;
        if self.stored.is_in_memory() && self.directory.get().is_none() {
            let directory = Directory::of(self.len as usize, self.stretch(0, self.len)?.map(|entry| entry.key));
            self.directory.get_or_init(|| directory);
        }
        Ok(())
    }

    fn entries(&self) -> Option<u64> {
        Some(self.len)
    }
}

impl Sorted<ENTRY> for PolyglotReader {
    fn count(&self) -> u64 {
        self.len
    }

    fn key_of(entry: &[u8; ENTRY]) -> Key {
        PolyglotEntry::read(entry).key
    }

    fn read(&self, places: Range<u64>) -> Result<Cow<'_, [u8]>> {
        self.stored.read(places.start * ENTRY as u64, (places.end - places.start) as usize * ENTRY)
    }
}
