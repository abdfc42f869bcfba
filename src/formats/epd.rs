//! EPD: one position a line, as match runners read their openings.

use std::borrow::Cow;
use std::io::{BufRead, Read};
use std::path::Path;
use std::str::FromStr;

use memchr::memrchr2;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position, fen::Epd};

use crate::chess::{FenError, Score, read_fen_in};
use crate::error::{Error, Result};
use crate::files::MAX_LINE;
use crate::text::{self, excerpt};

/// The board, the turn, castling and en passant.
const FIELDS: usize = 4;

/// The standard's `ce` for having mated. Each ply before that is one less.
const MATE: i32 = 32_767;
const MAX_CENTIPAWNS: i32 = 31_999;

/// Four fields, and the move counters and White's `score` as opcodes. Runners take an unusable en passant square badly.
pub(crate) fn write(position: &Chess, score: Option<Score>) -> String {
    let epd = Epd::from_position(position, EnPassantMode::Legal);
    let evaluation = score.map(|score| format!(" ce {};", write_score(score.seen_by(position.turn()))));
    format!("{epd} hmvc {}; fmvn {};{}", position.halfmoves(), position.fullmoves(), evaluation.unwrap_or_default())
}

fn write_score(score: Score) -> i32 {
    match score {
        Score::Centipawns(cp) => i32::from(cp).clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS),
        Score::Mate(moves @ 1..) => MATE + 1 - 2 * i32::from(moves),
        Score::Mate(moves) => -MATE - 2 * i32::from(moves),
    }
}

pub(crate) fn read_score(ce: i16) -> Score {
    match i32::from(ce) {
        ce if ce > MAX_CENTIPAWNS => Score::Mate(((MATE + 1 - ce) / 2) as i16),
        ce if ce < -MAX_CENTIPAWNS => Score::Mate(((-MATE - ce) / 2) as i16),
        _ => Score::Centipawns(ce),
    }
}

/// A line that should hold a position.
pub(crate) struct EpdRow<'a> {
    pub(crate) number: u64,
    pub(crate) text: &'a str,
}

/// What a row says.
pub(crate) struct EpdFields {
    pub(crate) position: Chess,
    /// The words after the position, without those in quotes.
    opcodes: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a whole number in its range")]
pub(crate) struct NotANumber(String);

impl EpdFields {
    /// An opcode's first operand.
    pub(crate) fn operand(&self, opcode: &str) -> Option<&str> {
        operand(&self.opcodes, opcode)
    }

    /// An opcode's operand. Its thousands may be set apart, but it has no decimals.
    pub(crate) fn number<T: FromStr>(&self, opcode: &str) -> Result<Option<T>, NotANumber> {
        let mut words = self.opcodes.iter().map(String::as_str).skip_while(|&word| word != opcode).skip(1);
        let Some(first) = words.next() else { return Ok(None) };
        let more = words.take_while(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
        let groups = Vec::from_iter(first.split(['.', '\'', '_']).chain(more));
        let is_grouped =
            groups[1..].iter().all(|group| group.len() == 3 && !groups[0].trim_matches(['+', '-', '0']).is_empty());
        let number = groups.concat().parse().ok().filter(|_| is_grouped);
        number.map(Some).ok_or_else(|| NotANumber(excerpt(&format!("{opcode} {}", groups.join(",")))))
    }

    /// From White's side.
    pub(crate) fn score(&self) -> Option<Score> {
        let ce = self.number("ce").ok()??;
        Some(read_score(ce).seen_by(self.position.turn()))
    }
}

impl EpdRow<'_> {
    /// Reads four fields, with or without opcodes, or a whole FEN.
    pub(crate) fn fields(&self, expected: CastlingMode) -> Result<EpdFields, FenError> {
        let mut text = Cow::Borrowed(self.text);
        if !text.is_ascii() {
            // Word processors change hyphens and quotes.
            text = text.replace(['–', '—', '−'], "-").replace(['“', '”'], "\"").into();
        }
        // A quoted comment holds no opcodes, whatever it says. A spreadsheet quotes the whole row.
        let unquoted = text.trim_start_matches('"').split('"').step_by(2);
        let words: Vec<&str> = unquoted
            .flat_map(|part| part.split(|c: char| c.is_whitespace() || c == ';' || c == ','))
            .filter(|word| !word.is_empty())
            .collect();
        let (fields, rest) = words.split_at(words.len().min(FIELDS));
        let halfmoves = move_counter(rest, "hmvc", 0).unwrap_or(0);
        let fullmoves = move_counter(rest, "fmvn", 1).unwrap_or(1);
        let position = read_fen_in(&format!("{} {halfmoves} {fullmoves}", fields.join(" ")), expected)?;
        Ok(EpdFields { position, opcodes: rest.iter().map(|&word| word.to_owned()).collect() })
    }
}

/// By its opcode, or else by its place among the bare numbers of a whole FEN.
fn move_counter(rest: &[&str], opcode: &str, place: usize) -> Option<u32> {
    operand(rest, opcode)
        .and_then(|word| word.parse().ok())
        .or_else(|| rest.iter().map_while(|word| word.parse::<u32>().ok()).nth(place))
}

fn operand<'a>(rest: &'a [impl AsRef<str>], opcode: &str) -> Option<&'a str> {
    Some(rest.windows(2).find(|pair| pair[0].as_ref() == opcode)?[1].as_ref())
}

