//! A book with the options that decide its moves. The UCI engine and the Rust interface both play through it.

use std::sync::Arc;

use shakmaty::{ByColor, Color, Move, Position};

use super::{Candidate, Experience, Pick, Policy, Practical, Probe, ProbeOptions, Ranking, Rng, Steering};
use crate::book::Book;
use crate::chess::Line;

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
    pub(crate) book: Book,
    pub(crate) policy: Policy,
    /// The centipawns that [`Policy::Strongest`] may give away.
    pub(crate) tolerance: i32,
    pub(crate) ranking: Ranking,
    pub(crate) steering: ByColor<Option<Arc<Steering>>>,
    pub(crate) experience: Option<Arc<Experience>>,
    pub(crate) practical: Option<Arc<Practical>>,
    pub(crate) rng: Rng,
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
        if let Some(practical) = self.practical.as_ref().filter(|_| self.policy == Policy::Practical) {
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
