//! `tabiya add`

use clap::Args;

use super::{Context, console};
use crate::chess::{Label, Line, printable};
use crate::error::{Error, Result};
use crate::library::store;

/// Store a line of your own
#[derive(Args)]
#[command(after_help = "Example:\n  tabiya add \"My Anti-Sicilian\" --moves \"1. e4 c5 2. Na3\"")]
pub(super) struct Add {
    /// The line's name, perhaps after an ECO code; `-` for none
    name: String,
    /// SAN or coordinates, numbered or not
    #[arg(long)]
    moves: String,
}

impl Add {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        if printable(&self.name).trim().is_empty() {
            return Err(Error::Usage("the name is empty; give one, or `-` for an unnamed line".into()));
        }
        let line =
            Line::read(&self.moves).map_err(|cause| Error::Data(format!("--moves, {cause}; nothing was stored")))?;
        store(context.folder.as_deref(), &[(line, Label::read(&self.name))]).map(console::note)
    }
}
