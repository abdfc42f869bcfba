//! ChessBase's books: a hash table of positions in three files, searched in place.
//!
//! The format is unpublished. It follows Steinar H. Gunderson's description and the readers of DroidFish and
//! Daydreamer. Where they disagree, real books decided: the mover's wins are the third count of the position after the
//! move, and a board is mirrored if nobody can castle and the mover's king is on files a to d. No tested book had a
//! promotion. A move has no counts of its own, so its games include those that transpose to its position.

mod codes;
mod entry;
mod key;
#[cfg(test)]
mod tests;
mod weight;

use std::path::{Path, PathBuf};

use shakmaty::{Chess, Position};

use self::entry::{CtgEntry, entries};
use self::key::Normalised;
use crate::book::{BookBytes, PackedMove, Record, Source};
use crate::chess::{Key, after};
use crate::error::{Error, Result};
use crate::files;

const PAGE: u64 = 4096;
const SLOTS_HEADER: u64 = 16;
const BITMAP_HEADER: u64 = 12;
/// Where numbers lie in the three headers.
const PAGE_COUNT_AT: usize = 16;
const POSITIONS_AT: usize = 24;
const SLOT_COUNT_AT: usize = 4;
const FIRST_UNSPLIT_AT: usize = 8;

#[derive(Debug)]
pub(crate) struct CtgReader {
    /// `.ctg`
    pages: BookBytes,
    page_count: u32,
    positions: u32,
    /// `.cto`, the page of each slot.
    slots: BookBytes,
    slot_count: u32,
    /// From `.ctb`: no slot from this one on has been split.
    first_unsplit: u32,
}

fn number_at(bytes: &[u8], at: usize) -> u32 {
    bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |&bytes| u32::from_be_bytes(bytes))
}

fn damaged(file: &BookBytes, cause: &str) -> Error {
    Error::data(file.path(), format!("the CTG book is {cause}; get a fresh copy of its three files"))
}

/// A book's file with this extension. Books from Windows come in either case.
fn part(path: &Path, extension: &str) -> PathBuf {
    let upper = path.with_extension(extension.to_ascii_uppercase());
    let lower = path.with_extension(extension);
    if !lower.exists() && upper.exists() { upper } else { lower }
}

fn open_part(path: &Path, extension: &str) -> Result<BookBytes> {
    let path = part(path, extension);
    if !path.exists() {
        let cause = "it is missing, and a CTG book needs its .ctg, .cto and .ctb files side by side";
        return Err(Error::read(&path)(std::io::Error::new(std::io::ErrorKind::NotFound, cause)));
    }
    BookBytes::open(&path)
}

impl CtgReader {
    /// `named` is any of the three files.
    pub(crate) fn open(named: BookBytes) -> Result<CtgReader> {
        let is_index = ["cto", "ctb"].contains(&&*files::extension(named.path()));
        let pages = if is_index { open_part(named.path(), "ctg")? } else { named };
        let header = pages.head(PAGE as usize)?;
        let page_count = number_at(&header, PAGE_COUNT_AT);
        if pages.len() < PAGE * (u64::from(page_count) + 1) {
            return Err(damaged(&pages, "cut short, or is no CTG book"));
        }
        let slots = open_part(pages.path(), "cto")?;
        let slots_header = slots.head(SLOTS_HEADER as usize)?;
        let slot_count = number_at(&slots_header, SLOT_COUNT_AT);
        if !slots_header.starts_with(&[0, SLOTS_HEADER as u8]) || slots.len() < SLOTS_HEADER + 4 * u64::from(slot_count)
        {
            return Err(damaged(&slots, "cut short or damaged in this file"));
        }
        let bitmap = open_part(pages.path(), "ctb")?;
        let bitmap_header = bitmap.head(BITMAP_HEADER as usize)?;
        let first_unsplit = number_at(&bitmap_header, FIRST_UNSPLIT_AT);
        if !bitmap_header.starts_with(&[0, BITMAP_HEADER as u8])
            || bitmap.len() < BITMAP_HEADER + u64::from(first_unsplit / 8)
        {
            return Err(damaged(&bitmap, "cut short or damaged in this file"));
        }
        Ok(CtgReader {
            positions: number_at(&header, POSITIONS_AT),
            pages,
            page_count,
            slots,
            slot_count,
            first_unsplit,
        })
    }

