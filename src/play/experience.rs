//! What a player's finished games say of its book moves: those that keep losing are avoided.
//!
//! A move's weight is multiplied by its *trust*: the points that it has scored, over those that the ratings foretold.
//! And a line that has been lost twice is given up at its last choice, since an opponent who has found a win will
//! repeat it. `benches/quality/learning.py` measures both.

use std::ops::Range;

use shakmaty::{Move, Position};

use super::ranking::sort;
use super::{Candidate, Dropped, Player, ProbeOptions, Ranking};
use crate::chess::{Key, KeyMap, Line, Outcome, Results};

/// Every move starts as if it had scored these points, just as expected, so that one loss changes little.
const PRIOR_POINTS: f32 = 2.0;
/// A line is given up once it has been lost so often.
const MAX_LOSSES: u32 = 2;
/// An alternative makes a choice a real one if it has this share, and is trusted this much.
const REAL_SHARE: f64 = 0.05;
const REAL_TRUST: f64 = 0.5;
/// What a game counts for at each choice before the last real one.
const EARLIER_BLAME: f32 = 1.0 / 16.0;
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

/// A move of the book, by its place in an [`Experience`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlayedBookMove(u32);

/// What the book says of a move in a game.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Verdict {
    Book(PlayedBookMove),
    /// The book would have played another.
    Departure,
    /// The book has the position, but nothing to play.
    NoMove,
    OutOfBook,
}

#[derive(Clone, Debug)]
struct KnownMove {
    mv: Move,
    /// It has a real share.
    is_common: bool,
    /// All the choices of its position.
    siblings: Range<u32>,
    history: MoveHistory,
}

#[derive(Clone, Copy, Debug, Default)]
struct MoveHistory {
    results: Results,
    /// The points that are its own doing, and those that the ratings foretold in the same games.
    points: f32,
    expected: f32,
    /// The lost games in which it was the side's last book move.
    final_losses: u32,
    /// Its losses in a row to the latest opponent, in lines that end with it or are given up to here.
    rematch_losses: u32,
    /// It ends a line that has been given up, or leads to a position in which every real choice does.
    is_given_up: bool,
}

impl MoveHistory {
    /// Against other replies it may have done well, and then it stays, except in rematches with one who has beaten it.
    fn keeps_losing(&self) -> bool {
        self.is_given_up
            && (2 * u64::from(self.results.losses) > self.results.games() || self.rematch_losses >= MAX_LOSSES)
    }

