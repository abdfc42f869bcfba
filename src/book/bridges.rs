//! A walk that also finds the positions which none of a book's moves leads to.
//!
//! A one-colour book leaves out the opponent's moves, and a book from games leaves out the rare ones. A bridge is any
//! legal move that leads to such a position.

use std::collections::VecDeque;

use shakmaty::{Chess, Move};

use super::{Graph, Reached, Walk};
use crate::chess::{Key, KeySet, Line, legal_move};
use crate::error::Result;
use crate::threads::{cores, in_parallel};

/// With 64 bits for four keys, about one other key in seventy gets through the Bloom filter.
const KEYS_A_WORD: usize = 4;

/// Where a walk goes from a position.
#[derive(Debug)]
pub(crate) struct Continuations {
    pub(crate) moves: Vec<Move>,
    /// No other move would be played here, so no bridge starts here.
    pub(crate) is_closed: bool,
}

impl Continuations {
    pub(crate) fn open(moves: Vec<Move>) -> Continuations {
        Continuations { moves, is_closed: false }
    }
}

/// Follows the moves that `visit` gives, and then bridges to the positions of `wanted` that are still missing.
pub(crate) fn walk_with_bridges(
    roots: Vec<Line>,
    mut wanted: Vec<Key>,
    mut visit: impl FnMut(&Walk, &Reached) -> Result<Continuations>,
) -> Result<Graph> {
    let (mut walk, starts) = Walk::start(roots);
    let mut untried = VecDeque::new();
    walk.spread(starts, |walk, here| {
        let next = visit(walk, here)?;
        if !next.is_closed && !wanted.is_empty() {
            untried.push_back(Untried::At(here.index));
        }
        Ok(next.moves)
    })?;
    wanted.retain(|&key| walk.index(key).is_none());
    let mut missing = MissingPositions::new(wanted.into_iter().collect());
    while !missing.is_empty() && !untried.is_empty() {
        let batch: Vec<Untried> = untried.drain(..untried.len().min(BRIDGE_BATCH)).collect();
        for Bridges { here, mut moves } in find_bridges(&walk, &missing, &batch) {
            // An earlier bridge of the batch may have found it.
            moves.retain(|&mv| missing.contains(here.key.after(&here.position, mv)));
            let found = moves.into_iter().filter_map(|mv| walk.follow(&here, mv, true).1).collect();
            walk.spread(found, |walk, here| {
                let next = visit(walk, here)?;
                missing.found(here.key);
                if !next.is_closed {
                    let has_room = untried.len() < MAX_KEPT;
                    untried.push_back(if has_room {
                        Untried::Kept(here.clone().into())
                    } else {
                        Untried::At(here.index)
                    });
                }
                Ok(next.moves)
            })?;
        }
    }
    Ok(Graph::new(walk, missing.len()))
}

pub(super) struct MissingPositions {
    keys: KeySet,
    /// A Bloom filter of the keys. Nearly every move leads to some other position, and to ask `keys` about it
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

/// Positions that are tried for bridges at a time, and the fewest that are worth starting threads for.
const BRIDGE_BATCH: usize = 65_536;

const MIN_SHARED: usize = 512;

/// While fewer positions than this wait to be tried, they are kept whole.
const MAX_KEPT: usize = 1 << 18;

/// A position that bridges may start from.
enum Untried {
    /// To be replayed from the nearest stored position.
    At(usize),
    Kept(Box<Reached>),
}

/// A position with moves that lead to wanted ones.
struct Bridges {
    here: Reached,
    moves: Vec<Move>,
}

/// Tries every legal move of some positions, on all cores, since that is much of the work in a large book.
fn find_bridges(walk: &Walk, wanted: &MissingPositions, batch: &[Untried]) -> Vec<Bridges> {
    let share = if batch.len() < MIN_SHARED { MIN_SHARED } else { batch.len().div_ceil(cores()) };
    let parts = in_parallel(batch.chunks(share), |part| {
        part.iter().filter_map(|untried| bridges_from(walk, wanted, untried)).collect::<Vec<_>>()
    });
    parts.into_iter().flatten().collect()
}

fn bridges_from(walk: &Walk, wanted: &MissingPositions, untried: &Untried) -> Option<Bridges> {
    let here = match untried {
        Untried::At(index) => walk.reached(*index),
        Untried::Kept(here) => Reached::clone(here),
    };
    let moves = wanted.bridges(here.key, &here.position);
    (!moves.is_empty()).then_some(Bridges { here, moves })
}
