//! `tabiya browse`

use std::io::{self, IsTerminal};

use clap::Args;

use super::context::Books;
use super::{Context, console};
use crate::error::{Error, Result};
use crate::tui;

/// Study the library or any book full screen, with the mouse, and save your own lines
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
        let browser = tui::Browser::new(context.book(&self.books)?, &self.query.join(" "))?;
        tui::run(browser, context.folder.as_deref()).map_err(console::failed)
    }
}
