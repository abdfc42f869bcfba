//! What to offer for a query that matches nothing.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::FoldedNames;
use super::words::{FoldedName, fold};
use crate::chess::Line;
use crate::error::Error;
use crate::names::Catalog;
use crate::text::excerpt;

const MAX_SUGGESTIONS: usize = 3;
/// Likeness runs from 0, for no letter in common, to 1.
const NEAR_ENOUGH: f64 = 0.6;
const LIKENESS_OF_A_START: f64 = 0.9;

pub(super) fn no_match(library: &dyn Catalog, term: &str) -> Error {
    let first_word = term.split_whitespace().next().unwrap_or("");
    let looks_like_moves = term.starts_with("1.") || Line::read(first_word).is_ok_and(|line| line.len() > 0);
    let advice = match Line::read(term) {
        Err(cause) if looks_like_moves => cause.to_string(),
        Ok(_) if looks_like_moves => {
            "no line reaches that position; `tabiya probe --moves` shows what is known of it".into()
        }
        _ => match near_misses(library, term).join("; ") {
            names if names.is_empty() => "`tabiya list` shows what there is".into(),
            names => format!("did you mean: {names}"),
        },
    };
    let separator = match term {
        _ if term.contains(" not ") => " (`not` takes a `;` before it)",
        _ if term.contains(',') => " (several openings take a `;` between them)",
        _ => "",
    };
    Error::Unmet(format!("no match for `{}`{separator}; {advice}", excerpt(term)))
}

/// The rows with a word that starts with each of the typed ones, the best known first.
pub(super) fn completions(library: &dyn Catalog, typed: &str) -> Vec<usize> {
    let starts = fold(typed);
    best_known(library, |name| starts.iter().all(|start| name.words().any(|word| word.starts_with(start))))
}

fn best_known(library: &dyn Catalog, is_wanted: impl Fn(&FoldedName) -> bool) -> Vec<usize> {
    let names = &FoldedNames::of(library).by_row;
    let mut rows: Vec<usize> = (0..names.len()).filter(|&row| is_wanted(&names[row])).collect();
    rows.sort_by_cached_key(|&row| {
        let line = &library.variations()[row].line;
        (Reverse(library.familiarity(line.key())), line.len())
    });
    rows
}

fn near_misses<'a>(library: &'a dyn Catalog, term: &str) -> Vec<&'a str> {
    let typed = fold(&excerpt(term));
    let mean_likeness =
        |name: &FoldedName| typed.iter().map(|word| likeness(word, name)).sum::<f64>() / typed.len().max(1) as f64;
    let mut rows = best_known(library, |name| mean_likeness(name) >= NEAR_ENOUGH);
    // Positive floats are in the order of their bits.
    rows.sort_by_cached_key(|&row| Reverse(mean_likeness(&FoldedNames::of(library).by_row[row]).to_bits()));
    let mut seen = HashSet::new();
    let names = rows.into_iter().filter_map(|row| library.variations()[row].label.name());
    names.filter(|&name| seen.insert(name)).take(MAX_SUGGESTIONS).collect()
}

/// How like the typed word the nearest word of a name is.
fn likeness(typed: &str, name: &FoldedName) -> f64 {
    name.words()
        .map(|word| {
            if word.starts_with(typed) {
                LIKENESS_OF_A_START
            } else {
                strsim::normalized_damerau_levenshtein(typed, word)
            }
        })
        .fold(0.0, f64::max)
}
