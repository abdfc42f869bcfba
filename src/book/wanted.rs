//! The positions that a walk has yet to find.

use shakmaty::{Chess, Move};

use crate::chess::{Key, KeySet, legal_move};

/// With 64 bits for four keys, about one stranger in seventy gets through the Bloom filter.
const KEYS_A_WORD: usize = 4;

pub(super) struct MissingPositions {
    keys: KeySet,
    /// A Bloom filter of the keys. Nearly every move leads to a stranger, and to ask `keys` about it
    /// would wait for memory each time.
    bloom: Vec<u64>,
    /// How many keys it was made of.
    filtered: usize,
}

impl MissingPositions {
    pub(super) fn new(keys: KeySet) -> MissingPositions {
        let mut bloom = vec![0; keys.len().div_ceil(KEYS_A_WORD).next_power_of_two()];
        for &key in &keys {
            let word = word_of(key, bloom.len());
            bloom[word] |= bits_of(key);
        }
        MissingPositions { filtered: keys.len(), keys, bloom }
    }

    pub(super) fn len(&self) -> usize {
        self.keys.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    pub(super) fn contains(&self, key: Key) -> bool {
        self.keys.contains(&key)
    }

    pub(super) fn found(&mut self, key: Key) {
        self.keys.remove(&key);
        // Smaller tables come to fit the cache.
        if self.keys.len() < self.filtered / 2 {
            self.keys.shrink_to_fit();
            *self = MissingPositions::new(std::mem::take(&mut self.keys));
        }
    }

    /// The legal moves that lead to a wanted position.
    pub(super) fn bridges(&self, key: Key, position: &Chess) -> Vec<Move> {
        let successors = key.successors(position);
        // In a loop of their own, the reads overlap.
        let words: Vec<u64> = successors.iter().map(|next| self.bloom[word_of(next.key, self.bloom.len())]).collect();
        let mut bridges = Vec::new();
        for (next, word) in successors.iter().zip(words) {
            if bits_of(next.key) & !word == 0 && self.contains(next.key) {
                bridges.extend(legal_move(position, next.mv));
            }
        }
        bridges
    }
}

/// `words` is a power of two.
fn word_of(key: Key, words: usize) -> usize {
    key.0 as usize & (words - 1)
}

/// Two bits, chosen by the top of the key.
fn bits_of(key: Key) -> u64 {
    1 << (key.0 >> 58) | 1 << (key.0 >> 52 & 63)
}
