//! Choosing one of the playable moves.

use std::hash::{BuildHasher, RandomState};

use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::Candidate;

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
pub(crate) enum Choice {
    #[default]
    Weighted,
    Heaviest,
    Uniform,
    Strongest,
}

impl Choice {
    /// `playable` has the heaviest first. `tolerance` is how many centipawns `Strongest` may give away.
    pub(crate) fn pick<'a>(self, playable: &'a [Candidate], tolerance: i32, dice: &mut Dice) -> Option<&'a Candidate> {
        match self {
            _ if playable.len() < 2 => playable.first(),
            Choice::Heaviest => playable.first(),
            Choice::Uniform => playable.get(dice.below(playable.len() as u64) as usize),
            Choice::Weighted => by_weight(playable.iter(), dice),
            Choice::Strongest => match strongest(playable).and_then(|best| best.edge.score()) {
                Some(best) => {
                    let is_close = |candidate: &&Candidate| {
                        candidate.edge.score().is_some_and(|score| best.value() - score.value() <= tolerance)
                    };
                    by_weight(playable.iter().filter(is_close), dice)
                }
                None => playable.first(),
            },
        }
    }
}

/// The move with the best value, and of equal or unknown ones the heaviest.
pub(super) fn strongest(playable: &[Candidate]) -> Option<&Candidate> {
    playable.iter().rev().max_by_key(|candidate| candidate.edge.score().map(|score| score.value()))
}

fn by_weight<'a>(candidates: impl Iterator<Item = &'a Candidate> + Clone, dice: &mut Dice) -> Option<&'a Candidate> {
    let mut ticket = dice.below(candidates.clone().map(|candidate| candidate.weight).sum());
    for candidate in candidates {
        if ticket < candidate.weight {
            return Some(candidate);
        }
        ticket -= candidate.weight;
    }
    None
}
