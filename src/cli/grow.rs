//! `tabiya grow`

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};

use super::console::{self, Progress};
use super::context::{Context, Threads, target};
use super::engine::EngineOptions;
use crate::error::{Error, Result};
use crate::files;
use crate::make::{GrowOptions, Grown, Imported, SearchOptions, grow};
use crate::text::counted;
use crate::view::percent;

/// Evaluate and extend a .tbk book in place, where it matters most
///
/// It takes the evaluations of --evals. With --engine it then evaluates the book's positions,
/// likeliest first, adds the engine's good moves, and extends the lines that good play reaches.
/// An interrupted run loses nothing, and running it again goes on. Without --positions or --time,
/// it ends once the book is evaluated.
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabiya grow games.tbk --engine stockfish --time 2h\n  tabiya grow games.tbk --evals lichess_db_eval.jsonl.zst library"
)]
pub(super) struct Grow {
    /// The book to grow
    #[arg(value_name = "BOOK.tbk")]
    book: PathBuf,
    /// Take evaluations from lichess's dump, scored EPD, PGN comments, a .tbk or `library`
    #[arg(long, value_name = "FILE", num_args = 1..)]
    evals: Vec<PathBuf>,
    /// Prepare for opponents who play from this book, such as club:1500; the first with a move wins
    #[arg(long, value_name = "BOOK")]
    against: Vec<PathBuf>,
    /// The UCI engine that evaluates
    #[arg(long, value_name = "PATH", required_unless_present = "evals")]
    engine: Option<PathBuf>,
    #[command(flatten)]
    engine_options: EngineOptions,
    /// Drop the evaluations of any other engine or version, and make them again
    #[arg(long, requires = "engine")]
    replace_evaluations: bool,
    /// Stop after searching this many positions
    #[arg(long, value_name = "N", requires = "engine")]
    positions: Option<u64>,
    /// Stop after this long, such as 90s, 30m or 2h
    #[arg(long, value_name = "TIME", requires = "engine", value_parser = duration)]
    time: Option<Duration>,
    /// Nodes for each search; the values that matter most get more [default: as before, or 100000]
    #[arg(long, value_name = "N", requires = "engine", value_parser = value_parser!(u64).range(1..=1 << 40))]
    nodes: Option<u64>,
    /// Grow only this opening, as for `list`
    #[arg(long, value_name = "QUERY", requires = "engine")]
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
            evaluations: &self.evals,
            opponents: &self.against,
            search: self.engine.as_deref().map(|engine| SearchOptions {
                engine: self.engine_options.spec(engine),
                threads: self.threads.count(),
                nodes: self.nodes,
                replaces_others: self.replace_evaluations,
            }),
            adds_moves: true,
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
        console::note_resumed(grown.resumed as u64);
        if !self.evals.is_empty() {
            note_imported(&grown.imported);
        }
        let mut size = format!("{} has {}", self.book.display(), counted(grown.positions, "position", "positions"));
        if self.engine.is_some() {
            note_searches(grown);
            size += &format!("; with the ends of its lines, {} are still to evaluate", grown.unevaluated);
        }
        console::note(size);
        console::note(format!("{} of likely play has a value", percent(grown.valued)));
    }
}

fn note_imported(imported: &Imported) {
    console::note(format!(
        "{} taken, of {} read: {} of other positions, and {} no deeper than the book's",
        counted(imported.taken, "evaluation", "evaluations"),
        imported.read,
        imported.read - imported.fitting,
        imported.fitting - imported.taken,
    ));
}

fn note_searches(grown: &Grown) {
    console::note(format!(
        "{}: {} evaluated, {} for a move outside the book, {} deeper where an error could change play",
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
}
