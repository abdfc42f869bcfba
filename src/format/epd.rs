//! EPD: one position a line, as match runners read their openings.

use shakmaty::{Chess, EnPassantMode, Position, fen::Epd};

use super::text;
use crate::chess::read_fen;

/// Four fields, and the move counters as opcodes. Runners take an unusable en passant square badly.
pub(crate) fn write(position: &Chess) -> String {
    let epd = Epd::from_position(position, EnPassantMode::Legal);
    format!("{epd} hmvc {}; fmvn {};", position.halfmoves(), position.fullmoves())
}

/// Reads lines of four fields, with or without opcodes, and whole FENs.
pub(crate) fn read(content: &str) -> Result<Vec<Chess>, String> {
    let rows = text::lines(content).filter(|(_, row)| !row.trim().is_empty() && !row.starts_with('#'));
    rows.map(|(number, row)| read_row(row).map_err(|cause| format!("line {number}: {cause}"))).collect()
}

fn read_row(row: &str) -> Result<Chess, String> {
    let words: Vec<&str> = row.split(|c: char| c.is_whitespace() || c == ';').filter(|word| !word.is_empty()).collect();
    let (fields, rest) = words.split_at(words.len().min(4));
    let counter = |index: usize, opcode: &str, default: u32| {
        let operand = rest.windows(2).find(|pair| pair[0] == opcode).map(|pair| pair[1]);
        let bare = rest.first().filter(|first| first.parse::<u32>().is_ok()).and(rest.get(index).copied());
        operand.or(bare).and_then(|word| word.parse().ok()).unwrap_or(default)
    };
    read_fen(&format!("{} {} {}", fields.join(" "), counter(0, "hmvc", 0), counter(1, "fmvn", 1)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Line, fen};

    #[test]
    fn every_form_gives_the_same_position() {
        let line = Line::read("e4 e5 Nf3").unwrap();
        let whole = fen(line.position());
        let content = format!("{}\r\n\r\n{whole}\n{whole}; bm Nc6;\n", write(line.position()));
        let found: Vec<String> = read(&content).unwrap().iter().map(fen).collect();
        assert_eq!(found, [whole.as_str(); 3]);
    }
}
