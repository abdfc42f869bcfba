//! A game as an opening: of a suite, or at the start of a match game.

use shakmaty::{Chess, Position};

use super::Game;
use super::lexer::Token;
use crate::chess::{Line, Score};

impl Game<'_> {
    /// Up to `max_plies` of the main line, and the fault that ended it, if any.
    pub(crate) fn opening(&self, start: Chess, max_plies: usize) -> (Line, Option<String>) {
        let mut line = Line::new(start.clone());
        let fault = self.main_line(start, max_plies, |step| line.push(step.mv));
        (line, fault)
    }

    /// The first moves, which a match runner took from a suite. Most mark each `{book}`, and Banksia the last.
    pub(crate) fn book_plies(&self) -> usize {
        if !self.has_comments() {
            return 0;
        }
        let mut plies = 0;
        let mut marked = 0;
        let mut depth = 0usize;
        for token in self.lexer() {
            match token {
                Token::Open => depth += 1,
                Token::Close => depth = depth.saturating_sub(1),
                _ if depth > 0 => {}
                Token::Move(_) if plies > marked && marked > 0 => break,
                Token::Move(_) => plies += 1,
                Token::Comment(text) if has_words(text, "end of opening") => return plies,
                Token::Comment(text) if text.trim_ascii_start().starts_with(b"book") && plies == marked + 1 => {
                    marked = plies;
                }
                _ => {}
            }
        }
        marked
    }

    pub(crate) fn has_variations(&self) -> bool {
        memchr::memchr(b'(', self.after_tags()).is_some() && self.lexer().any(|token| token == Token::Open)
    }

    /// White's evaluation of the end of the game's main `line`, where a comment has one.
    pub(crate) fn recorded_score(&self, line: &Line) -> Option<Score> {
        let scores = self.has_evaluations().then(|| self.scores(line.start()))?.scores;
        let last = scores.iter().rfind(|found| found.key == line.key() && found.choice.is_none())?;
        Some(last.score.seen_by(line.position().turn()))
    }
}

fn has_words(comment: &[u8], words: &str) -> bool {
    comment.windows(words.len()).any(|part| part.eq_ignore_ascii_case(words.as_bytes()))
}
