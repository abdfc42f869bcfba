//! What the board's actions do to an open repertoire.

use std::path::Path;

use super::{Browser, Dialog, Purpose};
use crate::chess::Mark;
use crate::study::EditRefusal;
use crate::text::counted;
use crate::tui::action::Action;
use crate::tui::field::Field;

impl Browser {
    pub(super) fn edit(&mut self, action: Action) {
        let Some(editor) = &mut self.editor else { return };
        let mut line = self.cursor.shown().clone();
        let said = match action {
            Action::Play(mv) => {
                line.push(mv);
                let added = editor.add(&line);
                if self.cursor.continues_with(mv) {
                    _ = self.cursor.step(1)
                } else {
                    self.show(line)
                }
                Ok(if added > 0 {
                    format!("Added {}; u undoes it.", counted(added, "move", "moves"))
                } else {
                    String::new()
                })
            }
            Action::TakeBack => editor.undo().ok_or(EditRefusal::NothingToUndo).map(|line| {
                self.show(line);
                "Undone.".into()
            }),
            Action::Delete => editor.delete(&line).inspect(|_| self.show(line.prefix(line.len() - 1))),
            Action::Promote => editor.promote(&line),
            Action::Write => editor.comment(&line).map(|comment| {
                self.dialog = Some(Dialog::Text(Purpose::Comment, Field::new(&comment)));
                String::new()
            }),
            Action::Mark => editor.comment(&line).map(|_| {
                self.dialog = Some(Dialog::Mark);
                String::new()
            }),
            Action::Visit(node) => {
                line = editor.line_of(node);
                self.show(line);
                Ok(String::new())
            }
            Action::Chapter(step) => Ok(self.turn_chapter(step)),
            _ => Ok(String::new()),
        };
        self.message = said.unwrap_or_else(|refusal| refusal.to_string());
    }

    fn turn_chapter(&mut self, step: isize) -> String {
        let Some(editor) = &self.editor else { return String::new() };
        let chapters = Vec::from_iter(editor.chapters());
        if chapters.is_empty() {
            return "The repertoire has no moves yet.".into();
        }
        let next = self.chapter.map_or(step.min(0), |chapter| chapter as isize + step);
        let index = next.rem_euclid(chapters.len() as isize) as usize;
        let (end, title) = chapters[index];
        let message = format!("Chapter {} of {}: {}", index + 1, chapters.len(), title.unwrap_or("no title"));
        self.chapter = Some(index);
        self.show(editor.line_of(end));
        self.cursor.go_to(0);
        message
    }

    pub(super) fn set_mark(&mut self, mark: Option<Mark>) {
        if let Some(editor) = &mut self.editor {
            self.message =
                editor.set_mark(self.cursor.shown(), mark).err().map(|refusal| refusal.to_string()).unwrap_or_default();
        }
    }

    pub(super) fn set_comment(&mut self, text: &str) -> Result<(), EditRefusal> {
        self.editor.as_mut().map_or(Ok(()), |editor| editor.set_comment(self.cursor.shown(), text))
    }

    /// After a refusal it offers a new name, so that the edits are not lost.
    pub(super) fn save(&mut self, new_path: Option<&Path>) {
        let Some(editor) = &mut self.editor else { return };
        let outcome = match new_path {
            Some(new_path) => editor.save_as(new_path).map(|()| format!("Saved as {}", new_path.display())),
            None => editor.save().map(|backup| format!("Saved; the file as you opened it is in {}", backup.display())),
        };
        match outcome {
            Ok(report) => {
                self.dialog = None;
                self.message = report;
            }
            Err(error) => {
                let name = editor.path().with_extension("new.pgn").display().to_string();
                self.dialog.get_or_insert(Dialog::Text(Purpose::FileName, Field::new(&name)));
                self.message = format!("Not saved: {error}");
            }
        }
    }
}
