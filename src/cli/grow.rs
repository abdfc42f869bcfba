//! `tabiya grow`

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};

use super::console::{self, Progress};
use super::context::{Context, Threads, target};
use super::engine::EngineOptions;
use crate::error::{Error, Result};
use crate::files;
use crate::make::{GrowOptions, Grown, SearchOptions, grow};
use crate::text::counted;

/// Evaluate and extend a .tbk book in place, where it matters most
///
/// It evaluates the book's positions, likeliest first, adds the engine's good moves, extends the
/// lines that good play reaches, and backs the values up. An interrupted run loses nothing, and
/// running it again goes on. Without --positions or --time, it ends once the book is evaluated.
#[derive(Args)]
#[command(after_help = "Example:\n  tabiya grow games.tbk --engine stockfish --time 2h")]
pub(super) struct Grow {
    /// The book to grow
    #[arg(value_name = "BOOK.tbk")]
    book: PathBuf,
    /// The UCI engine that evaluates
    #[arg(long, value_name = "PATH")]
    engine: PathBuf,
    #[command(flatten)]
    engine_options: EngineOptions,
    /// Drop the evaluations of any other engine or version, and make them again
    #[arg(long)]
    replace_evaluations: bool,
    /// Stop after searching this many positions
    #[arg(long, value_name = "N")]
    positions: Option<u64>,
    /// Stop after this long, such as 90s, 30m or 2h
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time: Option<Duration>,
    /// Nodes for each search; values in doubt get more [default: as before, or 100000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1 << 40))]
    nodes: Option<u64>,
    /// Grow only this opening, as for `list`
    #[arg(long, value_name = "QUERY")]
    opening: Option<String>,
    #[command(flatten)]
    threads: Threads,
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().map(Duration::from_secs);
    seconds.or_else(|| humantime::parse_duration(text).ok()).ok_or("write a time such as 90s, 30m, 2h or 1h30m")
}

impl Grow {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        if files::is_standard(&self.book) {
            return Err(Error::Usage("a book grows in place, so it must be a file".into()));
        }
        let library = context.library()?;
        let target = self.opening.as_deref().map(|query| target(&library, query)).transpose()?;
        let request = GrowOptions {
            book: &self.book,
            search: SearchOptions {
                engine: self.engine_options.spec(&self.engine),
                threads: self.threads.count(),
                nodes: self.nodes,
                replaces_others: self.replace_evaluations,
            },
            searches: self.positions,
            time: self.time,
            library: &library,
            target,
        };
        let grown = grow(&request, &mut Progress::default())?;
        self.summarise(&grown);
        Ok(())
    }

    fn summarise(&self, grown: &Grown) {
        if grown.resumed > 0 {
            console::note(format!(
                "{} taken over from an interrupted run",
                counted(grown.resumed, "search", "searches")
            ));
        }
        console::note(format!(
            "{}: {} evaluated, {} for a move outside the book, {} deeper where a value is in doubt",
            counted(grown.searches, "search", "searches"),
            counted(grown.searches - grown.alternatives - grown.deepened, "position", "positions"),
            grown.alternatives,
            grown.deepened,
        ));
        console::note(format!(
            "{} added; the best move changed in {}",
            counted(grown.new_moves, "move", "moves"),
            counted(grown.changed_choices, "position", "positions"),
        ));
        console::note(format!(
            "{} has {}; with the ends of its lines, {} are still to evaluate",
            self.book.display(),
            counted(grown.positions, "position", "positions"),
            grown.unevaluated,
        ));
    }
}
