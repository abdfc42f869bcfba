//! One game: its tags, where its moves are, and messages that say where a fault is.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use encoding_rs::Encoding;
use memchr::{memchr, memmem};
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position};

use super::Batch;
use super::fault::LineFault;
use super::lexer::{Lexer, Token, count_lines};
use super::numbering::Numbering;
use super::result::result;
use super::scanner::{MovesEnd, Span};
use super::tags::name_bit;
use crate::chess::{Outcome, is_chess960, read_fen_in};

/// A clock this few bytes into the moves still shows about the time that the game began with.
const FIRST_CLOCK_REACH: usize = 256;
/// Without blanks and hyphens.
const STANDARD_VARIANTS: [&str; 6] = ["", "standard", "chess", "normal", "classical", "fromposition"];
const CHESS960_VARIANTS: [&str; 9] = [
    "chess960",
    "960",
    "fischerandom",
    "fischerrandom",
    "frc",
    "dfrc",
    "doublefischerrandom",
    "freestyle",
    "freestylechess",
];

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

    /// The file, or the member of an archive, that it stands in.
    pub(crate) fn source(&self) -> &'a str {
        &self.batch.source
    }

    pub(super) fn encoding(&self) -> &'static Encoding {
        self.batch.encoding
    }

    /// A tag's value or a comment, in the encoding of its file.
    pub(super) fn decode<'b>(&self, bytes: &'b [u8]) -> Cow<'b, str> {
        self.batch.encoding.decode_without_bom_handling(bytes).0
    }

    /// For the one game that shows that its file mixes encodings.
    pub(crate) fn encoding_fault(&self) -> Option<String> {
        const CAUSE: &str =
            "this line is not UTF-8 and others are, so names and comments are misread; convert it to UTF-8";
        self.span.stray_line.map(|line| format!("{}:{line}: {CAUSE}", self.batch.source))
    }

    /// The game as it was written.
    pub(crate) fn bytes(&self) -> &'a [u8] {
        &self.batch.bytes[self.span.bytes.clone()]
    }

    /// Each tag's name, and its place in [`Game::bytes`].
    pub(crate) fn tag_places(&self) -> impl Iterator<Item = (&'a [u8], Range<usize>)> {
        let bytes = &self.batch.bytes;
        let start = self.span.bytes.start;
        self.batch.tags[self.span.tags.clone()]
            .iter()
            .map(move |tag| (&bytes[tag.name.clone()], tag.whole.start - start..tag.whole.end - start))
    }

    /// A tag's value as it was written. Inlined, so that the name is compared as a constant.
    #[inline(always)]
    pub(crate) fn raw_tag(&self, name: &str) -> Option<&'a [u8]> {
        let bytes = &self.batch.bytes;
        if self.span.names & name_bit(name.as_bytes()) == 0 {
            return None;
        }
        let tag = self.batch.tags[self.span.tags.clone()].iter().find(|tag| {
            tag.name.len() == name.len() && bytes[tag.name.clone()].eq_ignore_ascii_case(name.as_bytes())
        })?;
        Some(bytes[tag.value.clone()].trim_ascii())
    }

    /// A tag's value, unless it is one of PGN's ways to say "unknown".
    #[inline]
    pub(crate) fn tag(&self, name: &str) -> Option<String> {
        let value = self.raw_tag(name).filter(|value| !matches!(*value, b"" | b"?" | b"-"))?;
        let text = self.decode(value);
        if !text.contains('\\') {
            return Some(text.into_owned());
        }
        let parts: Vec<String> = text.split(r"\\").map(|part| part.replace(r#"\""#, "\"")).collect();
        Some(parts.join(r"\"))
    }

    /// White's outcome, by the `Result` tag or, where that gives none, by the end of the movetext.
    pub(crate) fn outcome(&self) -> Option<Outcome> {
        self.outcome_by_tag().or(self.outcome_after_moves())
    }

    /// Whether the `Result` tag and the end of the movetext name different outcomes.
    pub(crate) fn has_two_outcomes(&self) -> bool {
        self.outcome_after_moves().is_some_and(|outcome| self.outcome() != Some(outcome))
    }

    fn outcome_by_tag(&self) -> Option<Outcome> {
        result(self.raw_tag("Result")?)?.outcome
    }

    fn outcome_after_moves(&self) -> Option<Outcome> {
        match self.span.end {
            MovesEnd::Result(outcome) => outcome,
            _ => None,
        }
    }

    /// Whether a truncated archive breaks off in this game.
    pub(crate) fn is_truncated(&self) -> bool {
        self.span.end == MovesEnd::Truncation
    }

    /// The time in a `[%clk]` comment on one of the first moves.
    pub(crate) fn first_clock(&self) -> Option<&'a str> {
        const COMMAND: &[u8] = b"[%clk ";
        let moves = &self.batch.bytes[self.span.moves.clone()];
        let start = memmem::find(&moves[..moves.len().min(FIRST_CLOCK_REACH)], COMMAND)? + COMMAND.len();
        let length = memchr(b']', &moves[start..])?;
        std::str::from_utf8(&moves[start..start + length]).ok()
    }

    /// How many lines [`Game::main_line`] or [`Game::tree`] has ended at a null move, which is no fault.
    pub(crate) fn null_moves(&self) -> u64 {
        self.span.null_moves.get()
    }

    pub(super) fn set_null_moves(&self, lines: u64) {
        self.span.null_moves.set(lines);
    }

    /// The start of a game of standard chess.
    pub(crate) fn start(&self) -> Result<Chess, Unplayable> {
        self.start_in(CastlingMode::Standard)
    }

    /// The start of a game of one variant. Its `Variant` tag tells which, or else its castling rights.
    pub(crate) fn start_in(&self, mode: CastlingMode) -> Result<Chess, Unplayable> {
        let variant = self.variant()?;
        let start = self.start_of(variant, mode)?;
        let is_random = variant.is_chess960() || is_chess960(&start);
        if is_random == mode.is_chess960() { Ok(start) } else { Err(Unplayable::Variant) }
    }

    /// The start of a game of standard chess or Chess960.
    pub(crate) fn any_start(&self) -> Result<Chess, Unplayable> {
        self.start_of(self.variant()?, CastlingMode::Standard)
    }

    fn start_of(&self, variant: CastlingMode, expected: CastlingMode) -> Result<Chess, Unplayable> {
        let Some(fen) = self.tag("FEN") else { return Ok(Chess::default()) };
        let mode = if variant.is_chess960() { variant } else { expected };
        let start = read_fen_in(&fen, mode).map_err(|cause| Unplayable::Fen(self.message(&cause)))?;
        // Some starts of Chess960 have the kings and rooks where standard chess has them.
        let setup = variant.is_chess960().then(|| start.to_setup(EnPassantMode::Always));
        Ok(setup.and_then(|setup| setup.position(CastlingMode::Chess960).ok()).unwrap_or(start))
    }

    /// By the `Variant` tag alone.
    fn variant(&self) -> Result<CastlingMode, Unplayable> {
        let Some(written) = self.raw_tag("Variant") else { return Ok(CastlingMode::Standard) };
        let letters = written.iter().filter(|byte| !b" -_?".contains(byte)).map(u8::to_ascii_lowercase);
        let is_among = |names: &[&str]| names.iter().any(|name| letters.clone().eq(name.bytes()));
        if is_among(&STANDARD_VARIANTS) {
            Ok(CastlingMode::Standard)
        } else if is_among(&CHESS960_VARIANTS) {
            Ok(CastlingMode::Chess960)
        } else {
            Err(Unplayable::Variant)
        }
    }

    /// Whether the result stands after the moves, as it does once a game is written to its end.
    pub(crate) fn ends_with_result(&self) -> bool {
        matches!(self.span.end, MovesEnd::Result(_))
    }

    /// A message about the game as a whole, with its file and line.
    pub(crate) fn message(&self, cause: impl fmt::Display) -> String {
        let first_tag = self.batch.tags[self.span.tags.clone()].first();
        self.message_at(first_tag.map_or(self.span.moves.start, |tag| tag.whole.start), cause)
    }

    fn message_at(&self, at: usize, cause: impl fmt::Display) -> String {
        let line =
            self.span.line + count_lines(&self.batch.bytes[self.span.bytes.start..(at + 1).min(self.span.bytes.end)]);
        format!("{}:{line}: game {}, {cause}", self.batch.source, self.span.number.unwrap_or(0))
    }

    #[cold]
    pub(super) fn fault(&self, lexer: &Lexer, position: &Chess, cause: &LineFault) -> String {
        let cause = format!(
            "move {}{} {cause}; the line ends there",
            position.fullmoves(),
            position.turn().fold_wb(".", "...")
        );
        self.message_at(lexer.at.saturating_sub(1).max(self.span.bytes.start), &cause)
    }

    pub(super) fn unclosed_comment(&self) -> Option<String> {
        (self.span.end == MovesEnd::UnclosedComment).then(|| {
            self.message_at(self.span.moves.end, "a comment opens with `{` and is never closed; the game ends there")
        })
    }

    /// What stands between the tags and the first move.
    pub(super) fn introduction(&self) -> Lexer<'a> {
        let last_tag = self.batch.tags[self.span.tags.clone()].last();
        let start = last_tag.map_or(self.span.bytes.start, |tag| tag.whole.end);
        Lexer::new(&self.batch.bytes[..self.span.moves.start], start)
    }

    /// The introduction and the moves.
    pub(super) fn after_tags(&self) -> &'a [u8] {
        self.batch.bytes.get(self.introduction().at..self.span.moves.end).unwrap_or_default()
    }

    /// Whether there are any among the moves, which is quicker to see than what they are.
    pub(super) fn has_comments(&self) -> bool {
        memchr::memchr2(b'{', b';', &self.batch.bytes[self.span.moves.clone()]).is_some()
    }

    /// Where the moves are in [`Game::bytes`].
    pub(super) fn moves_place(&self) -> Range<usize> {
        self.span.moves.start - self.span.bytes.start..self.lexer().end() - self.span.bytes.start
    }

    pub(super) fn lexer(&self) -> Lexer<'a> {
        let lexer_to = |end: usize| Lexer::new(&self.batch.bytes[..end], self.span.moves.start);
        let whole = lexer_to(self.span.moves.end);
        match self.span.end {
            MovesEnd::Unmarked => self.repeated_result(whole.clone()).map_or(whole, lexer_to),
            _ => whole,
        }
    }

    /// Where the last word starts, if it only repeats the `Result` tag. That tells a double forfeit's
    /// `0-0` from castling.
    fn repeated_result(&self, mut lexer: Lexer) -> Option<usize> {
        let written = self.raw_tag("Result").filter(|written| result(written).is_none() && *written != b"*")?;
        let mut start = None;
        while let Some(token) = lexer.next() {
            match token {
                Token::Move(word) if word.eq_ignore_ascii_case(written) => start = Some(lexer.at - word.len()),
                Token::Comment(_) | Token::Sign | Token::Aside => {}
                _ => start = None,
            }
        }
        start
    }

    pub(super) fn numbering(&self) -> Numbering {
        Numbering::new(self.raw_tag("FEN").is_some())
    }
}
