//! Names as queries see them: folded words in parts, and the role of each word.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::names::Catalog;

/// Words that people add, drop and swap freely: the Berlin Defense is also the Berlin Variation.
const FILLERS: [&str; 11] = ["the", "of", "in", "with", "v", "vs", "opening", "game", "variation", "system", "line"];
/// Articles and prepositions of other languages, as in `gambito de dama`.
const PARTICLES: [&str; 13] = ["da", "das", "de", "dei", "del", "der", "des", "di", "die", "do", "du", "la", "los"];
/// Words that tell namesakes apart: the English Attack is not the English Defense.
const KINDS: [&str; 5] = [DEFENSE, "attack", "counterattack", "gambit", "countergambit"];
/// Words that make a name into that of another opening.
const QUALIFIERS: [&str; 17] = [
    "accelerated",
    "anti",
    "connection",
    "deferred",
    "delayed",
    "formation",
    "hybrid",
    "hyperaccelerated",
    "improved",
    "inverted",
    "invitation",
    "modern",
    "neo",
    "pseudo",
    REVERSED,
    "semi",
    "transfer",
];
/// The answers to a gambit, which are branches of it though no comma says so.
const ANSWERS: [&str; 2] = ["accepted", "declined"];

pub(super) const DEFENSE: &str = "defense";
pub(super) const REVERSED: &str = "reversed";

/// A shorter word's last `s` is no plural.
const SHORTEST_PLURAL: usize = 4;

/// Whether a name has these words in a row.
pub(super) fn mentions(name: &str, phrase: &str) -> bool {
    let phrase = fold(phrase);
    !phrase.is_empty() && fold(name).windows(phrase.len()).any(|words| words == phrase)
}

/// Whether a name has every word of a query that tells namesakes apart.
pub(crate) fn has_kinds_of(name: &str, query: &str) -> bool {
    let words = fold(name);
    fold(query).iter().filter(|word| is_kind(word)).all(|kind| words.contains(kind))
}

pub(super) fn is_filler(word: &str) -> bool {
    FILLERS.contains(&word) || is_particle(word)
}

pub(super) fn is_particle(word: &str) -> bool {
    PARTICLES.contains(&word)
}

pub(super) fn is_kind(word: &str) -> bool {
    KINDS.contains(&word)
}

/// Whether a word says which opening is meant, as `berlin` does and `defense` does not.
pub(super) fn is_distinctive(word: &str) -> bool {
    !is_filler(word) && !is_kind(word)
}

pub(super) fn is_qualifier(word: &str) -> bool {
    QUALIFIERS.contains(&word)
}

pub(super) fn is_answer(word: &str) -> bool {
    ANSWERS.contains(&word)
}

/// Lower-case words without accents, punctuation or plurals, and with `defence`, `difesa` and their like in American English.
pub(super) fn fold(text: &str) -> Vec<String> {
    let plain = deunicode::deunicode(text).to_ascii_lowercase().replace(['\'', '`'], "");
    plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).map(fold_word).collect()
}

fn fold_word(word: &str) -> String {
    // German, Spanish, French, Italian, Portuguese, Dutch, and Russian in Latin letters.
    let american = match word {
        "defence" | "defences" | "def" => DEFENSE,
        "verteidigung" | "defensa" | "difesa" | "defesa" | "verdediging" | "zashchita" => DEFENSE,
        "eroffnung" | "eroeffnung" | "apertura" | "ouverture" | "debut" | "abertura" | "debiut" | "nachalo" => {
            "opening"
        }
        "partie" | "spiel" | "partida" | "partita" | "partij" | "partiia" => "game",
        "angriff" | "ataque" | "attaque" | "attacco" | "aanval" | "ataka" => "attack",
        "gambito" | "gambetto" | "gambiet" => "gambit",
        "gegengambit" | "contragambito" | "controgambetto" | "tegengambiet" | "kontrgambit" => "countergambit",
        "sistema" | "systeme" | "systeem" => "system",
        "var" | "variante" | "variant" => "variation",
        "centre" => "center",
        "manoeuvre" => "maneuver",
        _ => word,
    };
    let word = american.replace("ue", "u").replace("oe", "o").replace("ae", "a");
    if word.len() >= SHORTEST_PLURAL { word.trim_end_matches('s').to_owned() } else { word }
}

