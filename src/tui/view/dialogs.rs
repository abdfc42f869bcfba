//! The boxes that lie over the board or the menu.

use ratatui::layout::{Constraint, Margin, Rect, Size};
use ratatui::widgets::{Block, Clear, Widget};

use super::panels;
use crate::chess::Mark;
use crate::names::Catalog;
use crate::text::{counted, printable};
use crate::tui::Browser;
use crate::tui::action::Action;
use crate::tui::browser::{Dialog, Purpose};
use crate::tui::field::Field;
use crate::tui::screen::{BOLD, PLAIN, Screen, below, line_of, wrapped};

const BOARD_HELP: [(&str, &str); 6] = [
    ("On the board", ""),
    ("← → Home End", "step through the line; so do the wheel and the move list"),
    ("↑ ↓ Enter", "choose and play a book move, or click it"),
    ("Nf3 Enter", "type a move, or click a piece and its square, or drag it"),
    ("j  w  i", "go to a FEN; a fresh board; the opening's article"),
    ("v  l", "flip the view; show pieces as letters (capitals are White)"),
];
const LINE_HELP: [(&str, &str); 4] = [
    ("Your own lines", ""),
    ("u", "take back a move"),
    ("s", "SAVE the line under a name of your own"),
    ("t  x", "rename or remove a line of yours; in the menu, F2 and Del"),
];
const REPERTOIRE_HELP: [(&str, &str); 6] = [
    ("Your repertoire", ""),
    ("any move", "is added if it is new; ● marks the book moves that are yours"),
    ("x  p", "delete the move and what follows; promote its variation"),
    ("t  !", "write the move's comment; set its mark"),
    ("[  ]", "the chapter before, and the next"),
    ("u  s", "undo an edit; SAVE the file, and keep a backup"),
];
const OTHER_HELP: [(&str, &str); 7] = [
    ("The menu", ""),
    ("m  Esc  q", "open it; back to the last list; quit"),
    ("type, Enter", "search by name, ECO code or moves; open the line"),
    ("Ctrl-A -N -Q", "the article; a new line; quit"),
    ("Book moves", ""),
    ("share  r", "how often it is played; switch to club players"),
    ("bar  eval  ?", "mover's results; pawns ahead for White; common error"),
];

const WIDTH: u16 = 72;
/// Inside a frame.
const TEXT_WIDTH: u16 = WIDTH - 4;
const MESSAGE_HEIGHT: u16 = 4;

pub(super) fn draw(screen: &mut Screen, area: Rect, browser: &mut Browser) {
    let Some(mut dialog) = browser.dialog.take() else { return };
    let is_page = matches!(dialog, Dialog::Help | Dialog::Article(..));
    // Covers what lies beneath; a click anywhere closes a page.
    screen.target(area, if is_page { Action::Escape } else { Action::Scroll(0) });
    match &mut dialog {
        Dialog::Help => draw_help(screen, area, browser.editor.is_some()),
        Dialog::Article(article, top) => {
            let inside = frame(screen, area, Size::new(80, 50), article.title(), "↑ ↓ scroll, Esc closes");
            *top = panels::article_text(screen, inside, *article, *top);
        }
        Dialog::Mark => {
            let marks = Vec::from_iter(('0'..).zip(["none"].into_iter().chain(Mark::ALL.map(Mark::symbol))));
            ask(screen, area, "Mark the move", "A move of yours marked ? or ?? is never asked or played.", &marks);
        }
        Dialog::Text(purpose, field) => draw_text(screen, area, *purpose, field, &printable(&browser.message)),
        Dialog::Discard(action) => {
            let text = match action {
                _ if browser.editor.is_some() => "Your work on the repertoire is not saved. Discard it?",
                Action::Play(_) | Action::TakeBack => "The rest of your line is not saved. Discard it?",
                _ => "Your line is not saved. Discard it?",
            };
            ask(screen, area, "Not saved", text, &[('y', "Discard"), ('n', "Keep"), ('s', "Save first")]);
        }
        Dialog::Remove(row) => {
            let text = browser.book.library().variations()[*row].summary();
            ask(screen, area, "Remove this line?", &text, &[('y', "Remove"), ('n', "Keep")]);
        }
        Dialog::Replace(label, rows) => {
            let text = format!("You have {} called {label} already.", counted(rows.len(), "line", "lines"));
            ask(screen, area, "Replace?", &text, &[('y', "Replace"), ('k', "Keep both"), ('n', "Cancel")]);
        }
    }
    browser.dialog = Some(dialog);
}

