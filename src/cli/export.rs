//! `tabiya export`

use std::path::{self, PathBuf};

use clap::Args;

use super::context::{Books, select, steering};
use super::{Context, console};
use crate::chess::{Label, Line, counted};
use crate::error::{Error, Result};
use crate::format::kind::Kind;
use crate::format::{file, guard, output, pgn};
use crate::jobs::annotate::copy_statistics;
use crate::jobs::export::Export as Job;
use crate::jobs::writer::{Fact, Written};
use crate::library::{Library, store};
use crate::play::Book;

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
        if kind == Kind::Library {
            guard::check_folder(&self.output, &[&self.books.book, context.folder.as_slice()].concat())?;
        } else {
            guard::check(&self.output, kind, &context.inputs(&self.books.book))?;
        }
        let book = context.book(&self.books.book)?;
        if self.books.book.is_empty() && !kind.is_book() {
            self.write_rows(&book.library, kind)
        } else {
            self.write_positions(&book, kind)
        }
    }

    fn kind(&self) -> Result<Kind> {
        if self.output.is_dir() || self.output.to_string_lossy().ends_with(path::is_separator) {
            return Ok(Kind::Library);
        }
        match Kind::by_extension(&self.output) {
            _ if file::is_standard(&self.output) => Ok(Kind::Lines),
            Some(kind @ (Kind::Tbk | Kind::Polyglot | Kind::Abk | Kind::Lines)) => Ok(kind),
            _ => Err(Error::Usage(format!(
                "{} is of no known kind; end -o with .tbk, .abk, .bin, .pgn or /",
                self.output.display()
            ))),
        }
    }

    /// The library's named lines, as they are.
    fn write_rows(&self, library: &Library, kind: Kind) -> Result<()> {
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
        if kind == Kind::Library {
            console::note(store(Some(&self.output), &rows)?);
            return copy_statistics(library, &self.output, self.opening.is_some());
        }
        let games: String = rows.iter().map(|(line, label)| pgn::write_line(line, Some(label))).collect();
        output::replace(&self.output, games.as_bytes())?;
        console::note(format!("{} written to {}", counted(rows.len(), "game", "games"), self.output.display()));
        Ok(())
    }

    /// Every position that play can reach.
    fn write_positions(&self, book: &Book, kind: Kind) -> Result<()> {
        let steering = steering(&book.library, self.opening.as_deref())?;
        let mut job = Job::new(book, steering.as_ref());
        if kind.is_book() {
            // The job's own walk has said what no line reaches.
            let written = Written { unreached: 0, ..job.write_book(&self.output)? };
            console::note_written(None, &written, &self.output);
        } else if kind == Kind::Library {
            console::note(store(Some(&self.output), &job.rows()?)?);
            console::note_left_out("a library row", &job.facts_beyond(&[]));
        } else {
            let names = self.books.book.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy());
            let event = names.collect::<Vec<_>>().join(", ");
            let text = job.tree()?.pgn(&event);
            output::replace(&self.output, text.as_bytes())?;
            console::note(format!("1 tree written to {}", self.output.display()));
            if text.len() > pgn::MAX_GAME {
                console::warn("the tree is too large for Tabiya to read back; export it in parts, with --opening");
            }
            console::note_left_out("a PGN tree", &job.facts_beyond(&[Fact::Weights, Fact::Marks, Fact::Comments]));
        }
        if self.opening.is_none() {
            console::warn_unreached(job.unreached);
        }
        Ok(())
    }
}
