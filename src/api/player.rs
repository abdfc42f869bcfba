//! The public methods of `Player`, and the moves that it returns.

use std::sync::Arc;

use super::{Error, Position};
use crate::book::Book;
use crate::chess::{Line, san, uci_in};
use crate::names::Target;
use crate::play::{Pick, Player, Practical};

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
    pub fn against(mut self, opponent: &Book) -> Result<Player, Error> {
        self.prepare(Some(Arc::new(Practical::new(&self, opponent).map_err(Error)?)));
        Ok(self)
    }

    /// Steers both colours towards a query such as `najdorf`, `B90` or `sicilian; not alapin`, as `Opening`.
    /// An empty query selects the whole book again.
    pub fn opening(self, query: &str) -> Result<Player, Error> {
        let book = self.book().clone();
        let target =
            (!query.trim().is_empty()).then(|| Target::of(book.library(), query)).transpose().map_err(Error)?;
        Ok(self.steered(book, target))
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
        let value = edge.value.or_else(|| self.book().value(line.key(), line.position(), edge.mv));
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
