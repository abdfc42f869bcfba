//! A drill on the board: its state, and what each action does to it. It touches no terminal.

use std::time::SystemTime;

use shakmaty::Move;

use super::action::Action;
use super::board_input::BoardInput;
use super::field::Field;
use super::input::Mode;
use crate::chess::{Line, alternatives};
use crate::error::Result;
use crate::study::{Drill, DrillVerdict, is_quit};

pub(super) struct Quiz<'a> {
    pub(super) drill: &'a mut Drill,
    pub(super) hand: BoardInput,
    pub(super) typed: Field,
    /// The right moves, once they have been given away.
    pub(super) shown: Vec<Move>,
    /// Verdicts and comments, the latest last.
    pub(super) remarks: Vec<String>,
    /// The move on the board was right, and the next position is not yet asked.
    pub(super) is_answered: bool,
}

impl<'a> Quiz<'a> {
    pub(super) fn new(drill: &'a mut Drill) -> Quiz<'a> {
        Quiz {
            hand: BoardInput::new(drill.color()),
            remarks: vec![drill.introduction()],
            drill,
            typed: Field::default(),
            shown: Vec::new(),
            is_answered: true,
        }
    }

    pub(super) fn mode(&self) -> Mode {
        if self.hand.is_promoting() {
            Mode::Page
        } else if self.typed.is_empty() {
            Mode::Answer
        } else {
            Mode::Text
        }
    }

    pub(super) fn is_ended_by(&self, action: Action) -> bool {
        match action {
            Action::Enter => self.drill.is_over() || is_quit(self.typed.text().trim()),
            Action::Escape | Action::Type('q') => self.drill.is_over(),
            _ => action == Action::Quit,
        }
    }

    pub(super) fn advance(&mut self, now: SystemTime) -> Result<()> {
        self.is_answered = false;
        let Some(approach) = self.drill.advance()? else {
            self.remarks.push(format!("Done: {}", self.drill.conclusion(now)));
            return Ok(());
        };
        if approach.is_new_line && self.remarks.len() > 1 {
            self.remarks.push("A new line.".into());
        }
        self.shown = self.drill.teach();
        if !self.shown.is_empty() {
            self.remarks.push(format!("New: play {}", alternatives(self.drill.line().position(), &self.shown)));
        }
        Ok(())
    }

    pub(super) fn act(&mut self, action: Action, now: SystemTime) -> Result<()> {
        let position = self.drill.line().position();
        let input = match action {
            _ if self.hand.is_promoting() => self.hand.act(action, position),
            Action::Help => return self.answer(None, now),
            Action::Enter => {
                let typed = std::mem::take(&mut self.typed).text();
                Line::words(&typed).next().map_or(Ok(None), |word| self.hand.read(word, position))
            }
            _ => {
                self.typed.act(action);
                self.hand.act(action, position)
            }
        };
        match input {
            Ok(Some(mv)) => return self.answer(Some(mv), now),
            Ok(None) => {}
            Err(cause) => self.remarks.push(cause),
        }
        Ok(())
    }

    fn answer(&mut self, mv: Option<Move>, now: SystemTime) -> Result<()> {
        self.hand.put_down();
        match self.drill.answer(mv, now)? {
            DrillVerdict::Right { played, before } => {
                if let Some(before) = before {
                    self.remarks.push(before);
                }
                self.remarks.push(format!("Right: {played}"));
                self.shown.clear();
                self.is_answered = true;
            }
            DrillVerdict::Wrong { correction, expected } => {
                self.remarks.push(format!("Wrong: {correction}"));
                self.shown = expected;
            }
        }
        Ok(())
    }
}
