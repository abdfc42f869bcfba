//! Drawing text and buttons, and remembering what a click on each of them does.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use super::action::Action;
use super::field::Field;

// Outside the board we set no colours, so the terminal's own always contrast.
pub(super) const PLAIN: Style = Style::new();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dim();
pub(super) const MARKED: Style = Style::new().reversed();

#[derive(Debug, Default)]
pub(super) struct Targets(Vec<(Rect, Action)>);

impl Targets {
    /// What was drawn last lies on top.
    pub(super) fn at(&self, x: u16, y: u16) -> Option<Action> {
        self.0.iter().rev().find(|(area, _)| area.contains(Position { x, y })).map(|(_, action)| *action)
    }
}

pub(super) struct Screen<'a> {
    pub(super) buffer: &'a mut Buffer,
    pub(super) targets: Targets,
    pub(super) colors: Colors,
}

/// What the terminal can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Colors {
    None,
    /// The usual 256.
    Palette,
    True,
}

/// Text as lines that fit an area. What is cut off shows as `…`.
pub(super) fn wrapped(text: &str, width: u16, height: u16) -> Vec<String> {
    let lines = textwrap::wrap(text, usize::from(width).max(1));
    let mut kept: Vec<String> =
        lines.iter().filter(|line| !line.is_empty()).take(height.into()).map(|line| line.to_string()).collect();
    if let Some(last) = kept.last_mut().filter(|_| lines.len() > height.into()) {
        *last += " …";
    }
    kept
}

/// What is left of an area under its first lines.
pub(super) fn below(area: Rect, lines: usize) -> Rect {
    let used = u16::try_from(lines).unwrap_or(u16::MAX).min(area.height);
    Rect { y: area.y + used, height: area.height - used, ..area }
}

/// Line `index` of an area; empty past its bottom.
pub(super) fn line_of(area: Rect, index: usize) -> Rect {
    let rest = below(area, index);
    Rect { height: rest.height.min(1), ..rest }
}

/// The first row to show so that `chosen` is on the page.
pub(super) fn page_start(chosen: usize, height: u16) -> usize {
    chosen - chosen % usize::from(height.max(1))
}

impl Screen<'_> {
    /// Writes at the start of a line, and returns the rest of it. Text that does not fit ends in `…`.
    pub(super) fn text(&mut self, line: Rect, text: &str, style: Style) -> Rect {
        let line = line.intersection(self.buffer.area);
        if line.is_empty() {
            return line;
        }
        let (end, _) = self.buffer.set_stringn(line.x, line.y, text, line.width.into(), style);
        if ratatui::text::Span::raw(text.trim_end()).width() > line.width.into() {
            self.buffer.set_string(line.right() - 1, line.y, "…", style);
        }
        Rect { x: end, width: line.right() - end, ..line }
    }

    /// Returns the area below them.
    pub(super) fn lines(&mut self, area: Rect, lines: &[String], style: Style) -> Rect {
        for (index, line) in lines.iter().enumerate() {
            self.text(line_of(area, index), line, style);
        }
        below(area, lines.len())
    }

    pub(super) fn link(&mut self, line: Rect, text: &str, style: Style, action: Action) -> Rect {
        let rest = self.text(line, text, style);
        self.target(Rect { width: line.width - rest.width, ..line }, action);
        rest
    }

    pub(super) fn button(&mut self, line: Rect, label: &str, action: Action) -> Rect {
        let rest = self.link(line, &format!(" {label} "), MARKED, action);
        self.text(rest, " ", PLAIN)
    }

    pub(super) fn buttons(&mut self, mut line: Rect, buttons: &[(&str, Action)]) {
        for &(label, action) in buttons {
            line = self.button(line, label, action);
        }
    }

    /// The row of a field that has the caret, or while it is empty a hint. Returns the rest of the line.
    pub(super) fn prompt(&mut self, line: Rect, label: &str, field: &Field, hint: &str) -> Rect {
        let rest = self.text(line, &field.rows(label, line.width, 1).concat(), BOLD);
        if field.is_empty() { self.text(rest, &format!(" {hint}"), FAINT) } else { rest }
    }

    /// A title with a rule after it. Returns the area below.
    pub(super) fn heading(&mut self, area: Rect, title: &str) -> Rect {
        let rest = self.text(line_of(area, 0), &format!("{title} "), BOLD);
        self.text(rest, &"─".repeat(rest.width.into()), FAINT);
        below(area, 1)
    }

    pub(super) fn target(&mut self, area: Rect, action: Action) {
        self.targets.0.push((area, action));
    }
}
