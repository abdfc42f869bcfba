//! A game's main line, read as fast as we can. It ends at its first fault; no move is skipped.

use std::cell::RefCell;

use shakmaty::{Chess, Color, Move};

use super::Game;
use super::fault::LineFault;
use super::lexer::{Lexer, Token};
use super::numbering::Numbering;
use crate::chess::{Key, Playback, read_move};

pub(crate) struct GameMove {
    pub(crate) before: Key,
    pub(crate) mover: Color,
    pub(crate) mv: Move,
    pub(crate) after: Key,
    /// Where its text ends, as the lexer counts.
    pub(super) end: usize,
}

impl Game<'_> {
    /// Plays up to `max_plies` of the main line, and returns the fault that ended it, if any.
    pub(crate) fn main_line(&self, start: Chess, max_plies: usize, mut visit: impl FnMut(GameMove)) -> Option<String> {
        self.main_line_while(
            start,
            max_plies,
            #[inline(always)]
            |step| {
                visit(step);
                true
            },
        )
    }

    /// As [`Game::main_line`], for as long as `visit` returns true.
    pub(crate) fn main_line_while(
        &self,
        start: Chess,
        max_plies: usize,
        visit: impl FnMut(GameMove) -> bool,
    ) -> Option<String> {
        thread_local!(static PLAYBACK: RefCell<Playback> = RefCell::default());
        PLAYBACK.with_borrow_mut(|playback| {
            let mut lexer = self.lexer();
            playback.restart(start);
            match self.play(&mut lexer, playback, max_plies, visit) {
                Ok(()) => self.unclosed_comment(),
                Err(cause) => Some(self.fault(&lexer, playback.position(), &cause)),
            }
        })
    }

    fn play(
        &self,
        lexer: &mut Lexer,
        playback: &mut Playback,
        max_plies: usize,
        mut visit: impl FnMut(GameMove) -> bool,
    ) -> Result<(), LineFault> {
        let mut numbering = self.numbering();
        for _ in 0..max_plies {
            if let Some(number) = lexer.plain_number() {
                numbering.check_turn(number, playback.fullmoves(), playback.turn())?;
            }
            let before = playback.key();
            let mover = playback.turn();
            let mv = if let Some((word, length)) = lexer.short_word()
                && let Some(mv) = playback.play_word(word)
            {
                lexer.at += length;
                mv
            } else {
                let Some(mv) = self.next_main_move(lexer, &mut numbering, playback)? else { break };
                playback.play(mv);
                mv
            };
            if !visit(GameMove { before, mover, mv, after: playback.key(), end: lexer.at }) {
                break;
            }
        }
        Ok(())
    }

    /// Reads on past variations and annotations. `None` is the end of the line.
    #[inline(never)]
    fn next_main_move(
        &self,
        lexer: &mut Lexer,
        numbering: &mut Numbering,
        playback: &mut Playback,
    ) -> Result<Option<Move>, LineFault> {
        let mut depth = 0usize;
        loop {
            match lexer.next() {
                None if depth > 0 => return Err(LineFault::Unclosed),
                None => return Ok(None),
                Some(Token::Open) => depth += 1,
                Some(Token::Close) => depth = depth.checked_sub(1).ok_or(LineFault::Unopened)?,
                Some(_) if depth > 0 => {}
                Some(Token::Null) => {
                    self.set_null_moves(1);
                    return Ok(None);
                }
                Some(Token::Mark(_) | Token::Sign | Token::Comment(_) | Token::Aside) => {}
                Some(Token::Novelty) => lexer.check_novelty(playback.position())?,
                Some(Token::Number(number)) => numbering.check_turn(number, playback.fullmoves(), playback.turn())?,
                Some(Token::Move(word)) => {
                    return Ok(Some(read_move(playback.position(), word)?));
                }
            }
        }
    }
}
