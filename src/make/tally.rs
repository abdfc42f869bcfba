//! Counts (position, move, outcome) in bounded memory.
//!
//! Sightings are appended and sorted, which is faster than a hash map's cache misses. A full
//! buffer goes to disk as a sorted run. Counts only add up, so the result is the same however the
//! work was divided.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use crate::chess::{Key, Outcome, Results};
use crate::error::{Error, Result};
use crate::format::polyglot::Packed;

/// This many runs of one size are merged into one, which bounds open files and their buffers.
const FAN_IN: usize = 32;
const RUN_BUFFER: usize = 16 << 10;

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Sighting {
    key: u64,
    /// The move, then two bits of outcome.
    rest: u32,
}

type Count = ((Key, Packed), Results);
type Counts<'a> = Box<dyn Iterator<Item = io::Result<Count>> + 'a>;

pub(super) struct Tally {
    sightings: Vec<Sighting>,
    /// Nameless files, which vanish however the process ends, with the merges that each has been through.
    runs: Vec<(File, u32)>,
    folder: PathBuf,
}

impl Tally {
    pub(super) fn new(memory: u64, folder: &Path) -> Tally {
        let mut sightings = Vec::new();
        // Untouched pages cost nothing; a cap above what the system grants is brought down to it.
        let mut capacity = usize::try_from(memory).unwrap_or(usize::MAX) / size_of::<Sighting>();
        while sightings.try_reserve_exact(capacity.max(1024)).is_err() && capacity > 0 {
            capacity /= 4;
        }
        Tally { sightings, runs: Vec::new(), folder: folder.to_owned() }
    }

    #[inline]
    pub(super) fn add(&mut self, key: Key, mv: Packed, outcome: Outcome) -> Result<()> {
        if self.sightings.len() == self.sightings.capacity() {
            self.spill().map_err(Error::write(&self.folder))?;
        }
        self.sightings.push(Sighting { key: key.0, rest: u32::from(mv.0) << 2 | outcome as u32 });
        Ok(())
    }

    fn sort(&mut self) {
        self.sightings.sort_unstable_by_key(|sighting| sighting.key);
        for position in self.sightings.chunk_by_mut(|a, b| ({ a.key }) == ({ b.key })) {
            position.sort_unstable_by_key(|sighting| sighting.rest);
        }
    }

    fn counts(&self) -> Counts<'_> {
        let same_move = |a: &Sighting, b: &Sighting| ({ a.key }) == ({ b.key }) && a.rest >> 2 == b.rest >> 2;
        Box::new(self.sightings.chunk_by(same_move).map(|sightings| {
            let mut by_outcome = [0u32; 4];
            sightings.iter().for_each(|sighting| by_outcome[sighting.rest as usize & 3] += 1);
            let [losses, draws, wins, _] = by_outcome;
            Ok(((Key(sightings[0].key), Packed((sightings[0].rest >> 2) as u16)), Results { wins, draws, losses }))
        }))
    }

    #[cold]
    fn spill(&mut self) -> io::Result<()> {
        self.sort();
        self.runs.push((write_run(vec![self.counts()], &self.folder)?, 0));
        self.sightings.clear();
        while let Some([(_, first), .., (_, last)]) = self.runs.last_chunk::<FAN_IN>()
            && first == last
        {
            let level = first + 1;
            let runs = self.runs.split_off(self.runs.len() - FAN_IN);
            self.runs.push((write_run(runs.iter().map(|(run, _)| read_run(run)).collect(), &self.folder)?, level));
        }
        Ok(())
    }
}

/// Visits every position in key order, with the results of its moves.
pub(super) fn each_position(
    mut tallies: Vec<Tally>,
    mut visit: impl FnMut(Key, &[(Packed, Results)]) -> Result<()>,
) -> Result<()> {
    let Some((own, others)) = tallies.split_first_mut() else { return Ok(()) };
    std::thread::scope(|scope| {
        others.iter_mut().for_each(|tally| _ = scope.spawn(|| tally.sort()));
        own.sort();
    });
    let sources =
        tallies.iter().flat_map(|tally| tally.runs.iter().map(|(run, _)| read_run(run)).chain([tally.counts()]));
    let failed = Error::write(&tallies[0].folder);
    let mut merged = Merged::new(sources.collect()).map_err(&failed)?;
    let (mut current, mut moves) = (Key(0), Vec::new());
    while let Some(((key, mv), results)) = merged.next().map_err(&failed)? {
        if key != current && !moves.is_empty() {
            visit(current, &moves)?;
            moves.clear();
        }
        current = key;
        moves.push((mv, results));
    }
    if moves.is_empty() { Ok(()) } else { visit(current, &moves) }
}

