//! `tabiya check`

use std::path::{Path, PathBuf};

use clap::Args;
use shakmaty::{Chess, Color};

use super::check_suite::SuiteCheck;
use super::console;
use super::context::Context;
use crate::book::{BookBytes, OpenBook};
use crate::chess::{san, side_name};
use crate::error::{Error, Result};
use crate::files::FileKind;
use crate::formats::{check_stdout, suite};
use crate::make::{Checked, check};
use crate::study::library;
use crate::text::counted;
use crate::view::{one_in, percent};

const MAX_FIRST_MOVES: usize = 8;

/// Check library files, and describe and check books and suites
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabiya check --strict openings\n  tabiya check games.bin\n  tabiya check openings.epd --engine stockfish"
)]
pub(super) struct Check {
    /// Library folders, row files, books, repertoires and EPD or PGN suites [default: the library]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check this file as a book, whatever it is called
    #[arg(long, value_name = "FILE")]
    book: Vec<PathBuf>,
    /// Check this file as a suite, whatever it holds
    #[arg(long, value_name = "FILE")]
    suite: Vec<PathBuf>,
    #[command(flatten)]
    evaluator: SuiteCheck,
    /// Also hold rows to the classic format: ASCII, 200 rows a file, no comments, no promotion
    #[arg(long)]
    strict: bool,
}

impl Check {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        check_stdout(&[&self.paths[..], &self.book, &self.suite].concat())?;
        let wants_library = self.paths.iter().any(|path| OpenBook::is_library(path))
            || (self.paths.is_empty() && self.book.is_empty() && self.suite.is_empty());
        let (mut suites, others): (Vec<PathBuf>, Vec<PathBuf>) =
            self.paths.into_iter().filter(|path| !OpenBook::is_library(path)).partition(|path| is_suite(path));
        suites.extend(self.suite);
        if suites.is_empty() && self.evaluator.engine.is_some() {
            return Err(Error::Usage(
                "--engine is for a suite; name one with --suite, or evaluate a book with `tabiya grow`".into(),
            ));
        }
        let (mut books, mut libraries): (Vec<PathBuf>, Vec<PathBuf>) =
            others.into_iter().partition(|path| is_book(path));
        books.extend(self.book);
        let mut outcomes = Vec::new();
        if wants_library {
            libraries.extend(context.folder.clone().or_else(|| library::home().ok().filter(|home| home.exists())));
            if context.folder.is_none() {
                outcomes.push(check_rows(None, self.strict));
            }
        }
        outcomes.extend(libraries.iter().map(|path| check_rows(Some(path), self.strict)));
        outcomes.extend(books.iter().map(|path| check_book(path, context)));
        outcomes.extend(suites.iter().map(|path| self.evaluator.check_suite(path, &context.library()?)));

        // Every path is checked; the first that could not be read at all sets the status.
        let faults: usize = outcomes.iter().flatten().sum();
        let mut errors = outcomes.into_iter().filter_map(Result::err);
        let first = errors.next();
        for error in errors {
            console::note(format!("tabiya: {error}"));
        }
        match first {
            Some(error) => Err(error),
            None if faults > 0 => {
                Err(Error::Unmet(format!("{} found; mend what is listed", counted(faults, "fault", "faults"))))
            }
            None => Ok(()),
        }
    }
}

/// PGN with variations, or with one game, is a repertoire.
fn is_suite(path: &Path) -> bool {
    FileKind::by_extension(path) == Some(FileKind::Epd) || (path.is_file() && suite::is_suite(path))
}

/// By its name, or by a start that no file of rows can have.
fn is_book(path: &Path) -> bool {
    let head =
        path.is_file().then(|| BookBytes::open(path)?.head(FileKind::HEAD)).and_then(Result::ok).unwrap_or_default();
    let may_be_rows =
        head.is_empty() || matches!(FileKind::of(&head), FileKind::Library | FileKind::Text | FileKind::Unknown);
    !path.is_dir() && (OpenBook::is_built_in(path) || FileKind::by_extension(path).is_some() || !may_be_rows)
}

fn check_rows(path: Option<&Path>, strict: bool) -> Result<usize> {
    let (rows, faults) = library::check(path, strict)?;
    let name = path.map_or("bundled library".into(), |path| path.display().to_string());
    report(&name, &counted(rows, "line", "lines"), faults.iter().map(ToString::to_string).collect())
}

fn check_book(path: &Path, context: &Context) -> Result<usize> {
    let checked = check(path, &context.library()?)?;
    console::print(describe(path, &checked))?;
    report(&path.display().to_string(), &counted(checked.entries, "entry", "entries"), checked.faults)
}

fn describe(path: &Path, checked: &Checked) -> Vec<String> {
    let description = &checked.description;
    let positions = counted(checked.positions, "position", "positions");
    let reached = match description.reached {
        count if checked.is_partial => format!("the figures below are of the first {count}"),
        // CTG stores a position and its twin with the colours reversed as one.
        count if count as u64 > checked.positions => format!("play can reach {count}, with twins by colour"),
        count => format!("{count} can be reached from the start"),
    };
    let mut lines = vec![format!("{}: {} with {positions}; {reached}", path.display(), checked.format)];
    for side in [Color::White, Color::Black] {
        let name = side_name(side);
        let depth = description.depths[side];
        lines.push(match depth.deepest {
            0 => format!("  {name}: no moves"),
            deepest => format!("  {name}: {:.1} moves deep on average, and up to move {deepest}", depth.usual),
        });
    }
    let first_moves: Vec<String> = description
        .first_moves
        .iter()
        .take(MAX_FIRST_MOVES)
        .map(|played| format!("{} {}", san(&Chess::default(), played.mv), percent(played.share)))
        .collect();
    if !first_moves.is_empty() {
        let more = if description.first_moves.len() > MAX_FIRST_MOVES { ", ..." } else { "" };
        lines.push(format!("  first moves: {}{more}", first_moves.join(", ")));
    }
    if !description.holes.is_empty() {
        lines.push("  the likeliest moves that lose:".into());
    }
    for hole in &description.holes {
        let remark = if hole.is_played { "" } else { ", and is not played" };
        lines.push(format!(
            "    {}  ({}) is {} where the best is {}{remark}",
            hole.line.movetext(),
            one_in(hole.chance),
            hole.score,
            hole.best
        ));
    }
    lines
}

fn report(name: &str, size: &str, faults: Vec<String>) -> Result<usize> {
    let count = faults.len();
    console::print(faults.into_iter().chain([format!("{name}: {size}, {}", counted(count, "fault", "faults"))]))
        .map(|()| count)
}
