//! What a file is: by its first bytes where it exists, and by its name where it is yet to be written.

use std::fmt;
use std::path::Path;

use shakmaty::CastlingMode;

use super::extension;
use crate::book::{BookBytes, statistics, tbk};
use crate::chess::read_fen_in;
use crate::error::Result;
use crate::names::row;
use crate::text;

/// Where a tar archive has its signature.
const TAR_MAGIC_OFFSET: usize = 257;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Tbk,
    Polyglot,
    Abk,
    Ctg,
    Archive(Packing),
    /// PGN with players or results.
    Games,
    /// PGN without them: a repertoire, a tree or a suite.
    Lines,
    Epd,
    /// Library rows, or their statistics as text.
    Library,
    /// A journal, or a drill's progress.
    JournalOrProgress,
    Text,
    /// A format that Tabiya can name, and does not read.
    Foreign(&'static str),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Packing {
    Gzip,
    Bzip2,
    Zstd,
    Zip,
    Tar,
    /// xz, 7z or RAR.
    Unsupported,
}

impl FileKind {
    /// The bytes that [`FileKind::of`] wants to see.
    pub(crate) const HEAD: usize = 4096;

    pub(crate) fn of(head: &[u8]) -> FileKind {
        FileKind::by_signature(head).or_else(|| FileKind::of_text(head)).unwrap_or_else(|| FileKind::of_binary(head))
    }

    /// `None` for text and for Polyglot, which have no signature.
    pub(crate) fn by_signature(head: &[u8]) -> Option<FileKind> {
        Some(match head {
            _ if head.starts_with(&tbk::MAGIC[..4]) => FileKind::Tbk,
            [3, b'A', b'B', b'K' | b'2', ..] => FileKind::Abk,
            [0, 0x20, 0x10, 0, 0, 1, 0, 1, ..] => FileKind::Ctg,
            [0x1f, 0x8b, 8, ..] => FileKind::Archive(Packing::Gzip),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => FileKind::Archive(Packing::Bzip2),
            // The second form is a skippable frame, with which parallel packers start.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => FileKind::Archive(Packing::Zstd),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => FileKind::Archive(Packing::Zip),
            [0xfd, b'7', b'z', b'X', ..] | [b'7', b'z', 0xbc, 0xaf, ..] | [b'R', b'a', b'r', b'!', ..] => {
                FileKind::Archive(Packing::Unsupported)
            }
            _ if head.get(TAR_MAGIC_OFFSET..).is_some_and(is_tar_magic) => FileKind::Archive(Packing::Tar),
            _ if head.starts_with(b"SQLite format 3\0") => FileKind::Foreign("an SQLite database"),
            _ if head.starts_with(b"Scid.s") => FileKind::Foreign("a Scid database"),
            _ if is_formatted_text(head) => FileKind::Foreign("a web page or other formatted text"),
            _ => return None,
        })
    }

    /// As [`FileKind::of`]. A file without a signature may be a damaged one of the kind that its name says.
    pub(crate) fn of_book(stored: &BookBytes) -> Result<FileKind> {
        Ok(match (FileKind::of(&stored.head(FileKind::HEAD)?), FileKind::by_extension(stored.path())) {
            (FileKind::Polyglot | FileKind::Unknown, Some(FileKind::Ctg)) => FileKind::Ctg,
            (FileKind::Text | FileKind::Unknown, Some(named @ (FileKind::Tbk | FileKind::Abk | FileKind::Lines))) => {
                named
            }
            (_, Some(named @ (FileKind::Tbk | FileKind::Abk))) if stored.len() == 0 => named,
            (found, _) => found,
        })
    }

    fn of_text(head: &[u8]) -> Option<FileKind> {
        // Only the ASCII of a text tells its kind.
        let text = encoding_rs::UTF_8.decode(head).0;
        if text.is_empty() || text.contains(is_control) {
            return None;
        }
        if text.starts_with("tabiya-") {
            return Some(if text.starts_with(statistics::MAGIC) {
                FileKind::Library
            } else {
                FileKind::JournalOrProgress
            });
        }
        if is_json(text.as_bytes()) {
            return Some(FileKind::Foreign("JSON"));
        }
        let bare = without_comments(&text);
        let lines: Vec<&str> = text::lines(&bare).map(|(_, line)| line.trim()).collect();
        let has_tags = lines.iter().any(|line| is_tag(line));
        let has_players = bare.split("[White \"").skip(1).any(|name| !name.starts_with(['?', '"']));
        let has_results = bare.split([' ', '"', '\r', '\n']).any(|word| ["1-0", "0-1", "1/2-1/2"].contains(&word));
        Some(if !has_tags && lines.iter().any(|line| is_position(line)) {
            FileKind::Epd
        } else if !has_tags && lines.iter().any(|line| is_row(line)) {
            FileKind::Library
        } else if has_players || has_results {
            FileKind::Games
        } else if has_tags || lines.iter().any(|line| line.starts_with('{') || line.starts_with("1.")) {
            FileKind::Lines
        } else {
            FileKind::Text
        })
    }

    /// Polyglot has no signature, but its entries start with keys in order.
    fn of_binary(head: &[u8]) -> FileKind {
        let (entries, rest) = head.as_chunks::<16>();
        if rest.is_empty() && entries.iter().map(|entry| &entry[..8]).is_sorted() {
            FileKind::Polyglot
        } else {
            FileKind::Unknown
        }
    }

