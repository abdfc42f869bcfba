//! A game's main line, read as fast as we can. It ends at its first fault; no move is skipped.

use std::cell::RefCell;

use shakmaty::{Chess, Color, Move, Position};

use super::Game;
use super::game::{UNCLOSED, UNOPENED};
use super::lexer::{Lexer, Token};
use super::numbering::Numbering;
use crate::chess::{Key, QuickSan, read_move};

pub(crate) struct Step {
    pub(crate) before: Key,
    pub(crate) mover: Color,
    pub(crate) mv: Move,
    pub(crate) after: Key,
}

impl Game<'_> {
    /// Plays up to `max_plies` of the main line, and returns the fault that ended it, if any.
    pub(crate) fn main_line(
        &self,
        mut position: Chess,
        max_plies: usize,
        mut visit: impl FnMut(Step),
    ) -> Option<String> {
        thread_local!(static QUICK: RefCell<QuickSan> = RefCell::default());
        let mut lexer = self.lexer();
        let mut numbering = self.numbering();
        let mut key = Key::of(&position);
        let played: Result<(), String> = QUICK.with_borrow_mut(|quick| {
            for _ in 0..max_plies {
                if let Some(number) = lexer.plain_number() {
                    numbering.check(number, &position)?;
                }
                let mv = if let Some((word, length)) = lexer.short_word()
                    && let Some(mv) = quick.read(&position, word)
                {
                    lexer.at += length;
                    mv
                } else if let Some(mv) = self.next_main_move(&mut lexer, &mut numbering, &position)? {
                    mv
                } else {
                    break;
                };
                let before = key;
                let mover = position.turn();
                key = key.play(&mut position, mv);
                visit(Step { before, mover, mv, after: key });
            }
            Ok(())
        });
        match played {
            Ok(()) => self.unclosed_comment(),
            Err(cause) => Some(self.fault(&lexer, &position, &cause)),
        }
    }

    /// Reads on past variations and annotations. `None` is the end of the line.
    #[inline(never)]
    fn next_main_move(
        &self,
        lexer: &mut Lexer,
        numbering: &mut Numbering,
        position: &Chess,
    ) -> Result<Option<Move>, String> {
        let mut depth = 0usize;
        loop {
            match lexer.next() {
                None if depth > 0 => return Err(UNCLOSED.into()),
                None => return Ok(None),
                Some(Token::Open) => depth += 1,
                Some(Token::Close) => depth = depth.checked_sub(1).ok_or(UNOPENED)?,
                Some(_) if depth > 0 => {}
                Some(Token::Null) => {
                    self.set_null_moves(1);
                    return Ok(None);
                }
                Some(Token::Mark(_) | Token::Sign | Token::Comment(_)) => {}
                Some(Token::Novelty) => lexer.check_novelty(position)?,
                Some(Token::Number(number)) => numbering.check(number, position)?,
                Some(Token::Move(word)) => {
                    return read_move(position, word).map(Some).map_err(|cause| cause.to_string());
                }
            }
        }
    }
}
