//! A text file that a job appends its searches to, so that a kill costs only those that were running.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;

use crate::error::{Error, Result};
use crate::files::{self, Transient, journal_path};

/// Some fifty million searches.
pub(super) const MAX_FILE: u64 = 4 << 30;

/// It is locked while it is open, which tells other jobs that its output is not worth waiting for.
#[derive(Debug)]
pub(super) struct JournalFile {
    file: Transient,
    /// The lines that go before this run's first entry.
    heading: String,
    has_heading: bool,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Unreadable {
    #[error("it is the journal of a later Tabiya; upgrade, or delete it")]
    Later,
    #[error("it is not a Tabiya journal, and is in the way of one; move it")]
    Foreign,
}

impl JournalFile {
    /// For the holder of the output's lock, who has read what the journal holds. `run` says what made the new entries.
    pub(super) fn open(output: &Path, magic: &str, version: &str, run: &str) -> Result<JournalFile> {
        let path = journal_path(output);
        let opened = Transient::open(&path, open_locked).and_then(|file| file.ok_or(io::ErrorKind::WouldBlock.into()));
        let mut file = opened.map_err(Error::write(&path))?;
        let whole_lines = without_torn_line(&files::read_open(&path, &file.file, MAX_FILE)?, magic).len();
        file.file.set_len(whole_lines as u64).map_err(Error::write(&path))?;
        file.file.seek(io::SeekFrom::End(0)).map_err(Error::write(&path))?;
        Ok(JournalFile { file, heading: format!("{magic} {version}\n{}", with_checksum(run)), has_heading: false })
    }

    pub(super) fn append(&mut self, line: &str) -> Result<()> {
        let heading = if self.has_heading { "" } else { &self.heading };
        let text = format!("{heading}{}", with_checksum(line));
        self.has_heading = true;
        self.file.file.write_all(text.as_bytes()).map_err(Error::write(&self.file.path))
    }

    /// Forgets the entries, once the output holds them.
    pub(super) fn clear(&mut self) -> Result<()> {
        self.has_heading = false;
        self.file.file.set_len(0).and_then(|()| self.file.file.rewind()).map_err(Error::write(&self.file.path))
    }
}

fn open_locked(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    // Others hold it only for the moment in which they ask whether it is in use.
    let _ = file.lock();
    Ok(Some(file))
}

fn with_checksum(line: &str) -> String {
    format!("{line} {:08x}\n", crc32fast::hash(line.as_bytes()))
}

pub(super) fn without_checksum(line: &str) -> Option<&str> {
    let (content, checksum) = line.rsplit_once(' ')?;
    (u32::from_str_radix(checksum, 16) == Ok(crc32fast::hash(content.as_bytes()))).then_some(content)
}

/// A kill may have torn the last line, which may be the first.
pub(super) fn without_torn_line<'a>(bytes: &'a [u8], magic: &str) -> &'a [u8] {
    match bytes.iter().rposition(|byte| b"\r\n".contains(byte)) {
        Some(end) => &bytes[..=end],
        None if magic.as_bytes().starts_with(bytes) || bytes.starts_with(magic.as_bytes()) => &[],
        None => bytes,
    }
}