    pub(crate) fn by_extension(path: &Path) -> Option<FileKind> {
        Some(match &*extension(path) {
            "tbk" => FileKind::Tbk,
            "bin" => FileKind::Polyglot,
            "abk" => FileKind::Abk,
            "ctg" | "ctb" | "cto" => FileKind::Ctg,
            "gz" | "tgz" => FileKind::Archive(Packing::Gzip),
            "bz2" => FileKind::Archive(Packing::Bzip2),
            "zst" => FileKind::Archive(Packing::Zstd),
            "zip" => FileKind::Archive(Packing::Zip),
            "tar" => FileKind::Archive(Packing::Tar),
            "xz" | "7z" | "rar" => FileKind::Archive(Packing::Unsupported),
            "pgn" => FileKind::Lines,
            "epd" => FileKind::Epd,
            _ => return None,
        })
    }

    /// As [`FileKind::by_extension`], past those of archives: `games.pgn.tar.gz` holds PGN.
    pub(crate) fn inside_archive(path: &Path) -> Option<FileKind> {
        let mut path = path.to_owned();
        while FileKind::by_extension(&path).is_some_and(FileKind::is_archive) {
            path.set_extension("");
        }
        FileKind::by_extension(&path)
    }

    pub(crate) fn is_book(self) -> bool {
        match self {
            FileKind::Tbk | FileKind::Polyglot | FileKind::Abk | FileKind::Ctg => true,
            FileKind::Archive(_) | FileKind::Games | FileKind::Lines | FileKind::Epd | FileKind::Library => false,
            FileKind::JournalOrProgress | FileKind::Text | FileKind::Foreign(_) | FileKind::Unknown => false,
        }
    }

    pub(crate) fn is_archive(self) -> bool {
        matches!(self, FileKind::Archive(_))
    }
}

fn is_tar_magic(bytes: &[u8]) -> bool {
    bytes.starts_with(b"ustar\0") || bytes.starts_with(b"ustar  \0")
}

/// A failed download often leaves a web page under the name of a book or of games. The PGN reader would pass over parts
/// of such text as markup or comments.
fn is_formatted_text(head: &[u8]) -> bool {
    let start = head[..head.len().min(FileKind::HEAD)].trim_ascii_start().to_ascii_lowercase();
    ["<!doctype html", "<html", "<?xml", "{\\rtf"].iter().any(|opening| start.starts_with(opening.as_bytes()))
}

/// Binary files are full of zero bytes and other controls. DOS ends a text with Ctrl-Z.
fn is_control(c: char) -> bool {
    c.is_ascii_control() && !c.is_whitespace() && c != '\x1a'
}

/// Whether there are more controls than a text with a few stray ones has. In random bytes, one in ten is a control.
pub(crate) fn is_binary(head: &[u8]) -> bool {
    let text = encoding_rs::UTF_8.decode(head).0;
    text.matches(is_control).count() > 1 + head.len() / 32
}

/// PGN starts with the same brackets, but neither its tags nor its comments go on as JSON does.
pub(crate) fn is_json(text: &[u8]) -> bool {
    let signs = Vec::from_iter(text.iter().take(FileKind::HEAD).copied().filter(|byte| !byte.is_ascii_whitespace()));
    match &signs[..] {
        [b'{', b'"', key @ ..] | [b'[', b'{', b'"', key @ ..] => {
            key.split(|&byte| byte == b'"').nth(1).is_some_and(|after| after.starts_with(b":"))
        }
        list => list.starts_with(br#"["[Event"#),
    }
}

/// A comment of PGN may quote a row or a position. Its opening brace stays.
fn without_comments(text: &str) -> String {
    let mut bare = String::new();
    let mut rest = text;
    while let Some((before, comment)) = rest.split_once('{') {
        bare.extend([before, "{"]);
        rest = comment.split_once('}').map_or("", |(_, after)| after);
    }
    bare + rest
}

fn is_tag(line: &str) -> bool {
    let Some((name, _)) = line.strip_prefix('[').and_then(|inside| inside.split_once(['"', '“', '„', '\u{fffd}']))
    else {
        return false;
    };
    !name.trim().is_empty() && name.trim().chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn is_position(line: &str) -> bool {
    let words = line.split([' ', '\t', '"', ',', ';']).filter(|word| !word.is_empty());
    read_fen_in(&words.take(2).collect::<Vec<_>>().join(" "), CastlingMode::Standard).is_ok()
}

fn is_row(line: &str) -> bool {
    row::read_all(line).any(|(_, row)| row.fault.is_none())
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FileKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            FileKind::Tbk => "a Tabiya book",
            FileKind::Polyglot => "a Polyglot book",
            FileKind::Abk => "an Arena ABK book",
            FileKind::Ctg => "a ChessBase CTG book",
            FileKind::Archive(_) => "an archive",
            FileKind::Games => "PGN games",
            FileKind::Lines => "PGN lines",
            FileKind::Epd => "EPD positions",
            FileKind::Library => "a library file",
            FileKind::JournalOrProgress => "Tabiya's record of searches or of drills",
            FileKind::Text => "a text file",
            FileKind::Foreign(name) => name,
            FileKind::Unknown => "a file of another kind",
        }
    }
}
