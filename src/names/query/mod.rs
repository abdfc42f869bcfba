//! The query syntax that every command and the `Opening` options share.

mod advice;
mod codes;
mod fit;
mod glossary;
mod meaning;
mod naming;
mod sequel;
mod spelling;
mod target;
mod words;

pub(crate) use self::target::{Standing, Target};
pub(crate) use self::words::has_kinds_of;
use std::collections::{BTreeSet, HashSet};

pub(super) use words::FoldedNames;

use super::{Catalog, Variation};
use crate::chess::{Key, KeySet};
use crate::error::{Error, Result};
use crate::text::excerpt;

const MAX_QUERY: usize = 4096;

/// One selected row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    row: usize,
    /// The ply at which the selected opening is on the board.
    ply: usize,
    position: Key,
    /// Selected for passing through that position, whatever its name.
    by_moves: bool,
}

impl Hit {
    fn whole_row(library: &dyn Catalog, row: usize) -> Hit {
        let line = &library.variations()[row].line;
        Hit { row, ply: line.len(), position: line.key(), by_moves: false }
    }
}

/// What a query means, and what else it matches.
#[derive(Debug)]
pub(crate) struct Selection {
    /// The rows that are meant, in the library's order. Never empty.
    pub(crate) hits: Vec<Hit>,
    /// The row that stands for the query, and how much of it does.
    best: Hit,
    /// Every row that matches, best first.
    matches: Vec<usize>,
    notes: Vec<String>,
    /// Some word was taken for a misspelling.
    pub(crate) is_respelled: bool,
    /// The row that stands for each of the openings.
    heads: Vec<Hit>,
    /// The positions that `not` has taken away.
    excluded: KeySet,
    /// Every alternative has a `not`, so all else is meant, with a name or without.
    is_open: bool,
}

impl Selection {
    /// The lines that are meant, in the order of `hits`.
    pub(crate) fn variations<'a>(&self, library: &'a dyn Catalog) -> impl Iterator<Item = &'a Variation> {
        self.hits.iter().map(|hit| &library.variations()[hit.row])
    }

    /// Every line that matches, best first: also those of meanings that were not taken.
    pub(crate) fn matches<'a>(&self, library: &'a dyn Catalog) -> impl Iterator<Item = &'a Variation> {
        self.matches.iter().map(|&row| &library.variations()[row])
    }

    /// The one line that stands for the query.
    pub(crate) fn best(&self, library: &dyn Catalog) -> Variation {
        let row = library.variations()[self.best.row].clone();
        if self.best.ply == row.line.len() {
            return row;
        }
        // No row ends at this opening, and this one goes on to another.
        let line = row.line.prefix(self.best.ply);
        Variation { label: library.name_of(line.keys()).unwrap_or_default(), line: line.into(), fault: None, ..row }
    }

    /// Where a name has several common meanings: which one was taken, and the others.
    pub(crate) fn note(&self) -> Option<String> {
        (!self.notes.is_empty()).then(|| self.notes.join(". "))
    }

    /// Rows with no second meaning, which are best shown by the one that ends soonest after its hit.
    fn of(library: &dyn Catalog, hits: Vec<Hit>) -> Option<Selection> {
        let best = hits.iter().min_by_key(|hit| {
            let variation = &library.variations()[hit.row];
            (variation.line.len() - hit.ply, variation.line.len(), variation.label.name().map(str::len))
        })?;
        let matches = hits.iter().map(|hit| hit.row).collect();
        // A code or a category is no one opening.
        let heads = Vec::from_iter(best.by_moves.then_some(*best));
        let best = Hit::whole_row(library, best.row);
        Some(Selection {
            best,
            matches,
            hits,
            notes: Vec::new(),
            is_respelled: false,
            heads,
            excluded: KeySet::default(),
            is_open: false,
        })
    }

    /// Takes away every row that matches `unwanted`, in any meaning. `None` if that leaves none.
    fn without(mut self, library: &dyn Catalog, term: &str, unwanted: &Selection) -> Option<Selection> {
        let mut rows = BTreeSet::from_iter(unwanted.matches.iter().copied());
        // Inside the Sicilian, `not french` can only mean its French Variation.
        if !self.is_open {
            rows.extend(
                self.matches
                    .iter()
                    .copied()
                    .filter(|row| words::mentions(library.variations()[*row].label.name().unwrap_or(""), term)),
            );
        }
        self.excluded.extend(rows.iter().map(|&row| library.variations()[row].line.key()));
        self.excluded.extend(unwanted.hits.iter().map(|hit| hit.position));
        self.notes.extend(unwanted.notes.iter().cloned());
        self.hits.retain(|hit| !rows.contains(&hit.row));
        self.matches.retain(|row| !rows.contains(row));
        let rest = Selection::of(library, self.hits.clone())?;
        if rows.contains(&self.best.row) {
            self.best = rest.best;
        }
        Some(self)
    }

    /// Adds the rows of another selection after these.
    fn join(&mut self, other: Selection) {
        self.hits.extend(other.hits);
        self.matches.extend(other.matches);
        self.notes.extend(other.notes);
        self.heads.extend(other.heads);
        self.is_respelled |= other.is_respelled;
        self.drop_repeats();
    }

    fn drop_repeats(&mut self) {
        self.hits.sort_by_key(|hit| hit.row);
        self.hits.dedup_by_key(|hit| hit.row);
        let mut seen = HashSet::new();
        self.matches.retain(|&row| seen.insert(row));
        self.notes.dedup();
    }
}

