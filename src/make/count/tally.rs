//! Counts (position, move, outcome) in bounded memory.
//!
//! One large hash map would miss the cache on every move. So occurrences are only appended, to one
//! of 256 shards by the top of their key, and each shard is later counted in a map that fits the
//! cache. When memory is full, the counts go to disk as a sorted run. Counts only add up, so the
//! result is the same however the work was divided.

use std::io;
use std::path::{Path, PathBuf};

use super::runs::{self, Count, Runs};
use crate::book::PackedMove;
use crate::chess::{Key, Outcome, Results};
use crate::error::{Error, Result};
use crate::threads::in_parallel;

const SHARDS: usize = 256;
/// Occurrences in a block. Shards grow by blocks, since a few positions are seen in every game.
const BLOCK: usize = 64;
/// Blocks that are copied together before they are counted. Copies wait for memory all at once, and counts one by one.
const GATHERED: usize = 32;
/// Shards that are counted side by side. Their counts can take an eighth as much memory as all occurrences.
const WAVE: usize = 16;

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Occurrence {
    key: u64,
    mv: u16,
    outcome: Outcome,
}

const UNUSED: Occurrence = Occurrence { key: 0, mv: 0, outcome: Outcome::Draw };

/// Games by outcome, under a key and a move as one number, which is quicker to hash and compare.
type Counter = foldhash::HashMap<u128, [u32; 3]>;

pub(crate) struct Tally {
    occurrences: Vec<Occurrence>,
    /// Where each of a shard's blocks starts.
    blocks: Vec<Vec<usize>>,
    /// Where each shard's next occurrence goes; at a block's edge it needs a new block.
    next: [usize; SHARDS],
    runs: Runs,
    folder: PathBuf,
}

impl Tally {
    pub(crate) fn new(memory: u64, folder: &Path) -> Tally {
        let mut occurrences = Vec::new();
        // Untouched pages cost nothing; a cap above what the system grants is brought down to it.
        let mut capacity = usize::try_from(memory / 5 * 4).unwrap_or(usize::MAX) / size_of::<Occurrence>();
        while occurrences.try_reserve_exact(capacity.max(2 * SHARDS * BLOCK)).is_err() && capacity > 0 {
            capacity /= 4;
        }
        Tally {
            occurrences,
            blocks: vec![Vec::new(); SHARDS],
            next: [0; SHARDS],
            runs: Runs::default(),
            folder: folder.to_owned(),
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, key: Key, mv: PackedMove, outcome: Outcome) -> Result<()> {
        let shard = (key.0 >> (u64::BITS - SHARDS.ilog2())) as usize;
        if self.next[shard].is_multiple_of(BLOCK) {
            self.add_block(shard)?;
        }
        self.occurrences[self.next[shard]] = Occurrence { key: key.0, mv: mv.0, outcome };
        self.next[shard] += 1;
        Ok(())
    }

    #[inline(never)]
    fn add_block(&mut self, shard: usize) -> Result<()> {
        if self.occurrences.len() + BLOCK > self.occurrences.capacity() {
            self.spill().map_err(Error::write(&self.folder))?;
        }
        self.next[shard] = self.occurrences.len();
        self.blocks[shard].push(self.occurrences.len());
        self.occurrences.extend([UNUSED; BLOCK]);
        Ok(())
    }

    fn spill(&mut self) -> io::Result<()> {
        let mut runs = std::mem::take(&mut self.runs);
        let mut counter = Counter::default();
        let counts = (0..SHARDS)
            .flat_map(|shard| count_shard(std::slice::from_ref(self), shard, &mut counter, true, &|_, _| true));
        runs.add(counts, &self.folder)?;
        self.occurrences.clear();
        for blocks in &mut self.blocks {
            blocks.clear();
        }
        self.next = [0; SHARDS];
        self.runs = runs;
        Ok(())
    }
}

/// Notes the moves that may have been played twice. Most moves have one game, and would crowd the others out of the cache.
struct Repeats {
    /// For each of some keys' bits, whether they came once, and then again.
    words: Vec<[u64; 2]>,
}

impl Repeats {
    /// `None` for a shard that fits the cache as it is.
    fn of(tallies: &[Tally], shard: usize) -> Option<Repeats> {
        const WORDS_A_BLOCK: usize = BLOCK / 8;
        let blocks: usize = tallies.iter().map(|tally| tally.blocks[shard].len()).sum();
        if blocks <= GATHERED {
            return None;
        }
        let mut repeats = Repeats { words: vec![[0; 2]; (WORDS_A_BLOCK * blocks).next_power_of_two()] };
        each_gathered(tallies, shard, |gathered| {
            for occurrence in gathered {
                let (word, bit) = repeats.place(occurrence);
                let [once, again] = &mut repeats.words[word];
                *again |= *once & bit;
                *once |= bit;
            }
        });
        Some(repeats)
    }

    fn place(&self, occurrence: &Occurrence) -> (usize, u64) {
        let bits = occurrence.key ^ u64::from(occurrence.mv);
        ((bits >> 6) as usize & (self.words.len() - 1), 1 << (bits % 64))
    }

