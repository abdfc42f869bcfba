//! Finds where each game starts and ends, without reading its moves. Threads then share out
//! whole games, so their number cannot change a result.

use std::io::Read;
use std::ops::Range;

use memchr::{memchr_iter, memchr2, memchr3, memchr3_iter};

use super::lexer::{blank, line_end};
use crate::chess::Outcome;
use crate::error::{Error, Result};

const MAX_GAME: usize = 32 << 20;
const MAX_COMMENT: usize = 8 << 20;
const MAX_TAG: usize = 1 << 20;
const MAX_TAGS: usize = 1000;
const MAX_TOKEN: usize = 4096;
const MAX_NESTING: usize = 1000;

const BATCH: usize = 256 << 10;
/// A game that ends this near the end of the buffer may look different with more input.
const LOOKAHEAD: usize = 128;

const RESULTS: [(&str, Outcome); 9] = [
    ("1-0", Outcome::Win),
    ("0-1", Outcome::Loss),
    ("1/2-1/2", Outcome::Draw),
    ("½-½", Outcome::Draw),
    ("1–0", Outcome::Win),
    ("0–1", Outcome::Loss),
    ("1/2–1/2", Outcome::Draw),
    ("½–½", Outcome::Draw),
    ("1/2", Outcome::Draw),
];

/// The bytes of movetext that can end a game or hide its end; the last two lie in `½` and `–`.
const NOTABLE: [bool; 256] = {
    let (mut table, bytes, mut index) = ([false; 256], b"\n\r{;[()*-/\xbd\x93", 0);
    while index < bytes.len() {
        table[bytes[index] as usize] = true;
        index += 1;
    }
    table
};

/// White's outcome in the result that `text` starts with, and that result's length.
pub(super) fn result(text: &[u8]) -> Option<(Outcome, usize)> {
    let written = RESULTS
        .iter()
        .find(|(form, _)| text.starts_with(form.as_bytes()))
        .map(|(form, outcome)| (*outcome, form.len()));
    written.or_else(|| text.starts_with(b"\xbd-\xbd").then_some((Outcome::Draw, 3)))
}

/// Whole games from one text. Their spans cover every byte.
pub(crate) struct Batch {
    pub(super) source: String,
    pub(super) bytes: Vec<u8>,
    pub(super) spans: Vec<Span>,
    pub(super) tags: Vec<Tag>,
}

#[derive(Default)]
pub(super) struct Span {
    pub(super) bytes: Range<usize>,
    pub(super) tags: Range<usize>,
    /// From the first move to just before the result.
    pub(super) moves: Range<usize>,
    pub(super) result: Option<Outcome>,
    pub(super) unclosed_comment: bool,
    pub(super) line: u64,
    /// From 1, through all the input; `None` for text between games.
    pub(super) number: Option<u64>,
}

pub(super) struct Tag {
    pub(super) whole: Range<usize>,
    pub(super) name: Range<usize>,
    pub(super) value: Range<usize>,
}

pub(super) fn count_lines(text: &[u8]) -> u64 {
    match memchr_iter(b'\n', text).count() {
        0 => memchr_iter(b'\r', text).filter(|&at| at + 1 < text.len()).count() as u64,
        feeds => feeds as u64,
    }
}

