//! Keys and mouse events as actions.

use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use super::action::Action;
use super::screen::Targets;
use crate::text::printable;

const PAGE: isize = 15;
const FAR: isize = 1 << 20;
/// Nobody types so many characters between two frames.
const SHORTEST_PASTE: usize = 3;

/// What has the keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Board {
        is_typing: bool,
    },
    Menu {
        on_lines: bool,
    },
    /// A drill's prompt, where a move may start with `q`.
    Answer,
    /// A dialog that takes any letter.
    Text,
    /// Any other dialog.
    Page,
}

pub(super) fn actions(event: &Event, mode: Mode, targets: &Targets) -> Vec<Action> {
    match event {
        // Windows reports releases too.
        Event::Key(key) if key.kind != KeyEventKind::Release => from_key(key, mode).into_iter().collect(),
        Event::Mouse(mouse) => from_mouse(mouse, mode, targets),
        // Pasted letters are never commands, and a line end in them is not Enter.
        Event::Paste(text) if mode != Mode::Page => printable(text.trim()).chars().map(Action::Type).collect(),
        _ => Vec::new(),
    }
}

/// The text of key presses that came together, unless they may have been typed, or are one key held down.
pub(super) fn pasted(events: &[Event]) -> Option<String> {
    let presses = events.iter().filter_map(Event::as_key_press_event);
    let text: Vec<char> = presses.map(|key| character(key.code)).collect::<Option<_>>()?;
    (text.len() >= SHORTEST_PASTE && text.iter().any(|&letter| letter != text[0])).then(|| String::from_iter(text))
}

fn character(key: KeyCode) -> Option<char> {
    if matches!(key, KeyCode::Enter | KeyCode::Tab) { Some(' ') } else { key.as_char() }
}

fn from_key(key: &KeyEvent, mode: Mode) -> Option<Action> {
    let is_in_line = matches!(mode, Mode::Board { .. } | Mode::Answer | Mode::Text);
    // AltGr arrives as Ctrl and Alt, and types a character.
    let is_control = key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT);
    Some(match key.code {
        KeyCode::Char(letter) if is_control => from_control(letter)?,
        KeyCode::Char(letter) => from_letter(letter, mode),
        KeyCode::Left if is_in_line => Action::Step(-1),
        KeyCode::Right if is_in_line => Action::Step(1),
        KeyCode::Home if is_in_line => Action::GoTo(0),
        KeyCode::End if is_in_line => Action::GoTo(usize::MAX),
        KeyCode::Left => Action::Focus(false),
        KeyCode::Right => Action::Focus(true),
        KeyCode::Tab | KeyCode::BackTab if matches!(mode, Mode::Menu { .. }) => {
            Action::Focus(mode == Mode::Menu { on_lines: false })
        }
        KeyCode::Home => Action::Scroll(-FAR),
        KeyCode::End => Action::Scroll(FAR),
        KeyCode::Up => Action::Scroll(-1),
        KeyCode::Down => Action::Scroll(1),
        KeyCode::PageUp => Action::Scroll(-PAGE),
        KeyCode::PageDown => Action::Scroll(PAGE),
        KeyCode::Backspace => Action::Erase,
        KeyCode::Delete => Action::Delete,
        KeyCode::Enter => Action::Enter,
        KeyCode::Esc => Action::Escape,
        KeyCode::F(1) => Action::Help,
        KeyCode::F(2) => Action::Write,
        _ => return None,
    })
}

fn from_control(letter: char) -> Option<Action> {
    Some(match letter {
        'c' | 'q' => Action::Quit,
        's' => Action::Save,
        'n' => Action::Open(None),
        'a' => Action::Article,
        'u' => Action::Clear,
        'j' => Action::Enter,
        'h' => Action::Erase,
        _ => return None,
    })
}

fn from_letter(letter: char, mode: Mode) -> Action {
    match (mode, letter) {
        (Mode::Text | Mode::Board { is_typing: true }, _) => Action::Type(letter),
        (_, '?') => Action::Help,
        (Mode::Answer, 'v') => Action::Flip,
        (Mode::Answer, 'l') => Action::Letters,
        (Mode::Menu { .. }, '/') => Action::Menu,
        (Mode::Menu { .. } | Mode::Answer | Mode::Page, _) => Action::Type(letter),
        // On the board, commands take the letters that start no move in SAN, where a queen is `Q`.
        (_, 's' | 'S') => Action::Save,
        (_, 'u') => Action::TakeBack,
        (_, 'v') => Action::Flip,
        (_, 'l') => Action::Letters,
        (_, 'r') => Action::Rating,
        (_, 'i') => Action::Article,
        (_, 'm' | '/') => Action::Menu,
        (_, 'w') => Action::Open(None),
        (_, 'j') => Action::Fen,
        (_, 'x') => Action::Delete,
        (_, 't') => Action::Write,
        (_, 'p') => Action::Promote,
        (_, '!') => Action::Mark,
        (_, '[') => Action::Chapter(-1),
        (_, ']') => Action::Chapter(1),
        (_, 'q') => Action::Quit,
        (_, ' ') => Action::Step(1),
        _ => Action::Type(letter),
    }
}

fn from_mouse(mouse: &MouseEvent, mode: Mode, targets: &Targets) -> Vec<Action> {
    let target = targets.at(mouse.column, mouse.row);
    match (mouse.kind, target) {
        (MouseEventKind::Down(MouseButton::Left), Some(action)) => vec![action],
        (MouseEventKind::Up(MouseButton::Left), Some(Action::Press(square))) => vec![Action::Release(square)],
        (MouseEventKind::ScrollUp, _) => wheel(mode, target, -1),
        (MouseEventKind::ScrollDown, _) => wheel(mode, target, 1),
        _ => Vec::new(),
    }
}

fn wheel(mode: Mode, target: Option<Action>, rows: isize) -> Vec<Action> {
    match mode {
        Mode::Menu { .. } => vec![Action::Focus(!matches!(target, Some(Action::Section(_)))), Action::Scroll(rows)],
        Mode::Board { .. } => vec![Action::Step(rows)],
        Mode::Answer | Mode::Text | Mode::Page => vec![Action::Scroll(rows)],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(text: &str) -> Vec<Event> {
        let codes = text.chars().map(|letter| if letter == '\r' { KeyCode::Enter } else { KeyCode::Char(letter) });
        let strokes = codes.flat_map(|code| [KeyEventKind::Press, KeyEventKind::Release].map(|kind| (code, kind)));
        strokes.map(|(code, kind)| Event::Key(KeyEvent::new_with_kind(code, KeyModifiers::NONE, kind))).collect()
    }

    #[test]
    fn keys_that_come_together_are_a_paste_unless_they_are_few_or_all_the_same() {
        assert_eq!(pasted(&keys("1. e4\rd5")).as_deref(), Some("1. e4 d5"));
        assert_eq!((pasted(&keys("e4")), pasted(&keys("    "))), (None, None));
    }
}
