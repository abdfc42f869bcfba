//! Saving, renaming and removing the user's own rows.

use super::{Browser, Dialog, Purpose};
use crate::chess::Label;
use crate::error::Result;
use crate::names::{Catalog, Variation};
use crate::study::{RowChange, library};
use crate::text::counted;
use crate::tui::action::Action;
use crate::tui::field::Field;

impl Browser {
    fn own_rows(&self) -> impl Iterator<Item = (usize, &Variation)> {
        let library = self.book.library();
        library.variations().iter().enumerate().filter(|(_, variation)| library.is_users(variation))
    }

    /// The user's row that is on the board.
    pub(super) fn own_row(&self) -> Option<usize> {
        let is_open = |variation: &Variation| {
            Some(&variation.label) == self.cursor.label() && variation.line.moves() == self.cursor.line().moves()
        };
        self.own_rows().find(|(_, variation)| is_open(variation)).map(|(row, _)| row)
    }

    pub(super) fn act_on_row(&mut self, action: Action) {
        let variations = self.book.library().variations();
        let highlighted =
            self.menu.chosen().filter(|&row| self.menu.on_lines && self.book.library().is_users(&variations[row]));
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
            (Action::Delete, Some(row)) => self.dialog = Some(Dialog::Remove(row)),
            (_, Some(row)) => {
                self.dialog = Some(Dialog::Text(Purpose::NewName(row), Field::new(&variations[row].label.to_string())));
            }
        }
    }

    /// Stores the line on the board, or asks first if other rows have the name.
    pub(super) fn name_line(&mut self, label: Label) {
        let line = self.cursor.line();
        let is_namesake = |own: &Variation| own.label.name() == label.name() && own.line.moves() != line.moves();
        let name_matches: Vec<usize> =
            self.own_rows().filter(|(_, own)| is_namesake(own)).map(|(row, _)| row).collect();
        if name_matches.is_empty() || label.name().is_none() {
            self.store(label, &[]);
        } else {
            self.dialog = Some(Dialog::Replace(label, name_matches));
        }
    }

    /// Makes a row of the line on the board, in place of the rows that it replaces.
    pub(super) fn store(&mut self, label: Label, replaced: &[usize]) {
        let folder = self.folder.as_deref();
        let variations = self.book.library().variations();
        let removals: Vec<RowChange> =
            replaced.iter().map(|&row| RowChange { line: &variations[row], new_label: None }).collect();
        let report = library::store(folder, &[(self.cursor.line().clone(), label.clone())]).and_then(|stored| {
            if removals.is_empty() {
                return Ok(format!("Saved: {stored}"));
            }
            let removed = library::change(folder, &removals)?;
            Ok(format!("Saved in place of {}: {stored}", counted(removed, "line", "lines")))
        });
        self.reload(Some(label), report);
    }

    /// Renames a row, or with `None` removes it.
    pub(super) fn change_row(&mut self, row: usize, new_label: Option<Label>) {
        let line = &self.book.library().variations()[row];
        let report = match &new_label {
            Some(label) => format!("Renamed: {} -> {label}", line.label),
            None => format!("Removed: {}", line.summary()),
        };
        // A removed line stays on the board, as one that is not saved.
        let shown = if self.own_row() == Some(row) { new_label.clone() } else { self.cursor.label().cloned() };
        let report = library::change(self.folder.as_deref(), &[RowChange { line, new_label }]).map(|_| report);
        self.reload(shown, report);
    }

    /// Reads the library again after a change to its rows. `label` is the line's on the board.
    fn reload(&mut self, label: Option<Label>, report: Result<String>) {
        match report.and_then(|report| Ok((report, library::load(self.folder.as_deref(), &mut Vec::new())?))) {
            Ok((report, library)) => {
                self.book = self.book.with_library(library);
                self.dialog = None;
                self.category = None;
                self.message = report;
                self.cursor.rename(label);
                self.own_name = self.own_row().and(self.cursor.label().cloned());
                let row = self.menu.row;
                self.menu.refresh(self.book.library());
                self.menu.row = row.min(self.menu.rows.len().saturating_sub(1));
            }
            Err(error) => self.message = format!("Not saved: {error}"),
        }
    }
}
