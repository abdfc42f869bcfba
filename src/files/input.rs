//! Opening and reading input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::decode;
use crate::book::BookBytes;
use crate::error::{Error, Result};

/// The largest library or TSV file that we read.
pub(crate) const MAX_TEXT: u64 = 64 << 20;

/// `-` stands for standard input or output.
pub(crate) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether two paths are spellings of one file that exists. A hard link is another name, which replacing leaves alone.
pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    one.is_file() && one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

pub(crate) fn open(path: &Path) -> Result<Box<dyn Read>> {
    if is_standard(path) {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).map_err(Error::read(path))?))
}

/// A whole file of at most `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    read_open(path, open(path)?, limit)
}

pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String> {
    read(path, limit).map(|bytes| decode(&bytes).into_owned())
}

/// As [`read`], for a file that is already open.
pub(crate) fn read_open(path: &Path, input: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(limit + 1).read_to_end(&mut bytes).map_err(Error::read(path))?;
    if bytes.len() as u64 > limit {
        let cause =
            format!("it is over the limit of {} MiB; check that it is the right file, or split it", limit >> 20);
        return Err(Error::data(path, cause));
    }
    Ok(bytes)
}

/// The extension in lower case; empty when there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// A file to search in. Standard input is copied to a temporary file first.
pub(crate) fn open_book_bytes(path: &Path) -> Result<BookBytes> {
    if !is_standard(path) {
        return BookBytes::open(path);
    }
    let copied = tempfile::tempfile().and_then(|mut spool| io::copy(&mut io::stdin(), &mut spool).map(|_| spool));
    BookBytes::of_file(path, copied.map_err(Error::read(path))?)
}
