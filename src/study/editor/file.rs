//! Opening and saving a repertoire, so that neither its author's work nor the edits are ever lost.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use shakmaty::Color;

use super::Editor;
use crate::book::BookBytes;
use crate::error::{Error, Result};
use crate::files::{self, FileKind};
use crate::formats::Destination;
use crate::formats::pgn::Document;

/// The largest published repertoires have a tenth of this.
const MAX_FILE: u64 = 64 << 20;

impl Editor {
    /// Whether a book is plain PGN. An empty `.pgn` file is a new repertoire.
    pub(crate) fn can_open(path: &Path) -> bool {
        let Some(stored) = path.is_file().then(|| BookBytes::open(path).ok()).flatten() else { return false };
        let is_new = stored.len() == 0 && FileKind::by_extension(path) == Some(FileKind::Lines);
        is_new || matches!(FileKind::of_book(&stored), Ok(FileKind::Lines | FileKind::Games))
    }

    pub(crate) fn open(path: &Path) -> Result<Editor> {
        let stored = files::read(path, MAX_FILE)?;
        let document = Document::read(path, &stored)?;
        Ok(Editor::new(path, stored, document))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The first thing in the file that could not be read.
    pub(crate) fn fault(&self) -> Option<&str> {
        self.document.faults().first().map(String::as_str)
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        let nodes = self.history.iter().flat_map(|edit| &edit.nodes);
        let changed: HashSet<usize> = nodes.map(|(_, node)| node.chapter).collect();
        self.document.write(|chapter| changed.contains(&chapter))
    }

    /// The file as it was opened, with more games after it.
    pub(crate) fn with_games(&self, games: &str) -> Vec<u8> {
        self.document.with_games(games)
    }

    /// The side that each chapter says it is seen from.
    pub(crate) fn orientation(&self) -> Option<Color> {
        let chapters = self.document.chapters().iter();
        let mut with_moves = chapters.filter(|chapter| self.document.below(chapter.root).nth(1).is_some());
        let side = with_moves.next()?.orientation;
        side.filter(|_| with_moves.all(|chapter| chapter.orientation == side))
    }

    pub(crate) fn check_whole(&self) -> Result<()> {
        self.fault().map_or(Ok(()), |fault| Err(Error::Data(format!("the file could not be read whole: {fault}"))))
    }

    pub(crate) fn check_unchanged(&self) -> Result<()> {
        if files::read(&self.path, MAX_FILE)? != self.stored {
            return Err(Error::data(&self.path, "another program has changed the file since it was opened"));
        }
        Ok(())
    }

    /// Returns the backup, which holds the file as it was opened.
    pub(crate) fn save(&mut self) -> Result<PathBuf> {
        self.check_whole()?;
        let destination = Destination::in_place(&self.path)?;
        self.check_unchanged()?;
        let backup = self.path.with_added_extension("bak");
        if !self.has_backup {
            Destination::in_place(&backup)?.replace(&self.stored)?;
            // A private file's backup is private too, where the system allows.
            let _ = fs::metadata(&self.path).and_then(|found| fs::set_permissions(&backup, found.permissions()));
            self.has_backup = true;
        }
        self.write(&destination)?;
        Ok(backup)
    }

    /// Goes on in a new file, and leaves the old one as it is.
    pub(crate) fn save_as(&mut self, path: &Path) -> Result<()> {
        if files::is_standard(path) || path.symlink_metadata().is_ok() {
            return Err(Error::data(path, "that name is taken; give a new one"));
        }
        self.write(&Destination::claim(path, FileKind::Lines, &[])?)?;
        self.has_backup = false;
        self.document.forget_faults();
        Ok(())
    }

    fn write(&mut self, destination: &Destination) -> Result<()> {
        let bytes = self.bytes();
        destination.replace(&bytes)?;
        self.path = destination.path().to_owned();
        self.stored = bytes;
        self.saved = self.history.last().map(|edit| edit.serial);
        Ok(())
    }
}
