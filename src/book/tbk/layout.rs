//! The parts of the file around the records: the header, the index and the notes.

use crate::book::Engine;
use crate::chess::Key;
use crate::text::printable;

/// As in PNG, the first byte is not ASCII, and the line ends show a transfer in text mode.
pub(crate) const MAGIC: [u8; 8] = *b"\x89TBK\r\n\x1a\n";
pub(crate) const VERSION: u32 = 1;
pub(crate) const HEADER: usize = 72;
pub(crate) const INDEX_ENTRY: usize = 20;
/// Far above any real size. They bound what a damaged length can make a reader allocate.
pub(crate) const MAX_BLOCK: u64 = 64 << 20;
pub(crate) const MAX_NOTES: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Totals {
    pub(crate) positions: u64,
    pub(crate) moves: u64,
    /// A digest of all the results, by which two books show that they counted the same games.
    pub(crate) fingerprint: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TbkHeader {
    pub(crate) totals: Totals,
    pub(crate) index_offset: u64,
    pub(crate) notes_offset: u64,
    pub(crate) length: u64,
    pub(crate) notes_checksum: u32,
}

fn u64_at(bytes: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn u32_at(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

impl TbkHeader {
    /// Every version has its number in the same place.
    pub(crate) fn version(bytes: &[u8]) -> Option<u32> {
        u32_at(bytes.strip_prefix(&MAGIC)?, 0)
    }

    pub(crate) fn read(bytes: &[u8]) -> Option<TbkHeader> {
        let header = TbkHeader {
            totals: Totals {
                positions: u64_at(bytes, 16)?,
                moves: u64_at(bytes, 24)?,
                fingerprint: u64_at(bytes, 32)?,
            },
            index_offset: u64_at(bytes, 40)?,
            notes_offset: u64_at(bytes, 48)?,
            length: u64_at(bytes, 56)?,
            notes_checksum: u32_at(bytes, 64)?,
        };
        let is_ordered = [HEADER as u64, header.index_offset, header.notes_offset, header.length].is_sorted();
        let is_sound = is_ordered
            && header.bytes() == bytes
            && (header.notes_offset - header.index_offset).is_multiple_of(INDEX_ENTRY as u64)
            && header.length - header.notes_offset <= MAX_NOTES;
        is_sound.then_some(header)
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let Totals { positions, moves, fingerprint } = self.totals;
        let mut bytes = MAGIC.to_vec();
        bytes.extend(VERSION.to_le_bytes());
        bytes.extend((HEADER as u32).to_le_bytes());
        for number in [positions, moves, fingerprint, self.index_offset, self.notes_offset, self.length] {
            bytes.extend(number.to_le_bytes());
        }
        bytes.extend(self.notes_checksum.to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub(crate) fn blocks(&self) -> u64 {
        (self.notes_offset - self.index_offset) / INDEX_ENTRY as u64
    }
}

/// One block in the index.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IndexEntry {
    pub(crate) first_key: Key,
    pub(crate) offset: u64,
    pub(crate) checksum: u32,
}

impl IndexEntry {
    #[inline]
    pub(crate) fn read(bytes: &[u8]) -> Option<IndexEntry> {
        Some(IndexEntry { first_key: Key(u64_at(bytes, 0)?), offset: u64_at(bytes, 8)?, checksum: u32_at(bytes, 16)? })
    }

    pub(crate) fn bytes(self) -> Vec<u8> {
        [&self.first_key.0.to_le_bytes()[..], &self.offset.to_le_bytes(), &self.checksum.to_le_bytes()].concat()
    }
}

/// It covers the block's range of keys too, so that a damaged index cannot hide a position.
pub(crate) fn checksum(first_key: Key, last_key: Key, block: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&first_key.0.to_le_bytes());
    hasher.update(&last_key.0.to_le_bytes());
    hasher.update(block);
    hasher.finalize()
}

/// How a book was made.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct BookNotes {
    pub(crate) sources: Vec<String>,
    /// In a library's statistics, the games that make a move a continuation.
    pub(crate) min_games: Option<u64>,
    /// The nodes for each search in the last run that evaluated it.
    pub(crate) nodes: Option<u64>,
    /// Its fixed weights are all the work of `merge`, and none was set by hand.
    pub(crate) is_fixed_by_merge: bool,
    /// Some were, before an edit set others. They may be an author's.
    pub(crate) was_fixed_by_merge: bool,
    /// Its other weights are no author's, but the bundled book's: a few masters' games with those of club players.
    pub(crate) has_club_weights: bool,
}

impl BookNotes {
    /// Also returns the engines, which records refer to by number.
    pub(crate) fn read(text: &str) -> (BookNotes, Vec<Engine>) {
        let mut notes = BookNotes::default();
        let mut engines: Vec<Engine> = Vec::new();
        for (name, value) in text.lines().filter_map(|line| line.split_once(' ')) {
            match name {
                "source" => notes.sources.push(printable(value).into_owned()),
                "min-games" => notes.min_games = value.parse().ok(),
                "nodes" => notes.nodes = value.parse().ok(),
                "fixed-by" if value == "merge" => notes.is_fixed_by_merge = true,
                "fixed-by" => notes.was_fixed_by_merge = value == "merge and edit",
                "weights" => notes.has_club_weights = value == "club",
                "engine" => engines.push(Engine::from(&*printable(value))),
                "asked" if let Some(engine) = engines.last_mut() => engine.asked = value.parse().ok(),
                "imported" if let Some(engine) = engines.last_mut() => engine.is_imported = value == "yes",
                _ => {}
            }
        }
        (notes, engines)
    }

    pub(crate) fn write(&self, engines: &[Engine]) -> String {
        let mut lines = Vec::from_iter(self.sources.iter().map(|source| format!("source {}\n", printable(source))));
        lines.extend(self.min_games.map(|games| format!("min-games {games}\n")));
        lines.extend(self.nodes.map(|nodes| format!("nodes {nodes}\n")));
        lines.extend(self.is_fixed_by_merge.then(|| "fixed-by merge\n".into()));
        lines.extend(self.was_fixed_by_merge.then(|| "fixed-by merge and edit\n".into()));
        lines.extend(self.has_club_weights.then(|| "weights club\n".into()));
        for engine in engines {
            lines.push(format!("engine {}\n", printable(&engine.name)));
            lines.extend(engine.asked.map(|nodes| format!("asked {nodes}\n")));
            lines.extend(engine.is_imported.then(|| "imported yes\n".into()));
        }
        lines.concat()
    }
}
