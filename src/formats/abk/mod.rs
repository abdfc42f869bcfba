//! Arena's books: a header, then a tree of moves in records of 28 bytes. It has no keys, so it is read whole.
//!
//! The layout is unpublished. It follows the Chess Programming Wiki (after Jury Osipov) and DroidFish's reader. Where
//! they disagree, real books decided: a record's wins are White's, the rules start at byte 222 or 224, and byte 19
//! deletes a move, as byte 16 does under the signature `ABK`. No tested book had a promotion.

mod header;
mod record;
pub(crate) mod source;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use shakmaty::{Chess, Color};

pub(crate) use self::header::{AbkHeader, AbkRules};
use self::record::{ALTERNATIVE, NO_LINK, REPLY, SIZE};
pub(crate) use self::record::{AbkMove, DEFAULT_PRIORITY, MAX_PRIORITY};
use crate::book::BookBytes;
use crate::chess::Key;
use crate::error::{Error, Result};

/// Records are numbered from the start of the file, and the header takes the room of this many.
const FIRST: usize = 900;
/// Nine million moves. The largest known books have a few hundred thousand.
const MAX_FILE: u64 = 256 << 20;

/// A book's bytes, which edits leave as they are but for the fields that they set.
#[derive(Debug)]
pub(crate) struct AbkTree {
    path: PathBuf,
    header: AbkHeader,
    bytes: Vec<u8>,
}

/// The moves of one position, on one way to it.
#[derive(Clone)]
pub(crate) struct Chain {
    /// The move that leads here; `None` at the start.
    pub(crate) parent: Option<usize>,
    pub(crate) key: Key,
    position: Chess,
    pub(crate) ply: usize,
    /// By number, without those that are deleted.
    pub(crate) moves: Vec<(usize, AbkMove)>,
}

impl AbkTree {
    pub(crate) fn read(stored: &BookBytes) -> Result<AbkTree> {
        let refuse = |cause: &str| Error::data(stored.path(), cause);
        if stored.len() > MAX_FILE {
            return Err(refuse(&format!("it is over the limit of {} MiB for an ABK book", MAX_FILE >> 20)));
        }
        let bytes = stored.read(0, stored.len() as usize)?.into_owned();
        if !AbkHeader::has_signature(&bytes) {
            return Err(refuse("it does not start as an ABK book does; get a fresh copy"));
        }
        let header = AbkHeader::read(&bytes).filter(|_| bytes.len().is_multiple_of(SIZE));
        let header = header.ok_or_else(|| refuse("the ABK book is cut short; get a fresh copy"))?;
        Ok(AbkTree { path: stored.path().to_owned(), header, bytes })
    }

    /// A book without moves, which draws by games.
    pub(crate) fn new(path: &Path) -> AbkTree {
        let (header, bytes) = AbkHeader::create();
        AbkTree { path: path.to_owned(), header, bytes }
    }

    /// The records in the file, deleted and orphaned ones included.
    pub(crate) fn len(&self) -> usize {
        self.bytes.len() / SIZE - FIRST
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn rules(&self) -> AbkRules {
        self.header.rules
    }

    /// Whether each way to a position holds a copy of its counts, and not a part of them.
    pub(crate) fn repeats_counts(&self) -> bool {
        self.header.repeats_counts
    }

    /// Visits the position after every legal move, and the start. Returns how many moves were illegal.
    pub(crate) fn each_chain(&self, mut visit: impl FnMut(&Chain) -> Result<()>) -> Result<u64> {
        let mut is_seen = vec![false; FIRST + self.len()];
        let mut illegal = 0;
        let mut waiting =
            vec![Chain { parent: None, key: Key::START, position: Chess::default(), ply: 0, moves: Vec::new() }];
        while let Some(mut chain) = waiting.pop() {
            let mut next = self.first_reply(chain.parent);
            while let Some(number) = next {
                match is_seen.get_mut(number) {
                    None => return Err(self.damaged(number, "is linked to and lies past its end, so it is cut short")),
                    Some(true) => return Err(self.damaged(number, "is linked to twice, so its moves run in a circle")),
                    Some(is_seen) => *is_seen = true,
                }
                next = record::link(self.record(number), ALTERNATIVE);
                if !record::is_deleted(self.record(number), self.header.is_second_version) {
                    match AbkMove::read(self.record(number), &chain.position) {
                        Some(found) => chain.moves.push((number, found)),
                        None => illegal += 1,
                    }
                }
            }
            visit(&chain)?;
            for (number, found) in chain.moves {
                let mut position = chain.position.clone();
                let key = chain.key.play(&mut position, found.mv);
                waiting.push(Chain { parent: Some(number), key, position, ply: chain.ply + 1, moves: Vec::new() });
            }
        }
        Ok(illegal)
    }

    /// Adds a move after the others of a position, and returns its number. Links only ever point forwards.
    pub(crate) fn add(&mut self, parent: Option<usize>, ply: usize, mover: Color, added: &AbkMove) -> usize {
        let number = FIRST + self.len();
        let chain =
            std::iter::successors(self.first_reply(parent), |&number| record::link(self.record(number), ALTERNATIVE));
        match (chain.last(), parent) {
            (Some(last), _) => record::set_link(self.record_mut(last), ALTERNATIVE, number),
            (None, Some(parent)) => record::set_link(self.record_mut(parent), REPLY, number),
            (None, None) => {}
        }
        self.bytes.extend([0; SIZE]);
        record::set_link(self.record_mut(number), REPLY, NO_LINK);
        record::set_link(self.record_mut(number), ALTERNATIVE, NO_LINK);
        added.write_move(self.record_mut(number), mover);
        self.set(number, mover, added);
        self.header.note_move(&mut self.bytes, ply + 1);
        number
    }

    /// Sets a move's priority and games.
    pub(crate) fn set(&mut self, number: usize, mover: Color, changed: &AbkMove) {
        changed.write_figures(self.record_mut(number), mover);
    }

    /// As in Arena, the record stays, with a flag.
    pub(crate) fn delete(&mut self, number: usize) {
        let is_second_version = self.header.is_second_version;
        record::delete(self.record_mut(number), is_second_version);
        self.header.note_deletion(&mut self.bytes);
    }

    fn first_reply(&self, parent: Option<usize>) -> Option<usize> {
        match parent {
            Some(parent) => record::link(self.record(parent), REPLY),
            None => (self.len() > 0).then_some(FIRST),
        }
    }

    fn record(&self, number: usize) -> &[u8; SIZE] {
        &self.bytes.as_chunks().0[number]
    }

    fn record_mut(&mut self, number: usize) -> &mut [u8; SIZE] {
        &mut self.bytes.as_chunks_mut().0[number]
    }

    fn damaged(&self, number: usize, cause: &str) -> Error {
        Error::data(&self.path, format!("the ABK book is damaged: record {number} {cause}; get a fresh copy"))
    }
}

fn number_at(bytes: &[u8], at: usize) -> i32 {
    bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |&bytes| i32::from_le_bytes(bytes))
}

fn put_number(bytes: &mut [u8], at: usize, number: i32) {
    bytes[at..at + 4].copy_from_slice(&number.to_le_bytes());
}
