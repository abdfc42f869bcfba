//! The `Experience` option: games are read on another thread, and moves use what is known so far.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::effect::{Done, Effects};
use super::loading::say_faults;
use crate::matches::Learner;
use crate::play::{Experience, Player};

/// How long `readyok` waits for the games. python-chess gives us ten seconds.
pub(super) const READY_WAIT: Duration = Duration::from_secs(5);
/// How long a `go` does, if no `isready` came first: time for a few new games, and too little to notice.
pub(super) const GO_WAIT: Duration = Duration::from_millis(20);

#[derive(Debug, Default)]
pub(super) struct Learning {
    /// `None` without the option, and while it is reading.
    learner: Option<Box<Learner>>,
    experience: Option<Arc<Experience>>,
    /// Tells the current learner from one that new options have replaced.
    id: u64,
    reading_since: Option<Instant>,
    /// A new game began while it was reading.
    is_behind: bool,
    /// What the GUI was last told.
    summary: String,
}

impl Learning {
    /// Forgets all, for other files or another book.
    pub(super) fn restart(&mut self, learner: Option<Learner>) {
        *self = Learning { is_behind: true, learner: learner.map(Box::new), id: self.id + 1, ..Learning::default() };
    }

    pub(super) fn new_game(&mut self) {
        self.is_behind = true;
    }

    pub(super) fn reading_since(&self) -> Option<Instant> {
        self.reading_since
    }

    /// Gives a player what is known so far.
    pub(super) fn teach(&self, player: &mut Player) {
        player.learn(self.experience.clone());
    }

    /// Sets the learner reading, if there may be new games.
    pub(super) fn advance(&mut self, now: Instant, out: &mut Effects) {
        if let Some(mut learner) = self.learner.take_if(|_| self.is_behind) {
            self.is_behind = false;
            self.reading_since = Some(now);
            let id = self.id;
            out.start_job(move || {
                let mut faults = Vec::new();
                learner.catch_up(&mut faults);
                Done::Learnt(id, learner, faults)
            });
        }
    }

    pub(super) fn finish(&mut self, id: u64, learner: Box<Learner>, faults: &[String], out: &mut Effects) {
        if id != self.id {
            return;
        }
        say_faults(faults, out);
        let summary = learner.summary();
        if summary != self.summary {
            out.say(format!("Experience: {summary}"));
            self.summary = summary;
        }
        self.experience = Some(learner.experience().clone());
        self.learner = Some(learner);
        self.reading_since = None;
    }
}