/// Sorted sources as one, with equal moves added up.
struct Merged<'a> {
    sources: Vec<(Counts<'a>, Results)>,
    heads: BinaryHeap<Reverse<((Key, Packed), usize)>>,
}

impl<'a> Merged<'a> {
    fn new(sources: Vec<Counts<'a>>) -> io::Result<Merged<'a>> {
        let mut merged = Merged { sources: Vec::new(), heads: BinaryHeap::new() };
        for mut source in sources {
            if let Some((head, results)) = source.next().transpose()? {
                merged.heads.push(Reverse((head, merged.sources.len())));
                merged.sources.push((source, results));
            }
        }
        Ok(merged)
    }

    fn next(&mut self) -> io::Result<Option<Count>> {
        let Some(&Reverse((wanted, _))) = self.heads.peek() else { return Ok(None) };
        let mut total = Results::default();
        while let Some(mut head) = self.heads.peek_mut().filter(|head| head.0.0 == wanted) {
            let (source, results) = &mut self.sources[head.0.1];
            total += *results;
            match source.next().transpose()? {
                Some(count) => (head.0.0, *results) = count,
                None => _ = PeekMut::pop(head),
            }
        }
        Ok(Some((wanted, total)))
    }
}

/// Most moves are seen once or twice, so small counts share one byte; `WIDE` announces full ones.
const WIDE: u8 = 0xff;

fn write_run(sources: Vec<Counts>, folder: &Path) -> io::Result<File> {
    let mut run = BufWriter::with_capacity(RUN_BUFFER, tempfile::tempfile_in(folder)?);
    let mut merged = Merged::new(sources)?;
    while let Some(((key, mv), Results { wins, draws, losses })) = merged.next()? {
        let small = if wins | draws | losses < 4 { (wins << 4 | draws << 2 | losses) as u8 } else { WIDE };
        run.write_all(&(u128::from(small) << 80 | u128::from(mv.0) << 64 | u128::from(key.0)).to_le_bytes()[..11])?;
        if small == WIDE {
            run.write_all([wins, draws, losses].map(u32::to_le_bytes).as_flattened())?;
        }
    }
    run.rewind()?;
    run.into_inner().map_err(io::IntoInnerError::into_error)
}

fn read_run(run: &File) -> Counts<'_> {
    let mut run = BufReader::with_capacity(RUN_BUFFER, run);
    let mut next = move || -> io::Result<Option<Count>> {
        if run.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let (mut record, mut wide) = ([0; 16], [[0; 4]; 3]);
        run.read_exact(&mut record[..11])?;
        let [wins, draws, losses] = match record[10] {
            WIDE => run.read_exact(wide.as_flattened_mut()).map(|()| wide.map(u32::from_le_bytes))?,
            small => [small >> 4, small >> 2 & 3, small & 3].map(u32::from),
        };
        let bits = u128::from_le_bytes(record);
        Ok(Some(((Key(bits as u64), Packed((bits >> 64) as u16)), Results { wins, draws, losses })))
    };
    Box::new(std::iter::from_fn(move || next().transpose()))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::book::Dice;

    #[test]
    fn merged_runs_count_as_a_map_does() {
        let (folder, mut dice) = (tempfile::tempdir().unwrap(), Dice::seeded(1));
        let mut tallies = vec![Tally::new(0, folder.path()), Tally::new(1 << 20, folder.path())];
        let mut expected = BTreeMap::<(Key, Packed), Results>::new();
        for index in 0..150_000 {
            let (key, mv) = (Key(dice.below(1 << (index % 16))), Packed(dice.below(3) as u16 * 0x2fff));
            let results = expected.entry((key, mv)).or_default();
            let (outcome, count) = [
                (Outcome::Win, &mut results.wins),
                (Outcome::Draw, &mut results.draws),
                (Outcome::Loss, &mut results.losses),
            ]
            .into_iter()
            .nth(dice.below(3) as usize)
            .unwrap();
            *count += 1;
            tallies[index % 2].add(key, mv, outcome).unwrap();
        }
        assert!(tallies[0].runs.iter().any(|(_, level)| *level > 0) && tallies[1].runs.is_empty());
        let mut found = Vec::new();
        each_position(tallies, |key, moves| {
            found.extend(moves.iter().map(|&(mv, results)| ((key, mv), results)));
            Ok(())
        })
        .unwrap();
        assert_eq!(found, expected.into_iter().collect::<Vec<_>>());
    }
}
