//! The searches of a job that has not yet saved its book.
//!
//! ```text
//! tabiya-journal 2
//! run 100000 Stockfish 17.1 087d9003
//! all 463b96181691fc9c 031c cp 28 100000 100000 8433e030
//! ```

use std::fs;
use std::path::Path;

use super::{Format, Journal, read_score, write_score};
use crate::book::{BookBytes, Engine, Evaluation, NewSearch, PackedMove, SearchScope, TbkReader, Unsaved};
use crate::chess::Key;
use crate::error::Result;
use crate::files::{is_journal_in_use, journal_path};
use crate::text::printable;

/// The first version also lacks the nodes that each search was asked for.
const FORMAT: Format = Format { magic: "tabiya-journal", version: 2, first_with_checksums: 2 };

/// A book as every reader sees it, with what a stopped job has left in its journal.
pub(crate) fn open_tbk(stored: BookBytes) -> Result<TbkReader> {
    let saved = TbkReader::open(stored)?;
    let unsaved = unsaved(saved.path()).inspect_err(|error| log::warn!("{error}")).unwrap_or_default();
    Ok(saved.with_unsaved(unsaved))
}

/// What a stopped job has left in a book's journal. A running one has yet to save its searches itself.
pub(crate) fn unsaved(book: &Path) -> Result<Unsaved> {
    let mut unsaved = Unsaved::default();
    if !journal_path(book).is_file() || is_journal_in_use(book) {
        return Ok(unsaved);
    }
    FORMAT.read(book, |entry| {
        let run = entry.run.split_once(' ');
        let search = run.and_then(|(_, engine)| read_search(entry.line, engine));
        unsaved.push(search, run.and_then(|(nodes, _)| nodes.parse().ok()), entry.has_checksum);
    })?;
    Ok(unsaved)
}

/// For a job that has put all the searches into the book.
pub(crate) fn remove(book: &Path) {
    let _ = fs::remove_file(journal_path(book));
}

/// For the holder of the book's lock, with the engine and the nodes of its searches.
pub(crate) fn open(book: &Path, engine: &str, nodes: u64) -> Result<Journal> {
    FORMAT.open(book, &format!("{nodes} {engine}"))
}

pub(crate) fn append(journal: &mut Journal, NewSearch { key, scope, search }: &NewSearch) -> Result<()> {
    let scope = if *scope == SearchScope::All { "all" } else { "rest" };
    let score = write_score(search.score);
    let best = search.best.map_or(0, |mv| mv.0);
    journal.append_line(&format!("{scope} {:016x} {best:04x} {score} {} {}", key.0, search.nodes, search.budget()))
}

fn read_search(line: &str, engine: &str) -> Option<NewSearch> {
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
    let search = Evaluation { score, best, nodes, engine: Engine { asked, ..Engine::from(&*printable(engine)) } };
    Some(NewSearch { key: Key(u64::from_str_radix(key, 16).ok()?), scope, search })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::{Score, seeded};

    fn entries() -> impl Strategy<Value = Vec<NewSearch>> {
        let entry = any::<(u32, i16, bool)>().prop_map(|(key, amount, is_mate)| {
            let score = if is_mate { Score::Mate(amount) } else { Score::Centipawns(amount) };
            let engine = Engine { asked: is_mate.then_some(u64::MAX), ..Engine::from("Fish 1") };
            let search = Evaluation { score, best: Some(PackedMove(key as u16 | 1)), nodes: key.into(), engine };
            NewSearch {
                key: Key(key.into()),
                scope: if amount < 0 { SearchScope::All } else { SearchScope::Rest },
                search,
            }
        });
        prop::collection::vec(entry, 1..9)
    }

    /// What is read of a journal with these entries, once its bytes are changed.
    fn read_back(entries: &[NewSearch], change: impl FnOnce(&mut Vec<u8>)) -> Result<Unsaved> {
        let folder = tempfile::tempdir().unwrap();
        let book = folder.path().join("book.tbk");
        let mut journal = open(&book, "Fish 1", 500)?;
        for entry in entries {
            append(&mut journal, entry)?;
        }
        drop(journal);
        let mut bytes = fs::read(journal_path(&book)).unwrap();
        change(&mut bytes);
        fs::write(journal_path(&book), bytes).unwrap();
        unsaved(&book)
    }

    proptest! {
        #![proptest_config(seeded(100))]
        #[test]
        fn a_cut_loses_only_the_line_that_it_tears(entries in entries(), cut in 0usize..30) {
            let unsaved = read_back(&entries, |bytes| bytes.truncate(bytes.len() - cut))?;
            prop_assert_eq!(unsaved.searches(), &entries[..entries.len() - usize::from(cut > 1)]);
            prop_assert!(unsaved.searches().is_empty() || unsaved.nodes() == Some(500));
        }

        #[test]
        fn a_flipped_bit_never_makes_another_search(entries in entries(), place: prop::sample::Index, bit in 0..8u8) {
            let found = read_back(&entries, |bytes| *place.get_mut(bytes) ^= 1u8 << bit).unwrap_or_default();
            prop_assert!(found.searches().iter().all(|entry| entries.contains(entry)));
        }
    }
}
