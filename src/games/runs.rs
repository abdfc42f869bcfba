//! Sorted counts in nameless files, which vanish however the process ends, and their merge.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

use crate::chess::{Key, Results};
use crate::format::polyglot::Packed;

/// This many runs of one size are merged into one, which bounds open files and their buffers.
const FAN_IN: usize = 32;
const BUFFER: usize = 16 << 10;
/// Most moves are seen once or twice, so small counts share one byte; this one announces full ones.
const WIDE: u8 = 0xff;

pub(super) type Count = ((Key, Packed), Results);

/// Each run with the merges that it has been through.
#[derive(Default)]
pub(super) struct Runs(Vec<(File, u32)>);

impl Runs {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The counts must be in order.
    pub(super) fn add(&mut self, counts: impl Iterator<Item = Count>, folder: &Path) -> io::Result<()> {
        self.0.push((write(counts.map(Ok), folder)?, 0));
        while let Some([(_, first), .., (_, last)]) = self.0.last_chunk::<FAN_IN>()
            && first == last
        {
            let level = first + 1;
            let alike = Runs(self.0.split_off(self.0.len() - FAN_IN));
            self.0.push((write(merged([&alike])?, folder)?, level));
        }
        Ok(())
    }
}

/// All the runs as one, with equal moves added up.
pub(super) fn merged<'a>(
    runs: impl IntoIterator<Item = &'a Runs>,
) -> io::Result<impl Iterator<Item = io::Result<Count>>> {
    let (mut sources, mut heads) = (Vec::new(), BinaryHeap::new());
    for (run, _) in runs.into_iter().flat_map(|runs| &runs.0) {
        let mut source = BufReader::with_capacity(BUFFER, run);
        if let Some((head, results)) = read(&mut source)? {
            heads.push(Reverse((head, sources.len())));
            sources.push((source, results));
        }
    }
    Ok(std::iter::from_fn(move || {
        let (&Reverse((wanted, _)), mut total) = (heads.peek()?, Results::default());
        while let Some(mut head) = heads.peek_mut().filter(|head| head.0.0 == wanted) {
            let (source, results) = &mut sources[head.0.1];
            total += *results;
            match read(source) {
                Ok(Some(count)) => (head.0.0, *results) = count,
                Ok(None) => _ = PeekMut::pop(head),
                Err(error) => return Some(Err(error)),
            }
        }
        Some(Ok((wanted, total)))
    }))
}

fn write(counts: impl Iterator<Item = io::Result<Count>>, folder: &Path) -> io::Result<File> {
    let mut run = BufWriter::with_capacity(BUFFER, tempfile::tempfile_in(folder)?);
    for count in counts {
        let ((key, mv), Results { wins, draws, losses }) = count?;
        let small = if wins | draws | losses < 4 { (wins << 4 | draws << 2 | losses) as u8 } else { WIDE };
        run.write_all(&(u128::from(small) << 80 | u128::from(mv.0) << 64 | u128::from(key.0)).to_le_bytes()[..11])?;
        if small == WIDE {
            run.write_all([wins, draws, losses].map(u32::to_le_bytes).as_flattened())?;
        }
    }
    run.rewind()?;
    run.into_inner().map_err(io::IntoInnerError::into_error)
}

fn read(run: &mut BufReader<&File>) -> io::Result<Option<Count>> {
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
}
