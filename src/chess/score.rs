//! How good a position is: by an engine, and by the games played from it.

use std::fmt;
use std::ops::{AddAssign, Neg};

use shakmaty::Color;

/// A lead of so many centipawns multiplies the odds of winning by e, as lichess has fitted to its players' games.
const ODDS_STEP: f64 = 272.0;

/// An evaluation. Whoever holds one says whose view it is; [`Score::seen_by`] converts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Score {
    Centipawns(i16),
    /// Moves to mate; negative when the viewer is mated.
    Mate(i16),
}

impl Score {
    /// Centipawns from a source that sets them no limit.
    pub(crate) fn clamped(centipawns: i32) -> Score {
        Score::Centipawns(centipawns.clamp((-i16::MAX).into(), i16::MAX.into()) as i16)
    }

    /// `+M5` or `-M4`, as match runners and chessdb.cn write a mate.
    pub(crate) fn read_mate_in_plies(text: &str) -> Option<Score> {
        let (sign, plies) = text.split_once('M')?;
        let moves = i16::try_from(plies.parse::<u16>().ok()?.div_ceil(2)).ok()?;
        match sign {
            "" | "+" => Some(Score::Mate(moves)),
            "-" => Some(Score::Mate(-moves)),
            _ => None,
        }
    }

    /// Turns White's score into `side`'s, or `side`'s into White's.
    pub(crate) fn seen_by(self, side: Color) -> Score {
        if side.is_white() { self } else { -self }
    }

    /// Turns a position's score into that of the move which led to it, each from its mover's side.
    pub(crate) fn before_move(self) -> Score {
        match -self {
            // The move itself is one of those that the mate takes.
            Score::Mate(moves @ 0..) => Score::Mate(moves.saturating_add(1)),
            score => score,
        }
    }

    pub(crate) fn centipawns(self) -> Option<i16> {
        if let Score::Centipawns(cp) = self { Some(cp) } else { None }
    }

    pub(crate) fn mate(self) -> Option<i16> {
        if let Score::Mate(moves) = self { Some(moves) } else { None }
    }

    /// The centipawns by which another score is behind this one, as far as a game can be lost.
    pub(crate) fn loss_to(self, other: Score) -> i32 {
        (self.capped() - other.capped()).max(0)
    }

    /// In centipawns, with a mate as ten pawns.
    pub(crate) fn capped(self) -> i32 {
        self.value().clamp(-1000, 1000)
    }

    /// The viewer's expected score in a game, from 0 to 1.
    pub(crate) fn expected(self) -> f64 {
        Score::expected_for(self.value().into())
    }

    pub(crate) fn expected_for(centipawns: f64) -> f64 {
        1.0 / (1.0 + (-centipawns / ODDS_STEP).exp())
    }

    /// The other way round. A game that is as good as won stays short of a mate.
    pub(crate) fn centipawns_for(expected: f64) -> f64 {
        let expected = expected.min(0.999);
        ODDS_STEP * (expected / (1.0 - expected)).ln()
    }

    /// Puts mates on the centipawn scale, far beyond any other score.
    pub(crate) fn value(self) -> i32 {
        const MATE_VALUE: i32 = 1_000_000;
        match self {
            Score::Centipawns(cp) => cp.into(),
            Score::Mate(moves) if moves > 0 => MATE_VALUE - i32::from(moves),
            Score::Mate(moves) => -MATE_VALUE - i32::from(moves),
        }
    }
}

impl Neg for Score {
    type Output = Score;

    fn neg(self) -> Score {
        match self {
            Score::Centipawns(cp) => Score::Centipawns(cp.saturating_neg()),
            Score::Mate(moves) => Score::Mate(moves.saturating_neg()),
        }
    }
}

/// In pawns, as `+0.31`, or as `#-3`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Score::Centipawns(cp) => format!("{:+.2}", f64::from(*cp) / 100.0),
            Score::Mate(moves) => format!("#{moves}"),
        })
    }
}

/// How a game ended for one side. The number is the side's score in half points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Loss = 0,
    Draw = 1,
    Win = 2,
}

impl Outcome {
    /// Turns White's outcome into `side`'s.
    pub(crate) fn seen_by(self, side: Color) -> Outcome {
        match (self, side) {
            (Outcome::Win, Color::Black) => Outcome::Loss,
            (Outcome::Loss, Color::Black) => Outcome::Win,
            _ => self,
        }
    }
}

/// The games in which a move was played, from the mover's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Results {
    pub(crate) wins: u32,
    pub(crate) draws: u32,
    pub(crate) losses: u32,
}

impl Results {
    /// One game.
    pub(crate) fn of(outcome: Outcome) -> Results {
        match outcome {
            Outcome::Win => Results { wins: 1, ..Results::default() },
            Outcome::Draw => Results { draws: 1, ..Results::default() },
            Outcome::Loss => Results { losses: 1, ..Results::default() },
        }
    }

    pub(crate) fn games(self) -> u64 {
        u64::from(self.wins) + u64::from(self.draws) + u64::from(self.losses)
    }

    /// The same percentages of another number of games. No games become draws.
    pub(crate) fn scaled_to(self, games: u64) -> Results {
        let games = games.min(i32::MAX as u64);
        let part = |count: u32| (u64::from(count) * games / self.games().max(1)) as u32;
        let wins = part(self.wins);
        let losses = part(self.losses);
        Results { wins, draws: games as u32 - wins - losses, losses }
    }

    /// The opponent's.
    pub(crate) fn reversed(self) -> Results {
        Results { wins: self.losses, losses: self.wins, ..self }
    }

    /// The share of the points, which is a half without games.
    pub(crate) fn score(self) -> f64 {
        if self.games() == 0 { 0.5 } else { self.half_points() as f64 / (2 * self.games()) as f64 }
    }

    pub(crate) fn half_points(self) -> u64 {
        2 * u64::from(self.wins) + u64::from(self.draws)
    }
}

impl AddAssign for Results {
    fn add_assign(&mut self, other: Results) {
        self.wins = self.wins.saturating_add(other.wins);
        self.draws = self.draws.saturating_add(other.draws);
        self.losses = self.losses.saturating_add(other.losses);
    }
}
