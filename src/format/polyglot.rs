//! Polyglot books: 16-byte entries, sorted by key, and searched where they lie on disk.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Role, Square};

use super::file::{self, Draft};
use crate::chess::Key;
use crate::error::{Error, Result};

const ENTRY: usize = 16;
/// Entries that one read fetches.
const BLOCK: u64 = 256;
const PROMOTIONS: [Option<Role>; 5] =
    [None, Some(Role::Knight), Some(Role::Bishop), Some(Role::Rook), Some(Role::Queen)];

/// A move as the format packs it. Castling is the king taking its own rook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Packed(pub(crate) u16);

impl Packed {
    pub(crate) fn of(mv: Move) -> Packed {
        let promotion = mv.promotion().map_or(0, |role| role as u16 - 1);
        Packed(promotion << 12 | mv.from().map_or(0, u16::from) << 6 | u16::from(mv.to()))
    }

    pub(crate) fn coordinates(self) -> Option<UciMove> {
        let square = |bits: u16| Square::new(u32::from(bits & 63));
        let promotion = *PROMOTIONS.get(usize::from(self.0 >> 12))?;
        Some(UciMove::Normal { from: square(self.0 >> 6), to: square(self.0), promotion })
    }

    /// The move, if it is legal. Only the position tells castling from a rook's move e1-h1.
    pub(crate) fn legal_in(self, position: &Chess) -> Option<Move> {
        self.coordinates()?.to_move(position).ok()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) key: Key,
    pub(crate) mv: Packed,
    pub(crate) weight: u16,
}

impl Entry {
    fn read(bytes: &[u8; ENTRY]) -> Entry {
        let bits = u128::from_be_bytes(*bytes);
        Entry { key: Key((bits >> 64) as u64), mv: Packed((bits >> 48) as u16), weight: (bits >> 32) as u16 }
    }

    fn bytes(self) -> [u8; ENTRY] {
        (u128::from(self.key.0) << 64 | u128::from(self.mv.0) << 48 | u128::from(self.weight) << 32).to_be_bytes()
    }

    /// Entries with key 0 may hold a header in place of a move.
    pub(crate) fn is_header(&self) -> bool {
        self.key.0 == 0
    }
}

/// The legal moves among a position's entries. A move that stands twice has both weights.
pub(crate) fn legal_moves(entries: &[Entry], position: &Chess) -> Vec<(Move, u64)> {
    let mut moves: Vec<(Move, u64)> = Vec::new();
    for entry in entries {
        let Some(mv) = entry.mv.legal_in(position) else { continue };
        match moves.iter_mut().find(|(known, _)| *known == mv) {
            Some((_, weight)) => *weight += u64::from(entry.weight),
            None => moves.push((mv, entry.weight.into())),
        }
    }
    moves
}

#[derive(Debug)]
pub(crate) struct Reader {
    path: PathBuf,
    file: Mutex<File>,
    len: u64,
}

impl Reader {
    /// Opens a book after looking at a sample of it, so that its size does not matter.
    pub(crate) fn open(path: &Path) -> Result<Reader> {
        let spooled = || {
            let mut spool = tempfile::tempfile()?;
            io::copy(&mut io::stdin(), &mut spool).map(|_| spool)
        };
        // Opening a pipe would wait for a writer.
        if !file::is_standard(path) && !std::fs::metadata(path).map_err(Error::read(path))?.is_file() {
            return Err(Error::data(path, "this is not a file; name a Polyglot .bin book"));
        }
        let file = if file::is_standard(path) { spooled() } else { File::open(path) }.map_err(Error::read(path))?;
        let size = file.metadata().map_err(Error::read(path))?.len();
        let reader = Reader { path: path.to_owned(), file: Mutex::new(file), len: size / ENTRY as u64 };
        let head = reader.bytes(0, size.min(512) as usize)?;
        let cause = match reader.disorder()? {
            _ if size % ENTRY as u64 != 0 => Some(format!(
                "its {size} bytes are not a whole number of 16-byte entries, so it is cut short or in another format"
            )),
            None if is_text(&head) => Some(String::new()),
            disorder => disorder.map(str::to_owned),
        };
        match cause {
            None => Ok(reader),
            Some(cause) => Err(Error::data(
                path,
                match other_format(path, &head) {
                    Some(format) => format!("not a Polyglot book: it is {format}"),
                    None => format!("not a Polyglot book: {cause}; get a fresh copy, or make one with `tabiya build`"),
                },
            )),
        }
    }

    fn disorder(&self) -> Result<Option<&'static str>> {
        let mut sample = self.block(0)?;
        let stride = (self.len / 64).max(1);
        for index in (BLOCK..self.len).step_by(stride as usize) {
            sample.extend(self.entries(index, 1)?);
        }
        let impossible = sample.iter().filter(|entry| !entry.is_header() && entry.mv.coordinates().is_none()).count();
        Ok(if !sample.is_sorted_by_key(|entry| entry.key) {
            Some("its keys are not in order")
        } else {
            (impossible * 2 > sample.len()).then_some("its entries hold no moves")
        })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    pub(crate) fn find(&self, key: Key) -> Result<Vec<Entry>> {
        let (mut low, mut high) = (0, self.len);
        while high - low > BLOCK / 2 {
            let middle = low + (high - low) / 2;
            if self.entries(middle, 1)?.first().is_some_and(|entry| entry.key < key) {
                low = middle
            } else {
                high = middle
            }
        }
        // The first entry lies in the first half block, and no position has 256 moves.
        let mut entries = self.entries(low, BLOCK / 2 + 256)?;
        entries.retain(|entry| entry.key == key);
        Ok(entries)
    }

