//! What each move is worth against an opponent who plays as a book does: one backward pass over expected scores.
//!
//! At the opponent's turn a position is worth the mean over that opponent's moves, and at ours the best of the sound
//! moves. Where the opponent's book ends, it is worth its value. The pass keeps only the *gain* over that value.

use std::collections::HashSet;

use shakmaty::{Move, Position};

use super::{Candidate, Origin, Player, ProbeOptions, Ranking, Share, share_of};
use crate::book::{Book, Graph, Onward, Reached, Step};
use crate::chess::{Key, Line, Score, after};
use crate::error::Result;

/// The centipawns that a sound move may be behind the best, which leaves room for the error of a value.
pub(crate) const SOUND: i32 = 35;
/// A position's own value counts as so many of the opponent's games, so that a handful of them promise little.
const VALUE_GAMES: f64 = 10.0;
/// A move with fewer is not followed.
const MIN_GAMES: u64 = 5;
/// The nearest to the start, so that any opponent takes about half a second at most.
const MAX_POSITIONS: usize = 200_000;
/// The centipawns that make a move a mistake worth naming.
const MISTAKE: i32 = 50;
const MAX_MISTAKE_PLIES: usize = 30;
const DANGER_MOVES: usize = 3;

#[derive(Debug, Default)]
pub(crate) struct Practical {
    graph: Graph,
    /// For each position, the mover's.
    values: Vec<Option<Score>>,
    gains: Vec<Option<Gains>>,
    /// For each position, how far the opponent's games there are believed.
    trust: Vec<f32>,
    steps: Vec<StepFacts>,
    /// The opponent's book has only one colour's moves, so it does not end where it has none.
    is_one_sided: bool,
}

/// A position can come up with either player to move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Gains {
    our_turn: f64,
    their_turn: f64,
}

#[derive(Clone, Copy, Debug)]
struct StepFacts {
    /// How often the opponent plays it.
    share: f32,
    /// Where it is a sound move of our book.
    value: Option<Score>,
}

/// An opponent's move that loses, and that we play for.
#[derive(Clone, Debug)]
pub(crate) struct HopedMistake {
    /// It ends with the move.
    pub(crate) line: Line,
    /// How often the move is made in its position.
    pub(crate) share: f64,
    /// And how often in all the games after our move.
    pub(crate) reach: f64,
    /// The opponent's.
    pub(crate) score: Score,
    /// Its part in our expected score.
    earnings: f64,
}

/// What an opponent plays in one position.
struct Habits {
    moves: Vec<Share<Move>>,
    trust: f32,
}

impl Habits {
    /// An author's weights are taken at their word. Otherwise only games count, and not rows or an engine's moves.
    fn of(opponent: &Book, graph: &Graph, here: &Reached) -> Result<Habits> {
        let probe = opponent.probe_walk(graph, here, ProbeOptions::default())?;
        let mut moves = probe.popular();
        let notes = probe.book.and_then(|index| opponent.books()[index].source.notes());
        let is_written = |known: &Candidate| known.origin == Origin::File && known.edge.results.is_none();
        if notes.is_none_or(|notes| !notes.has_club_weights) && probe.candidates.iter().any(is_written) {
            return Ok(Habits { moves, trust: 1.0 });
        }
        let games = moves.iter().filter_map(|played| played.games).sum::<u64>() as f64;
        moves.retain(|played| played.games >= Some(MIN_GAMES));
        for played in &mut moves {
            played.share = played.share.min(played.games.unwrap_or(0) as f64 / games);
        }
        Ok(Habits { moves, trust: (games / (games + VALUE_GAMES)) as f32 })
    }
}

