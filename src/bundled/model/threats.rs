//! What a club player sees at a glance: which men are attacked, and what it would win to take them.

use shakmaty::{Bitboard, Board, ByRole, Color, Role, Square, attacks};

/// In pawns. No exchange gives up a king.
pub(super) fn worth(role: Role) -> i32 {
    [1, 3, 3, 5, 9, 100][role as usize - 1]
}

/// What one side could do if it were to move. Pins are overlooked.
#[derive(Clone, Copy)]
pub(super) struct Threats {
    pub(super) attacked: Bitboard,
    /// The opponent's men that it can take with a gain.
    pub(super) hanging: Bitboard,
    /// Its queen can come next to the king with support, where only the king guards the square.
    pub(super) has_queen_mate: bool,
}

impl Threats {
    /// Those of `side`, and its opponent's.
    pub(super) fn of(board: &Board, side: Color) -> [Threats; 2] {
        let [ours, theirs] = [side, !side].map(|side| Control::of(board, side));
        [ours.threats(board, &theirs), theirs.threats(board, &ours)]
    }
}

/// The squares that one side attacks.
struct Control {
    side: Color,
    by_role: ByRole<Bitboard>,
    once: Bitboard,
    twice: Bitboard,
}

impl Control {
    fn of(board: &Board, side: Color) -> Control {
        let mut control = Control { side, by_role: ByRole::default(), once: Bitboard::EMPTY, twice: Bitboard::EMPTY };
        for role in Role::ALL {
            for square in board.by_piece(role.of(side)) {
                let reach = attacks::attacks(square, role.of(side), board.occupied());
                control.by_role[role] |= reach;
                control.twice |= control.once & reach;
                control.once |= reach;
            }
        }
        control
    }

    fn threats(&self, board: &Board, defence: &Control) -> Threats {
        let ByRole { pawn, knight, bishop, rook, queen, .. } = self.by_role;
        let by_lesser =
            (pawn & !board.pawns()) | ((knight | bishop) & board.rooks_and_queens()) | (rook & board.queens());
        let targets = self.once & board.by_color(defence.side) & !board.kings();
        let mut hanging = targets & (by_lesser | !defence.once);
        // Only these need an exchange to be played out, which is slow.
        let contested = (targets & self.twice & !hanging).into_iter();
        hanging.extend(contested.filter(|&square| gain(board, square, self.side) > 0));
        let has_queen_mate = (defence.by_role.king & !defence.twice & queen & self.twice).any();
        Threats { attacked: self.once, hanging, has_queen_mate }
    }
}

/// What `side` wins by the captures on a square, each made with the least man, for as long as they pay.
pub(super) fn gain(board: &Board, square: Square, side: Color) -> i32 {
    board.role_at(square).map_or(0, |target| exchange(board, square, target, side, board.occupied()))
}

fn exchange(board: &Board, square: Square, target: Role, side: Color, occupied: Bitboard) -> i32 {
    let attackers = board.attacks_to(square, side, occupied) & occupied;
    for role in Role::ALL {
        if let Some(from) = (attackers & board.by_role(role)).first() {
            return (worth(target) - exchange(board, square, role, !side, occupied.without(from))).max(0);
        }
    }
    0
}

/// The most valuable of some men.
pub(super) fn largest(board: &Board, men: Bitboard) -> Option<Role> {
    Role::ALL.into_iter().rev().find(|&role| board.by_role(role).intersects(men))
}
