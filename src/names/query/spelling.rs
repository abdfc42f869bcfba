//! Takes a misspelt name for the opening that is clearly the nearest.

use std::collections::BTreeSet;

use super::words::fold;
use super::{FoldedNames, Selection, glossary, select_term};
use crate::names::Catalog;
use crate::text::excerpt;

/// A word of at least this many letters may have one slip, and from the second length two.
const ONE_SLIP: usize = 5;
const TWO_SLIPS: usize = 8;
/// Of two openings that are as near, one must be this many times better known.
const CLEAR_LEAD: f64 = 10.0;
const SEPARATORS: [char; 4] = [' ', '-', ',', ':'];
/// Bounds on the work for one term.
const MAX_PIECES: usize = 24;
const MAX_SPELLINGS: usize = 16;

pub(super) fn select(library: &dyn Catalog, term: &str) -> Option<Selection> {
    let mut found: Vec<Selection> =
        spellings(library, term).iter().filter_map(|spelling| select_term(library, spelling)).collect();
    let renown = |selection: &Selection| library.renown(selection.best.position);
    found.sort_by(|one, other| renown(other).total_cmp(&renown(one)));
    let mut found = found.into_iter();
    let mut nearest = found.next()?;
    let rival = found.find(|other| other.best.row != nearest.best.row);
    if rival.is_some_and(|rival| renown(&nearest) < CLEAR_LEAD * renown(&rival)) {
        return None;
    }
    let taken = nearest.best(library).label;
    nearest.notes = vec![format!("`{}` is taken as {}", excerpt(term), taken.name().unwrap_or("-"))];
    Some(Selection { is_respelled: true, ..nearest })
}

/// The term with each unknown word replaced by its nearest known ones. Moves and punctuation stay.
fn spellings(library: &dyn Catalog, term: &str) -> Vec<String> {
    let pieces: Vec<&str> = term.split_inclusive(SEPARATORS).collect();
    if pieces.len() > MAX_PIECES {
        return Vec::new();
    }
    let known: BTreeSet<&str> = FoldedNames::of(library).words().chain(glossary::words()).collect();
    let mut spellings = vec![String::new()];
    for piece in pieces {
        let separator = piece.trim_start_matches(|c| !SEPARATORS.contains(&c));
        let mut choices =
            Vec::from_iter(nearest_words(&known, piece).into_iter().map(|word| [word, separator].concat()));
        if choices.is_empty() {
            choices.push(piece.to_owned());
        }
        spellings = spellings
            .iter()
            .flat_map(|start| choices.iter().map(move |choice| format!("{start}{choice}")))
            .take(MAX_SPELLINGS)
            .collect();
    }
    spellings.iter().map(|spelling| spelling.trim().to_owned()).collect()
}

fn nearest_words<'a>(known: &BTreeSet<&'a str>, piece: &str) -> Vec<&'a str> {
    let [typed] = &fold(piece)[..] else { return Vec::new() };
    if known.contains(typed.as_str()) || piece.contains(|c: char| c.is_ascii_digit()) {
        return Vec::new();
    }
    let letters = piece.chars().filter(|c| c.is_alphabetic()).count();
    let slips = if letters >= TWO_SLIPS { 2 } else { 1 };
    // A word that is still being typed is no slip for another.
    let is_begun = known.iter().any(|word| word.starts_with(typed));
    let mut near = Vec::new();
    for &word in known.iter().filter(|word| word.len().abs_diff(typed.len()) <= slips) {
        let distance = strsim::damerau_levenshtein(typed, word);
        let is_slip = letters >= ONE_SLIP && (!is_begun || word.starts_with(typed));
        // With another first letter, a short word is another word: `hello` is not the Bello Gambit.
        let starts_alike = letters >= TWO_SLIPS || word.get(..1) == typed.get(..1);
        if distance <= slips && starts_alike && (is_slip || has_same_letters(typed, word)) {
            near.push((distance, word));
        }
    }
    let least = near.iter().map(|&(distance, _)| distance).min();
    near.into_iter().filter(|&(distance, _)| Some(distance) == least).map(|(_, word)| word).collect()
}

fn has_same_letters(typed: &str, word: &str) -> bool {
    typed.len() == word.len() && typed.len() >= ONE_SLIP - 1 && word.chars().all(|letter| typed.contains(letter))
}
