//! What players call openings, where the rows' names do not say.

use std::sync::LazyLock;

use super::words::{fold, is_filler, is_kind, is_particle};

static GLOSSARY: LazyLock<Vec<GlossaryEntry>> = LazyLock::new(|| {
    let lines = include_str!("../../../openings/glossary.tsv").lines();
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(GlossaryEntry::read).collect()
});

/// Each known name in a query multiplies its readings.
const MAX_READINGS: usize = 32;
/// No opening has a longer name.
const MAX_WORDS: usize = 24;

#[derive(Debug)]
pub(super) struct GlossaryEntry {
    /// Each name's folded words.
    names: Vec<Vec<String>>,
    /// Rows' names or moves, which together are the opening. The first stands for it.
    pub(super) means: Vec<&'static str>,
    /// Other openings that are known by these names.
    pub(super) also: Vec<&'static str>,
}

impl GlossaryEntry {
    fn read(line: &'static str) -> GlossaryEntry {
        let mut columns = line.split('\t');
        let mut column = || -> Vec<&'static str> {
            columns.next().unwrap_or("").split(';').map(str::trim).filter(|item| !item.is_empty()).collect()
        };
        let names = column().into_iter().map(|name| without_particles(&fold(name))).collect();
        let means = column();
        let also = column();
        GlossaryEntry { names, means, also }
    }

    fn is_called_a(&self, kind: &String) -> bool {
        self.means.first().is_some_and(|name| fold(name).last() == Some(kind))
    }
}

fn without_particles(words: &[String]) -> Vec<String> {
    words.iter().filter(|word| !is_particle(word)).cloned().collect()
}

/// Every word of every name.
pub(super) fn words<'a>() -> impl Iterator<Item = &'a str> {
    GLOSSARY.iter().flat_map(|entry| &entry.names).flatten().map(String::as_str)
}

fn named(words: &[String]) -> Option<&'static GlossaryEntry> {
    GLOSSARY.iter().find(|entry| entry.names.iter().any(|name| name == words))
}

/// The entry for a whole query. That of `berlin` also serves `the berlin variation`, `berlin defense` and
/// `defensa berlin`.
pub(super) fn entry(words: &[String]) -> Option<&'static GlossaryEntry> {
    let bare: Vec<String> = words.iter().filter(|word| !is_filler(word)).cloned().collect();
    let without_article = words.strip_prefix(&["the".to_owned()]).unwrap_or(words);
    let with_kind =
        |(kind, name): (&String, &[String])| named(name).filter(|entry| is_kind(kind) && entry.is_called_a(kind));
    named(without_article)
        .or_else(|| named(&bare))
        .or_else(|| bare.split_last().and_then(with_kind))
        .or_else(|| bare.split_first().and_then(with_kind))
}

/// The words as they are, then with known names written out, so that `kid samisch` needs no entry.
pub(super) fn readings(words: &[String]) -> Vec<Vec<String>> {
    if words.len() > MAX_WORDS {
        return vec![words.to_vec()];
    }
    let mut readings = vec![Vec::new()];
    let words = without_particles(words);
    let mut rest = &words[..];
    while !rest.is_empty() {
        let known = longest_name(rest);
        let (typed, later) = rest.split_at(known.map_or(1, |(length, _)| length));
        let mut wordings = vec![typed.to_vec()];
        if let Some((_, entry)) = known {
            wordings.extend(entry.means.iter().map(|name| fold(name)));
        }
        readings = readings
            .iter()
            .flat_map(|start| wordings.iter().map(move |wording| [start.as_slice(), wording].concat()))
            .take(MAX_READINGS)
            .collect();
        rest = later;
    }
    readings
}

/// The longest name that the words start with: its length and its entry.
fn longest_name(words: &[String]) -> Option<(usize, &'static GlossaryEntry)> {
    let names = GLOSSARY.iter().flat_map(|entry| entry.names.iter().map(move |name| (name, entry)));
    let starting = names.filter(|(name, _)| !name.is_empty() && words.starts_with(name));
    starting.map(|(name, entry)| (name.len(), entry)).max_by_key(|&(length, _)| length)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::bundled;
    use crate::names::query::meaning::Scope;

    #[test]
    fn no_name_has_two_entries() {
        let mut seen = HashSet::new();
        let repeated: Vec<_> =
            GLOSSARY.iter().flat_map(|entry| &entry.names).filter(|&name| !seen.insert(name)).collect();
        assert!(repeated.is_empty(), "{repeated:?}");
    }

    #[test]
    fn every_entry_leads_to_bundled_rows() {
        let library = bundled::library();
        let scope = Scope::new(&library, &|_| true);
        let mut lost = Vec::new();
        for entry in GLOSSARY.iter() {
            assert!(!entry.names.is_empty() && !entry.means.is_empty(), "{entry:?}");
            for &target in entry.means.iter().chain(&entry.also) {
                let is_spelling = !target.contains(':') && !scope.matching(&fold(target)).is_empty();
                if !is_spelling && scope.target(target).is_none() {
                    lost.push(target);
                }
            }
        }
        assert!(lost.is_empty(), "{lost:#?}");
    }
}
