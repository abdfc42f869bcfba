//! Runs the browser or a drill on the terminal, and does their work on files.

use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::browser::BrowserEffect;
use super::quiz::Quiz;
use super::terminal::Terminal;
use super::{Browser, view};
use crate::book::Library;
use crate::chess::{Label, Line};
use crate::error::{Error, Result};
use crate::names::Catalog;
use crate::study::{Drill, RowChange, library, progress};
use crate::text::counted;

/// Long enough to see one's move land before the reply.
const PAUSE: Duration = Duration::from_millis(350);

fn failed(cause: io::Error) -> Error {
    Error::write(Path::new("the terminal"))(cause)
}

/// `folder` is where rows are stored; `None` is the user's own library.
pub(crate) fn browse(mut browser: Browser, folder: Option<&Path>) -> Result<()> {
    let mut terminal = Terminal::take().map_err(failed)?;
    loop {
        terminal.draw(|screen| view::draw_browser(screen, &mut browser)).map_err(failed)?;
        for action in terminal.actions(browser.mode()).map_err(failed)? {
            match browser.act(action) {
                Some(BrowserEffect::Quit) => return Ok(()),
                Some(BrowserEffect::Store(line, label, replaced)) => {
                    store(&mut browser, folder, *line, label, &replaced)
                }
                Some(BrowserEffect::Change(row, new_label)) => change(&mut browser, folder, row, new_label),
                Some(BrowserEffect::Save(new_path)) => save(&mut browser, new_path.as_deref()),
                None => {}
            }
        }
    }
}

fn with_library(folder: Option<&Path>, report: Result<String>) -> Result<(String, Library)> {
    Ok((report?, library::load(folder, &mut Vec::new())?))
}

fn store(browser: &mut Browser, folder: Option<&Path>, line: Line, label: Label, replaced: &[usize]) {
    let variations = browser.book.library.variations();
    let removals: Vec<RowChange> =
        replaced.iter().map(|&row| RowChange { line: &variations[row], new_label: None }).collect();
    let report = library::store(folder, &[(line, label.clone())]).and_then(|stored| {
        if removals.is_empty() {
            return Ok(format!("Saved: {stored}"));
        }
        let removed = library::change(folder, &removals)?;
        Ok(format!("Saved in place of {}: {stored}", counted(removed, "line", "lines")))
    });
    browser.rows_changed(Some(label), with_library(folder, report));
}

fn change(browser: &mut Browser, folder: Option<&Path>, row: usize, new_label: Option<Label>) {
    let line = &browser.book.library.variations()[row];
    let report = match &new_label {
        Some(label) => format!("Renamed: {} -> {label}", line.label),
        None => format!("Removed: {}", line.summary()),
    };
    // A removed line stays on the board, as one that is not saved.
    let shown = if browser.own_row() == Some(row) { new_label.clone() } else { browser.cursor.label().cloned() };
    let report = library::change(folder, &[RowChange { line, new_label }]).map(|_| report);
    browser.rows_changed(shown, with_library(folder, report));
}

fn save(browser: &mut Browser, new_path: Option<&Path>) {
    let Some(editor) = &mut browser.editor else { return };
    let path = editor.path().to_owned();
    let outcome = match new_path {
        Some(new_path) => editor.save_as(new_path).map(|()| format!("Saved as {}", new_path.display())),
        None => editor.save().map(|backup| format!("Saved; the file as you opened it is in {}", backup.display())),
    };
    browser.saved(&path, outcome);
}

/// Each first try is appended to `progress` at once.
pub(crate) fn drill(drill: &mut Drill, library: &Library, progress: &Path) -> Result<()> {
    let mut terminal = Terminal::take().map_err(failed)?;
    let mut quiz = Quiz::new(drill);
    loop {
        if quiz.is_answered {
            quiz.advance(SystemTime::now())?;
        }
        terminal.draw(|screen| view::draw_quiz(screen, &quiz, library)).map_err(failed)?;
        for action in terminal.actions(quiz.mode()).map_err(failed)? {
            if quiz.is_ended_by(action) {
                return Ok(());
            }
            if !quiz.drill.is_over()
                && let Some(answer) = quiz.act(action, SystemTime::now())?
            {
                progress::append(progress, answer)?;
            }
        }
        if quiz.is_answered {
            terminal.draw(|screen| view::draw_quiz(screen, &quiz, library)).map_err(failed)?;
            std::thread::sleep(PAUSE);
        }
    }
}
