//! `tabiya merge`

use std::path::PathBuf;

use clap::Args;

use super::console::Progress;
use super::context::Context;
use super::conversion::{Conversion, kind_of};
use crate::error::{Error, Result};
use crate::files::{self, FileKind};
use crate::formats;
use crate::make::merge::{MergeInput, MergeMode, MergeOptions};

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
    /// OUT.tbk, OUT.abk, OUT.pgn or DIR/, or else Polyglot
    #[arg(short, long, value_name = "OUT.bin")]
    output: PathBuf,
    /// What to do where several books have a position
    #[arg(long, value_enum, default_value = "first")]
    mode: MergeMode,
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

impl Merge {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        if self.mode != MergeMode::Sum && (self.min_games.is_some() || !self.old.is_empty()) {
            return Err(Error::Usage("--min-games and --old go with --mode sum".into()));
        }
        let paths = [&self.books[..], &self.old].concat();
        let kind = kind_of(&self.output).unwrap_or(FileKind::Polyglot);
        // Merging into one of the books updates it: it is read whole before it is replaced, by its own kind.
        let is_update = kind.is_book() && self.books.iter().any(|book| files::is_same_file(book, &self.output));
        let conversion = Conversion::claim(&self.output, kind, if is_update { &[] } else { &paths }, context)?;

        let library = context.library()?;
        let mut progress = Progress::default();
        let mut inputs = Vec::new();
        let open = if paths.len() > MAX_OPEN_BOOKS { formats::open_one_of_many } else { formats::open };
        for (index, path) in paths.iter().enumerate() {
            inputs.push(MergeInput { book: open(path, &library, &mut progress)?, is_old: index >= self.books.len() });
        }
        drop(progress);
        let Merge { mode, min_games, min_position_games, .. } = self;
        conversion.run(inputs, MergeOptions { mode, min_games: min_games.unwrap_or(0), min_position_games }, &library)
    }
}
