//! Choosing one of the playable moves.

use std::hash::{BuildHasher, RandomState};

use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng as _, SeedableRng};

use super::Candidate;

/// The centipawns that twice the trust is worth.
const TRUST_DOUBLING: f64 = 10.0;
/// What each move weighs in an even draw.
const EVEN_WEIGHT: f64 = 1000.0;

/// Random numbers whose stream for a seed is the same on every platform and in every version.
#[derive(Debug)]
pub(crate) struct Rng(Pcg64);

impl Rng {
    pub(crate) fn seeded(seed: u64) -> Rng {
        Rng(Pcg64::seed_from_u64(seed))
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
    Heaviest,
    Uniform,
    Strongest,
}

impl Policy {
    /// `playable` has the heaviest first. `tolerance` is how many centipawns `Strongest` may give away.
    pub(crate) fn pick<'a>(self, playable: &'a [Candidate], tolerance: i32, rng: &mut Rng) -> Option<&'a Candidate> {
        match self {
            _ if playable.len() < 2 => playable.first(),
            Policy::Heaviest => playable.first(),
            Policy::Uniform => draw(playable.iter(), |candidate| (EVEN_WEIGHT * candidate.trust()) as u64 + 1, rng),
            Policy::Weighted => draw(playable.iter(), |candidate| candidate.weight, rng),
            Policy::Strongest => match strongest(playable).and_then(strength) {
                Some(best) => {
                    let is_close =
                        |candidate: &&Candidate| strength(candidate).is_some_and(|own| best - own <= tolerance);
                    draw(playable.iter().filter(is_close), |candidate| candidate.weight, rng)
                }
                None => playable.first(),
            },
        }
    }
}

/// The move with the best value, and of equal or unknown ones the heaviest.
pub(super) fn strongest(playable: &[Candidate]) -> Option<&Candidate> {
    playable.iter().rev().max_by_key(|candidate| strength(candidate))
}

/// A move's value in centipawns, with what experience says of it. A weight that was set by hand overrules it.
fn strength(candidate: &Candidate) -> Option<i32> {
    if candidate.edge.edit.is_some() {
        return None;
    }
    Some(candidate.edge.score()?.value() + (TRUST_DOUBLING * candidate.trust().log2()).round() as i32)
}

fn draw<'a>(
    candidates: impl Iterator<Item = &'a Candidate> + Clone,
    weight: impl Fn(&Candidate) -> u64,
    rng: &mut Rng,
) -> Option<&'a Candidate> {
    let mut ticket = rng.below(candidates.clone().map(&weight).sum());
    for candidate in candidates {
        if ticket < weight(candidate) {
            return Some(candidate);
        }
        ticket -= weight(candidate);
    }
    None
}
