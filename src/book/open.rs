//! Opens a `.tbk` or a Polyglot book. `formats::open` adds the other formats.

use std::sync::Arc;

use super::tbk::MAGIC;
use super::{BookBytes, OpenBook, PolyglotReader, TbkReader};
use crate::error::Result;

/// Polyglot has no signature, so it is whatever does not start as a `.tbk` does.
pub(crate) fn open_bytes(bytes: BookBytes, faults: &mut Vec<String>) -> Result<OpenBook> {
    let bytes = bytes.held_if_small()?;
    let name = bytes.path().display().to_string();
    if bytes.head(4)? == MAGIC[..4] {
        return Ok(OpenBook { name, format: "a Tabiya book", source: Arc::new(TbkReader::open(bytes)?) });
    }
    let reader = PolyglotReader::open(bytes)?;
    // What is left of a cut book still plays. A job that reads all of it refuses it.
    faults.extend(reader.cut().map(|cut| cut.to_string()));
    Ok(OpenBook { name, format: "a Polyglot book", source: Arc::new(reader) })
}
