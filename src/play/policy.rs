//! How one of the playable moves is chosen.

use super::{Candidate, Rng};
use crate::book::Edge;

/// The centipawns that twice the weight is worth, since the book goes on for longer after a popular move.
const WEIGHT_DOUBLING: f64 = 2.0;
/// The centipawns that twice the trust of experience is worth.
const TRUST_DOUBLING: f64 = 10.0;
/// What each move weighs in a uniform draw.
const UNIFORM_WEIGHT: f64 = 1000.0;

/// How a [`Player`](crate::Player) chooses among the book's moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Policy {
    /// At random, in proportion to the weights.
    #[default]
    Weighted,
    /// Always the heaviest move.
    Best,
    /// At random, with equal chances.
    Uniform,
    /// The move with the best value, or by weight among those within the tolerance of it. Where values are closer than
    /// their error, the heavier move is favoured.
    Strongest,
}

/// A move that a policy may play, with its weight in the draw.
#[derive(Clone, Copy)]
pub(crate) struct Chance<'a> {
    pub(crate) candidate: &'a Candidate,
    pub(crate) weight: u64,
}

impl Policy {
    /// In the order of their declaration.
    pub(crate) const ALL: [Policy; 4] = [Policy::Weighted, Policy::Best, Policy::Uniform, Policy::Strongest];
    /// The values of the option `BookPolicy`, in the same order.
    pub(crate) const NAMES: [&str; Policy::ALL.len()] = ["weighted", "best", "uniform", "strongest"];

    /// Whether it chooses by values, which the library then lends to a book without any.
    pub(super) fn needs_values(self) -> bool {
        match self {
            Policy::Strongest => true,
            Policy::Weighted | Policy::Best | Policy::Uniform => false,
        }
    }

    /// What is drawn from. `None` plays the first move of `playable`, which is the heaviest, without a draw.
    pub(crate) fn chances(self, playable: &[Candidate], tolerance: i32) -> Option<Vec<Chance<'_>>> {
        let by_weight = playable.iter().map(|candidate| Chance { candidate, weight: candidate.weight });
        match self {
            _ if playable.len() < 2 => None,
            Policy::Weighted => Some(by_weight.collect()),
            Policy::Best => None,
            Policy::Uniform => Some(playable.iter().map(uniform_chance).collect()),
            Policy::Strongest => {
                let strength = |candidate: &Candidate| candidate.contender().strength(playable[0].weight);
                let least = strength(strongest(playable)?)? - f64::from(tolerance);
                Some(by_weight.filter(|chance| strength(chance.candidate) >= Some(least)).collect())
            }
        }
    }

    pub(crate) fn pick<'a>(self, playable: &'a [Candidate], tolerance: i32, rng: &mut Rng) -> Option<&'a Candidate> {
        let Some(chances) = self.chances(playable, tolerance) else { return playable.first() };
        let mut ticket = rng.below(chances.iter().map(|chance| chance.weight).sum());
        for chance in chances {
            if ticket < chance.weight {
                return Some(chance.candidate);
            }
            ticket -= chance.weight;
        }
        None
    }
}

fn uniform_chance(candidate: &Candidate) -> Chance<'_> {
    Chance { candidate, weight: (UNIFORM_WEIGHT * candidate.trust()) as u64 + 1 }
}

/// What `strongest` goes by.
pub(super) struct Contender<'a, M> {
    pub(super) edge: &'a Edge<M>,
    pub(super) weight: u64,
    pub(super) trust: f64,
}

impl<M> Contender<'_, M> {
    /// Its value in centipawns, adjusted by experience. A weight that was set by hand overrules it.
    fn worth(&self) -> Option<f64> {
        let value = self.edge.value.filter(|_| self.edge.edit.is_none())?;
        let lesson = if self.trust == 1.0 { 0.0 } else { TRUST_DOUBLING * self.trust.log2() };
        Some(f64::from(value.score.value()) + lesson)
    }

    /// Its worth, adjusted by weight within its error.
    fn strength(&self, heaviest: u64) -> Option<f64> {
        let halvings = (heaviest as f64 / self.weight as f64).log2();
        Some(self.worth()? - (WEIGHT_DOUBLING * halvings).min(self.edge.value?.error()))
    }
}

pub(crate) fn strongest<M>(playable: &[Candidate<M>]) -> Option<&Candidate<M>> {
    strongest_place(&Vec::from_iter(playable.iter().map(Candidate::contender))).map(|place| &playable[place])
}

/// Of the move with the most strength, and of equal or unknown ones the heaviest.
pub(super) fn strongest_place<M>(playable: &[Contender<M>]) -> Option<usize> {
    let heft = |place: usize| (playable[place].weight, playable[place].edge.games());
    let mut strongest = (0..playable.len()).rev().max_by_key(|&place| heft(place))?;
    let heaviest = playable[strongest].weight;
    let mut most = playable[strongest].worth();
    for (place, contender) in playable.iter().enumerate() {
        // Strength is slow to work out, and never above worth.
        let strength =
            if contender.worth() >= most && place != strongest { contender.strength(heaviest) } else { continue };
        if strength > most || (strength == most && heft(place) > heft(strongest)) {
            strongest = place;
            most = strength;
        }
    }
    Some(strongest)
}
