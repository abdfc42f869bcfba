//! The board, at the largest size that fits.

use ratatui::layout::{Rect, Size};
use ratatui::style::{Color as Ink, Style};
use shakmaty::{Color, File, Move, Piece, Position, Rank, Role, Square};

use super::action::Action;
use super::board_input::BoardInput;
use super::screen::{Colors, PLAIN, Screen};
use crate::chess::Line;
use crate::view::diagram::{figurine, touches};

/// Squares in cells, largest first. The first has room for drawn pieces.
const SQUARES: [Size; 4] = [Size::new(9, 4), Size::new(7, 3), Size::new(5, 2), Size::new(3, 1)];
/// The columns of the rank numbers.
const MARGIN: u16 = 3;

/// A colour, and the nearest to it among the usual 256.
#[derive(Clone, Copy)]
struct Shade {
    rgb: u32,
    index: u8,
}

/// Dark and light squares, as on lichess's brown board.
const WOOD: [Shade; 2] = [Shade { rgb: 0xb58863, index: 137 }, Shade { rgb: 0xf0d9b5, index: 223 }];
const LAST_MOVE: [Shade; 2] = [Shade { rgb: 0xaaa23a, index: 143 }, Shade { rgb: 0xcdd26a, index: 186 }];
const IN_HAND: [Shade; 2] = [Shade { rgb: 0x646f40, index: 65 }, Shade { rgb: 0x829769, index: 108 }];
const HINT: [Shade; 2] = [Shade { rgb: 0x6f93b8, index: 67 }, Shade { rgb: 0x9dbfe0, index: 110 }];
const CHECK: [Shade; 2] = [Shade { rgb: 0xe0483e, index: 167 }; 2];
const WHITE: Ink = Ink::Indexed(231);
const BLACK: Ink = Ink::Indexed(16);
const OUTLINE: Ink = Ink::Indexed(238);

pub(super) struct Scene<'a> {
    pub(super) line: &'a Line,
    pub(super) hand: &'a BoardInput,
    /// Moves to point out.
    pub(super) hints: &'a [Move],
}

/// Seven rows of seven dots, two rows to a line of text.
fn drawing(role: Role) -> [u8; 7] {
    match role {
        Role::Pawn => [0, 0, 0b0011100, 0b0011100, 0b0001000, 0b0011100, 0b0111110],
        Role::Knight => [0b0001000, 0b0011100, 0b0110110, 0b1111110, 0b0001110, 0b0011110, 0b0111110],
        Role::Bishop => [0b0001000, 0b0011100, 0b0011100, 0b0011100, 0b0001000, 0b0001000, 0b1110111],
        Role::Rook => [0, 0b0101010, 0b0111110, 0b0011100, 0b0011100, 0b0011100, 0b0111110],
        Role::Queen => [0b1001001, 0b1001001, 0b1101011, 0b1111111, 0b0111110, 0b0011100, 0b0111110],
        Role::King => [0b0001000, 0b0111110, 0b0001000, 0b0001000, 0b1111111, 0b1111111, 0b0111110],
    }
}

/// The size of a square, and of the whole board with its coordinates.
pub(super) fn fit(room: Size) -> (Size, Size) {
    let square = SQUARES
        .into_iter()
        .find(|square| board_size(*square).width <= room.width && board_size(*square).height <= room.height)
        .unwrap_or(SQUARES[3]);
    (square, board_size(square))
}

fn board_size(square: Size) -> Size {
    Size::new(MARGIN + 8 * square.width, 8 * square.height + 1)
}

pub(super) fn draw(screen: &mut Screen, area: Rect, size: Size, scene: &Scene) {
    for square in Square::ALL {
        draw_square(screen, cell_of(area, size, scene, square), square, scene);
        screen.target(cell_of(area, size, scene, square), Action::Press(square));
    }
    for (file, rank) in File::ALL.into_iter().zip(Rank::ALL) {
        let centre = centre(cell_of(area, size, scene, Square::from_coords(file, rank)));
        screen.text(Rect { x: area.x + 1, ..centre }, &rank.to_string(), PLAIN);
        screen.text(Rect { y: area.y + 8 * size.height, ..centre }, &file.to_string(), PLAIN);
    }
}

