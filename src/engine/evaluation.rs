//! A plain evaluation: material, mobility, pawn structure and the king, blended by game phase.

use shakmaty::{Bitboard, Board, Chess, Color, Position, Role, Square, attacks};

/// The phase with all pieces on the board.
const OPENING: i32 = 24;

pub(super) fn worth(role: Role) -> i32 {
    [100, 320, 335, 510, 960, 0][role as usize - 1]
}

/// Centipawns for the side to move.
pub(super) fn evaluate(position: &Chess) -> i32 {
    let board = position.board();
    let count = |pieces: Bitboard| pieces.count() as i32;
    let phase =
        (count(board.knights() | board.bishops()) + 2 * count(board.rooks()) + 4 * count(board.queens())).min(OPENING);
    let (ours, theirs) = (side(board, position.turn()), side(board, !position.turn()));
    let score = ((ours.0 - theirs.0) * phase + (ours.1 - theirs.1) * (OPENING - phase)) / OPENING;
    let leader = if score > 0 { position.turn() } else { !position.turn() };
    let lone_minor = (board.by_color(leader) & (board.pawns() | board.rooks_and_queens())).is_empty()
        && count(board.by_color(leader)) <= 2;
    if lone_minor { score / 16 } else { score + 10 }
}

/// From 0 in a corner to 6 in the centre.
fn centrality(square: Square) -> i32 {
    let inward = |line: u32| line.min(7 - line) as i32;
    inward(square.file().to_u32()) + inward(square.rank().to_u32())
}

/// One side's middlegame and endgame scores.
fn side(board: &Board, color: Color) -> (i32, i32) {
    let (own, own_pawns, their_pawns) =
        (board.by_color(color), board.by_piece(color.pawn()), board.by_piece((!color).pawn()));
    let their_king = board.king_of(!color).unwrap_or(Square::E8);
    let (mut middle, mut end) = if (board.bishops() & own).more_than_one() { (25, 45) } else { (0, 0) };
    for role in Role::ALL {
        for square in board.by_role(role) & own {
            let rank = color.relative_rank(square.rank()).to_u32() as i32;
            let file = Bitboard::from_file(square.file());
            let reach = attacks::attacks(square, role.of(color), board.occupied()) & !own;
            let (moves, centre) = (reach.count() as i32, centrality(square));
            let threats = (reach & attacks::king_attacks(their_king)).count() as i32;
            let undeveloped = if rank == 0 { 14 } else { 0 };
            let bonus = match role {
                Role::Pawn => pawn(square, color, own_pawns, their_pawns),
                Role::Knight => (7 * centre + 2 * moves + 6 * threats - 35 - undeveloped, 7 * centre - 30),
                Role::Bishop => (2 * centre + 4 * moves + 6 * threats - 25 - undeveloped, 4 * moves - 25),
                Role::Rook => {
                    let open = if (file & own_pawns).is_empty() { 20 } else { 0 };
                    (2 * moves + open + 8 * threats - 25, 3 * moves + if rank == 6 { 15 } else { 0 })
                }
                Role::Queen => (moves + 8 * threats - 10, 2 * moves + 3 * centre),
                Role::King => {
                    let shelter = (attacks::king_attacks(square) & own_pawns).count() as i32;
                    let corner = [15, 30, 15, -10, -5, 0, 35, 20][square.file().to_usize()];
                    // Against a bare king, ours has to come close.
                    let hunt = if board.by_color(!color).more_than_one() {
                        0
                    } else {
                        -12 * square.distance(their_king) as i32
                    };
                    (corner + 12 * shelter - 25 * rank, 12 * centre + hunt)
                }
            };
            middle += worth(role) + bonus.0;
            end += worth(role) + bonus.1;
        }
    }
    (middle, end)
}

fn pawn(square: Square, color: Color, own: Bitboard, theirs: Bitboard) -> (i32, i32) {
    let rank = color.relative_rank(square.rank()).to_u32() as i32;
    let file = Bitboard::from_file(square.file());
    let beside = [-1, 1]
        .into_iter()
        .filter_map(|step| square.file().offset(step))
        .fold(Bitboard::EMPTY, |files, file| files | file);
    let below = 8 * square.rank().to_u32();
    let ahead = Bitboard(color.fold_wb(!0xff << below, (1 << below) - 1));
    let passed = if (theirs & (file | beside) & ahead).is_empty() { 3 * rank * rank } else { 0 };
    let weak = 12 * i32::from((own & beside).is_empty()) + 12 * i32::from((own & file & ahead).any());
    let central = [0, 0, 3, 10, 10, 1, 0, 0][square.file().to_usize()] * (rank - 1).min(2);
    (central + passed / 2 - weak - 10, 10 + 3 * rank + passed - weak)
}
