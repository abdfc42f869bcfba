//! A position as tables. A plain move is found and played without a branch on its piece or its
//! capture, since the processor cannot guess those.

use std::hint::select_unpredictable;
use std::num::NonZeroU32;
use std::sync::LazyLock;

use shakmaty::zobrist::{Zobrist64, ZobristValue};
use shakmaty::{Bitboard, CastlingSide, Chess, Color, File, Move, Piece, Position, Role, Square, attacks};

use crate::chess::Key;
use crate::chess::key::{castling_right_key, en_passant_key};

/// The six roles, and place 0 for "none", which takes the changes of a move that captures nothing.
const ROLES: usize = 7;

/// By colour, role and square.
type PieceKeys = [[[u64; 64]; ROLES]; 2];

static PIECE_KEYS: LazyLock<PieceKeys> = LazyLock::new(|| {
    let mut keys = [[[0; 64]; ROLES]; 2];
    for color in Color::ALL {
        for role in Role::ALL {
            keys[color as usize][role as usize] =
                Square::ALL.map(|square| Zobrist64::zobrist_for_piece(square, role.of(color)).0);
        }
    }
    keys
});

/// What a rook and a bishop attack on an empty board. Unlike shakmaty's tables, these stay in the cache.
static STRAIGHTS: [Bitboard; 64] = open_lines(Role::Rook);
static DIAGONALS: [Bitboard; 64] = open_lines(Role::Bishop);

const fn open_lines(role: Role) -> [Bitboard; 64] {
    let mut lines = [Bitboard::EMPTY; 64];
    let mut index = 0;
    while index < lines.len() {
        lines[index] = attacks::attacks(Square::ALL[index], role.of(Color::White), Bitboard::EMPTY);
        index += 1;
    }
    lines
}

#[derive(Clone)]
pub(super) struct LightBoard {
    pub(super) key: Key,
    pub(super) turn: Color,
    pub(super) fullmoves: NonZeroU32,
    roles: [Option<Role>; 64],
    by_role: [Bitboard; ROLES],
    by_color: [Bitboard; 2],
    /// The rooks that may still castle.
    rights: Bitboard,
    /// The part of the key that allows a capture en passant.
    en_passant_key: u64,
    piece_keys: &'static PieceKeys,
}

fn only_if(condition: bool, squares: Bitboard) -> Bitboard {
    select_unpredictable(condition, squares, Bitboard::EMPTY)
}

/// Leaves out the first and the last piece where something stands between it and the target.
/// There are seldom more than two, and the end of a loop over all would be guessed wrong.
#[inline(always)]
fn without_blocked(pieces: Bitboard, target: Square, occupied: Bitboard) -> Bitboard {
    let ends = [pieces.with(Square::H8).first(), pieces.with(Square::A1).last()];
    let mut free = pieces;
    for square in ends.into_iter().flatten() {
        free &= !only_if((attacks::between(square, target) & occupied).any(), square.into());
    }
    free
}

impl LightBoard {
    pub(super) fn of(position: &Chess) -> LightBoard {
        let pieces = position.board();
        let mut by_role = [Bitboard::EMPTY; ROLES];
        for role in Role::ALL {
            by_role[role as usize] = pieces.by_role(role);
        }
        LightBoard {
            key: Key::of(position),
            turn: position.turn(),
            fullmoves: position.fullmoves(),
            roles: Square::ALL.map(|square| pieces.role_at(square)),
            by_role,
            by_color: [pieces.black(), pieces.white()],
            rights: position.castles().castling_rights(),
            en_passant_key: position.pseudo_legal_ep_square().map_or(0, en_passant_key),
            piece_keys: &PIECE_KEYS,
        }
    }

    fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    fn pieces(&self, piece: Piece) -> Bitboard {
        self.by_role[piece.role as usize] & self.by_color[piece.color as usize]
    }