    fn trust(&self) -> f64 {
        f64::from((self.points + PRIOR_POINTS) / (self.expected + PRIOR_POINTS))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Freedom {
    Forced,
    /// The alternatives are rare, or have been losing too.
    Slight,
    Real,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Experience {
    /// The book's positions that games have come to, so that each is ranked only once.
    positions: KeyMap<Range<u32>>,
    choices: Vec<KnownMove>,
    /// The moves that have rematch losses.
    beaten: Vec<PlayedBookMove>,
}

impl Experience {
    /// Judges a move at the end of a line.
    pub(crate) fn verdict(&mut self, player: &Player, line: &Line, mv: Move) -> Verdict {
        let known = self.positions.get(&line.key()).cloned();
        match known.or_else(|| self.add_position(player, line)) {
            None => Verdict::OutOfBook,
            Some(choices) if choices.is_empty() => Verdict::NoMove,
            Some(mut choices) => {
                let found = choices.find(|&at| self.choices[at as usize].mv == mv);
                found.map_or(Verdict::Departure, |at| Verdict::Book(PlayedBookMove(at)))
            }
        }
    }

    fn add_position(&mut self, player: &Player, line: &Line) -> Option<Range<u32>> {
        // A rare move is still a way out of a losing line.
        let usual = player.probe_options(line.position().turn());
        let options = ProbeOptions { ranking: Ranking { min_share: 0, ..usual.ranking }, experience: None, ..usual };
        let probe = player.book().probe(line, options);
        if probe.candidates.is_empty() {
            return None;
        }
        let siblings = self.choices.len() as u32..(self.choices.len() + probe.playable().len()) as u32;
        self.choices.extend(probe.played().into_iter().map(|played| KnownMove {
            mv: played.mv,
            is_common: played.share >= REAL_SHARE,
            siblings: siblings.clone(),
            history: MoveHistory::default(),
        }));
        self.positions.insert(line.key(), siblings.clone());
        Some(siblings)
    }

    /// Blames a game on the last real choice among one side's book moves. `expected` is that side's score by the ratings.
    pub(crate) fn learn(&mut self, moves: &[PlayedBookMove], outcome: Outcome, expected: f32) {
        let freedoms = Vec::from_iter(moves.iter().map(|&played| self.freedom(played)));
        let last_choice = (0..moves.len()).max_by_key(|&index| freedoms[index]);
        for (index, &played) in moves.iter().enumerate() {
            let blame = match freedoms[index] {
                Freedom::Forced => 0.0,
                _ if Some(index) == last_choice => 1.0,
                Freedom::Real | Freedom::Slight => EARLIER_BLAME,
            };
            let history = self.history_mut(played);
            history.results += Results::of(outcome);
            history.points += blame * Results::of(outcome).score() as f32;
            history.expected += blame * expected;
            if outcome != Outcome::Loss {
                history.rematch_losses = 0;
            }
        }
        if outcome == Outcome::Loss {
            self.lose_line(moves);
        }
    }

    /// The next game is no rematch of the last.
    pub(crate) fn change_opponent(&mut self) {
        while let Some(played) = self.beaten.pop() {
            self.history_mut(played).rematch_losses = 0;
        }
    }

    /// Forgets the results, and keeps what it knows of the book.
    pub(crate) fn unlearn(&mut self) {
        for choice in &mut self.choices {
            choice.history = MoveHistory::default();
        }
    }

    fn history_mut(&mut self, played: PlayedBookMove) -> &mut MoveHistory {
        &mut self.choices[played.0 as usize].history
    }

    fn alternatives(&self, played: PlayedBookMove) -> impl Iterator<Item = &KnownMove> {
        let siblings = self.choices[played.0 as usize].siblings.clone();
        siblings.filter(move |&at| at != played.0).map(|at| &self.choices[at as usize])
    }

    fn freedom(&self, played: PlayedBookMove) -> Freedom {
        if self.alternatives(played).any(|other| other.is_common && other.history.trust() >= REAL_TRUST) {
            Freedom::Real
        } else if self.alternatives(played).next().is_some() {
            Freedom::Slight
        } else {
            Freedom::Forced
        }
    }

    /// Gives a line up from its end back to the last position that still has another real choice.
    fn lose_line(&mut self, moves: &[PlayedBookMove]) {
        let Some(&last) = moves.last() else { return };
        let end = self.history_mut(last);
        end.final_losses += 1;
        end.rematch_losses += 1;
        let MoveHistory { final_losses, rematch_losses, .. } = *end;
        self.beaten.push(last);
        if final_losses < MAX_LOSSES {
            return;
        }
        for &played in moves.iter().rev() {
            self.beaten.push(played);
            let history = self.history_mut(played);
            history.is_given_up = true;
            history.rematch_losses = history.rematch_losses.max(rematch_losses);
            if !history.keeps_losing()
                || self.alternatives(played).any(|other| other.is_common && !other.history.keeps_losing())
            {
                break;
            }
        }
    }

    /// Weighs a position's playable candidates anew. At least one stays.
    pub(super) fn apply(&self, key: Key, candidates: &mut [Candidate]) {
        let choices = self.positions.get(&key).map_or(0..0, |range| range.start as usize..range.end as usize);
        let tried = Vec::from_iter(self.choices[choices].iter().filter(|choice| choice.history.results.games() > 0));
        if tried.is_empty() {
            return;
        }
        let history = |mv: Move| tried.iter().find(|choice| choice.mv == mv).map(|choice| choice.history);
        let keeps_losing = |candidate: &Candidate| history(candidate.edge.mv).is_some_and(|own| own.keeps_losing());
        for candidate in candidates.iter_mut() {
            candidate.experience =
                history(candidate.edge.mv).map(|own| MoveExperience { results: own.results, trust: own.trust() });
        }
        // Where all the common moves keep losing, the heaviest of the rare ones is played.
        let mut sound = candidates.iter_mut().filter(|candidate| !keeps_losing(candidate));
        if let Some(heaviest) = sound.find(|candidate| matches!(candidate.dropped, None | Some(Dropped::Rare))) {
            heaviest.dropped = None;
        }
        let playable = || candidates.iter().filter(|candidate| candidate.is_playable());
        let best = playable().map(Candidate::trust).fold(0.0, f64::max);
        let heaviest = playable().map(|candidate| candidate.weight).max().unwrap_or(0);
        let has_way_out = playable().any(|candidate| !keeps_losing(candidate));
        let unit = if heaviest < FINE_WEIGHT { FINE_WEIGHT } else { 1 };
        for candidate in candidates.iter_mut().filter(|candidate| candidate.is_playable()) {
            // Where all have lost, what counts is which have lost least.
            let factor = candidate.trust() / best.min(1.0);
            candidate.weight = (((candidate.weight * unit) as f64 * factor).round() as u64).max(1);
            if has_way_out && keeps_losing(candidate) {
                candidate.dropped = Some(Dropped::KeepsLosing);
            }
        }
        sort(candidates);
    }
}
