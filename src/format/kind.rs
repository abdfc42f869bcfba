//! What a file is: by its first bytes where it exists, and by its name where it is yet to be written.

use std::fmt;
use std::path::Path;

use super::stored::Stored;
use super::{file, row, statistics, tbk, text};
use crate::chess::read_any_fen;
use crate::error::Result;

/// The bytes that [`Kind::of`] wants to see.
pub(crate) const HEAD: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Tbk,
    Polyglot,
    Abk,
    Ctg,
    Archive,
    /// PGN with players or results.
    Games,
    /// PGN without them: a repertoire, a tree or a suite.
    Lines,
    Epd,
    /// Library rows, or their statistics as text.
    Library,
    Text,
    Unknown,
}

impl Kind {
    pub(crate) fn of(head: &[u8]) -> Kind {
        match head {
            _ if head.starts_with(&tbk::MAGIC[..4]) => Kind::Tbk,
            [3, b'A', b'B', b'K' | b'2', ..] => Kind::Abk,
            [0, 0x20, 0x10, 0, 0, 1, 0, 1, ..] => Kind::Ctg,
            [0x1f, 0x8b, 8, ..]
            | [b'P', b'K', 3, 4, ..]
            | [0x28, 0xb5, 0x2f, 0xfd, ..]
            | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..]
            | [b'B', b'Z', b'h', b'1'..=b'9', ..]
            | [0xfd, b'7', b'z', b'X', ..]
            | [b'7', b'z', 0xbc, 0xaf, ..]
            | [b'R', b'a', b'r', b'!', ..] => Kind::Archive,
            _ => Kind::of_text(&text::decode(head)).unwrap_or_else(|| Kind::of_binary(head)),
        }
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

    fn of_text(text: &str) -> Option<Kind> {
        // Books are full of zero bytes and other controls. DOS ends a text with Ctrl-Z.
        if text.is_empty() || text.contains(|c: char| c.is_ascii_control() && !c.is_whitespace() && c != '\x1a') {
            return None;
        }
        let lines = || text::lines(text).map(|(_, line)| line.trim());
        let is_position =
            |line: &str| read_any_fen(&line.split_whitespace().take(4).collect::<Vec<_>>().join(" ")).is_ok();
        let is_row = |line: &str| row::read_all(line).any(|(_, row)| row.fault.is_none());
        let is_pgn = |line: &str| line.starts_with(['[', '{']) || line.starts_with("1.");
        let has_players = text.split("[White \"").skip(1).any(|name| !name.starts_with(['?', '"']));
        let has_results = text.split([' ', '"', '\r', '\n']).any(|word| ["1-0", "0-1", "1/2-1/2"].contains(&word));
        Some(if lines().any(is_position) {
            Kind::Epd
        } else if text.starts_with(statistics::MAGIC) || lines().any(is_row) {
            Kind::Library
        } else if has_players || has_results {
            Kind::Games
        } else if lines().any(is_pgn) {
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
            "gz" | "zst" | "bz2" | "zip" | "xz" | "7z" | "rar" => Kind::Archive,
            "pgn" => Kind::Lines,
            "epd" => Kind::Epd,
            _ => return None,
        })
    }

    pub(crate) fn is_book(self) -> bool {
        matches!(self, Kind::Tbk | Kind::Polyglot | Kind::Abk | Kind::Ctg)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Kind::Tbk => "a Tabiya book",
            Kind::Polyglot => "a Polyglot book",
            Kind::Abk => "an Arena ABK book",
            Kind::Ctg => "a ChessBase CTG book",
            Kind::Archive => "an archive",
            Kind::Games => "PGN games",
            Kind::Lines => "PGN lines",
            Kind::Epd => "EPD positions",
            Kind::Library => "a library file",
            Kind::Text => "a text file",
            Kind::Unknown => "a file of another kind",
        })
    }
}
