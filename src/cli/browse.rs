//! `tabiya browse`

use std::io::{self, IsTerminal};

use clap::Args;

use super::context::{Books, Context};
use crate::error::{Error, Result};
use crate::study::Editor;
use crate::tui;

/// Study any book full screen, save your own lines, or edit a repertoire
#[derive(Args)]
#[command(after_help = "Examples:\n  tabiya browse caro-kann\n  tabiya browse --book repertoire.pgn")]
pub(super) struct Browse {
    /// The line to open first, as for `list`
    query: Vec<String>,
    #[command(flatten)]
    books: Books,
}

impl Browse {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
            return Err(Error::Usage(
                "`browse` needs a terminal; `tabiya replay QUERY` steps through a line over a pipe".into(),
            ));
        }
        // The other books, or else the library, are shown next to a repertoire.
        let (editor, books) = match self.books.book.split_first() {
            Some((first, others)) if Editor::can_open(first) => (Some(Editor::open(first)?), others),
            _ => (None, &self.books.book[..]),
        };
        let browser = tui::Browser::new(context.book(books)?, context.folder.clone(), editor, &self.query.join(" "))?;
        tui::browse(browser)
    }
}
