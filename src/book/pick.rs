//! Choosing one of the playable moves.

use std::hash::{BuildHasher, RandomState};

use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::{Candidate, Probe};

/// Random numbers whose stream for a seed is the same on every platform and in every version.
#[derive(Debug)]
pub(crate) struct Dice(Pcg64);

impl Dice {
    pub(crate) fn seeded(seed: u64) -> Dice {
        Dice(Pcg64::seed_from_u64(seed))
    }

    pub(crate) fn fresh_seed() -> u64 {
        RandomState::new().hash_one(std::process::id())
    }

    pub(crate) fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    /// Above 0 and at most 1.
    pub(crate) fn fraction(&mut self) -> f64 {
        (self.below(1 << 53) + 1) as f64 / (1u64 << 53) as f64
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Policy {
    #[default]
    Weighted,
    Best,
    Uniform,
}

impl Policy {
    pub(crate) const ALL: [Policy; 3] = [Policy::Weighted, Policy::Best, Policy::Uniform];
    pub(crate) const NAMES: [&str; 3] = ["weighted", "best", "uniform"];

    pub(crate) fn pick<'a>(self, probe: &'a Probe, dice: &mut Dice) -> Option<&'a Candidate> {
        let playable = probe.playable();
        match self {
            _ if playable.len() < 2 => playable.first(),
            Policy::Best => playable.first(),
            Policy::Uniform => playable.get(dice.below(playable.len() as u64) as usize),
            Policy::Weighted => {
                let ticket = dice.below(playable.iter().map(|candidate| candidate.weight).sum());
                let mut sold = 0;
                playable.iter().find(|candidate| {
                    sold += candidate.weight;
                    ticket < sold
                })
            }
        }
    }
}