    /// Without a branch, which could not be guessed.
    fn drop_single(&self, gathered: &mut Vec<Occurrence>) {
        let mut kept = 0;
        for at in 0..gathered.len() {
            let (word, bit) = self.place(&gathered[at]);
            gathered[kept] = gathered[at];
            kept += usize::from(self.words[word][1] & bit != 0);
        }
        gathered.truncate(kept);
    }
}

fn each_gathered(tallies: &[Tally], shard: usize, mut visit: impl FnMut(&mut Vec<Occurrence>)) {
    let mut gathered = Vec::with_capacity(GATHERED * BLOCK);
    for tally in tallies {
        for starts in tally.blocks[shard].chunks(GATHERED) {
            gathered.clear();
            for &start in starts {
                gathered.extend_from_slice(&tally.occurrences[start..tally.next[shard].min(start + BLOCK)]);
            }
            visit(&mut gathered);
        }
    }
}

/// One shard's counts, in order.
fn count_shard(
    tallies: &[Tally],
    shard: usize,
    counter: &mut Counter,
    keeps_single: bool,
    keep: &impl Fn(Key, Results) -> bool,
) -> Vec<Count> {
    let repeats = if keeps_single { None } else { Repeats::of(tallies, shard) };
    each_gathered(tallies, shard, |gathered| {
        if let Some(repeats) = &repeats {
            repeats.drop_single(gathered);
        }
        for occurrence in gathered {
            let by_outcome =
                counter.entry(u128::from(occurrence.key) << u16::BITS | u128::from(occurrence.mv)).or_default();
            let games = &mut by_outcome[occurrence.outcome as usize];
            *games = games.saturating_add(1);
        }
    });
    let mut counts: Vec<Count> = counter
        .drain()
        .map(|(played, by_outcome)| {
            let [wins, draws, losses] =
                [Outcome::Win, Outcome::Draw, Outcome::Loss].map(|outcome| by_outcome[outcome as usize]);
            ((Key((played >> u16::BITS) as u64), PackedMove(played as u16)), Results { wins, draws, losses })
        })
        .filter(|&((key, _), results)| keep(key, results))
        .collect();
    counts.sort_unstable_by_key(|&(mv, _)| mv);
    counts
}

/// Visits, in key order, every position that has moves worth keeping, with those moves. Without `keeps_single`, `keep`
/// must refuse a move of one game, and need not be asked.
pub(crate) fn each_position(
    mut tallies: Vec<Tally>,
    keeps_single: bool,
    keep: impl Fn(Key, Results) -> bool + Sync,
    mut visit: impl FnMut(Key, &[(PackedMove, Results)]) -> Result<()>,
) -> Result<()> {
    let mut current = Key(0);
    let mut moves = Vec::new();
    let mut take = |((key, mv), results): Count| {
        if key != current && !moves.is_empty() {
            visit(current, &moves)?;
            moves.clear();
        }
        current = key;
        moves.push((mv, results));
        Ok(())
    };
    if tallies.iter().all(|tally| tally.runs.is_empty()) {
        let mut counters = vec![Counter::default(); tallies.len().min(WAVE)];
        let share = WAVE.div_ceil(counters.len().max(1));
        for wave in (0..SHARDS).step_by(WAVE) {
            let shards = |index: usize| wave + index * share..wave + WAVE.min((index + 1) * share);
            in_parallel(counters.iter_mut().enumerate(), |(index, counter)| {
                shards(index)
                    .map(|shard| count_shard(&tallies, shard, counter, keeps_single, &keep))
                    .collect::<Vec<_>>()
            })
            .into_iter()
            .flatten()
            .flatten()
            .try_for_each(&mut take)?;
        }
    } else {
        let spilled = in_parallel(&mut tallies, Tally::spill);
        let failed = Error::write(&tallies[0].folder);
        spilled.into_iter().collect::<io::Result<()>>().map_err(&failed)?;
        for count in runs::merged(tallies.iter().map(|tally| &tally.runs)).map_err(&failed)? {
            let ((key, mv), results) = count.map_err(&failed)?;
            if keep(key, results) {
                take(((key, mv), results))?;
            }
        }
    }
    if moves.is_empty() { Ok(()) } else { visit(current, &moves) }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand_pcg::Pcg64;
    use rand_pcg::rand_core::{Rng as _, SeedableRng};

    use super::*;

    #[test]
    fn it_counts_as_a_map_does_in_any_memory() {
        // The first spills often enough for runs to be merged into runs.
        for memories in [&[0][..], &[0, 1 << 26], &[1 << 26; 3]] {
            let folder = tempfile::tempdir().unwrap();
            let mut rng = Pcg64::seed_from_u64(1);
            let mut below = |bound: u64| rng.next_u64() % bound;
            let mut tallies: Vec<Tally> = memories.iter().map(|&memory| Tally::new(memory, folder.path())).collect();
            let mut expected = BTreeMap::<(Key, PackedMove), [u32; 3]>::new();
            for index in 0..1_200_000 {
                let key = Key(below(1 << (index % 17)).wrapping_mul(0x9e37_79b9_7f4a_7c15));
                let mv = PackedMove(below(3) as u16 * 0x2fff);
                let outcome = [Outcome::Loss, Outcome::Draw, Outcome::Win][below(3) as usize];
                expected.entry((key, mv)).or_default()[outcome as usize] += 1;
                tallies[index % memories.len()].add(key, mv, outcome).unwrap();
            }
            let mut found = Vec::new();
            let visit = |key, moves: &[(PackedMove, Results)]| {
                found.extend(
                    moves.iter().map(|&(mv, results)| ((key, mv), [results.losses, results.draws, results.wins])),
                );
                Ok(())
            };
            each_position(tallies, false, |_, results| results.games() > 1, visit).unwrap();
            assert!(found.into_iter().eq(expected.into_iter().filter(|(_, counts)| counts.iter().sum::<u32>() > 1)));
        }
    }
}
