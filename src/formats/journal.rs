//! The searches of a job that has not yet saved its book: a text file that is only appended to.
//!
//! ```text
//! tabiya-journal 2
//! run 100000 Stockfish 17.1 087d9003
//! all 463b96181691fc9c 031c cp 28 100000 100000 8433e030
//! ```

use std::fs;
use std::path::Path;

use super::journal_file::{JournalFile, MAX_FILE, Unreadable, without_checksum, without_torn_line};
use crate::book::{Draft, Engine, Evaluation, PackedMove};
use crate::chess::{Key, Score};
use crate::error::{Error, Result};
use crate::files::{self, is_journal_in_use, journal_path};
use crate::text::{self, printable};

const MAGIC: &str = "tabiya-journal";
const VERSION: &str = "2";
/// It has no checksums, nor the nodes that each search was asked for.
const FIRST_VERSION: &str = "1";

/// Which moves a search looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SearchScope {
    All,
    /// Those that had no value yet.
    Rest,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct JournalEntry {
    pub(crate) key: Key,
    pub(crate) scope: SearchScope,
    pub(crate) search: Evaluation<PackedMove>,
}

impl JournalEntry {
    pub(crate) fn add_to(self, draft: &mut Draft) {
        let record = draft.record_mut(self.key);
        match self.scope {
            SearchScope::All => record.evaluate(self.search),
            SearchScope::Rest => record.add_alternative(self.search),
        }
    }
}

/// What interrupted runs left.
#[derive(Debug, Default)]
pub(crate) struct Unsaved {
    pub(crate) entries: Vec<JournalEntry>,
    /// The last run's nodes for each search.
    pub(crate) nodes: Option<u64>,
    /// Lines that could not be read. Each costs one search, which is made again.
    pub(crate) spoiled: usize,
    /// Some are of the first version, so only the book can show that they are sound.
    pub(crate) lacks_checksums: bool,
}

#[derive(Debug)]
pub(crate) struct Journal(JournalFile);

/// What a stopped job has left in a book's journal. A running one has yet to save its searches itself.
pub(crate) fn unsaved(book: &Path) -> Result<Unsaved> {
    let path = journal_path(book);
    if !path.is_file() || is_journal_in_use(book) {
        return Ok(Unsaved::default());
    }
    read(&files::read(&path, MAX_FILE)?).map_err(|cause| Error::data(&path, cause))
}

/// For a job that has put all the searches into the book.
pub(crate) fn remove(book: &Path) {
    let _ = fs::remove_file(journal_path(book));
}

impl Journal {
    /// For the holder of the book's lock, with the engine and the nodes of its searches.
    pub(crate) fn open(book: &Path, engine: &str, nodes: u64) -> Result<Journal> {
        JournalFile::open(book, MAGIC, VERSION, &format!("run {nodes} {}", printable(engine))).map(Journal)
    }

    pub(crate) fn append(&mut self, entry: &JournalEntry) -> Result<()> {
        let JournalEntry { key, scope, search } = entry;
        let scope = if *scope == SearchScope::All { "all" } else { "rest" };
        let score = write_score(search.score);
        let best = search.best.map_or(0, |mv| mv.0);
        self.0.append(&format!("{scope} {:016x} {best:04x} {score} {} {}", key.0, search.nodes, search.budget()))
    }

    /// Forgets the entries, once the book holds them.
    pub(crate) fn clear(&mut self) -> Result<()> {
        self.0.clear()
    }
}

pub(super) fn write_score(score: Score) -> String {
    match score {
        Score::Centipawns(cp) => format!("cp {cp}"),
        Score::Mate(moves) => format!("mate {moves}"),
    }
}

pub(super) fn read_score(unit: &str, amount: &str) -> Option<Score> {
    match unit {
        "cp" => amount.parse().ok().map(Score::Centipawns),
        "mate" => amount.parse().ok().map(Score::Mate),
        _ => None,
    }
}

