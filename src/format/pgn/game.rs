//! One game's tags and legal moves. A line ends at its first fault; no move is skipped.

use std::cell::RefCell;
use std::ops::Range;

use shakmaty::{Chess, Color, Move, Position};

use super::lexer::{Lexer, Token};
use super::numbering::Numbering;
use super::split::{Batch, Span, count_lines, result};
use crate::chess::{Key, Outcome, QuickSan, is_chess960, read_fen, read_move};
use crate::format::encoding;

const STANDARD_VARIANTS: [&str; 7] = ["", "?", "standard", "chess", "normal", "classical", "from position"];

#[derive(Clone, Copy)]
pub(crate) struct Game<'a> {
    batch: &'a Batch,
    span: &'a Span,
}

/// Why a game's moves cannot be read at all.
#[derive(Debug)]
pub(crate) enum Unplayable {
    Variant,
    Fen(String),
}

pub(crate) struct Step {
    pub(crate) before: Key,
    pub(crate) mover: Color,
    pub(crate) mv: Move,
    pub(crate) after: Key,
}

impl Batch {
    /// Games and the text between them, in order. [`Game::number`] tells them apart.
    pub(crate) fn parts(&self) -> impl Iterator<Item = Game<'_>> {
        self.spans.iter().map(|span| Game { batch: self, span })
    }

    pub(crate) fn games(&self) -> impl Iterator<Item = Game<'_>> {
        self.parts().filter(|part| part.number().is_some())
    }
}

impl<'a> Game<'a> {
    pub(crate) fn number(&self) -> Option<u64> {
        self.span.number
    }

    /// Whether this is the first part of a file.
    pub(crate) fn opens_file(&self) -> bool {
        self.span.line == 1 && self.span.bytes.start == 0
    }