    /// No book shows whether a pinned pawn's en passant capture counts, so both keys are tried.
    fn find<T>(&self, position: &Chess, read: fn(&CtgEntry) -> T) -> Result<Option<T>> {
        let normalised = Normalised::of(position);
        let found = self.find_key(&normalised.key(true), read)?;
        if found.is_none() && position.pseudo_legal_ep_square() != position.legal_ep_square() {
            return self.find_key(&normalised.key(false), read);
        }
        Ok(found)
    }

    /// The table grows by splitting slots, so ever more of the hash is tried until a slot has a page.
    fn find_key<T>(&self, key: &[u8], read: fn(&CtgEntry) -> T) -> Result<Option<T>> {
        let hash = key::hash(key);
        for bits in 0..u32::BITS - 1 {
            let mask = (1 << bits) - 1;
            let slot = (hash & mask) + mask;
            if let Some(page) = self.page_of(slot)? {
                return self.with_page(page, |found| found.iter().find(|entry| entry.key == key).map(read));
            }
            if slot >= self.first_unsplit {
                break;
            }
        }
        Ok(None)
    }

    fn page_of(&self, slot: u32) -> Result<Option<u32>> {
        if slot >= self.slot_count {
            return Ok(None);
        }
        match number_at(&self.slots.read(SLOTS_HEADER + 4 * u64::from(slot), 4)?, 0) {
            u32::MAX => Ok(None),
            page if page < self.page_count => Ok(Some(page)),
            page => {
                Err(damaged(&self.slots, &format!("damaged: slot {slot} names page {page}, which it does not have")))
            }
        }
    }

    fn with_page<T>(&self, number: u32, read: impl FnOnce(&[CtgEntry]) -> T) -> Result<T> {
        let page = self.pages.read(PAGE * (u64::from(number) + 1), PAGE as usize)?;
        let found = entries(&page).ok_or_else(|| damaged(&self.pages, &format!("damaged in page {number}")))?;
        Ok(read(&found))
    }
}

impl Source for CtgReader {
    /// Codes that are unknown, or give no legal move, are passed over.
    fn record(&self, _: Key, position: &Chess) -> Result<Record> {
        let normalised = Normalised::of(position);
        let mut record = Record::default();
        for [code, glyph] in self.find(position, |entry| entry.moves.to_vec())?.unwrap_or_default() {
            let mut readings = Vec::new();
            for mv in codes::readings(code, &normalised, position) {
                readings.push((PackedMove::of(mv), self.find(&after(position, mv), |entry| entry.statistics())?));
            }
            // Of two readings the right one leads to a position of the book.
            let reading = readings.iter().find(|(_, figures)| figures.is_some()).or(readings.first());
            if let Some(&(mv, figures)) = reading.filter(|(mv, _)| record.edge(*mv).is_none()) {
                record.edges.push(weight::edge(mv, glyph, figures.unwrap_or_default()));
            }
        }
        Ok(record)
    }

    fn expect_walk(&self) -> Result<()> {
        self.pages.hold().and(self.slots.hold())
    }

    /// Reads every slot and page, and counts the entries.
    fn verify(&self) -> Result<u64> {
        for slot in 0..self.slot_count {
            self.page_of(slot)?;
        }
        (0..self.page_count).map(|number| Ok(self.with_page(number, |found| found.len())? as u64)).sum()
    }

    /// By the header, which may count deleted ones too.
    fn entries(&self) -> Option<u64> {
        Some(self.positions.into())
    }
}
