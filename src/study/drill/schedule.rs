//! When each position should be asked again, by the FSRS model of memory.

use std::time::{Duration, SystemTime};

use rs_fsrs::{Parameters, Rating};

use super::progress::DrillAnswer;
use crate::chess::{Key, KeyMap};

/// The stability after a first answer, as FSRS-6 measured it. The crate has the older figures of FSRS-5.
const FIRST_WRONG_DAYS: f64 = 0.212;
const FIRST_RIGHT_DAYS: f64 = 2.3065;
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const SHORT_NIGHT: Duration = Duration::from_secs(6 * 60 * 60);

/// What a position's answers add up to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Card {
    /// The days after which the chance of recall has fallen to 90%.
    stability: f64,
    difficulty: f64,
    answered: SystemTime,
    /// In days from `answered`.
    interval: u32,
    /// It went wrong on the last day that it was asked.
    pub(super) has_lapsed: bool,
}

impl Card {
    /// In days, where a night makes the first, so that an evening's drill is a day old next morning in any time zone.
    fn age(&self, now: SystemTime) -> u32 {
        (now.duration_since(self.answered).unwrap_or_default() + DAY - SHORT_NIGHT).div_duration_f64(DAY) as u32
    }

    pub(super) fn days_until_due(&self, now: SystemTime) -> u32 {
        self.interval.saturating_sub(self.age(now))
    }

    pub(super) fn chance_forgotten(&self, now: SystemTime) -> f64 {
        1.0 - Parameters::forgetting_curve(self.age(now).into(), self.stability)
    }
}

#[derive(Debug, Default)]
pub(super) struct Schedule {
    model: Parameters,
    cards: KeyMap<Card>,
}

impl Schedule {
    pub(super) fn card(&self, key: Key) -> Option<&Card> {
        self.cards.get(&key)
    }

    /// Answers must come in the order of their times.
    pub(super) fn record(&mut self, answer: DrillAnswer) {
        let old = self.cards.get(&answer.key);
        let age = old.map_or(0, |card| card.age(answer.time));
        let has_lapsed = !answer.is_right || (age == 0 && old.is_some_and(|card| card.has_lapsed));
        let rating = if answer.is_right { Rating::Good } else { Rating::Again };
        let stability = self.next_stability(old, answer.time, rating);
        let difficulty = match old {
            Some(card) => self.model.next_difficulty(card.difficulty, rating),
            None => self.model.init_difficulty(rating),
        };
        let interval = match (answer.is_right, has_lapsed) {
            (false, _) => 0,
            (true, true) => 1,
            (true, false) => self.model.next_interval(stability, age.into()) as u32,
        };
        self.cards.insert(answer.key, Card { stability, difficulty, answered: answer.time, interval, has_lapsed });
    }

    fn next_stability(&self, old: Option<&Card>, time: SystemTime, rating: Rating) -> f64 {
        let Some(card) = old else { return if rating == Rating::Good { FIRST_RIGHT_DAYS } else { FIRST_WRONG_DAYS } };
        let recall = 1.0 - card.chance_forgotten(time);
        let stability = match (card.age(time), rating) {
            // To repeat a right answer on the same day shows nothing new.
            (0, Rating::Good) if !card.has_lapsed => card.stability,
            (0, _) => self.model.short_term_stability(card.stability, rating),
            (_, Rating::Good) => self.model.next_recall_stability(card.difficulty, card.stability, recall, rating),
            _ => self.model.next_forget_stability(card.difficulty, card.stability, recall),
        };
        stability.max(FIRST_WRONG_DAYS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The days to wait after each answer, when each comes on the day that it is due.
    fn intervals(answers: &[bool]) -> Vec<u32> {
        let mut schedule = Schedule::default();
        let mut time = SystemTime::UNIX_EPOCH;
        let mut intervals = Vec::new();
        for &is_right in answers {
            schedule.record(DrillAnswer { key: Key::START, mv: shakmaty::uci::UciMove::Null, time, is_right });
            let days = schedule.card(Key::START).unwrap().days_until_due(time);
            intervals.push(days);
            time += DAY * days;
        }
        intervals
    }

    #[test]
    fn intervals_grow_and_a_lapse_brings_a_position_back() {
        let steady = intervals(&[true; 4]);
        // FSRS-6 gives a first right answer a stability of 2.3 days.
        assert!(steady[0] == 2 && steady.windows(2).all(|pair| pair[1] > 2 * pair[0]), "{steady:?}");
        let lapsed = intervals(&[true, true, false, true, true]);
        assert!(lapsed[2..4] == [0, 1] && lapsed[4] < steady[2], "{lapsed:?}");
    }
}
