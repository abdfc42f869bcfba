//! The positions that a walk has yet to find.

use shakmaty::{Chess, Move, Position};

use crate::chess::{Key, KeySet};

/// With 64 bits for four keys, about one stranger in seventy gets through the sieve.
const KEYS_A_WORD: usize = 4;

pub(super) struct Wanted {
    keys: KeySet,
    /// A Bloom filter, made for the first bridge. Nearly every move leads to a stranger, and to ask
    /// `keys` about it would wait for memory each time.
    sieve: Vec<u64>,
}

impl Wanted {
    pub(super) fn new(keys: KeySet) -> Wanted {
        Wanted { keys, sieve: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.keys.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    pub(super) fn found(&mut self, key: Key) {
        self.keys.remove(&key);
    }

    /// The legal moves that lead to a wanted position.
    pub(super) fn bridges(&mut self, key: Key, position: &Chess) -> Vec<Move> {
        if self.sieve.is_empty() {
            self.sieve = vec![0; self.keys.len().div_ceil(KEYS_A_WORD).next_power_of_two()];
            for &key in &self.keys {
                let word = self.word_of(key);
                self.sieve[word] |= bits_of(key);
            }
        }
        let moves = position.legal_moves();
        let keys: Vec<Key> = moves.iter().map(|&mv| key.after(position, mv)).collect();
        // In a loop of their own, the reads overlap.
        let words: Vec<u64> = keys.iter().map(|&key| self.sieve[self.word_of(key)]).collect();
        let is_wanted = |&at: &usize| bits_of(keys[at]) & !words[at] == 0 && self.keys.contains(&keys[at]);
        (0..moves.len()).filter(is_wanted).map(|at| moves[at]).collect()
    }

    fn word_of(&self, key: Key) -> usize {
        key.0 as usize & (self.sieve.len() - 1)
    }
}

/// Two bits, chosen by the top of the key.
fn bits_of(key: Key) -> u64 {
    1 << (key.0 >> 58) | 1 << (key.0 >> 52 & 63)
}
