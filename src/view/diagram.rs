//! A board for people to read: in plain text, with White in upper case as in FEN, or in a terminal's colours.

use shakmaty::{Color, File, Move, Piece, Position, Rank, Square};

use crate::chess::{Line, uci};

/// Dark and light squares, among a terminal's 256 colours.
const WOOD: [u8; 2] = [137, 223];
const LAST_MOVE: [u8; 2] = [143, 186];
const BLACK_INK: u8 = 16;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BoardStyle {
    /// Black is at the bottom.
    pub(crate) is_flipped: bool,
    pub(crate) has_colors: bool,
}

/// The position at the end of a line.
pub(crate) fn write(line: &Line, style: BoardStyle) -> Vec<String> {
    let mut files = File::ALL;
    let mut ranks = Rank::ALL;
    if style.is_flipped {
        files.reverse()
    } else {
        ranks.reverse()
    }
    let mut rows = Vec::new();
    for rank in ranks {
        let squares = files.map(|file| Square::from_coords(file, rank));
        rows.push(if style.has_colors {
            format!("{rank} {}\x1b[0m", squares.map(|square| colored(line, square)).concat())
        } else {
            format!("{rank} | {}", squares.map(|square| letter(line, square).to_string()).join(" "))
        });
    }
    let letters = files.map(|file| file.to_string());
    if style.has_colors {
        rows.push(format!("   {}", letters.join("  ")));
    } else {
        rows.extend(["  +----------------".into(), format!("    {}", letters.join(" "))]);
    }
    rows
}

fn letter(line: &Line, square: Square) -> char {
    line.position().board().piece_at(square).map_or('.', Piece::char)
}

fn colored(line: &Line, square: Square) -> String {
    let shades = if line.moves().last().is_some_and(|&mv| touches(mv, square)) { LAST_MOVE } else { WOOD };
    let symbol = line.position().board().piece_at(square).map_or(' ', figurine);
    format!("\x1b[48;5;{};38;5;{BLACK_INK}m {symbol} ", shades[usize::from(square.is_light())])
}

/// Whether a square is marked for a move. Castling marks the king's two.
pub(crate) fn touches(mv: Move, square: Square) -> bool {
    [uci(mv).from(), uci(mv).to()].contains(&Some(square))
}

/// As in print, to be drawn in black, since white ink would vanish on a light square.
pub(crate) fn figurine(piece: Piece) -> char {
    let figurines = match piece.color {
        Color::White => ['♙', '♘', '♗', '♖', '♕', '♔'],
        Color::Black => ['♟', '♞', '♝', '♜', '♛', '♚'],
    };
    figurines[piece.role as usize - 1]
}
