//! A book's bytes, read piece by piece where they lie: on disk, or inside the program.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::file;
use crate::error::{Error, Result};

/// A larger file is left on disk, even by [`BookBytes::hold`].
const MAX_HELD: u64 = 512 << 20;

#[derive(Debug)]
enum Location {
    Disk { file: File, held: OnceLock<Vec<u8>> },
    Program(&'static [u8]),
}

#[derive(Debug)]
pub(crate) struct BookBytes {
    path: PathBuf,
    place: Location,
    len: u64,
}

impl BookBytes {
    /// Standard input is stored in a nameless file first.
    pub(crate) fn open(path: &Path) -> Result<BookBytes> {
        let opened = if file::is_standard(path) {
            tempfile::tempfile().and_then(|mut spool| io::copy(&mut io::stdin(), &mut spool).map(|_| spool))
        } else if fs::metadata(path).map_err(Error::read(path))?.is_file() {
            File::open(path)
        } else {
            // Opening a pipe would wait for a writer.
            return Err(Error::data(path, "this is not a file; name a book, such as a .tbk or .bin file"));
        };
        BookBytes::of_file(path, opened.map_err(Error::read(path))?)
    }

    pub(super) fn of_file(path: &Path, file: File) -> Result<BookBytes> {
        let len = file.metadata().map_err(Error::read(path))?.len();
        Ok(BookBytes { path: path.to_owned(), place: Location::Disk { file, held: OnceLock::new() }, len })
    }

    pub(crate) fn embedded(name: &str, bytes: &'static [u8]) -> BookBytes {
        BookBytes { path: name.into(), place: Location::Program(bytes), len: bytes.len() as u64 }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    /// Reads the file into memory, for a job that would otherwise ask the system for every position.
    pub(crate) fn hold(&self) -> Result<()> {
        if let Location::Disk { held, .. } = &self.place
            && held.get().is_none()
            && self.len <= MAX_HELD
        {
            let bytes = self.read(0, self.len as usize)?.into_owned();
            held.get_or_init(|| bytes);
        }
        Ok(())
    }

    pub(crate) fn is_in_memory(&self) -> bool {
        match &self.place {
            Location::Disk { held, .. } => held.get().is_some(),
            Location::Program(_) => true,
        }
    }

    /// Up to `length` bytes from the start.
    pub(crate) fn head(&self, length: usize) -> Result<Vec<u8>> {
        self.read(0, self.len.min(length as u64) as usize).map(Cow::into_owned)
    }

    pub(crate) fn read(&self, offset: u64, length: usize) -> Result<Cow<'_, [u8]>> {
        let cut_short = || Error::data(&self.path, "it is cut short, or was changed while it was open");
        if offset.checked_add(length as u64).is_none_or(|end| end > self.len) {
            return Err(cut_short());
        }
        match &self.place {
            Location::Program(bytes) => Ok(bytes[offset as usize..][..length].into()),
            Location::Disk { held, .. } if let Some(bytes) = held.get() => {
                Ok(bytes[offset as usize..][..length].into())
            }
            Location::Disk { file, .. } => {
                let mut bytes = vec![0; length];
                match (OffsetReader { file, offset }).read_exact(&mut bytes) {
                    Ok(()) => Ok(bytes.into()),
                    Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => Err(cut_short()),
                    Err(cause) => Err(Error::read(&self.path)(cause)),
                }
            }
        }
    }

    /// All the bytes, as a stream.
    pub(crate) fn stream(&self) -> Box<dyn Read + '_> {
        match &self.place {
            Location::Program(bytes) => Box::new(*bytes),
            Location::Disk { file, .. } => Box::new(OffsetReader { file, offset: 0 }),
        }
    }
}

/// Reads at an offset of its own, so that threads can share the file.
pub(crate) struct OffsetReader<'a> {
    pub(crate) file: &'a File,
    pub(crate) offset: u64,
}

impl Read for OffsetReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(self.file, buffer, self.offset)?;
        #[cfg(windows)]
        let count = std::os::windows::fs::FileExt::seek_read(self.file, buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}
