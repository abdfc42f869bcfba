//! A thorough look at a Polyglot book, which opening it only samples.

use std::collections::VecDeque;
use std::path::Path;

use shakmaty::Chess;

use crate::chess::{Key, KeySet, after, fen};
use crate::error::Result;
use crate::format::polyglot::Reader;

const MAX_FAULTS: usize = 100;
/// Enough for any book made from games, and a bound on memory for the others.
const MAX_WALK: usize = 2_000_000;

/// Counts a book's entries, and finds those out of order and the illegal ones that play can reach.
pub(crate) fn check(path: &Path) -> Result<(u64, Vec<String>)> {
    let reader = Reader::open(path)?;
    let (mut faults, mut previous) = (Vec::new(), Key(0));
    let mut note = |cause: String| {
        if faults.len() < MAX_FAULTS {
            faults.push(format!("{}: {cause}", path.display()));
        }
    };
    if reader.len() == 0 {
        note("the book is empty".into());
    }
    for (number, entry) in (1u64..).zip(reader.all()) {
        let entry = entry?;
        if entry.key < previous {
            note(format!("entry {number} is out of order, so look-ups can miss it"));
        }
        previous = entry.key;
    }
    let (mut seen, mut waiting) = (KeySet::default(), VecDeque::from([Chess::default()]));
    while let Some(position) = waiting.pop_front() {
        let key = Key::of(&position);
        for entry in reader.find(key)? {
            match (entry.mv.legal_in(&position), entry.mv.coordinates()) {
                (Some(mv), _) if seen.len() < MAX_WALK && seen.insert(key.after(&position, mv)) => {
                    waiting.push_back(after(&position, mv))
                }
                (None, written) if entry.weight > 0 => {
                    let written = written.map_or(format!("{:#06x}", entry.mv.0), |mv| mv.to_string());
                    note(format!("{written} is illegal in {}, and is never played", fen(&position)));
                }
                _ => {}
            }
        }
    }
    Ok((reader.len(), faults))
}
