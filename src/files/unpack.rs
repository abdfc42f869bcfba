//! PGN and EPD files as they come: plain, packed or piped. The first bytes decide, not the name.

use std::cell::Cell;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use zip::ZipArchive;
use zip::result::ZipError;

use super::kind::Packing;
use super::{FileKind, is_binary, is_standard};
use crate::error::{Error, Result};
use crate::text::excerpt;

/// Real PGN packs to between a third and a twentieth of its size.
const MAX_RATIO: u64 = 100;
const ALWAYS_UNPACKED: u64 = 128 << 20;
/// The largest window that `zstd --long` writes, and that this platform can address.
const ZSTD_WINDOW_LOG: u32 = if usize::BITS > 32 { 31 } else { 30 };
/// A zip of a `.tar.gz` of `.pgn.bz2` files has four layers.
const MAX_LAYERS: usize = 4;

/// Hands each text in a file to `read`, with a name for messages. `consumed` grows by the bytes
/// taken from the file. Where an archive breaks off, its text fails with `UnexpectedEof`.
pub(crate) fn each_text(
    path: &Path,
    input: &mut dyn Read,
    consumed: &Cell<u64>,
    read: &mut dyn FnMut(&str, &mut dyn Read) -> Result<()>,
) -> Result<()> {
    let name = if is_standard(path) { "standard input".into() } else { path.display().to_string() };
    let unpacked = Cell::new(0);
    let sizes = Sizes { consumed, consumed_before: consumed.get(), unpacked: &unpacked };
    Unpacker { path, sizes, read }.unpack(&name, &mut Counted { inner: input, total: consumed }, 0)
}

struct Unpacker<'a> {
    path: &'a Path,
    sizes: Sizes<'a>,
    read: &'a mut dyn FnMut(&str, &mut dyn Read) -> Result<()>,
}

impl Unpacker<'_> {
    /// `layers` counts the archives around this input.
    fn unpack(&mut self, name: &str, input: &mut dyn Read, layers: usize) -> Result<()> {
        let mut head = Vec::new();
        let failure = input.take(FileKind::HEAD as u64).read_to_end(&mut head).err();
        let failure = match failure {
            Some(cause) if layers == 0 => return Err(Error::read(self.path)(cause)),
            failure => Failure(failure),
        };
        let mut input = head.as_slice().chain(failure).chain(input);
        let refuse = |cause: &dyn Display| Err(Error::data(Path::new(name), cause));
        match FileKind::by_signature(&head) {
            Some(FileKind::Archive(_)) if layers == MAX_LAYERS => {
                refuse(&format!("it is over the limit of {MAX_LAYERS} archives inside each other; unpack it first"))
            }
            Some(FileKind::Archive(packing)) => self.open(name, packing, &mut input, layers),
            Some(kind) => refuse(&format!("it is {kind}, and not PGN or EPD")),
            None if is_binary(&head) => {
                refuse(&"it is binary, or UTF-16 without a byte order mark; save it as UTF-8 text")
            }
            // Tags pass through as bytes, so only UTF-16 is transcoded.
            None => {
                (self.read)(name, &mut DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input))
            }
        }
    }

    fn open(&mut self, name: &str, packing: Packing, input: &mut dyn Read, layers: usize) -> Result<()> {
        match packing {
            Packing::Gzip => self.unpack_inner(name, flate2::read::MultiGzDecoder::new(input), layers),
            Packing::Bzip2 => self.unpack_inner(name, bzip2::read::MultiBzDecoder::new(input), layers),
            Packing::Zstd => {
                let mut decoder = zstd::Decoder::new(input).map_err(Error::read(self.path))?;
                decoder.window_log_max(ZSTD_WINDOW_LOG).map_err(Error::read(self.path))?;
                self.unpack_inner(name, decoder, layers)
            }
            Packing::Zip if layers == 0 && self.path.is_file() => {
                let file = File::open(self.path).map_err(Error::read(self.path))?;
                self.open_zip(name, Counted { inner: file, total: self.sizes.consumed }, layers)
            }
            Packing::Zip => {
                // A zip's index is at its end, so a stream has to be stored first.
                let spool = tempfile::tempfile().and_then(|mut spool| io::copy(input, &mut spool).map(|_| spool));
                self.open_zip(name, spool.map_err(Error::read(self.path))?, layers)
            }
            Packing::Tar => self.open_tar(name, input, layers),
            Packing::Unsupported => Err(Error::Data(format!(
                "{name}: xz, 7z and RAR archives are not read; unpack it, or pipe it in as `-`"
            ))),
        }
    }

    fn unpack_inner(&mut self, name: &str, decoder: impl Read, layers: usize) -> Result<()> {
        self.unpack(name, &mut Bounded { inner: decoder, sizes: self.sizes }, layers + 1)
    }

    /// Reads the PGN members; failing those, the EPD members; failing those, all.
    fn open_zip(&mut self, name: &str, archive: impl Read + Seek, layers: usize) -> Result<()> {
        let mut archive = ZipArchive::new(BufReader::new(archive)).map_err(|cause| zip_error(name, cause))?;
        let names = archive.file_names_raw().map(|member| String::from_utf8_lossy(member).into_owned());
        let mut members: Vec<(usize, String)> = names.enumerate().filter(|(_, member)| is_content(member)).collect();
        for wanted in [FileKind::Lines, FileKind::Epd] {
            if members.iter().any(|(_, member)| FileKind::inside_archive(Path::new(member)) == Some(wanted)) {
                members.retain(|(_, member)| FileKind::inside_archive(Path::new(member)) == Some(wanted));
            }
        }
        for (index, member) in members {
            let content = archive.by_index(index).map_err(|cause| zip_error(name, cause))?;
            let method = content.compression();
            if !zip::SUPPORTED_COMPRESSION_METHODS.contains(&method) {
                let cause =
                    format!("the zip archive is packed by a method that Tabiya does not read ({method}); unpack it");
                return Err(Error::data(Path::new(name), cause));
            }
            self.unpack_inner(&format!("{name}/{}", excerpt(&member)), content, layers)?;
        }
        Ok(())
    }

    /// Reads the PGN and EPD members.
    fn open_tar(&mut self, name: &str, input: &mut dyn Read, layers: usize) -> Result<()> {
        let damaged = |cause| Error::Data(format!("{name}: {}", explained(cause)));
        let mut archive = tar::Archive::new(input);
        let mut has_text = false;
        for entry in archive.entries().map_err(damaged)? {
            let entry = entry.map_err(damaged)?;
            let member = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let is_text = matches!(FileKind::inside_archive(Path::new(&member)), Some(FileKind::Lines | FileKind::Epd));
            if is_text && is_content(&member) && entry.header().entry_type().is_file() {
                has_text = true;
                let mut content = Member { owed: entry.size(), entry };
                self.unpack(&format!("{name}/{}", excerpt(&member)), &mut content, layers + 1)?;
                // The archive broke off in this member, and its reader has accepted that.
                if content.owed > 0 {
                    return Ok(());
                }
            }
        }
        if !has_text {
            return Err(Error::Data(format!("{name}: the tar archive holds no .pgn or .epd file")));
        }
        // A packer's checksum comes after the tar's end.
        io::copy(archive.into_inner(), &mut io::sink()).map(drop).map_err(damaged)
    }
}

