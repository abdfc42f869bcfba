//! Keys and mouse events as actions.

use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use super::action::Action;
use super::browser::{Browser, Dialog};
use super::screen::Targets;

const PAGE: isize = 15;
const FAR: isize = 1 << 20;

pub(super) fn actions(event: &Event, browser: &Browser, targets: &Targets) -> Vec<Action> {
    match event {
        // Windows reports releases too.
        Event::Key(key) if key.kind != KeyEventKind::Release => from_key(key, browser).into_iter().collect(),
        Event::Mouse(mouse) => from_mouse(mouse, browser, targets),
        _ => Vec::new(),
    }
}

fn from_key(key: &KeyEvent, browser: &Browser) -> Option<Action> {
    let on_board = browser.dialog.is_none() && !browser.in_menu;
    // AltGr arrives as Ctrl and Alt, and types a character.
    let is_control = key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT);
    Some(match key.code {
        KeyCode::Char('c' | 'q') if is_control => Action::Quit,
        KeyCode::Char('s') if is_control => Action::Save,
        KeyCode::Char('n') if is_control => Action::Open(None),
        KeyCode::Char('a') if is_control => Action::Article,
        KeyCode::Char('j') if is_control => Action::Enter,
        KeyCode::Char('h') if is_control => Action::Erase,
        KeyCode::Char(_) if is_control => return None,
        KeyCode::Char('?') if !matches!(browser.dialog, Some(Dialog::Name(_))) && browser.typed.is_empty() => {
            Action::Help
        }
        KeyCode::Char('/') if browser.in_menu && browser.dialog.is_none() => Action::Shelf(browser.menu.shelf),
        // Commands take the letters that start no move.
        KeyCode::Char(letter) if on_board && browser.typed.is_empty() => match letter {
            's' | 'S' => Action::Save,
            'u' => Action::TakeBack,
            'v' => Action::Flip,
            'l' => Action::Letters,
            'i' => Action::Article,
            'm' | '/' => Action::Menu,
            'w' => Action::Open(None),
            'q' => Action::Quit,
            ' ' => Action::Step(1),
            letter => Action::Type(letter),
        },
        KeyCode::Char(letter) => Action::Type(letter),
        KeyCode::Left if on_board => Action::Step(-1),
        KeyCode::Right if on_board => Action::Step(1),
        KeyCode::Home if on_board => Action::GoTo(0),
        KeyCode::End if on_board => Action::GoTo(usize::MAX),
        KeyCode::Left => Action::Focus(false),
        KeyCode::Right => Action::Focus(true),
        KeyCode::Tab | KeyCode::BackTab => Action::Focus(!browser.menu.on_lines),
        KeyCode::Home => Action::Scroll(-FAR),
        KeyCode::End => Action::Scroll(FAR),
        KeyCode::Up => Action::Scroll(-1),
        KeyCode::Down => Action::Scroll(1),
        KeyCode::PageUp => Action::Scroll(-PAGE),
        KeyCode::PageDown => Action::Scroll(PAGE),
        KeyCode::Backspace => Action::Erase,
        KeyCode::Enter => Action::Enter,
        KeyCode::Esc => Action::Escape,
        KeyCode::F(1) => Action::Help,
        _ => return None,
    })
}

fn from_mouse(mouse: &MouseEvent, browser: &Browser, targets: &Targets) -> Vec<Action> {
    let target = targets.at(mouse.column, mouse.row);
    let wheel = |rows: isize| match browser.dialog {
        None if browser.in_menu => vec![Action::Focus(!matches!(target, Some(Action::Shelf(_)))), Action::Scroll(rows)],
        None => vec![Action::Step(rows)],
        Some(_) => vec![Action::Scroll(rows)],
    };
    match (mouse.kind, target) {
        (MouseEventKind::Down(MouseButton::Left), Some(action)) => vec![action],
        (MouseEventKind::Up(MouseButton::Left), Some(Action::Press(square))) => vec![Action::Release(square)],
        (MouseEventKind::ScrollUp, _) => wheel(-1),
        (MouseEventKind::ScrollDown, _) => wheel(1),
        _ => Vec::new(),
    }
}
