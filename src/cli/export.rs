//! `tabiya export`

use std::path::{self, PathBuf};

use clap::Args;

use super::console::{self, Progress};
use super::context::{Books, Context, select, steering};
use crate::book::{Book, Library};
use crate::chess::{Label, Line};
use crate::error::{Error, Result};
use crate::files::{self, FileKind};
use crate::formats::{Destination, check_folder, pgn};
use crate::make::{Export as Job, Fact, copy_statistics};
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
        let kind = self.kind()?;
        if kind == FileKind::Library {
            check_folder(&self.output, &[&self.books.book, context.folder.as_slice()].concat())?;
            return self.write_folder(&context.book(&self.books.book)?);
        }
        let destination = Destination::claim(&self.output, kind, &context.inputs(&self.books.book))?;
        let book = context.book(&self.books.book)?;
        if kind.is_book() {
            let steering = steering(&book, self.opening.as_deref())?;
            let written = Job::new(&book, steering.as_ref()).write_book(&destination, &mut Progress::default())?;
            console::note_written(None, &written, &self.output);
            Ok(())
        } else if self.books.book.is_empty() {
            self.write_games(&book.library, &destination)
        } else {
            self.write_tree(&book, &destination)
        }
    }

    fn kind(&self) -> Result<FileKind> {
        if self.output.is_dir() || self.output.to_string_lossy().ends_with(path::is_separator) {
            return Ok(FileKind::Library);
        }
        match FileKind::by_extension(&self.output) {
            _ if files::is_standard(&self.output) => Ok(FileKind::Lines),
            Some(kind @ (FileKind::Tbk | FileKind::Polyglot | FileKind::Abk | FileKind::Lines)) => Ok(kind),
            _ => Err(Error::Usage(format!(
                "{} is of no known kind; end -o with .tbk, .abk, .bin, .pgn or /",
                self.output.display()
            ))),
        }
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

    fn write_games(&self, library: &Library, destination: &Destination) -> Result<()> {
        let rows = self.rows(library)?;
        let games: String = rows.iter().map(|(line, label)| pgn::write_line(line, Some(label))).collect();
        destination.replace(pgn::with_checksum(&games).as_bytes())?;
        console::note(format!("{} written to {}", counted(rows.len(), "game", "games"), self.output.display()));
        Ok(())
    }

    fn write_folder(&self, book: &Book) -> Result<()> {
        if self.books.book.is_empty() {
            console::note(store(Some(&self.output), &self.rows(&book.library)?)?);
            return copy_statistics(&book.library, &self.output, self.opening.is_some());
        }
        let steering = steering(book, self.opening.as_deref())?;
        let mut job = Job::new(book, steering.as_ref());
        console::note(store(Some(&self.output), &job.rows()?)?);
        self.note_left_out(&job, "a library row", &[]);
        Ok(())
    }

    fn write_tree(&self, book: &Book, destination: &Destination) -> Result<()> {
        let steering = steering(book, self.opening.as_deref())?;
        let mut job = Job::new(book, steering.as_ref());
        let names = self.books.book.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy());
        let text = job.tree()?.pgn(&names.collect::<Vec<_>>().join(", "));
        destination.replace(pgn::with_checksum(&text).as_bytes())?;
        console::note(format!("1 tree written to {}", self.output.display()));
        if text.len() > pgn::MAX_GAME {
            console::warn("the tree is too large for Tabiya to read back; export it in parts, with --opening");
        }
        self.note_left_out(&job, "a PGN tree", &[Fact::Weights, Fact::Marks, Fact::Comments]);
        Ok(())
    }

    fn note_left_out(&self, job: &Job, form: &str, held: &[Fact]) {
        console::note_left_out(form, &job.facts_beyond(held));
        if self.opening.is_none() {
            console::warn_unreached(job.unreached);
        }
    }
}
