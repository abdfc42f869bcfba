//! Lays out the two screens: the menu, and the board with its panels.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect, Size};

use super::action::Action;
use super::browser::Browser;
use super::menu::Shelf;
use super::screen::{BOLD, FAINT, MARKED, PLAIN, Screen, line_of, page_start};
use super::{board, dialogs, panels};
use crate::chess::{counted, printable};
use crate::view::PositionView;

const SMALLEST: Size = Size::new(60, 16);
const PANEL_WIDTH: u16 = 37;

pub(super) fn draw(screen: &mut Screen, browser: &mut Browser) {
    let area = screen.buffer.area;
    if area.width < SMALLEST.width || area.height < SMALLEST.height {
        screen.text(line_of(area, 0), "Window too small.", BOLD);
        screen.text(line_of(area, 1), "80x24 is best.", PLAIN);
        screen.text(line_of(area, 2), "Ctrl-Q quits.", PLAIN);
    } else if browser.in_menu {
        draw_menu(screen, area, browser);
    } else {
        draw_study(screen, area, browser);
    }
    if let Some(dialog) = &mut browser.dialog {
        dialogs::draw(screen, area, dialog, &printable(&browser.message));
    }
}

fn title(screen: &mut Screen, line: Rect, text: &str) {
    screen.buffer.set_style(line, MARKED);
    let rest = screen.text(line, " Tabiya  ", MARKED.bold());
    screen.text(rest, text, MARKED);
}

fn draw_menu(screen: &mut Screen, area: Rect, browser: &Browser) {
    let (menu, variations) = (&browser.menu, browser.book.library.variations());
    let [top, search, body, preview, keys] =
        Layout::vertical([Length(1), Length(1), Fill(1), Length(1), Length(1)]).areas(area);
    let [shelves, lines] = Layout::horizontal([Length(29), Fill(1)]).spacing(2).areas(body.inner(Margin::new(1, 0)));
    let [prompt, buttons] = Layout::horizontal([Fill(1), Length(28)]).areas(search);
    title(screen, top, "Openings");
    let rest = screen.text(prompt, &format!(" Search: {}_", menu.search), BOLD);
    screen.text(
        rest,
        &if menu.search.is_empty() {
            " type a name, code or moves".into()
        } else {
            format!("  {}", counted(menu.rows.len(), "line", "lines"))
        },
        FAINT,
    );
    screen.buttons(buttons, &[("New line", Action::Open(None)), ("Article", Action::Article), ("Quit", Action::Quit)]);

    let highlight = |is_chosen: bool, has_keys: bool| match (is_chosen, has_keys) {
        (true, true) => MARKED,
        (true, false) => BOLD.underlined(),
        (false, _) => PLAIN,
    };
    let first = page_start(menu.shelf, shelves.height);
    for (index, shelf) in Shelf::all().into_iter().enumerate().skip(first) {
        let (name, style) = match shelf {
            Shelf::Class(class) => (class.title().to_owned(), BOLD),
            Shelf::Category(category) => (format!("  {}", category.title()), PLAIN),
            Shelf::Own => ("Your lines".into(), BOLD),
        };
        let text = format!("{name:24}{:5}", variations.iter().filter(|variation| shelf.holds(variation)).count());
        let style = style.patch(highlight(index == menu.shelf && menu.search.is_empty(), !menu.on_lines));
        screen.link(line_of(shelves, index - first), &text, style, Action::Shelf(index));
    }
    if menu.rows.is_empty() {
        screen.text(
            line_of(lines, 0),
            if menu.search.is_empty() { "No lines here yet. Play some, then SAVE." } else { "No match." },
            FAINT,
        );
    }
    let first = page_start(menu.row, lines.height);
    for (index, &row) in menu.rows.iter().enumerate().skip(first).take(lines.height.into()) {
        let (line, variation) = (line_of(lines, index - first), &variations[row]);
        let rest = screen.text(
            line,
            &shortened(&variation.label.to_string(), lines.width.into()),
            highlight(index == menu.row && menu.on_lines, true),
        );
        if rest.width > 12 {
            screen.text(rest, &format!("  {}", variation.line.movetext()), FAINT);
        }
        screen.target(line, Action::Open(Some(row)));
    }
    if let Some(row) = menu.chosen().filter(|_| menu.on_lines) {
        screen.text(preview, &format!(" {}", variations[row].line.movetext()), PLAIN);
    }
    screen.keys(
        keys,
        &[
            (" ↑↓←→", "choose"),
            ("Enter", "open"),
            ("Esc", "board"),
            ("Ctrl-N", "new line"),
            ("Ctrl-Q", "quit"),
            ("?", "help"),
        ],
    );
}

