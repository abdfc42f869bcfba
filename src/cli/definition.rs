//! The top of the command line. Each command's own arguments are in its file.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::engine::EngineOptions;
use super::{
    about, add, annotate, board, browse, build, check, classify, diff, drill, edit, export, gaps, grow, import, list,
    merge, own, probe, replay, report, review, show, suite,
};

/// A chess opening book: a UCI engine, a book maker and a reference.
///
/// Without a command it speaks UCI, so that a GUI can use it as an engine.
#[derive(Parser)]
#[command(name = "tabiya", bin_name = "tabiya", version, long_version = VERSION, after_help = EXAMPLES)]
pub(super) struct Cli {
    /// Use this library folder alone, in place of the bundled lines and your own
    #[arg(long, global = true, value_name = "DIR")]
    pub(super) library: Option<PathBuf>,
    /// Play from a .tbk, Polyglot, ABK or CTG book, a repertoire PGN, a library folder, `library` or `club:ELO`; the first with a move wins
    #[arg(long, value_name = "FILE")]
    pub(super) book: Vec<PathBuf>,
    /// The UCI engine that plays once the book ends
    #[arg(long, value_name = "PATH")]
    pub(super) engine: Option<PathBuf>,
    #[command(flatten)]
    pub(super) engine_options: EngineOptions,
    #[command(subcommand)]
    pub(super) command: Option<CliCommand>,
}

const VERSION: &str = concat!(
    env!("CARGO_PKG_VERSION"),
    "
Licence: GPL-3.0-or-later; the master book, CC-BY-SA-4.0 or GPL-3.0-only
Master games: lichess.org's broadcasts (https://creativecommons.org/licenses/by-sa/4.0/),
  Ian Rastall's PgnTours (MIT), and Stuart Cracraft's and Simon Waters's collection (public domain)
Club games: lichess.org (CC0), as counted in bchess (GPL-3.0-or-later)
Opening names: lichess.org's contributors (CC0)"
);

const EXAMPLES: &str = "Examples:
  tabiya --engine stockfish
  tabiya replay najdorf
  tabiya \"genfens 100 seed 1 book None\" quit

Exit status: 0 done, 1 no match or faults found, 2 usage, 65 unusable data, 66 missing input, 74 failed write";

#[derive(Subcommand)]
pub(super) enum CliCommand {
    List(list::List),
    Replay(replay::ReplayLine),
    Show(show::Show),
    Probe(probe::ProbePosition),
    Browse(browse::Browse),
    About(about::About),
    Gaps(gaps::Gaps),
    Review(review::ReviewGames),
    Drill(drill::DrillMoves),
    Classify(classify::Classify),
    Add(add::Add),
    Import(import::Import),
    Rename(own::Rename),
    Remove(own::Remove),
    Build(build::Build),
    Merge(merge::Merge),
    Grow(grow::Grow),
    Edit(edit::EditBook),
    Diff(diff::Diff),
    Check(check::Check),
    Export(export::Export),
    Annotate(annotate::Annotate),
    Suite(suite::Suite),
    Report(report::ReportMatch),
    Board(board::BoardFilters),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  tabiya completions bash > ~/.local/share/bash-completion/completions/tabiya")]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Example:\n  tabiya man | man -l -")]
    Man,
}