    /// Every entry, in the file's order.
    pub(crate) fn all(&self) -> impl Iterator<Item = Result<Entry>> {
        (0..self.len).step_by(BLOCK as usize).flat_map(|first| match self.block(first) {
            Ok(entries) => entries.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        })
    }

    fn block(&self, first: u64) -> Result<Vec<Entry>> {
        self.entries(first, BLOCK)
    }

    fn entries(&self, first: u64, count: u64) -> Result<Vec<Entry>> {
        let bytes = self.bytes(first * ENTRY as u64, count.min(self.len - first) as usize * ENTRY)?;
        Ok(bytes.as_chunks().0.iter().map(Entry::read).collect())
    }

    fn bytes(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))
            .and_then(|_| file.read_exact(&mut bytes))
            .map_err(Error::read(&self.path))?;
        Ok(bytes)
    }
}

/// Real entries are full of zero bytes; text has none.
fn is_text(head: &[u8]) -> bool {
    !head.is_empty() && !super::text::decode(head).contains(|c: char| c.is_control() && !c.is_whitespace())
}

fn other_format(path: &Path, head: &[u8]) -> Option<&'static str> {
    let extension = file::extension(path);
    Some(match head {
        _ if head.starts_with(b"\x03ABK") || extension == "abk" => {
            "an Arena ABK book; export its games as PGN and use `tabiya build`"
        }
        _ if head.starts_with(b"\x00\x20\x10\x00") || ["ctg", "ctb", "cto"].contains(&&*extension) => {
            "a ChessBase CTG book; export its games as PGN and use `tabiya build`"
        }
        [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] | [b'B', b'Z', b'h', ..] => {
            "an archive; unpack it first"
        }
        _ if extension == "pgn" || (is_text(head) && (head.contains(&b'[') || head.starts_with(b"1."))) => {
            "PGN text; make a book from it with `tabiya build`"
        }
        _ if is_text(head) => "a text file; for library rows use `--library` or the Library option",
        _ => return None,
    })
}

/// Writes positions, which must come in the order of their keys.
pub(crate) struct Writer<'a> {
    draft: Draft<'a>,
    entries: u64,
}

impl<'a> Writer<'a> {
    pub(crate) fn create(path: &'a Path) -> Result<Writer<'a>> {
        Ok(Writer { draft: Draft::new(path)?, entries: 0 })
    }

    /// Weights that would overflow are scaled together, and none that counted becomes 0.
    pub(crate) fn position(&mut self, key: Key, moves: &mut [(Packed, u64)]) -> Result<()> {
        moves.sort_unstable_by_key(|&(mv, weight)| (std::cmp::Reverse(weight), mv));
        let limit = u128::from(u16::MAX);
        let largest = moves.first().map_or(0, |&(_, weight)| u128::from(weight)).max(limit);
        for &mut (mv, weight) in moves {
            let scaled = ((u128::from(weight) * limit + largest / 2) / largest) as u16;
            self.draft.write(&Entry { key, mv, weight: scaled.max((weight > 0).into()) }.bytes())?;
            self.entries += 1;
        }
        Ok(())
    }

    /// Puts the book in place and counts its entries. An empty one fails, with `advice`.
    pub(crate) fn finish(self, advice: impl FnOnce() -> String) -> Result<u64> {
        if self.entries == 0 {
            return Err(Error::Data(format!("the book would be empty, so nothing was written: {}", advice())));
        }
        self.draft.commit().map(|()| self.entries)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;
    use crate::chess::{Line, line_of, seeded};

    #[test]
    fn castling_is_packed_as_the_specification_says() {
        let line = Line::read("e4 e5 Nf3 Nc6 Bc4 Bc5 O-O").unwrap();
        assert_eq!(Packed::of(line.moves()[0]), Packed(0x031c));
        assert_eq!(Packed::of(line.moves()[6]), Packed(0x0107));
    }

    proptest! {
        #![proptest_config(seeded(20))]
        #[test]
        fn what_is_written_is_found(games in prop::collection::vec(prop::collection::vec(any::<u8>(), 1..200), 1..20)) {
            let lines: Vec<Line> = games.iter().map(|choices| line_of(choices)).collect();
            let book: BTreeMap<Key, (Chess, Move)> = lines.iter().flat_map(Line::steps).map(|step| (Key::of(&step.0), step)).collect();
            let folder = tempfile::tempdir()?;
            let path = folder.path().join("book.bin");
            let mut writer = Writer::create(&path)?;
            for (&key, &(_, mv)) in &book {
                writer.position(key, &mut [(Packed::of(mv), 7)])?;
            }
            writer.finish(String::new)?;
            let reader = Reader::open(&path)?;
            for (&key, (position, mv)) in &book {
                prop_assert_eq!(legal_moves(&reader.find(key)?, position), [(*mv, 7)]);
                prop_assert!(reader.find(Key(key.0 ^ 1))?.is_empty());
            }
        }
    }
}