impl Practical {
    /// For the player's book, within its openings.
    pub(crate) fn new(player: &Player, opponent: &Book) -> Result<Practical> {
        let is_one_sided = opponent
            .default_probe(&Line::default())
            .popular()
            .first()
            .is_none_or(|first| opponent.default_probe(&Line::default().with(first.mv)).popular().is_empty());
        let mut practical = Practical { is_one_sided, ..Practical::default() };
        let visit = |graph: &Graph, here: &Reached, onward: &mut Onward| {
            practical.visit(player, opponent, graph, here, &mut onward.moves)
        };
        practical.graph = Graph::explore(vec![Line::default()], visit)?;
        let graph = &practical.graph;
        let mut gains = Vec::from_iter((0..graph.len()).map(|index| graph.has_steps(index).then(Gains::default)));
        graph.backward(&mut gains, |index, later| practical.gains_in(index, later));
        Ok(Practical { gains, ..practical })
    }

    /// Goes on by the opponent's moves and our sound ones, until the opponent's book ends.
    fn visit(
        &mut self,
        player: &Player,
        opponent: &Book,
        graph: &Graph,
        here: &Reached,
        moves: &mut Vec<Move>,
    ) -> Result<()> {
        let book = player.book();
        let mut ours = book.probe_walk(graph, here, ProbeOptions::default())?;
        book.lend_values(here.key, &here.position, &mut ours, Ranking::default());
        if let Some(steering) = player.probe_options(here.position.turn()).steering {
            let course = steering.course(&graph.keys(here.index));
            let has_chance = course.chance() > 0.0;
            ours.candidates.retain(|known| !has_chance || course.allows(&here.position, known.edge.mv));
        }
        let worth = || book.worth(here.key, &here.position);
        self.values.push(ours.node.worth().or_else(worth).map(|worth| worth.score));

        let Habits { moves: theirs, trust } = Habits::of(opponent, graph, here)?;
        self.trust.push(trust);

        let sound = sound_moves(ours.playable());
        let is_answered = |&mv: &Move| {
            let next =
                Reached { key: here.key.after(&here.position, mv), position: after(&here.position, mv), ..*here };
            Habits::of(opponent, graph, &next).is_ok_and(|habits| !habits.moves.is_empty())
        };
        let goes_on = !theirs.is_empty() || (self.is_one_sided && sound.iter().any(is_answered));
        if graph.len() >= MAX_POSITIONS || !goes_on {
            return Ok(());
        }
        moves.extend(theirs.iter().map(|played| played.mv));
        moves.extend(sound.iter().filter(|&&mv| theirs.iter().all(|played| played.mv != mv)));
        for &mv in moves.iter() {
            let own = ours.playable().iter().find(|own| own.edge.mv == mv && sound.contains(&mv));
            let share = share_of(theirs.iter().copied(), mv) as f32;
            self.steps.push(StepFacts { share, value: own.and_then(|own| own.edge.score()) });
        }
        Ok(())
    }

    fn gains_in(&self, index: usize, later: &[Option<Gains>]) -> Option<Gains> {
        let our_turn = self.answer(index, later).map_or(0.0, |(_, gain)| gain);
        let gain_after =
            |step: Step| self.gift(step).map_or(0.0, |gift| gift + later[step.to].unwrap_or_default().our_turn);
        let their_turn = self.graph.steps_from(index).map(|step| self.belief(step) * gain_after(step)).sum();
        Some(Gains { our_turn, their_turn })
    }

    /// Our sound move with the best expected score, and its gain over the position's value.
    fn answer(&self, index: usize, gains: &[Option<Gains>]) -> Option<(Step, f64)> {
        let own = self.values[index]?.expected();
        let gain = |step: Step| {
            Some(self.steps[step.at].value?.expected() + gains[step.to].unwrap_or_default().their_turn - own)
        };
        let sound = self.graph.steps_from(index).filter_map(|step| Some((step, gain(step)?)));
        sound.max_by(|one, other| one.1.total_cmp(&other.1))
    }

    /// The chance that we give an opponent's move.
    fn belief(&self, step: Step) -> f64 {
        f64::from(self.trust[step.from] * self.steps[step.at].share)
    }

    /// What an opponent's move adds to our expected score at once.
    fn gift(&self, step: Step) -> Option<f64> {
        Some(self.values[step.to]?.expected() - (-self.values[step.from]?).expected())
    }

