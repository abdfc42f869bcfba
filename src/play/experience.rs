//! What finished games say of book moves: those that keep losing are avoided.
//!
//! Two rules work together. A move is taken to be of one of four kinds, and its games tell by Bayes' rule which; that
//! sets its weight, so one loss changes little, and a long even record outweighs any bad run. And a whole line that
//! has been lost twice is given up at its last choice, since an opponent who has found a win will repeat it.

use shakmaty::{ByColor, Color, Move, Position};

use super::ranking::sort;
use super::{Candidate, Dropped, Player, ProbeOptions, Ranking};
use crate::chess::{Key, KeyMap, Line, Outcome, Results};

struct MoveClass {
    /// Its share of book moves.
    prior: f64,
    /// The chances of a loss, a draw and a win.
    outcomes: [f64; 3],
    /// How often it should be played, compared with a sound move.
    worth: f64,
}

/// Refuted, poor, sound and good.
const KINDS: [MoveClass; 4] = [
    MoveClass { prior: 0.05, outcomes: [0.90, 0.08, 0.02], worth: 0.0 },
    MoveClass { prior: 0.10, outcomes: [0.55, 0.30, 0.15], worth: 0.4 },
    MoveClass { prior: 0.70, outcomes: [0.30, 0.40, 0.30], worth: 1.0 },
    MoveClass { prior: 0.15, outcomes: [0.15, 0.30, 0.55], worth: 2.0 },
];

/// A line is given up once it has been lost so often.
const MAX_LOSSES: u32 = 2;
/// An alternative makes a choice a real one if it has this share, and is trusted this much.
const REAL_SHARE: f64 = 0.05;
const REAL_TRUST: f64 = 0.5;
/// What a game counts for at each real choice before the last.
const EARLIER_BLAME: f64 = 1.0 / 16.0;
/// Weights are multiplied up to at least this, so that a weight of 1 can be reduced.
const FINE_WEIGHT: u64 = 1000;

/// What a candidate's games come to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MoveExperience {
    /// The games in which it was played from the book, blamed on it or not.
    pub(crate) results: Results,
    /// The factor for its weight.
    pub(crate) trust: f64,
}

#[derive(Clone, Debug)]
struct MoveHistory {
    mv: Move,
    results: Results,
    /// The losses, draws and wins that are its own doing.
    blame: [f64; 3],
    /// The lost games in which it was the side's last book move.
    final_losses: u32,
    /// It ends a line that has been given up, or leads to a position in which every real choice does.
    is_given_up: bool,
}

impl MoveHistory {
    /// Against other replies it may have done well, and then it stays.
    fn keeps_losing(&self) -> bool {
        self.is_given_up && 2 * u64::from(self.results.losses) > self.results.games()
    }
    fn trust(&self) -> f64 {
        // Logarithms, since a thousand games' chance is too small for a float.
        let likeliest = KINDS.iter().map(|kind| log_likelihood(self.blame, kind)).fold(f64::MIN, f64::max);
        let belief = |kind: &MoveClass| kind.prior * (log_likelihood(self.blame, kind) - likeliest).exp();
        let worth =
            KINDS.iter().map(|kind| belief(kind) * kind.worth).sum::<f64>() / KINDS.iter().map(belief).sum::<f64>();
        (worth / KINDS.iter().map(|kind| kind.prior * kind.worth).sum::<f64>()).max(f64::MIN_POSITIVE)
    }
}

