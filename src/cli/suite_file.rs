//! A suite being written.

use std::path::{Path, PathBuf};

use super::console;
use crate::book::Library;
use crate::error::Result;
use crate::files::{FileKind, Output};
use crate::formats::Destination;
use crate::formats::pgn::Checksum;
use crate::formats::suite::{SuiteFormat, SuiteOpening};
use crate::names::Catalog;
use crate::text::counted;

pub(super) struct SuiteFile<'a> {
    path: &'a Path,
    form: SuiteFormat,
    output: Output,
    _destination: Destination,
    count: usize,
    checksum: Checksum,
    /// Of PGN. It is written again once its checksum is known.
    first_game: Option<String>,
}

impl<'a> SuiteFile<'a> {
    pub(super) fn create(path: &'a Path, form: SuiteFormat, inputs: &[PathBuf]) -> Result<SuiteFile<'a>> {
        let destination =
            Destination::claim(path, if form == SuiteFormat::Epd { FileKind::Epd } else { FileKind::Lines }, inputs)?;
        Ok(SuiteFile {
            path,
            form,
            output: destination.output()?,
            _destination: destination,
            count: 0,
            checksum: Checksum::default(),
            first_game: None,
        })
    }

    pub(super) fn add(&mut self, opening: &SuiteOpening, library: &Library) -> Result<()> {
        self.count += 1;
        if self.form == SuiteFormat::Epd {
            return self.output.write(opening.write(self.form, None).as_bytes());
        }
        let mut game = opening.write(self.form, library.name_of(opening.line.keys()).as_ref());
        self.checksum.add(game.as_bytes());
        if self.first_game.is_none() {
            game = self.checksum.stamp(self.first_game.insert(game));
        }
        self.output.write(game.as_bytes())
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// Returns whether it was written. With fewer positions than were `wanted`, it replaces no older suite.
    pub(super) fn finish(mut self, wanted: usize) -> Result<bool> {
        let path = self.path.display();
        if self.count < wanted && self.path.metadata().is_ok_and(|older| older.is_file() && older.len() > 0) {
            console::note(format!("{path} stays as it was, since too few positions were found"));
            return Ok(false);
        }
        if let Some(game) = &self.first_game {
            self.output.write_start(self.checksum.stamp(game).as_bytes())?;
        }
        self.output.commit()?;
        console::note(format!("{} written to {path}", counted(self.count, "position", "positions")));
        Ok(true)
    }
}
