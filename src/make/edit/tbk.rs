//! Copies a `.tbk` record by record, and marks the edit so that `grow` leaves it alone.

use super::{EditOptions, MoveChange};
use crate::book::{BookBytes, Edge, Edit, PackedMove, Record, Source, TbkReader, all_records};
use crate::chess::Key;
use crate::error::{Error, Result};
use crate::files::FileKind;
use crate::formats::open_tbk;
use crate::make::writer::BookWriter;
use crate::play::Ranking;
use crate::report::Report;

pub(super) fn edit(book: BookBytes, options: &EditOptions, report: &mut dyn Report) -> Result<()> {
    let reader = open_tbk(book)?;
    let key = Key::of(options.position);
    reader.back_up_unsaved()?;
    let mut record = reader.record(key, options.position)?;
    if options.releases {
        release(&mut record, &reader, report)?;
    }
    let mut edited = Some(changed(record, options)?);
    let mut writer = BookWriter::create(options.output, FileKind::Tbk)?;
    for found in all_records(&reader)? {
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
    let sets_weights = !options.shares.is_empty() || options.changes.iter().any(|change| change.weight.is_some());
    let mut notes = reader.notes().clone();
    if sets_weights && notes.is_fixed_by_merge {
        notes.is_fixed_by_merge = false;
        notes.was_fixed_by_merge = true;
    }
    drop(reader);
    writer.finish(&notes, || "that was its only move".into()).map(drop)
}

/// Lets games, rows and values decide again. Of an author's weights, the edited ones are all that is left.
fn release(record: &mut Record, book: &TbkReader, report: &mut dyn Report) -> Result<()> {
    if record.edges.iter().all(|edge| edge.edit.is_none()) {
        return Err(Error::Unmet("nothing was set or removed by hand in this position, so nothing was changed".into()));
    }
    if record.is_weighted_by_hand() {
        let may_be_merged = book.notes().is_fixed_by_merge || book.notes().was_fixed_by_merge;
        if (record.edges.iter().any(is_counted) || !may_be_merged) && goes_by_counts(book)? {
            for edge in &mut record.edges {
                edge.weight = None;
            }
        } else {
            report.warn("the edit replaced the book's own weights, so the edited ones stay; values adjust them again");
        }
    }
    record.edges.retain(|edge| edge.edit.is_none() || edge.is_human() || edge.value.is_some());
    for edge in &mut record.edges {
        edge.edit = None;
    }
    Ok(())
}

fn is_counted(edge: &Edge<PackedMove>) -> bool {
    edge.results.is_some() || edge.rows.is_some()
}

/// Whether the book has games or rows, and no weights of an author's.
fn goes_by_counts(book: &TbkReader) -> Result<bool> {
    let mut has_counts = false;
    for found in book.all() {
        let (_, record) = found?;
        let has_weights = record.edges.iter().any(|edge| edge.weight.is_some() && edge.edit.is_none());
        if has_weights && !book.notes().has_club_weights {
            return Ok(false);
        }
        has_counts |= record.edges.iter().any(is_counted);
    }
    Ok(has_counts)
}

fn changed(mut record: Record, options: &EditOptions) -> Result<Record> {
    for &mv in options.illegal {
        let had_edge = record.edges.extract_if(.., |edge| edge.mv == mv).count() > 0;
        if !record.forget_searches(|search| search.best == Some(mv)) && !had_edge {
            return Err(options.no_such_entry(mv));
        }
    }
    let listed = Ranking::default().rank(&record, |_| None);
    let playable = listed.iter().filter(|candidate| candidate.is_playable()).filter_map(|candidate| {
        Some(MoveChange { mv: candidate.edge.mv.legal_in(options.position)?, weight: Some(candidate.weight) })
    });
    let changes = options.changes_to(playable.collect(), u32::MAX.into())?;
    // A weight means something only relative to the others, so those are held at what they are.
    if changes.iter().any(|change| change.weight.is_some()) {
        for candidate in &listed {
            let edge = record.edge_mut(candidate.edge.mv);
            edge.weight = Some(if candidate.is_playable() { candidate.weight } else { 0 });
            edge.value = candidate.edge.value;
            edge.edit = Some(Edit::Weighted);
        }
    }
    for change in changes {
        let mv = PackedMove::of(change.mv);
        if change.weight.is_none() && listed.iter().all(|candidate| candidate.edge.mv != mv) {
            return Err(options.not_there(change.mv));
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
