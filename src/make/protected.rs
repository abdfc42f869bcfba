//! Refuses to overwrite a book if its searches or manual edits would be lost.

use std::iter::Peekable;
use std::path::Path;

use crate::book::{BookBytes, Edge, Edit, PackedMove, Record, TbkReader};
use crate::chess::Key;
use crate::error::{Error, Result};
use crate::formats::{Destination, journal, open_tbk};

/// The searches and hand edits in the `.tbk` that is about to be replaced.
pub(super) struct ProtectedData<'a> {
    path: &'a Path,
    records: Peekable<Box<dyn Iterator<Item = (Key, Record)>>>,
    is_fixed_by_merge: bool,
}

impl<'a> ProtectedData<'a> {
    /// `None` where there is no book, or none that can be read.
    pub(super) fn at(destination: &'a Destination) -> Result<Option<ProtectedData<'a>>> {
        let path = destination.path();
        if !path.is_file() {
            return Ok(None);
        }
        // A journal that we cannot read may hold searches too.
        journal::book::unsaved(path)?;
        if destination.is_in_place() {
            return Ok(None);
        }
        // A damaged book's other blocks may still hold searches.
        let book = open_tbk(BookBytes::open(path)?).or_else(|_| TbkReader::open_unchecked(BookBytes::open(path)?));
        let Ok(book) = book else { return Ok(None) };
        let is_fixed_by_merge = book.notes().is_fixed_by_merge;
        let records: Box<dyn Iterator<Item = (Key, Record)>> = Box::new(book.whole().flatten());
        Ok(Some(ProtectedData { path, records: records.peekable(), is_fixed_by_merge }))
    }

    /// Takes the new book's positions in the order of their keys.
    pub(super) fn check(&mut self, key: Key, new: &Record) -> Result<()> {
        while let Some((old_key, old)) = self.records.next_if(|(old_key, _)| *old_key <= key) {
            let nothing = Record::default();
            self.compare(&old, if old_key == key { new } else { &nothing })?;
        }
        Ok(())
    }

    /// The new book has no more positions.
    pub(super) fn finish(mut self) -> Result<()> {
        self.check(Key(u64::MAX), &Record::default())
    }

    fn compare(&self, old: &Record, new: &Record) -> Result<()> {
        let lost = if !old.searches().all(|search| new.holds(search)) {
            "has been grown, and its evaluations"
        } else if old.edges.iter().any(|edge| self.is_by_hand(edge) && !keeps_edit(new, edge)) {
            "has been edited by hand, and those edits"
        } else {
            return Ok(());
        };
        Err(Error::Usage(format!(
            "{0} {lost} would be lost; give -o another name, or delete the file first. \
             `tabiya merge {0} OTHER --mode sum -o {0}` adds to it",
            self.path.display()
        )))
    }

    fn is_by_hand(&self, edge: &Edge<PackedMove>) -> bool {
        edge.edit == Some(Edit::Removed) || (edge.edit.is_some() && !self.is_fixed_by_merge)
    }
}

fn keeps_edit(new: &Record, old: &Edge<PackedMove>) -> bool {
    new.edge(old.mv)
        .is_some_and(|edge| edge.edit == old.edit && (edge.weight == old.weight || old.edit == Some(Edit::Removed)))
}