/// Visits each row of a text of any size, but for empty ones and `#` comments.
pub(crate) fn each_row(
    path: &Path,
    mut input: impl BufRead,
    mut visit: impl FnMut(EpdRow) -> Result<()>,
) -> Result<()> {
    let mut bytes = Vec::new();
    let mut number = 1;
    loop {
        let room = MAX_LINE + 1 - bytes.len();
        (&mut input).take(room as u64).read_until(b'\n', &mut bytes).map_err(|cause| Error::data(path, cause))?;
        let end = match bytes.len() {
            0 => return Ok(()),
            length @ ..=MAX_LINE => length,
            // Carriage returns alone may end the lines, and then the last one in the buffer is not whole yet.
            _ => 1 + memrchr2(b'\n', b'\r', &bytes).ok_or_else(|| too_long(path, number))?,
        };
        let first = number;
        for (place, line) in text::lines(&encoding_rs::UTF_8.decode_without_bom_handling(&bytes[..end]).0) {
            number = first + place as u64 - 1;
            let text = line.trim();
            if !text.is_empty() && !text.starts_with('#') {
                visit(EpdRow { number, text })?;
            }
        }
        bytes.drain(..end);
    }
}

fn too_long(path: &Path, number: u64) -> Error {
    Error::data(path, format!("line {number} is over the limit of {} MiB; check that it is EPD", MAX_LINE >> 20))
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;
    use crate::chess::{Line, fen};

    /// With a tiny buffer, so that lines and their ends straddle it.
    fn read(content: &str) -> Result<Vec<String>, String> {
        let mut fens = Vec::new();
        let outcome = each_row(Path::new("t"), BufReader::with_capacity(1, content.as_bytes()), |row| {
            fens.push(fen(&row
                .fields(CastlingMode::Standard)
                .map_err(|cause| Error::Data(format!("line {}: {cause}", row.number)))?
                .position));
            Ok(())
        });
        outcome.map(|()| fens).map_err(|error| error.to_string())
    }

    #[test]
    fn every_form_gives_the_same_position() {
        let line = Line::read("e4 e5 Nf3").unwrap();
        let whole = fen(line.position());
        let epd = write(line.position(), None);
        let content =
            format!("{epd}\r\n\r\n # note\n\u{feff}{whole}\r{whole}; c0 \"fmvn 9\";\n\"{whole}\",\n{epd}\u{1a}");
        assert_eq!(read(&content).unwrap(), [whole.as_str(); 5]);
        assert_eq!(read(&epd.replace('-', "–")).unwrap(), [whole]);
    }

    #[test]
    fn an_evaluation_is_the_movers_and_a_mate_counts_plies() {
        let position = Line::read("e4").unwrap().position().clone();
        for (score, opcode) in
            [(Score::Centipawns(35), "ce -35;"), (Score::Mate(-1), "ce 32766;"), (Score::Mate(2), "ce -32763;")]
        {
            let text = write(&position, Some(score));
            assert!(text.ends_with(opcode), "{text}");
            assert_eq!(EpdRow { number: 1, text: &text }.fields(CastlingMode::Standard).unwrap().score(), Some(score));
        }
    }

    #[test]
    fn a_fault_names_its_line() {
        assert!(read("# a\r\n\r\n8/8 w - -\r\n").unwrap_err().starts_with("line 3: bad FEN"));
        assert!(read("# a\r\r\n8/8 w - -\r\r\n").unwrap_err().starts_with("line 2: bad FEN"));
        assert!(read(&("# a note\r".repeat(300_000) + "8/8 w - -")).unwrap_err().starts_with("line 300001: bad FEN"));
        assert!(read(&"x".repeat(2 * MAX_LINE)).unwrap_err().starts_with("t: line 1 is over the limit"));
    }
}