/// Names differ at their ends, so a long one keeps its code and loses its first parts.
fn shortened(name: &str, width: usize) -> String {
    let code = name.split(' ').next().unwrap_or("");
    let endings = name.match_indices([':', ',']).map(|(at, _)| format!("{code} …{}", name[at + 1..].trim_start()));
    let mut forms: Vec<String> = [name.to_owned()].into_iter().chain(endings).collect();
    let fitting = forms.iter().position(|form| form.chars().count() <= width);
    forms.swap_remove(fitting.unwrap_or(forms.len() - 1))
}

fn draw_study(screen: &mut Screen, area: Rect, browser: &Browser) {
    let [top, name, body, buttons, prompt, keys] =
        Layout::vertical([Length(1), Length(1), Fill(1), Length(1), Length(1), Length(2)]).areas(area);
    let (cursor, library) = (&browser.cursor, &browser.book.library);
    let unnamed = if browser.is_unsaved() { "New line (not saved)" } else { "New line" };
    title(
        screen,
        top,
        &shortened(&cursor.label().map_or(unnamed.into(), ToString::to_string), usize::from(area.width) - 9),
    );
    let position = library
        .name_of(cursor.shown().keys())
        .map_or(if cursor.ply() == 0 { "Starting position" } else { "" }.into(), |label| label.to_string());
    screen.text(name, &format!(" {}", shortened(&position, usize::from(area.width) - 1)), BOLD);

    let (square, whole) = board::fit(Size::new(body.width - PANEL_WIDTH, body.height));
    let body = Rect {
        y: body.y + u16::from(body.height > whole.height),
        height: body.height - u16::from(body.height > whole.height),
        ..body
    };
    let [left, side] = Layout::horizontal([Length(whole.width), Fill(1)]).spacing(2).areas(body);
    board::draw(screen, left, square, browser);
    draw_panels(screen, Rect { width: side.width - u16::from(side.width >= PANEL_WIDTH), ..side }, browser);

    let steps =
        [("|<", Action::GoTo(0)), ("<", Action::Step(-1)), (">", Action::Step(1)), (">|", Action::GoTo(usize::MAX))];
    let others = [
        ("Undo", Action::TakeBack),
        ("Flip", Action::Flip),
        ("SAVE", Action::Save),
        ("New", Action::Open(None)),
        ("Article", Action::Article),
        ("Menu", Action::Menu),
        ("Quit", Action::Quit),
    ];
    screen.buttons(buttons.inner(Margin::new(1, 0)), &[&steps[..], &others].concat());
    if browser.message.is_empty() || browser.dialog.is_some() {
        screen.text(prompt, &format!(" Move: {}_", browser.typed), BOLD);
    } else {
        screen.text(prompt, &format!(" {}", printable(&browser.message)), BOLD);
    }
    screen.keys(
        line_of(keys, 0),
        &[
            (" ←→", "step"),
            ("Home End", "ends"),
            ("↑↓ Enter", "book move"),
            ("Nf3 Enter", "type a move"),
            ("u", "undo"),
        ],
    );
    screen.keys(
        line_of(keys, 1),
        &[
            (" s", "save"),
            ("w", "new"),
            ("v", "flip"),
            ("l", "letters"),
            ("i", "article"),
            ("m", "menu"),
            ("q", "quit"),
            ("?", "help"),
        ],
    );
}

/// The article gets whatever room the moves and the book leave.
fn draw_panels(screen: &mut Screen, area: Rect, browser: &Browser) {
    let view = PositionView::of(&browser.book, browser.cursor.shown());
    let move_rows =
        (panels::move_rows(browser, area.width).len().clamp(2, usize::from(area.height / 4).max(2)) + 1) as u16;
    let has_article = area.height >= move_rows + 19;
    let [moves, book, article] = Layout::vertical(if has_article {
        [Length(move_rows + 1), Length(11), Fill(1)]
    } else {
        [Length(move_rows + 1), Fill(1), Length(0)]
    })
    .areas(area);
    let above_gap = |area: Rect| Rect { height: area.height.saturating_sub(1), ..area };
    panels::moves(screen, above_gap(moves), browser);
    panels::continuations(screen, above_gap(book), browser, &view);
    if let Some(category) = browser.category().filter(|_| has_article) {
        let text = screen.heading(above_gap(article), &format!("{} (i reads on)", category.title()));
        panels::article_text(screen, Rect { width: text.width.min(80), ..text }, category, 0);
        screen.target(article, Action::Article);
    }
}
