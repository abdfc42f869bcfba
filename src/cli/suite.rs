//! `tabiya suite`

use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};

use super::console::Progress;
use super::context::{Books, Threads, steering};
use super::{Context, console};
use crate::chess::counted;
use crate::engine::Analysts;
use crate::error::{Error, Result};
use crate::format::kind::Kind;
use crate::format::output::Output;
use crate::format::{epd, file, guard, pgn};
use crate::jobs::suite::Shard;
use crate::jobs::suite::Window;
use crate::jobs::suite::{MAX_COUNT, Request, suite};

/// Write distinct openings for engine matches, as EPD or PGN
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabiya suite --count 500 --plies 12 -o openings.epd\n  tabiya suite --count 100 --plies 12 --engine stockfish --eval=80..130 -o unbalanced.pgn"
)]
pub(super) struct Suite {
    /// How many positions
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_COUNT as i64))]
    count: u32,
    /// The length of each opening
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=200))]
    plies: u8,
    /// Draw only from this opening, as for `list`
    #[arg(long, value_name = "QUERY")]
    opening: Option<String>,
    #[command(flatten)]
    books: Books,
    /// The same seed gives the same suite
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Check evaluations with this UCI engine, and branch with its moves where the book is thin
    #[arg(long, value_name = "PATH")]
    engine: Option<PathBuf>,
    /// Keep positions within these centipawns, from White's side
    #[arg(long, value_name = "LO..HI", allow_hyphen_values = true)]
    eval: Option<Window>,
    /// Nodes for each of the engine's searches
    #[arg(long, value_name = "N", default_value_t = 100_000, requires = "engine", value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Make only part I, from 1, of N parts that add up to the suite
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    threads: Threads,
    /// The format, where the output's name does not give it
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// OUT.epd or OUT.pgn; `-` prints EPD
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Epd,
    Pgn,
}

impl Suite {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let by_name = if file::is_standard(&self.output) {
            Ok(Format::Epd)
        } else {
            Format::from_str(&file::extension(&self.output), true)
        };
        let format = self
            .format
            .or(by_name.ok())
            .ok_or_else(|| Error::Usage("end -o with .epd or .pgn, or add --format".into()))?;
        let kind = match format {
            Format::Epd => Kind::Epd,
            Format::Pgn => Kind::Lines,
        };
        guard::check(&self.output, kind, &context.inputs(&self.books.book))?;
        let mut output = Output::new(&self.output)?;
        let book = context.book(&self.books)?.without_own_lines(self.opening.as_deref());
        let steering = steering(&book.library, self.opening.as_deref())?;
        let request = Request {
            nodes: self.nodes,
            count: self.count as usize,
            plies: self.plies.into(),
            seed: self.seed,
            window: self.eval,
            shard: self.shard,
        };
        let analysts =
            self.engine.as_deref().map(|engine| Analysts::start(engine, self.threads.count())).transpose()?;
        let lines = suite(&book, steering.as_ref(), &request, analysts, &mut Progress::default())?;

        for line in &lines {
            let text = match format {
                Format::Epd => epd::write(line.position()) + "\n",
                Format::Pgn => pgn::write_line(line, book.library.name_of(line.keys()).as_ref()),
            };
            output.write(text.as_bytes())?;
        }
        // Nothing found is no reason to empty an older suite.
        if !lines.is_empty() || !self.output.exists() {
            output.commit()?;
            console::note(format!(
                "{} written to {}",
                counted(lines.len(), "position", "positions"),
                self.output.display()
            ));
        }
        let advice = if self.engine.is_some() {
            "change --plies, or widen --opening or --eval"
        } else {
            "add --engine to branch, or change --plies"
        };
        let wanted = self.shard.quotas(request.count).iter().sum();
        if lines.len() < wanted {
            Err(Error::Unmet(format!("found only {} of {wanted} positions; {advice}", lines.len())))
        } else {
            Ok(())
        }
    }
}
