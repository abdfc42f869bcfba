//! Copies a `.tbk` record by record, and marks the edit so that `grow` leaves it alone.

use super::Request;
use crate::chess::{Edit, Key};
use crate::error::Result;
use crate::format::journal::Journal;
use crate::format::packed::{Packed, Record};
use crate::format::stored::Stored;
use crate::format::tbk::{Reader, Writer};
use crate::play::Policy;

pub(super) fn edit(book: Stored, request: &Request) -> Result<()> {
    let _lock = Journal::lock(request.output)?;
    let reader = Reader::open(book)?;
    let key = Key::of(request.position);
    let mut edited = Some(changed(reader.find(key)?, request)?);
    let mut writer = Writer::create(request.output)?;
    for found in reader.all() {
        let (other, mut record) = found?;
        if let Some(mut edited) = edited.take_if(|_| other >= key) {
            writer.position(key, &mut edited)?;
        }
        if other != key {
            writer.position(other, &mut record)?;
        }
    }
    if let Some(mut edited) = edited {
        writer.position(key, &mut edited)?;
    }
    writer.finish(reader.notes())
}

fn changed(mut record: Record, request: &Request) -> Result<Record> {
    let listed = Policy::default().rank(&record, |_| None);
    // A weight means something only beside the others, so those are held at what they are.
    if request.changes.iter().any(|change| change.weight.is_some()) {
        for candidate in &listed {
            let edge = record.edge_mut(candidate.edge.mv);
            edge.weight = Some(if candidate.is_playable() { candidate.weight } else { 0 });
            edge.value = candidate.edge.value;
            edge.edit = Some(Edit::Weighted);
        }
    }
    for change in request.changes {
        let mv = Packed::of(change.mv);
        if change.weight.is_none() && listed.iter().all(|candidate| candidate.edge.mv != mv) {
            return Err(request.not_there(change.mv));
        }
        let edge = record.edge_mut(mv);
        edge.edit = Some(if change.weight.is_some() { Edit::Weighted } else { Edit::Removed });
        edge.weight = change.weight.or(edge.weight);
        // The new weight is the author's last word.
        if change.weight.is_some_and(|weight| weight > 0) && edge.annotation.is_bad() {
            edge.annotation.mark = None;
        }
    }
    Ok(record)
}
