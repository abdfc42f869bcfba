//! The openings that a name can mean, each with its rows and how well it is known.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use super::fit::{Fit, Wording};
use super::words::{Name, Names, Part, fold};
use super::{Hit, codes};
use crate::chess::Key;
use crate::library::{Library, Variation};

/// One opening and its branches, such as all the rows whose names start `Ruy Lopez: Berlin Defense`.
#[derive(Clone, Debug)]
pub(super) struct Meaning {
    /// The row that stands for the opening.
    pub(super) head: Hit,
    /// The head first.
    pub(super) hits: Vec<Hit>,
    pub(super) fit: Fit,
    /// How likely it is to be meant, among meanings of the same form and kind.
    pub(super) weight: f64,
}

impl Meaning {
    /// The likelier meaning is the lesser.
    pub(super) fn compare(&self, other: &Meaning) -> Ordering {
        let by_fit = (self.fit.form, self.fit.kind).cmp(&(other.fit.form, other.fit.kind));
        by_fit.then(other.weight.total_cmp(&self.weight)).then(self.head.ply.cmp(&other.head.ply))
    }
}

/// The rows among which a name is looked up.
pub(super) struct Scope<'a> {
    pub(super) library: &'a Library,
    pub(super) names: &'a Names,
    allows: &'a dyn Fn(&Variation) -> bool,
}

impl<'a> Scope<'a> {
    pub(super) fn new(library: &'a Library, allows: &'a dyn Fn(&Variation) -> bool) -> Scope<'a> {
        Scope { library, names: Names::of(library), allows }
    }

    pub(super) fn variation(&self, hit: Hit) -> &'a Variation {
        &self.library.variations()[hit.row]
    }

    pub(super) fn name(&self, hit: Hit) -> &'a Name {
        &self.names.by_row[hit.row]
    }

    pub(super) fn position(&self, hit: Hit) -> Key {
        self.variation(hit).line.keys()[hit.ply]
    }

    /// Every meaning whose name has these words, in no order.
    pub(super) fn matching(&self, words: &[String]) -> Vec<Meaning> {
        let wording = Wording::new(words);
        let mut groups: BTreeMap<&[Part], (Fit, Vec<Hit>)> = BTreeMap::new();
        for hit in self.rows() {
            let name = self.name(hit);
            if let Some(fit) = wording.fit(name) {
                let (_, hits) = groups.entry(&name.parts[..fit.depth]).or_insert((fit, Vec::new()));
                hits.push(hit);
            }
        }
        groups.into_values().filter_map(|(fit, hits)| self.meaning(hits, fit)).collect()
    }

    /// The rows whose names start with just these words.
    pub(super) fn under(&self, words: &[String]) -> Option<Meaning> {
        let hits: Vec<Hit> = self.rows().filter(|&hit| self.name(hit).depth_of(words).is_some()).collect();
        let depth = self.name(*hits.first()?).depth_of(words)?;
        self.meaning(hits, Fit::exact(depth))
    }

    /// What the glossary points to: a row's name, or moves.
    pub(super) fn target(&self, target: &str) -> Option<Meaning> {
        let Some(mut hits) = codes::select(self.library, target) else { return self.under(&fold(target)) };
        hits.retain(|&hit| (self.allows)(self.variation(hit)));
        self.meaning(hits, Fit::exact(0))
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Hit> {
        let rows = (0..self.names.by_row.len()).map(|row| Hit::whole_row(self.library, row));
        rows.filter(|&hit| (self.allows)(self.variation(hit)))
    }

    fn meaning(&self, mut hits: Vec<Hit>, fit: Fit) -> Option<Meaning> {
        hits.sort_by_cached_key(|&hit| {
            let line = &self.variation(hit).line;
            let is_branch = self.name(hit).parts.len() != fit.depth;
            (is_branch, line.len() - hit.ply, line.len(), Reverse(self.familiarity(line.key())))
        });
        let head = *hits.first()?;
        let played = hits.iter().map(|&hit| self.familiarity(self.position(hit))).max()?;
        // Games show that a position is played; named branches, that it is played under this name.
        let weight = (played as f64 + 1.0) * hits.len() as f64 / fit.looseness;
        Some(Meaning { head, hits, fit, weight })
    }

    fn familiarity(&self, position: Key) -> u64 {
        self.library.familiarity(position).unwrap_or(0)
    }
}
