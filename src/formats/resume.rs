//! A book with the searches that a stopped job left in its journal, as every reader sees it.

use super::journal::{self, JournalEntry, Unsaved};
use super::write_tbk;
use crate::book::bridges::{Continuations, walk_with_bridges};
use crate::book::{BookBytes, Draft, Source, TbkReader, back_up, roots};
use crate::chess::KeyMap;
use crate::error::Result;
use crate::files::Output;

/// The files stay as they are. The next job that writes the book saves the searches in it.
pub(crate) fn open_tbk(stored: BookBytes) -> Result<TbkReader> {
    let saved = TbkReader::open(stored)?;
    let unsaved = journal::unsaved(saved.path()).inspect_err(|error| log::warn!("{error}")).unwrap_or_default();
    if unsaved.entries.is_empty() {
        return Ok(saved);
    }
    let mut draft = Draft::copy(&saved)?;
    draft.notes.nodes = unsaved.nodes.or(draft.notes.nodes);
    apply_journal(&mut draft, unsaved)?;
    let graph = draft.walk()?;
    back_up(&mut draft, &graph);
    TbkReader::open(write_tbk(&mut draft, Output::scratch(saved.path())?)?.into_stored()?)
}

/// Adds a journal's searches to its book, and counts them. One whose move is illegal is damaged and left out.
pub(crate) fn apply_journal(draft: &mut Draft, unsaved: Unsaved) -> Result<usize> {
    if unsaved.entries.is_empty() {
        return Ok(0);
    }
    let mut by_key = KeyMap::<Vec<JournalEntry>>::default();
    for entry in unsaved.entries {
        by_key.entry(entry.key).or_default().push(entry);
    }
    let wanted = draft.keys()?.into_iter().chain(by_key.keys().copied()).collect();
    let mut taken = 0;
    walk_with_bridges(roots(draft)?, wanted, |_, here| {
        for entry in by_key.remove(&here.key).unwrap_or_default() {
            if entry.search.best.is_none_or(|mv| mv.legal_in(&here.position).is_some()) {
                entry.add_to(draft);
                taken += 1;
            }
        }
        // The job may have gone on along the engine's moves.
        let node = draft.node(here.key, &here.position)?;
        let moves = node.edges.iter().map(|edge| edge.mv).chain(node.searches().filter_map(|search| search.best));
        Ok(Continuations::open(moves.collect()))
    })?;
    // Another book's moves may have led the job to positions that this one does not reach.
    for entry in by_key.into_values().flatten().filter(|_| !unsaved.lacks_checksums) {
        entry.add_to(draft);
        taken += 1;
    }
    Ok(taken)
}
