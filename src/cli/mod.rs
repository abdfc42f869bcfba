//! The command line: one file a command, and the exit statuses.

mod about;
mod add;
mod annotate;
mod board;
mod browse;
mod build;
mod check;
mod check_suite;
mod choosing;
mod classify;
mod console;
mod context;
mod conversion;
mod definition;
mod diff;
mod drill;
mod edit;
mod engine;
mod export;
mod fill;
mod gaps;
mod grow;
mod help;
mod import;
mod list;
mod manual;
mod merge;
mod own;
mod probe;
mod prompt;
mod repertoire;
mod replay;
mod report;
mod review;
mod show;
mod signals;
mod suite;
mod suite_file;
mod truncated;
mod variant;

use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::context::Context;
use self::definition::{Cli, CliCommand};
use crate::error::{Error, Result};
use crate::uci::{self, logging};

/// Runs `tabiya`.
pub fn tabiya() -> ExitCode {
    logging::start();
    // No Windows shell expands `*.pgn`.
    let (cli, script) = match parse(wild::args_os().collect()) {
        Ok(parsed) => parsed,
        Err(usage) => help::explain(std::env::args_os()).unwrap_or(usage).exit(),
    };
    match run(cli, script) {
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        outcome => finish(outcome),
    }
}

/// Runs `chess-init`.
pub fn chess_init() -> ExitCode {
    /// Prints the starting position as a text board
    #[derive(Parser)]
    #[command(
        name = "chess-init",
        version,
        after_help = "Example:\n  chess-init | tabiya board move e2e4 | tabiya probe --board -"
    )]
    struct ChessInit;

    ChessInit::parse();
    finish(board::init())
}

/// UCI commands may come as arguments, starting with `genfens`.
fn parse(arguments: Vec<OsString>) -> Result<(Cli, Vec<String>), clap::Error> {
    if let Some(start) = arguments
        .iter()
        .skip(1)
        .position(|argument| argument.to_string_lossy().split(' ').next() == Some("genfens"))
        .map(|at| at + 1)
        && let Ok(cli @ Cli { command: None, .. }) = Cli::try_parse_from(&arguments[..start])
    {
        let words = arguments[start..].iter().map(|argument| argument.to_string_lossy().into_owned());
        let script = if arguments[start] == "genfens" {
            vec![words.collect::<Vec<_>>().join(" "), "quit".into()]
        } else {
            words.collect()
        };
        return Ok((cli, script));
    }
    Cli::try_parse_from(arguments).map(|cli| (cli, Vec::new()))
}

fn run(cli: Cli, script: Vec<String>) -> Result<()> {
    let Some(command) = cli.command else {
        signals::handle();
        uci::run(
            uci::Launch {
                library: cli.library,
                books: cli.book,
                engine: cli.engine,
                engine_options: cli.engine_options.engine_option,
            },
            script,
        );
        return Ok(());
    };
    if cli.engine.is_some() {
        return Err(help::misplaced("engine"));
    }
    if !cli.book.is_empty() {
        return Err(help::misplaced("book"));
    }
    if matches!(command, CliCommand::Browse(_) | CliCommand::Drill(_)) {
        signals::handle_all();
    } else {
        signals::handle();
    }
    let context = Context { folder: cli.library };
    match command {
        CliCommand::List(command) => command.run(&context),
        CliCommand::Replay(command) => command.run(&context),
        CliCommand::Show(command) => command.run(&context),
        CliCommand::Probe(command) => command.run(&context),
        CliCommand::Check(command) => command.run(&context),
        CliCommand::Browse(command) => command.run(&context),
        CliCommand::About(command) => command.run(&context),
        CliCommand::Gaps(command) => command.run(&context),
        CliCommand::Review(command) => command.run(&context),
        CliCommand::Drill(command) => command.run(&context),
        CliCommand::Rename(command) => command.run(&context),
        CliCommand::Remove(command) => command.run(&context),
        CliCommand::Add(command) => command.run(&context),
        CliCommand::Import(command) => command.run(&context),
        CliCommand::Build(command) => command.run(),
        CliCommand::Merge(command) => command.run(&context),
        CliCommand::Grow(command) => command.run(&context),
        CliCommand::Edit(command) => command.run(),
        CliCommand::Diff(command) => command.run(&context),
        CliCommand::Export(command) => command.run(&context),
        CliCommand::Classify(command) => command.run(&context),
        CliCommand::Annotate(command) => command.run(&context),
        CliCommand::Suite(command) => command.run(&context),
        CliCommand::Report(command) => command.run(&context),
        CliCommand::Board(command) => command.run(&context),
        CliCommand::Completions { shell } => manual::completions(Cli::command(), shell),
        CliCommand::Man => manual::man(Cli::command()),
    }
}

fn is_closed_pipe(error: &Error) -> bool {
    matches!(error, Error::Write { source, .. } if source.kind() == ErrorKind::BrokenPipe)
}

fn finish(outcome: Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    if !is_closed_pipe(&error) {
        console::note(format!("tabiya: {error}"));
    }
    // The larger ones are from sysexits.h.
    ExitCode::from(match error {
        Error::Unmet(_) => 1,
        Error::Usage(_) => 2,
        Error::Data(_) => 65,
        Error::Read { .. } | Error::Start { .. } => 66,
        Error::Write { .. } => 74,
    })
}
