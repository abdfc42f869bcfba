//! Our own book format. `docs/tbk.md` describes it byte by byte.
//!
//! Records lie in key order in small blocks, behind an index that is searched where it lies. Each
//! block has a checksum, so damage is found by whichever look-up meets it.

mod layout;
mod read;
mod record;
#[cfg(test)]
pub(crate) mod tests;
mod write;

pub(crate) use layout::{BookNotes, MAGIC};
pub(crate) use read::{TbkReader, refuse_later_version};
pub(crate) use write::TbkWriter;

#[cfg(fuzzing)]
pub(crate) fn read_record(bytes: &[u8]) -> Option<super::packed::Record> {
    record::Decoder { bytes, engines: &["".into()] }.record()
}
