//! Finds where one game starts and ends, without reading its moves.

use std::cell::Cell;
use std::ops::Range;

use super::MAX_GAME;
use super::comment::{self, Extent};
use super::lexer::{blank, byte_table, count_lines, line_end};
use super::limits::{MAX_COMMENT, MAX_NESTING, MAX_TAG, MAX_TAGS, MAX_TOKEN, OverLimit, within};
use super::result::{MAX_LEAD, WrittenResult, result};
use super::skim::{commented_moves, quiet_length};
use super::tags::{Tag, is_tag, name_bit};
use crate::chess::{Markup, Outcome};

/// The bytes of movetext that can end a game or hide its end. Those past ASCII lie in `½` and dashes.
const NOTABLE: [bool; 256] = byte_table(b"\n\r{;[()*-/:\xbd\xe2\x96\x97");

/// Where a game, or the text between two, lies in its batch.
#[derive(Default)]
pub(super) struct Span {
    pub(super) bytes: Range<usize>,
    pub(super) tags: Range<usize>,
    /// Has the [`name_bit`] of each tag, which spares most searches for a tag that is not there.
    pub(super) names: u64,
    /// From the first move to just before the result.
    pub(super) moves: Range<usize>,
    pub(super) end: MovesEnd,
    pub(super) line: u64,
    /// From 1, through all the input; `None` for text between games.
    pub(super) number: Option<u64>,
    /// The text's first line that is not UTF-8, in the game that shows that others are.
    pub(super) stray_line: Option<u64>,
    /// The lines that ended at a null move when the moves were last read.
    pub(super) null_moves: Cell<u64>,
}

/// What ends a game's moves.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum MovesEnd {
    /// The next game, or the end of the text.
    #[default]
    Unmarked,
    /// A result or `*`, with White's outcome.
    Result(Option<Outcome>),
    UnclosedComment,
    /// The place where a truncated archive breaks off.
    Truncation,
}

