//! `tabiya merge`

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::console::{self, Progress};
use super::context::Context;
use crate::error::{Error, Result};
use crate::files;
use crate::formats::{self, Destination};
use crate::make::kind_for;
use crate::make::merge::{self, MergeInput, MergeOptions, merge};

/// Well under the 256 open files that macOS allows.
const MAX_OPEN_BOOKS: usize = 100;

/// Join books of any kind, or convert one
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabiya merge repertoire.pgn games.bin -o all.bin\n  tabiya merge part*.tbk --mode sum --min-games 3 -o year.tbk"
)]
pub(super) struct Merge {
    /// The books, most important first
    #[arg(required = true, value_name = "BOOK")]
    books: Vec<PathBuf>,
    /// The book to write: a .tbk, an .abk, or else Polyglot
    #[arg(short, long, value_name = "OUT.bin")]
    output: PathBuf,
    /// What to do where several books have a position
    #[arg(long, value_enum, default_value = "first")]
    mode: Mode,
    /// With sum: keep a move only if it was played this often in all the books together
    #[arg(long, value_name = "N")]
    min_games: Option<u64>,
    /// With sum: also keep every recent move of a position that has this many games
    #[arg(long, value_name = "N", requires = "min_games")]
    min_position_games: Option<u64>,
    /// With sum: a further .tbk, whose games are old and count a twentieth as much in play
    #[arg(long, value_name = "BOOK")]
    old: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    /// The first book that has the position wins
    First,
    /// Each move gets the mean of its shares
    Blend,
    /// Results and weights add up
    Sum,
}

impl Merge {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let mode = match self.mode {
            Mode::First => merge::MergeMode::First,
            Mode::Blend => merge::MergeMode::Blend,
            Mode::Sum => merge::MergeMode::Sum,
        };
        if mode != merge::MergeMode::Sum && (self.min_games.is_some() || !self.old.is_empty()) {
            return Err(Error::Usage("--min-games and --old go with --mode sum".into()));
        }
        let paths = [&self.books[..], &self.old].concat();
        // Merging into one of the books updates it: it is read whole before it is replaced, by its own kind.
        let is_update = !files::is_standard(&self.output) && self.books.contains(&self.output);
        let inputs = if is_update { Vec::new() } else { context.inputs(&paths) };
        let destination = Destination::claim(&self.output, kind_for(&self.output), &inputs)?;

        let library = context.library()?;
        let mut progress = Progress::default();
        let mut inputs = Vec::new();
        let open = if paths.len() > MAX_OPEN_BOOKS { formats::open_one_of_many } else { formats::open };
        for (index, path) in paths.iter().enumerate() {
            inputs.push(MergeInput { book: open(path, &library, &mut progress)?, is_old: index >= self.books.len() });
        }
        let rules =
            MergeOptions { mode, min_games: self.min_games.unwrap_or(0), min_position_games: self.min_position_games };
        let written = merge(inputs, &destination, rules, &mut progress)?;
        drop(progress);
        console::note_written(None, &written, &self.output);
        Ok(())
    }
}
