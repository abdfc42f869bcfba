//! The searches of a job that has not yet saved its book: a text file that is only appended to.
//!
//! ```text
//! tabiya-journal 1
//! run 100000 Stockfish 17.1
//! all 463b96181691fc9c 031c cp 28 100000
//! rest 463b96181691fc9c 02db cp 21 100000
//! ```

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::packed::Packed;
use super::{file, text};
use crate::chess::{Evaluation, Key, Score, printable};
use crate::error::{Error, Result};

const MAGIC: &str = "tabiya-journal";
const VERSION: &str = "1";
const MAX_FILE: u64 = 1 << 30;

/// Which moves a search looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scope {
    All,
    /// Those that had no value yet.
    Rest,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) key: Key,
    pub(crate) scope: Scope,
    pub(crate) search: Evaluation<Packed>,
}

/// What interrupted runs left.
#[derive(Debug, Default)]
pub(crate) struct Unsaved {
    pub(crate) entries: Vec<Entry>,
    /// The last run's nodes for each search.
    pub(crate) nodes: Option<u64>,
}

/// While it is open, it is also the lock that keeps other jobs off the book.
#[derive(Debug)]
pub(crate) struct Journal {
    path: PathBuf,
    file: File,
    /// The line that names this run's engine and nodes.
    run: String,
    is_blank: bool,
}

impl Journal {
    /// Beside the book itself, so that a link to it shares the lock.
    fn path_for(book: &Path) -> PathBuf {
        fs::canonicalize(book).unwrap_or_else(|_| book.to_owned()).with_added_extension("journal")
    }

    pub(crate) fn open(book: &Path) -> Result<(Journal, Unsaved)> {
        let path = Journal::path_for(book);
        let opened = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let mut file = opened.map_err(Error::write(&path))?;
        if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::data(book, "another job is running on this book; wait for it, or stop it"));
        }
        let mut bytes = file::read_open(&path, &file, MAX_FILE)?;
        // A kill may have torn the last line, which may be the first.
        if let Some(end) = bytes.iter().rposition(|&byte| byte == b'\n') {
            bytes.truncate(end + 1);
        } else if format!("{MAGIC} {VERSION}").as_bytes().starts_with(&bytes) {
            bytes.clear();
        }
        let unsaved = read(&text::decode(&bytes)).map_err(|cause| Error::data(&path, cause))?;
        let kept = bytes.len() as u64;
        file.set_len(kept).and_then(|()| file.seek(std::io::SeekFrom::End(0))).map_err(Error::write(&path))?;
        Ok((Journal { path, file, run: String::new(), is_blank: bytes.is_empty() }, unsaved))
    }

    /// For a job that replaces a book, where there is one: a running `grow` would write over its work.
    pub(crate) fn lock(book: &Path) -> Result<Option<Journal>> {
        if file::is_standard(book) || !book.is_file() {
            return Ok(None);
        }
        Ok(Some(Journal::open(book)?.0))
    }

    /// Names the engine of the entries that follow.
    pub(crate) fn start_run(&mut self, engine: &str, nodes: u64) -> Result<()> {
        self.run = format!("run {nodes} {}\n", printable(engine));
        if self.is_blank { Ok(()) } else { self.write(&self.run.clone()) }
    }

    pub(crate) fn append(&mut self, entry: &Entry) -> Result<()> {
        if self.is_blank {
            self.write(&format!("{MAGIC} {VERSION}\n{}", self.run))?;
            self.is_blank = false;
        }
        let scope = if entry.scope == Scope::All { "all" } else { "rest" };
        let score = match entry.search.score {
            Score::Centipawns(cp) => format!("cp {cp}"),
            Score::Mate(moves) => format!("mate {moves}"),
        };
        let best = entry.search.best.map_or(0, |mv| mv.0);
        self.write(&format!("{scope} {:016x} {best:04x} {score} {}\n", entry.key.0, entry.search.nodes))
    }

    /// Forgets the entries, once the book holds them.
    pub(crate) fn clear(&mut self) -> Result<()> {
        self.file.set_len(0).and_then(|()| self.file.rewind()).map_err(Error::write(&self.path))?;
        self.is_blank = true;
        Ok(())
    }

    fn write(&mut self, text: &str) -> Result<()> {
        self.file.write_all(text.as_bytes()).map_err(Error::write(&self.path))
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if self.is_blank {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn read(content: &str) -> Result<Unsaved, String> {
    let mut lines = text::lines(content).map(|(_, line)| line).filter(|line| !line.is_empty());
    let mut unsaved = Unsaved::default();
    match lines.next().map(|line| line.split_once(' ')) {
        None | Some(Some((MAGIC, VERSION))) => {}
        Some(Some((MAGIC, _))) => return Err("it is the journal of a later Tabiya; upgrade, or delete it".into()),
        Some(_) => return Err("it is not a Tabiya journal, and is in the way of one; move it".into()),
    }
    let mut engine: Arc<str> = "".into();
    // A line that a power cut spoiled costs one search, which is made again.
    for line in lines {
        if let Some((nodes, name)) = line.strip_prefix("run ").and_then(|run| run.split_once(' ')) {
            unsaved.nodes = nodes.parse().ok();
            engine = printable(name).into();
        } else if let Some(entry) = read_entry(line, &engine) {
            unsaved.entries.push(entry);
        }
    }
    Ok(unsaved)
}

fn read_entry(line: &str, engine: &Arc<str>) -> Option<Entry> {
    let [scope, key, best, unit, amount, nodes] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
    let scope = match scope {
        "all" => Scope::All,
        "rest" => Scope::Rest,
        _ => return None,
    };
    let score = match unit {
        "cp" => Score::Centipawns(amount.parse().ok()?),
        "mate" => Score::Mate(amount.parse().ok()?),
        _ => return None,
    };
    let best = Some(Packed(u16::from_str_radix(best, 16).ok()?)).filter(|mv| mv.0 != 0);
    let search = Evaluation { score, best, nodes: nodes.parse().ok()?, engine: engine.clone() };
    Some(Entry { key: Key(u64::from_str_radix(key, 16).ok()?), scope, search })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::seeded;

    proptest! {
        #![proptest_config(seeded(40))]
        #[test]
        fn a_cut_loses_only_the_line_that_it_tears(searches in prop::collection::vec(any::<(u64, i16, bool)>(), 1..9), cut in 1u64..30) {
            let folder = tempfile::tempdir()?;
            let book = folder.path().join("book.tbk");
            let (mut journal, _) = Journal::open(&book)?;
            journal.start_run("Fish 1", 500)?;
            let mut entries = Vec::new();
            for (key, amount, is_mate) in searches {
                let score = if is_mate { Score::Mate(amount) } else { Score::Centipawns(amount) };
                let search = Evaluation { score, best: Some(Packed(key as u16 | 1)), nodes: key, engine: "Fish 1".into() };
                entries.push(Entry { key: Key(key), scope: if amount < 0 { Scope::All } else { Scope::Rest }, search });
                journal.append(entries.last().unwrap())?;
            }
            journal.file.set_len(journal.file.metadata()?.len() - cut)?;
            drop(journal);
            let (_, unsaved) = Journal::open(&book)?;
            prop_assert_eq!(unsaved.nodes, Some(500));
            prop_assert_eq!(&unsaved.entries[..], &entries[..entries.len() - 1]);
        }
    }
}
