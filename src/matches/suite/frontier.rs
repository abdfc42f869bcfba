//! A book's distinct positions, ply by ply, in an order drawn by seed.

use shakmaty::Position;

use crate::book::{Book, Graph, Reached};
use crate::chess::{FIFTY_MOVE_PLIES, Line};
use crate::error::Result;
use crate::play::{ProbeOptions, Rng, Share};
use crate::threads::map_in_parallel;

pub(super) const MIN_WIDTH: usize = 50_000;
/// Positions that are looked up at a time.
const BATCH: usize = 16_384;

/// A level of a huge book is sampled down to this many positions.
pub(super) fn width_for(wanted: usize) -> usize {
    MIN_WIDTH.max(2 * wanted)
}

pub(super) struct FrontierPosition {
    pub(super) reached: Reached,
    /// How likely weighted play is to come here.
    chance: f64,
    /// Its place in the shuffle, the lowest first.
    pub(super) ticket: f64,
}

/// A walk that goes one ply at a time.
pub(super) struct Frontier<'a> {
    book: &'a Book,
    probe_options: ProbeOptions<'a>,
    graph: Graph,
    rng: Rng,
    /// The most positions that a level keeps.
    width: usize,
    /// Shuffled, with common positions tending to come first.
    pub(super) level: Vec<FrontierPosition>,
    /// Whether a level has had more.
    pub(super) is_sampled: bool,
}

impl<'a> Frontier<'a> {
    /// Starts at ply 0.
    pub(super) fn new(
        book: &'a Book,
        probe_options: ProbeOptions<'a>,
        seed: u64,
        width: usize,
    ) -> Result<Frontier<'a>> {
        let mut graph = Graph::default();
        let start = graph.add_root(Line::default())?;
        let level = start.into_iter().map(|reached| FrontierPosition { reached, chance: 1.0, ticket: 0.0 }).collect();
        Ok(Frontier { book, probe_options, graph, rng: Rng::seeded(seed), width, level, is_sampled: false })
    }

    pub(super) fn deepen(&mut self) -> Result<()> {
        let first_index = self.graph.len();
        let mut next: Vec<FrontierPosition> = Vec::new();
        for stems in self.level.chunks(BATCH) {
            let played = map_in_parallel(stems, |stem| {
                self.book.probe_walk(&self.graph, &stem.reached, self.probe_options).map(|probe| probe.played())
            });
            for (stem, played) in stems.iter().zip(played) {
                for Share { mv, share, .. } in played? {
                    let (index, reached) = self.graph.follow(&stem.reached, mv)?;
                    next.extend(reached.map(|reached| FrontierPosition { reached, chance: 0.0, ticket: 0.0 }));
                    // A position of an earlier level has had its turn.
                    if let Some(place) = index.checked_sub(first_index) {
                        next[place].chance += stem.chance * share;
                    }
                }
            }
        }
        next.retain(|stem| {
            !stem.reached.position.is_game_over() && stem.reached.position.halfmoves() < FIFTY_MOVE_PLIES
        });
        // A weighted shuffle. The square root keeps the main lines from crowding out all the others.
        for stem in &mut next {
            stem.ticket = -self.rng.fraction().ln() / stem.chance.sqrt();
        }
        // Positive floats are in the order of their bits.
        next.sort_by_cached_key(|stem| stem.ticket.abs().to_bits());
        self.is_sampled |= next.len() > self.width;
        next.truncate(self.width);
        self.level = next;
        Ok(())
    }

    pub(super) fn line(&self, end: &FrontierPosition) -> Line {
        self.graph.line(end.reached.index)
    }

    /// The level's positions that have the selected opening on the board.
    pub(super) fn arrived(&self) -> Vec<&FrontierPosition> {
        let steering = self.probe_options.steering;
        let has_arrived = |end: &&FrontierPosition| {
            steering.is_none_or(|steering| steering.admits(&self.graph.keys(end.reached.index)))
        };
        self.level.iter().filter(has_arrived).collect()
    }

    pub(super) fn into_graph(self) -> Graph {
        self.graph
    }
}