/// Cuts a text into batches. `games` counts on from earlier texts.
pub(crate) fn split(
    source: &str,
    input: &mut dyn Read,
    games: &mut u64,
    deliver: &mut dyn FnMut(Batch) -> Result<()>,
) -> Result<()> {
    let (mut bytes, mut line) = (Vec::new(), 1);
    loop {
        // Doubling keeps the rescans of one huge game linear.
        let wanted = BATCH.max(bytes.len().min(MAX_GAME + BATCH - bytes.len().min(MAX_GAME)));
        bytes.reserve_exact(wanted);
        let read = input
            .take(wanted as u64)
            .read_to_end(&mut bytes)
            .map_err(|cause| Error::Data(format!("{source}: {cause}")))?;
        let is_last = read < wanted;
        let mut scanner = Scanner { text: &bytes, at: 0, tags: Vec::new(), starved: false };
        let (mut spans, mut done) = (Vec::new(), 0);
        while done < bytes.len() {
            let mut span = scanner.game().map_err(|limit| {
                let line = line + count_lines(&bytes[done..scanner.at.max(done)]);
                Error::Data(format!("{source}:{line}: {limit}; check that the file is PGN, or cut that part out"))
            })?;
            if !is_last && (scanner.starved || scanner.at + LOOKAHEAD > bytes.len()) && done + MAX_GAME >= bytes.len() {
                break;
            }
            if !span.tags.is_empty() || !span.moves.is_empty() {
                *games += 1;
                span.number = Some(*games);
            }
            span.line = line;
            line += count_lines(&bytes[span.bytes.clone()]);
            done = span.bytes.end;
            spans.push(span);
        }
        let tags = scanner.tags;
        if done > 0 {
            let rest = bytes.split_off(done);
            deliver(Batch { source: source.to_owned(), bytes: std::mem::replace(&mut bytes, rest), spans, tags })?;
        }
        if is_last {
            return Ok(());
        }
    }
}

struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
    tags: Vec<Tag>,
    /// A search ran into the end of the buffer.
    starved: bool,
}

#[inline]
fn within(size: usize, limit: usize, what: &str) -> Result<(), String> {
    match limit {
        _ if size <= limit => Ok(()),
        0x100000.. => Err(format!("{what} is over the limit of {} MiB", limit >> 20)),
        _ => Err(format!("{what} is over the limit of {limit}")),
    }
}