fn log_likelihood(blame: [f64; 3], kind: &MoveClass) -> f64 {
    kind.outcomes.iter().zip(blame).map(|(chance, games)| games * chance.ln()).sum::<f64>()
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Experience {
    positions: KeyMap<Vec<MoveHistory>>,
    pub(crate) games: u64,
}

/// One of a game's book moves.
struct PlayedMove {
    key: Key,
    mv: Move,
    freedom: Freedom,
    /// The position's other moves that have a real share.
    alternatives: Vec<Move>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Freedom {
    Forced,
    /// The alternatives are rare, or have been losing too.
    Slight,
    Real,
}

impl Experience {
    /// Blames a game, for each side, on the last real choice that the book had in it.
    pub(crate) fn learn(&mut self, player: &Player, game: &FinishedGame) {
        let mut book_moves = ByColor::<Vec<PlayedMove>>::default();
        let mut line = game.line.prefix(0);
        // Two plies in a row outside the book end it, as one is the opponent's in a one-colour book.
        let mut is_lost = ByColor::<bool>::default();
        for &mv in game.line.moves() {
            let mover = line.position().turn();
            // A rare move is still a way out of a losing line.
            let ranking = Ranking { min_share: 0, ..player.ranking };
            let probe =
                player.book.probe(&line, ProbeOptions { ranking, experience: None, ..player.probe_options(mover) });
            is_lost[mover] = probe.candidates.is_empty();
            if is_lost.white && is_lost.black {
                break;
            }
            if probe.playable().iter().any(|candidate| candidate.edge.mv == mv) {
                let others = probe.playable().iter().filter(|other| other.edge.mv != mv);
                let freedom =
                    others.clone().map(|other| self.freedom(line.key(), other.edge.mv, probe.share(other))).max();
                let alternatives =
                    others.filter(|other| probe.share(other) >= REAL_SHARE).map(|other| other.edge.mv).collect();
                book_moves[mover].push(PlayedMove {
                    key: line.key(),
                    mv,
                    freedom: freedom.unwrap_or(Freedom::Forced),
                    alternatives,
                });
            }
            line.push(mv);
        }
        // A result that the ratings foretold says little of the opening.
        let surprise = match game.outcome {
            Outcome::Win => 1.0 - game.expected,
            Outcome::Draw => 0.5,
            Outcome::Loss => game.expected,
        };
        for side in Color::ALL {
            self.blame(&book_moves[side], game.outcome.seen_by(side), (2.0 * surprise).min(1.0));
            if game.outcome.seen_by(side) == Outcome::Loss {
                self.lose_line(&book_moves[side]);
            }
        }
        self.games += 1;
    }

    fn freedom(&self, key: Key, alternative: Move, share: f64) -> Freedom {
        let trust = self.tried(key, alternative).map_or(1.0, MoveHistory::trust);
        if share >= REAL_SHARE && trust >= REAL_TRUST { Freedom::Real } else { Freedom::Slight }
    }

    fn blame(&mut self, moves: &[PlayedMove], outcome: Outcome, weight: f64) {
        let last_choice = (0..moves.len()).max_by_key(|&index| moves[index].freedom);
        for (index, &PlayedMove { key, mv, freedom, .. }) in moves.iter().enumerate() {
            let tried = self.tried_mut(key, mv);
            tried.results += Results::of(outcome);
            tried.blame[outcome as usize] += match freedom {
                Freedom::Forced => 0.0,
                _ if Some(index) == last_choice => weight,
                Freedom::Real | Freedom::Slight => weight * EARLIER_BLAME,
            };
        }
    }

    /// Gives a line up from its end back to the last position that still has another real choice.
    fn lose_line(&mut self, moves: &[PlayedMove]) {
        let Some(last) = moves.last() else { return };
        let tried = self.tried_mut(last.key, last.mv);
        tried.final_losses += 1;
        if tried.final_losses < MAX_LOSSES {
            return;
        }
        for PlayedMove { key, mv, alternatives, .. } in moves.iter().rev() {
            self.tried_mut(*key, *mv).is_given_up = true;
            if !alternatives.iter().chain([mv]).all(|&other| self.keeps_losing(*key, other)) {
                break;
            }
        }
    }

    fn keeps_losing(&self, key: Key, mv: Move) -> bool {
        self.tried(key, mv).is_some_and(MoveHistory::keeps_losing)
    }

    fn tried_mut(&mut self, key: Key, mv: Move) -> &mut MoveHistory {
        let known = self.positions.entry(key).or_default();
        let at = known.iter().position(|tried| tried.mv == mv).unwrap_or(known.len());
        if at == known.len() {
            known.push(MoveHistory {
                mv,
                results: Results::default(),
                blame: [0.0; 3],
                final_losses: 0,
                is_given_up: false,
            });
        }
        &mut known[at]
    }

    fn tried(&self, key: Key, mv: Move) -> Option<&MoveHistory> {
        self.positions.get(&key)?.iter().find(|tried| tried.mv == mv)
    }

    /// Weighs a position's playable candidates anew. At least one stays.
    pub(super) fn apply(&self, key: Key, candidates: &mut [Candidate]) {
        if !self.positions.contains_key(&key) {
            return;
        }
        for candidate in candidates.iter_mut() {
            let tried = self.tried(key, candidate.edge.mv);
            candidate.experience = tried.map(|tried| MoveExperience { results: tried.results, trust: tried.trust() });
        }
        // Where all the common moves keep losing, the heaviest of the rare ones is played.
        let mut sound = candidates.iter_mut().filter(|candidate| !self.keeps_losing(key, candidate.edge.mv));
        if let Some(heaviest) = sound.find(|candidate| matches!(candidate.dropped, None | Some(Dropped::Rare))) {
            heaviest.dropped = None;
        }
        let playable = || candidates.iter().filter(|candidate| candidate.is_playable());
        let best = playable().map(Candidate::trust).fold(0.0, f64::max);
        let heaviest = playable().map(|candidate| candidate.weight).max().unwrap_or(0);
        let has_way_out = playable().any(|candidate| !self.keeps_losing(key, candidate.edge.mv));
        let unit = if heaviest < FINE_WEIGHT { FINE_WEIGHT } else { 1 };
        for candidate in candidates.iter_mut().filter(|candidate| candidate.is_playable()) {
            // Where all have lost, what counts is which have lost least.
            let factor = candidate.trust() / best.min(1.0);
            candidate.weight = (((candidate.weight * unit) as f64 * factor).round() as u64).max(1);
            if has_way_out && self.keeps_losing(key, candidate.edge.mv) {
                candidate.dropped = Some(Dropped::KeepsLosing);
            }
        }
        sort(candidates);
    }
}

/// The opening of a game, and White's outcome.
pub(crate) struct FinishedGame {
    pub(crate) line: Line,
    pub(crate) outcome: Outcome,
    /// White's expected score by the ratings; a half without them.
    pub(crate) expected: f64,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Line;

    fn trust(losses: u32, draws: u32, wins: u32) -> f64 {
        let mv = Line::read("e4").unwrap().moves()[0];
        MoveHistory {
            mv,
            results: Results::default(),
            blame: [losses, draws, wins].map(f64::from),
            final_losses: 0,
            is_given_up: false,
        }
        .trust()
    }

    #[test]
    fn trust_follows_the_evidence() {
        assert!((trust(0, 0, 0) - 1.0).abs() < 1e-9);
        // By hand: (0.055 × 0.4 + 0.21 + 0.0225 × 2) / 0.3325 / 1.04.
        assert!((trust(1, 0, 0) - 0.801).abs() < 0.001);
        assert!(trust(4, 0, 0) > 0.125 && trust(5, 0, 0) < 0.125 && trust(12, 0, 0) < 0.01);
        assert!(trust(305, 400, 300) > 0.9 && trust(0, 0, 12) > 1.5 && trust(9000, 0, 0) > 0.0);
    }
}
