//! Players' names, as people type them and as databases write them.

use shakmaty::Color;

use crate::format::pgn::Game;

/// Whose games to take.
#[derive(Clone, Debug)]
pub(crate) struct Player {
    name: Name,
    /// Without one, the player's games in either colour.
    color: Option<Color>,
}

impl Player {
    pub(crate) fn new(name: &str, color: Option<Color>) -> Player {
        Player { name: Name::read(name), color }
    }

    /// The side that the player has in a game; White if the name fits both.
    pub(crate) fn side_in(&self, game: &Game) -> Option<Color> {
        [Color::White, Color::Black]
            .into_iter()
            .filter(|&side| self.color.is_none_or(|color| color == side))
            .find(|&side| name_of(game, side).is_some_and(|written| self.name.fits(&Name::read(&written))))
    }
}

pub(super) fn name_of(game: &Game, side: Color) -> Option<String> {
    game.tag(side.fold_wb("White", "Black"))
}

/// Whether some of these cannot be spellings of one name.
pub(super) fn are_several(written: &[&str]) -> bool {
    let names: Vec<Name> = written.iter().map(|name| Name::read(name)).collect();
    names.iter().any(|one| names.iter().any(|other| !one.fits(other) && !other.fits(one)))
}

#[derive(Clone, Debug)]
struct Name {
    /// In lower case and without accents.
    plain: String,
    words: Vec<Word>,
}

#[derive(Clone, Debug)]
struct Word {
    letters: String,
    /// It stands before a comma.
    is_surname: bool,
    /// An initial, or the two letters of `Polgar,Ju`.
    is_short: bool,
}

impl Word {
    fn abbreviates(&self, other: &Word) -> bool {
        self.is_short && !other.is_surname && other.letters.starts_with(&self.letters)
    }
}

impl Name {
    fn read(text: &str) -> Name {
        let plain = deunicode::deunicode(text).trim().to_ascii_lowercase();
        // Hübner is also written Huebner, and O'Kelly OKelly.
        let spelling = plain.replace("ae", "a").replace("oe", "o").replace("ue", "u").replace(['\'', '`'], "");
        let (surname, given) = spelling.split_once(',').unwrap_or(("", &spelling));
        let is_terse = !surname.is_empty() && !given.starts_with(' ');
        let longest_short = if is_terse { 2 } else { 1 };
        let mut words = Vec::new();
        for letters in words_of(surname) {
            words.push(Word { letters: letters.into(), is_surname: true, is_short: false });
        }
        for letters in words_of(given) {
            let is_short = letters.len() <= longest_short && letters.bytes().all(|byte| byte.is_ascii_alphabetic());
            words.push(Word { letters: letters.into(), is_surname: false, is_short });
        }
        Name { plain, words }
    }

    /// Whether someone who types this name may mean the `written` one.
    fn fits(&self, written: &Name) -> bool {
        // A user name has no parts: `bob` is not `bob-smith`.
        if !written.plain.contains([' ', ',', '.']) {
            return self.plain == written.plain;
        }
        // Either may leave out a middle name.
        self.is_within(written) || (written.words.len() > 1 && written.is_within(self))
    }

    /// Whether each word has its own counterpart in `other`, one of them in full.
    fn is_within(&self, other: &Name) -> bool {
        let mut free: Vec<&Word> = other.words.iter().collect();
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

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fits(typed: &str, written: &str) -> bool {
        Name::read(typed).fits(&Name::read(written))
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