    /// Gives the sound moves what they gain. The others keep their values, so none is played in hope.
    pub(super) fn apply(&self, line: &Line, candidates: &mut [Candidate]) {
        let sound = sound_moves(&candidates[..candidates.partition_point(Candidate::is_playable)]);
        for candidate in candidates.iter_mut().filter(|known| sound.contains(&known.edge.mv)) {
            let gain = self.their_turn(line.key().after(line.position(), candidate.edge.mv));
            if let Some(score) = candidate.edge.score().filter(|_| gain > 0.0) {
                candidate.gain = (Score::centipawns_for(score.expected() + gain) - f64::from(score.value())).max(0.0);
            }
        }
    }

    fn their_turn(&self, key: Key) -> f64 {
        self.graph.index(key).and_then(|index| self.gains[index]).unwrap_or_default().their_turn
    }

    /// The positions in which we need an answer after one with the opponent to move, which has that reach.
    pub(crate) fn positions_to_learn(&self, key: Key, reach: f64, least_reach: f64) -> usize {
        let mut seen = HashSet::new();
        let mut waiting = Vec::from_iter(self.graph.index(key).map(|index| (index, reach)));
        while let Some((index, reach)) = waiting.pop() {
            for step in self.graph.steps_from(index) {
                let flow = reach * f64::from(self.steps[step.at].share);
                if flow >= least_reach && seen.insert(step.to) {
                    waiting.extend(self.answer(step.to, &self.gains).map(|(answer, _)| (answer.to, flow)));
                }
            }
        }
        seen.len()
    }

    /// The turns that pass before a player like the opponent throws away so much of the expected score, from a position on.
    pub(crate) fn turns_to_danger(&self, key: Key, loss: f64) -> Option<usize> {
        let index = self.graph.index(key)?;
        (0..DANGER_MOVES).find(|&turns| self.danger_within(index, turns + 1) >= loss)
    }

    fn danger_within(&self, index: usize, moves: usize) -> f64 {
        let steps = self.graph.steps_from(index);
        let at_once: f64 = steps.map(|step| self.belief(step) * self.gift(step).unwrap_or(0.0)).sum();
        let answer = self.answer(index, &self.gains).filter(|_| moves > 1);
        let replies = answer.into_iter().flat_map(|(answer, _)| self.graph.steps_from(answer.to));
        replies.map(|reply| self.belief(reply) * self.danger_within(reply.to, moves - 1)).fold(at_once, f64::max)
    }

    /// The one that earns most after a line, at whose end the opponent is to move.
    pub(crate) fn hoped_mistake(&self, line: &Line) -> Option<HopedMistake> {
        let mut best = None;
        self.find_mistake(self.graph.index(line.key())?, line, 1.0, &mut best);
        best
    }

    fn find_mistake(&self, index: usize, line: &Line, reach_here: f64, best: &mut Option<HopedMistake>) {
        for step in self.graph.steps_from(index) {
            let share = f64::from(self.steps[step.at].share);
            let reach = reach_here * share;
            // No move earns more than the games that come to it.
            let least = best.as_ref().map_or(0.0, |best| best.earnings);
            let Some((before, reply)) = self.values[step.from].zip(self.values[step.to]).filter(|_| reach > least)
            else {
                continue;
            };
            let line = line.with(step.mv);
            let score = reply.before_move();
            let earnings = reach_here * self.belief(step) * self.gift(step).unwrap_or(0.0);
            if before.value() - score.value() >= MISTAKE && earnings > least {
                *best = Some(HopedMistake { line: line.clone(), share, reach, score, earnings });
            }
            if let Some((answer, _)) = self.answer(step.to, &self.gains).filter(|_| line.len() < MAX_MISTAKE_PLIES) {
                self.find_mistake(answer.to, &line.with(answer.mv), reach, best);
            }
        }
    }
}

fn sound_moves(playable: &[Candidate]) -> Vec<Move> {
    let value = |known: &Candidate| known.edge.score().map(Score::value);
    let least = playable.iter().filter_map(value).max().map(|best| best - SOUND);
    playable.iter().filter(|known| least.is_some() && value(known) >= least).map(|known| known.edge.mv).collect()
}
