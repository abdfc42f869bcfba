//! Opening input, and writing output so that a failure leaves the old file whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use atomic_write_file::AtomicWriteFile;

use super::text;
use crate::error::{Error, Result};

/// The largest library or TSV file that we read.
pub(crate) const MAX_TEXT: u64 = 64 << 20;

static REPLACING: Mutex<()> = Mutex::new(());

/// `-` stands for standard input or output.
pub(crate) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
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
    read(path, limit).map(|bytes| text::decode(&bytes).into_owned())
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

pub(crate) fn is_same(one: &Path, other: &Path) -> bool {
    fs::canonicalize(one).is_ok_and(|one| fs::canonicalize(other).is_ok_and(|other| one == other))
}

/// The extension in lower case; empty when there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Where scratch files for `output` go: beside it, since the system's folder may live in memory.
pub(crate) fn scratch_folder(output: &Path) -> std::path::PathBuf {
    match output.parent() {
        _ if is_stream(output) => std::env::temp_dir(),
        Some(folder) if !folder.as_os_str().is_empty() => folder.to_owned(),
        _ => ".".into(),
    }
}

/// Standard output, a device or a pipe, which must be written and not replaced.
fn is_stream(path: &Path) -> bool {
    is_standard(path) || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Waits until no file is half replaced, and keeps it so. A signal handler holds this as it exits.
pub(crate) fn settled() -> MutexGuard<'static, ()> {
    REPLACING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Puts `content` at `path` in one step.
pub(crate) fn replace(path: &Path, mut content: impl Read) -> Result<()> {
    let mut copy = || -> io::Result<()> {
        if is_standard(path) {
            io::copy(&mut content, &mut io::stdout())?;
            return io::stdout().flush();
        }
        if is_stream(path) {
            return io::copy(&mut content, &mut File::options().write(true).open(path)?).map(drop);
        }
        // A link must stay a link, and a file marked read-only must stay as it is.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if fs::metadata(&target).is_ok_and(|found| found.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        let _guard = settled();
        let mut file = AtomicWriteFile::open(&target)?;
        io::copy(&mut content, file.as_file_mut())?;
        file.commit()
    };
    copy().map_err(Error::write(path))
}

/// Output of any size, gathered in a nameless file that the system removes whatever becomes of us.
pub(crate) struct Draft<'a> {
    path: &'a Path,
    spool: BufWriter<File>,
}

impl<'a> Draft<'a> {
    pub(crate) fn new(path: &'a Path) -> Result<Draft<'a>> {
        let spool = tempfile::tempfile_in(scratch_folder(path)).map_err(Error::write(path))?;
        Ok(Draft { path, spool: BufWriter::with_capacity(1 << 16, spool) })
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.spool.write_all(bytes).map_err(Error::write(self.path))
    }

    pub(crate) fn commit(mut self) -> Result<()> {
        self.spool.rewind().map_err(Error::write(self.path))?;
        replace(self.path, self.spool.get_ref())
    }
}