    /// The game as it was written.
    pub(crate) fn bytes(&self) -> &'a [u8] {
        &self.batch.bytes[self.span.bytes.clone()]
    }

    /// Each tag's name, and its place in [`Game::bytes`].
    pub(crate) fn tag_places(&self) -> impl Iterator<Item = (&'a [u8], Range<usize>)> {
        let (bytes, start) = (&self.batch.bytes, self.span.bytes.start);
        self.batch.tags[self.span.tags.clone()]
            .iter()
            .map(move |tag| (&bytes[tag.name.clone()], tag.whole.start - start..tag.whole.end - start))
    }

    /// A tag's value as it was written.
    pub(crate) fn raw_tag(&self, name: &str) -> Option<&'a [u8]> {
        let bytes = &self.batch.bytes;
        let tag = self.batch.tags[self.span.tags.clone()].iter().find(|tag| {
            tag.name.len() == name.len() && bytes[tag.name.clone()].eq_ignore_ascii_case(name.as_bytes())
        })?;
        Some(bytes[tag.value.clone()].trim_ascii())
    }

    /// A tag's value, unless it is one of PGN's ways to say "unknown".
    pub(crate) fn tag(&self, name: &str) -> Option<String> {
        let value = self.raw_tag(name).filter(|value| !matches!(*value, b"" | b"?" | b"-"))?;
        let text = encoding::decode(value);
        let parts: Vec<String> = text.split(r"\\").map(|part| part.replace(r#"\""#, "\"")).collect();
        Some(parts.join(r"\"))
    }

    /// White's outcome, by the `Result` tag or, without one, by the end of the movetext.
    pub(crate) fn outcome(&self) -> Option<Outcome> {
        self.raw_tag("Result").map_or(self.span.result, |value| result(value).map(|(outcome, _)| outcome))
    }

    pub(crate) fn start(&self) -> Result<Chess, Unplayable> {
        let is_standard =
            |variant: &[u8]| STANDARD_VARIANTS.iter().any(|name| variant.eq_ignore_ascii_case(name.as_bytes()));
        match self.tag("FEN") {
            _ if !self.raw_tag("Variant").is_none_or(is_standard) => Err(Unplayable::Variant),
            None => Ok(Chess::default()),
            Some(fen) if is_chess960(&fen) => Err(Unplayable::Variant),
            Some(fen) => read_fen(&fen).map_err(|cause| Unplayable::Fen(self.message(&cause))),
        }
    }

    /// A message about the game as a whole, with its file and line.
    pub(crate) fn message(&self, cause: &str) -> String {
        let first_tag = self.batch.tags[self.span.tags.clone()].first();
        self.message_at(first_tag.map_or(self.span.moves.start, |tag| tag.whole.start), cause)
    }

    fn message_at(&self, at: usize, cause: &str) -> String {
        let line =
            self.span.line + count_lines(&self.batch.bytes[self.span.bytes.start..(at + 1).min(self.span.bytes.end)]);
        format!("{}:{line}: game {}, {cause}", self.batch.source, self.span.number.unwrap_or(0))
    }

    #[cold]
    pub(super) fn fault(&self, lexer: &Lexer, position: &Chess, cause: &str) -> String {
        let cause = format!(
            "move {}{} {cause}; the line ends there",
            position.fullmoves(),
            position.turn().fold_wb(".", "...")
        );
        self.message_at(lexer.at.saturating_sub(1).max(self.span.bytes.start), &cause)
    }

    pub(super) fn unclosed_comment(&self) -> Option<String> {
        self.span.unclosed_comment.then(|| {
            self.message_at(self.span.moves.end, "a comment opens with `{` and is never closed; the game ends there")
        })
    }

    /// What stands between the tags and the first move.
    pub(super) fn introduction(&self) -> Lexer<'a> {
        let last_tag = self.batch.tags[self.span.tags.clone()].last();
        let start = last_tag.map_or(self.span.bytes.start, |tag| tag.whole.end);
        Lexer::new(&self.batch.bytes[..self.span.moves.start], start)
    }

    pub(super) fn lexer(&self) -> Lexer<'a> {
        Lexer::new(&self.batch.bytes[..self.span.moves.end], self.span.moves.start)
    }

    /// Plays up to `max_plies` of the main line, and returns the fault that ended it, if any.
    pub(crate) fn main_line(
        &self,
        mut position: Chess,
        max_plies: usize,
        mut visit: impl FnMut(Step),
    ) -> Option<String> {
        thread_local!(static QUICK: RefCell<QuickSan> = RefCell::default());
        let (mut lexer, mut key, mut numbering) = (self.lexer(), Key::of(&position), self.numbering());
        let played = QUICK.with_borrow_mut(|quick| {
            for _ in 0..max_plies {
                if let Some(number) = lexer.plain_number() {
                    numbering.check(number, &position)?;
                }
                let mv =
                    match lexer.short_word().and_then(|(word, length)| Some((quick.read(&position, word)?, length))) {
                        Some((mv, length)) => {
                            lexer.at += length;
                            mv
                        }
                        None => match next_main_move(&mut lexer, &mut numbering, &position)? {
                            Some(mv) => mv,
                            None => break,
                        },
                    };
                let (before, mover) = (key, position.turn());
                key = key.play(&mut position, mv);
                visit(Step { before, mover, mv, after: key });
            }
            Ok(())
        });
        played.map_or_else(|cause: String| Some(self.fault(&lexer, &position, &cause)), |()| self.unclosed_comment())
    }

    pub(super) fn numbering(&self) -> Numbering {
        Numbering::new(self.raw_tag("FEN").is_some())
    }
}

/// Reads on past variations and annotations. `None` is the end of the line.
#[inline(never)]
fn next_main_move(lexer: &mut Lexer, numbering: &mut Numbering, position: &Chess) -> Result<Option<Move>, String> {
    let mut depth = 0usize;
    loop {
        match lexer.next() {
            None if depth > 0 => return Err(UNCLOSED.into()),
            Some(Token::Open) => depth += 1,
            Some(Token::Close) => depth = depth.checked_sub(1).ok_or(UNOPENED)?,
            Some(_) if depth > 0 => {}
            None | Some(Token::Null) => return Ok(None),
            Some(Token::Mark(_) | Token::Comment(_)) => {}
            Some(Token::Number(number)) => numbering.check(number, position)?,
            Some(Token::Move(word)) => return read_move(position, word).map(Some).map_err(|cause| cause.to_string()),
        }
    }
}

pub(super) const UNCLOSED: &str = "a variation opens with `(` and is never closed";
pub(super) const UNOPENED: &str = "a `)` closes no variation";
