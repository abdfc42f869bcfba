//! Gives a book the evaluations that files and other books already have of its positions.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::sources::{self, Found, StatedSearch, Wanted};
use crate::book::{BookBytes, Engine, KeyedBook, Library, MemoryBook, OpenBook, Record, Records, all_records};
use crate::chess::Key;
use crate::error::{Error, Result};
use crate::files::{self, FileKind};
use crate::formats;
use crate::report::{Report, total_size};
use crate::text::counted;

/// What became of the sources' evaluations, counted by position.
#[derive(Debug, Default)]
pub(crate) struct Imported {
    /// Those in files. A book is only asked for the wanted ones.
    pub(crate) read: u64,
    /// Those of the book's positions and the ends of its lines.
    pub(crate) fitting: u64,
    /// Of those, the ones that added to the book.
    pub(crate) taken: u64,
    /// Comments that look like scores, and were not read.
    unread: u64,
    first_unread: Option<String>,
}

struct EvaluationImport<'a> {
    book: &'a mut MemoryBook,
    engines: HashMap<String, Engine>,
    done: Imported,
}

pub(super) fn import(
    paths: &[PathBuf],
    book: &mut MemoryBook,
    library: &Library,
    report: &mut dyn Report,
) -> Result<Imported> {
    // A misspelt last file should not wait for the first to be read.
    let are_books = paths.iter().map(|path| is_book(path)).collect::<Result<Vec<bool>>>()?;
    let mut importer = EvaluationImport { book, engines: HashMap::new(), done: Imported::default() };
    let mut without_any = Vec::new();
    for (path, is_book) in paths.iter().zip(are_books) {
        report.stage("reading evaluations", total_size(std::slice::from_ref(path)));
        if is_book {
            let book = formats::open(path, library, report)?;
            let evaluated = book.source.evaluated_books();
            evaluated.iter().try_for_each(|source| importer.take_book(*source))?;
            if evaluated.is_empty() {
                without_any.push(format!("{}: it is {} without evaluations", book.name, book.format));
            }
        } else {
            let read = sources::read(path, &mut importer, report)?;
            importer.done.read += read;
            if read == 0 {
                without_any.push(format!("{}: it holds no evaluation", path.display()));
            }
        }
    }
    if let Some(example) = &importer.done.first_unread {
        let unread =
            counted(importer.done.unread, "comment looks like a score but was", "comments look like scores but were");
        report.warn(&format!("{unread} not read; the first is at {example}"));
    }
    if let Some(first) = without_any.first().filter(|_| without_any.len() == paths.len()) {
        return Err(Error::Data(format!(
            "{first}, so nothing was changed; Tabiya reads lichess's dump, EPD with `ce` or `cdb eval`, and PGN with \
             comments such as `[%eval 0.17]` or `{{+0.17/15 0.4s}}`"
        )));
    }
    for source in without_any {
        report.warn(&source);
    }
    Ok(importer.done)
}

fn is_book(path: &Path) -> Result<bool> {
    if OpenBook::is_built_in(path) || path.is_dir() {
        return Ok(true);
    }
    if files::is_standard(path) || !std::fs::metadata(path).map_err(Error::read(path))?.is_file() {
        return Ok(false);
    }
    let stored = BookBytes::open(path)?;
    Ok(stored.len() > 0 && FileKind::of_book(&stored)?.is_book())
}

impl EvaluationImport<'_> {
    /// Goes through the smaller book, and looks its positions up in the other.
    fn take_book(&mut self, source: &dyn KeyedBook) -> Result<()> {
        let graph = &self.book.graph;
        let records: Records = if source.is_quicker_whole(graph.len()) {
            all_records(source)?
        } else {
            let keys = Vec::from_iter((0..graph.len()).map(|index| graph.key(index)));
            Box::new(keys.into_iter().map(|key| Ok((key, source.find(key)?))))
        };
        for found in records {
            let (key, known) = found?;
            if known.searches().next().is_some()
                && let Some(index) = self.book.graph.index(key)
            {
                self.done.read += 1;
                self.take_searches(index, known);
            }
        }
        Ok(())
    }

    fn take_searches(&mut self, index: usize, mut known: Record) {
        let has_added = self.book.update(index, |record| {
            let before = Vec::from_iter(record.searches().cloned());
            record.take_searches(&mut known);
            !record.searches().eq(&before)
        });
        self.done.fitting += 1;
        self.done.taken += u64::from(has_added);
    }

    fn engine(&mut self, name: &str) -> Engine {
        if !self.engines.contains_key(name) {
            self.engines.insert(name.into(), Engine { is_imported: true, ..Engine::from(name) });
        }
        self.engines[name].clone()
    }
}

impl Wanted for EvaluationImport<'_> {
    fn wants(&self, key: Key) -> bool {
        self.book.graph.index(key).is_some()
    }

    fn pass_over(&mut self, comment: String) {
        self.done.unread += 1;
        self.done.first_unread.get_or_insert(comment);
    }

    fn take(&mut self, found: Found) {
        let engine = self.engine(found.source);
        let Some(index) = self.book.graph.index(found.key) else { return };
        // Other moves than the best would only make the book larger.
        let is_own = |other: &&StatedSearch| other.best.is_some_and(|mv| self.book.facts.get(index).edge(mv).is_some());
        let others = found.others.iter().filter(is_own);
        let known = Record {
            evaluation: Some(found.search.by(&engine)),
            alternatives: others.map(|other| other.by(&engine)).collect(),
            ..Record::default()
        };
        self.take_searches(index, known);
    }
}
