//! Copies a `.tbk` record by record, and marks the edit so that `grow` leaves it alone.

use super::Request;
use crate::book::open_tbk;
use crate::chess::{Edit, Key};
use crate::error::Result;
use crate::format::kind::Kind;
use crate::format::packed::{Packed, Record};
use crate::format::stored::Stored;
use crate::format::tbk::Notes;
use crate::jobs::writer::BookWriter;
use crate::play::Policy;

pub(super) fn edit(book: Stored, request: &Request) -> Result<()> {
    let reader = open_tbk(book)?;
    let key = Key::of(request.position);
    let mut edited = Some(changed(reader.find(key)?, request)?);
    let mut writer = BookWriter::create(request.output, Kind::Tbk)?;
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
    let sets_weights = request.changes.iter().any(|change| change.weight.is_some());
    let notes =
        Notes { is_fixed_by_merge: reader.notes().is_fixed_by_merge && !sets_weights, ..reader.notes().clone() };
    writer.finish(&notes, || "that was its only move".into()).map(drop)
}

fn changed(mut record: Record, request: &Request) -> Result<Record> {
    for &mv in request.illegal {
        let had_edge = record.edges.extract_if(.., |edge| edge.mv == mv).count() > 0;
        if !record.forget_searches(|search| search.best == Some(mv)) && !had_edge {
            return Err(request.no_such_entry(mv));
        }
    }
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
