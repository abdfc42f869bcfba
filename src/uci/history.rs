//! Joins the positions of a GUI that sends only FENs, as Scid does, into the game that they come from.

use shakmaty::Position;

use crate::chess::{Key, Line};

/// The game as far as it was last seen.
#[derive(Debug, Default)]
pub(super) struct History(Line);

impl History {
    /// The line, after the moves that are known to have led to its start.
    pub(super) fn complete(&mut self, line: &Line) -> Line {
        let earlier = if line.has_standard_start() { None } else { self.way_to(line) };
        self.0 = match earlier {
            Some(earlier) => earlier.followed_by(line.moves()),
            None => line.clone(),
        };
        self.0.clone()
    }

    /// An earlier position comes first, or taking back two knight moves would count as a repetition.
    fn way_to(&self, line: &Line) -> Option<Line> {
        let start = line.keys()[0];
        let taken_back = self.0.keys().iter().position(|&key| key == start).map(|ply| self.0.prefix(ply));
        taken_back.or_else(|| within_two_plies(&self.0, start)).or_else(|| within_two_plies(&Line::default(), start))
    }
}

fn within_two_plies(line: &Line, wanted: Key) -> Option<Line> {
    if line.key() == wanted {
        return Some(line.clone());
    }
    for first in line.position().legal_moves() {
        let mut position = line.position().clone();
        let key = line.key().play(&mut position, first);
        if key == wanted {
            return Some(line.with(first));
        }
        if let Some(second) = position.legal_moves().into_iter().find(|&mv| key.after(&position, mv) == wanted) {
            return Some(line.with(first).with(second));
        }
    }
    None
}
