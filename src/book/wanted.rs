//! The positions that a walk has yet to find.

use shakmaty::{Chess, Move, Position};

use crate::chess::{Key, KeySet};

/// With 64 bits for four keys, about one stranger in seventy gets through the Bloom filter.
const KEYS_A_WORD: usize = 4;

pub(super) struct Wanted {
    keys: KeySet,
    /// A Bloom filter of the keys. Nearly every move leads to a stranger, and to ask `keys` about it
    /// would wait for memory each time.
    bloom: Vec<u64>,
}

impl Wanted {
    pub(super) fn new(keys: KeySet) -> Wanted {
        let mut bloom = vec![0; keys.len().div_ceil(KEYS_A_WORD).next_power_of_two()];
        for &key in &keys {
            let word = word_of(key, bloom.len());
            bloom[word] |= bits_of(key);
        }
        Wanted { keys, bloom }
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
    }

    /// The legal moves that lead to a wanted position.
    pub(super) fn bridges(&self, key: Key, position: &Chess) -> Vec<Move> {
        let moves = position.legal_moves();
        let keys: Vec<Key> = moves.iter().map(|&mv| key.after(position, mv)).collect();
        // In a loop of their own, the reads overlap.
        let words: Vec<u64> = keys.iter().map(|&key| self.bloom[word_of(key, self.bloom.len())]).collect();
        let is_wanted = |&at: &usize| bits_of(keys[at]) & !words[at] == 0 && self.contains(keys[at]);
        (0..moves.len()).filter(is_wanted).map(|at| moves[at]).collect()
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
