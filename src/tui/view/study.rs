//! The browser's board, with its title, panels, buttons and keys.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};

use super::{board_and_panel, dialogs, panels, shortened, title};
use crate::names::Catalog;
use crate::study::Editor;
use crate::text::printable;
use crate::tui::Browser;
use crate::tui::action::Action;
use crate::tui::board::Scene;
use crate::tui::screen::{BOLD, PLAIN, Screen, wrapped};

type Buttons = &'static [(&'static str, Action)];

const BOARD_BUTTONS: Buttons = &[
    ("Home", Action::GoTo(0)),
    ("←", Action::Step(-1)),
    ("→", Action::Step(1)),
    ("End", Action::GoTo(usize::MAX)),
    ("u Undo", Action::TakeBack),
    ("v Flip", Action::Flip),
    ("r Level", Action::Rating),
    ("? Help", Action::Help),
];
const LINE_BUTTONS: Buttons = &[
    ("s SAVE", Action::Save),
    ("w New", Action::Open(None)),
    ("j FEN", Action::Fen),
    ("i Article", Action::Article),
    ("m Menu", Action::Menu),
    ("q Quit", Action::Quit),
];
const REPERTOIRE_BUTTONS: Buttons = &[
    ("s SAVE", Action::Save),
    ("x Delete", Action::Delete),
    ("p Promote", Action::Promote),
    ("t Comment", Action::Write),
    ("! Mark", Action::Mark),
    ("[", Action::Chapter(-1)),
    ("] Chapter", Action::Chapter(1)),
    ("q Quit", Action::Quit),
];

/// The book's heading, its column titles, eight moves and a gap.
const BOOK_HEIGHT: u16 = 11;
/// The least that is worth giving to an article.
const ARTICLE_HEIGHT: u16 = 7;

pub(super) fn draw(screen: &mut Screen, area: Rect, browser: &Browser) {
    let [top, name, body, buttons, prompt, more_buttons] =
        Layout::vertical([Length(1), Length(1), Fill(1), Length(1), Length(1), Length(1)]).areas(area);
    let line = browser.cursor.shown();
    let heading = heading(browser);
    title(screen, top, &heading);
    let position = match browser.book.library().name_of(line.keys()) {
        Some(label) => label.to_string(),
        None if line.len() == 0 && line.has_standard_start() => "Starting position".into(),
        None => String::new(),
    };
    if position != heading {
        screen.text(name, &format!(" {}", shortened(&position, area.width - 1)), BOLD);
    }

    let side = board_and_panel(screen, body, &Scene { line, hand: &browser.hand, hints: &[] });
    let rest = panels::moves(screen, side, browser.cursor.line(), browser.cursor.ply());
    match &browser.editor {
        Some(editor) => draw_repertoire(screen, rest, browser, editor),
        None => draw_book(screen, rest, browser),
    }

    if browser.message.is_empty() || browser.dialog.is_some() {
        screen.prompt(prompt, " Move: ", &browser.typed, "type one, or choose a book move with ↑↓; then Enter");
    } else {
        screen.text(prompt, &format!(" {}", printable(&browser.message)), BOLD);
    }
    let commands = if browser.editor.is_some() { REPERTOIRE_BUTTONS } else { LINE_BUTTONS };
    screen.buttons(buttons.inner(Margin::new(1, 0)), BOARD_BUTTONS);
    screen.buttons(more_buttons.inner(Margin::new(1, 0)), commands);
    if browser.hand.is_promoting() {
        dialogs::draw_promotion(screen, area);
    }
}

fn heading(browser: &Browser) -> String {
    let Some(editor) = &browser.editor else {
        let unnamed = if browser.has_new_line() { "New line (not saved)" } else { "New line" };
        return browser.cursor.label().map_or(unnamed.into(), ToString::to_string);
    };
    let file = editor.path().file_name().unwrap_or_default().to_string_lossy();
    let chapter = editor.chapter_of(browser.cursor.line()).and_then(|chapter| chapter.title.as_deref());
    let state = if editor.is_unsaved() { " (not saved)" } else { "" };
    printable(&format!("{file}{state}  {}", chapter.unwrap_or(""))).into_owned()
}

/// The article gets whatever room the book leaves.
fn draw_book(screen: &mut Screen, area: Rect, browser: &Browser) {
    let Some(shown) = browser.article().filter(|_| area.height >= BOOK_HEIGHT + ARTICLE_HEIGHT) else {
        return panels::continuations(screen, above_gap(area), browser);
    };
    let [book, article] = Layout::vertical([Length(BOOK_HEIGHT), Fill(1)]).areas(area);
    panels::continuations(screen, above_gap(book), browser);
    let text = screen.heading(above_gap(article), &format!("{} (i reads on)", shown.title()));
    panels::article_text(screen, Rect { width: text.width.min(80), ..text }, shown, 0);
    screen.target(article, Action::Article);
}

fn draw_repertoire(screen: &mut Screen, area: Rect, browser: &Browser, editor: &Editor) {
    let line = browser.cursor.shown();
    let comment = match line.len().checked_sub(1) {
        Some(ply) => editor.annotation(line.keys()[ply], line.moves()[ply]).comment,
        None => editor.chapter_of(browser.cursor.line()).and_then(|chapter| chapter.introduction.prose()),
    };
    let text = wrapped(comment.as_deref().unwrap_or(""), area.width, area.height / 4);
    let comment_height = if text.is_empty() { 0 } else { text.len() as u16 + 1 };
    let book_height = ((area.height - comment_height) / 2).min(BOOK_HEIGHT);
    let [comment, tree, book] = Layout::vertical([Length(comment_height), Fill(1), Length(book_height)]).areas(area);
    if !text.is_empty() {
        let inside = screen.heading(comment, "Comment (t edits)");
        screen.lines(inside, &text, PLAIN);
        screen.target(comment, Action::Write);
    }
    panels::variations(screen, tree, editor, line);
    panels::continuations(screen, book, browser);
}

fn above_gap(area: Rect) -> Rect {
    Rect { height: area.height.saturating_sub(1), ..area }
}
