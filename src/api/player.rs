//! The public methods of `Player`, and the moves that it returns.

use std::sync::Arc;

use shakmaty::ByColor;

use super::{Error, Position};
use crate::book::Book;
use crate::chess::{Line, san, uci_in};
use crate::names::Target;
use crate::play::{Pick, Player, Policy, Practical, Rng, Steering};

/// A legal move that the book would play.
///
/// ```
/// let moves = tabiya::Book::bundled().moves(&tabiya::Position::default());
/// assert!(moves[0].share >= moves[1].share && moves[0].centipawns.is_some() && moves[0].games > Some(1000));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BookMove {
    /// As in UCI, with castling as `e1g1`, or in Chess960 as the king taking its rook.
    pub uci: String,
    /// In short algebraic notation.
    pub san: String,
    /// Above 0, and relative to the position's other moves.
    pub weight: u64,
    /// The chance that it is picked, up to 1.
    pub share: f64,
    /// The move's value from the mover's side, where the book or the library has one that is not a mate.
    pub centipawns: Option<i32>,
    /// The games in which it was played, where the book has any. Some may have no result.
    pub games: Option<u64>,
    /// Of those games, the ones that the mover won.
    pub wins: Option<u64>,
    /// The drawn ones.
    pub draws: Option<u64>,
    /// The ones that the mover lost.
    pub losses: Option<u64>,
}

// A share is never NaN.
impl Eq for BookMove {}

impl Player {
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

    /// The opponent for [`Policy::Practical`], as `OpponentBook`. To study it takes up to half a second. Choose any
    /// opening first.
    ///
    /// ```
    /// use tabiya::{Book, Player, Policy, Position};
    ///
    /// let mut player = Player::new(&Book::bundled()).policy(Policy::Practical).against(&Book::open("club:1200")?)?;
    /// assert_eq!(player.pick(&Position::from_moves("e4 e5 Nf3 Nc6 Bc4 Nf6")?).unwrap().san, "Ng5");
    /// # Ok::<(), tabiya::Error>(())
    /// ```
    pub fn against(self, opponent: &Book) -> Result<Player, Error> {
        let practical = Practical::new(&self, opponent).map_err(Error)?;
        Ok(Player { practical: Some(Arc::new(practical)), ..self })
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

    /// Steers both colours towards a query such as `najdorf`, `B90` or `sicilian; not alapin`, as `Opening`.
    /// An empty query selects the whole book again.
    pub fn opening(self, query: &str) -> Result<Player, Error> {
        let target = (!query.trim().is_empty()).then(|| Target::of(&self.book.library, query));
        Ok(self.steered(target.transpose().map_err(Error)?))
    }

    pub(super) fn steered(self, target: Option<Target>) -> Player {
        let steering = target.map(|target| Arc::new(Steering::new(&self.book, target)));
        Player { steering: ByColor { white: steering.clone(), black: steering }, ..self }
    }

    /// Makes the picks repeatable, as `Seed`. WebAssembly in a browser has no source of randomness, so give one there.
    #[must_use]
    pub fn seed(self, seed: u64) -> Player {
        Player { rng: Rng::seeded(seed), ..self }
    }

    /// The moves that [`Player::pick`] draws from, heaviest first. Their shares add up to 1.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        let probe = self.probe(&position.0, &[]);
        self.picks(&probe).into_iter().map(|pick| self.book_move(&position.0, pick)).collect()
    }

    /// A book move; `None` out of book, and where the book's file cannot be read.
    pub fn pick(&mut self, position: &Position) -> Option<BookMove> {
        let probe = self.probe(&position.0, &[]);
        let chosen = self.choose(&probe)?;
        let pick = self.picks(&probe).into_iter().find(|pick| pick.candidate == chosen)?;
        Some(self.book_move(&position.0, pick))
    }

    fn book_move(&self, line: &Line, Pick { candidate, share, .. }: Pick) -> BookMove {
        let edge = &candidate.edge;
        let value = edge.value.or_else(|| self.book.value(line.key(), line.position(), edge.mv));
        let results = edge.results.filter(|_| edge.games() > 0);
        BookMove {
            uci: uci_in(line.position(), edge.mv).to_string(),
            san: san(line.position(), edge.mv),
            weight: candidate.weight,
            share,
            centipawns: value.and_then(|value| value.score.centipawns()).map(i32::from),
            games: results.map(|_| edge.games()),
            wins: results.map(|results| results.wins.into()),
            draws: results.map(|results| results.draws.into()),
            losses: results.map(|results| results.losses.into()),
        }
    }
}