/// Not a folder, nor what macOS adds for each file.
fn is_content(member: &str) -> bool {
    let file_name = member.rsplit('/').next().unwrap_or(member);
    !file_name.is_empty() && !file_name.starts_with("._") && !member.starts_with("__MACOSX")
}

fn zip_error(name: &str, cause: ZipError) -> Error {
    Error::Data(match cause {
        ZipError::UnsupportedArchive(cause) => format!("{name}: the zip archive cannot be read ({cause}); unpack it"),
        cause => format!("{name}: the zip archive is truncated or damaged ({cause}); get a fresh copy"),
    })
}

/// An error that was met in looking at a text's start, and is given to its reader after those bytes.
struct Failure(Option<io::Error>);

impl Read for Failure {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

/// A tar's member with the bytes that it still owes, since the crate ends a cut one in silence.
struct Member<R> {
    owed: u64,
    entry: R,
}

impl<R: Read> Read for Member<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.entry.read(buffer)?;
        if count == 0 && self.owed > 0 && !buffer.is_empty() {
            return Err(explained(ErrorKind::UnexpectedEof.into()));
        }
        self.owed = self.owed.saturating_sub(count as u64);
        Ok(count)
    }
}

/// Adds the bytes that pass through it to a total.
struct Counted<'a, R> {
    inner: R,
    total: &'a Cell<u64>,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).inspect(|&count| self.total.set(self.total.get() + count as u64))
    }
}

impl<R: Seek> Seek for Counted<'_, R> {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.inner.seek(to)
    }
}

/// How much of a file has been read, and what that has unpacked to.
#[derive(Clone, Copy)]
struct Sizes<'a> {
    consumed: &'a Cell<u64>,
    consumed_before: u64,
    unpacked: &'a Cell<u64>,
}

/// Ends an archive that would unpack without end, and says what a decoder's error means.
struct Bounded<'a, R> {
    inner: R,
    sizes: Sizes<'a>,
}

impl<R: Read> Read for Bounded<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Sizes { consumed, consumed_before, unpacked } = self.sizes;
        if unpacked.get() > ALWAYS_UNPACKED.max((consumed.get() - consumed_before) * MAX_RATIO) {
            return Err(io::Error::other(ArchiveFault::TooLarge));
        }
        Counted { inner: &mut self.inner, total: unpacked }.read(buffer).map_err(explained)
    }
}

#[derive(Debug, thiserror::Error)]
enum ArchiveFault {
    #[error("the archive is over the limit of {MAX_RATIO} times its packed size; if it is sound, unpack it first")]
    TooLarge,
    #[error("the archive is truncated; get a fresh copy")]
    Truncated,
    #[error("the archive is truncated or damaged ({0}); get a fresh copy")]
    Damaged(io::Error),
}

/// An error of the system, or one that an outer archive has explained, stays as it is.
fn explained(cause: io::Error) -> io::Error {
    let is_explained = cause.get_ref().is_some_and(|inner| inner.is::<ArchiveFault>());
    match cause.kind() {
        _ if is_explained || cause.raw_os_error().is_some() => cause,
        ErrorKind::UnexpectedEof => io::Error::new(ErrorKind::UnexpectedEof, ArchiveFault::Truncated),
        _ => io::Error::other(ArchiveFault::Damaged(cause)),
    }
}
