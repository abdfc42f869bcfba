//! `tabiya annotate`

use std::path::PathBuf;

use clap::Args;

use super::console::{self, Progress};
use super::context::{Context, Machine};
use super::engine::EngineOptions;
use super::truncated::Truncated;
use crate::book::BOOK_FILE;
use crate::error::Result;
use crate::make::{AnnotateOptions, SearchOptions, annotate};
use crate::study::library;
use crate::text::counted;

/// Give a library folder game counts, continuations and evaluations
///
/// Writes book.tbk in the folder of --library, or in that of your own lines. It evaluates only
/// what is new, and an interrupted run resumes. With neither --games nor --engine, it drops the
/// figures of rows that are gone.
#[derive(Args)]
#[command(after_help = "Example:\n  tabiya annotate --library mine --games masters.pgn --engine stockfish")]
pub(super) struct Annotate {
    /// Count these games, in place of any counted before
    #[arg(long, value_name = "PGN", num_args = 1..)]
    games: Vec<PathBuf>,
    /// The games that make a move a continuation
    #[arg(long, value_name = "N", default_value_t = 3, requires = "games")]
    min_games: u64,
    /// Plies to take from each game
    #[arg(long, value_name = "N", default_value_t = 40, requires = "games")]
    max_ply: usize,
    /// Add continuations only where the rows end, so that a repertoire keeps its own choices
    #[arg(long)]
    only_ends: bool,
    /// Evaluate with this UCI engine
    #[arg(long, value_name = "PATH")]
    engine: Option<PathBuf>,
    #[command(flatten)]
    engine_options: EngineOptions,
    /// Drop the evaluations of any other engine or version, and make them again
    #[arg(long, requires = "engine")]
    replace_evaluations: bool,
    /// Nodes for each position [default: as before, or 100000]
    #[arg(long, value_name = "N", requires = "engine", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    #[command(flatten)]
    truncated: Truncated,
    #[command(flatten)]
    machine: Machine,
}

impl Annotate {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let folder = library::folder_or_home(context.folder.as_deref())?;
        let resources = self.machine.resources(&folder);
        let request = AnnotateOptions {
            folder: &folder,
            games: &self.games,
            min_games: self.min_games,
            max_ply: self.max_ply,
            truncation: self.truncated.handling(),
            only_ends: self.only_ends,
            search: self.engine.as_deref().map(|engine| SearchOptions {
                engine: self.engine_options.spec(engine),
                threads: resources.threads,
                nodes: self.nodes,
                replaces_others: self.replace_evaluations,
            }),
        };
        let (done, games) = annotate(&request, resources, &mut Progress::default())?;
        if let Some(summary) = &games {
            console::note(summary);
        }
        let positions = counted(done.open_positions, "position", "positions");
        let path = folder.join(BOOK_FILE);
        console::note(format!(
            "{positions} written to {}; {} evaluated now, {} without an evaluation",
            path.display(),
            done.searches - done.alternatives,
            done.unevaluated
        ));
        Ok(())
    }
}
