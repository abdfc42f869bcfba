//! How a person sees the board, and makes a move on it by mouse or by typing.

use shakmaty::{Chess, Color, Move, Position, Role, Square};

use super::action::Action;
use crate::chess::{read_move, uci};

#[derive(Clone, Copy, Debug)]
pub(super) struct BoardInput {
    pub(super) viewer: Color,
    pub(super) letters: bool,
    /// The square of the piece in hand.
    pub(super) held: Option<Square>,
}

/// What a click or a typed word comes to.
#[derive(Debug)]
pub(super) enum MoveInput {
    Move(Move),
    /// The piece is still to be chosen.
    Promotion(Vec<Move>),
    Refused(String),
}

impl BoardInput {
    pub(super) fn new(viewer: Color) -> BoardInput {
        BoardInput { viewer, letters: false, held: None }
    }

    pub(super) fn act(&mut self, action: Action, position: &Chess) -> Option<MoveInput> {
        match action {
            Action::Flip => self.viewer = !self.viewer,
            Action::Letters => self.letters = !self.letters,
            Action::Press(square) if position.us().contains(square) && self.moves_to(position, square).is_empty() => {
                self.held = Some(square);
            }
            Action::Press(square) | Action::Release(square) if self.held.is_some_and(|held| held != square) => {
                let moves = self.moves_to(position, square);
                self.held = None;
                return Some(match moves[..] {
                    [] => MoveInput::Refused(format!("That piece cannot go to {square}.")),
                    [mv] => MoveInput::Move(mv),
                    _ => MoveInput::Promotion(moves),
                });
            }
            _ => {}
        }
        None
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

impl MoveInput {
    pub(super) fn typed(position: &Chess, word: &str) -> MoveInput {
        let promotions: Vec<Move> = Role::ALL
            .iter()
            .rev()
            .filter_map(|role| read_move(position, format!("{word}={}", role.upper_char()).as_bytes()).ok())
            .filter(|mv| mv.is_promotion())
            .collect();
        match read_move(position, word.as_bytes()) {
            Ok(mv) => MoveInput::Move(mv),
            Err(_) if !promotions.is_empty() => MoveInput::Promotion(promotions),
            Err(cause) => MoveInput::Refused(cause.to_string()),
        }
    }
}

/// The promotion that a key or a button picks. Enter makes a queen.
pub(super) fn chosen_promotion(moves: &[Move], action: Action) -> Option<Move> {
    let role = match action {
        Action::Type(letter) => Role::from_char(letter)?,
        Action::Enter => Role::Queen,
        _ => return None,
    };
    moves.iter().copied().find(|mv| mv.promotion() == Some(role))
}
