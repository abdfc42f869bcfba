//! A suite being written.

use std::path::{Path, PathBuf};

use super::console;
use crate::book::Library;
use crate::error::Result;
use crate::files::{FileKind, Output};
use crate::formats::Destination;
use crate::formats::suite::{SuiteFormat, SuiteOpening};
use crate::names::Catalog;
use crate::text::counted;

pub(super) struct SuiteFile<'a> {
    path: &'a Path,
    form: SuiteFormat,
    output: Output,
    _destination: Destination,
    count: usize,
}

impl<'a> SuiteFile<'a> {
    pub(super) fn create(path: &'a Path, form: SuiteFormat, inputs: &[PathBuf]) -> Result<SuiteFile<'a>> {
        let destination =
            Destination::claim(path, if form == SuiteFormat::Epd { FileKind::Epd } else { FileKind::Lines }, inputs)?;
        Ok(SuiteFile { path, form, output: destination.output()?, _destination: destination, count: 0 })
    }

    pub(super) fn add(&mut self, opening: &SuiteOpening, library: &Library) -> Result<()> {
        let label = (self.form == SuiteFormat::Pgn).then(|| library.name_of(opening.line.keys())).flatten();
        self.count += 1;
        self.output.write(opening.write(self.form, label.as_ref()).as_bytes())
    }

    /// Returns the number of positions. None is no reason to empty an older suite.
    pub(super) fn finish(self) -> Result<usize> {
        if self.count == 0 && self.path.is_file() {
            console::note(format!("there are no positions, so {} stays as it was", self.path.display()));
            return Ok(0);
        }
        self.output.commit()?;
        console::note(format!("{} written to {}", counted(self.count, "position", "positions"), self.path.display()));
        Ok(self.count)
    }
}
