//! Lays out the screens: the menu, the board with its panels, and the drill.

mod dialogs;
mod menu;
mod panels;
mod quiz;
mod study;

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect, Size};

use super::quiz::Quiz;
use super::screen::{BOLD, MARKED, PLAIN, Screen, below, line_of};
use super::{Browser, board};
use crate::book::Library;

const SMALLEST: Size = Size::new(60, 16);
/// The least that the board leaves next to it.
const PANEL_WIDTH: u16 = 37;

pub(super) fn draw_browser(screen: &mut Screen, browser: &mut Browser) {
    let area = screen.buffer.area;
    if is_too_small(screen) {
        return;
    }
    if browser.in_menu {
        menu::draw(screen, area, browser);
    } else {
        study::draw(screen, area, browser);
    }
    dialogs::draw(screen, area, browser);
}

pub(super) fn draw_quiz(screen: &mut Screen, quiz: &Quiz, library: &Library) {
    if !is_too_small(screen) {
        quiz::draw(screen, screen.buffer.area, quiz, library);
    }
}

/// Says so, too.
fn is_too_small(screen: &mut Screen) -> bool {
    let area = screen.buffer.area;
    if area.width >= SMALLEST.width && area.height >= SMALLEST.height {
        return false;
    }
    screen.text(line_of(area, 0), "Window too small.", BOLD);
    screen.text(line_of(area, 1), "80x24 is best.", PLAIN);
    screen.text(line_of(area, 2), "Ctrl-Q quits.", PLAIN);
    true
}

fn title(screen: &mut Screen, line: Rect, text: &str) {
    screen.buffer.set_style(line, MARKED);
    let rest = screen.text(line, " Tabiya  ", MARKED.bold());
    screen.text(rest, &shortened(text, rest.width), MARKED);
}

/// Draws the largest board that leaves room for a panel, and returns that room.
fn board_and_panel(screen: &mut Screen, body: Rect, scene: &board::Scene) -> Rect {
    let (square, whole) = board::fit(Size::new(body.width - PANEL_WIDTH, body.height));
    let gap = usize::from(body.height > whole.height);
    let body = below(body, gap);
    let [left, side] = Layout::horizontal([Length(whole.width), Fill(1)]).spacing(2).areas(body);
    board::draw(screen, left, square, scene);
    Rect { width: side.width - u16::from(side.width >= PANEL_WIDTH), ..side }
}

/// Names differ at their ends, so a long one keeps its first word and loses the parts after that.
fn shortened(name: &str, width: u16) -> String {
    if name.chars().count() <= width.into() || !name.contains([':', ',']) {
        return name.to_owned();
    }
    let start = format!("{} …", name.split(' ').next().unwrap_or(""));
    let room = usize::from(width).saturating_sub(start.chars().count());
    start + fitting_end(name, room)
}

/// As many of a name's last parts as fit, or else the very last.
fn fitting_end(mut name: &str, width: usize) -> &str {
    while name.chars().count() > width
        && let Some((_, rest)) = name.split_once([':', ','])
    {
        name = rest.trim_start();
    }
    name
}
