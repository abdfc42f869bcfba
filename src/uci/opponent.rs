//! The opponent under `BookPolicy practical`. It is studied on another thread, and until then moves are the strongest.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::effect::{Done, Effect, Effects, Event};
use super::loading::{WatchedFiles, ordinary};
use crate::error::Result;
use crate::formats;
use crate::play::{Player, Practical};

#[derive(Debug, Default)]
pub(super) struct Opponent {
    /// The books that it plays as. `None` before it is studied for the present books of ours.
    files: Option<WatchedFiles>,
    /// Tells the current study from one that a new opponent has replaced.
    id: u64,
    studied_since: Option<Instant>,
    practical: Option<Arc<Practical>>,
}

#[derive(Debug)]
pub(super) struct Study {
    id: u64,
    player: Player,
    paths: Vec<PathBuf>,
}

impl Study {
    pub(super) fn run(&self) -> Event {
        Event::Done(Done::Studied(self.id, self.practical().map(Arc::new)))
    }

    fn practical(&self) -> Result<Practical> {
        self.paths.iter().try_for_each(|path| ordinary(path).map(drop))?;
        let library = self.player.book().library().clone();
        Practical::new(&self.player, &formats::open_books(library, &self.paths, &mut Vec::new())?)
    }
}

impl Opponent {
    pub(super) fn forget(&mut self) {
        *self = Opponent { id: self.id + 1, ..Opponent::default() };
    }

    pub(super) fn studied_since(&self) -> Option<Instant> {
        self.studied_since
    }

    pub(super) fn brief(&self, player: &mut Player) {
        player.prepare(self.practical.clone());
    }

    /// Starts a study, unless these files have had one.
    pub(super) fn prepare(&mut self, player: &Player, paths: Vec<PathBuf>, now: Instant, out: &mut Effects) {
        let files = Some(WatchedFiles::new(paths.clone()));
        if files == self.files {
            return;
        }
        self.forget();
        self.files = files;
        if !paths.is_empty() {
            self.studied_since = Some(now);
            out.push(Effect::Study(Box::new(Study { id: self.id, player: player.clone(), paths })));
        }
    }

    pub(super) fn finish(&mut self, id: u64, outcome: Result<Arc<Practical>>, out: &mut Effects) {
        if id == self.id {
            self.studied_since = None;
            self.practical = outcome.inspect_err(|error| out.warn(format!("opponent ignored: {error}"))).ok();
        }
    }
}
