//! The opening of a line that may start from a set-up position, and lines gathered by their openings.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::opening_index::{OpeningIndex, Placed};
use crate::book::Library;
use crate::chess::{Eco, Key, Label, Line, Outcome, Results, is_chess960};
use crate::error::Result;
use crate::names::Catalog;

pub(crate) struct Namer<'a> {
    library: &'a Library,
    /// It takes a walk through the book, so it is made when first needed.
    index: Option<OpeningIndex>,
    /// The lines that were placed by their likeness to another.
    pub(super) guesses: u64,
}

impl<'a> Namer<'a> {
    pub(crate) fn new(library: &'a Library) -> Namer<'a> {
        Namer { library, index: None, guesses: 0 }
    }

    /// The line's positions from the standard start. `None` where it is like no opening.
    pub(crate) fn keys(&mut self, line: &Line) -> Result<Option<Vec<Key>>> {
        if line.keys()[0] == Key::START {
            return Ok(Some(line.keys().to_vec()));
        }
        if self.index.is_none() && !is_chess960(line.position()) {
            self.index = Some(OpeningIndex::new(self.library)?);
        }
        let Some(Placed { line: way, is_guess }) = self.index.as_mut().and_then(|index| index.place(&line.start()))
        else {
            return Ok(None);
        };
        if is_guess {
            self.guesses += 1;
        }
        Ok(Some([way.keys(), &line.keys()[1..]].concat()))
    }

    pub(crate) fn label(&mut self, line: &Line) -> Result<Option<Label>> {
        if is_chess960(line.position()) {
            return Ok(Some(Label::read("Chess960")));
        }
        Ok(self.keys(line)?.and_then(|keys| self.library.name_of(&keys)))
    }
}

/// The games or positions of one opening, such as the Sicilian Defense.
#[derive(Debug, Default)]
pub(crate) struct Family {
    /// `None` gathers what has no name.
    pub(crate) name: Option<String>,
    pub(crate) count: u64,
    pub(crate) results: Results,
    codes: BTreeMap<Eco, u64>,
}

impl Family {
    /// The commonest of its codes.
    pub(crate) fn eco(&self) -> Option<Eco> {
        self.codes.iter().rev().max_by_key(|(_, count)| **count).map(|(eco, _)| *eco)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Families(BTreeMap<Option<String>, Family>);

impl Families {
    pub(crate) fn add(&mut self, label: Option<&Label>, outcome: Option<Outcome>) {
        let name = label.map(Label::family).filter(|name| !name.is_empty()).map(str::to_owned);
        let family = self.0.entry(name.clone()).or_insert(Family { name, ..Family::default() });
        family.count += 1;
        family.results += outcome.map(Results::of).unwrap_or_default();
        if let Some(eco) = label.and_then(|label| label.eco) {
            *family.codes.entry(eco).or_default() += 1;
        }
    }

    /// The largest first.
    pub(crate) fn sorted(&self) -> Vec<&Family> {
        let mut families = Vec::from_iter(self.0.values());
        families.sort_by_key(|family| Reverse(family.count));
        families
    }
}
