//! Sorted counts in nameless files, which vanish however the process ends, and their merge.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Take, Write};
use std::ops::Range;
use std::path::Path;

use crate::book::{OffsetReader, PackedMove};
use crate::chess::{Key, Results};

/// This many runs of one size are merged into one, which bounds their buffers. Each merge rewrites
/// the counts, so the number is high, and few builds need one.
const FAN_IN: usize = if cfg!(test) { 8 } else { 256 };
const READ_BUFFER: usize = 4 << 10;
const WRITE_BUFFER: usize = 64 << 10;
/// A key, a move and a byte of counts.
const RECORD: usize = 11;
/// Most moves are seen once or twice, so small counts share one byte; this one announces full ones.
const WIDE: u8 = 0xff;

pub(super) type Count = ((Key, PackedMove), Results);

/// Runs of one size. They share a file, since a process may open only a few hundred.
struct Level {
    file: File,
    runs: Vec<Range<u64>>,
}

/// The smallest first.
#[derive(Default)]
pub(super) struct Runs(Vec<Level>);

impl Runs {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The counts must be in order.
    pub(super) fn add(&mut self, counts: impl Iterator<Item = Count>, folder: &Path) -> io::Result<()> {
        self.level(0, folder)?.append(counts.map(Ok))?;
        let mut height = 0;
        while self.0[height].runs.len() == FAN_IN {
            let full = std::mem::replace(&mut self.0[height], Level::new(folder)?);
            height += 1;
            self.level(height, folder)?.append(merge([&full])?)?;
        }
        Ok(())
    }

    fn level(&mut self, height: usize, folder: &Path) -> io::Result<&mut Level> {
        if height == self.0.len() {
            self.0.push(Level::new(folder)?);
        }
        Ok(&mut self.0[height])
    }
}

impl Level {
    fn new(folder: &Path) -> io::Result<Level> {
        Ok(Level { file: tempfile::tempfile_in(folder)?, runs: Vec::new() })
    }

    fn append(&mut self, counts: impl Iterator<Item = io::Result<Count>>) -> io::Result<()> {
        let mut run = BufWriter::with_capacity(WRITE_BUFFER, &self.file);
        let start = run.stream_position()?;
        for count in counts {
            write(&mut run, count?)?;
        }
        run.flush()?;
        self.runs.push(start..run.stream_position()?);
        Ok(())
    }
}

/// All the runs as one, with equal moves added up.
pub(super) fn merged<'a>(
    runs: impl IntoIterator<Item = &'a Runs>,
) -> io::Result<impl Iterator<Item = io::Result<Count>>> {
    merge(runs.into_iter().flat_map(|runs| &runs.0))
}

/// A run that is being merged, with the results of its next move.
struct RunReader<'a> {
    bytes: BufReader<Take<OffsetReader<'a>>>,
    results: Results,
}

/// A run's next move and the run's number, as one number that compares without a branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Head(u128);

impl Head {
    fn new((key, mv): (Key, PackedMove), run: usize) -> Head {
        Head(u128::from(key.0) << 64 | u128::from(mv.0) << 32 | run as u128)
    }

    fn mv(self) -> (Key, PackedMove) {
        (Key((self.0 >> 64) as u64), PackedMove((self.0 >> 32) as u16))
    }

    fn run(self) -> usize {
        self.0 as u32 as usize
    }
}

fn merge<'a>(levels: impl IntoIterator<Item = &'a Level>) -> io::Result<impl Iterator<Item = io::Result<Count>>> {
    let mut readers = Vec::new();
    let mut heads = BinaryHeap::new();
    for level in levels {
        for run in &level.runs {
            let run = OffsetReader { file: &level.file, offset: run.start }.take(run.end - run.start);
            let mut bytes = BufReader::with_capacity(READ_BUFFER, run);
            if let Some((mv, results)) = read(&mut bytes)? {
                heads.push(Reverse(Head::new(mv, readers.len())));
                readers.push(RunReader { bytes, results });
            }
        }
    }
    Ok(std::iter::from_fn(move || {
        let wanted = heads.peek()?.0.mv();
        let mut total = Results::default();
        while let Some(mut head) = heads.peek_mut().filter(|head| head.0.mv() == wanted) {
            let run = head.0.run();
            let reader = &mut readers[run];
            total += reader.results;
            match read(&mut reader.bytes) {
                Ok(Some((mv, results))) => {
                    head.0 = Head::new(mv, run);
                    reader.results = results;
                }
                Ok(None) => _ = PeekMut::pop(head),
                Err(error) => return Some(Err(error)),
            }
        }
        Some(Ok((wanted, total)))
    }))
}

fn write(run: &mut impl Write, ((key, mv), results): Count) -> io::Result<()> {
    let Results { wins, draws, losses } = results;
    let small = if wins | draws | losses < 4 { (wins << 4 | draws << 2 | losses) as u8 } else { WIDE };
    run.write_all(&(u128::from(small) << 80 | u128::from(mv.0) << 64 | u128::from(key.0)).to_le_bytes()[..RECORD])?;
    if small == WIDE {
        run.write_all([wins, draws, losses].map(u32::to_le_bytes).as_flattened())?;
    }
    Ok(())
}

fn read(run: &mut impl BufRead) -> io::Result<Option<Count>> {
    if run.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let mut record = [0; 16];
    run.read_exact(&mut record[..RECORD])?;
    let [wins, draws, losses] = match record[RECORD - 1] {
        WIDE => {
            let mut wide = [[0; 4]; 3];
            run.read_exact(wide.as_flattened_mut())?;
            wide.map(u32::from_le_bytes)
        }
        small => [small >> 4, small >> 2 & 3, small & 3].map(u32::from),
    };
    let bits = u128::from_le_bytes(record);
    Ok(Some(((Key(bits as u64), PackedMove((bits >> 64) as u16)), Results { wins, draws, losses })))
}
