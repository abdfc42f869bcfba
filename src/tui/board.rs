//! The board, at the largest size that fits.

use ratatui::layout::{Rect, Size};
use ratatui::style::{Color as Ink, Style};
use shakmaty::{File, Piece, Position, Rank, Role, Square};

use super::action::Action;
use super::browser::Browser;
use super::screen::{PLAIN, Screen};
use crate::chess::uci;

/// Squares in cells, largest first. The first has room for drawn pieces.
const SQUARES: [Size; 4] = [Size::new(9, 4), Size::new(7, 3), Size::new(5, 2), Size::new(3, 1)];
/// The columns of the rank numbers.
const MARGIN: u16 = 3;

/// Dark and light squares, from the 256-colour palette. They are mid-tones, on which both sides' pieces stand out.
const WOOD: [u8; 2] = [95, 137];
const LAST_MOVE: [u8; 2] = [100, 142];
const IN_HAND: [u8; 2] = [31, 31];
const CHECK: [u8; 2] = [160, 160];
const WHITE: Ink = Ink::Indexed(231);
const BLACK: Ink = Ink::Indexed(16);

/// Seven rows of seven dots, two rows to a line of text.
fn drawing(role: Role) -> [u8; 7] {
    match role {
        Role::Pawn => [0, 0b0001000, 0b0011100, 0b0011100, 0b0001000, 0b0011100, 0b0111110],
        Role::Knight => [0b0001000, 0b0011100, 0b0110110, 0b1111110, 0b0001110, 0b0011110, 0b0111110],
        Role::Bishop => [0b0001000, 0b0011000, 0b0110110, 0b0111110, 0b0011100, 0b0001000, 0b1110111],
        Role::Rook => [0, 0b0101010, 0b0111110, 0b0011100, 0b0011100, 0b0011100, 0b0111110],
        Role::Queen => [0b0010100, 0b1010101, 0b1010101, 0b0111110, 0b0111110, 0b0011100, 0b0111110],
        Role::King => [0b0001000, 0b0011100, 0b0001000, 0b1111111, 0b1101011, 0b0111110, 0b0111110],
    }
}

/// The size of a square, and of the whole board with its coordinates.
pub(super) fn fit(room: Size) -> (Size, Size) {
    let whole = |square: Size| Size::new(MARGIN + 8 * square.width, 8 * square.height + 1);
    let fits = |square: &Size| whole(*square).width <= room.width && whole(*square).height <= room.height;
    let square = SQUARES.into_iter().find(fits).unwrap_or(SQUARES[3]);
    (square, whole(square))
}

pub(super) fn draw(screen: &mut Screen, area: Rect, size: Size, browser: &Browser) {
    let place = |square: Square| {
        let seen = browser.viewer.fold_wb(square, square.rotate_180());
        let (column, row) = (seen.file().to_u32() as u16, 7 - seen.rank().to_u32() as u16);
        Rect::new(area.x + MARGIN + column * size.width, area.y + row * size.height, size.width, size.height)
    };
    for square in Square::ALL {
        draw_square(screen, place(square), square, browser);
        screen.target(place(square), Action::Press(square));
    }
    for (file, rank) in File::ALL.into_iter().zip(Rank::ALL) {
        let centre = centre(place(Square::from_coords(file, rank)));
        screen.text(Rect { x: area.x + 1, ..centre }, &rank.to_string(), PLAIN);
        screen.text(Rect { y: area.y + 8 * size.height, ..centre }, &file.to_string(), PLAIN);
    }
}

fn centre(cell: Rect) -> Rect {
    Rect::new(cell.x + cell.width / 2, cell.y + (cell.height - 1) / 2, 1, 1)
}

fn draw_square(screen: &mut Screen, cell: Rect, square: Square, browser: &Browser) {
    let line = browser.cursor.shown();
    let piece = line.position().board().piece_at(square);
    let was_moved = line.moves().last().is_some_and(|&mv| [uci(mv).from(), uci(mv).to()].contains(&Some(square)));
    let is_target = browser.held.is_some() && !browser.moves_to(square).is_empty();
    let (shades, brackets) = match piece {
        _ if browser.held == Some(square) || (is_target && piece.is_some()) => (IN_HAND, "<>"),
        Some(piece) if piece == line.position().turn().king() && line.position().is_check() => (CHECK, "!!"),
        _ if was_moved => (LAST_MOVE, "[]"),
        _ => (WOOD, "  "),
    };
    let mark = if is_target { '•' } else { ' ' };
    if !screen.has_color {
        for row in cell.rows() {
            screen.text(row, &if square.is_dark() { "░" } else { " " }.repeat(cell.width.into()), PLAIN);
        }
        if piece.is_some() || is_target || was_moved {
            let text = format!("{}{}{}", &brackets[..1], piece.map_or(mark, Piece::char), &brackets[1..]);
            screen.text(Rect { x: centre(cell).x - 1, width: 3, ..centre(cell) }, &text, PLAIN.bold());
        }
        return;
    }
    let ink = piece.map_or(BLACK, |piece| piece.color.fold_wb(WHITE, BLACK));
    let style = Style::new().bg(Ink::Indexed(shades[usize::from(square.is_light())])).fg(ink);
    screen.buffer.set_style(cell, style);
    let symbol = match piece {
        None => mark,
        Some(piece) if browser.letters => piece.char(),
        Some(piece) if cell.height == SQUARES[0].height => return draw_piece(screen, cell, piece.role, style),
        // The solid figures for both sides, since outlines are too thin to read.
        Some(piece) => ['♟', '♞', '♝', '♜', '♛', '♚'][piece.role as usize - 1],
    };
    screen.text(centre(cell), &symbol.to_string(), if browser.letters { style.bold() } else { style });
}

fn draw_piece(screen: &mut Screen, cell: Rect, role: Role, style: Style) {
    let dots = drawing(role);
    let is_set = |row: usize, column: u8| dots.get(row).is_some_and(|bits| bits >> (6 - column) & 1 == 1);
    for (index, row) in cell.rows().enumerate() {
        let half_blocks = (0..7).map(|column| {
            [' ', '▀', '▄', '█']
                [usize::from(is_set(2 * index, column)) + 2 * usize::from(is_set(2 * index + 1, column))]
        });
        screen.text(Rect { x: row.x + 1, width: 7, ..row }, &half_blocks.collect::<String>(), style);
    }
}
