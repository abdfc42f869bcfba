//! How the built-in search plays below its strength: it sees less far, and misjudges moves.

use crate::play::Rng;

/// It sees one ply up to the first rating, and another for each step.
const ONE_PLY: u32 = 900;
const RATING_A_PLY: u32 = 200;
/// Below this rating it misjudges moves, by up to a centipawn for each so many points.
const FAULTLESS: u32 = 2300;
const RATING_A_CENTIPAWN: u32 = 6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Handicap {
    pub(crate) elo: u32,
    pub(crate) seed: u64,
}

impl Handicap {
    pub(super) fn depth(self) -> u8 {
        (1 + self.elo.saturating_sub(ONE_PLY) / RATING_A_PLY).try_into().unwrap_or(u8::MAX)
    }

    /// The centipawns by which it overrates one move after another.
    pub(super) fn errors(self) -> impl Iterator<Item = i32> {
        let largest = FAULTLESS.saturating_sub(self.elo) / RATING_A_CENTIPAWN;
        let mut rng = Rng::seeded(self.seed);
        std::iter::repeat_with(move || rng.below(u64::from(largest) + 1) as i32)
    }
}
