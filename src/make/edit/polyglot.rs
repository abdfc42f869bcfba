//! Copies a Polyglot book entry by entry, with its header and learn fields.

use std::cmp::Reverse;

use super::{EditOptions, MoveChange};
use crate::book::{BookBytes, PackedMove, PolyglotEntry, PolyglotReader};
use crate::chess::Key;
use crate::error::{Error, Result};
use crate::formats::PolyglotWriter;

pub(super) fn edit(book: BookBytes, options: &EditOptions) -> Result<()> {
    let reader = PolyglotReader::open(book)?;
    let key = Key::of(options.position);
    let mut edited = Some(changed(reader.find_entries(key)?, key, options)?);
    let mut writer = PolyglotWriter::new(options.output.output()?);
    for entry in reader.checked() {
        let entry = entry?;
        for edited in edited.take_if(|_| entry.key >= key).into_iter().flatten() {
            writer.entry(edited)?;
        }
        if entry.key != key {
            writer.entry(entry)?;
        }
    }
    for edited in edited.into_iter().flatten() {
        writer.entry(edited)?;
    }
    drop(reader);
    writer.finish()
}

fn changed(mut entries: Vec<PolyglotEntry>, key: Key, options: &EditOptions) -> Result<Vec<PolyglotEntry>> {
    for &mv in options.illegal {
        if entries.extract_if(.., |entry| entry.mv == mv).count() == 0 {
            return Err(options.no_such_entry(mv));
        }
    }
    let playable = entries.iter().filter(|entry| entry.weight > 0).filter_map(|entry| {
        Some(MoveChange { mv: entry.mv.legal_in(options.position)?, weight: Some(entry.weight.into()) })
    });
    for change in options.changes_to(playable.collect(), u16::MAX.into())? {
        let is_it = |entry: &PolyglotEntry| entry.mv.legal_in(options.position) == Some(change.mv);
        let known = entries.iter().copied().find(is_it);
        entries.retain(|entry| !is_it(entry));
        match change.weight.map(u16::try_from) {
            None if known.is_none() => return Err(options.not_there(change.mv)),
            None => {}
            Some(Ok(weight)) => entries.push(PolyglotEntry {
                weight,
                ..known.unwrap_or(PolyglotEntry { key, mv: PackedMove::of(change.mv), weight, learn: 0 })
            }),
            Some(Err(_)) => {
                return Err(Error::Usage(format!("a Polyglot weight is at most {}; nothing was changed", u16::MAX)));
            }
        }
    }
    // Some programs take the first entry for the best.
    entries.sort_by_key(|entry| Reverse(entry.weight));
    Ok(entries)
}
