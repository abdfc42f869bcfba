//! How a suite is divided, so that its parts can be made apart and still add up.
//!
//! Candidates are dealt in turn to a fixed number of lanes, and each lane takes its own quota. A shard is
//! a set of lanes, so it never needs to know what became of another shard's candidates.

use std::str::FromStr;

/// Divisible by the usual numbers of shards.
const LANES: usize = 120;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    /// From 0.
    index: usize,
    of: usize,
}

impl Shard {
    pub(super) fn is_whole(self) -> bool {
        self.of == 1
    }

    /// How many positions this shard takes from each lane, in a suite of `count`.
    pub(crate) fn quotas(self, count: usize) -> Vec<usize> {
        let lanes = count.min(LANES);
        (0..lanes).map(|lane| if lane % self.of == self.index { (count - lane).div_ceil(lanes) } else { 0 }).collect()
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let (part, of) = text.split_once('/').unwrap_or_default();
        match (part.parse::<usize>(), of.parse()) {
            (Ok(part @ 1..), Ok(of)) if part <= of && of <= LANES => Ok(Shard { index: part - 1, of }),
            _ => Err(format!("write I/N, as in 2/4, with I from 1 to N and N at most {LANES}")),
        }
    }
}
