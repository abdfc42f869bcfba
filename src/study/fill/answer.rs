//! The moves that are fit to be a repertoire's answer in a position.

use shakmaty::{Move, Position};

use crate::book::Book;
use crate::chess::{Line, Score};
use crate::engine::SearchTask;
use crate::play::{Candidate, Player, Probe, ProbeOptions, SOUND, Stage, Steering, strength};

/// A move with this share on the way to an opening is its main one.
const MAIN_SHARE: f64 = 0.5;
/// Where no book has a value, the built-in search checks so many of the moves that people play.
const CHECKED_MOVES: usize = 4;
const DEPTH: u8 = 7;

#[derive(Clone, Copy, Debug)]
pub(super) struct SoundMove {
    pub(super) mv: Move,
    /// The expected score against the opponents. `None` where only the built-in search has judged the move.
    pub(super) expected: Option<f64>,
}

pub(super) struct Coach<'a> {
    /// The masters, under the practical policy.
    pub(super) player: Player,
    /// What strong club players do, for positions that masters do not get into.
    pub(super) club: Book,
    pub(super) steering: Option<&'a Steering>,
    /// Whether the opening is played whatever the opponent does, so that its set-up is the answer to other openings.
    pub(super) is_system: bool,
}

impl Coach<'_> {
    /// The heaviest first. `avoided` is what the user has marked as bad.
    pub(super) fn answers(&self, line: &Line, avoided: &[Move]) -> Vec<SoundMove> {
        let mut only = line.position().legal_moves().to_vec();
        only.retain(|mv| !avoided.contains(mv));
        if only.is_empty() {
            return Vec::new();
        }
        // Where the opening has no sound move, the whole book may have one.
        for steering in [self.steering, None] {
            let probe = self.player.probe_with(line, ProbeOptions { only: &only, steering, ..ProbeOptions::default() });
            let sound = probe.playable().iter().filter(|candidate| is_sound(&probe, candidate));
            let answers = Vec::from_iter(sound.map(|candidate| SoundMove {
                mv: candidate.edge.mv,
                expected: strength(candidate, probe.playable()).map(Score::expected_for),
            }));
            if !answers.is_empty() && (self.is_system || probe.stage != Stage::SetUp) {
                return answers;
            }
        }
        Vec::from_iter(self.searched(line, only))
    }

    /// The move that people play most, unless the built-in search finds a clearly better one.
    fn searched(&self, line: &Line, moves: Vec<Move>) -> Option<SoundMove> {
        let steering = self.steering.filter(|steering| self.is_system || steering.course(line.keys()).chance() > 0.0);
        let options = ProbeOptions { only: &moves, steering, ..ProbeOptions::default() };
        let probes = [self.player.book(), &self.club].map(|book| book.probe(line, options));
        let best_of = |moves: Vec<Move>| SearchTask::new(line, moves, DEPTH).run();
        let best = best_of(moves.clone())?;
        let is_good = |&mv: &Move| {
            mv == best.pv[0] || best_of(vec![mv]).is_some_and(|own| best.score.value() - own.score.value() <= SOUND)
        };
        let played = probes.iter().flat_map(Probe::playable).map(|candidate| candidate.edge.mv);
        Some(SoundMove { mv: played.take(CHECKED_MOVES).find(is_good).unwrap_or(best.pv[0]), expected: None })
    }
}

/// The main move towards the opening is taken whatever its value.
fn is_sound(probe: &Probe, candidate: &Candidate) -> bool {
    let loss = candidate.edge.score().zip(probe.node.best_score()).map(|(score, best)| best.value() - score.value());
    let is_needed = match probe.stage {
        Stage::Approaching => probe.share(candidate) > MAIN_SHARE,
        Stage::Free | Stage::Inside | Stage::SetUp | Stage::Lost => false,
    };
    is_needed || loss.is_some_and(|loss| loss <= SOUND)
}
