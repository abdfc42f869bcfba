//! Moves as every kind of book stores them: in 16 bits, without their positions.

use std::fmt;

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Role, Square};

use super::Node;
use crate::chess::legal_move;

/// A position's facts as files hold them, with moves that are not yet known to be legal.
pub(crate) type Record = Node<PackedMove>;

const PROMOTIONS: [Option<Role>; 5] =
    [None, Some(Role::Knight), Some(Role::Bishop), Some(Role::Rook), Some(Role::Queen)];

/// A move as Polyglot packs it. Castling is the king taking its own rook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PackedMove(pub(crate) u16);

/// As coordinates, where the bits are some.
impl fmt::Display for PackedMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.coordinates() {
            Some(mv) => mv.fmt(f),
            None => write!(f, "{:#06x}", self.0),
        }
    }
}

impl PackedMove {
    /// Reads what [`PackedMove`] prints, legal or not.
    pub(crate) fn read(text: &str) -> Option<PackedMove> {
        if let Some(bits) = text.strip_prefix("0x") {
            return u16::from_str_radix(bits, 16).ok().map(PackedMove);
        }
        let UciMove::Normal { from, to, promotion } = text.parse().ok()? else { return None };
        let promotion = PROMOTIONS.iter().position(|&known| known == promotion)? as u16;
        Some(PackedMove(promotion << 12 | u16::from(from) << 6 | u16::from(to)))
    }
    #[inline(always)]
    pub(crate) fn of(mv: Move) -> PackedMove {
        let promotion = mv.promotion().map_or(0, |role| role as u16 - 1);
        PackedMove(promotion << 12 | mv.from().map_or(0, u16::from) << 6 | u16::from(mv.to()))
    }

    pub(crate) fn coordinates(self) -> Option<UciMove> {
        let square = |bits: u16| Square::new(u32::from(bits & 63));
        let promotion = *PROMOTIONS.get(usize::from(self.0 >> 12))?;
        Some(UciMove::Normal { from: square(self.0 >> 6), to: square(self.0), promotion })
    }

    /// The move, if it is legal. Only the position tells castling from a rook's move e1-h1.
    pub(crate) fn legal_in(self, position: &Chess) -> Option<Move> {
        legal_move(position, self.coordinates()?)
    }
}
