//! A book's bytes, in memory or read piece by piece from disk.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::error::{Error, Result};

const SMALL_BOOK: u64 = 4 << 20;
/// A larger file is left on disk, even by [`BookBytes::hold`].
const MAX_HELD: u64 = 512 << 20;

#[derive(Debug)]
enum Location {
    Disk {
        file: File,
        held: OnceLock<Vec<u8>>,
    },
    /// On disk, and opened for each read.
    Closed,
    Memory(Vec<u8>),
}

#[derive(Debug)]
pub(crate) struct BookBytes {
    path: PathBuf,
    location: Location,
    len: u64,
}

impl BookBytes {
    pub(crate) fn open(path: &Path) -> Result<BookBytes> {
        // Opening a pipe would wait for a writer.
        if !fs::metadata(path).map_err(Error::read(path))?.is_file() {
            return Err(Error::data(path, "this is not a file; name a book, such as a .tbk or .bin file"));
        }
        BookBytes::of_file(path, File::open(path).map_err(Error::read(path))?)
    }

    pub(crate) fn of_file(path: &Path, file: File) -> Result<BookBytes> {
        let len = file.metadata().map_err(Error::read(path))?.len();
        Ok(BookBytes { path: path.to_owned(), location: Location::Disk { file, held: OnceLock::new() }, len })
    }

    pub(crate) fn in_memory(name: &str, bytes: Vec<u8>) -> BookBytes {
        BookBytes { path: name.into(), len: bytes.len() as u64, location: Location::Memory(bytes) }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    /// Reads the file into memory, for a job that would otherwise ask the system for every position.
    pub(crate) fn hold(&self) -> Result<()> {
        if let Location::Disk { held, .. } = &self.location
            && held.get().is_none()
            && self.len <= MAX_HELD
        {
            let bytes = self.read(0, self.len as usize)?.into_owned();
            held.get_or_init(|| bytes);
        }
        Ok(())
    }

    /// For one of more books than a process may have files open, or could hold in memory.
    pub(crate) fn closed(self) -> BookBytes {
        BookBytes { location: Location::Closed, ..self }
    }

    /// The moves of a small book should never wait for the disk. Its file is closed, so that Windows lets it be replaced.
    pub(crate) fn held_if_small(self) -> Result<BookBytes> {
        if self.len > SMALL_BOOK || self.is_in_memory() || matches!(self.location, Location::Closed) {
            return Ok(self);
        }
        let bytes = self.read(0, self.len as usize)?.into_owned();
        Ok(BookBytes { location: Location::Memory(bytes), ..self })
    }

    pub(crate) fn is_in_memory(&self) -> bool {
        match &self.location {
            Location::Disk { held, .. } => held.get().is_some(),
            Location::Closed => false,
            Location::Memory(_) => true,
        }
    }

    /// Up to `length` bytes from the start.
    pub(crate) fn head(&self, length: usize) -> Result<Vec<u8>> {
        self.read(0, self.len.min(length as u64) as usize).map(Cow::into_owned)
    }

    pub(crate) fn read(&self, offset: u64, length: usize) -> Result<Cow<'_, [u8]>> {
        if offset.checked_add(length as u64).is_none_or(|end| end > self.len) {
            return Err(self.cut_short());
        }
        match &self.location {
            Location::Memory(bytes) => Ok(bytes[offset as usize..][..length].into()),
            Location::Disk { held, .. } if let Some(bytes) = held.get() => {
                Ok(bytes[offset as usize..][..length].into())
            }
            Location::Disk { file, .. } => self.read_from(file, offset, length),
            Location::Closed => self.read_from(&self.reopen()?, offset, length),
        }
    }

    fn read_from(&self, file: &File, offset: u64, length: usize) -> Result<Cow<'_, [u8]>> {
        let mut bytes = vec![0; length];
        match (OffsetReader { file, offset }).read_exact(&mut bytes) {
            Ok(()) => Ok(bytes.into()),
            Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => Err(self.cut_short()),
            Err(cause) => Err(Error::read(&self.path)(cause)),
        }
    }

    fn reopen(&self) -> Result<File> {
        let file = File::open(&self.path).map_err(Error::read(&self.path))?;
        if file.metadata().is_ok_and(|found| found.len() == self.len) { Ok(file) } else { Err(self.cut_short()) }
    }

    fn cut_short(&self) -> Error {
        Error::data(&self.path, "it is cut short, or was changed while it was open")
    }

    /// All the bytes, as a stream.
    pub(crate) fn stream(&self) -> impl Read {
        Stream { stored: self, offset: 0 }
    }
}

struct Stream<'a> {
    stored: &'a BookBytes,
    offset: u64,
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = (self.stored.len - self.offset).min(buffer.len() as u64) as usize;
        buffer[..length].copy_from_slice(&self.stored.read(self.offset, length).map_err(io::Error::other)?);
        self.offset += length as u64;
        Ok(length)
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
        #[cfg(not(any(unix, windows)))]
        let count =
            io::Seek::seek(&mut self.file, io::SeekFrom::Start(self.offset)).and_then(|_| self.file.read(buffer))?;
        self.offset += count as u64;
        Ok(count)
    }
}
