//! A place in a line.

use shakmaty::Move;

use super::Variation;
use crate::chess::{Label, Line};

#[derive(Clone, Debug, Default)]
pub(crate) struct Cursor {
    line: Line,
    /// The line up to the cursor.
    shown: Line,
    /// The row being replayed, until a move leaves it.
    label: Option<Label>,
    fault: Option<String>,
}

impl Cursor {
    /// Starts at ply 0.
    pub(crate) fn new(variation: &Variation) -> Cursor {
        let cursor = Cursor::along(Line::clone(&variation.line), Some(variation.label.clone()));
        Cursor { fault: variation.fault.clone(), ..cursor }
    }

    /// As [`Cursor::new`], for a line that is no row.
    pub(crate) fn along(line: Line, label: Option<Label>) -> Cursor {
        Cursor { shown: line.prefix(0), line, label, fault: None }
    }

    pub(crate) fn line(&self) -> &Line {
        &self.line
    }

    pub(crate) fn shown(&self) -> &Line {
        &self.shown
    }

    pub(crate) fn label(&self) -> Option<&Label> {
        self.label.as_ref()
    }

    pub(crate) fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    pub(crate) fn ply(&self) -> usize {
        self.shown.len()
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.ply() == self.line().len()
    }

    /// Returns false if the line ends before `ply`; the cursor is then at its end.
    pub(crate) fn go_to(&mut self, ply: usize) -> bool {
        self.shown = self.line.prefix(ply);
        ply <= self.line.len()
    }

    /// Returns false if an end cut the step short.
    pub(crate) fn step(&mut self, plies: isize) -> bool {
        let target = self.ply().checked_add_signed(plies);
        self.go_to(target.unwrap_or(0)) && target.is_some()
    }

    /// Whether playing `mv` here would only step along the line.
    pub(crate) fn continues_with(&self, mv: Move) -> bool {
        self.line.moves().get(self.ply()) == Some(&mv)
    }

    /// Plays a legal move. One that leaves the line starts a new line from here.
    pub(crate) fn play(&mut self, mv: Move) {
        let stays = self.continues_with(mv);
        self.shown.push(mv);
        if !stays {
            self.cut();
        }
    }

    /// Removes the move that led here, and all that follows.
    pub(crate) fn take_back(&mut self) {
        if self.step(-1) {
            self.cut();
        }
    }

    /// `longer` starts with the present line, whose name it keeps.
    pub(crate) fn extend(&mut self, longer: Line) {
        self.line = longer;
    }

    pub(crate) fn rename(&mut self, label: Option<Label>) {
        self.label = label;
    }

    fn cut(&mut self) {
        self.line = self.shown.clone();
        self.label = None;
        self.fault = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundled;
    use crate::names::Catalog;

    #[test]
    fn every_bundled_line_replays_to_its_end_and_back() {
        let library = bundled::library();
        assert!(library.variations().len() >= 3800);
        for variation in library.variations() {
            let mut cursor = Cursor::new(variation);
            let mut seen = Vec::new();
            loop {
                seen.push(cursor.shown().position().clone());
                if !cursor.step(1) {
                    break;
                }
            }
            assert_eq!(cursor.shown().position(), variation.line.position());
            while let Some(position) = seen.pop() {
                assert_eq!(*cursor.shown().position(), position);
                assert_eq!(cursor.step(-1), !seen.is_empty());
            }
        }
    }
}
