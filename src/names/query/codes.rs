//! Terms that are no names: classes, categories, ECO codes, moves and files.

use std::ops::RangeInclusive;

use super::Hit;
use crate::chess::{Eco, Key, Line};
use crate::names::{Catalog, Category, Class, Variation};

/// `None` if the term has none of these forms.
pub(super) fn select(library: &dyn Catalog, term: &str) -> Option<Vec<Hit>> {
    if let Some(class) = Class::ALL.into_iter().find(|&class| names_class(term, class)) {
        return Some(whole_rows(library, |variation| variation.class() == class));
    }
    if let Some(category) = Category::from_code(term) {
        return Some(whole_rows(library, |variation| variation.category == category));
    }
    if let Some(range) = eco_range(term) {
        return Some(whole_rows(library, |variation| variation.label.eco.is_some_and(|eco| range.contains(&eco))));
    }
    let line = Line::read(term).ok().filter(|line| line.len() > 0)?;
    Some(through(library, line.key()))
}

/// A category's code, in other letter case than its own.
pub(super) fn is_respelled_category(term: &str) -> bool {
    Category::from_code(term).is_some_and(|category| category.code() != term)
}

/// `B90`, `B20-B99` or `B20-99`.
pub(super) fn eco_range(term: &str) -> Option<RangeInclusive<Eco>> {
    let term = term.to_ascii_uppercase();
    let (low, high) = term.split_once(['-', '–']).unwrap_or((&term, &term));
    let low = Eco::read(low.trim())?;
    let high = Eco::read(high.trim()).or_else(|| Eco::read(&format!("{}{}", low.volume, high.trim())))?;
    Some(low.min(high)..=low.max(high))
}

pub(super) fn through(library: &dyn Catalog, position: Key) -> Vec<Hit> {
    let mut hits = Vec::new();
    for (row, variation) in library.variations().iter().enumerate() {
        if let Some(ply) = variation.line.keys().iter().position(|&key| key == position) {
            hits.push(Hit { row, ply, position, by_moves: true });
        }
    }
    hits
}

pub(super) fn in_file(library: &dyn Catalog, term: &str) -> Vec<Hit> {
    whole_rows(library, |variation| variation.file.eq_ignore_ascii_case(term))
}

fn names_class(term: &str, class: Class) -> bool {
    let is_term = |name: &str| name.eq_ignore_ascii_case(term) || name.replace('-', " ").eq_ignore_ascii_case(term);
    is_term(class.code()) || is_term(class.title())
}

fn whole_rows(library: &dyn Catalog, wanted: impl Fn(&Variation) -> bool) -> Vec<Hit> {
    let rows = library.variations().iter().enumerate();
    rows.filter(|(_, variation)| wanted(variation)).map(|(row, _)| Hit::whole_row(library, row)).collect()
}
