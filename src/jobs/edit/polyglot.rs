//! Copies a Polyglot book entry by entry, with its header and learn fields.

use std::cmp::Reverse;

use super::Request;
use crate::chess::Key;
use crate::error::{Error, Result};
use crate::format::packed::Packed;
use crate::format::polyglot::{Entry, Reader, Writer};
use crate::format::stored::Stored;

pub(super) fn edit(book: Stored, request: &Request) -> Result<()> {
    let reader = Reader::open(book)?;
    let key = Key::of(request.position);
    let mut edited = Some(changed(reader.find_entries(key)?, key, request)?);
    let mut writer = Writer::new(request.output.output()?);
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
    writer.finish()
}

fn changed(mut entries: Vec<Entry>, key: Key, request: &Request) -> Result<Vec<Entry>> {
    for &mv in request.illegal {
        if entries.extract_if(.., |entry| entry.mv == mv).count() == 0 {
            return Err(request.no_such_entry(mv));
        }
    }
    for change in request.changes {
        let is_it = |entry: &Entry| entry.mv.legal_in(request.position) == Some(change.mv);
        let known = entries.iter().copied().find(is_it);
        entries.retain(|entry| !is_it(entry));
        match change.weight.map(u16::try_from) {
            None if known.is_none() => return Err(request.not_there(change.mv)),
            None => {}
            Some(Ok(weight)) => entries
                .push(Entry { weight, ..known.unwrap_or(Entry { key, mv: Packed::of(change.mv), weight, learn: 0 }) }),
            Some(Err(_)) => {
                return Err(Error::Usage(format!("a Polyglot weight is at most {}; nothing was changed", u16::MAX)));
            }
        }
    }
    // Some programs take the first entry for the best.
    entries.sort_by_key(|entry| Reverse(entry.weight));
    Ok(entries)
}
