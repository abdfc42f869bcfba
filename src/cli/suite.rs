//! `tabiya suite`

use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};

use super::console::{self, Progress};
use super::context::{Books, Context, Threads, steering};
use super::engine::EngineOptions;
use super::suite_file::SuiteFile;
use super::variant::{Variant, VariantFlag};
use crate::book::Book;
use crate::bundled::without_own_lines;
use crate::error::{Error, Result};
use crate::files;
use crate::formats::suite::{SuiteFormat, SuiteOpening};
use crate::matches::{
    Collector, Examiner, Lengths, MAX_SUITE, Searches, Shard, Starts, SuiteOptions, Window, book_suite, random_suite,
    redraw,
};
use crate::text::counted;

/// Write distinct openings for engine matches, as EPD or PGN
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabiya suite --count 500 --plies 12 -o openings.epd\n  tabiya suite --count 100 --plies 12 --engine stockfish --eval=80..130 -o unbalanced.pgn\n  tabiya suite --variant chess960 --count 200 --plies 6 --engine stockfish -o frc.epd\n  tabiya suite --from uho.epd --opening sicilian --count 500 -o sicilian.epd"
)]
pub(super) struct Suite {
    /// How many positions; --from takes all without it
    #[arg(long, value_name = "N", required_unless_present = "from", value_parser = value_parser!(u32).range(1..=MAX_SUITE as i64))]
    count: Option<u32>,
    /// The length of each opening, or a range such as 6..16; --from cuts longer lines to it
    #[arg(long, value_name = "N", required_unless_present = "from")]
    plies: Option<Lengths>,
    /// Draw from this EPD or PGN suite, without its duplicates, in place of a book
    #[arg(long, value_name = "SUITE", conflicts_with = "shard")]
    from: Option<PathBuf>,
    #[command(flatten)]
    rules: VariantFlag,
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
    #[command(flatten)]
    engine_options: EngineOptions,
    /// Keep positions within these centipawns, from White's side
    #[arg(long, value_name = "LO..HI", allow_hyphen_values = true)]
    eval: Option<Window>,
    /// Record each position's evaluation: as ce in EPD, and as [%eval] in PGN
    #[arg(long)]
    with_eval: bool,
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
    format: Option<FormatFlag>,
    /// OUT.epd or OUT.pgn; `-` prints EPD
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatFlag {
    Epd,
    Pgn,
}

impl Suite {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        self.refuse_misfits()?;
        let inputs = context.inputs(&[&self.books.book, self.from.as_slice()].concat());
        let mut file = SuiteFile::create(&self.output, self.form()?, &inputs)?;
        let book = without_own_lines(&context.book(&self.books.book)?, self.opening.as_deref());
        let steering = steering(&book, self.opening.as_deref())?;
        let mut keep = |opening: SuiteOpening| {
            file.add(&SuiteOpening { score: opening.score.filter(|_| self.with_eval), ..opening }, book.library())
        };
        let options = SuiteOptions {
            count: self.count.map(|count| count as usize),
            plies: self.plies,
            seed: self.seed,
            window: self.eval,
            wants_scores: self.with_eval,
            shard: self.shard,
            steering: steering.as_ref(),
            castling: self.rules.mode(),
        };
        let mut collector = Collector::new(&options, self.examiner(&options)?, &mut keep);
        self.fill(&book, &options, &mut collector)?;
        let searches = collector.into_searches();
        let found = file.count();
        let wanted = self.count.map_or(1, |count| self.shard.quotas(count as usize).iter().sum());
        // Otherwise the journal stays, so that no search is lost.
        if file.finish(wanted)? {
            console::note_resumed(searches.map_or(Ok(0), Searches::finish)?);
        }
        if self.eval.is_some() && self.engine.is_none() {
            console::note("the window went by stored values; if they are from short searches, add --engine to meet it");
        }
        let advice = match (&self.from, &self.engine) {
            _ if found >= wanted => return Ok(()),
            (Some(_), _) if self.opening.is_none() && self.eval.is_none() => "the suite of --from holds no more",
            (Some(_), _) => "widen --opening or --eval",
            (None, Some(_)) => "change --plies, or widen --opening or --eval",
            (None, None) => "add --engine to branch, or change --plies",
        };
        let shortfall = if self.count.is_some() { format!("only {found} of {wanted}") } else { "no".into() };
        Err(Error::Unmet(format!("found {shortfall} positions; {advice}")))
    }

    fn starts(&self) -> Option<Starts> {
        match self.rules.variant {
            _ if self.from.is_some() => None,
            Variant::Standard => None,
            Variant::Chess960 => Some(Starts::Chess960),
            Variant::Dfrc => Some(Starts::Double),
        }
    }

    fn refuse_misfits(&self) -> Result<()> {
        let has_moves_from_nowhere = self.plies != Some(Lengths::default()) && self.books.book.is_empty();
        let allows_no_moves = self.plies.is_some_and(|lengths| lengths.least == 0);
        let cause = match self.starts() {
            _ if self.plies == Some(Lengths::default()) && self.from.is_some() => {
                "--plies 0 would cut every line of --from to nothing"
            }
            None if allows_no_moves && self.from.is_none() => {
                "--plies 0 gives the starts alone, and goes with --variant"
            }
            Some(_) if self.opening.is_some() => {
                "--opening names openings of standard chess, and does not go with --variant"
            }
            Some(_) if self.engine.is_none() && (has_moves_from_nowhere || self.eval.is_some() || self.with_eval) => {
                "the bundled book has no Chess960; add --engine, or take the starts alone with --plies 0"
            }
            _ => return Ok(()),
        };
        Err(Error::Usage(cause.into()))
    }

    fn form(&self) -> Result<SuiteFormat> {
        let by_name = FormatFlag::from_str(&files::extension(&self.output), true).ok();
        match self.format.or(by_name).or(files::is_standard(&self.output).then_some(FormatFlag::Epd)) {
            Some(FormatFlag::Epd) => Ok(SuiteFormat::Epd),
            Some(FormatFlag::Pgn) => Ok(SuiteFormat::Pgn),
            None => Err(Error::Usage("end -o with .epd or .pgn, or add --format".into())),
        }
    }

    fn examiner(&self, options: &SuiteOptions) -> Result<Option<Examiner>> {
        let Some(engine) = &self.engine else { return Ok(None) };
        let searches = Searches::start(&self.engine_options.spec(engine), self.threads.count(), &self.output)?;
        let window = self.eval.or(self.starts().map(|_| Window::PLAYABLE));
        Ok(Some(Examiner::new(searches, self.nodes, window, options)))
    }

    fn fill(&self, book: &Book, options: &SuiteOptions, collector: &mut Collector) -> Result<()> {
        let mut progress = Progress::default();
        if let Some(starts) = self.starts() {
            return random_suite(
                starts,
                Some(book).filter(|_| !self.books.book.is_empty()),
                options,
                collector,
                &mut progress,
            );
        }
        let Some(path) = &self.from else { return book_suite(book, options, collector, &mut progress) };
        let done = redraw(path, book, options, collector, &mut progress)?;
        drop(progress);
        let mut summary = format!("{} read", counted(done.entries, "position", "positions"));
        for (count, what) in [
            (done.faulty, "faulty"),
            (done.duplicates, "duplicated"),
            (done.other_lengths, "outside --plies"),
            (done.unvalued, "without an evaluation, which takes --engine"),
        ] {
            if count > 0 {
                summary += &format!(", {count} {what}");
            }
        }
        console::note(summary);
        console::note_guesses(done.guesses);
        Ok(())
    }
}
