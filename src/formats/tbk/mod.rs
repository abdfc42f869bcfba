//! Writes a book as a stream, so that its size does not matter.

#[cfg(test)]
pub(crate) mod tests;

use crate::book::tbk::{
    BookNotes, Encoder, HEADER, INDEX_ENTRY, IndexEntry, MAX_BLOCK, MAX_NOTES, TbkHeader, Totals, checksum,
};
use crate::book::{Edge, Engine, MemoryBook, PackedMove, Record};
use crate::chess::Key;
use crate::error::{Error, Result};
use crate::files::Output;

/// A block ends with the record that takes it past this. A look-up reads and checks one block.
const BLOCK: usize = 768;

pub(crate) struct TbkWriter {
    output: Output,
    /// Gathered apart, and appended at the end.
    index: Output,
    blocks: u64,
    block: Vec<u8>,
    block_key: Key,
    block_offset: u64,
    body: Vec<u8>,
    engines: Vec<Engine>,
    totals: Totals,
}

impl TbkWriter {
    pub(crate) fn new(mut output: Output) -> Result<TbkWriter> {
        output.write(&[0; HEADER])?;
        Ok(TbkWriter {
            index: output.sibling()?,
            output,
            blocks: 0,
            block: Vec::new(),
            block_key: Key(0),
            block_offset: HEADER as u64,
            body: Vec::new(),
            engines: Vec::new(),
            totals: Totals::default(),
        })
    }

    /// Positions must come in the order of their keys. The record's moves are put in order, and lose their learn fields.
    pub(crate) fn position(&mut self, key: Key, record: &mut Record) -> Result<()> {
        if record.is_empty() {
            return Ok(());
        }
        if self.block.len() >= BLOCK {
            self.end_block(Key(key.0 - 1))?;
            self.block_key = key;
        }
        record.edges.sort_unstable_by_key(|edge| edge.mv);
        for edge in &mut record.edges {
            edge.learn = 0;
        }
        self.body.clear();
        Encoder::new(&mut self.body, &mut self.engines).record(record);
        self.block.extend(key.0.to_le_bytes());
        Encoder::new(&mut self.block, &mut self.engines).number(self.body.len() as u64);
        self.block.extend(&self.body);
        if self.block.len() as u64 > MAX_BLOCK {
            let cause = format!("a position's comments are over the limit of {} MiB; shorten them", MAX_BLOCK >> 20);
            return Err(Error::data(self.output.path(), cause));
        }
        self.totals.positions += 1;
        self.totals.moves += record.edges.len() as u64;
        for edge in &record.edges {
            self.totals.fingerprint = self.totals.fingerprint.wrapping_add(fingerprint(key, edge));
        }
        Ok(())
    }

    pub(crate) fn totals(&self) -> Totals {
        self.totals
    }

    /// The whole book, which is yet to be put in place.
    pub(crate) fn finish(mut self, notes: &BookNotes) -> Result<Output> {
        self.end_block(Key(u64::MAX))?;
        let notes = notes.write(&self.engines);
        if notes.len() as u64 > MAX_NOTES {
            let cause = format!("its notes are over the limit of {MAX_NOTES} bytes; join the input files");
            return Err(Error::data(self.output.path(), cause));
        }
        let notes_offset = self.block_offset + self.blocks * INDEX_ENTRY as u64;
        let header = TbkHeader {
            totals: self.totals,
            index_offset: self.block_offset,
            notes_offset,
            length: notes_offset + notes.len() as u64,
            notes_checksum: crc32fast::hash(notes.as_bytes()),
        };
        self.output.append(self.index)?;
        self.output.write(notes.as_bytes())?;
        self.output.write_start(&header.bytes())?;
        Ok(self.output)
    }

    fn end_block(&mut self, last_key: Key) -> Result<()> {
        let checksum = checksum(self.block_key, last_key, &self.block);
        self.index.write(&IndexEntry { first_key: self.block_key, offset: self.block_offset, checksum }.bytes())?;
        self.output.write(&self.block)?;
        self.blocks += 1;
        self.block_offset += self.block.len() as u64;
        self.block.clear();
        Ok(())
    }
}

/// A move's part in [`Totals::fingerprint`].
fn fingerprint(key: Key, edge: &Edge<PackedMove>) -> u64 {
    let results = edge.results.unwrap_or_default();
    let counts = u64::from(results.wins).wrapping_add(u64::from(results.draws) << 20);
    let counts = counts.wrapping_add(u64::from(results.losses) << 40);
    (key.0 | 1).wrapping_mul(2 * u64::from(edge.mv.0) + 1).wrapping_mul(counts)
}

pub(crate) fn write_tbk(book: &MemoryBook, output: Output) -> Result<Output> {
    let mut writer = TbkWriter::new(output)?;
    for (key, mut record) in book.all() {
        writer.position(key, &mut record)?;
    }
    writer.finish(&book.notes)
}
