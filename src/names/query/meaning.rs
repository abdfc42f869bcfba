//! The openings that a name can mean, each with its rows and how well it is known.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::fit::{Fit, Wording};
use super::words::{FoldedName, Part, fold};
use super::{FoldedNames, Hit, codes};
use crate::names::{Catalog, Variation};

/// A row that is a ply longer must be this many times better known to stand for an opening.
const COST_OF_A_PLY: f64 = 1.5;

/// How far a row is from being just the opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    names_a_branch: bool,
    plies_past: usize,
}

/// One opening and its branches, such as all the rows whose names start `Ruy Lopez: Berlin Defense`.
#[derive(Clone, Debug)]
pub(super) struct Meaning {
    /// The row that stands for the opening.
    pub(super) head: Hit,
    /// The head, then the others in the library's order.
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
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub(super) library: &'a dyn Catalog,
    pub(super) names: &'a FoldedNames,
    allows: &'a dyn Fn(&Variation) -> bool,
}

impl<'a> Scope<'a> {
    pub(super) fn new(library: &'a dyn Catalog, allows: &'a dyn Fn(&Variation) -> bool) -> Scope<'a> {
        Scope { library, names: FoldedNames::of(library), allows }
    }

    pub(super) fn variation(&self, hit: Hit) -> &'a Variation {
        &self.library.variations()[hit.row]
    }

    pub(super) fn name(&self, hit: Hit) -> &'a FoldedName {
        &self.names.by_row[hit.row]
    }

    /// Whether a row goes through the position of another hit.
    pub(super) fn passes(&self, hit: Hit, through: Hit) -> bool {
        self.variation(hit).line.keys().contains(&through.position)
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
        let head = self.head(&hits, fit)?;
        hits.sort_by_key(|hit| hit.row != head.row);
        let played = hits.iter().map(|hit| self.library.renown(hit.position)).reduce(f64::max)?;
        // Games show that a position is played; named branches, that it is played under this name.
        // An imported repertoire has hundreds of rows, and shows no such thing.
        let branches = hits.iter().filter(|&&hit| !self.variation(hit).own).count().max(1);
        let weight = played * branches as f64 / fit.looseness;
        Some(Meaning { head, hits, fit, weight })
    }

    /// Of the rows that name the opening itself, the shortest may come by a move order that nobody plays.
    fn head(&self, hits: &[Hit], fit: Fit) -> Option<Hit> {
        let shortest = *hits.iter().min_by_key(|&&hit| (self.distance(hit, fit), self.variation(hit).line.len()))?;
        let mut head = shortest;
        for &hit in hits {
            let is_peer = self.distance(hit, fit) == self.distance(shortest, fit);
            if is_peer && !self.passes(hit, shortest) && self.prominence(hit) > self.prominence(head) {
                head = hit;
            }
        }
        Some(head)
    }

    fn distance(&self, hit: Hit, fit: Fit) -> Distance {
        Distance {
            names_a_branch: self.name(hit).parts.len() != fit.depth,
            plies_past: self.variation(hit).line.len() - hit.ply,
        }
    }

    fn prominence(&self, hit: Hit) -> f64 {
        let line = &self.variation(hit).line;
        self.library.renown(line.key()) / COST_OF_A_PLY.powi(line.len() as i32)
    }
}
