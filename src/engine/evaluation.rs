//! A plain evaluation: material, mobility, pawn structure and the king, blended by game phase.

use shakmaty::{Bitboard, Board, Chess, Color, File, Position, Role, Square, attacks};

/// The phase with all pieces on the board.
const OPENING: i32 = 24;
const TEMPO: i32 = 10;
/// A lone knight or bishop cannot mate, so its lead shrinks by this factor.
const DRAWISH: i32 = 16;

/// A score in the middlegame and in the endgame.
struct Phased {
    middle: i32,
    end: i32,
}

pub(super) fn worth(role: Role) -> i32 {
    [100, 320, 335, 510, 960, 0][role as usize - 1]
}

/// Centipawns for the side to move.
pub(super) fn evaluate(position: &Chess) -> i32 {
    let board = position.board();
    let phase =
        (count(board.knights() | board.bishops()) + 2 * count(board.rooks()) + 4 * count(board.queens())).min(OPENING);
    let ours = side(board, position.turn());
    let theirs = side(board, !position.turn());
    let score = ((ours.middle - theirs.middle) * phase + (ours.end - theirs.end) * (OPENING - phase)) / OPENING;
    let leader = if score > 0 { position.turn() } else { !position.turn() };
    let lone_minor = (board.by_color(leader) & (board.pawns() | board.rooks_and_queens())).is_empty()
        && count(board.by_color(leader)) <= 2;
    if lone_minor { score / DRAWISH } else { score + TEMPO }
}

fn count(pieces: Bitboard) -> i32 {
    pieces.count() as i32
}

/// From 0 in a corner to 6 in the centre.
fn centrality(square: Square) -> i32 {
    let inward = |line: u32| line.min(7 - line) as i32;
    inward(square.file().to_u32()) + inward(square.rank().to_u32())
}

fn side(board: &Board, color: Color) -> Phased {
    let own = board.by_color(color);
    let own_pawns = board.by_piece(color.pawn());
    let their_pawns = board.by_piece((!color).pawn());
    let their_king = board.king_of(!color).unwrap_or(Square::E8);
    let has_bishop_pair = (board.bishops() & own).more_than_one();
    let mut total = if has_bishop_pair { Phased { middle: 25, end: 45 } } else { Phased { middle: 0, end: 0 } };
    for square in own_pawns {
        let bonus = pawn(square, color, own_pawns, their_pawns);
        total.middle += worth(Role::Pawn) + bonus.middle;
        total.end += worth(Role::Pawn) + bonus.end;
    }
    for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King] {
        for square in board.by_role(role) & own {
            let rank = color.relative_rank(square.rank()).to_u32() as i32;
            let file = Bitboard::from_file(square.file());
            let reach = attacks::attacks(square, role.of(color), board.occupied()) & !own;
            let moves = reach.count() as i32;
            let centre = centrality(square);
            let threats = (reach & attacks::king_attacks(their_king)).count() as i32;
            let undeveloped = if rank == 0 { 14 } else { 0 };
            let bonus = match role {
                Role::Pawn => continue,
                Role::Knight => {
                    Phased { middle: 7 * centre + 2 * moves + 6 * threats - 35 - undeveloped, end: 7 * centre - 30 }
                }
                Role::Bishop => {
                    Phased { middle: 2 * centre + 4 * moves + 6 * threats - 25 - undeveloped, end: 4 * moves - 25 }
                }
                Role::Rook => {
                    let open = if (file & own_pawns).is_empty() { 20 } else { 0 };
                    Phased {
                        middle: 2 * moves + open + 8 * threats - 25,
                        end: 3 * moves + if rank == 6 { 15 } else { 0 },
                    }
                }
                Role::Queen => Phased { middle: moves + 8 * threats - 10, end: 2 * moves + 3 * centre },
                Role::King => {
                    let shelter = (attacks::king_attacks(square) & own_pawns).count() as i32;
                    let corner = [15, 30, 15, -10, -5, 0, 35, 20][square.file().to_usize()];
                    // Against a bare king, ours has to come close.
                    let hunt = if board.by_color(!color).more_than_one() {
                        0
                    } else {
                        -12 * square.distance(their_king) as i32
                    };
                    Phased { middle: corner + 12 * shelter - 25 * rank, end: 12 * centre + hunt }
                }
            };
            total.middle += worth(role) + bonus.middle;
            total.end += worth(role) + bonus.end;
        }
    }
    total
}

fn pawn(square: Square, color: Color, own: Bitboard, theirs: Bitboard) -> Phased {
    let rank = color.relative_rank(square.rank()).to_u32() as i32;
    let file = Bitboard::from_file(square.file());
    let beside = (file & !Bitboard::from(File::A)).shift(-1) | (file & !Bitboard::from(File::H)).shift(1);
    let below = 8 * square.rank().to_u32();
    let ahead = Bitboard(color.fold_wb(!0xff << below, (1 << below) - 1));
    let passed = if (theirs & (file | beside) & ahead).is_empty() { 3 * rank * rank } else { 0 };
    let weak = 12 * i32::from((own & beside).is_empty()) + 12 * i32::from((own & file & ahead).any());
    let central = [0, 0, 3, 10, 10, 1, 0, 0][square.file().to_usize()] * (rank - 1).min(2);
    Phased { middle: central + passed / 2 - weak - 10, end: 10 + 3 * rank + passed - weak }
}
