//! `tabiya export`

use std::path::{self, PathBuf};

use clap::Args;

use super::context::{Books, select, steering};
use super::{Context, console};
use crate::book::Book;
use crate::chess::{Label, Line, counted};
use crate::error::{Error, Result};
use crate::format::{file, pgn};
use crate::jobs::annotate::copy_statistics;
use crate::jobs::export::Survey;
use crate::library::store;

/// Write the library or a book as a Polyglot book, as PGN or as a library folder
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabiya export -o tabiya.bin\n  tabiya export --opening french -o french/\n  tabiya export --book games.bin -o games.pgn"
)]
pub(super) struct Export {
    #[command(flatten)]
    books: Books,
    /// Export only this opening, as for `list`
    #[arg(long, value_name = "QUERY")]
    opening: Option<String>,
    /// OUT.bin, OUT.pgn or DIR/; `-` prints PGN
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

impl Export {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let (output, from_files) = (&self.output, !self.books.book.is_empty());
        let is_folder = output.is_dir() || output.to_string_lossy().ends_with(path::is_separator);
        let extension = if file::is_standard(output) { "pgn".into() } else { file::extension(output) };
        if !is_folder && !["bin", "pgn"].contains(&&*extension) {
            return Err(Error::Usage(format!("{} is of no known kind; end -o with .bin, .pgn or /", output.display())));
        }
        if self.books.book.iter().any(|input| file::is_same(input, output)) {
            return Err(Error::Usage(format!("{} is also an input; give -o another name", output.display())));
        }
        let book = context.book(&self.books)?;
        if is_folder {
            let rows = if from_files { self.survey(&book)?.rows(&book) } else { self.rows(&book)? };
            console::note(store(Some(output), &rows)?);
            return if from_files { Ok(()) } else { copy_statistics(&book.library, output, self.opening.is_some()) };
        }
        let written = if extension == "bin" {
            counted(self.survey(&book)?.write_book(output)?, "entry", "entries")
        } else if from_files {
            let event = self
                .books
                .book
                .iter()
                .map(|path| path.file_name().unwrap_or_default().to_string_lossy())
                .collect::<Vec<_>>()
                .join(", ");
            file::replace(output, pgn::write_tree(&event, &self.survey(&book)?.tree).as_bytes())?;
            "1 tree".into()
        } else {
            let games: Vec<String> =
                self.rows(&book)?.iter().map(|(line, label)| pgn::write_line(line, Some(label))).collect();
            file::replace(output, games.concat().as_bytes())?;
            counted(games.len(), "game", "games")
        };
        console::note(format!("{written} written to {}", output.display()));
        Ok(())
    }

    fn survey(&self, book: &Book) -> Result<Survey> {
        let survey = Survey::of(book, steering(book, self.opening.as_deref())?.as_ref())?;
        if survey.unreached > 0 && self.opening.is_none() {
            console::warn(format!(
                "{} left out: no line from the start reaches them",
                counted(survey.unreached, "position is", "positions are")
            ));
        }
        Ok(survey)
    }

    /// A faulty row has been reported, and its name does not belong to its legal beginning.
    fn rows(&self, book: &Book) -> Result<Vec<(Line, Label)>> {
        let library = &book.library;
        let variations: Vec<_> = match &self.opening {
            Some(query) => select(library, query)?.variations(library).collect(),
            None => library.variations().iter().collect(),
        };
        let rows: Vec<_> = variations
            .into_iter()
            .filter(|row| row.fault.is_none())
            .map(|row| (row.line.clone(), row.label.clone()))
            .collect();
        if rows.is_empty() {
            Err(Error::Data("there are no lines to export; check --library".into()))
        } else {
            Ok(rows)
        }
    }
}
