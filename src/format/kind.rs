//! What a file is: by its first bytes where it exists, and by its name where it is yet to be written.

use std::fmt;
use std::path::Path;

use shakmaty::CastlingMode;

use super::stored::Stored;
use super::{file, row, statistics, tbk, text};
use crate::chess::read_fen_in;
use crate::error::Result;

/// The bytes that [`Kind::of`] wants to see.
pub(crate) const HEAD: usize = 4096;
/// Where a tar archive has its signature.
const TAR_MAGIC_OFFSET: usize = 257;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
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
    Ledger,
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

impl Kind {
    pub(crate) fn of(head: &[u8]) -> Kind {
        Kind::by_signature(head).or_else(|| Kind::of_text(head)).unwrap_or_else(|| Kind::of_binary(head))
    }

    /// `None` for text and for Polyglot, which have no signature.
    pub(crate) fn by_signature(head: &[u8]) -> Option<Kind> {
        Some(match head {
            _ if head.starts_with(&tbk::MAGIC[..4]) => Kind::Tbk,
            [3, b'A', b'B', b'K' | b'2', ..] => Kind::Abk,
            [0, 0x20, 0x10, 0, 0, 1, 0, 1, ..] => Kind::Ctg,
            [0x1f, 0x8b, 8, ..] => Kind::Archive(Packing::Gzip),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Kind::Archive(Packing::Bzip2),
            // The second form is a skippable frame, with which parallel packers start.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Kind::Archive(Packing::Zstd),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Kind::Archive(Packing::Zip),
            [0xfd, b'7', b'z', b'X', ..] | [b'7', b'z', 0xbc, 0xaf, ..] | [b'R', b'a', b'r', b'!', ..] => {
                Kind::Archive(Packing::Unsupported)
            }
            _ if head.get(TAR_MAGIC_OFFSET..).is_some_and(is_tar_magic) => Kind::Archive(Packing::Tar),
            _ if head.starts_with(b"SQLite format 3\0") => Kind::Foreign("an SQLite database"),
            _ if head.starts_with(b"Scid.s") => Kind::Foreign("a Scid database"),
            _ if head.starts_with(b"%PDF-") => Kind::Foreign("a PDF document"),
            _ if head.starts_with(b"{\\rtf") => Kind::Foreign("an RTF document"),
            _ if head.starts_with(b"\xd0\xcf\x11\xe0") => Kind::Foreign("a Word or Excel document"),
            _ if is_web_page(head) => Kind::Foreign("a web page"),
            _ => return None,
        })
    }

    /// As [`Kind::of`]. A file without a signature may be a damaged one of the kind that its name says.
    pub(crate) fn of_book(stored: &Stored) -> Result<Kind> {
        Ok(match (Kind::of(&stored.head(HEAD)?), Kind::by_extension(stored.path())) {
            (Kind::Polyglot | Kind::Unknown, Some(Kind::Ctg)) => Kind::Ctg,
            (Kind::Text | Kind::Unknown, Some(named @ (Kind::Tbk | Kind::Abk | Kind::Lines))) => named,
            (_, Some(named @ (Kind::Tbk | Kind::Abk))) if stored.len() == 0 => named,
            (found, _) => found,
        })
    }

    fn of_text(head: &[u8]) -> Option<Kind> {
        // Only the ASCII of a text tells its kind.
        let text = encoding_rs::UTF_8.decode(head).0;
        // Books are full of zero bytes and other controls. DOS ends a text with Ctrl-Z.
        if text.is_empty() || text.contains(|c: char| c.is_ascii_control() && !c.is_whitespace() && c != '\x1a') {
            return None;
        }
        if text.starts_with("tabiya-") {
            return Some(if text.starts_with(statistics::MAGIC) { Kind::Library } else { Kind::Ledger });
        }
        let bare = without_comments(&text);
        let lines: Vec<&str> = text::lines(&bare).map(|(_, line)| line.trim()).collect();
        let has_tags = lines.iter().any(|line| is_tag(line));
        let has_players = bare.split("[White \"").skip(1).any(|name| !name.starts_with(['?', '"']));
        let has_results = bare.split([' ', '"', '\r', '\n']).any(|word| ["1-0", "0-1", "1/2-1/2"].contains(&word));
        Some(if !has_tags && lines.iter().any(|line| is_position(line)) {
            Kind::Epd
        } else if !has_tags && lines.iter().any(|line| is_row(line)) {
            Kind::Library
        } else if has_players || has_results {
            Kind::Games
        } else if has_tags || lines.iter().any(|line| line.starts_with('{') || line.starts_with("1.")) {
            Kind::Lines
        } else {
            Kind::Text
        })
    }

    /// Polyglot has no signature, but its entries start with keys in order.
    fn of_binary(head: &[u8]) -> Kind {
        let (entries, rest) = head.as_chunks::<16>();
        if rest.is_empty() && entries.iter().map(|entry| &entry[..8]).is_sorted() {
            Kind::Polyglot
        } else {
            Kind::Unknown
        }
    }

    pub(crate) fn by_extension(path: &Path) -> Option<Kind> {
        Some(match &*file::extension(path) {
            "tbk" => Kind::Tbk,
            "bin" => Kind::Polyglot,
            "abk" => Kind::Abk,
            "ctg" | "ctb" | "cto" => Kind::Ctg,
            "gz" | "tgz" => Kind::Archive(Packing::Gzip),
            "bz2" => Kind::Archive(Packing::Bzip2),
            "zst" => Kind::Archive(Packing::Zstd),
            "zip" => Kind::Archive(Packing::Zip),
            "tar" => Kind::Archive(Packing::Tar),
            "xz" | "7z" | "rar" => Kind::Archive(Packing::Unsupported),
            "pgn" => Kind::Lines,
            "epd" => Kind::Epd,
            _ => return None,
        })
    }

    /// As [`Kind::by_extension`], past those of archives: `games.pgn.tar.gz` holds PGN.
    pub(crate) fn inside_archive(path: &Path) -> Option<Kind> {
        let mut path = path.to_owned();
        while Kind::by_extension(&path).is_some_and(Kind::is_archive) {
            path.set_extension("");
        }
        Kind::by_extension(&path)
    }

    pub(crate) fn is_book(self) -> bool {
        matches!(self, Kind::Tbk | Kind::Polyglot | Kind::Abk | Kind::Ctg)
    }

    pub(crate) fn is_archive(self) -> bool {
        matches!(self, Kind::Archive(_))
    }
}

fn is_tar_magic(bytes: &[u8]) -> bool {
    bytes.starts_with(b"ustar\0") || bytes.starts_with(b"ustar  \0")
}

/// What a failed download often leaves under the name of a book or of games.
fn is_web_page(head: &[u8]) -> bool {
    let head = head.trim_ascii_start();
    let starts_with =
        |start: &str| head.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start.as_bytes()));
    starts_with("<!doctype html") || starts_with("<html")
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

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Kind::Tbk => "a Tabiya book",
            Kind::Polyglot => "a Polyglot book",
            Kind::Abk => "an Arena ABK book",
            Kind::Ctg => "a ChessBase CTG book",
            Kind::Archive(_) => "an archive",
            Kind::Games => "PGN games",
            Kind::Lines => "PGN lines",
            Kind::Epd => "EPD positions",
            Kind::Library => "a library file",
            Kind::Ledger => "Tabiya's record of searches or of drills",
            Kind::Text => "a text file",
            Kind::Foreign(name) => name,
            Kind::Unknown => "a file of another kind",
        })
    }
}
