//! A query as positions: those that a game should end under, and the lines that lead there.

use std::sync::Arc;

use super::{Hit, Selection, negated, select, terms};
use crate::chess::{Key, KeySet, Label, Line};
use crate::error::Result;
use crate::names::{Catalog, Variation};

/// Where a game stands with a target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Standing {
    /// The game would count as one of the selected openings if it ended here.
    pub(crate) is_inside: bool,
    /// It has passed a position that was selected by its moves, so any later name will do.
    pub(crate) has_passed: bool,
}

/// A selected line, as far as it is selected.
#[derive(Clone, Debug)]
pub(crate) struct SelectedLine {
    pub(crate) line: Arc<Line>,
    pub(crate) plies: usize,
    pub(crate) is_own: bool,
    /// It is the line that stands for one of the openings.
    pub(crate) is_defining: bool,
}

/// The lines of an opening's family that pass through it under other names, as 4. c3 does the Giuoco Piano.
#[derive(Clone, Debug)]
struct Branches {
    trunk: Key,
    names: Vec<Key>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Target {
    lines: Vec<SelectedLine>,
    branches: Vec<Branches>,
    count: usize,
    note: Option<String>,
    is_respelled: bool,
    /// Every position that has a name. The user's names do not count, or saving a line would take it out of its opening.
    named: KeySet,
    selected: KeySet,
    excluded: KeySet,
    /// Positions that were selected by their moves.
    positions: KeySet,
}

impl Target {
    /// As [`select`], but moves need not be those of any row.
    pub(crate) fn of(library: &dyn Catalog, query: &str) -> Result<Target> {
        let named = library.variations().iter().filter(|row| has_name(row)).map(|row| row.line.key()).collect();
        let mut target = Target { named, ..Target::default() };
        let mut listed = Vec::new();
        for term in terms(query)? {
            let unwanted = negated(library, term);
            match unlisted_line(library, unwanted.unwrap_or(term)) {
                Some(line) if unwanted.is_some() => _ = target.excluded.insert(line.key()),
                Some(line) => {
                    target.positions.insert(line.key());
                    target.lines.push(SelectedLine {
                        plies: line.len(),
                        line: line.into(),
                        is_own: false,
                        is_defining: true,
                    });
                }
                None => listed.push(term),
            }
        }
        if target.positions.is_empty() && target.excluded.is_empty() {
            target.add(library, &select(library, query)?);
        } else if !listed.is_empty() {
            target.add(library, &select(library, &listed.join(";"))?);
        }
        let rest = library.variations().iter().filter(|row| !target.excludes(row.line.key()));
        target.count = if target.is_open() { rest.count() } else { target.lines.len() };
        Ok(target)
    }

    fn add(&mut self, library: &dyn Catalog, selection: &Selection) {
        self.note = selection.note();
        self.is_respelled = selection.is_respelled;
        self.excluded.extend(&selection.excluded);
        if selection.is_open {
            return;
        }
        let is_own = selection.variations(library).all(|row| row.own);
        for (hit, row) in selection.hits.iter().zip(selection.variations(library)) {
            let positions = if hit.by_moves || is_own { &mut self.positions } else { &mut self.selected };
            positions.insert(hit.position);
            let plies = if row.own { row.line.len() } else { hit.ply };
            let is_defining = selection.heads.iter().any(|head| head.row == hit.row);
            self.lines.push(SelectedLine { line: row.line.clone(), plies, is_own: row.own, is_defining });
        }
        let by_name = selection.heads.iter().filter(|head| !head.by_moves);
        self.branches.extend(by_name.map(|&head| branches(library, head)));
    }

    /// Empty where the query only leaves openings out.
    pub(crate) fn lines(&self) -> &[SelectedLine] {
        &self.lines
    }

    /// The lines that are meant, also where the query only leaves some out.
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// Which meaning or spelling of a name was taken.
    pub(crate) fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    pub(crate) fn is_respelled(&self) -> bool {
        self.is_respelled
    }

    /// Whether the query only leaves openings out.
    pub(crate) fn is_open(&self) -> bool {
        self.lines.is_empty()
    }

    /// Whether nothing but the user's own lines is selected.
    pub(crate) fn is_own(&self) -> bool {
        !self.is_open() && self.lines.iter().all(|line| line.is_own)
    }

    /// Also selects the other names of each family whose trunk, the position of an opening, is only its start.
    pub(crate) fn include_branches(&mut self, is_only_start: impl Fn(Key) -> bool) {
        for branches in self.branches.iter().filter(|branches| is_only_start(branches.trunk)) {
            self.selected.extend(&branches.names);
        }
    }

    pub(crate) fn excludes(&self, key: Key) -> bool {
        self.excluded.contains(&key)
    }

    /// The standing before the first position of a game.
    pub(crate) fn start(&self) -> Standing {
        Standing { is_inside: self.is_open(), has_passed: self.is_open() }
    }

    /// The standing once a game has come to a position. The last named one decides, as it does a game's name.
    pub(crate) fn arrive(&self, before: Standing, key: Key) -> Standing {
        let is_passing = self.positions.contains(&key);
        let has_passed = before.has_passed || is_passing;
        let is_inside = if self.excludes(key) {
            false
        } else if is_passing || self.selected.contains(&key) {
            true
        } else if self.named.contains(&key) {
            has_passed
        } else {
            before.is_inside
        };
        Standing { is_inside, has_passed }
    }
}

fn has_name(row: &Variation) -> bool {
    !row.own && row.fault.is_none() && row.label != Label::default()
}

/// Legal moves to a position that no row has.
fn unlisted_line(library: &dyn Catalog, term: &str) -> Option<Line> {
    Line::read(term).ok().filter(|line| line.len() > 0 && select(library, term).is_err())
}

fn branches(library: &dyn Catalog, head: Hit) -> Branches {
    let opening = &library.variations()[head.row];
    let trunk = head.position;
    let family = library.variations().iter().filter(|row| row.label.family() == opening.label.family());
    let names = family.filter(|row| row.line.keys().contains(&trunk)).map(|row| row.line.key()).collect();
    Branches { trunk, names }
}
