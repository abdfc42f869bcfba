//! From a position's facts to ranked candidates, each with the reason if it is not played.
//!
//! A move's weight is its popularity, reduced as its value falls behind the best. The engine's
//! opinion counts as a couple of games more, which decides where games are few and nowhere else.
//! A value with a large error counts for less, both in the weight and in a ban.
//!
//! ```text
//! certainty = min(1, 30 / error of the loss), or 0 without a value
//! left      = 2^(−certainty × loss / 30)
//! games     = popularity + 2 × certainty × left²
//! weight    = 1000 × games × left × (games / (games + 2))^(1 − certainty)
//! ```

use std::cmp::Reverse;
use std::f64::consts::SQRT_2;
use std::sync::LazyLock;

use shakmaty::Move;

use super::MoveExperience;
use super::policy::{Contender, strongest_place};
use crate::book::precision::nodes_with_error;
use crate::book::{Edge, Finding, Node, Value};
use crate::chess::Mark;

/// A move's games count half for each of these centipawns that it loses, or for each error of its loss if that is more.
const HALVING: f64 = 30.0;
/// What the best move gets from the engine.
const ENGINE_GAMES: f64 = 2.0;
/// The weight of one game, where games come in fractions.
const FINE_UNIT: f64 = 1000.0;
/// So that no sum of a position's weights overflows.
const MAX_WEIGHT: f64 = (1u64 << 52) as f64;
/// From a pawn down, a game is as good as lost between engines, so a move may lose only half as much.
const PAWN_DOWN: f64 = -100.0;

/// Two values of this size differ by an error of [`HALVING`]. Most are larger, and errors are slow to work out.
static CERTAIN_NODES: LazyLock<f64> = LazyLock::new(|| nodes_with_error(HALVING / SQRT_2));

/// What makes a move a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Row,
    Games,
    /// One of the user's own lines.
    Own,
    /// Only an engine has chosen it.
    Engine,
    /// Only the club book's model has it.
    Model,
    /// A book file, which does not say more.
    File,
}

/// Why a move is not played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dropped {
    NotSearched,
    Repetition,
    Marked(Mark),
    NoWeight,
    /// This many centipawns behind the best.
    Loses(i32),
    /// As many, and a pawn down as well.
    FallsBehind(i32),
    /// It allows a mate, or misses one.
    LosesByMate,
    Rare,
    KeepsLosing,
    /// It leaves the selected opening, or its set-up.
    Avoided,
    /// The user's line, where the book has a move of its own.
    OwnLine,
    /// The engine's move outside the book, where the book has one of its own.
    Outside,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Candidate<M = Move> {
    pub(crate) edge: Edge<M>,
    pub(crate) origin: Origin,
    /// The games, rows or author's weight behind it, before its value is applied.
    pub(crate) popularity: f64,
    pub(crate) weight: u64,
    pub(crate) dropped: Option<Dropped>,
    pub(crate) experience: Option<MoveExperience>,
    /// The centipawns that an opponent's likely mistakes add to its value.
    pub(crate) gain: f64,
}

impl<M> Candidate<M> {
    /// A move whose weight does not depend on its games or its value.
    pub(super) fn fixed(edge: Edge<M>, origin: Origin, weight: u64, dropped: Option<Dropped>) -> Candidate<M> {
        Candidate { edge, origin, popularity: weight as f64, weight, dropped, experience: None, gain: 0.0 }
    }

    pub(crate) fn is_playable(&self) -> bool {
        self.dropped.is_none()
    }

    /// Whether it is dropped for its value.
    pub(crate) fn loses(&self) -> bool {
        matches!(self.dropped, Some(Dropped::Loses(_) | Dropped::FallsBehind(_) | Dropped::LosesByMate))
    }

