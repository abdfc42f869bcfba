//! `tabiya merge`

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::console;
use crate::chess::counted;
use crate::error::Result;
use crate::jobs::merge::{self, merge};

/// Join Polyglot books
#[derive(Args)]
#[command(after_help = "Example:\n  tabiya merge repertoire.bin games.bin -o all.bin")]
pub(super) struct Merge {
    /// The books, most important first
    #[arg(required = true, value_name = "BOOK")]
    books: Vec<PathBuf>,
    /// The book to write
    #[arg(short, long, value_name = "OUT.bin")]
    output: PathBuf,
    /// What to do where several books have a position
    #[arg(long, value_enum, default_value = "first")]
    mode: Mode,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    /// The first book that has the position wins
    First,
    /// Each move gets the mean of its shares
    Blend,
}

impl Merge {
    pub(super) fn run(self) -> Result<()> {
        let mode = match self.mode {
            Mode::First => merge::Mode::First,
            Mode::Blend => merge::Mode::Blend,
        };
        let entries = merge(&self.books, &self.output, mode)?;
        console::note(format!("{} written to {}", counted(entries, "entry", "entries"), self.output.display()));
        Ok(())
    }
}