impl Scanner<'_> {
    fn game(&mut self) -> Result<Span, String> {
        let (start, first_tag) = (self.at, self.tags.len());
        let mut span = Span::default();
        let has_movetext = self.header()?;
        span.tags = first_tag..self.tags.len();
        span.moves = self.at..self.at;
        if has_movetext {
            self.movetext(&mut span)?;
        }
        span.bytes = start..self.at;
        within(span.bytes.len(), MAX_GAME, "the size of a game").inspect_err(|_| self.at = span.moves.start)?;
        Ok(span)
    }

    /// Reads tags and comments. Returns false where another game's tags follow with no moves between.
    fn header(&mut self) -> Result<bool, String> {
        // A bit for each name so far spares most tags the search for a twin.
        let (first, mut names) = (self.tags.len(), 0u64);
        while let Some(&byte) = self.text.get(self.at) {
            match byte {
                b'\n' => self.at += 1,
                b'[' if self.text.get(self.at + 1) != Some(&b'%') => {
                    let tag = self.tag()?;
                    let name = 1
                        << (self.text[tag.name.clone()]
                            .first()
                            .map_or(0, |&initial| usize::from(initial) + 7 * tag.name.len())
                            % 64);
                    if names & name != 0
                        && let Some(next_game) = self.next_game(first, &tag)
                    {
                        self.at = self.tags.get(next_game).unwrap_or(&tag).whole.start;
                        self.tags.truncate(next_game);
                        return Ok(false);
                    }
                    (self.at, names) = (tag.whole.end, names | name);
                    self.tags.push(tag);
                    within(self.tags.len() - first, MAX_TAGS, "the number of tags")?;
                }
                b';' | b'%' => self.skip_line()?,
                b'$' => self.at += 1 + self.text[self.at + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count(),
                b'{' => match self.comment()? {
                    Ok(end) => self.at = end,
                    Err(_) => break,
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
        let (earlier, name) = (&self.tags[first..], &self.text[tag.name.clone()]);
        let twin = earlier
            .iter()
            .position(|other| other.name.len() == name.len() && &self.text[other.name.clone()] == name)?;
        let after_empty_line = |&index: &usize| {
            count_lines(&self.text[earlier[index - 1].whole.end..=earlier.get(index).unwrap_or(tag).whole.start]) > 1
        };
        let cut = (twin + 1..=earlier.len()).rev().find(after_empty_line);
        Some(first + cut.or((twin == 0 || name == b"Event").then_some(earlier.len()))?)
    }

    /// The tag at `[`. It ends at `"]`, so that quotes and brackets may stand unescaped inside.
    fn tag(&mut self) -> Result<Tag, String> {
        let (text, start) = (self.text, self.at);
        let past =
            |from: usize, wanted: fn(&u8) -> bool| from + text[from..].iter().take_while(|byte| wanted(byte)).count();
        let is_space = |byte: &u8| matches!(byte, b' ' | b'\t');
        let name_start = past(start + 1, is_space);
        let name = name_start..past(name_start, |byte| byte.is_ascii_alphanumeric() || *byte == b'_');
        let opening = past(name.end, is_space);
        let quoted = text.get(opening) == Some(&b'"');
        let from = opening + usize::from(quoted);
        let (mut found, mut stop) = (None, text.len());
        for at in memchr3_iter(b']', b'\n', b'\r', &text[from..]).map(|offset| from + offset) {
            stop = at;
            if text[at] != b']' {
                break;
            }
            match text[from..at].trim_ascii_end().strip_suffix(b"\"") {
                _ if !quoted => found = Some((at, at + 1)),
                Some(value) => {
                    found = Some((from + value.len(), at + 1));
                    // An escaped quote closes the value only if no other on the line does.
                    if value.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1 {
                        stop = text.len();
                        continue;
                    }
                }
                None => {
                    stop = text.len();
                    continue;
                }
            }
            break;
        }
        self.starved |= stop == text.len();
        within(stop - start, MAX_TAG, "the size of a tag")?;
        let (value_end, end) = found.unwrap_or((stop, stop));
        Ok(Tag { whole: start..end, name, value: from..value_end })
    }

    fn movetext(&mut self, span: &mut Span) -> Result<(), String> {
        let (text, mut depth) = (self.text, 0usize);
        // With neither tags nor move numbers, only a line end can part two games.
        let is_one_line = span.tags.is_empty() && text.get(self.at).is_some_and(u8::is_ascii_alphabetic);
        loop {
            let quiet = if is_one_line { 0 } else { quiet_length(text, self.at) };
            let rest = &text[self.at + quiet..];
            let run = quiet + rest.iter().position(|&byte| NOTABLE[usize::from(byte)]).unwrap_or(rest.len());
            if run > MAX_TOKEN {
                let longest = text[self.at..][..run].split(|byte| b" \t\r\n,".contains(byte)).map(<[u8]>::len).max();
                within(longest.unwrap_or(0), MAX_TOKEN, "the length of a token")?;
            }
            self.at += run;
            span.moves.end = self.at;
            match text.get(self.at) {
                None => return Ok(()),
                Some(b'\n' | b'\r') => {
                    self.at += 1;
                    if text.get(self.at) == Some(&b'%') {
                        self.skip_line()?;
                    } else if depth == 0 && (is_one_line || is_first_move(&text[self.at..])) {
                        return Ok(());
                    }
                }
                Some(b';') => self.skip_line()?,
                Some(b'{') => match self.comment()? {
                    Ok(end) => self.at = end,
                    Err(next_game) => {
                        (self.at, span.unclosed_comment) = (next_game, true);
                        return Ok(());
                    }
                },
                Some(b'[') if is_tag(&text[self.at..]) => return Ok(()),
                Some(b'(') => {
                    (self.at, depth) = (self.at + 1, depth + 1);
                    within(depth, MAX_NESTING, "the nesting of variations")?;
                }
                Some(b')') => (self.at, depth) = (self.at + 1, depth.saturating_sub(1)),
                Some(b'*') if depth == 0 => {
                    self.at += 1;
                    return Ok(());
                }
                Some(_) => match self.result_around(span.moves.start).filter(|_| depth == 0) {
                    Some((start, outcome, end)) => {
                        (span.moves.end, span.result, self.at) = (start, Some(outcome), end);
                        return Ok(());
                    }
                    None => self.at += 1,
                },
            }
        }
    }

    /// The result that the current byte is part of, with its start and end.
    fn result_around(&self, first: usize) -> Option<(usize, Outcome, usize)> {
        (self.at.saturating_sub(3).max(first)..=self.at).find_map(|start| {
            let (outcome, length) =
                matches!(self.text[start], b'0' | b'1' | 0xbd | 0xc2).then(|| result(&self.text[start..]))??;
            let joined = |at: usize| self.text.get(at).is_some_and(u8::is_ascii_alphanumeric);
            let apart = start == first || !joined(start - 1);
            (apart && start + length > self.at).then_some((start, outcome, start + length))
        })
    }

    /// The end of the comment at `{`, or where the next game starts if it is never closed.
    ///
    /// A comment may quote tags. It counts as unclosed only if another `{` follows them before any `}`.
    fn comment(&mut self) -> Result<Result<usize, usize>, String> {
        let (text, mut from) = (self.text, self.at + 1);
        let horizon = text.len().min(self.at + MAX_COMMENT + 1);
        loop {
            let brace = memchr2(b'{', b'}', &text[from..horizon]).map(|offset| from + offset);
            if let Some(at) = brace.filter(|&at| text[at] == b'}') {
                return Ok(Ok(at + 1));
            }
            self.starved |= brace.is_none() && horizon == text.len();
            let mut line_starts =
                memchr3_iter(b'\n', b'\r', 0xbf, &text[from..brace.unwrap_or(horizon)]).map(|offset| from + offset + 1);
            match (line_starts.find(|&at| is_tag(&text[at..])), brace) {
                (Some(next_game), _) => return Ok(Err(next_game)),
                (None, Some(at)) => from = at + 1,
                (None, None) => {
                    return within(horizon - self.at, MAX_COMMENT, "the size of a comment").map(|()| Err(horizon));
                }
            }
        }
    }

    fn skip_line(&mut self) -> Result<(), String> {
        let end = line_end(self.text, self.at);
        within(end - self.at, MAX_COMMENT, "the size of a comment")?;
        self.at = end;
        Ok(())
    }
}

/// How far from `from`, in whole blocks, nothing can end a game: no notable bytes but castling's
/// hyphens and plain line ends. It has no branches inside a block, so that it compiles to SIMD.
fn quiet_length(text: &[u8], from: usize) -> usize {
    const BLOCK: usize = 32;
    let mut at = from;
    while let Some(bytes) = text.get(at.wrapping_sub(1)..).and_then(<[u8]>::first_chunk::<{ BLOCK + 3 }>) {
        let mut hits = 0;
        for index in 0..BLOCK {
            let [before, byte, next, second] = [bytes[index], bytes[index + 1], bytes[index + 2], bytes[index + 3]];
            let starts_line = (byte < b' ') & ((next == b'%') | ((next == b'1') & (second == b'.')));
            let is_mark =
                (byte >= b'{') | (byte == b';') | (byte == b'[') | (byte.wrapping_sub(b'(') < 3) | (byte == b'/');
            hits |= u8::from(starts_line | is_mark | ((byte == b'-') & (before != b'O')));
        }
        if hits != 0 {
            break;
        }
        at += BLOCK;
    }
    at - from
}

/// Whether `text` starts as `[Name "`.
fn is_tag(text: &[u8]) -> bool {
    let Some(inside) = text[..text.len().min(LOOKAHEAD)].trim_ascii_start().strip_prefix(b"[") else { return false };
    let name =
        memchr3(b'"', b']', b'\n', inside).filter(|&end| inside[end] == b'"').map(|end| inside[..end].trim_ascii());
    name.is_some_and(|name| !name.is_empty() && name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_'))
}

/// Whether a line starts with White's first move, and so starts a game that has no tags.
fn is_first_move(line: &[u8]) -> bool {
    let is_move =
        |rest: &[u8]| rest[..rest.len().min(8)].trim_ascii_start().first().is_some_and(u8::is_ascii_alphabetic);
    line.strip_prefix(b"1.").is_some_and(is_move)
}
