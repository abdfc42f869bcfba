//! `tabiya import`

use std::path::PathBuf;

use clap::Args;

use super::console::Progress;
use super::{Context, console};
use crate::chess::counted;
use crate::error::{Error, Result};
use crate::jobs::import::Imported;
use crate::library::{Library, store};

/// Store the lines of PGN files, one row a branch, or of eco/name/pgn TSV files
#[derive(Args)]
#[command(after_help = "Example:\n  tabiya import repertoire.pgn")]
pub(super) struct Import {
    /// PGN files, which may be packed, or TSV files; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Import {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let (mut imported, names, mut progress) = (Imported::default(), Library::bundled(), Progress::default());
        self.files.iter().try_for_each(|path| imported.read(path, &names, &mut progress))?;
        if imported.lines.is_empty() {
            return Err(Error::Data("no lines found; give PGN, or a table with eco, name and pgn between tabs".into()));
        }
        console::note(store(context.folder.as_deref(), &imported.lines)?);
        match imported.faults {
            0 => Ok(()),
            faults => Err(Error::Unmet(format!(
                "{} faults; mend them and import again",
                counted(faults, "game or row has", "games or rows have")
            ))),
        }
    }
}
