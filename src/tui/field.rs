//! A line of text being typed.

use super::action::Action;

/// Room for a long comment.
const MAX_CHARACTERS: usize = 10_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Field {
    letters: Vec<char>,
    /// The letters before it.
    caret: usize,
}

impl Field {
    pub(super) fn new(text: &str) -> Field {
        Field { letters: text.chars().collect(), caret: text.chars().count() }
    }

    pub(super) fn text(&self) -> String {
        self.letters.iter().collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.letters.is_empty()
    }

    /// The text with `_` for the caret, from where that is within `room` letters.
    pub(super) fn shown(&self, room: usize) -> String {
        let (before, after) = self.letters.split_at(self.caret);
        before[before.len().saturating_sub(room.saturating_sub(1))..].iter().chain(&['_']).chain(after).collect()
    }

    pub(super) fn act(&mut self, action: Action) {
        match action {
            Action::Type(letter) if !letter.is_control() && self.letters.len() < MAX_CHARACTERS => {
                self.letters.insert(self.caret, letter);
                self.caret += 1;
            }
            Action::Erase if self.caret > 0 => {
                self.caret -= 1;
                self.letters.remove(self.caret);
            }
            Action::Delete if self.caret < self.letters.len() => _ = self.letters.remove(self.caret),
            Action::Step(letters) => self.caret = self.caret.saturating_add_signed(letters).min(self.letters.len()),
            Action::GoTo(place) => self.caret = place.min(self.letters.len()),
            Action::Clear => *self = Field::default(),
            _ => {}
        }
    }
}
