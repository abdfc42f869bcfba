//! EPD: one position a line, as match runners read their openings.

use std::io::BufRead;

use memchr::memchr2;
use shakmaty::{Chess, EnPassantMode, Position, fen::Epd};

use super::text::MAX_LINE;
use crate::chess::read_fen;

/// The board, the turn, castling and en passant.
const FIELDS: usize = 4;

/// Four fields, and the move counters as opcodes. Runners take an unusable en passant square badly.
pub(crate) fn write(position: &Chess) -> String {
    let epd = Epd::from_position(position, EnPassantMode::Legal);
    format!("{epd} hmvc {}; fmvn {};", position.halfmoves(), position.fullmoves())
}

/// A line that should hold a position. Reading that is the costly part, and is left to the caller.
pub(crate) struct Row<'a> {
    number: u64,
    text: &'a str,
}

impl Row<'_> {
    /// Reads four fields, with or without opcodes, or a whole FEN.
    pub(crate) fn position(&self) -> Result<Chess, String> {
        // Word processors change hyphens and quotes.
        let text = self.text.replace(['–', '—', '−'], "-").replace(['“', '”'], "\"");
        // A quoted comment holds no opcodes, whatever it says. A spreadsheet quotes the whole row.
        let unquoted: Vec<&str> = text.trim_start_matches('"').split('"').step_by(2).collect();
        let is_gap = |c: char| c.is_whitespace() || c == ';' || c == ',';
        let words: Vec<&str> =
            unquoted.iter().flat_map(|part| part.split(is_gap)).filter(|word| !word.is_empty()).collect();
        let (fields, rest) = words.split_at(words.len().min(FIELDS));
        let bare: Vec<u32> = rest.iter().map_while(|word| word.parse().ok()).collect();
        let operand = |opcode: &str| rest.windows(2).find(|pair| pair[0] == opcode)?[1].parse().ok();
        let halfmoves = operand("hmvc").or(bare.first().copied()).unwrap_or(0);
        let fullmoves = operand("fmvn").or(bare.get(1).copied()).unwrap_or(1);
        read_fen(&format!("{} {halfmoves} {fullmoves}", fields.join(" ")))
            .map_err(|cause| format!("line {}: {cause}", self.number))
    }
}

/// Visits each row of a text of any size, but for empty ones and `#` comments.
pub(crate) fn each_row(
    mut input: impl BufRead,
    mut visit: impl FnMut(Row) -> Result<(), String>,
) -> Result<(), String> {
    let mut bytes = Vec::new();
    let mut number = 0;
    while next_line(&mut input, &mut bytes).map_err(|cause| cause.to_string())? {
        number += 1;
        if bytes.len() > MAX_LINE {
            return Err(format!("line {number} is over the limit of {} MiB; check that it is EPD", MAX_LINE >> 20));
        }
        let line = String::from_utf8_lossy(&bytes);
        // Joined files and DOS leave marks at the edges of lines.
        let text = line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}'));
        if !text.is_empty() && !text.starts_with('#') {
            visit(Row { number, text })?;
        }
    }
    Ok(())
}

/// Puts a line in `line`, however it ends, and stops once it is too long. False at the end of input.
fn next_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> std::io::Result<bool> {
    line.clear();
    while line.len() <= MAX_LINE {
        let buffer = input.fill_buf()?;
        if buffer.is_empty() {
            return Ok(!line.is_empty());
        }
        let Some(end) = memchr2(b'\n', b'\r', buffer) else {
            let length = buffer.len();
            line.extend(buffer);
            input.consume(length);
            continue;
        };
        let is_return = buffer[end] == b'\r';
        line.extend(&buffer[..end]);
        input.consume(end + 1);
        if is_return && input.fill_buf()?.starts_with(b"\n") {
            input.consume(1);
        }
        break;
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;
    use crate::chess::{Line, fen};

    /// With a tiny buffer, so that lines and their ends straddle it.
    fn read(content: &str) -> Result<Vec<String>, String> {
        let mut fens = Vec::new();
        each_row(BufReader::with_capacity(1, content.as_bytes()), |row| {
            fens.push(fen(&row.position()?));
            Ok(())
        })?;
        Ok(fens)
    }

    #[test]
    fn every_form_gives_the_same_position() {
        let line = Line::read("e4 e5 Nf3").unwrap();
        let whole = fen(line.position());
        let epd = write(line.position());
        let content =
            format!("{epd}\r\n\r\n # note\n\u{feff}{whole}\r{whole}; c0 \"fmvn 9\";\n\"{whole}\",\n{epd}\u{1a}");
        assert_eq!(read(&content).unwrap(), [whole.as_str(); 5]);
        assert_eq!(read(&epd.replace('-', "–")).unwrap(), [whole]);
    }

    #[test]
    fn a_fault_names_its_line() {
        assert!(read("# a\r\n\r\n8/8 w - -\r\n").unwrap_err().starts_with("line 3: bad FEN"));
        assert!(read(&"x".repeat(2 * MAX_LINE)).unwrap_err().starts_with("line 1 is over the limit"));
    }
}
