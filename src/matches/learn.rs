//! Keeps experience up with the games that a runner or a bot writes.

use std::path::PathBuf;
use std::sync::Arc;

use super::feed::Feed;
use crate::play::{Experience, Player};
use crate::report::Report;

#[derive(Debug)]
pub(crate) struct Learner {
    paths: Vec<PathBuf>,
    /// Its options decide which move a result is blamed on.
    player: Player,
    /// The plies after which the book is left.
    depth: u64,
    feed: Feed,
    /// Moves are chosen by a copy while more is learnt.
    pub(crate) experience: Arc<Experience>,
}

impl Learner {
    pub(crate) fn new(paths: Vec<PathBuf>, player: Player, depth: u64) -> Learner {
        Learner { paths, player, depth, feed: Feed::default(), experience: Arc::default() }
    }

    /// The paths at which there is nothing yet.
    pub(crate) fn missing(&self) -> impl Iterator<Item = &PathBuf> {
        self.paths.iter().filter(|path| !path.exists())
    }

    /// Reads the new games. If a file has been replaced, it starts afresh.
    pub(crate) fn catch_up(&mut self, report: &mut dyn Report) {
        if self.feed.is_outdated() {
            self.feed = Feed::default();
            self.experience = Arc::default();
        }
        self.feed.read(&self.paths, report, &mut |mut game| {
            if self.depth < game.line.game_ply() {
                let start = game.line.game_ply() - game.line.len() as u64;
                game.line = game.line.prefix(self.depth.saturating_sub(start) as usize);
            }
            Arc::make_mut(&mut self.experience).learn(&self.player, &game);
        });
    }
}
