//! The query syntax that every command and the `Opening` options share.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Category, Class, Library, Variation};
use crate::chess::{Eco, Key, Line, excerpt};
use crate::error::{Error, Result};

const MAX_QUERY: usize = 4096;

/// One selected row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub(crate) row: usize,
    /// The ply at which the selected opening is on the board.
    pub(crate) ply: usize,
    /// Selected by its class or category, which a short row may not yet have settled.
    pub(crate) by_shelf: bool,
    /// Lower is better.
    rank: (u8, Reverse<usize>),
}

/// The rows that a query selects, in the library's order. Never empty.
#[derive(Debug)]
pub(crate) struct Selection {
    pub(crate) hits: Vec<Hit>,
    best: usize,
}

impl Selection {
    pub(crate) fn variations<'a>(&self, library: &'a Library) -> impl Iterator<Item = &'a Variation> {
        self.hits.iter().map(|hit| &library.variations()[hit.row])
    }

    /// An exact name, or else the shortest of the best matches.
    pub(crate) fn best<'a>(&self, library: &'a Library) -> &'a Variation {
        &library.variations()[self.best]
    }
}

pub(crate) fn select(library: &Library, query: &str) -> Result<Selection> {
    if query.len() > MAX_QUERY {
        return Err(Error::Usage(format!(
            "the query is over the limit of {MAX_QUERY} bytes; give a name, a code or a few moves"
        )));
    }
    let mut hits = BTreeMap::new();
    // A name may hold a `;` itself.
    let whole = query.contains(';').then(|| exactly_named(library, query)).filter(|hits| !hits.is_empty());
    for term in query.split(';').map(str::trim).filter(|term| !term.is_empty() && whole.is_none()) {
        let found: Vec<Hit> = exactly_named(library, term).into_iter().chain(matches(library, term)).collect();
        if found.is_empty() {
            return Err(no_match(library, term));
        }
        found.into_iter().for_each(|hit| _ = hits.entry(hit.row).or_insert(hit));
    }
    let hits = whole.unwrap_or_else(|| hits.into_values().collect());
    let merit = |hit: &&Hit| {
        let variation = &library.variations()[hit.row];
        (hit.rank, variation.line.len() - hit.ply, variation.line.len(), variation.label.name().map(str::len))
    };
    let best = hits.iter().min_by_key(merit).ok_or_else(|| no_match(library, query))?.row;
    Ok(Selection { hits, best })
}

/// As [`select`], for a query that is still being typed: a word may be just begun.
pub(crate) fn search(library: &Library, typed: &str) -> Vec<usize> {
    let words = fold(typed);
    let begun = |name: &str| words.split_whitespace().all(|word| name.split(' ').any(|part| part.starts_with(word)));
    let (first, mut rows) = match select(library, typed) {
        Ok(selection) => (Some(selection.best), selection.hits.iter().map(|hit| hit.row).collect()),
        Err(_) => (
            None,
            (0..).zip(folded_names(library)).filter(|(_, name)| begun(name)).map(|(row, _)| row).collect::<Vec<_>>(),
        ),
    };
    let first = first.or(rows.iter().copied().min_by_key(|&row| library.variations()[row].line.len()));
    rows.sort_by_key(|&row| Some(row) != first);
    rows
}

/// Lower-case words without accents, punctuation, plurals or British spelling.
fn fold(text: &str) -> String {
    let plain = deunicode::deunicode(text).to_ascii_lowercase().replace(['\'', '`'], "");
    let word = |word: &str| {
        let word = match word {
            "defence" | "defences" => "defense".into(),
            "centre" => "center".into(),
            "manoeuvre" => "maneuver".into(),
            _ => word.to_owned(),
        };
        let word = word.replace("ue", "u").replace("oe", "o").replace("ae", "a");
        if word.len() > 3 { word.trim_end_matches('s').to_owned() } else { word }
    };
    plain
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|part| !part.is_empty())
        .map(word)
        .collect::<Vec<_>>()
        .join(" ")
}

fn folded_names(library: &Library) -> &[String] {
    library.folded_names.get_or_init(|| {
        library.variations().iter().map(|variation| fold(variation.label.name().unwrap_or(""))).collect()
    })
}

fn hits(library: &Library, judge: impl Fn(usize, &Variation) -> Option<(u8, usize)>) -> Vec<Hit> {
    let hit = |(row, variation): (usize, &Variation)| {
        judge(row, variation).map(|(tier, ply)| Hit { row, ply, by_shelf: false, rank: (tier, Reverse(0)) })
    };
    library.variations().iter().enumerate().filter_map(hit).collect()
}

fn whole_rows(library: &Library, tier: u8, wanted: impl Fn(usize, &Variation) -> bool) -> Vec<Hit> {
    hits(library, |row, variation| wanted(row, variation).then(|| (tier, variation.line.len())))
}

fn exactly_named(library: &Library, term: &str) -> Vec<Hit> {
    let (names, words) = (folded_names(library), fold(term));
    let mut found = whole_rows(library, 0, |_, variation| variation.label.name() == Some(term.trim()));
    found.extend(whole_rows(library, 1, |row, variation| {
        !words.is_empty() && names[row] == words && variation.label.name() != Some(term.trim())
    }));
    found
}

