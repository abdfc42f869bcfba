//! The boxes that lie over the board or the menu.

use ratatui::layout::{Constraint, Margin, Rect};
use ratatui::widgets::{Block, Clear, Paragraph, Widget, Wrap};
use shakmaty::Role;

use super::action::Action;
use super::browser::Dialog;
use super::panels;
use super::screen::{BOLD, PLAIN, Screen, line_of};

const HELP: [(&str, &str); 18] = [
    ("On the board", ""),
    ("← → Home End", "step through the line; so do the wheel and the move list"),
    ("↑ ↓ Enter", "choose and play a book move, or click it"),
    ("mouse", "click a piece and its square, or drag it"),
    ("Nf3 Enter", "type a move: SAN or coordinates, O-O to castle"),
    ("u", "take back a move"),
    ("s", "SAVE the line under a name of your own"),
    ("w", "start a new line on a fresh board"),
    ("v  l", "flip the view; show pieces as letters (capitals are White)"),
    ("i", "read the category's article"),
    ("m  Esc  q", "the menu; back to the last list; quit"),
    ("In the menu", ""),
    ("type", "search by name, ECO code or moves; Esc clears"),
    ("arrows  Enter", "choose a category and a line, and open it"),
    ("Ctrl-A -N -Q", "the article; a new line; quit"),
    ("Book moves", ""),
    ("share", "how often the engine plays it; - is never"),
    ("bar  eval", "master results and pawns ahead, both for the side to move"),
];

pub(super) fn draw(screen: &mut Screen, area: Rect, dialog: &mut Dialog, message: &str) {
    let is_page = matches!(dialog, Dialog::Help | Dialog::Article(..));
    // Covers what lies beneath; a click anywhere closes a page.
    screen.target(area, if is_page { Action::Escape } else { Action::Scroll(0) });
    match dialog {
        Dialog::Help => {
            let inside = frame(screen, area, (80, HELP.len() as u16 + 2), "Keys", "Esc closes");
            for (index, (keys, meaning)) in HELP.iter().enumerate() {
                let is_heading = meaning.is_empty();
                let rest = screen.text(
                    line_of(inside, index),
                    &if is_heading { keys.to_string() } else { format!("  {keys:15}") },
                    if is_heading { BOLD.underlined() } else { BOLD },
                );
                screen.text(rest, meaning, PLAIN);
            }
        }
        Dialog::Article(category, top) => {
            let inside = frame(screen, area, (80, 50), category.title(), "↑ ↓ scroll, Esc closes");
            *top = panels::article_text(screen, inside, *category, *top);
        }
        Dialog::Promotion(moves) => {
            let inside = frame(screen, area, (52, 5), "Promote to", "q r b n, Esc cancels");
            let choices =
                [("Queen", Role::Queen), ("Rook", Role::Rook), ("Bishop", Role::Bishop), ("Knight", Role::Knight)];
            let button =
                |(label, role)| Some((label, Action::Play(*moves.iter().find(|mv| mv.promotion() == Some(role))?)));
            screen.buttons(line_of(inside, 1), &choices.into_iter().filter_map(button).collect::<Vec<_>>());
        }
        Dialog::Name(name) => {
            let inside = frame(
                screen,
                area,
                (64, if message.is_empty() { 6 } else { 10 }),
                "Save this line",
                "Enter saves, Esc cancels",
            );
            let hidden = name.chars().count().saturating_sub(usize::from(inside.width).saturating_sub(8));
            let rest = screen.text(line_of(inside, 1), "Name: ", PLAIN);
            screen.text(rest, &format!("{}_", name.chars().skip(hidden).collect::<String>()), BOLD);
            screen.buttons(line_of(inside, 3), &[("Save", Action::Enter), ("Cancel", Action::Escape)]);
            Paragraph::new(message)
                .wrap(Wrap { trim: true })
                .render(line_of(inside, 5).union(line_of(inside, 7)).intersection(inside), screen.buffer);
        }
        Dialog::Discard(_) => {
            let inside = frame(screen, area, (56, 6), "Unsaved line", "y discards, n keeps, s saves");
            screen.text(line_of(inside, 1), "Your line is not saved. Discard it?", BOLD);
            screen.buttons(
                line_of(inside, 3),
                &[("Discard", Action::Enter), ("Keep", Action::Escape), ("Save first", Action::Save)],
            );
        }
    }
}

/// Draws a centred box, and returns its inside.
fn frame(screen: &mut Screen, area: Rect, (width, height): (u16, u16), title: &str, keys: &str) -> Rect {
    let outside = area.centered(Constraint::Length(width), Constraint::Length(height));
    Clear.render(outside, screen.buffer);
    Block::bordered()
        .title(format!(" {title} "))
        .title_style(BOLD)
        .title_bottom(format!(" {keys} "))
        .render(outside, screen.buffer);
    outside.inner(Margin::new(2, 1))
}
