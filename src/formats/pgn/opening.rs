//! A game as an opening: of a suite, or at the start of a match game.

use shakmaty::Chess;

use super::Game;
use super::evaluation::{Subject, read_comment};
use super::lexer::{Lexer, Token};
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
        for token in outside_variations(self.lexer()) {
            match token {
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

    /// White's evaluation of the last position, from an `[%eval]` after the last move.
    pub(crate) fn recorded_score(&self) -> Option<Score> {
        let mut last = None;
        for token in self.introduction().chain(outside_variations(self.lexer())) {
            match token {
                Token::Move(_) => last = None,
                Token::Comment(text) => {
                    let remarked = read_comment(&String::from_utf8_lossy(text));
                    last = remarked.filter(|eval| eval.subject == Subject::Position).map(|eval| eval.score).or(last);
                }
                _ => {}
            }
        }
        last
    }
}

fn has_words(comment: &[u8], words: &str) -> bool {
    comment.windows(words.len()).any(|part| part.eq_ignore_ascii_case(words.as_bytes()))
}

fn outside_variations(lexer: Lexer<'_>) -> impl Iterator<Item = Token<'_>> {
    let mut depth = 0usize;
    lexer.filter(move |token| {
        match token {
            Token::Open => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    })
}