fn cell_of(area: Rect, size: Size, scene: &Scene, square: Square) -> Rect {
    let seen = scene.hand.viewer().fold_wb(square, square.rotate_180());
    let column = seen.file().to_u32() as u16;
    let row = 7 - seen.rank().to_u32() as u16;
    Rect::new(area.x + MARGIN + column * size.width, area.y + row * size.height, size.width, size.height)
}

fn centre(cell: Rect) -> Rect {
    Rect::new(cell.x + cell.width / 2, cell.y + (cell.height - 1) / 2, 1, 1)
}

fn draw_square(screen: &mut Screen, cell: Rect, square: Square, scene: &Scene) {
    let position = scene.line.position();
    let piece = position.board().piece_at(square);
    let is_target = scene.hand.held().is_some() && !scene.hand.moves_to(position, square).is_empty();
    let (shades, brackets) = match piece {
        _ if scene.hand.held() == Some(square) || (is_target && piece.is_some()) => (IN_HAND, "<>"),
        _ if scene.hints.iter().any(|&mv| touches(mv, square)) => (HINT, "()"),
        Some(piece) if piece == position.turn().king() && position.is_check() => (CHECK, "!!"),
        _ if scene.line.moves().last().is_some_and(|&mv| touches(mv, square)) => (LAST_MOVE, "[]"),
        _ => (WOOD, "  "),
    };
    let mark = if is_target { '•' } else { ' ' };
    let shade = shades[usize::from(square.is_light())];
    let ground = match screen.colors {
        Colors::True => Ink::from_u32(shade.rgb),
        Colors::Palette => Ink::Indexed(shade.index),
        Colors::None => {
            let text = format!("{}{}{}", &brackets[..1], piece.map_or(mark, Piece::char), &brackets[1..]);
            return draw_without_color(screen, cell, square, &text);
        }
    };
    let style = Style::new().bg(ground).fg(BLACK);
    screen.buffer.set_style(cell, style);
    let symbol = match piece {
        None => mark,
        Some(piece) if scene.hand.shows_letters() => piece.char(),
        Some(piece) if cell.height == SQUARES[0].height => return draw_piece(screen, cell, piece, ground),
        Some(piece) => figurine(piece),
    };
    screen.text(centre(cell), &symbol.to_string(), if scene.hand.shows_letters() { style.bold() } else { style });
}

fn draw_without_color(screen: &mut Screen, cell: Rect, square: Square, text: &str) {
    for row in cell.rows() {
        screen.text(row, &if square.is_dark() { "░" } else { " " }.repeat(cell.width.into()), PLAIN);
    }
    if !text.trim().is_empty() {
        screen.text(Rect { x: centre(cell).x - 1, width: 3, ..centre(cell) }, text, PLAIN.bold());
    }
}

/// A cell is two dots, one above the other. White's pieces get an outline.
fn draw_piece(screen: &mut Screen, cell: Rect, piece: Piece, ground: Ink) {
    for (row, line) in (0..).step_by(2).zip(cell.rows()) {
        for (column, place) in (0..).zip(line.columns()) {
            let upper = ink(piece, ground, row, column);
            let lower = ink(piece, ground, row + 1, column);
            screen.text(place, if upper == lower { " " } else { "▀" }, Style::new().fg(upper).bg(lower));
        }
    }
}

fn ink(piece: Piece, ground: Ink, row: i32, column: i32) -> Ink {
    let is_beside =
        [(-1, 0), (1, 0), (0, -1), (0, 1)].iter().any(|(down, right)| has_dot(piece, row + down, column + right));
    match piece.color {
        color if has_dot(piece, row, column) => color.fold_wb(WHITE, BLACK),
        Color::White if is_beside => OUTLINE,
        _ => ground,
    }
}

fn has_dot(piece: Piece, row: i32, column: i32) -> bool {
    let bits = usize::try_from(row).ok().and_then(|row| drawing(piece.role).get(row).copied());
    (1..=7).contains(&column) && bits.is_some_and(|bits| bits >> (7 - column) & 1 == 1)
}