    /// The opponent's pieces that attack a square.
    #[inline(always)]
    fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        let all = |role: Role| self.by_role[role as usize];
        let theirs = self.by_color[!self.turn as usize];
        let sliders = (STRAIGHTS[square as usize] & (all(Role::Rook) | all(Role::Queen)))
            | (DIAGONALS[square as usize] & (all(Role::Bishop) | all(Role::Queen)));
        let steppers = (attacks::knight_attacks(square) & all(Role::Knight))
            | (attacks::king_attacks(square) & all(Role::King))
            | (attacks::pawn_attacks(self.turn, square) & all(Role::Pawn));
        let mut attackers = steppers & theirs;
        for slider in sliders & theirs {
            attackers |= only_if((attacks::between(square, slider) & occupied).is_empty(), slider.into());
        }
        attackers
    }

    /// The legal move of the one piece that has a free way from `origins`.
    #[inline(always)]
    pub(super) fn plain_move(&self, role: Role, origins: Bitboard, to: Square, captures: bool) -> Option<Move> {
        let occupied = self.occupied();
        let able = origins & self.pieces(role.of(self.turn));
        let from = without_blocked(able, to, occupied).single_square()?;
        let king = (self.pieces(self.turn.king()) ^ only_if(role == Role::King, Bitboard::from(from) | to)).first()?;
        let targets = select_unpredictable(captures, self.by_color[!self.turn as usize], !occupied);
        let objections = (attacks::between(from, to) & occupied)
            | (!targets & to)
            | self.attackers(king, (occupied ^ from) | to).without(to);
        objections.is_empty().then(|| Move::Normal {
            role,
            from,
            capture: self.roles[to as usize],
            to,
            promotion: None,
        })
    }

    /// Castling with the king and rook on their standard squares, if it is legal.
    pub(super) fn castling_move(&self, side: CastlingSide) -> Option<Move> {
        let king = Square::from_coords(File::E, self.turn.backrank());
        let rook = Square::from_coords(if side.is_king_side() { File::H } else { File::A }, self.turn.backrank());
        let occupied = self.occupied();
        let is_ready = self.rights.contains(rook)
            && self.pieces(self.turn.king()).contains(king)
            && (attacks::between(king, rook) & occupied).is_empty();
        let path = [king, side.rook_to(self.turn), side.king_to(self.turn)];
        (is_ready && path.into_iter().all(|square| self.attackers(square, occupied).is_empty()))
            .then_some(Move::Castle { king, rook })
    }

    /// The move must be legal.
    #[inline(always)]
    pub(super) fn play(&mut self, mv: Move) {
        let mover = self.turn;
        self.key.0 ^= std::mem::take(&mut self.en_passant_key) ^ Zobrist64::zobrist_for_white_turn().0;
        match mv {
            Move::Normal { role, from, capture, to, promotion } => {
                let touched = Bitboard::from(from) | to | only_if(role == Role::King, mover.backrank().into());
                if (self.rights & touched).any() {
                    self.lose_rights(self.rights & touched);
                }
                self.lift(from, Some(role), mover);
                self.lift(to, capture, !mover);
                self.put(to, promotion.unwrap_or(role), mover);
                let is_double_step = (role == Role::Pawn) & (u32::from(from).abs_diff(u32::from(to)) == 16);
                let passed = Square::new((u32::from(from) + u32::from(to)) / 2);
                let takers = attacks::pawn_attacks(mover, passed) & self.pieces((!mover).pawn());
                if only_if(is_double_step, takers).any() {
                    self.en_passant_key = en_passant_key(passed);
                    self.key.0 ^= self.en_passant_key;
                }
            }
            Move::EnPassant { from, to } => {
                self.lift(from, Some(Role::Pawn), mover);
                self.lift(Square::from_coords(to.file(), from.rank()), Some(Role::Pawn), !mover);
                self.put(to, Role::Pawn, mover);
            }
            Move::Castle { king, rook } => {
                let side = CastlingSide::from_king_side(king < rook);
                self.lose_rights(self.rights & mover.backrank());
                self.lift(king, Some(Role::King), mover);
                self.lift(rook, Some(Role::Rook), mover);
                self.put(side.king_to(mover), Role::King, mover);
                self.put(side.rook_to(mover), Role::Rook, mover);
            }
            Move::Put { role, to } => self.put(to, role, mover),
        }
        self.fullmoves = self.fullmoves.saturating_add(mover.is_black().into());
        self.turn = !mover;
    }

    /// Before the king moves, since its square tells a rook's side.
    fn lose_rights(&mut self, rooks: Bitboard) {
        for rook in rooks {
            self.key.0 ^= castling_right_key(rook, |owner| self.pieces(owner.king()).first());
        }
        self.rights ^= rooks;
    }

    #[inline(always)]
    fn lift(&mut self, square: Square, role: Option<Role>, color: Color) {
        let role = role.map_or(0, |role| role as usize);
        self.roles[square as usize] = None;
        self.by_role[role].discard(square);
        self.by_color[color as usize].discard(square);
        self.key.0 ^= self.piece_keys[color as usize][role][square as usize];
    }

    #[inline(always)]
    fn put(&mut self, square: Square, role: Role, color: Color) {
        self.roles[square as usize] = Some(role);
        self.by_role[role as usize].add(square);
        self.by_color[color as usize].add(square);
        self.key.0 ^= self.piece_keys[color as usize][role as usize][square as usize];
    }
}
