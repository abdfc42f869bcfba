//! Our own book format. `docs/tbk.md` describes it byte by byte.
//!
//! Records lie in key order in small blocks, behind an index that is searched in place. Each
//! block has a checksum, so damage is found by whichever look-up meets it.

mod layout;
mod read;
pub(crate) mod record;

pub(crate) use layout::{
    BookNotes, HEADER, INDEX_ENTRY, IndexEntry, MAGIC, MAX_BLOCK, MAX_NOTES, TbkHeader, Totals, checksum,
};
pub(crate) use read::{TbkReader, refuse_later_version};
pub(crate) use record::{Decoder, Encoder};

#[cfg(fuzzing)]
pub(crate) fn read_record(bytes: &[u8]) -> Option<super::packed::Record> {
    Decoder::new(bytes, &["".into()]).record()
}
