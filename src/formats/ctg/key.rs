//! The key of a position, which is first turned so that White is to move.

use shakmaty::{Board, CastlingSide, Chess, Color, File, Piece, Position, Rank, Role, Square};

const HAS_EN_PASSANT: u8 = 0x20;
const HAS_CASTLING: u8 = 0x40;

/// The table of the Unix dbm library's hash.
const HASH_TABLE: [u32; 64] = [
    0x3100d2bf, 0x3118e3de, 0x34ab1372, 0x2807a847, 0x1633f566, 0x2143b359, 0x26d56488, 0x3b9e6f59, 0x37755656,
    0x3089ca7b, 0x18e92d85, 0x0cd0e9d8, 0x1a9e3b54, 0x3eaa902f, 0x0d9bfaae, 0x2f32b45b, 0x31ed6102, 0x3d3c8398,
    0x146660e3, 0x0f8d4b76, 0x02c77a5f, 0x146c8799, 0x1c47f51f, 0x249f8f36, 0x24772043, 0x1fbc1e4d, 0x1e86b3fa,
    0x37df36a6, 0x16ed30e4, 0x02c3148e, 0x216e5929, 0x0636b34e, 0x317f9f56, 0x15f09d70, 0x131026fb, 0x38c784b1,
    0x29ac3305, 0x2b485dc5, 0x3c049ddc, 0x35a9fbcd, 0x31d5373b, 0x2b246799, 0x0a2923d3, 0x08a96e9d, 0x30031a9f,
    0x08f525b5, 0x33611c06, 0x2409db98, 0x0ca4feb2, 0x1000b71e, 0x30566e32, 0x39447d31, 0x194e3752, 0x08233a95,
    0x0f38fe36, 0x29c7cd57, 0x0f7b3a39, 0x328e8a16, 0x1e7d1388, 0x0fba78f5, 0x274c7e7c, 0x1e8be65c, 0x2fa0b0bb,
    0x1eb6c371,
];

/// A position with White to move and, once nobody can castle, White's king on the right.
pub(super) struct Normalised {
    pub(super) board: Board,
    /// XOR with this takes a square from the real board to this one, and back.
    turning: u8,
    en_passant: Option<File>,
    /// The opponent's short and long castling, then the mover's.
    castling: [bool; 4],
}

impl Normalised {
    pub(super) fn of(position: &Chess) -> Normalised {
        let mover = position.turn();
        let mut board = position.board().clone();
        let mut turning = 0;
        if mover.is_black() {
            board.mirror();
            turning ^= 56;
        }
        if position.castles().is_empty() && board.king_of(Color::White).is_some_and(|king| king.file() < File::E) {
            board.flip_horizontal();
            turning ^= 7;
        }
        let may_castle = |side: Color| CastlingSide::ALL.map(|wing| position.castles().has(side, wing));
        let [their_short, their_long] = may_castle(!mover);
        let [our_short, our_long] = may_castle(mover);
        let castling = [their_short, their_long, our_short, our_long];
        let unturned = Normalised { board, turning, en_passant: None, castling };
        Normalised {
            en_passant: position.pseudo_legal_ep_square().map(|square| unturned.turn(square).file()),
            ..unturned
        }
    }

    pub(super) fn turn(&self, square: Square) -> Square {
        Square::new(u32::from(u8::from(square) ^ self.turning))
    }

    pub(super) fn key(&self, with_en_passant: bool) -> Vec<u8> {
        let mut head = 0;
        let mut tail = Vec::new();
        if let Some(file) = self.en_passant.filter(|_| with_en_passant) {
            head |= HAS_EN_PASSANT;
            tail.extend([4, 2, 1].map(|bit| file.to_u32() & bit != 0));
        }
        if self.castling.contains(&true) {
            head |= HAS_CASTLING;
            tail.extend(self.castling);
        }
        if tail.is_empty() {
            tail.push(false);
        }
        let mut bits = Vec::with_capacity(256);
        for square in squares() {
            match self.board.piece_at(square) {
                None => bits.push(false),
                Some(Piece { role, color }) => {
                    bits.extend(role_bits(role).bytes().map(|digit| digit == b'1'));
                    bits.push(color.is_black());
                }
            }
        }
        bits.resize((bits.len() + tail.len()).next_multiple_of(8) - tail.len(), false);
        bits.extend(tail);
        let bytes = bits.chunks(8).map(|bits| bits.iter().fold(0, |byte, &bit| byte << 1 | u8::from(bit)));
        std::iter::once(head | (bits.len() / 8 + 1) as u8).chain(bytes).collect()
    }
}

/// File by file, which is also the order in which like pieces are numbered.
pub(super) fn squares() -> impl Iterator<Item = Square> {
    File::ALL.into_iter().flat_map(|file| Rank::ALL.map(|rank| Square::from_coords(file, rank)))
}

/// One more bit follows, which is set for Black.
fn role_bits(role: Role) -> &'static str {
    match role {
        Role::Pawn => "11",
        Role::Knight => "1001",
        Role::Bishop => "1010",
        Role::Rook => "1011",
        Role::Queen => "10001",
        Role::King => "10000",
    }
}

pub(super) fn hash(key: &[u8]) -> u32 {
    let mut index = 0usize;
    let mut hash = 0u32;
    for nibble in key.iter().flat_map(|byte| [byte & 15, byte >> 4]) {
        index = (index + 61 - 4 * usize::from(nibble)) % HASH_TABLE.len();
        hash = hash.wrapping_add(HASH_TABLE[index]);
    }
    hash
}
