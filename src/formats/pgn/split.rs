//! Cuts a text into batches of whole games. Threads share those out, so their number cannot change
//! a result.

use std::io::{ErrorKind, Read};

use encoding_rs::{Encoding, UTF_8};

use super::MAX_GAME;
use super::lexer::count_lines;
use super::limits::LOOKAHEAD;
use super::scanner::{MovesEnd, Scanner, Span};
use super::tags::Tag;
use crate::error::{Error, Result};
use crate::files::{self, Mixture};

const BATCH: usize = 256 << 10;

/// Whole games from one text. Their spans cover every byte.
pub(crate) struct Batch {
    pub(super) source: String,
    /// Of the whole text.
    pub(super) encoding: &'static Encoding,
    pub(super) bytes: Vec<u8>,
    pub(super) spans: Vec<Span>,
    pub(super) tags: Vec<Tag>,
}

/// What to do with an archive that breaks off, as a stopped download does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Truncation {
    #[default]
    Refuse,
    /// Refuse it, and name the flag that would accept it.
    Offer(&'static str),
    /// Use its complete games.
    Accept,
}

/// Cuts a text into batches. `games` counts on from earlier texts.
pub(crate) fn split(
    source: &str,
    input: &mut dyn Read,
    truncation: Truncation,
    games: &mut u64,
    deliver: &mut dyn FnMut(Batch) -> Result<()>,
) -> Result<()> {
    let mut bytes = Vec::new();
    let mut line = 1;
    let mut encoding = None;
    let mut mixture = Mixture::default();
    loop {
        let supply = fill(&mut bytes, source, input, truncation)?;
        if line == 1 && files::is_json(&bytes) {
            return Err(Error::Data(format!("{source}: it is JSON, and not PGN; download the games as PGN")));
        }
        let mut scanner = Scanner::new(&bytes);
        let mut spans = Vec::new();
        let mut done = 0;
        while done < bytes.len() {
            let mut span = scanner.game().map_err(|limit| {
                let line = line + count_lines(&bytes[done..scanner.at.max(done)]);
                Error::Data(format!("{source}:{line}: {limit}; check that the file is PGN, or cut that part out"))
            })?;
            let may_go_on = scanner.starved || scanner.at + LOOKAHEAD > bytes.len();
            if supply == InputState::More && may_go_on && done + MAX_GAME >= bytes.len() {
                break;
            }
            if supply == InputState::Truncated && scanner.at == bytes.len() && !matches!(span.end, MovesEnd::Result(_))
            {
                span.end = MovesEnd::Truncation;
            }
            if !span.tags.is_empty() || !span.moves.is_empty() || span.end == MovesEnd::Truncation {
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
            let bytes = std::mem::replace(&mut bytes, rest);
            if !bytes.is_ascii() {
                // A text of any size is a stream, so its first stretch that is not ASCII decides its encoding.
                encoding.get_or_insert_with(|| files::encoding_of(&bytes));
                for span in spans.iter_mut().filter(|span| span.number.is_some()) {
                    span.stray_line = mixture.find(&bytes[span.bytes.clone()], span.line);
                }
            }
            deliver(Batch { source: source.to_owned(), encoding: encoding.unwrap_or(UTF_8), bytes, spans, tags })?;
        }
        if supply != InputState::More {
            return Ok(());
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum InputState {
    More,
    Finished,
    Truncated,
}

/// Appends the next stretch of input to the unfinished game in `bytes`.
fn fill(bytes: &mut Vec<u8>, source: &str, input: &mut dyn Read, truncation: Truncation) -> Result<InputState> {
    // Doubling keeps the rescans of one huge game linear.
    let room = MAX_GAME + BATCH - bytes.len().min(MAX_GAME);
    let wanted = bytes.len().min(room).max(BATCH);
    bytes.reserve_exact(wanted);
    let cause = match input.take(wanted as u64).read_to_end(bytes) {
        Ok(read) if read < wanted => return Ok(InputState::Finished),
        Ok(_) => return Ok(InputState::More),
        Err(cause) => cause,
    };
    match (cause.kind(), truncation) {
        (ErrorKind::UnexpectedEof, Truncation::Accept) => Ok(InputState::Truncated),
        (ErrorKind::UnexpectedEof, Truncation::Offer(flag)) => {
            Err(Error::Data(format!("{source}: {cause}, or add {flag} to use its complete games")))
        }
        _ => Err(Error::Data(format!("{source}: {cause}"))),
    }
}
