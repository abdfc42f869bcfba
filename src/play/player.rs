//! A book with the options that decide its moves. The UCI engine and the Rust interface both play through it.

use std::sync::Arc;

use shakmaty::{ByColor, Color, Move, Position};

use super::{Candidate, Experience, Pick, Policy, Practical, Probe, ProbeOptions, Ranking, Rng, Steering};
use crate::book::Book;
use crate::chess::Line;
use crate::names::Target;

/// Picks moves from a [`Book`], as the UCI engine does under the same options.
///
/// ```
/// use tabiya::{Book, Player, Policy, Position};
///
/// let mut player = Player::new(&Book::bundled()).policy(Policy::Best).opening("french")?;
/// assert_eq!(player.pick(&Position::from_moves("e4")?).unwrap().san, "e6");
/// # Ok::<(), tabiya::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Player {
    book: Book,
    policy: Policy,
    /// The centipawns that [`Policy::Strongest`] may give away.
    tolerance: i32,
    ranking: Ranking,
    steering: ByColor<Option<Arc<Steering>>>,
    experience: Option<Arc<Experience>>,
    practical: Option<Arc<Practical>>,
    rng: Rng,
}

impl Player {
    /// A player with the UCI engine's defaults, and a random seed. It shares the book's data.
    pub fn new(book: &Book) -> Player {
        Player {
            book: book.clone(),
            policy: Policy::default(),
            tolerance: 0,
            ranking: Ranking::default(),
            steering: ByColor::default(),
            experience: None,
            practical: None,
            rng: Rng::seeded(Rng::fresh_seed()),
        }
    }

    /// How to choose among the book's moves, as `BookPolicy`.
    #[must_use]
    pub fn policy(self, policy: Policy) -> Player {
        Player { policy, ..self }
    }

    /// The centipawns that [`Policy::Strongest`] and [`Policy::Practical`] may give away for variety, as `BookTolerance`. The default is 0.
    #[must_use]
    pub fn tolerance(self, centipawns: u32) -> Player {
        Player { tolerance: centipawns.try_into().unwrap_or(i32::MAX), ..self }
    }

    /// Drops moves that are more centipawns behind the best, as `BookMaxLoss`. The default is 120.
    #[must_use]
    pub fn max_loss(mut self, centipawns: u32) -> Player {
        self.ranking.max_loss = centipawns.try_into().unwrap_or(i32::MAX);
        self
    }

    /// Drops moves with less than this share of a position's weight, as `BookMinShare`. The heaviest always stays.
    #[must_use]
    pub fn min_share(mut self, percent: u32) -> Player {
        self.ranking.min_share = percent.into();
        self
    }

    /// Makes the picks repeatable, as `Seed`. WebAssembly in a browser has no source of randomness, so give one there.
    #[must_use]
    pub fn seed(self, seed: u64) -> Player {
        Player { rng: Rng::seeded(seed), ..self }
    }

    pub(crate) fn with_ranking(self, ranking: Ranking) -> Player {
        Player { ranking, ..self }
    }

    /// The steering must be for that book.
    pub(crate) fn with_book(self, book: Book, steering: ByColor<Option<Arc<Steering>>>) -> Player {
        Player { book, steering, ..self }
    }

    /// With both colours steered through a book towards the target, if there is one.
    pub(crate) fn steered(self, book: Book, target: Option<Target>) -> Player {
        let steering = target.map(|target| Arc::new(Steering::new(&book, target)));
        self.with_book(book, ByColor { white: steering.clone(), black: steering })
    }

    pub(crate) fn learn(&mut self, experience: Option<Arc<Experience>>) {
        self.experience = experience;
    }

    /// Takes a study of the opponent.
    pub(crate) fn prepare(&mut self, practical: Option<Arc<Practical>>) {
        self.practical = practical;
    }

    pub(crate) fn book(&self) -> &Book {
        &self.book
    }

    pub(crate) fn chooses_by(&self) -> Policy {
        self.policy
    }

    /// The study of the opponent, if the policy goes by it.
    pub(crate) fn practical(&self) -> Option<&Practical> {
        self.practical.as_deref().filter(|_| self.policy == Policy::Practical)
    }

    /// A number from its stream, so that its seed also decides what happens out of book.
    pub(crate) fn next_seed(&mut self) -> u64 {
        self.rng.below(u64::MAX)
    }

    pub(crate) fn probe_options(&self, side: Color) -> ProbeOptions<'_> {
        let steering = self.steering[side].as_deref();
        ProbeOptions {
            ranking: self.ranking,
            steering,
            experience: self.experience.as_deref(),
            ..ProbeOptions::default()
        }
    }

    /// The candidates at the end of a line. `only` is UCI's `searchmoves`.
    pub(crate) fn probe(&self, line: &Line, only: &[Move]) -> Probe {
        self.probe_with(line, ProbeOptions { only, ..self.probe_options(line.position().turn()) })
    }

    pub(crate) fn probe_with(&self, line: &Line, options: ProbeOptions) -> Probe {
        let mut probe = self.book.probe(line, options);
        if self.policy.needs_values() {
            self.book.lend_values(line.key(), line.position(), &mut probe, self.ranking);
        }
        if let Some(practical) = self.practical() {
            practical.apply(line, &mut probe.candidates);
        }
        probe
    }

    /// What [`Player::choose`] draws from.
    pub(crate) fn picks<'a>(&self, probe: &'a Probe) -> Vec<Pick<'a>> {
        self.policy.picks(probe.playable(), self.tolerance)
    }

    pub(crate) fn choose<'a>(&mut self, probe: &'a Probe) -> Option<&'a Candidate> {
        self.policy.pick(probe.playable(), self.tolerance, &mut self.rng)
    }
}