fn read(bytes: &[u8]) -> Result<Unsaved, Unreadable> {
    let content = String::from_utf8_lossy(without_torn_line(bytes, MAGIC));
    let mut unsaved = Unsaved::default();
    let mut has_checksums = None;
    let mut engine = None;
    for line in text::lines(&content).map(|(_, line)| line.trim_end()).filter(|line| !line.is_empty()) {
        if let Some((MAGIC, version)) = line.split_once(' ') {
            if version != VERSION && version != FIRST_VERSION {
                return Err(Unreadable::Later);
            }
            has_checksums = Some(version == VERSION);
            unsaved.lacks_checksums |= version == FIRST_VERSION;
            engine = None;
            continue;
        }
        let line = if has_checksums.ok_or(Unreadable::Foreign)? { without_checksum(line).unwrap_or("") } else { line };
        if let Some((nodes, name)) = line.strip_prefix("run ").and_then(|run| run.split_once(' ')) {
            unsaved.nodes = nodes.parse().ok();
            engine = Some(Engine::from(&*printable(name)));
        } else if let Some(entry) = engine.as_ref().and_then(|engine| read_entry(line, engine)) {
            unsaved.entries.push(entry);
        } else {
            unsaved.spoiled += 1;
        }
    }
    Ok(unsaved)
}

fn read_entry(line: &str, engine: &Engine) -> Option<JournalEntry> {
    let words: Vec<&str> = line.split(' ').collect();
    let [scope, key, best, unit, amount, nodes, ref asked @ ..] = words[..] else { return None };
    let scope = match scope {
        "all" => SearchScope::All,
        "rest" => SearchScope::Rest,
        _ => return None,
    };
    let score = read_score(unit, amount)?;
    let best = Some(PackedMove(u16::from_str_radix(best, 16).ok()?)).filter(|mv| mv.0 != 0);
    let nodes = nodes.parse().ok()?;
    let asked = asked.first().and_then(|asked| asked.parse().ok()).filter(|&asked| asked > nodes);
    let search = Evaluation { score, best, nodes, engine: Engine { asked, ..engine.clone() } };
    Some(JournalEntry { key: Key(u64::from_str_radix(key, 16).ok()?), scope, search })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::seeded;

    fn entries() -> impl Strategy<Value = Vec<JournalEntry>> {
        let entry = any::<(u32, i16, bool)>().prop_map(|(key, amount, is_mate)| {
            let score = if is_mate { Score::Mate(amount) } else { Score::Centipawns(amount) };
            let engine = Engine { asked: is_mate.then_some(u64::MAX), ..Engine::from("Fish 1") };
            let search = Evaluation { score, best: Some(PackedMove(key as u16 | 1)), nodes: key.into(), engine };
            JournalEntry {
                key: Key(key.into()),
                scope: if amount < 0 { SearchScope::All } else { SearchScope::Rest },
                search,
            }
        });
        prop::collection::vec(entry, 1..9)
    }

    fn written(entries: &[JournalEntry]) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        let book = folder.path().join("book.tbk");
        let mut journal = Journal::open(&book, "Fish 1", 500).unwrap();
        for entry in entries {
            journal.append(entry).unwrap();
        }
        drop(journal);
        fs::read(journal_path(&book)).unwrap()
    }

    proptest! {
        #![proptest_config(seeded(100))]
        #[test]
        fn a_cut_loses_only_the_line_that_it_tears(entries in entries(), cut in 1usize..30) {
            let bytes = written(&entries);
            let unsaved = read(&bytes[..bytes.len() - cut])?;
            prop_assert_eq!(unsaved.nodes, Some(500));
            prop_assert_eq!(&unsaved.entries[..], &entries[..entries.len() - 1]);
        }

        #[test]
        fn a_flipped_bit_never_makes_another_search(entries in entries(), place: prop::sample::Index, bit in 0..8u8) {
            let mut bytes = written(&entries);
            *place.get_mut(&mut bytes) ^= 1u8 << bit;
            let found = read(&bytes).unwrap_or_default().entries;
            prop_assert!(found.iter().all(|entry| entries.contains(entry)));
        }
    }
}
