//! From a name to the opening that players mean by it.
//!
//! The first rule that separates the meanings decides: a line's exact name; the glossary; a whole name in any spelling;
//! a family that starts with the words and has most of their rows; the opening itself before an Anti- or like form;
//! the name with the query's `attack`, `defense` or `gambit`; and last, more games and branches and fewer other words.

use std::collections::HashSet;

use super::fit::{Fit, KindMatch, NameForm};
use super::meaning::{Meaning, Scope};
use super::words::{REVERSED, fold, is_distinctive, is_qualifier};
use super::{Hit, Selection, glossary};
use crate::chess::KeySet;
use crate::names::{Catalog, Variation};
use crate::text::excerpt;

/// Another meaning is worth a mention from this share of the taken one's weight.
const COMMON_SHARE: f64 = 0.05;
const MAX_MENTIONS: usize = 3;
/// Two names in one query must be this many times better known than a row that has all the words.
const NESTING: f64 = 16.0;
const MAX_NESTED_WORDS: usize = 8;

/// Better first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exactness {
    /// Letter for letter.
    Verbatim,
    /// A line of the user's, but for case, accents and punctuation.
    Own,
    /// Any other line, likewise. The glossary outranks it: few mean 2.b3 by `kings pawn opening`.
    Folded,
}

/// The meanings that were taken, the one that stands for the name first, and those worth a mention.
#[derive(Debug)]
struct ChosenMeanings {
    taken: Vec<Meaning>,
    others: Vec<Meaning>,
}

impl ChosenMeanings {
    fn only(meaning: Meaning) -> ChosenMeanings {
        ChosenMeanings { taken: vec![meaning], others: Vec::new() }
    }
}

struct Lookup<'a> {
    scope: Scope<'a>,
    term: &'a str,
    words: Vec<String>,
}

/// The opening that a name means, among the rows that `allows` lets through.
pub(super) fn select(library: &dyn Catalog, term: &str, allows: &dyn Fn(&Variation) -> bool) -> Option<Selection> {
    let lookup = Lookup { scope: Scope::new(library, allows), term, words: fold(term) };
    let meanings = lookup.meanings();
    let choice = lookup.choose(&meanings)?;
    let listed = lookup.listed(meanings, choice.taken.first()?);
    let all = choice.taken.iter().chain(&choice.others).chain(&listed);
    let mut selection = Selection {
        hits: lookup.meant(&choice.taken, &listed),
        best: choice.taken.first()?.head,
        matches: all.flat_map(|meaning| &meaning.hits).map(|hit| hit.row).collect(),
        notes: Vec::from_iter(lookup.note(&choice)),
        is_respelled: false,
        heads: choice.taken.iter().map(|meaning| meaning.head).collect(),
        excluded: KeySet::default(),
        is_open: false,
    };
    selection.drop_repeats();
    Some(selection)
}

/// Only the rows whose whole name this is.
pub(super) fn exactly(library: &dyn Catalog, term: &str) -> Option<Selection> {
    let lookup = Lookup { scope: Scope::new(library, &|_| true), term, words: fold(term) };
    let (_, head) = lookup.exact_row()?;
    let hits = lookup.scope.rows().filter(|&hit| lookup.exactness(hit).is_some()).collect();
    Some(Selection { best: head, ..Selection::of(library, hits)? })
}

