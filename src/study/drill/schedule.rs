//! When each position should be asked again, by FSRS with its default parameters.

use std::time::{Duration, SystemTime};

use fsrs::{FSRS, FSRS6_DEFAULT_DECAY, MemoryState, current_retrievability};

use crate::chess::{Key, KeyMap};
use crate::format::progress::DrillAnswer;

/// A position is due when the chance of still knowing it has fallen to this.
const RETENTION: f32 = 0.9;
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// What a position's answers add up to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Card {
    memory: MemoryState,
    answered: SystemTime,
    /// In days from `answered`.
    interval: u32,
    /// It went wrong on the last day that it was asked.
    pub(super) has_lapsed: bool,
}

impl Card {
    /// Rounded, so that an evening's drill is a day old next morning in any time zone.
    fn age(&self, now: SystemTime) -> u32 {
        now.duration_since(self.answered).unwrap_or_default().div_duration_f64(DAY).round() as u32
    }

    pub(super) fn days_until_due(&self, now: SystemTime) -> u32 {
        self.interval.saturating_sub(self.age(now))
    }

    pub(super) fn chance_forgotten(&self, now: SystemTime) -> f64 {
        1.0 - f64::from(current_retrievability(self.memory, self.age(now) as f32, FSRS6_DEFAULT_DECAY))
    }
}

#[derive(Debug, Default)]
pub(super) struct Schedule {
    model: FSRS,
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
        // It fails only for figures that are not finite, and the position is then as new.
        let Ok(next) = self.model.next_states(old.map(|card| card.memory), RETENTION, age) else {
            self.cards.remove(&answer.key);
            return;
        };
        let (memory, interval) = match (answer.is_right, has_lapsed) {
            (false, _) => (next.again.memory, 0),
            (true, true) => (next.good.memory, 1),
            (true, false) => (next.good.memory, (next.good.interval.round() as u32).max(1)),
        };
        self.cards.insert(answer.key, Card { memory, answered: answer.time, interval, has_lapsed });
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
