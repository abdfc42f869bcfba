//! A sequence of legal moves, with the key of every position on the way.

use shakmaty::{Chess, Move, Position};

use super::{Key, MoveError, is_annotation, is_standard_start, numbered, read_move, san, uci_in};

pub(crate) const FIFTY_MOVE_PLIES: u32 = 100;

#[derive(Clone, Debug, thiserror::Error)]
#[error("ply {ply}: {cause}")]
pub(crate) struct LineError {
    /// From 1.
    pub(crate) ply: usize,
    pub(crate) cause: MoveError,
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    /// `None` is the standard start.
    start: Option<Box<Chess>>,
    end: Chess,
    moves: Vec<Move>,
    /// One more than there are moves.
    keys: Vec<Key>,
}

impl Default for Line {
    fn default() -> Line {
        Line { start: None, end: Chess::default(), moves: Vec::new(), keys: vec![Key::START] }
    }
}

impl Line {
    pub(crate) fn new(start: Chess) -> Line {
        Line {
            keys: vec![Key::of(&start)],
            start: (!is_standard_start(&start)).then(|| Box::new(start.clone())),
            end: start,
            moves: Vec::new(),
        }
    }

    /// Reads typed moves from the standard start.
    pub(crate) fn read(text: &str) -> Result<Line, LineError> {
        let mut line = Line::default();
        line.play_text(text)?;
        Ok(line)
    }

    /// The moves in typed text, without numbers, annotations and a result.
    pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
        let words = text.split(|c: char| c.is_whitespace() || matches!(c, ',' | '…')).map(without_number);
        words.filter(|&word| !is_annotation(word) && !matches!(word, "1-0" | "0-1" | "1/2-1/2" | "*"))
    }

    /// Plays SAN or coordinate moves, numbered or not. The line keeps those before a fault.
    pub(crate) fn play_text(&mut self, text: &str) -> Result<(), LineError> {
        for word in Line::words(text) {
            let mv = read_move(&self.end, word.as_bytes()).map_err(|cause| LineError { ply: self.len() + 1, cause })?;
            self.push(mv);
        }
        Ok(())
    }

    /// The move must be legal in [`Line::position`].
    pub(crate) fn push(&mut self, mv: Move) {
        let key = self.key().play(&mut self.end, mv);
        self.moves.push(mv);
        self.keys.push(key);
    }

    /// This line and one more legal move.
    pub(crate) fn with(&self, mv: Move) -> Line {
        let mut longer = self.clone();
        longer.push(mv);
        longer
    }

    /// The moves must be legal, one after another.
    pub(crate) fn followed_by(mut self, moves: &[Move]) -> Line {
        for &mv in moves {
            self.push(mv);
        }
        self
    }

    /// For a way that was traced back from its end.
    pub(crate) fn followed_by_reverse(self, moves: impl Iterator<Item = Move>) -> Line {
        let mut moves = Vec::from_iter(moves);
        moves.reverse();
        self.followed_by(&moves)
    }

    pub(crate) fn prefix(&self, plies: usize) -> Line {
        Line::new(self.start()).followed_by(&self.moves[..plies.min(self.len())])
    }

    /// The moves after the first `plies`, from the position that those lead to.
    pub(crate) fn suffix(&self, plies: usize) -> Line {
        let prefix = self.prefix(plies);
        Line::new(prefix.position().clone()).followed_by(&self.moves[prefix.len()..])
    }

    pub(crate) fn start(&self) -> Chess {
        self.start.as_deref().cloned().unwrap_or_default()
    }

    pub(crate) fn has_standard_start(&self) -> bool {
        self.start.is_none()
    }

    /// The position after the last move.
    pub(crate) fn position(&self) -> &Chess {
        &self.end
    }

    pub(crate) fn key(&self) -> Key {
        self.keys[self.moves.len()]
    }

    /// The keys from the start to the end, both included.
    pub(crate) fn keys(&self) -> &[Key] {
        &self.keys
    }

    pub(crate) fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub(crate) fn len(&self) -> usize {
        self.moves.len()
    }

    /// Plies since the game began, by the move counter.
    pub(crate) fn game_ply(&self) -> u64 {
        2 * u64::from(self.end.fullmoves().get() - 1) + u64::from(self.end.turn().is_black())
    }

    /// Each move with the position that it is played in.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (Chess, Move)> {
        self.moves.iter().scan(self.start(), |position, &mv| {
            let before = position.clone();
            position.play_unchecked(mv);
            Some((before, mv))
        })
    }

    pub(crate) fn occurrences(&self, key: Key) -> usize {
        self.keys.iter().filter(|&&seen| seen == key).count()
    }

    /// Whether a GUI would end the game here.
    pub(crate) fn is_over(&self) -> bool {
        self.end.halfmoves() >= FIFTY_MOVE_PLIES || self.occurrences(self.key()) >= 3 || self.end.is_game_over()
    }

    /// As `1. e4 c5 2. Nf3`.
    pub(crate) fn movetext(&self) -> String {
        self.steps()
            .enumerate()
            .map(
                |(index, (position, mv))| {
                    if index == 0 || position.turn().is_white() { numbered(&position, mv) } else { san(&position, mv) }
                },
            )
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub(crate) fn uci_moves(&self) -> Vec<String> {
        self.moves.iter().map(|&mv| uci_in(&self.end, mv).to_string()).collect()
    }
}

/// Drops a leading `12.` or `12...`, and a bare `12`; `0-0` and `1-0` stay.
fn without_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_number = rest.starts_with('.') || (rest.is_empty() && !word.starts_with('0'));
    if is_number { rest.trim_start_matches('.') } else { word }
}
