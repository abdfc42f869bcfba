//! How a person sees the board, and makes a move on it by mouse or by typing.

use shakmaty::{Chess, Color, Move, Position, Role, Square};

use super::action::Action;
use crate::chess::{read_move, uci};

#[derive(Debug)]
pub(super) struct BoardInput {
    viewer: Color,
    letters: bool,
    held: Option<Square>,
    /// The moves of a pawn whose new piece is still to be chosen.
    promotions: Vec<Move>,
}

/// What a click, a key or a typed word comes to: a move, none so far, or why it is refused.
pub(super) type MoveInput = Result<Option<Move>, String>;

impl BoardInput {
    pub(super) fn new(viewer: Color) -> BoardInput {
        BoardInput { viewer, letters: false, held: None, promotions: Vec::new() }
    }

    pub(super) fn viewer(&self) -> Color {
        self.viewer
    }

    /// The square of the piece in hand.
    pub(super) fn held(&self) -> Option<Square> {
        self.held
    }

    pub(super) fn shows_letters(&self) -> bool {
        self.letters
    }

    pub(super) fn put_down(&mut self) {
        self.held = None;
    }

    pub(super) fn is_promoting(&self) -> bool {
        !self.promotions.is_empty()
    }

    pub(super) fn act(&mut self, action: Action, position: &Chess) -> MoveInput {
        match action {
            Action::Escape => {
                self.held = None;
                self.promotions.clear();
            }
            _ if self.is_promoting() => return Ok(self.promote(action)),
            Action::Flip => self.viewer = !self.viewer,
            Action::Letters => self.letters = !self.letters,
            Action::Press(square) if position.us().contains(square) && self.moves_to(position, square).is_empty() => {
                self.held = Some(square);
            }
            Action::Press(square) | Action::Release(square) if self.held.is_some_and(|held| held != square) => {
                let moves = self.moves_to(position, square);
                self.held = None;
                match moves[..] {
                    [] => return Err(format!("That piece cannot go to {square}.")),
                    [mv] => return Ok(Some(mv)),
                    _ => self.promotions = moves,
                }
            }
            _ => {}
        }
        Ok(None)
    }

    pub(super) fn read(&mut self, word: &str, position: &Chess) -> MoveInput {
        let cause = match read_move(position, word.as_bytes()) {
            Ok(mv) => return Ok(Some(mv)),
            Err(cause) => cause,
        };
        let with_piece = |role: Role| read_move(position, format!("{word}={}", role.upper_char()).as_bytes()).ok();
        self.promotions = Role::ALL.into_iter().filter_map(with_piece).filter(|mv| mv.is_promotion()).collect();
        if self.is_promoting() { Ok(None) } else { Err(cause.to_string()) }
    }

    /// The promotion that a key or a button picks. Enter makes a queen.
    fn promote(&mut self, action: Action) -> Option<Move> {
        let role = match action {
            Action::Type(letter) => Role::from_char(letter)?,
            Action::Enter => Role::Queen,
            _ => return None,
        };
        let chosen = self.promotions.iter().copied().find(|mv| mv.promotion() == Some(role))?;
        self.promotions.clear();
        Some(chosen)
    }

    /// The legal moves of the piece in hand to a square. The king castles onto its own rook too.
    pub(super) fn moves_to(&self, position: &Chess, square: Square) -> Vec<Move> {
        position
            .legal_moves()
            .into_iter()
            .filter(|mv| mv.from() == self.held && (mv.to() == square || uci(*mv).to() == Some(square)))
            .collect()
    }
}
