//! Seeded random numbers.

use std::hash::{BuildHasher, RandomState};

use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng as _, SeedableRng};

/// Random numbers whose stream for a seed is the same on every platform and in every version.
#[derive(Clone, Debug)]
pub(crate) struct Rng(Pcg64);

impl Rng {
    pub(crate) fn seeded(seed: u64) -> Rng {
        Rng(Pcg64::seed_from_u64(seed))
    }

    pub(crate) fn fresh_seed() -> u64 {
        RandomState::new().hash_one(())
    }

    pub(crate) fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    /// Above 0 and at most 1.
    pub(crate) fn fraction(&mut self) -> f64 {
        (self.below(1 << 53) + 1) as f64 / (1u64 << 53) as f64
    }
}
