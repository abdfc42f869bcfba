//! The moves that are fit to be a repertoire's answer in a position.

use std::sync::atomic::AtomicBool;

use shakmaty::{Move, Position};

use crate::book::Book;
use crate::chess::{Line, Score};
use crate::engine::{Iteration, SearchTask, search};
use crate::play::{Candidate, Probe, ProbeOptions, Stage, Steering};

/// The centipawns that an answer may be behind the best move, which leaves room for the error of a value.
const MAX_LOSS: i32 = 35;
/// A move with this part of the favourite's weight is its near equal.
const NEAR_EQUAL: f64 = 0.5;
/// Where no book has a value, the built-in search checks so many of the moves that people play, at this depth.
const CHECKED_MOVES: usize = 4;
const SEARCH_DEPTH: u8 = 7;

#[derive(Clone, Copy, Debug)]
pub(super) struct SoundMove {
    pub(super) mv: Move,
    /// The mover's, by the book. `None` where only the built-in search has judged the move.
    pub(super) score: Option<Score>,
}

pub(super) struct Coach<'a> {
    pub(super) masters: &'a Book,
    /// What strong club players do, for positions that masters do not get into.
    pub(super) club: Book,
    pub(super) steering: Option<&'a Steering>,
}

impl Coach<'_> {
    /// The favourite and its near equals. `avoided` is what the user has marked as bad.
    pub(super) fn answers(&self, line: &Line, avoided: &[Move]) -> Vec<SoundMove> {
        let mut only = line.position().legal_moves().to_vec();
        only.retain(|mv| !avoided.contains(mv));
        if only.is_empty() {
            return Vec::new();
        }
        // Where the opening has no sound move, the whole book may have one.
        for steering in [self.steering, None] {
            let probe = self.masters.probe(line, ProbeOptions { only: &only, steering, ..ProbeOptions::default() });
            let sound = Vec::from_iter(probe.playable().iter().filter(|candidate| is_sound(&probe, candidate)));
            if let Some(least) = sound.first().map(|favourite| NEAR_EQUAL * favourite.weight as f64) {
                let equals = sound.into_iter().filter(|other| other.weight as f64 >= least);
                return equals.map(|equal| SoundMove { mv: equal.edge.mv, score: equal.edge.score() }).collect();
            }
        }
        Vec::from_iter(self.searched(line, only))
    }

    /// The move that people play most, unless the built-in search finds a clearly better one.
    fn searched(&self, line: &Line, moves: Vec<Move>) -> Option<SoundMove> {
        let options = ProbeOptions { only: &moves, steering: self.steering, ..ProbeOptions::default() };
        let probes = [self.masters, &self.club].map(|book| book.probe(line, options));
        let best = best_of(line, moves.clone())?;
        let is_good = |&mv: &Move| {
            mv == best.pv[0]
                || best_of(line, vec![mv]).is_some_and(|own| best.score.value() - own.score.value() <= MAX_LOSS)
        };
        let played = probes.iter().flat_map(Probe::playable).map(|candidate| candidate.edge.mv);
        Some(SoundMove { mv: played.take(CHECKED_MOVES).find(is_good).unwrap_or(best.pv[0]), score: None })
    }
}

fn best_of(line: &Line, moves: Vec<Move>) -> Option<Iteration> {
    let depth = Some(SEARCH_DEPTH);
    let task = SearchTask { line: line.clone(), moves, depth, nodes: None, time: None, handicap: None, multi_pv: 1 };
    let mut last = None;
    search(&task, &AtomicBool::new(false), |iteration| last = Some(iteration.clone()));
    last
}

/// The main move towards the opening is taken whatever its value, and the set-up has its own limit.
fn is_sound(probe: &Probe, candidate: &Candidate) -> bool {
    let loss = candidate.edge.score().zip(probe.node.best_score()).map(|(score, best)| best.value() - score.value());
    let is_needed = match probe.stage {
        Stage::Approaching => probe.share(candidate) > NEAR_EQUAL,
        Stage::SetUp => loss.is_some(),
        Stage::Free | Stage::Inside | Stage::Lost => false,
    };
    is_needed || loss.is_some_and(|loss| loss <= MAX_LOSS)
}
