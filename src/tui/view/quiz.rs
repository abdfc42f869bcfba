//! The drill: the board, the moves so far, and what was said of them.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};

use super::{board_and_panel, dialogs, panels, shortened, title};
use crate::book::Library;
use crate::chess::side_name;
use crate::names::Catalog;
use crate::text::printable;
use crate::tui::action::Action;
use crate::tui::board::Scene;
use crate::tui::quiz::Quiz;
use crate::tui::screen::{BOLD, FAINT, PLAIN, Screen, wrapped};

const BUTTONS: [(&str, Action); 4] = [
    ("? Show me", Action::Help),
    ("v Flip", Action::Flip),
    ("l Letters", Action::Letters),
    ("Ctrl-Q Quit", Action::Quit),
];

pub(super) fn draw(screen: &mut Screen, area: Rect, quiz: &Quiz, library: &Library) {
    let [top, name, body, prompt, buttons] =
        Layout::vertical([Length(1), Length(1), Fill(1), Length(1), Length(1)]).areas(area);
    let line = quiz.drill.line();
    title(screen, top, &format!("Drill  {}", quiz.drill.standing()));
    let label = library.name_of(line.keys()).map(|label| label.to_string()).unwrap_or_default();
    screen.text(name, &format!(" {}", shortened(&label, area.width - 1)), BOLD);

    let side = board_and_panel(screen, body, &Scene { line, hand: &quiz.hand, hints: &quiz.shown });
    let remarks = panels::moves(screen, side, line, line.len());
    draw_remarks(screen, remarks, &quiz.remarks);

    if quiz.drill.is_over() {
        screen.text(prompt, " That is all for now. Enter leaves.", BOLD);
    } else if !quiz.is_answered {
        let side = side_name(quiz.drill.color());
        screen.prompt(prompt, &format!(" Your move as {side}: "), &quiz.typed, "type it and Enter, or use the mouse");
    }
    screen.buttons(buttons.inner(Margin::new(1, 0)), &BUTTONS);
    if quiz.hand.is_promoting() {
        dialogs::draw_promotion(screen, area);
    }
}

/// The latest first, since a comment may fill the panel.
fn draw_remarks(screen: &mut Screen, area: Rect, remarks: &[String]) {
    let mut rest = screen.heading(area, "Answers");
    for (age, remark) in remarks.iter().rev().take(area.height.into()).enumerate() {
        let style = [BOLD, PLAIN].get(age).copied().unwrap_or(FAINT);
        rest = screen.lines(rest, &wrapped(&printable(remark), rest.width, rest.height), style);
    }
}