    pub(super) fn contender(&self) -> Contender<'_, M> {
        Contender { edge: &self.edge, weight: self.weight, trust: self.trust(), gain: self.gain }
    }

    /// 1 without experience.
    pub(super) fn trust(&self) -> f64 {
        self.experience.map_or(1.0, |experience| experience.trust)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ranking {
    /// In per cent of the position's weight.
    pub(crate) min_share: u64,
    pub(crate) max_loss: i32,
}

impl Default for Ranking {
    fn default() -> Ranking {
        Ranking { min_share: 0, max_loss: Ranking::DEFAULT_MAX_LOSS }
    }
}

impl Ranking {
    /// Keeps the King's Gambit and the Benko; drops the Latvian and the Bongcloud.
    pub(crate) const DEFAULT_MAX_LOSS: i32 = 120;
    /// Drops nothing for its value.
    pub(crate) const ANY_LOSS: i32 = i32::MAX;

    /// Playable moves first, and the heaviest first. `barred` gives reasons that lie in the game.
    pub(crate) fn rank<M: Copy + PartialEq>(
        &self,
        node: &Node<M>,
        barred: impl Fn(M) -> Option<Dropped>,
    ) -> Vec<Candidate<M>> {
        let node = &*node.without_removed();
        let best = node.best_value();
        let scale = Scale::of(node, best);
        let mut candidates = Vec::with_capacity(node.edges.len());
        for edge in &node.edges {
            let weight = scale.weight(edge);
            let dropped = barred(edge.mv).or_else(|| self.objection(edge, weight, best));
            candidates.push(Candidate {
                popularity: scale.popularity(edge),
                ..Candidate::fixed(edge.clone(), origin(edge), weight, dropped)
            });
        }
        self.drop_rare(&mut candidates);
        if let Some(outside) = self.outside(node, &candidates, &scale, barred) {
            candidates.push(outside);
        }
        sort(&mut candidates);
        candidates
    }

    /// What [`strongest`](super::strongest) takes of the ranking, if that is plain without making it. A line needs just
    /// one move from each position.
    pub(super) fn strongest<M: Copy + PartialEq>(&self, node: &Node<M>) -> Option<M> {
        if self.min_share > 0 || node.edges.iter().any(|edge| edge.edit.is_some()) {
            return None;
        }
        let scale = Scale::of(node, node.best_value());
        let weighed =
            node.edges.iter().map(|edge| Contender { edge, weight: scale.weight(edge), trust: 1.0, gain: 0.0 });
        let playable =
            Vec::from_iter(weighed.filter(|known| self.objection(known.edge, known.weight, scale.best).is_none()));
        strongest_place(&playable).map(|place| playable[place].edge.mv)
    }

    fn objection<M>(&self, edge: &Edge<M>, weight: u64, best: Option<Value>) -> Option<Dropped> {
        match edge.annotation.mark.filter(|mark| mark.is_bad()) {
            Some(mark) => Some(Dropped::Marked(mark)),
            None if weight == 0 => Some(Dropped::NoWeight),
            None => self.judge(edge.value.filter(|_| edge.edit.is_none()), best),
        }
    }

    /// The heaviest move stays, whatever its share.
    fn drop_rare<M>(&self, candidates: &mut [Candidate<M>]) {
        let total: u64 = candidates.iter().map(|known| known.weight).sum();
        let heaviest =
            candidates.iter().filter(|known| known.is_playable()).map(|known| known.weight).max().unwrap_or(0);
        for candidate in candidates.iter_mut().filter(|known| known.is_playable()) {
            let is_rare = u128::from(candidate.weight) * 100 < u128::from(self.min_share) * u128::from(total);
            if is_rare && candidate.weight < heaviest {
                candidate.dropped = Some(Dropped::Rare);
            }
        }
    }

    /// Why a move with this value is not played, if it is not.
    pub(crate) fn judge(&self, value: Option<Value>, best: Option<Value>) -> Option<Dropped> {
        let (value, best) = value.zip(best)?;
        let loss = Loss::of(value, best);
        if loss.counted() > f64::from(self.max_loss) {
            let is_mate = value.score.mate().or(best.score.mate()).is_some();
            Some(if is_mate { Dropped::LosesByMate } else { Dropped::Loses(loss.centipawns) })
        } else {
            let is_pawn_down = loss.certainty * f64::from(value.score.value()) <= PAWN_DOWN;
            let falls_behind = is_pawn_down && loss.counted() > f64::from(self.max_loss / 2);
            falls_behind.then_some(Dropped::FallsBehind(loss.centipawns))
        }
    }

    /// The engine's move answers where the book has none, or only losing ones. Elsewhere it is
    /// listed only if moves were dropped by comparison with it, so that their loss can be seen.
    fn outside<M: Copy + PartialEq>(
        &self,
        node: &Node<M>,
        candidates: &[Candidate<M>],
        scale: &Scale,
        barred: impl Fn(M) -> Option<Dropped>,
    ) -> Option<Candidate<M>> {
        let Finding { mv, value } =
            node.best_outside().filter(|finding| self.judge(Some(finding.value), scale.best).is_none())?;
        let dropped = if candidates
            .iter()
            .all(|known| known.loses() || matches!(known.dropped, Some(Dropped::Marked(_))))
        {
            barred(mv)
        } else if candidates.iter().any(Candidate::loses) && scale.best.is_some_and(|best| best.score == value.score) {
            Some(Dropped::Outside)
        } else {
            return None;
        };
        let edge = Edge { value: Some(value), ..Edge::new(mv) };
        let weight = scale.weight(&edge);
        Some(Candidate { popularity: 0.0, ..Candidate::fixed(edge, Origin::Engine, weight, dropped) })
    }
}

pub(super) fn sort<M>(candidates: &mut [Candidate<M>]) {
    candidates.sort_by_key(|candidate| (!candidate.is_playable(), Reverse((candidate.weight, candidate.edge.games()))));
}

/// How far a move is behind the best.
#[derive(Clone, Copy, Default)]
struct Loss {
    centipawns: i32,
    /// 1 where its error is small, and 0 where nothing is known.
    certainty: f64,
}

impl Loss {
    fn of(value: Value, best: Value) -> Loss {
        let is_certain = value.nodes.min(best.nodes) as f64 >= *CERTAIN_NODES;
        let certainty = if is_certain { 1.0 } else { (HALVING / value.error_against(best)).min(1.0) };
        Loss { centipawns: best.score.value() - value.score.value(), certainty }
    }

    fn counted(self) -> f64 {
        self.certainty * f64::from(self.centipawns)
    }

    /// What is left of a move's games. As far as its value is uncertain, a few games are weak evidence that it is sound.
    fn applied_to(self, popularity: f64) -> f64 {
        let left = (-self.counted() / HALVING).exp2();
        let games = popularity + ENGINE_GAMES * self.certainty * left * left;
        let evidence = games / (games + ENGINE_GAMES);
        games * left * if self.certainty < 1.0 { evidence.powf(1.0 - self.certainty) } else { 1.0 }
    }
}

/// What a position's moves are weighed against.
struct Scale {
    best: Option<Value>,
    /// The games of an average move here; `None` where no game has come.
    usual_games: Option<f64>,
    unit: f64,
}

impl Scale {
    fn of<M>(node: &Node<M>, best: Option<Value>) -> Scale {
        let count = node.edges.iter().filter(|edge| edge.games() > 0).count();
        let usual_games = (count > 0).then(|| node.edges.iter().map(Edge::current_games).sum::<f64>() / count as f64);
        let has_fractions = best.is_some() || node.edges.iter().any(|edge| edge.old_games > 0);
        let unit_is_given = node.edges.iter().any(|edge| edge.edit.is_some());
        Scale { best, usual_games, unit: if has_fractions && !unit_is_given { FINE_UNIT } else { 1.0 } }
    }

    fn popularity<M>(&self, edge: &Edge<M>) -> f64 {
        let rows = edge.rows.map_or(0.0, f64::from);
        match (edge.weight, self.usual_games) {
            (Some(weight), _) => weight as f64,
            (None, None) => rows,
            // A row that came after the games were counted is taken for an average move.
            (None, Some(usual)) if edge.results.is_none() && edge.rows.is_some() => usual,
            (None, Some(_)) => edge.current_games(),
        }
    }

    fn weight<M>(&self, edge: &Edge<M>) -> u64 {
        let popularity = self.popularity(edge);
        let games = match self.best.filter(|_| edge.edit.is_none()) {
            Some(best) => edge.value.map_or(Loss::default(), |value| Loss::of(value, best)).applied_to(popularity),
            None => popularity,
        };
        let weight = self.unit * games;
        let is_known = edge.is_human() || edge.value.is_some();
        if is_known && edge.weight != Some(0) { (weight.clamp(1.0, MAX_WEIGHT) + 0.5) as u64 } else { 0 }
    }
}

fn origin<M>(edge: &Edge<M>) -> Origin {
    if edge.rows.is_some() {
        Origin::Row
    } else if edge.games() > 0 {
        Origin::Games
    } else if edge.is_human() || edge.value.is_none() {
        Origin::File
    } else {
        Origin::Engine
    }
}