pub(super) struct Scanner<'a> {
    text: &'a [u8],
    pub(super) at: usize,
    pub(super) tags: Vec<Tag>,
    /// A search ran into the end of the buffer.
    pub(super) starved: bool,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a [u8]) -> Scanner<'a> {
        Scanner { text, at: 0, tags: Vec::new(), starved: false }
    }

    /// The next game. An error names the limit that it is over.
    pub(super) fn game(&mut self) -> Result<Span, OverLimit> {
        let start = self.at;
        let first_tag = self.tags.len();
        let mut names = 0;
        let has_movetext = self.header(&mut names)?;
        let mut span = Span { tags: first_tag..self.tags.len(), names, moves: self.at..self.at, ..Span::default() };
        if has_movetext {
            span.end = self.movetext(&mut span)?;
        }
        span.bytes = start..self.at;
        if let Err(cause) = within(span.bytes.len(), MAX_GAME, "the size of a game") {
            self.at = span.moves.start;
            return Err(cause);
        }
        Ok(span)
    }

    /// Reads tags and comments. Returns false where another game's tags follow with no moves between.
    fn header(&mut self, names: &mut u64) -> Result<bool, OverLimit> {
        let first = self.tags.len();
        while let Some(&byte) = self.text.get(self.at) {
            match byte {
                b'\n' => self.at += 1,
                b'[' if self.text.get(self.at + 1) != Some(&b'%') => {
                    let (tag, searched_to) = Tag::read(self.text, self.at);
                    self.starved |= searched_to == self.text.len();
                    within(searched_to - self.at, MAX_TAG, "the size of a tag")?;
                    let is_quoted = self.text[tag.value.start - 1] == b'"';
                    if !is_quoted && let Some(markup) = Markup::read(&self.text[self.at..]) {
                        self.at += markup.length;
                        continue;
                    }
                    let name = name_bit(&self.text[tag.name.clone()]);
                    if *names & name != 0
                        && let Some(next_game) = self.next_game(first, &tag)
                    {
                        self.at = self.tags.get(next_game).unwrap_or(&tag).whole.start;
                        self.tags.truncate(next_game);
                        return Ok(false);
                    }
                    self.at = tag.whole.end;
                    *names |= name;
                    self.tags.push(tag);
                    within(self.tags.len() - first, MAX_TAGS, "the number of tags")?;
                }
                b';' | b'%' => self.skip_line()?,
                b'$' => self.at += 1 + self.text[self.at + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count(),
                b'{' => match self.comment()? {
                    Extent { is_closed: true, end, .. } => self.at = end,
                    _ => break,
                },
                _ => match blank(&self.text[self.at..]) {
                    0 => break,
                    length => self.at += length,
                },
            }
        }
        Ok(true)
    }

    /// A repeated tag belongs to another game, which starts after the last empty line. Without an
    /// empty line it does so only if it is `Event` or the header's first tag, as some programs repeat tags.
    fn next_game(&self, first: usize, tag: &Tag) -> Option<usize> {
        let earlier = &self.tags[first..];
        let name = &self.text[tag.name.clone()];
        let twin = earlier
            .iter()
            .position(|other| other.name.len() == name.len() && &self.text[other.name.clone()] == name)?;
        let cut = (twin + 1..=earlier.len()).rev().find(|&index| {
            count_lines(&self.text[earlier[index - 1].whole.end..=earlier.get(index).unwrap_or(tag).whole.start]) > 1
        });
        Some(first + cut.or((twin == 0 || name == b"Event").then_some(earlier.len()))?)
    }

    /// Passes the moves and their result, and extends `span.moves` over the moves.
    fn movetext(&mut self, span: &mut Span) -> Result<MovesEnd, OverLimit> {
        let text = self.text;
        let first_byte = text.get(self.at);
        // With neither tags nor move numbers, only a line end can part two games.
        let is_one_line = span.tags.is_empty() && first_byte.is_some_and(u8::is_ascii_alphabetic);
        // After a move 0, move 1 starts no new game.
        let counts_from_zero = first_byte == Some(&b'0');
        let mut depth = 0usize;
        let mut skimmed_to = 0;
        loop {
            self.skip_to_notable(is_one_line)?;
            span.moves.end = self.at;
            match text.get(self.at) {
                None => return Ok(MovesEnd::Unmarked),
                Some(b'\n' | b'\r') => {
                    self.at += 1;
                    if text.get(self.at) == Some(&b'%') {
                        self.skip_line()?;
                    } else if depth == 0 && (is_one_line || (is_first_move(&text[self.at..]) && !counts_from_zero)) {
                        return Ok(MovesEnd::Unmarked);
                    }
                }
                Some(b';') => self.skip_line()?,
                Some(b'{') if self.at >= skimmed_to => {
                    let skimmed = commented_moves(text, self.at);
                    skimmed_to = skimmed.horizon;
                    self.at = skimmed.end.unwrap_or(self.at);
                }
                Some(b'{') => {
                    let comment = self.comment()?;
                    self.at = comment.end;
                    if !comment.is_closed {
                        return Ok(MovesEnd::UnclosedComment);
                    }
                }
                Some(b'[') if is_tag(&text[self.at..]) || closes_wrapper(&text[self.at..]) => {
                    return Ok(MovesEnd::Unmarked);
                }
                Some(b'(') => {
                    self.at += 1;
                    depth += 1;
                    within(depth, MAX_NESTING, "the nesting of variations")?;
                }
                Some(b')') => {
                    self.at += 1;
                    depth = depth.saturating_sub(1);
                }
                Some(_) if depth > 0 => self.at += 1,
                // Castling's hyphen.
                Some(b'-') if text[..self.at].ends_with(b"O") => self.at += 1,
                Some(b'*') => {
                    self.at += 1;
                    return Ok(MovesEnd::Result(None));
                }
                Some(_) => match self.result_around(span.moves.start) {
                    Some((start, result)) => {
                        span.moves.end = start;
                        self.at = start + result.length;
                        return Ok(MovesEnd::Result(result.outcome));
                    }
                    None => self.at += 1,
                },
            }
        }
    }

    #[inline]
    fn skip_to_notable(&mut self, stops_at_every_line: bool) -> Result<(), OverLimit> {
        let quiet = if stops_at_every_line { 0 } else { quiet_length(self.text, self.at) };
        let rest = &self.text[self.at + quiet..];
        let run = quiet + rest.iter().position(|&byte| NOTABLE[usize::from(byte)]).unwrap_or(rest.len());
        if run > MAX_TOKEN {
            let tokens = self.text[self.at..][..run].split(|byte| b" \t\r\n,".contains(byte));
            within(tokens.map(<[u8]>::len).max().unwrap_or(0), MAX_TOKEN, "the length of a token")?;
        }
        self.at += run;
        Ok(())
    }

    /// The result that the current byte is part of, with its start.
    fn result_around(&self, first: usize) -> Option<(usize, WrittenResult)> {
        (self.at.saturating_sub(MAX_LEAD).max(first)..=self.at).find_map(|start| {
            let result = result(&self.text[start..])?;
            let is_apart = start == first || !self.text[start - 1].is_ascii_alphanumeric();
            (is_apart && start + result.length > self.at).then_some((start, result))
        })
    }

    #[inline]
    fn comment(&mut self) -> Result<Extent, OverLimit> {
        let extent = comment::extent(self.text, self.at);
        self.starved |= extent.wants_more;
        within(extent.end - self.at, MAX_COMMENT, "the size of a comment")?;
        Ok(extent)
    }

    fn skip_line(&mut self) -> Result<(), OverLimit> {
        let end = line_end(self.text, self.at);
        within(end - self.at, MAX_COMMENT, "the size of a comment")?;
        self.at = end;
        Ok(())
    }
}

/// Whether a forum's wrapper around a game ends here.
fn closes_wrapper(text: &[u8]) -> bool {
    ["[/pgn]", "[/code]"]
        .iter()
        .any(|end| text.get(..end.len()).is_some_and(|own| own.eq_ignore_ascii_case(end.as_bytes())))
}

/// Whether a line starts with White's first move, and so starts a game that has no tags.
fn is_first_move(line: &[u8]) -> bool {
    /// Room for an indent, the number and the start of the move.
    const HEAD: usize = 32;
    let [b'1', b'.' | b' ' | b'\t', rest @ ..] = line[..line.len().min(HEAD)].trim_ascii_start() else { return false };
    let mut rest = rest;
    while blank(rest) > 0 {
        rest = &rest[blank(rest)..];
    }
    // The second form is a figurine.
    matches!(rest, [b'a'..=b'z' | b'A'..=b'Z', ..] | [0xe2, 0x99, ..])
}
