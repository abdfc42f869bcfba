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
    /// The sound move with the best expected result against the opponent of [`Player::against`](crate::Player::against).
    /// Where nothing is known of the opponent, it is the strongest.
    Practical,
}

/// A move that a policy may play.
#[derive(Clone, Copy)]
pub(crate) struct Pick<'a> {
    pub(crate) candidate: &'a Candidate,
    /// In the draw.
    pub(crate) weight: u64,
    /// Its chance in it.
    pub(crate) share: f64,
}

impl Policy {
    /// In the order of their declaration.
    pub(crate) const ALL: [Policy; 5] =
        [Policy::Weighted, Policy::Best, Policy::Uniform, Policy::Strongest, Policy::Practical];
    /// The values of the option `BookPolicy`, in the same order.
    pub(crate) const NAMES: [&str; Policy::ALL.len()] = ["weighted", "best", "uniform", "strongest", "practical"];

    pub(crate) fn name(self) -> &'static str {
        Policy::NAMES[self as usize]
    }

    /// Whether it chooses by values, which the library then lends to a book without any.
    pub(crate) fn needs_values(self) -> bool {
        match self {
            Policy::Strongest | Policy::Practical => true,
            Policy::Weighted | Policy::Best | Policy::Uniform => false,
        }
    }

    /// The weights of a draw. `None` plays the first move of `playable`, which is the heaviest, without one.
    fn weights(self, playable: &[Candidate], tolerance: i32) -> Option<Vec<u64>> {
        match self {
            _ if playable.len() < 2 => None,
            Policy::Weighted => Some(playable.iter().map(|known| known.weight).collect()),
            Policy::Best => None,
            Policy::Uniform => Some(playable.iter().map(|known| (UNIFORM_WEIGHT * known.trust()) as u64 + 1).collect()),
            Policy::Strongest | Policy::Practical => {
                let least = Some(strength(strongest(playable)?, playable)? - f64::from(tolerance));
                Some(
                    playable
                        .iter()
                        .map(|known| if strength(known, playable) >= least { known.weight } else { 0 })
                        .collect(),
                )
            }
        }
    }

    pub(crate) fn picks(self, playable: &[Candidate], tolerance: i32) -> Vec<Pick<'_>> {
        let weights =
            self.weights(playable, tolerance).unwrap_or(Vec::from_iter(playable.first().map(|only| only.weight)));
        let total: f64 = weights.iter().map(|&weight| weight as f64).sum();
        let weighed = playable.iter().zip(weights).filter(|&(_, weight)| weight > 0);
        weighed.map(|(candidate, weight)| Pick { candidate, weight, share: weight as f64 / total }).collect()
    }

    pub(crate) fn pick<'a>(self, playable: &'a [Candidate], tolerance: i32, rng: &mut Rng) -> Option<&'a Candidate> {
        let Some(weights) = self.weights(playable, tolerance) else { return playable.first() };
        let mut ticket = rng.below(weights.iter().sum());
        for (candidate, weight) in playable.iter().zip(weights) {
            if ticket < weight {
                return Some(candidate);
            }
            ticket -= weight;
        }
        None
    }
}

/// What a move is compared by, in centipawns.
pub(crate) fn strength(candidate: &Candidate, playable: &[Candidate]) -> Option<f64> {
    candidate.contender().strength(playable.first()?.weight.max(candidate.weight))
}

/// What `strongest` goes by.
pub(super) struct Contender<'a, M> {
    pub(super) edge: &'a Edge<M>,
    pub(super) weight: u64,
    pub(super) trust: f64,
    pub(super) gain: f64,
}

impl<M> Contender<'_, M> {
    /// Its value in centipawns, adjusted by experience and for the opponent. A weight that was set by hand overrules it.
    fn worth(&self) -> Option<f64> {
        let value = self.edge.value.filter(|_| self.edge.edit.is_none())?;
        let lesson = if self.trust == 1.0 { 0.0 } else { TRUST_DOUBLING * self.trust.log2() };
        // A trap that keeps losing is not all that it promised.
        Some(f64::from(value.score.value()) + lesson + self.gain * self.trust.min(1.0))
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
