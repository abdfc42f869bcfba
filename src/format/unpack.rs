//! PGN and EPD files as they come: plain, packed or piped. The first bytes decide, not the name.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::file;
use crate::chess::excerpt;
use crate::error::{Error, Result};

/// Real PGN packs to between a third and a twentieth of its size.
const MAX_RATIO: u64 = 100;
const ALWAYS_UNPACKED: u64 = 128 << 20;
/// The largest window that `zstd --long` writes, and that this platform can address.
const ZSTD_WINDOW_LOG: u32 = if usize::BITS > 32 { 31 } else { 30 };
/// Of a zip's members, those of the first kind that it has are read; failing that, all.
const MEMBER_KINDS: [&str; 2] = ["pgn", "epd"];

/// Hands each text in a file to `read`, with a name for messages. `consumed` grows by the bytes
/// taken from the file. Where an archive breaks off, its text fails with `UnexpectedEof`.
pub(crate) fn each_text(
    path: &Path,
    input: &mut dyn Read,
    consumed: &Cell<u64>,
    read: &mut dyn FnMut(&str, &mut dyn Read) -> Result<()>,
) -> Result<()> {
    let name = if file::is_standard(path) { "standard input".into() } else { path.display().to_string() };
    let mut magic = Vec::new();
    input.take(4).read_to_end(&mut magic).map_err(Error::read(path))?;
    let mut input = magic.as_slice().chain(input);

    let before = consumed.get();
    let unpacked = Cell::new(0);
    let mut read_text = |name: &str, bytes: &mut dyn Read| {
        let bytes = Bounded { inner: Counted { inner: bytes, total: &unpacked }, packed: &|| consumed.get() - before };
        // Tags pass through as bytes, so only UTF-16 is transcoded.
        read(name, &mut DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
    };
    let counted = |inner| Counted { inner, total: consumed };
    match magic[..] {
        [0x1f, 0x8b, ..] => read_text(&name, &mut flate2::read::MultiGzDecoder::new(counted(input))),
        [b'B', b'Z', b'h', b'1'..=b'9'] => read_text(&name, &mut bzip2::read::MultiBzDecoder::new(counted(input))),
        // The second form is a skippable frame, with which parallel packers start.
        [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
            let mut decoder = zstd::Decoder::new(counted(input)).map_err(Error::read(path))?;
            decoder.window_log_max(ZSTD_WINDOW_LOG).map_err(Error::read(path))?;
            read_text(&name, &mut decoder)
        }
        [b'P', b'K', 3, 4] | [b'P', b'K', 5, 6] => {
            let archive = if path.is_file() {
                File::open(path)
            } else {
                // A zip's index is at its end, so a pipe has to be stored first.
                tempfile::tempfile().and_then(|mut spool| io::copy(&mut input, &mut spool).map(|_| spool))
            };
            each_member(&name, Counted { inner: archive.map_err(Error::read(path))?, total: consumed }, &mut read_text)
        }
        [0xfd, b'7', b'z', b'X'] | [b'7', b'z', 0xbc, 0xaf] | [b'R', b'a', b'r', b'!'] => {
            Err(Error::data(path, "xz, 7z and RAR archives are not read; unpack it, or pipe it in as `-`"))
        }
        [1..=0xff, 0, 1..=0xff, 0] | [0, 1..=0xff, 0, 1..=0xff] => {
            Err(Error::data(path, "it is binary, or UTF-16 without a byte order mark; save it as UTF-8 text"))
        }
        _ => read_text(&name, &mut counted(input)),
    }
}

fn each_member(
    name: &str,
    archive: impl Read + Seek,
    read: &mut dyn FnMut(&str, &mut dyn Read) -> Result<()>,
) -> Result<()> {
    let damaged = |cause| {
        Error::Data(format!(
            "{name}: the zip archive is truncated, damaged or encrypted ({cause}); get a fresh copy, or unpack it"
        ))
    };
    let mut archive = zip::ZipArchive::new(BufReader::new(archive)).map_err(damaged)?;
    let names = archive.file_names_raw().map(|member| String::from_utf8_lossy(member).into_owned());
    let mut members: Vec<(usize, String)> =
        names.enumerate().filter(|(_, member)| !member.ends_with('/') && !member.starts_with("__MACOSX")).collect();
    let is_of = |kind: &str, member: &str| file::extension(Path::new(member)) == kind;
    if let Some(kind) = MEMBER_KINDS.into_iter().find(|kind| members.iter().any(|(_, member)| is_of(kind, member))) {
        members.retain(|(_, member)| is_of(kind, member));
    }
    for (index, member) in members {
        read(&format!("{name}/{}", excerpt(&member)), &mut archive.by_index(index).map_err(damaged)?)?;
    }
    Ok(())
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

/// Ends an archive that would unpack without end, and says what a decoder's error means.
struct Bounded<'a, R> {
    inner: Counted<'a, R>,
    packed: &'a dyn Fn() -> u64,
}

impl<R: Read> Read for Bounded<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.inner.total.get() > ALWAYS_UNPACKED.max((self.packed)() * MAX_RATIO) {
            let cause = format!(
                "the archive is over the limit of {MAX_RATIO} times its packed size; if it is sound, unpack it first"
            );
            return Err(io::Error::other(cause));
        }
        self.inner.read(buffer).map_err(|cause| match cause.kind() {
            _ if cause.raw_os_error().is_some() => cause,
            ErrorKind::UnexpectedEof => io::Error::new(cause.kind(), "the archive is truncated; get a fresh copy"),
            _ => io::Error::other(format!("the archive is truncated or damaged ({cause}); get a fresh copy")),
        })
    }
}
