//! Joins Polyglot books as streams, so that their size does not matter.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::chess::Key;
use crate::error::{Error, Result};
use crate::format::polyglot::{Entry, Packed, Reader, Writer};

type Weights = BTreeMap<Packed, u64>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    First,
    Blend,
}

/// Returns the number of entries written.
pub(crate) fn merge(paths: &[PathBuf], output: &Path, mode: Mode) -> Result<u64> {
    let readers: Vec<Reader> = paths.iter().map(|path| Reader::open(path)).collect::<Result<_>>()?;
    let mut writer = Writer::create(output)?;
    let mut books: Vec<_> =
        readers.iter().map(|reader| Stream::new(reader.path(), reader.all())).collect::<Result<_>>()?;
    while let Some(key) = books.iter().filter_map(|book| Some(book.head?.key)).min() {
        let mut found: Vec<Weights> = books.iter_mut().map(|book| book.take(key)).collect::<Result<_>>()?;
        found.retain(|weights| !weights.is_empty());
        // A book that never plays from a position does not have it.
        if found.iter().any(|weights| total(weights) > 0) {
            found.retain(|weights| total(weights) > 0);
        }
        let weights = if mode == Mode::Blend && found.len() > 1 { blend(&found) } else { found.swap_remove(0) };
        writer.position(key, &mut Vec::from_iter(weights))?;
    }
    // Windows cannot replace a file that is open, and the output may be one of the inputs.
    drop(books);
    drop(readers);
    writer.finish(|| "the books have no entries; check their paths".into())
}

fn total(weights: &Weights) -> u64 {
    weights.values().sum()
}

/// Each move's mean share, out of the largest weight there is.
fn blend(books: &[Weights]) -> Weights {
    let mut shares = BTreeMap::<Packed, f64>::new();
    for weights in books {
        let total = total(weights).max(1) as f64;
        weights
            .iter()
            .for_each(|(&mv, &weight)| *shares.entry(mv).or_default() += weight as f64 / total / books.len() as f64);
    }
    shares
        .into_iter()
        .map(|(mv, share)| (mv, ((share * f64::from(u16::MAX)).round() as u64).max((share > 0.0).into())))
        .collect()
}

struct Stream<'a, I> {
    path: &'a Path,
    entries: I,
    head: Option<Entry>,
}

impl<'a, I: Iterator<Item = Result<Entry>>> Stream<'a, I> {
    fn new(path: &'a Path, mut entries: I) -> Result<Self> {
        let head = entries.find(|entry| !entry.as_ref().is_ok_and(Entry::is_header)).transpose()?;
        Ok(Stream { path, entries, head })
    }

    fn take(&mut self, key: Key) -> Result<Weights> {
        let mut weights = Weights::new();
        while let Some(entry) = self.head.filter(|entry| entry.key <= key) {
            if entry.key < key {
                return Err(Error::data(self.path, "its keys are not in order; `tabiya check` shows where"));
            }
            *weights.entry(entry.mv).or_default() += u64::from(entry.weight);
            self.head = self.entries.next().transpose()?;
        }
        Ok(weights)
    }
}