impl Lookup<'_> {
    /// Every meaning of every reading of the words, the likeliest first.
    fn meanings(&self) -> Vec<Meaning> {
        let mut readings = glossary::readings(&self.words);
        let respaced = self.scope.names.respace(&self.words);
        if respaced != self.words {
            readings.extend(glossary::readings(&respaced));
        }
        let mut meanings: Vec<Meaning> = readings.iter().flat_map(|words| self.scope.matching(words)).collect();
        meanings.sort_by(Meaning::compare);
        meanings
    }

    fn choose(&self, meanings: &[Meaning]) -> Option<ChosenMeanings> {
        match self.exact_row() {
            Some((Exactness::Verbatim | Exactness::Own, head)) => Some(self.by_exact_name(head, meanings)),
            Some((Exactness::Folded, head)) => self.by_glossary().or_else(|| Some(self.by_exact_name(head, meanings))),
            None if self.term.contains(':') => self.by_path(),
            None => self
                .by_glossary()
                .or_else(|| self.by_family(meanings))
                .or_else(|| self.by_nesting(meanings))
                .or_else(|| self.by_weight(meanings)),
        }
    }

    fn exactness(&self, hit: Hit) -> Option<Exactness> {
        let variation = self.scope.variation(hit);
        if variation.label.name() == Some(self.term) {
            Some(Exactness::Verbatim)
        } else if !self.scope.name(hit).is(&self.words) {
            None
        } else if variation.own {
            Some(Exactness::Own)
        } else {
            Some(Exactness::Folded)
        }
    }

    fn exact_row(&self) -> Option<(Exactness, Hit)> {
        let exact = self.scope.rows().filter_map(|hit| Some((self.exactness(hit)?, hit)));
        exact.min_by_key(|&(exactness, hit)| (exactness, hit.ply))
    }

    fn by_exact_name(&self, head: Hit, meanings: &[Meaning]) -> ChosenMeanings {
        // A name of nothing but punctuation has no words to look up.
        let alone = || self.scope.rows().filter(|&hit| self.exactness(hit).is_some()).collect();
        let mut hits = self.scope.under(&self.words).map_or_else(alone, |meaning| meaning.hits);
        hits.sort_by_key(|hit| hit.row != head.row);
        let fit = Fit::exact(self.scope.name(head).parts.len());
        let mut taken = vec![Meaning { head, hits, fit, weight: 0.0 }];

        // A line that the user calls `Najdorf` joins the Najdorf, and `London System` the other Londons.
        let mut usual = self.by_glossary().map(|choice| choice.taken).unwrap_or_default();
        if usual.is_empty() && self.scope.variation(head).own {
            usual.extend(meanings.iter().find(|meaning| !self.scope.variation(meaning.head).own).cloned());
        }
        usual.retain(|meaning| self.words.iter().all(|word| self.scope.name(meaning.head).holds(word)));
        taken.extend(usual);
        ChosenMeanings { taken, others: Vec::new() }
    }

    fn by_glossary(&self) -> Option<ChosenMeanings> {
        let entry = glossary::entry(&self.words).or_else(|| glossary::entry(&self.scope.names.respace(&self.words)))?;
        let look_up = |targets: &[&str]| targets.iter().filter_map(|target| self.scope.target(target)).collect();
        let choice = ChosenMeanings { taken: look_up(&entry.means), others: look_up(&entry.also) };
        (!choice.taken.is_empty()).then_some(choice)
    }

    /// Reads `Family: Variation, Branch` step by step, each inside the last. Sites agree on most of the steps, but
    /// not on which of them a name spells out.
    fn by_path(&self) -> Option<ChosenMeanings> {
        let mut steps = self.term.split([':', ',']).map(fold).filter(|step| !step.is_empty());
        let mut path = Lookup { term: "", words: steps.next()?, ..*self };
        let mut choice = path.choose(&path.meanings());
        for step in steps {
            path.words.extend_from_slice(&step);
            let branch = Lookup { words: step, ..path };
            let named = path.by_glossary().or_else(|| path.by_short_name());
            choice = named.or_else(|| path.by_step(&choice?.taken, &branch));
        }
        choice
    }

    /// The row whose name is these words, but for such as `variation`.
    fn by_short_name(&self) -> Option<ChosenMeanings> {
        let names = self.scope.rows().map(|hit| self.scope.name(hit)).filter(|name| name.shortens_to(&self.words));
        let name = names.min_by_key(|name| name.words().filter(|word| !self.words.contains(word)).count())?;
        self.scope.under(&Vec::from_iter(name.words().cloned())).map(ChosenMeanings::only)
    }

    /// Of the branches inside the trunks, the one whose name says least that the path has not said.
    fn by_step(&self, trunks: &[Meaning], branch: &Lookup) -> Option<ChosenMeanings> {
        let inside: KeySet = trunks.iter().flat_map(|trunk| &trunk.hits).map(|hit| hit.position).collect();
        let is_said = |word: &str| trunks.iter().any(|trunk| self.scope.name(trunk.head).holds(word));
        let distance = |meaning: &Meaning| self.unsaid(meaning).filter(|word| !is_said(word)).count();
        let mut meanings = branch.meanings();
        meanings.retain(|meaning| {
            let is_trunk =
                trunks.iter().any(|trunk| trunk.head.row == meaning.head.row && trunk.fit.depth >= meaning.fit.depth);
            !is_trunk && self.scope.variation(meaning.head).line.keys().iter().any(|key| inside.contains(key))
        });
        // The main line of one of its branches is not the trunk's.
        if branch.words.first().is_some_and(|word| word == "main") {
            meanings.retain(|meaning| distance(meaning) == 0);
        }
        let nearest =
            meanings.into_iter().min_by_key(|meaning| (meaning.fit.kind == KindMatch::Missing, distance(meaning)));
        nearest.map(ChosenMeanings::only)
    }

    /// The words of a meaning's name that could make it another opening than the one asked for.
    fn unsaid(&self, meaning: &Meaning) -> impl Iterator<Item = &String> {
        self.scope.name(meaning.head).words().filter(|word| is_distinctive(word) && !self.words.contains(word))
    }

    /// Unlike weights, this does not move with the games: `french` is never the Sicilian's French Variation.
    fn by_family(&self, meanings: &[Meaning]) -> Option<ChosenMeanings> {
        let family = meanings.iter().find(|meaning| self.is_family(meaning))?;
        self.is_big_family(family, meanings).then(|| ChosenMeanings::only(family.clone()))
    }

    fn by_weight(&self, meanings: &[Meaning]) -> Option<ChosenMeanings> {
        let (best, rest) = meanings.split_first()?;
        let mut choice = ChosenMeanings::only(best.clone());
        for meaning in rest {
            let fits_as_well = meaning.fit.form == best.fit.form && meaning.fit.kind == best.fit.kind;
            if !fits_as_well || meaning.weight < best.weight * COMMON_SHARE || choice.others.len() == MAX_MENTIONS {
                break;
            }
            // Nobody means the Winawer's Advance Variation by `french advance`.
            let is_buried = meaning.fit.depth > best.fit.depth && self.family(meaning) == self.family(best);
            let mut named = choice.taken.iter().chain(&choice.others);
            if !is_buried && !named.any(|named| self.scope.passes(meaning.head, named.head)) {
                choice.others.push(meaning.clone());
            }
        }
        Some(choice)
    }

    /// Reads the words as two names, of which one lies inside the other: the rows do not file the Slav
    /// under the Queen's Gambit, but players do.
    fn by_nesting(&self, meanings: &[Meaning]) -> Option<ChosenMeanings> {
        if self.words.len() > MAX_NESTED_WORDS {
            return None;
        }
        let mut found = Vec::new();
        for middle in 1..self.words.len() {
            let (front, back) = self.words.split_at(middle);
            let halves = [front, back].map(|words| Lookup { words: words.to_vec(), ..*self });
            if halves.iter().all(Lookup::could_be_a_name) {
                let [front, back] = &halves;
                found.extend(front.inside(back));
                found.extend(back.inside(front));
            }
        }
        let mut best = found.into_iter().min_by(Meaning::compare)?;
        best.weight /= NESTING;
        let is_likelier = meanings.first().is_none_or(|plain| best.compare(plain).is_lt());
        is_likelier.then(|| ChosenMeanings::only(best))
    }

    fn could_be_a_name(&self) -> bool {
        self.words.iter().any(|word| is_distinctive(word) && !is_qualifier(word))
    }

    fn inside(&self, outer: &Lookup) -> Option<Meaning> {
        let trunks = outer.by_glossary().or_else(|| outer.by_weight(&outer.meanings()))?.taken;
        let is_inside = |meaning: &Meaning| trunks.iter().any(|trunk| self.scope.passes(meaning.head, trunk.head));
        self.meanings().into_iter().find(|meaning| meaning.fit.kind == KindMatch::AsAsked && is_inside(meaning))
    }

    /// The meanings that count as matches besides the chosen ones.
    fn listed(&self, mut meanings: Vec<Meaning>, best: &Meaning) -> Vec<Meaning> {
        if best.fit.kind != KindMatch::Missing {
            meanings.retain(|meaning| meaning.fit.kind != KindMatch::Missing);
        }
        if self.is_big_family(best, &meanings) {
            for meaning in meanings.iter_mut().filter(|meaning| !self.is_family(meaning)) {
                meaning.hits.retain(|&hit| self.scope.variation(hit).own);
            }
        } else if !self.scope.name(best.head).holds(REVERSED) {
            for meaning in &mut meanings {
                meaning.hits.retain(|&hit| self.scope.variation(hit).own || !self.scope.name(hit).holds(REVERSED));
            }
        }
        meanings
    }

    fn family(&self, meaning: &Meaning) -> &str {
        self.scope.variation(meaning.head).label.family()
    }

    /// Whether the words start the name of this meaning's family.
    fn is_family(&self, meaning: &Meaning) -> bool {
        let family = self.scope.name(meaning.head).parts.first();
        !self.scope.variation(meaning.head).own && family.is_some_and(|family| family.starts_with(&self.words))
    }

    /// Whether a family has more rows with these words than the rest of the library, as with `sicilian`.
    fn is_big_family(&self, family: &Meaning, meanings: &[Meaning]) -> bool {
        if family.fit.form != NameForm::Itself || !self.is_family(family) {
            return false;
        }
        let outside =
            meanings.iter().filter(|meaning| meaning.fit.form == NameForm::Itself && !self.is_family(meaning));
        let rows: HashSet<usize> = outside
            .flat_map(|meaning| &meaning.hits)
            .filter(|&&hit| !self.scope.variation(hit).own)
            .map(|hit| hit.row)
            .collect();
        family.hits.len() > rows.len()
    }

    /// The rows to play: those of the taken meanings, other matches that lie inside them, and the user's.
    fn meant(&self, taken: &[Meaning], listed: &[Meaning]) -> Vec<Hit> {
        let mut hits: Vec<Hit> = Vec::new();
        for meaning in taken {
            hits.extend(meaning.hits.iter().filter(|&&hit| {
                !self.scope.name(hit).turns_aside(meaning.fit.depth) || self.scope.passes(hit, meaning.head)
            }));
        }
        let inside: KeySet = hits.iter().map(|hit| hit.position).collect();
        for meaning in listed {
            for &hit in &meaning.hits {
                let variation = self.scope.variation(hit);
                let is_inside = variation.line.keys().iter().any(|key| inside.contains(key));
                if is_inside || (variation.own && meaning.fit.form == NameForm::Itself) {
                    hits.push(hit);
                }
            }
        }
        hits
    }

    fn note(&self, choice: &ChosenMeanings) -> Option<String> {
        let title = |meaning: &Meaning| self.scope.variation(meaning.head).label.name().unwrap_or("-");
        let taken = choice.taken.first()?;
        let note = format!("`{}` is taken as {}", excerpt(self.term), title(taken));
        if choice.others.is_empty() {
            // Whoever writes a name out in full expects that very name.
            let differs = taken.fit.kind == KindMatch::Missing || self.unsaid(taken).next().is_some();
            return (self.term.contains(':') && differs).then_some(note);
        }
        let others: Vec<&str> = choice.others.iter().map(title).collect();
        Some(format!("{note}; it can also mean {}", others.join("; ")))
    }
}
