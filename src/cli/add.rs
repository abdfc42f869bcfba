//! `tabiya add`

use clap::Args;

use super::context::Context;
use super::{console, own};
use crate::chess::{Label, Line};
use crate::error::{Error, Result};
use crate::study::{OwnLines, store};

/// Store a line of your own
#[derive(Args)]
#[command(after_help = "Example:\n  tabiya add \"My Anti-Sicilian\" --moves \"1. e4 c5 2. Na3\"")]
pub(super) struct Add {
    /// The line's name, perhaps after an ECO code; `-` for none
    name: String,
    /// SAN or coordinates, numbered or not
    #[arg(long)]
    moves: String,
    /// Remove your line of the same name
    #[arg(long)]
    replace: bool,
    /// With --replace: even if several have that name
    #[arg(long, requires = "replace")]
    all: bool,
}

impl Add {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        own::refuse_empty(&self.name)?;
        let line =
            Line::read(&self.moves).map_err(|cause| Error::Data(format!("--moves, {cause}; nothing was stored")))?;
        let label = Label::read(&self.name);
        let folder = context.folder.as_deref();
        let has_lines = self.replace && folder.is_none_or(|folder| folder.exists());
        let known = has_lines.then(|| OwnLines::load(folder)).transpose()?;
        let mut old = known.as_ref().map(|known| known.named(&label)).unwrap_or_default();
        old.retain(|old| old.line.moves() != line.moves());
        own::refuse_several(&old, self.all)?;
        // The new line comes first, so that a failure loses neither.
        console::note(store(folder, &[(line, label)])?);
        if old.is_empty() { Ok(()) } else { own::remove(context, &old) }
    }
}