/// The alternatives of a query.
fn terms(query: &str) -> Result<impl Iterator<Item = &str>> {
    if query.len() > MAX_QUERY {
        return Err(Error::Usage(format!(
            "the query is over the limit of {MAX_QUERY} bytes; give a name, a code or a few moves"
        )));
    }
    Ok(query.split(';').map(str::trim).filter(|term| !term.is_empty()))
}

pub(crate) fn select(library: &dyn Catalog, query: &str) -> Result<Selection> {
    let terms = terms(query)?;
    // A name may hold a `;` itself.
    if query.contains(';')
        && let Some(selection) = naming::exactly(library, query.trim())
    {
        return Ok(selection);
    }
    let mut whole: Option<Selection> = None;
    let mut unwanted = Vec::new();
    for term in terms {
        if let Some(term) = negated(library, term) {
            unwanted.push((term, select_typed(library, term)?));
            continue;
        }
        let selection = select_typed(library, term)?;
        match &mut whole {
            Some(whole) => whole.join(selection),
            None => whole = Some(selection),
        }
    }
    if whole.is_none() && !unwanted.is_empty() {
        let everything = (0..library.variations().len()).map(|row| Hit::whole_row(library, row)).collect();
        whole = Selection::of(library, everything).map(|everything| Selection { is_open: true, ..everything });
    }
    let whole = whole.ok_or_else(|| advice::no_match(library, query))?;
    let rest = unwanted.iter().try_fold(whole, |rest, (term, unwanted)| rest.without(library, term, unwanted));
    rest.ok_or_else(|| Error::Unmet(format!("`{}` leaves no line; take away less with `not`", excerpt(query))))
}

/// What follows `not`, unless a line is called by the whole term.
fn negated<'a>(library: &dyn Catalog, term: &'a str) -> Option<&'a str> {
    let (word, rest) = term.split_once(char::is_whitespace)?;
    (word.eq_ignore_ascii_case("not") && naming::exactly(library, term).is_none()).then(|| rest.trim())
}

fn select_typed(library: &dyn Catalog, term: &str) -> Result<Selection> {
    let selection = select_term(library, term).or_else(|| spelling::select(library, term));
    selection.ok_or_else(|| advice::no_match(library, term))
}

/// One alternative of a query, as it is spelt.
fn select_term(library: &dyn Catalog, term: &str) -> Option<Selection> {
    if let Some(hits) = codes::select(library, term) {
        return select_coded(library, term, hits);
    }
    if let Some((code, name)) = term.split_once(' ')
        && let Some(range) = codes::eco_range(code)
    {
        let has_code = |variation: &Variation| variation.label.eco.is_some_and(|eco| range.contains(&eco));
        return naming::select(library, name.trim(), &has_code);
    }
    naming::select(library, term, &|_| true)
        .or_else(|| sequel::select(library, term))
        .or_else(|| Selection::of(library, codes::in_file(library, term)))
}

/// A term that reads as a code or as moves may be a name as well.
fn select_coded(library: &dyn Catalog, term: &str, hits: Vec<Hit>) -> Option<Selection> {
    let coded = Selection::of(library, hits);
    // `Qgd` is the category, which also holds the Slav; `QGD` is the Queen's Gambit Declined.
    if codes::is_respelled_category(term)
        && glossary::entry(&words::fold(term)).is_some()
        && let Some(mut named) = naming::select(library, term, &|_| true)
    {
        named.matches.extend(coded.into_iter().flat_map(|coded| coded.matches));
        named.drop_repeats();
        return Some(named);
    }
    let Some(mut named) = naming::exactly(library, term) else { return coded };
    if let Some(coded) = coded {
        named.join(coded);
    }
    Some(named)
}

/// The rows for a query that is still being typed, best first: a word may be just begun.
pub(crate) fn search(library: &dyn Catalog, typed: &str) -> Vec<usize> {
    let (mut rows, first) = match select(library, typed) {
        Ok(selection) => (selection.matches, Some(selection.best.row)),
        Err(_) => (advice::completions(library, typed), None),
    };
    rows.sort_by_key(|&row| Some(row) != first);
    rows
}
