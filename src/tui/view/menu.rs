//! The Openings menu.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::Style;

use super::{shortened, title};
use crate::names::Catalog;
use crate::text::{counted, printable};
use crate::tui::Browser;
use crate::tui::action::Action;
use crate::tui::browser::Section;
use crate::tui::screen::{BOLD, FAINT, MARKED, PLAIN, Screen, line_of, page_start};

const SECTIONS_WIDTH: u16 = 29;
/// Below this, a search's names get the categories' room.
const WIDE: u16 = 120;
/// What a name must leave for its moves to be worth starting.
const MOVES_WIDTH: u16 = 12;

const BUTTONS: [(&str, Action); 5] = [
    ("Esc Back", Action::Escape),
    ("Ctrl-N New", Action::Open(None)),
    ("Ctrl-A Article", Action::Article),
    ("Ctrl-Q Quit", Action::Quit),
    ("? Help", Action::Help),
];

pub(super) fn draw(screen: &mut Screen, area: Rect, browser: &Browser) {
    let menu = &browser.menu;
    let [top, search, body, preview, buttons] =
        Layout::vertical([Length(1), Length(1), Fill(1), Length(2), Length(1)]).areas(area);
    title(screen, top, "Openings");

    let rest =
        screen.prompt(search, " Search: ", &menu.search, "type a name, code or moves, or choose with ↑↓←→; then Enter");
    if !menu.search.is_empty() {
        screen.text(rest, &format!("  {}", counted(menu.rows.len(), "line", "lines")), FAINT);
    }

    let mut lines = body.inner(Margin::new(1, 0));
    if menu.search.is_empty() || area.width >= WIDE {
        let [sections, rest] = Layout::horizontal([Length(SECTIONS_WIDTH), Fill(1)]).spacing(2).areas(lines);
        draw_sections(screen, sections, browser);
        lines = rest;
    }
    draw_lines(screen, lines, browser);
    draw_preview(screen, preview.inner(Margin::new(1, 0)), browser);
    screen.buttons(buttons.inner(Margin::new(1, 0)), &BUTTONS);
}

fn highlight(is_chosen: bool, has_keys: bool) -> Style {
    match (is_chosen, has_keys) {
        (true, true) => MARKED,
        (true, false) => BOLD.underlined(),
        (false, _) => PLAIN,
    }
}

fn draw_sections(screen: &mut Screen, area: Rect, browser: &Browser) {
    let menu = &browser.menu;
    let variations = browser.book.library().variations();
    let first = page_start(menu.section, area.height);
    for (index, section) in Section::all().into_iter().enumerate().skip(first) {
        let (name, style) = match section {
            Section::Class(class) => (class.title().to_owned(), BOLD),
            Section::Category(category) => (format!("  {}", category.title()), PLAIN),
            Section::Own => ("Your lines".into(), BOLD),
        };
        let text = format!(
            "{name:24}{:5}",
            variations.iter().filter(|variation| section.holds(browser.book.library(), variation)).count()
        );
        let style = style.patch(highlight(index == menu.section && menu.search.is_empty(), !menu.on_lines));
        screen.link(line_of(area, index - first), &text, style, Action::Section(index));
    }
}

fn draw_lines(screen: &mut Screen, area: Rect, browser: &Browser) {
    let menu = &browser.menu;
    if menu.rows.is_empty() {
        let text = if menu.search.is_empty() { "No lines here yet. Play some, then SAVE." } else { "No match." };
        screen.text(line_of(area, 0), text, FAINT);
    }
    let first = page_start(menu.row, area.height);
    for (index, &row) in menu.rows.iter().enumerate().skip(first).take(area.height.into()) {
        let line = line_of(area, index - first);
        let variation = &browser.book.library().variations()[row];
        let name = shortened(&variation.label.to_string(), area.width);
        let rest = screen.text(line, &name, highlight(index == menu.row && menu.on_lines, true));
        if rest.width > MOVES_WIDTH {
            screen.text(rest, &format!("  {}", variation.line.movetext()), FAINT);
        }
        screen.target(line, Action::Open(Some(row)));
    }
}

/// The highlighted line's whole name, or the last message, and its moves.
fn draw_preview(screen: &mut Screen, area: Rect, browser: &Browser) {
    let chosen = browser.menu.chosen().filter(|_| browser.menu.on_lines);
    let variation = chosen.map(|row| &browser.book.library().variations()[row]);
    let mut heading = line_of(area, 0);
    if let Some(variation) = variation {
        screen.text(line_of(area, 1), &variation.line.movetext(), PLAIN);
        if browser.book.library().is_users(variation) && browser.message.is_empty() {
            let [name, buttons] = Layout::horizontal([Fill(1), Length(25)]).areas(heading);
            screen.buttons(buttons, &[("F2 Rename", Action::Write), ("Del Remove", Action::Delete)]);
            heading = name;
        }
    }
    if browser.dialog.is_none() && !browser.message.is_empty() {
        screen.text(heading, &printable(&browser.message), BOLD);
    } else if let Some(variation) = variation {
        screen.text(heading, &shortened(&variation.label.to_string(), heading.width), BOLD);
    }
}
