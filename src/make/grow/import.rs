//! Gives a book the evaluations that files and other books already have of its positions.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::sources::{self, Found, Wanted};
use crate::book::{BookBytes, Draft, Engine, Graph, Library, OpenBook, Record, Source, packed};
use crate::chess::{Key, KeySet};
use crate::error::{Error, Result};
use crate::files::{self, FileKind};
use crate::formats;
use crate::report::{Report, total_size};

/// What became of the sources' evaluations, counted by position.
#[derive(Debug, Default)]
pub(crate) struct Imported {
    /// Those in files. A book is only asked for the wanted ones.
    pub(crate) read: u64,
    /// Those of the book's positions and the ends of its lines.
    pub(crate) fitting: u64,
    /// Of those, the ones that added to the book.
    pub(crate) taken: u64,
}

struct Importer<'a> {
    draft: &'a mut Draft,
    wanted: KeySet,
    engines: HashMap<String, Engine>,
    done: Imported,
}

pub(super) fn import(
    paths: &[PathBuf],
    draft: &mut Draft,
    graph: &Graph,
    library: &Library,
    report: &mut dyn Report,
) -> Result<Imported> {
    // A misspelt last file should not wait for the first to be read.
    let are_books = paths.iter().map(|path| is_book(path)).collect::<Result<Vec<bool>>>()?;
    let wanted = (0..graph.len()).map(|index| graph.key(index)).chain(draft.keys()?).collect();
    let mut importer = Importer { draft, wanted, engines: HashMap::new(), done: Imported::default() };
    for (path, is_book) in paths.iter().zip(are_books) {
        report.stage("reading evaluations", total_size(std::slice::from_ref(path)));
        if is_book {
            importer.take_book(&formats::open(path, library, report)?, graph)?;
        } else {
            importer.done.read += sources::read(path, &mut importer, report)?;
        }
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

impl Importer<'_> {
    fn take_book(&mut self, book: &OpenBook, graph: &Graph) -> Result<()> {
        let source = &*book.source;
        let lacks_evaluations = || {
            let cause = format!("it is {} without evaluations, so nothing was changed", book.format);
            Error::data(Path::new(&book.name), cause)
        };
        if !source.is_library() && !source.as_tbk().is_some_and(|tbk| tbk.has_evaluations()) {
            return Err(lacks_evaluations());
        }
        source.expect_walk()?;
        let read_before = self.done.read;
        for index in 0..graph.len() {
            let here = graph.reached(index);
            let known = packed(source.node(here.key, &here.position)?);
            if known.searches().next().is_some() {
                self.done.read += 1;
                self.take_searches(here.key, known);
            }
        }
        // A library's statistics start with the first position, which every book has.
        if source.is_library() && self.done.read == read_before { Err(lacks_evaluations()) } else { Ok(()) }
    }

    fn take_searches(&mut self, key: Key, mut known: Record) {
        let record = self.draft.record_mut(key);
        let before = Vec::from_iter(record.searches().cloned());
        record.take_searches(&mut known);
        self.done.fitting += 1;
        self.done.taken += u64::from(!record.searches().eq(&before));
    }

    fn engine(&mut self, name: &str) -> Engine {
        if !self.engines.contains_key(name) {
            self.engines.insert(name.into(), Engine { is_imported: true, ..Engine::from(name) });
        }
        self.engines[name].clone()
    }
}

impl Wanted for Importer<'_> {
    fn wants(&self, key: Key) -> bool {
        self.wanted.contains(&key)
    }

    fn take(&mut self, found: Found) {
        let engine = self.engine(found.source);
        let own = self.draft.record(found.key);
        // Other moves than the best would only make the book larger.
        let others = found
            .others
            .iter()
            .filter(|other| other.best.is_some_and(|mv| own.is_some_and(|own| own.edge(mv).is_some())));
        let known = Record {
            evaluation: Some(found.search.by(&engine)),
            alternatives: others.map(|other| other.by(&engine)).collect(),
            ..Record::default()
        };
        self.take_searches(found.key, known);
    }
}
