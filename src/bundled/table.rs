//! The packed form of the bundled data, which is read in place. `openings/packing.py` writes it.
//!
//! After its first line, a file is a row of sections, each after its length in 4 bytes: any texts, the directory, the
//! buckets, and a dictionary for each field. Numbers are little-endian.
//!
//! - A key's first bits are the number of its bucket. The directory has each bucket's offset in 3 bytes: all the low
//!   bytes, then the middle and the high ones, since those repeat and so shrink in the package.
//! - A bucket has its number of records in a byte, the next 32 bits of each one's key, and then their fields as bits.
//! - A field is the place of an entry in its dictionary, in an exponential Golomb code. The dictionary has the code's
//!   order in a byte, and then the entries, the commonest first. An entry is a few numbers of 4 bytes.

use std::hint::black_box;

use crate::book::PackedMove;
use crate::chess::Key;

const MAGIC: &[u8] = b"tabiya-packed 1\n";
const CACHE_LINE: usize = 64;

pub(super) fn sections(file: &'static [u8]) -> impl Iterator<Item = &'static [u8]> {
    let mut rest = file.strip_prefix(MAGIC).unwrap_or_default();
    std::iter::from_fn(move || {
        let length = u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?);
        rest.split_off(..length as usize)
    })
}

#[derive(Debug)]
pub(super) struct Table {
    directory: &'static [u8],
    buckets: &'static [u8],
    dictionaries: Vec<&'static [u8]>,
}

impl Table {
    /// From the sections after the texts.
    pub(super) fn new(mut sections: impl Iterator<Item = &'static [u8]>) -> Table {
        let directory = sections.next().unwrap_or_default();
        Table { directory, buckets: sections.next().unwrap_or_default(), dictionaries: sections.collect() }
    }

    /// A record's fields. Nothing says where it starts, so `skip` gets those before it in the bucket.
    pub(super) fn find<T>(&self, key: Key, skip: impl Fn(&mut Fields) -> Option<T>) -> Option<Fields<'_>> {
        let (place, mut fields) = self.locate(key)?;
        for _ in 0..place {
            skip(&mut fields)?;
        }
        Some(fields)
    }

    pub(super) fn has(&self, key: Key) -> bool {
        self.locate(key).is_some()
    }

    /// Brings the buckets of some keys into the cache.
    pub(super) fn fetch(&self, keys: &[Key]) {
        let buckets = keys.iter().filter_map(|&key| self.bucket(key));
        let first_lines = buckets.flat_map(|(bucket, _)| bucket.iter().step_by(CACHE_LINE).take(2));
        black_box(first_lines.fold(0, |bits, byte| bits | byte));
    }

    /// The bytes from the start of a key's bucket, and the part of the key that it holds.
    fn bucket(&self, key: Key) -> Option<(&'static [u8], u32)> {
        let buckets = self.directory.len() / 3;
        let cut = key.0 >> (u32::BITS - buckets.checked_ilog2()?);
        let [low, middle, high] = [0, 1, 2].map(|byte| self.directory[byte * buckets + (cut >> u32::BITS) as usize]);
        Some((self.buckets.get(u32::from_le_bytes([low, middle, high, 0]) as usize..)?, cut as u32))
    }

    /// The record's place in its bucket, and the bucket's fields.
    fn locate(&self, key: Key) -> Option<(usize, Fields<'_>)> {
        let (bucket, cut) = self.bucket(key)?;
        let (&count, rest) = bucket.split_first()?;
        let (keys, bytes) = rest.split_at_checked(4 * usize::from(count))?;
        let place = keys.as_chunks().0.iter().position(|&known| known == cut.to_le_bytes())?;
        Some((place, Fields { dictionaries: &self.dictionaries, bytes, bits_read: 0 }))
    }
}

pub(super) struct Fields<'a> {
    dictionaries: &'a [&'static [u8]],
    bytes: &'static [u8],
    bits_read: usize,
}

impl Fields<'_> {
    #[inline(always)]
    pub(super) fn next<const N: usize>(&mut self, field: usize) -> Option<[i32; N]> {
        let place = self.skip(field)?;
        let entries = self.dictionaries.get(field)?.get(1..)?;
        Some(entries.as_chunks().0.as_chunks::<N>().0.get(place)?.map(i32::from_le_bytes))
    }

    /// Returns the entry's place.
    #[inline(always)]
    pub(super) fn skip(&mut self, field: usize) -> Option<usize> {
        let order = *self.dictionaries.get(field)?.first()?;
        let bits = u64::from_be_bytes(*self.bytes.get(self.bits_read / 8..)?.first_chunk()?) << (self.bits_read % 8);
        let length = 2 * bits.leading_zeros() + 1 + u32::from(order);
        self.bits_read += length as usize;
        Some(((bits >> u64::BITS.checked_sub(length)?) - (1 << order)) as usize)
    }

    #[inline(always)]
    pub(super) fn count(&mut self, field: usize) -> Option<u32> {
        self.next(field).map(|[count]| count as u32)
    }

    #[inline(always)]
    pub(super) fn mv(&mut self, field: usize) -> Option<PackedMove> {
        self.count(field).map(|code| PackedMove(code as u16))
    }
}
