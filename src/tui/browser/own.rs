//! Saving, renaming and removing the user's own rows.

use super::{Browser, BrowserEffect, Confirmation, Dialog, Purpose};
use crate::book::Library;
use crate::chess::Label;
use crate::error::Result;
use crate::names::{Catalog, Variation};
use crate::tui::action::Action;
use crate::tui::field::Field;

impl Browser {
    fn own_rows(&self) -> impl Iterator<Item = (usize, &Variation)> {
        self.book.library.variations().iter().enumerate().filter(|(_, variation)| self.is_own(variation))
    }

    pub(in crate::tui) fn is_own(&self, variation: &Variation) -> bool {
        self.book.library.is_users(variation)
    }

    /// The user's row that is on the board.
    pub(in crate::tui) fn own_row(&self) -> Option<usize> {
        let is_open = |variation: &Variation| {
            Some(&variation.label) == self.cursor.label() && variation.line.moves() == self.cursor.line().moves()
        };
        self.own_rows().find(|(_, variation)| is_open(variation)).map(|(row, _)| row)
    }

    pub(super) fn act_on_row(&mut self, action: Action) {
        let variations = self.book.library.variations();
        let highlighted = self.menu.chosen().filter(|&row| self.menu.on_lines && self.is_own(&variations[row]));
        let row = if self.in_menu { highlighted } else { self.own_row() };
        match (action, row) {
            (Action::Save, _) if self.cursor.line().len() == 0 => {
                self.message = "Play some moves first, then SAVE them.".into();
            }
            (Action::Save, _) => {
                let name = self.own_name.as_ref().map(Label::to_string).unwrap_or_default();
                self.dialog = Some(Dialog::Text(Purpose::Name, Field::new(&name)));
            }
            (_, None) => self.message = "Only a saved line of your own can be renamed or removed.".into(),
            (Action::Delete, Some(row)) => self.dialog = Some(Dialog::Ask(Confirmation::Remove(row))),
            (_, Some(row)) => {
                self.dialog = Some(Dialog::Text(Purpose::NewName(row), Field::new(&variations[row].label.to_string())));
            }
        }
    }

    pub(super) fn store(&mut self, label: Label) -> Option<BrowserEffect> {
        let line = self.cursor.line();
        let is_namesake = |own: &Variation| own.label.name() == label.name() && own.line.moves() != line.moves();
        let name_matches: Vec<usize> =
            self.own_rows().filter(|(_, own)| is_namesake(own)).map(|(row, _)| row).collect();
        if name_matches.is_empty() || label.name().is_none() {
            return Some(BrowserEffect::Store(Box::new(line.clone()), label, Vec::new()));
        }
        self.dialog = Some(Dialog::Ask(Confirmation::Replace(label, name_matches)));
        None
    }

    /// Takes the outcome of a change to the rows: a report, and the library as it now is. `label` is the line's on the board.
    pub(in crate::tui) fn rows_changed(&mut self, label: Option<Label>, outcome: Result<(String, Library)>) {
        match outcome {
            Ok((report, library)) => {
                self.book = self.book.with_library(library);
                self.dialog = None;
                self.category = None;
                self.message = report;
                self.cursor.rename(label);
                self.own_name = self.own_row().and(self.cursor.label().cloned());
                let row = self.menu.row;
                self.menu.refresh(&self.book.library);
                self.menu.row = row.min(self.menu.rows.len().saturating_sub(1));
            }
            Err(error) => self.message = format!("Not saved: {error}"),
        }
    }
}
