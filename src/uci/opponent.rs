//! The opponent under `BookPolicy practical`. It is studied on another thread, and until then moves are the strongest.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::effect::{Done, Effects};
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
            let id = self.id;
            let player = player.clone();
            out.start_job(move || Done::Studied(id, study(&player, &paths).map(Arc::new)));
        }
    }

    pub(super) fn finish(&mut self, id: u64, outcome: Result<Arc<Practical>>, out: &mut Effects) {
        if id == self.id {
            self.studied_since = None;
            self.practical = outcome.inspect_err(|error| out.warn(format!("opponent ignored: {error}"))).ok();
        }
    }
}

fn study(player: &Player, paths: &[PathBuf]) -> Result<Practical> {
    paths.iter().try_for_each(|path| ordinary(path).map(drop))?;
    Practical::new(player, &formats::open_books(player.book().library().clone(), paths, &mut Vec::new())?)
}
