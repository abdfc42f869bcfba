//! `tabiya classify`

use std::path::PathBuf;

use clap::Args;

use super::console::{self, Progress};
use super::context::{Context, Threads};
use super::truncated::Truncated;
use crate::bundled;
use crate::error::Result;
use crate::formats::{Files, check_stdout};
use crate::study::classify;

/// Print games with ECO and Opening tags, found by position
#[derive(Args)]
#[command(after_help = "Example:\n  tabiya classify games.pgn > named.pgn")]
pub(super) struct Classify {
    /// PGN files: plain, gzip, zstd, bzip2 or zip; `-` is standard input
    #[arg(required = true, value_name = "PGN")]
    files: Vec<PathBuf>,
    /// Print one JSON object a game instead, with the ply at which it left the book
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    truncated: Truncated,
    #[command(flatten)]
    threads: Threads,
}

impl Classify {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        check_stdout(&self.files)?;
        // Names must not depend on whose machine gave them, so the user's lines count only as --library.
        let library = if context.folder.is_some() { context.library()? } else { bundled::library() };
        let summary = classify(
            &library,
            Files { paths: &self.files, truncation: self.truncated.handling() },
            self.json,
            self.threads.count(),
            &mut Progress::default(),
            console::write,
        )?;
        console::note(summary);
        Ok(())
    }
}