/// The words between two colons or commas of a name. Hundreds of rows can share one.
pub(super) type Part = Arc<[String]>;

/// The parts that each piece of text makes.
type KnownParts<'a> = HashMap<&'a str, Vec<Part>>;

/// A row's name from its family down, such as `sicilian defense`, `najdorf variation`, `english attack`.
#[derive(Debug)]
pub(super) struct FoldedName {
    pub(super) parts: Box<[Part]>,
}

impl FoldedName {
    fn read<'a>(text: &'a str, known: &mut KnownParts<'a>) -> FoldedName {
        let mut parts = Vec::new();
        for piece in text.split([':', ',']) {
            parts.extend_from_slice(
                known
                    .entry(piece)
                    .or_insert_with(|| fold(piece).chunk_by(|_, next| !is_answer(next)).map(Part::from).collect()),
            );
        }
        FoldedName { parts: parts.into() }
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &String> {
        self.parts.iter().flat_map(|part| part.iter())
    }

    pub(super) fn is(&self, words: &[String]) -> bool {
        !words.is_empty() && self.words().eq(words)
    }

    /// Whether these are its distinctive words, in their order, and it is of the kinds that they name.
    pub(super) fn shortens_to(&self, words: &[String]) -> bool {
        self.words().filter(|word| is_distinctive(word)).eq(words.iter().filter(|word| is_distinctive(word)))
            && words.iter().all(|word| !is_kind(word) || self.holds(word))
    }

    pub(super) fn holds(&self, word: &str) -> bool {
        self.words().any(|held| held == word)
    }

    /// How many parts these words make up, if the name starts with them.
    pub(super) fn depth_of(&self, words: &[String]) -> Option<usize> {
        let mut rest = words;
        for (index, part) in self.parts.iter().enumerate() {
            rest = rest.strip_prefix(&part[..])?;
            if rest.is_empty() {
                return Some(index + 1);
            }
        }
        None
    }

    /// Whether a part past `depth` qualifies the opening itself, as in `Dragon Variation, Accelerated Dragon`.
    pub(super) fn turns_aside(&self, depth: usize) -> bool {
        let Some(([.., opening], later)) = self.parts.split_at_checked(depth) else { return false };
        later.iter().any(|part| {
            part.iter().any(|word| is_qualifier(word) && !opening.contains(word))
                && part.iter().any(|word| is_distinctive(word) && opening.contains(word))
        })
    }
}

/// The names of a library's rows, worked out at the first query.
#[derive(Debug)]
pub(crate) struct FoldedNames {
    pub(super) by_row: Vec<FoldedName>,
    vocabulary: HashSet<String>,
}

impl FoldedNames {
    pub(super) fn of(library: &dyn Catalog) -> &FoldedNames {
        library.rows().folded_names.get_or_init(|| {
            let mut known = KnownParts::new();
            let names = library.variations().iter().map(|variation| variation.label.name().unwrap_or(""));
            let by_row: Vec<FoldedName> = names.map(|name| FoldedName::read(name, &mut known)).collect();
            let mut vocabulary = HashSet::new();
            for part in known.into_values().flatten() {
                vocabulary.extend(part.iter().cloned());
            }
            FoldedNames { by_row, vocabulary }
        })
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.vocabulary.iter().map(String::as_str)
    }

    /// The words, joined and split as the names have them: `counter gambit` is one, and `carokann` two.
    pub(super) fn respace(&self, words: &[String]) -> Vec<String> {
        let mut spaced: Vec<String> = Vec::new();
        for word in words {
            if let Some(last) = spaced.last_mut()
                && self.vocabulary.contains(&format!("{last}{word}"))
            {
                last.push_str(word);
            } else if let Some(halves) = self.split(word) {
                spaced.extend(halves);
            } else {
                spaced.push(word.clone());
            }
        }
        spaced
    }

    fn split(&self, word: &str) -> Option<[String; 2]> {
        if self.vocabulary.contains(word) {
            return None;
        }
        (1..word.len()).find_map(|middle| {
            let (front, back) = word.split_at_checked(middle)?;
            let halves = [fold_word(front), back.to_owned()];
            halves.iter().all(|half| self.vocabulary.contains(half)).then_some(halves)
        })
    }
}
