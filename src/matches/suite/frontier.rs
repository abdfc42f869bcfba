//! A book's distinct positions, ply by ply, in an order drawn by seed.

use shakmaty::Position;

use crate::book::{Book, Reached, Walk};
use crate::chess::{FIFTY_MOVE_PLIES, Line};
use crate::error::Result;
use crate::play::{ProbeOptions, Rng};

/// A level of a huge book is sampled down to this many positions, or to a few times those wanted.
const MIN_WIDTH: usize = 50_000;

struct FrontierPosition {
    reached: Reached,
    /// How likely weighted play is to come here.
    chance: f64,
}

/// A walk that goes one ply at a time.
pub(super) struct Frontier<'a> {
    book: &'a Book,
    probe_options: ProbeOptions<'a>,
    walk: Walk,
    rng: Rng,
    width: usize,
    /// Shuffled, with common positions tending to come first.
    level: Vec<FrontierPosition>,
}

impl<'a> Frontier<'a> {
    /// Starts at ply 0.
    pub(super) fn new(book: &'a Book, probe_options: ProbeOptions<'a>, seed: u64, wanted: usize) -> Frontier<'a> {
        let (walk, starts) = Walk::start(vec![Line::default()]);
        let level = starts.into_iter().map(|reached| FrontierPosition { reached, chance: 1.0 }).collect();
        Frontier { book, probe_options, walk, rng: Rng::seeded(seed), width: MIN_WIDTH.max(2 * wanted), level }
    }

    pub(super) fn deepen(&mut self) -> Result<()> {
        let first_index = self.walk.len();
        let mut next: Vec<FrontierPosition> = Vec::new();
        for stem in &self.level {
            let probe = self.book.probe_walk(&self.walk, &stem.reached, self.probe_options)?;
            for candidate in probe.playable() {
                let (index, reached) = self.walk.follow(&stem.reached, candidate.edge.mv, false);
                next.extend(reached.map(|reached| FrontierPosition { reached, chance: 0.0 }));
                // A position of an earlier level has had its turn.
                if let Some(place) = index.checked_sub(first_index) {
                    next[place].chance += stem.chance * probe.share(candidate);
                }
            }
        }
        next.retain(|stem| {
            !stem.reached.position.is_game_over() && stem.reached.position.halfmoves() < FIFTY_MOVE_PLIES
        });
        // A weighted shuffle. The square root keeps the main lines from crowding out all the others.
        let mut drawn: Vec<(f64, FrontierPosition)> =
            next.into_iter().map(|stem| (-self.rng.fraction().ln() / stem.chance.sqrt(), stem)).collect();
        drawn.sort_by(|one, other| one.0.total_cmp(&other.0));
        self.level = drawn.into_iter().take(self.width).map(|(_, stem)| stem).collect();
        Ok(())
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = Line> {
        self.level.iter().map(|stem| self.walk.line(stem.reached.index))
    }

    /// The level's lines that have the selected opening on the board.
    pub(super) fn arrived(&self) -> Vec<Line> {
        let steering = self.probe_options.steering;
        self.lines().filter(|line| steering.is_none_or(|steering| steering.admits(line.keys()))).collect()
    }
}
