//! A book with the searches that a stopped job left in its journal, as every reader sees it.

use std::path::Path;

use super::{Draft, back_up};
use crate::error::Result;
use crate::format::output::Output;
use crate::format::stored::BookBytes;
use crate::format::{journal, tbk};
use crate::library::{self, Fault, Library};

/// The files stay as they are. The next job that writes the book saves the searches in it.
pub(crate) fn open_tbk(stored: BookBytes) -> Result<tbk::TbkReader> {
    let saved = tbk::TbkReader::open(stored)?;
    let unsaved = journal::unsaved(saved.path()).inspect_err(|error| log::warn!("{error}")).unwrap_or_default();
    if unsaved.entries.is_empty() {
        return Ok(saved);
    }
    let mut draft = Draft::copy(&saved)?;
    draft.notes.nodes = unsaved.nodes.or(draft.notes.nodes);
    draft.take_over(unsaved.entries)?;
    let graph = draft.walk(Vec::new())?;
    back_up(&mut draft, &graph);
    tbk::TbkReader::open(draft.write(Output::scratch(saved.path())?)?.into_stored()?)
}

/// As [`library::load`], with the journal of the folder's statistics.
pub(crate) fn load_library(folder: Option<&Path>) -> Result<(Library, Vec<Fault>)> {
    library::load_with(folder, open_tbk)
}
