//! Writers of one file take turns. The file itself is replaced as it is written, so the lock is a hidden one next to it.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use super::Transient;
use super::output::{folder_of, resolved};
use crate::error::{Error, Result};

/// Time for a queue of short jobs. Behind a long one, a refusal is better than a command that seems to hang.
const MAX_WAIT: Duration = Duration::from_secs(10);
const RETRY: Duration = Duration::from_millis(5);

#[derive(Debug)]
pub(crate) struct Lock {
    _file: Transient,
}

impl Lock {
    pub(crate) fn take(target: &Path) -> Result<Lock> {
        let real = resolved(target);
        // In lower case, since some file systems take both spellings for one file.
        let name = real.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let path = folder_of(&real).join(format!(".tabiya-{:08x}.lock", crc32fast::hash(name.as_bytes())));
        let deadline = Instant::now() + MAX_WAIT;
        while !is_journal_in_use(target) && Instant::now() < deadline {
            if let Some(file) = Transient::open(&path, try_lock).map_err(Error::write(target))? {
                return Ok(Lock { _file: file });
            }
            std::thread::sleep(RETRY);
        }
        Err(Error::data(target, "another job is running on this file; wait for it, or stop it"))
    }
}

/// `None` while another writer has the lock. On a file system without locks, nobody has.
fn try_lock(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Ok(None);
    }
    // The writer before us may have removed the file since we opened it.
    let ours = Handle::from_file(file.try_clone()?)?;
    Ok(Handle::from_path(path).is_ok_and(|present| present == ours).then_some(file))
}

/// Beside the book itself, so that a link to the book shares it.
pub(crate) fn journal_path(book: &Path) -> PathBuf {
    resolved(book).with_added_extension("journal")
}

pub(crate) fn is_journal_in_use(book: &Path) -> bool {
    File::open(journal_path(book)).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
