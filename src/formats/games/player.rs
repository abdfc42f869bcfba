//! Players' names, as people type them and as databases write them.

use shakmaty::Color;

use crate::formats::pgn::Game;

/// Words before a name that are no part of it.
const TITLES: [&str; 9] = ["gm", "im", "fm", "cm", "nm", "wgm", "wim", "wfm", "wcm"];

/// Whose games to take: one person, under one or more names.
#[derive(Clone, Debug)]
pub(crate) struct PlayerFilter {
    aliases: Vec<Alias>,
    /// Without one, the player's games in either colour.
    pub(super) color: Option<Color>,
}

#[derive(Clone, Debug)]
struct Alias {
    name: PlayerName,
    /// The games have this very name, so a longer one is somebody else's.
    is_whole: bool,
}

/// A name in the games that fits one of the player's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NameMatch {
    pub(super) alias: usize,
    pub(super) written: String,
}

impl PlayerFilter {
    /// `None` without a name.
    pub(crate) fn new(names: &[String], color: Option<Color>) -> Option<PlayerFilter> {
        let aliases = names.iter().map(|name| Alias { name: PlayerName::read(name), is_whole: false }).collect();
        (!names.is_empty()).then_some(PlayerFilter { aliases, color })
    }

    pub(super) fn name_match(&self, game: &Game, side: Color) -> Option<NameMatch> {
        let written = name_of(game, side)?;
        let name = PlayerName::read(&written);
        let alias = self.aliases.iter().position(|alias| alias.fits(&name))?;
        Some(NameMatch { alias, written })
    }

    /// Where the games have one of the names exactly, the longer names that it has also fitted are other players'.
    /// Rules them out from now on, and returns them.
    pub(super) fn rule_out<'a>(&mut self, found: impl Iterator<Item = &'a NameMatch> + Clone) -> Vec<&'a str> {
        for name_match in found.clone() {
            let alias = &mut self.aliases[name_match.alias];
            alias.is_whole |= alias.name.is_same(&PlayerName::read(&name_match.written));
        }
        // A database may have a few games under the bare surname, and the rest under the full name.
        for name_match in found.clone() {
            let alias = &mut self.aliases[name_match.alias];
            let mut written = PlayerName::read(&name_match.written);
            written.words.retain(|word| word.is_surname);
            alias.is_whole &= !alias.name.is_same(&written);
        }
        let names = found.map(|name_match| name_match.written.as_str());
        names.filter(|written| !self.aliases.iter().any(|alias| alias.fits(&PlayerName::read(written)))).collect()
    }
}

impl Alias {
    fn fits(&self, written: &PlayerName) -> bool {
        self.name.fits(written) && !(self.is_whole && written.words.len() > self.name.words.len())
    }
}

/// The places of those names in games that `--player` takes for a typed one.
pub(crate) fn names_of(typed: &str, written: &[String]) -> Vec<usize> {
    let Some(mut filter) = PlayerFilter::new(&[typed.to_owned()], None) else { return Vec::new() };
    let mut places = Vec::from_iter(0..written.len());
    places.retain(|&at| filter.aliases[0].fits(&PlayerName::read(&written[at])));
    let found = Vec::from_iter(places.iter().map(|&at| NameMatch { alias: 0, written: written[at].clone() }));
    let others = filter.rule_out(found.iter());
    places.retain(|&at| !others.contains(&written[at].as_str()));
    places
}

/// Whether two names in games may be spellings of one.
pub(crate) fn is_one_player(one: &str, other: &str) -> bool {
    let one = PlayerName::read(one);
    let other = PlayerName::read(other);
    one.plain == other.plain || (one.words.len() == other.words.len() && one.fits(&other) && other.fits(&one))
}

fn name_of(game: &Game, side: Color) -> Option<String> {
    game.tag(side.fold_wb("White", "Black"))
}

/// Whether some of these cannot be spellings of one name.
pub(crate) fn are_several(written: &[&str]) -> bool {
    let names: Vec<PlayerName> = written.iter().map(|name| PlayerName::read(name)).collect();
    names.iter().any(|one| names.iter().any(|other| !one.fits(other) && !other.fits(one)))
}

#[derive(Clone, Debug)]
struct PlayerName {
    /// In lower case and without accents.
    plain: String,
    words: Vec<NameWord>,
}

#[derive(Clone, Debug)]
struct NameWord {
    letters: String,
    /// It stands before a comma.
    is_surname: bool,
    /// An initial, or the two letters of `Polgar,Ju`.
    is_short: bool,
}

impl NameWord {
    fn abbreviates(&self, other: &NameWord) -> bool {
        self.is_short && !other.is_surname && other.letters.starts_with(&self.letters)
    }
}

