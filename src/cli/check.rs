//! `tabiya check`

use std::path::{Path, PathBuf};

use clap::Args;

use super::{Context, console};
use crate::chess::counted;
use crate::error::{Error, Result};
use crate::format::file;
use crate::{book, library};

/// Check library files and Polyglot books
#[derive(Args)]
#[command(after_help = "Examples:\n  tabiya check --strict openings\n  tabiya check games.bin")]
pub(super) struct Check {
    /// Library folders, row files and .bin books [default: the library]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check this file as a Polyglot book, whatever it is called
    #[arg(long, value_name = "FILE")]
    book: Vec<PathBuf>,
    /// Also hold rows to the classic format: ASCII, 200 rows a file, no comments, no promotion
    #[arg(long)]
    strict: bool,
}

impl Check {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let is_book = |path: &PathBuf| {
            !path.is_dir() && ["bin", "ctg", "ctb", "cto", "abk", "pgn"].contains(&&*file::extension(path))
        };
        let (mut books, mut libraries): (Vec<PathBuf>, Vec<PathBuf>) = self.paths.into_iter().partition(is_book);
        books.extend(self.book);
        let mut outcomes = Vec::new();
        if books.is_empty() && libraries.is_empty() {
            libraries.extend(context.folder.clone().or_else(|| library::home().ok().filter(|home| home.exists())));
            outcomes.extend(context.folder.is_none().then(|| check_rows(None, self.strict)));
        }
        outcomes.extend(libraries.iter().map(|path| check_rows(Some(path), self.strict)));
        outcomes.extend(books.iter().map(|path| check_book(path)));

        // Every path is checked; the first that could not be read at all sets the status.
        let faults: usize = outcomes.iter().flatten().sum();
        let mut errors = outcomes.into_iter().filter_map(Result::err);
        let first = errors.next();
        errors.for_each(|error| console::note(format!("tabiya: {error}")));
        first
            .or((faults > 0)
                .then(|| Error::Unmet(format!("{} found; mend what is listed", counted(faults, "fault", "faults")))))
            .map_or(Ok(()), Err)
    }
}

fn check_rows(path: Option<&Path>, strict: bool) -> Result<usize> {
    let (rows, faults) = library::check(path, strict)?;
    let name = path.map_or("bundled library".into(), |path| path.display().to_string());
    report(&name, &counted(rows, "line", "lines"), faults.iter().map(ToString::to_string).collect())
}

fn check_book(path: &Path) -> Result<usize> {
    let (entries, faults) = book::check(path)?;
    report(&path.display().to_string(), &counted(entries, "entry", "entries"), faults)
}

fn report(name: &str, size: &str, faults: Vec<String>) -> Result<usize> {
    let count = faults.len();
    console::print(faults.into_iter().chain([format!("{name}: {size}, {}", counted(count, "fault", "faults"))]))
        .map(|()| count)
}
