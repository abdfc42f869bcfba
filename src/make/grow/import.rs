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
    let mut without_any = Vec::new();
    for (path, is_book) in paths.iter().zip(are_books) {
        report.stage("reading evaluations", total_size(std::slice::from_ref(path)));
        let read_before = importer.done.read;
        if is_book {
            let book = formats::open(path, library, report)?;
            importer.take_book(&book, graph)?;
            let has_any = book.source.as_tbk().is_some_and(|tbk| tbk.has_evaluations());
            if !has_any && importer.done.read == read_before {
                without_any.push(format!("{}: it is {} without evaluations", book.name, book.format));
            }
        } else {
            importer.done.read += sources::read(path, &mut importer, report)?;
            if importer.done.read == read_before {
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

impl Importer<'_> {
    fn take_book(&mut self, book: &OpenBook, graph: &Graph) -> Result<()> {
        let source = &*book.source;
        source.expect_walk()?;
        for index in 0..graph.len() {
            let here = graph.reached(index);
            let known = packed(source.node(here.key, &here.position)?);
            if known.searches().next().is_some() {
                self.done.read += 1;
                self.take_searches(here.key, known);
            }
        }
        Ok(())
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

    fn pass_over(&mut self, describe: &dyn Fn() -> String) {
        self.done.unread += 1;
        self.done.first_unread.get_or_insert_with(describe);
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