impl PlayerName {
    fn read(text: &str) -> PlayerName {
        let plain = deunicode::deunicode(text).trim().to_ascii_lowercase();
        // Hübner is also written Huebner, and O'Kelly OKelly.
        let spelling = plain.replace("ae", "a").replace("oe", "o").replace("ue", "u").replace(['\'', '`'], "");
        let (surname, given) = spelling.split_once(',').unwrap_or(("", &spelling));
        let is_terse = !surname.is_empty() && !given.starts_with(' ');
        let longest_short = if is_terse { 2 } else { 1 };
        let mut words = Vec::new();
        for letters in words_of(surname) {
            words.push(NameWord { letters: letters.into(), is_surname: true, is_short: false });
        }
        for letters in words_of(given) {
            let is_short = letters.len() <= longest_short && letters.bytes().all(|byte| byte.is_ascii_alphabetic());
            words.push(NameWord { letters: letters.into(), is_surname: false, is_short });
        }
        if words.len() > 1 && TITLES.contains(&words[0].letters.as_str()) {
            words.remove(0);
        }
        PlayerName { plain, words }
    }

    /// Whether it has the same words, in any order.
    fn is_same(&self, other: &PlayerName) -> bool {
        self.words.len() == other.words.len()
            && self.words.iter().all(|word| other.words.iter().any(|theirs| theirs.letters == word.letters))
    }

    /// Whether someone who types this name may mean the `written` one.
    fn fits(&self, written: &PlayerName) -> bool {
        // A user name has no parts: `bob` is not `bob-smith`.
        if !written.plain.contains([' ', ',', '.']) {
            return self.plain == written.plain;
        }
        // Either may leave out a middle name.
        self.is_within(written) || (written.words.len() > 1 && written.is_within(self))
    }

    /// Whether each word has its own counterpart in `other`, one of them in full.
    fn is_within(&self, other: &PlayerName) -> bool {
        let mut free: Vec<&NameWord> = other.words.iter().collect();
        let mut unpaired = Vec::new();
        let mut shares_a_word = false;
        for word in &self.words {
            match free.iter().position(|candidate| candidate.letters == word.letters) {
                Some(index) => shares_a_word |= !free.remove(index).is_short,
                None => unpaired.push(word),
            }
        }
        for word in unpaired {
            match free.iter().position(|candidate| candidate.abbreviates(word) || word.abbreviates(candidate)) {
                Some(index) => free.remove(index),
                None => return false,
            };
        }
        shares_a_word
    }
}

/// A version such as `17.1` is one word.
fn words_of(text: &str) -> Vec<&str> {
    let is_digit_at = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let is_in_version = |at: usize, gap: &str| gap == "." && is_digit_at(at.wrapping_sub(1)) && is_digit_at(at + 1);
    let mut words = Vec::new();
    let mut start = 0;
    for (at, gap) in text.match_indices(|c: char| !c.is_ascii_alphanumeric() && c != '_') {
        if !is_in_version(at, gap) {
            words.push(&text[start..at]);
            start = at + gap.len();
        }
    }
    words.push(&text[start..]);
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fits(typed: &str, written: &str) -> bool {
        PlayerName::read(typed).fits(&PlayerName::read(written))
    }

    #[test]
    fn a_name_fits_its_other_spellings() {
        for typed in ["Magnus Carlsen", "Carlsen, Magnus", "Carlsen,M", "carlsen", "M. CARLSEN"] {
            for written in ["Magnus Carlsen", "Carlsen, Magnus", "Carlsen,M", "Carlsen M.", "GM Carlsen Magnus"] {
                assert!(fits(typed, written), "{typed} / {written}");
            }
        }
        for (typed, written) in [
            ("hubner", "Hübner, Robert"),
            ("Hu\u{308}bner", "Huebner,R"),
            ("vachier lagrave", "Vachier-Lagrave, Maxime"),
            ("Robert James Fischer", "Fischer, R."),
            ("Judit Polgar", "Polgar,Ju"),
            ("Bob_Smith", "bob_smith"),
        ] {
            assert!(fits(typed, written), "{typed} / {written}");
        }
    }

    #[test]
    fn other_people_do_not_fit() {
        for (typed, written) in [
            ("bob", "bob_smith"),
            ("bob", "bob-smith"),
            ("bob", "bobby"),
            ("bob", "Smith, B."),
            ("joe", "jo"),
            ("Magnus Carlsen", "Carlsen, Henrik"),
            ("Magnus Carlsen", "magnus"),
            ("Carlsen, Magnus", "Magnus, C"),
            ("Carlsen,M", "Caruana,M"),
            ("Stockfish 1", "Stockfish 15"),
            ("Stockfish 17", "Stockfish 17.1"),
            ("Stockfish 17.1", "Stockfish 17"),
            ("", "Carlsen, Magnus"),
        ] {
            assert!(!fits(typed, written), "{typed} / {written}");
        }
    }

    #[test]
    fn spellings_of_one_name_are_one_player() {
        assert!(!are_several(&["Carlsen, Magnus", "Carlsen,M", "Magnus Carlsen"]));
        assert!(are_several(&["Carlsen, Magnus", "Carlsen,H"]));
    }
}
