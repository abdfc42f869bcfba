//! `tabiya export`

use std::path::PathBuf;

use clap::Args;

use super::console;
use super::context::{Books, Context, select, steering};
use super::conversion::{Conversion, kind_of};
use crate::book::Library;
use crate::chess::{Label, Line};
use crate::error::{Error, Result};
use crate::files::{self, FileKind};
use crate::formats::{Destination, pgn};
use crate::make::merge::{MergeInput, MergeOptions};
use crate::make::{copy_statistics, opening_of};
use crate::names::Catalog;
use crate::study::store;
use crate::text::counted;

/// Write the library or a book as a .tbk, Polyglot or ABK book, as PGN or as a library folder
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabiya export -o tabiya.bin\n  tabiya export --opening french -o french/\n  tabiya export --book games.tbk -o tree.pgn"
)]
pub(super) struct Export {
    #[command(flatten)]
    books: Books,
    /// Export only this opening, as for `list`
    #[arg(long, value_name = "QUERY")]
    opening: Option<String>,
    /// OUT.tbk, OUT.bin, OUT.abk, OUT.pgn or DIR/; `-` prints PGN
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

impl Export {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let Some(kind) = kind_of(&self.output).or(files::is_standard(&self.output).then_some(FileKind::Lines)) else {
            let output = self.output.display();
            return Err(Error::Usage(format!("{output} is of no known kind; end -o with .tbk, .abk, .bin, .pgn or /")));
        };
        let conversion = Conversion::claim(&self.output, kind, &self.books.book, context)?;
        let book = context.book(&self.books.book)?;
        if !kind.is_book() && self.books.book.is_empty() {
            return self.write_rows(&book.library, conversion.destination.as_ref());
        }
        let books = match steering(&book, self.opening.as_deref())? {
            Some(steering) => vec![opening_of(&book, &steering)?],
            None => book.books.clone(),
        };
        let inputs = books.into_iter().map(|book| MergeInput { book, is_old: false }).collect();
        conversion.run(inputs, MergeOptions::FIRST, &book.library)
    }

    /// The library's named lines, as they are.
    fn rows(&self, library: &Library) -> Result<Vec<(Line, Label)>> {
        let variations: Vec<_> = match &self.opening {
            Some(query) => select(library, query)?.variations(library).collect(),
            None => library.variations().iter().collect(),
        };
        // A faulty row has been reported, and its name does not belong to its legal beginning.
        let sound = variations.into_iter().filter(|row| row.fault.is_none());
        let rows: Vec<(Line, Label)> = sound.map(|row| (Line::clone(&row.line), row.label.clone())).collect();
        if rows.is_empty() {
            return Err(Error::Data("there are no lines to export; check --library".into()));
        }
        Ok(rows)
    }

    /// As games in a PGN file, or else in a folder with their statistics.
    fn write_rows(&self, library: &Library, file: Option<&Destination>) -> Result<()> {
        let rows = self.rows(library)?;
        let Some(file) = file else {
            console::note(store(Some(&self.output), &rows)?);
            return copy_statistics(library, &self.output, self.opening.is_some());
        };
        let games: String = rows.iter().map(|(line, label)| pgn::write_line(line, Some(label))).collect();
        file.replace(pgn::with_checksum(&games).as_bytes())?;
        console::note(format!("{} written to {}", counted(rows.len(), "game", "games"), self.output.display()));
        Ok(())
    }
}
