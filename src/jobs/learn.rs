//! Keeps experience up with the games that a runner or a bot writes.

use std::path::PathBuf;
use std::sync::Arc;

use shakmaty::ByColor;

use crate::games::Feed;
use crate::play::{Book, Experience, ProbeOptions, Ranking, Steering};
use crate::report::Report;

/// How the book plays, which decides what a game is blamed on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Manner {
    pub(crate) book: Book,
    pub(crate) policy: Ranking,
    pub(crate) steering: ByColor<Option<Arc<Steering>>>,
    /// The plies after which the book is left.
    pub(crate) depth: Option<u64>,
}

#[derive(Debug)]
pub(crate) struct Learner {
    paths: Vec<PathBuf>,
    manner: Manner,
    feed: Feed,
    /// Moves are chosen by a copy while more is learnt.
    pub(crate) experience: Arc<Experience>,
}

impl Learner {
    pub(crate) fn new(paths: Vec<PathBuf>, manner: Manner) -> Learner {
        Learner { paths, manner, feed: Feed::default(), experience: Arc::default() }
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
        let Manner { book, policy, steering, depth } = &self.manner;
        let settings = ByColor::new_with(|side| ProbeOptions {
            policy: *policy,
            steering: steering[side].as_deref(),
            ..ProbeOptions::default()
        });
        self.feed.read(&self.paths, report, &mut |mut game| {
            if let Some(depth) = depth.filter(|&depth| depth < game.line.game_ply()) {
                let start = game.line.game_ply() - game.line.len() as u64;
                game.line = game.line.prefix(depth.saturating_sub(start) as usize);
            }
            Arc::make_mut(&mut self.experience).learn(book, settings, &game);
        });
    }
}
