//! Finds the listed positions that none of a book's moves leads to.
//!
//! A one-colour book leaves out the opponent's moves, and a book from games leaves out the rare ones. A bridge is any
//! legal move that leads to such a position.

use shakmaty::Move;

use super::link::Visit;
use super::{Graph, Reached, Step, as_listed};
use crate::chess::{Key, after, legal_move};
use crate::error::Result;
use crate::threads::map_in_parallel;

/// With 64 bits for four keys, about one other key in seventy gets through the Bloom filter.
const KEYS_A_WORD: usize = 4;

impl Graph {
    /// Links all that is listed, as far as any line leads to it. Returns how many positions none does.
    pub(crate) fn link_whole(&mut self) -> Result<usize> {
        self.link(self.starts(), as_listed)?;
        self.bridge(|_| true, as_listed)
    }

    /// Goes over the linked positions ply by ply, and walks on from each wanted one that a legal move leads to.
    /// Returns how many are still not reached.
    pub(crate) fn bridge(&mut self, is_wanted: impl Fn(usize) -> bool + Sync, mut visit: impl Visit) -> Result<usize> {
        let mut missing = Vec::from_iter((0..self.len()).filter(|&index| !self.is_reached(index) && is_wanted(index)));
        let mut filter = BloomFilter::of(self, &missing);
        let mut level = Vec::from_iter(self.roots.iter().map(|&root| self.replay(root)));
        let mut counted = self.reached.len();
        while !missing.is_empty() && !level.is_empty() {
            let is_missing = |graph: &Graph, key: Key| {
                graph.index(key).is_some_and(|index| !graph.is_reached(index) && is_wanted(index))
            };
            // On all cores, since trying every move is much of the work in a large book.
            let bridges = map_in_parallel(&level, |here| self.bridges_from(here, &filter, |key| is_missing(self, key)));
            for (here, moves) in level.iter().zip(bridges) {
                for mv in moves {
                    // An earlier bridge may have found it.
                    if is_missing(self, here.key.after(&here.position, mv)) {
                        self.extend(here, mv, &mut visit)?;
                    }
                }
            }
            // A smaller filter comes to fit the cache.
            if 2 * (self.reached.len() - counted) >= missing.len() {
                counted = self.reached.len();
                missing.retain(|&index| !self.is_reached(index));
                filter = BloomFilter::of(self, &missing);
            }
            level = level.iter().flat_map(|here| self.first_reached_from(here)).collect();
        }
        Ok(missing.into_iter().filter(|&index| !self.is_reached(index)).count())
    }

    fn first_reached_from(&self, here: &Reached) -> impl Iterator<Item = Reached> {
        let first_ways = self.steps_from(here.index).filter(|&step| self.is_first_way(step));
        first_ways.map(|Step { mv, to, .. }| Reached {
            index: to,
            key: self.key(to),
            position: after(&here.position, mv),
        })
    }

    fn bridges_from(&self, here: &Reached, filter: &BloomFilter, is_missing: impl Fn(Key) -> bool) -> Vec<Move> {
        if self.positions[here.index].is_closed {
            return Vec::new();
        }
        let mut successors = here.key.successors(&here.position);
        // In a loop of their own, the reads overlap.
        successors.retain(|next| filter.may_have(next.key));
        successors
            .iter()
            .filter(|next| is_missing(next.key))
            .filter_map(|next| legal_move(&here.position, next.mv))
            .collect()
    }
}

/// Nearly every move leads to a position that is not missing, and to ask the graph would wait for memory each time.
struct BloomFilter(Vec<u64>);

impl BloomFilter {
    fn of(graph: &Graph, positions: &[usize]) -> BloomFilter {
        let mut filter = BloomFilter(vec![0; positions.len().div_ceil(KEYS_A_WORD).next_power_of_two()]);
        for key in positions.iter().map(|&index| graph.key(index)) {
            let word = filter.word_of(key);
            filter.0[word] |= bits_of(key);
        }
        filter
    }

    fn may_have(&self, key: Key) -> bool {
        bits_of(key) & !self.0[self.word_of(key)] == 0
    }

    fn word_of(&self, key: Key) -> usize {
        key.0 as usize & (self.0.len() - 1)
    }
}

/// Two bits, chosen by the top of the key.
fn bits_of(key: Key) -> u64 {
    1 << (key.0 >> 58) | 1 << (key.0 >> 52 & 63)
}
