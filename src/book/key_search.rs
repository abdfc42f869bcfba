//! Finds a key among sorted ones with few reads. Keys are spread evenly, so a key predicts its place.

use std::borrow::Cow;
use std::ops::Range;

use crate::chess::Key;
use crate::error::Result;

/// Entries in one read. To ask the system costs far more than to copy them, and a second guess seldom misses so many.
const WINDOW: u64 = 128;
/// Real books need two or three guesses. After these, halving bounds the reads for any file.
const MAX_GUESSES: u32 = 6;

/// Entries of `SIZE` bytes, in the order of their keys.
pub(super) trait Sorted<const SIZE: usize> {
    fn count(&self) -> u64;

    fn key_of(entry: &[u8; SIZE]) -> Key;

    fn read(&self, places: Range<u64>) -> Result<Cow<'_, [u8]>>;

    /// As a slice's, for a test whose answer changes at the key `near`.
    fn partition_point(&self, near: Key, is_before: impl Fn(Key) -> bool) -> Result<u64> {
        let mut places = 0..self.count();
        let mut keys = 0..u64::MAX;
        let mut guesses = 0;
        while !places.is_empty() {
            let share = if guesses < MAX_GUESSES { share_below(near, &keys) } else { 0.5 };
            guesses += 1;
            let window = window_at(share, &places);
            let bytes = self.read(window.clone())?;
            let entries = bytes.as_chunks().0;
            let before = entries.partition_point(|entry| is_before(Self::key_of(entry)));
            match entries {
                [first, ..] if before == 0 => {
                    places.end = window.start;
                    keys.end = Self::key_of(first).0;
                }
                [.., last] if before == entries.len() => {
                    places.start = window.end;
                    keys.start = Self::key_of(last).0;
                }
                _ => return Ok(window.start + before as u64),
            }
        }
        Ok(places.start)
    }
}

fn share_below(key: Key, keys: &Range<u64>) -> f64 {
    key.0.saturating_sub(keys.start) as f64 / keys.end.saturating_sub(keys.start).max(1) as f64
}

/// The window whose middle lies that share of the way through `places`, or as near as fits in them.
fn window_at(share: f64, places: &Range<u64>) -> Range<u64> {
    let length = places.end - places.start;
    let width = WINDOW.min(length);
    let middle = (share * length as f64) as u64;
    let start = places.start + middle.saturating_sub(width / 2).min(length - width);
    start..start + width
}

/// Where the keys with the same first bits start, for a book that is in memory.
#[derive(Debug)]
pub(super) struct Directory {
    starts: Vec<u32>,
    bits: u32,
}

impl Directory {
    /// A slot has one or two keys on average.
    pub(super) fn of(count: usize, keys: impl Iterator<Item = Key>) -> Directory {
        let bits = count.max(2).ilog2();
        let mut directory = Directory { starts: Vec::with_capacity((1 << bits) + 1), bits };
        for (place, key) in (0..).zip(keys) {
            let slots = directory.starts.len().max(directory.slot(key) + 1);
            directory.starts.resize(slots, place);
        }
        directory.starts.resize((1 << bits) + 1, count as u32);
        directory
    }

    /// The places among which a key is, if it is anywhere.
    pub(super) fn places(&self, key: Key) -> Range<usize> {
        self.starts[self.slot(key)] as usize..self.starts[self.slot(key) + 1] as usize
    }

    fn slot(&self, key: Key) -> usize {
        (key.0 >> (u64::BITS - self.bits)) as usize
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use proptest::prelude::{any, prop, prop_assert, prop_assert_eq, proptest};
    use rand_pcg::Pcg64;
    use rand_pcg::rand_core::{Rng as _, SeedableRng};

    use super::*;
    use crate::chess::seeded;

    struct Keys {
        entries: Vec<[u8; 8]>,
        reads: Cell<u32>,
    }

    impl Keys {
        fn of(keys: &[u64]) -> Keys {
            Keys { entries: keys.iter().map(|key| key.to_be_bytes()).collect(), reads: Cell::new(0) }
        }
    }

    impl Sorted<8> for Keys {
        fn count(&self) -> u64 {
            self.entries.len() as u64
        }

        fn key_of(entry: &[u8; 8]) -> Key {
            Key(u64::from_be_bytes(*entry))
        }

        fn read(&self, places: Range<u64>) -> Result<Cow<'_, [u8]>> {
            self.reads.set(self.reads.get() + 1);
            Ok(self.entries[places.start as usize..places.end as usize].as_flattened().into())
        }
    }

    #[test]
    fn one_of_a_million_even_keys_takes_fewer_than_three_reads() {
        const SEARCHES: u32 = 1000;
        let mut rng = Pcg64::seed_from_u64(1);
        let mut keys: Vec<u64> = (0..1_000_000).map(|_| rng.next_u64()).collect();
        keys.sort_unstable();
        let sorted = Keys::of(&keys);
        for _ in 0..SEARCHES {
            let key = Key(rng.next_u64());
            sorted.partition_point(key, |other| other < key).unwrap();
        }
        assert!(sorted.reads.get() < 3 * SEARCHES, "{}", sorted.reads.get());
    }

    proptest! {
        #![proptest_config(seeded(200))]
        #[test]
        fn it_finds_what_bisection_finds(mut keys in prop::collection::vec(any::<u64>(), 1..5000), skew in 0u32..64, at: usize) {
            for key in &mut keys {
                *key >>= skew;
            }
            let max_reads = MAX_GUESSES + keys.len().ilog2() + 1;
            let present = keys[at % keys.len()];
            // A damaged book has them in any order.
            let unsorted = Keys::of(&keys);
            prop_assert!(unsorted.partition_point(Key(present), |other| other.0 < present).unwrap() <= unsorted.count());
            prop_assert!(unsorted.reads.get() <= max_reads);

            keys.sort_unstable();
            let directory = Directory::of(keys.len(), keys.iter().copied().map(Key));
            prop_assert!(directory.places(Key(present)).contains(&keys.partition_point(|&other| other < present)));
            for key in [0, present, present ^ 1, u64::MAX] {
                for is_before in [u64::lt, u64::le] {
                    let sorted = Keys::of(&keys);
                    let found = sorted.partition_point(Key(key), |other| is_before(&other.0, &key)).unwrap();
                    prop_assert_eq!(found as usize, keys.partition_point(|other| is_before(other, &key)));
                    prop_assert!(sorted.reads.get() <= max_reads);
                }
            }
        }
    }
}
