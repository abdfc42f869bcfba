//! `tabiya import`

use std::path::PathBuf;

use clap::Args;

use super::console::{self, Progress};
use super::context::Context;
use crate::bundled;
use crate::error::{Error, Result};
use crate::study::{Importer, LeftOut, library, store};
use crate::text::counted;

/// Store the lines of PGN files, one row a branch, or of eco/name/pgn TSV files
#[derive(Args)]
#[command(after_help = "Example:\n  tabiya import repertoire.pgn")]
pub(super) struct Import {
    /// PGN files, which may be packed, or TSV files; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also store the moves marked ? or ??, and what follows them
    #[arg(long)]
    keep_mistakes: bool,
}

impl Import {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        // A folder that does not load is new, or is reported when the lines are stored.
        let own = library::load(context.folder.as_deref(), &mut Vec::new()).unwrap_or_default();
        let mut importer = Importer::new(self.keep_mistakes, &own);
        let bundled = bundled::library();
        let mut progress = Progress::default();
        for path in &self.files {
            importer.read(path, &bundled, &mut progress)?;
        }
        let found = importer.finish();
        report_dropped(&found.dropped);
        if found.lines.is_empty() {
            return Err(Error::Data("no lines found; give PGN, or a table with eco, name and pgn between tabs".into()));
        }
        console::note(store(context.folder.as_deref(), &found.lines)?);
        match found.faults {
            0 => Ok(()),
            faults => Err(Error::Unmet(format!(
                "{} faults; mend them and import again",
                counted(faults, "game or row has", "games or rows have")
            ))),
        }
    }
}

fn report_dropped(dropped: &LeftOut) {
    if dropped.mistakes > 0 {
        let moves = counted(dropped.mistakes, "move marked ? or ?? is", "moves marked ? or ?? are");
        console::note(format!("{moves} left out, with what follows; --keep-mistakes stores such lines"));
    }
    if dropped.null_moves > 0 {
        console::note(format!("{} at a null move", counted(dropped.null_moves, "line ends", "lines end")));
    }
    if dropped.comments > 0 || dropped.marks > 0 {
        let comments = counted(dropped.comments, "comment", "comments");
        let marks = counted(dropped.marks, "mark", "marks");
        console::note(format!("a row holds only moves and a name, so {comments} and {marks} are not stored"));
    }
}
