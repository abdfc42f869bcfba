//! How well one name fits the words of a query.

use super::words::{DEFENSE, FoldedName, Part, is_answer, is_distinctive, is_filler, is_qualifier};

// A looser fit wins only for an opening that is this many times better known.
/// `veresov` for `Richter-Veresov Attack`.
const OTHER_WORDS: f64 = 4.0;
/// `french advance` for `French Defense: Winawer Variation, Advance Variation`.
const SKIPPED_PART: f64 = 4.0;
/// `berlin variation` for `Berlin Defense`.
const OTHER_FILLER: f64 = 8.0;

/// Better first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NameForm {
    Itself,
    /// An Anti-, Accelerated or like form that the query did not ask for.
    Derived,
}

/// Where a name has the query's `attack`, `defense` or `gambit`. Better first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum KindMatch {
    AsAsked,
    Elsewhere,
    Missing,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    pub(super) form: NameForm,
    pub(super) kind: KindMatch,
    /// How many of the name's parts it takes to hold the words. Later ones name branches.
    pub(super) depth: usize,
    /// 1 for a name that says no more than the query, and higher for a looser one.
    pub(super) looseness: f64,
}

impl Fit {
    pub(super) fn exact(depth: usize) -> Fit {
        Fit { form: NameForm::Itself, kind: KindMatch::AsAsked, depth, looseness: 1.0 }
    }
}

/// A word such as `attack` or `variation`, with the distinctive word before it.
#[derive(Debug)]
struct Suffix {
    word: String,
    after: Option<String>,
}

impl Suffix {
    fn is_in(&self, part: &Part) -> bool {
        let Some(after) = &self.after else { return part.contains(&self.word) };
        part.iter().skip_while(|&word| word != after).any(|word| *word == self.word)
    }
}

/// The words of a query, by their roles.
#[derive(Debug, Default)]
pub(super) struct Wording {
    /// A name must have all of these.
    required: Vec<String>,
    kinds: Vec<Suffix>,
    fillers: Vec<Suffix>,
}

impl Wording {
    pub(super) fn new(words: &[String]) -> Wording {
        let mut wording = Wording::default();
        let has_distinctive = words.iter().any(|word| is_distinctive(word));
        for word in words {
            if is_distinctive(word) || !has_distinctive {
                wording.required.push(word.clone());
                continue;
            }
            let suffix = Suffix { word: word.clone(), after: wording.required.last().cloned() };
            if !is_filler(word) {
                wording.kinds.push(suffix);
            } else if suffix.after.is_some() {
                wording.fillers.push(suffix);
            }
        }
        wording
    }

    pub(super) fn fit(&self, name: &FoldedName) -> Option<Fit> {
        let first_with = |word: &String| name.parts.iter().position(|part| part.contains(word));
        let mut last = first_with(self.required.first()?)?;
        for word in &self.required {
            last = last.max(first_with(word)?);
        }
        let mut kind = KindMatch::AsAsked;
        for suffix in &self.kinds {
            if let Some(index) = name.parts.iter().position(|part| suffix.is_in(part)) {
                last = last.max(index);
            } else if suffix.word == DEFENSE {
                // Any opening of Black's may be called a defence.
                kind = kind.max(KindMatch::Elsewhere);
            } else if let Some(index) = first_with(&suffix.word) {
                last = last.max(index);
                kind = kind.max(KindMatch::Elsewhere);
            } else {
                kind = KindMatch::Missing;
            }
        }
        let parts = &name.parts[..=last];
        Some(Fit { form: self.form(parts), kind, depth: parts.len(), looseness: self.looseness(parts) })
    }

    fn is_about(&self, part: &Part) -> bool {
        part.iter().any(|word| self.required.contains(word))
    }

    fn form(&self, parts: &[Part]) -> NameForm {
        let mut words = parts.iter().filter(|part| self.is_about(part)).flat_map(|part| part.iter());
        let is_derived = words.any(|word| is_qualifier(word) && !self.required.contains(word));
        if is_derived { NameForm::Derived } else { NameForm::Itself }
    }

    fn looseness(&self, parts: &[Part]) -> f64 {
        let mut looseness = 1.0;
        for (index, part) in parts.iter().enumerate() {
            let says_more =
                part.iter().any(|word| is_distinctive(word) && !is_answer(word) && !self.required.contains(word));
            let is_family = index == 0;
            if says_more && self.is_about(part) {
                looseness *= OTHER_WORDS;
            } else if says_more && !is_family {
                looseness *= SKIPPED_PART;
            }
        }
        if !self.fillers.iter().all(|filler| parts.iter().any(|part| filler.is_in(part))) {
            looseness *= OTHER_FILLER;
        }
        looseness
    }
}
