//! Finds a key among sorted ones with few reads. Keys are spread evenly, so a key tells where it lies.

use std::ops::Range;

use crate::chess::Key;
use crate::error::Result;

/// Real books need about five guesses. After these, halving bounds the reads for any file.
const MAX_GUESSES: u32 = 8;

/// Narrows `0..count` to at most `width` places. Keys before them are below `key`, and so is the
/// first of them unless it is place 0. Keys after them are not.
pub(super) fn narrow(count: u64, width: u64, key: Key, key_at: impl Fn(u64) -> Result<Key>) -> Result<Range<u64>> {
    let mut places = 0..count;
    let mut keys = 0..u64::MAX;
    let mut guesses = 0;
    while places.end - places.start > width {
        let length = places.end - places.start;
        let offset = if guesses < MAX_GUESSES { guess(length, &keys, key) } else { length / 2 };
        guesses += 1;
        let place = places.start + offset.clamp(1, length - 1);
        let found = key_at(place)?;
        if found < key {
            places.start = place;
            keys.start = found.0;
        } else {
            places.end = place;
            keys.end = found.0;
        }
    }
    Ok(places)
}

/// A little past the expected place, seen from the nearer end, so that both ends close in.
fn guess(length: u64, keys: &Range<u64>, key: Key) -> u64 {
    let length = length as f64;
    let expected = length * (key.0 - keys.start) as f64 / (keys.end - keys.start) as f64;
    let margin = |distance: f64| 1.5 * distance.sqrt() + 2.0;
    let place =
        if expected < length / 2.0 { expected + margin(expected) } else { expected - margin(length - expected) };
    place as u64
}

/// Where the keys with the same first bits start, for a book that is in memory.
#[derive(Debug)]
pub(super) struct Directory {
    starts: Vec<u64>,
    bits: u32,
}

impl Directory {
    const KEYS_A_SLOT: u64 = 8;

    pub(super) fn of(count: u64, keys: impl Iterator<Item = Key>) -> Directory {
        let bits = (count / Directory::KEYS_A_SLOT).max(2).ilog2();
        let mut directory = Directory { starts: Vec::new(), bits };
        for (place, key) in (0..).zip(keys) {
            let slots = directory.starts.len().max(directory.slot(key) + 1);
            directory.starts.resize(slots, place);
        }
        directory.starts.resize((1 << bits) + 1, count);
        directory
    }

    /// The places among which a key is, if it is anywhere.
    pub(super) fn places(&self, key: Key) -> Range<u64> {
        self.starts[self.slot(key)]..self.starts[self.slot(key) + 1]
    }

    fn slot(&self, key: Key) -> usize {
        (key.0 >> (u64::BITS - self.bits)) as usize
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use proptest::prelude::*;

    use super::*;
    use crate::chess::seeded;

    proptest! {
        #![proptest_config(seeded(200))]
        #[test]
        fn it_brackets_what_bisection_finds(mut keys in prop::collection::vec(any::<u64>(), 1..2000), skew in 0u32..64, at: usize) {
            for key in &mut keys {
                *key >>= skew;
            }
            keys.sort_unstable();
            let key = keys[at % keys.len()];
            let reads = Cell::new(0);
            let key_at = |place: u64| {
                reads.set(reads.get() + 1);
                Ok(Key(keys[place as usize]))
            };
            let places = narrow(keys.len() as u64, 4, Key(key), key_at).unwrap();
            let first = keys.partition_point(|&other| other < key) as u64;
            prop_assert!((places.start..=places.end).contains(&first) && places.end - places.start <= 4);
            prop_assert!(Directory::of(keys.len() as u64, keys.iter().copied().map(Key)).places(Key(key)).contains(&first));
            prop_assert!(reads.get() <= MAX_GUESSES + keys.len().ilog2());
        }
    }
}
