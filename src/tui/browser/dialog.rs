//! What the browser asks, and what becomes of the answers.

use std::path::Path;

use super::Browser;
use crate::chess::{Label, Mark};
use crate::error::Error;
use crate::study::Article;
use crate::tui::action::Action;
use crate::tui::field::Field;

#[derive(Clone, Debug)]
pub(in crate::tui) enum Dialog {
    Help,
    /// With the first line shown.
    Article(Article, usize),
    Mark,
    Text(Purpose, Field),
    /// Before an action that would drop what is not saved.
    Discard(Action),
    Remove(usize),
    /// These rows of the user's have the name already.
    Replace(Label, Vec<usize>),
}

/// What a text is typed for.
#[derive(Clone, Copy, Debug)]
pub(in crate::tui) enum Purpose {
    Name,
    /// Of this row.
    NewName(usize),
    Comment,
    Fen,
    /// For a repertoire that cannot be saved in its own file.
    FileName,
}

impl Browser {
    pub(super) fn act_in_dialog(&mut self, dialog: Dialog, action: Action) {
        match (dialog, action) {
            (_, Action::Escape) => {}
            // Asked twice, it is meant.
            (Dialog::Discard(Action::Quit), Action::Quit) => self.has_quit = true,
            (Dialog::Text(purpose, field), Action::Quit) if !field.is_empty() => {
                self.message = "Enter accepts this text, and Esc drops it.".into();
                self.dialog = Some(Dialog::Text(purpose, field));
            }
            (_, Action::Quit) => self.attempt(action),
            (Dialog::Discard(pending), Action::Type('y' | 'Y')) => self.carry_out(pending),
            (Dialog::Discard(_), Action::Type('s' | 'S') | Action::Save) => {
                self.in_menu = false;
                self.carry_out(Action::Save)
            }
            (Dialog::Remove(row), Action::Type('y' | 'Y')) => self.change_row(row, None),
            (Dialog::Replace(label, rows), Action::Type('y' | 'Y')) => self.store(label, &rows),
            (Dialog::Replace(label, _), Action::Type('k' | 'K')) => self.store(label, &[]),
            (Dialog::Discard(_) | Dialog::Remove(_) | Dialog::Replace(..), Action::Type('n' | 'N')) => {}
            (Dialog::Text(purpose, field), Action::Enter) => self.accept(purpose, field),
            (Dialog::Text(purpose, mut field), _) => {
                field.act(action);
                self.dialog = Some(Dialog::Text(purpose, field));
            }
            (Dialog::Mark, Action::Type(digit @ '0'..='6')) => {
                self.set_mark(digit.to_digit(10).and_then(Mark::from_glyph))
            }
            (Dialog::Article(article, top), Action::Scroll(rows)) => {
                self.dialog = Some(Dialog::Article(article, top.saturating_add_signed(rows)));
            }
            (Dialog::Help | Dialog::Article(..), Action::Type(_) | Action::Enter | Action::Help | Action::Article) => {}
            (dialog, _) => self.dialog = Some(dialog),
        }
    }

    fn accept(&mut self, purpose: Purpose, field: Field) {
        let text = field.text();
        // The dialog stays until its work is done, so that a failure loses nothing.
        self.dialog = Some(Dialog::Text(purpose, field));
        let outcome = match purpose {
            Purpose::Comment => self.set_comment(&text).map_err(Error::invalid),
            _ if text.trim().is_empty() => return,
            Purpose::Fen => self.go_to_fen(&text).map_err(Error::invalid),
            Purpose::Name => return self.name_line(Label::read(&text)),
            Purpose::NewName(row) => return self.change_row(row, Some(Label::read(&text))),
            Purpose::FileName => return self.save(Some(Path::new(text.trim()))),
        };
        match outcome {
            Ok(()) => self.dialog = None,
            Err(cause) => self.message = cause.to_string(),
        }
    }
}