fn matches(library: &Library, term: &str) -> Vec<Hit> {
    let shelved = |wanted: &dyn Fn(&Variation) -> bool| -> Vec<Hit> {
        whole_rows(library, 2, |_, variation| wanted(variation))
            .into_iter()
            .map(|hit| Hit { by_shelf: true, ..hit })
            .collect()
    };
    let is_class = |class: &Class| {
        [class.code(), class.title()]
            .iter()
            .any(|name| name.eq_ignore_ascii_case(term) || name.replace('-', " ").eq_ignore_ascii_case(term))
    };
    if let Some(class) = Class::ALL.into_iter().find(is_class) {
        return shelved(&|variation| variation.class() == class);
    }
    if let Some(category) = Category::from_code(term) {
        return shelved(&|variation| variation.category == category);
    }
    if let Some(codes) = code_range(term) {
        return whole_rows(library, 2, |_, variation| variation.label.eco.is_some_and(|eco| codes.contains(&eco)));
    }
    if let Some(line) = Line::read(term).ok().filter(|line| line.len() > 0) {
        return through(library, line.key());
    }
    let by_words = match term.split_once(' ').and_then(|(code, rest)| Some((code_range(code)?, rest))) {
        Some((codes, rest)) => {
            let mut found = exactly_named(library, rest);
            found.extend(holding_words(library, rest));
            found.retain(|hit| library.variations()[hit.row].label.eco.is_some_and(|eco| codes.contains(&eco)));
            found
        }
        None => holding_words(library, term),
    };
    if by_words.is_empty() {
        whole_rows(library, 2, |_, variation| variation.file.eq_ignore_ascii_case(term))
    } else {
        by_words
    }
}

fn code_range(term: &str) -> Option<std::ops::RangeInclusive<Eco>> {
    let term = term.to_ascii_uppercase();
    let (low, high) = term.split_once(['-', '–']).map_or((&*term, &*term), |(low, high)| (low.trim(), high.trim()));
    let low = Eco::read(low)?;
    let high = Eco::read(high).or_else(|| Eco::read(&format!("{}{high}", low.volume)))?;
    Some(low.min(high)..=low.max(high))
}

fn through(library: &Library, position: Key) -> Vec<Hit> {
    hits(library, |_, variation| variation.line.keys().iter().position(|&key| key == position).map(|ply| (2, ply)))
}

fn holding_words(library: &Library, term: &str) -> Vec<Hit> {
    let (names, words) = (folded_names(library), fold(term));
    let holds = |name: &str| !words.is_empty() && words.split(' ').all(|word| name.split(' ').any(|part| part == word));
    let is_phrase = |name: &str| format!(" {name} ").contains(&format!(" {words} "));
    let mut found = hits(library, |row, variation| {
        holds(&names[row]).then(|| (if is_phrase(&names[row]) { 2 } else { 3 }, variation.line.len()))
    });

    // A reversed opening is not the opening, unless it is asked for or is all there is.
    let is_reversed = |hit: &Hit| names[hit.row].contains("reversed") && !words.contains("reversed");
    if !found.iter().all(is_reversed) {
        found.retain(|hit| !is_reversed(hit));
    }
    keep_families(library, &words, &mut found);
    found
}

/// Words that start a family's name select that family. The user's own lines always count.
fn keep_families(library: &Library, words: &str, found: &mut Vec<Hit>) {
    let variation = |hit: &Hit| &library.variations()[hit.row];
    let mut families: BTreeMap<&str, usize> = BTreeMap::new();
    found
        .iter()
        .filter(|hit| !variation(hit).own)
        .for_each(|hit| *families.entry(variation(hit).label.family()).or_default() += 1);
    families.retain(|family, _| format!("{} ", fold(family)).starts_with(&format!("{words} ")));
    let size = |hit: &Hit| families.get(variation(hit).label.family()).copied().unwrap_or(0);
    // Most of the London System is filed under other families, as in `Queen's Pawn Game: London System`.
    let names_family = |hit: &Hit| {
        size(hit) == 0
            && families
                .keys()
                .any(|family| variation(hit).label.name().is_some_and(|name| name.contains(&format!(" {family}"))))
    };
    let is_scattered = found.iter().filter(|hit| names_family(hit)).count() >= families.values().sum();
    if !families.is_empty() {
        found.retain(|hit| variation(hit).own || size(hit) > 0 || (is_scattered && names_family(hit)));
        found.iter_mut().for_each(|hit| hit.rank.1 = Reverse(if is_scattered { 0 } else { size(hit) }));
    }
}

fn no_match(library: &Library, term: &str) -> Error {
    let looks_like_moves = term.starts_with("1.")
        || term.split_whitespace().next().is_some_and(|first| Line::read(first).is_ok_and(|line| line.len() > 0));
    let advice = match Line::read(term) {
        Err(cause) if looks_like_moves => cause,
        Ok(_) if looks_like_moves => {
            "no line reaches that position; `tabiya probe --moves` shows what is known of it".into()
        }
        _ => match near_misses(library, term).join("; ") {
            names if names.is_empty() => "`tabiya list` shows what there is".into(),
            names => format!("did you mean: {names}"),
        },
    };
    Error::Unmet(format!("no match for `{}`; {advice}", excerpt(term)))
}

fn near_misses<'a>(library: &'a Library, term: &str) -> Vec<&'a str> {
    let words = fold(&excerpt(term));
    let likeness = |word: &str, part: &str| {
        if part.starts_with(word) { 0.9 } else { strsim::normalized_damerau_levenshtein(word, part) }
    };
    let closeness = |name: &str| {
        let best = words.split(' ').map(|word| name.split(' ').map(|part| likeness(word, part)).fold(0.0, f64::max));
        (100.0 * best.sum::<f64>() / words.split(' ').count() as f64) as u32
    };
    let named = library
        .variations()
        .iter()
        .zip(folded_names(library))
        .filter_map(|(variation, folded)| Some((variation.label.name()?, folded)));
    let mut near: Vec<_> = named
        .map(|(name, folded)| (Reverse(closeness(folded)), name.len(), name))
        .filter(|near| near.0.0 >= 60 && !words.is_empty())
        .collect();
    near.sort_unstable();
    near.dedup();
    near.into_iter().take(3).map(|(_, _, name)| name).collect()
}
