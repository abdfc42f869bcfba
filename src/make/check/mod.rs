//! A thorough look at a book, which opening it only samples.

mod description;

use std::path::Path;

use self::description::Describer;
use crate::book::bridges::{Continuations, walk_with_bridges};
use crate::book::{Graph, Library, PolyglotReader, Source, legal, roots};
use crate::chess::{Key, fen};
use crate::error::Result;
use crate::formats;

pub(crate) use self::description::Description;

const MAX_FAULTS: usize = 100;
/// Enough for any book made from games, and a bound on memory for the others.
const MAX_WALK: usize = 2_000_000;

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
    book.source.expect_walk()?;
    let is_whole = match book.source.as_polyglot() {
        Some(reader) => check_order(reader, &mut faults)? && reader.cut().is_none(),
        None => true,
    };
    let mut wanted = Vec::new();
    let mut positions = book.source.verify()?;
    for found in book.source.records().into_iter().flatten().take_while(|_| is_whole) {
        let (key, _) = found?;
        positions += 1;
        if wanted.len() < MAX_WALK {
            wanted.push(key);
        }
    }
    let mut describer = Describer::default();
    let graph = check_moves(&*book.source, wanted, &mut describer, &mut faults)?;
    let description = describer.finish(&graph, &*book.source, &library.stack)?;
    // A repertoire's chapters may all start from positions of their own.
    if positions > 0 && description.reached == 0 && book.source.starts().is_empty() {
        faults.note("no position in it can be reached from the start, so it is cut short or not for standard chess");
    }
    let positions = if book.source.entries().is_some() && is_whole { positions } else { description.reached as u64 };
    Ok(Checked {
        format: book.format,
        positions,
        description,
        is_partial: graph.len() >= MAX_WALK,
        entries,
        faults: faults.found,
    })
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

fn check_moves(source: &dyn Source, wanted: Vec<Key>, describer: &mut Describer, faults: &mut Faults) -> Result<Graph> {
    walk_with_bridges(roots(source)?, wanted, |walk, here| {
        let record = source.record(here.key, &here.position)?;
        let mut ways = Continuations { moves: Vec::new(), is_closed: walk.len() >= MAX_WALK };
        for edge in &record.without_removed().edges {
            match edge.mv.legal_in(&here.position) {
                Some(mv) if walk.len() < MAX_WALK => ways.moves.push(mv),
                None if edge.weight != Some(0) => {
                    faults.note(format!("{} is illegal in {}, and is never played", edge.mv, fen(&here.position)));
                }
                _ => {}
            }
        }
        describer.visit(here, &legal(record, &here.position));
        Ok(ways)
    })
}
