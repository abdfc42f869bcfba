//! A thorough look at a book, which opening it only samples.

mod description;

use std::path::Path;

use self::description::Describer;
use crate::book::{Graph, Library, MAX_POSITIONS, MemoryBook, PolyglotReader, Source, TbkReader};
use crate::chess::{Key, fen};
use crate::error::Result;
use crate::formats;

pub(crate) use self::description::Description;

const MAX_FAULTS: usize = 100;
/// What is described of a book that is too large or too damaged to be listed.
const MAX_EXPLORED: usize = 2_000_000;

#[derive(Debug)]
pub(crate) struct Checked {
    pub(crate) format: &'static str,
    pub(crate) positions: u64,
    pub(crate) description: Description,
    /// The description is of the positions nearest to the start alone.
    pub(crate) is_partial: bool,
    pub(crate) entries: u64,
    pub(crate) faults: Vec<String>,
}

struct Faults<'a> {
    path: &'a Path,
    found: Vec<String>,
}

impl Faults<'_> {
    fn note(&mut self, cause: impl std::fmt::Display) {
        if self.found.len() < MAX_FAULTS {
            self.found.push(format!("{}: {cause}", self.path.display()));
        }
    }
}

/// Describes a book, and finds damage and the illegal moves that play can reach.
pub(crate) fn check(path: &Path, library: &Library) -> Result<Checked> {
    let mut faults = Faults { path, found: Vec::new() };
    let book = formats::open(path, library, &mut faults.found)?;
    let entries = book.source.entries().unwrap_or(0);
    if book.source.entries() == Some(0) {
        faults.note("the book is empty");
    }
    let source = &*book.source;
    book.tbk().map_or(Ok(()), TbkReader::back_up_unsaved)?;
    let is_whole = match book.polyglot() {
        Some(reader) => check_order(reader, &mut faults)? && reader.cut().is_none(),
        None => true,
    };
    // Each entry may lead to a position of its own.
    let fits = entries <= MAX_POSITIONS as u64 / 2;
    let mut positions = source.verify()?;
    let mut describer = Describer::default();
    for found in source.records().into_iter().flatten().take_while(|_| is_whole) {
        let (key, record) = found?;
        positions += 1;
        if fits {
            describer.list(key, &record)?;
        }
    }
    let mut is_partial = false;
    if describer.graph.len() == 0 {
        let explored = MemoryBook::explore(source, MAX_EXPLORED)?;
        is_partial = explored.graph.len() >= MAX_EXPLORED;
        explored.all().try_for_each(|(key, record)| describer.list(key, &record))?;
    }
    describer.graph.link_whole()?;
    check_moves(&describer.graph, source, &mut faults)?;
    let description = describer.finish(source, library.stack())?;
    // A repertoire's chapters may all start from positions of their own.
    if positions > 0 && description.reached == 0 && book.source.starts().is_empty() {
        faults.note("no position in it can be reached from the start, so it is cut short or not for standard chess");
    }
    let positions = if book.source.entries().is_some() && is_whole { positions } else { description.reached as u64 };
    Ok(Checked { format: book.format, positions, description, is_partial, entries, faults: faults.found })
}

fn check_order(reader: &PolyglotReader, faults: &mut Faults) -> Result<bool> {
    let mut previous = Key(0);
    let mut is_in_order = true;
    for (number, entry) in (1u64..).zip(reader.all()) {
        let key = entry?.key;
        if key < previous {
            faults.note(format!("entry {number} is out of order, so look-ups can miss it"));
            is_in_order = false;
        }
        previous = key;
    }
    Ok(is_in_order)
}

fn check_moves(graph: &Graph, source: &dyn Source, faults: &mut Faults) -> Result<()> {
    let has_illegal_moves = |&index: &usize| graph.is_reached(index) && graph.unlinked(index).next().is_some();
    for here in (0..graph.len()).filter(has_illegal_moves).map(|index| graph.replay(index)) {
        let record = source.record(here.key, &here.position)?;
        for (_, mv) in
            graph.unlinked(here.index).filter(|&(_, mv)| record.edge(mv).is_none_or(|edge| edge.weight != Some(0)))
        {
            faults.note(format!("{mv} is illegal in {}, and is never played", fen(&here.position)));
        }
    }
    Ok(())
}
