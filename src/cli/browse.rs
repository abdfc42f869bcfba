//! `tabiya browse`

use std::io::{self, IsTerminal};

use clap::Args;

use super::{Context, console};
use crate::error::{Error, Result};
use crate::tui;

/// Study the library full screen, with the mouse, and save your own lines
#[derive(Args)]
#[command(after_help = "Example:\n  tabiya browse caro-kann")]
pub(super) struct Browse {
    /// The line to open first, as for `list`
    query: Vec<String>,
}

impl Browse {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
            return Err(Error::Usage(
                "`browse` needs a terminal; `tabiya replay QUERY` steps through a line over a pipe".into(),
            ));
        }
        let browser = tui::Browser::new(context.library()?, &self.query.join(" "))?;
        tui::run(browser, context.folder.as_deref()).map_err(console::failed)
    }
}
