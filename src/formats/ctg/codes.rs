//! A move's code names a piece of the normalised board and its step.

use shakmaty::uci::UciMove;
use shakmaty::{Chess, File, Move, Rank, Role, Square};

use super::key::{Normalised, squares};

/// Files to the right and ranks up. Both wrap around the board, so seven up is also one down.
type PieceStep = (i8, i8);

const PAWN_STEPS: &[PieceStep] = &[(0, 1), (0, 2), (-1, 1), (1, 1)];
const KING_STEPS: &[PieceStep] =
    &[(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (2, 0), (-2, 0)];
const KNIGHT_STEPS: &[PieceStep] = &[(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
const STRAIGHT_STEPS: &[PieceStep] =
    &[(0, 1), (0, 2), (0, 3), (0, 4), (0, 5), (0, 6), (0, 7), (1, 0), (2, 0), (3, 0), (4, 0), (5, 0), (6, 0), (7, 0)];
const DIAGONAL_STEPS: &[PieceStep] =
    &[(1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (6, 6), (7, 7), (-1, 1), (-2, 2), (-3, 3), (-5, 5), (-6, 6), (-7, 7)];

/// The codes of one piece, in the order of its steps.
struct Codes {
    role: Role,
    /// Which of White's pieces of that role, from 0.
    number: usize,
    steps: &'static [PieceStep],
    codes: &'static [u8],
}

const fn codes(role: Role, number: usize, steps: &'static [PieceStep], codes: &'static [u8]) -> Codes {
    Codes { role, number, steps, codes }
}

const TABLE: &[Codes] = &[
    codes(Role::Pawn, 0, PAWN_STEPS, &[0xec, 0xdb, 0x0c, 0x8b]),
    codes(Role::Pawn, 1, PAWN_STEPS, &[0x04, 0x62, 0xd1, 0x96]),
    codes(Role::Pawn, 2, PAWN_STEPS, &[0x55, 0x9b, 0x27, 0x7c]),
    codes(Role::Pawn, 3, PAWN_STEPS, &[0xcf, 0xe6, 0x06, 0xeb]),
    codes(Role::Pawn, 4, PAWN_STEPS, &[0xbb, 0x5f, 0xde, 0x00]),
    codes(Role::Pawn, 5, PAWN_STEPS, &[0xcb, 0xb1, 0x82, 0x2d]),
    codes(Role::Pawn, 6, PAWN_STEPS, &[0x18, 0xc8, 0xc7, 0x5c]),
    codes(Role::Pawn, 7, PAWN_STEPS, &[0xa3, 0x4a, 0x24, 0x14]),
    codes(Role::King, 0, KING_STEPS, &[0x13, 0x67, 0xbe, 0x44, 0x0a, 0x8c, 0x97, 0xdf, 0x6b, 0xf6]),
    codes(Role::Knight, 0, KNIGHT_STEPS, &[0x34, 0x36, 0xe9, 0x8a, 0xda, 0x0f, 0xf7, 0x85]),
    codes(Role::Knight, 1, KNIGHT_STEPS, &[0x4c, 0xd2, 0xe0, 0x2a, 0x30, 0x01, 0xd3, 0xf3]),
    codes(
        Role::Rook,
        0,
        STRAIGHT_STEPS,
        &[0x81, 0xe8, 0x7a, 0x99, 0x87, 0x50, 0xe1, 0x7f, 0xcd, 0x98, 0xef, 0x6e, 0x52, 0x86],
    ),
    codes(
        Role::Rook,
        1,
        STRAIGHT_STEPS,
        &[0x7d, 0xf4, 0xe3, 0xc5, 0xa5, 0x7b, 0x69, 0xc4, 0xa9, 0x0e, 0xad, 0xb5, 0xd8, 0x21],
    ),
    codes(
        Role::Queen,
        0,
        STRAIGHT_STEPS,
        &[0x05, 0x9d, 0x94, 0x37, 0xb7, 0x9a, 0xfd, 0x2f, 0x74, 0x31, 0xe5, 0x39, 0x29, 0x8f],
    ),
    codes(
        Role::Queen,
        1,
        STRAIGHT_STEPS,
        &[0x4d, 0xbd, 0xa0, 0xb0, 0xc6, 0x1a, 0xc9, 0xf8, 0x03, 0xfa, 0x08, 0xbc, 0xf9, 0xf0],
    ),
    codes(
        Role::Bishop,
        0,
        DIAGONAL_STEPS,
        &[0x2e, 0xc1, 0x0d, 0x6a, 0x15, 0x3a, 0x12, 0x1b, 0xc3, 0x66, 0x3c, 0xb2, 0x26],
    ),
    codes(
        Role::Bishop,
        1,
        DIAGONAL_STEPS,
        &[0xf5, 0xc2, 0xb9, 0x9f, 0x32, 0x09, 0x1d, 0x54, 0x22, 0xca, 0xcc, 0x79, 0x72],
    ),
    codes(
        Role::Queen,
        0,
        DIAGONAL_STEPS,
        &[0xf1, 0xa2, 0x45, 0xe7, 0x28, 0x61, 0xed, 0xd7, 0xd9, 0x7e, 0x4b, 0x80, 0x42],
    ),
    codes(
        Role::Queen,
        1,
        DIAGONAL_STEPS,
        &[0x92, 0xfb, 0xae, 0x38, 0x41, 0x23, 0x6f, 0xee, 0x8e, 0xfe, 0x3b, 0xab, 0x63],
    ),
    // Nobody knows which of these two codes is which, so each has both readings.
    codes(Role::Queen, 1, &[(0, 6), (6, 0)], &[0xf9, 0x1a]),
];

/// The legal moves that a code may mean.
pub(super) fn readings(code: u8, normalised: &Normalised, position: &Chess) -> Vec<Move> {
    TABLE.iter().filter_map(|piece| reading(code, normalised, position, piece)).collect()
}

fn reading(code: u8, normalised: &Normalised, position: &Chess, piece: &Codes) -> Option<Move> {
    let &(right, up) = piece.steps.get(piece.codes.iter().position(|&known| known == code)?)?;
    let from = squares()
        .filter(|square| normalised.board.piece_at(*square) == Some(piece.role.of(shakmaty::Color::White)))
        .nth(piece.number)?;
    let to = Square::from_coords(
        File::new(wrapped(from.file().to_u32(), right)),
        Rank::new(wrapped(from.rank().to_u32(), up)),
    );
    let promotion = (piece.role == Role::Pawn && to.rank() == Rank::Eighth).then_some(Role::Queen);
    UciMove::Normal { from: normalised.turn(from), to: normalised.turn(to), promotion }.to_move(position).ok()
}

fn wrapped(start: u32, step: i8) -> u32 {
    start.wrapping_add_signed(step.into()) % 8
}
