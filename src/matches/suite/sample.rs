//! A random sample of a suite, in memory that does not grow with the suite.

use std::collections::BTreeMap;

use crate::chess::Key;
use crate::play::Rng;

/// Each item has a ticket, and the lowest tickets stay.
pub(super) struct Sample<T> {
    size: usize,
    kept: BTreeMap<u64, T>,
}

/// A position gets the same ticket wherever it stands, so a sample holds it once.
pub(super) fn ticket(key: Key, seed: u64) -> u64 {
    Rng::seeded(key.0 ^ seed).below(u64::MAX)
}

impl<T> Sample<T> {
    pub(super) fn new(size: usize) -> Sample<T> {
        Sample { size, kept: BTreeMap::new() }
    }

    /// Whether the ticket is new, and among the lowest so far.
    pub(super) fn wants(&self, ticket: u64) -> bool {
        let has_room =
            self.kept.len() < self.size || self.kept.last_key_value().is_some_and(|(highest, _)| ticket < *highest);
        has_room && !self.kept.contains_key(&ticket)
    }

    pub(super) fn keep(&mut self, ticket: u64, item: T) {
        self.kept.insert(ticket, item);
        if self.kept.len() > self.size {
            self.kept.pop_last();
        }
    }

    /// The ticket past which a further sample would start; `None` if this one has all there was.
    pub(super) fn cut_off(&self) -> Option<u64> {
        self.kept.last_key_value().filter(|_| self.kept.len() == self.size).map(|(highest, _)| *highest)
    }

    /// In the order of their tickets, which is a random one.
    pub(super) fn into_items(self) -> Vec<T> {
        self.kept.into_values().collect()
    }
}