fn draw_help(screen: &mut Screen, area: Rect, has_repertoire: bool) {
    let help = [&BOARD_HELP[..], if has_repertoire { &REPERTOIRE_HELP } else { &LINE_HELP }, &OTHER_HELP].concat();
    let inside = frame(screen, area, Size::new(80, help.len() as u16 + 2), "Keys", "Esc closes");
    for (index, (keys, meaning)) in help.into_iter().enumerate() {
        if meaning.is_empty() {
            screen.text(line_of(inside, index), keys, BOLD.underlined());
        } else {
            let rest = screen.text(line_of(inside, index), &format!("  {keys:14}"), BOLD);
            screen.text(rest, meaning, PLAIN);
        }
    }
}

pub(super) fn draw_promotion(screen: &mut Screen, area: Rect) {
    let pieces = [('q', "Queen"), ('r', "Rook"), ('b', "Bishop"), ('n', "Knight")];
    ask(screen, area, "Promotion", "Which piece does the pawn become?", &pieces);
}

fn draw_text(screen: &mut Screen, area: Rect, purpose: Purpose, field: &Field, message: &str) {
    let (title, label, verb) = match purpose {
        Purpose::Name => ("Save this line", "Name: ", "Save"),
        Purpose::NewName(_) => ("Rename this line", "Name: ", "Rename"),
        Purpose::Comment => ("Comment on this move", "", "Done"),
        Purpose::Fen => ("Go to a position", "FEN: ", "Go"),
        Purpose::FileName => ("Save under another name", "File: ", "Save"),
    };
    let width = TEXT_WIDTH.min(area.width - 4);
    let message = wrapped(message, width, MESSAGE_HEIGHT);
    let around = message.len() as u16 + 6;
    let rows = field.rows(label, width, area.height.saturating_sub(around).max(1));
    let size = Size::new(WIDTH, rows.len() as u16 + around);
    let inside = frame(screen, area, size, title, "Enter accepts, Ctrl-U clears, Esc cancels");
    let rest = screen.lines(below(inside, 1), &rows, BOLD);
    let rest = screen.lines(below(rest, 1), &message, PLAIN);
    screen.buttons(line_of(rest, 1), &[(verb, Action::Enter), ("Cancel", Action::Escape)]);
}

/// A question whose answers each have a key and a button.
fn ask(screen: &mut Screen, area: Rect, title: &str, text: &str, answers: &[(char, &str)]) {
    let text = wrapped(text, TEXT_WIDTH.min(area.width - 4), MESSAGE_HEIGHT);
    let inside = frame(screen, area, Size::new(WIDTH, text.len() as u16 + 5), title, "Esc cancels");
    let mut line = line_of(screen.lines(below(inside, 1), &text, BOLD), 1);
    for &(key, answer) in answers {
        line = screen.button(line, &format!("{key} {answer}"), Action::Type(key));
    }
}

/// Draws a centred box, and returns its inside.
fn frame(screen: &mut Screen, area: Rect, size: Size, title: &str, keys: &str) -> Rect {
    let outside = area.centered(Constraint::Length(size.width), Constraint::Length(size.height));
    Clear.render(outside, screen.buffer);
    Block::bordered()
        .title(format!(" {title} "))
        .title_style(BOLD)
        .title_bottom(format!(" {keys} "))
        .render(outside, screen.buffer);
    outside.inner(Margin::new(2, 1))
}
