//! A line of text being typed.

use textwrap::core::display_width;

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

    /// A label and the text, with `_` for the caret, cut into rows. Of too many, those up to the caret's are kept.
    pub(super) fn rows(&self, label: &str, width: u16, height: u16) -> Vec<String> {
        let (before, after) = self.letters.split_at(self.caret);
        let mut rows = Vec::new();
        let mut row = label.to_owned();
        let mut caret_row = 0;
        for (place, &letter) in before.iter().chain(&['_']).chain(after).enumerate() {
            if display_width(&row) + display_width(letter.encode_utf8(&mut [0; 4])) > width.into() {
                rows.push(std::mem::take(&mut row));
            }
            row.push(letter);
            if place == self.caret {
                caret_row = rows.len();
            }
        }
        rows.push(row);
        rows.into_iter().skip((caret_row + 1).saturating_sub(height.into())).take(height.into()).collect()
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
            Action::Clear | Action::Escape => *self = Field::default(),
            _ => {}
        }
    }
}
