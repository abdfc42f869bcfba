//! Reads `openings/club.dat`. `openings/make_club.py` writes it, and describes its layout.

use std::collections::VecDeque;
use std::sync::LazyLock;

use shakmaty::Chess;

use crate::book::PackedMove;
use crate::book::tbk::read_number;
use crate::chess::{Key, KeyMap, after};

static FILE: &[u8] = include_bytes!("../../openings/club.dat");
const MAGIC: &[u8] = b"tabiya-club 1\n";
/// In a move's code: the position after it is the next one that the file has not yet listed.
const LEADS_ON: u16 = 1 << 15;
/// The rating in the middle of each band.
pub(super) const BANDS: [f64; 5] = [1100.0, 1300.0, 1500.0, 1700.0, 1900.0];

/// Where each position's moves start. The file has no keys, which would be a third of it.
pub(super) static POSITIONS: LazyLock<KeyMap<Place>> = LazyLock::new(|| index().unwrap_or_default());

/// What is left of the file's two parts.
#[derive(Clone, Copy)]
pub(super) struct Place {
    moves: &'static [u8],
    games: &'static [u8],
}

pub(super) struct MoveCounts {
    pub(super) mv: PackedMove,
    pub(super) games: [f64; BANDS.len()],
    leads_on: bool,
}

pub(super) fn moves(key: Key) -> Vec<MoveCounts> {
    POSITIONS.get(&key).and_then(|&(mut place)| read_position(&mut place)).unwrap_or_default()
}

fn index() -> Option<KeyMap<Place>> {
    let mut bytes = FILE.strip_prefix(MAGIC)?;
    let length = read_number(&mut bytes)?;
    let (moves, games) = bytes.split_at_checked(length as usize)?;
    let mut place = Place { moves, games };
    let mut positions = KeyMap::default();
    let mut waiting = VecDeque::from([Chess::default()]);
    while let Some(position) = waiting.pop_front() {
        positions.insert(Key::of(&position), place);
        for counts in read_position(&mut place)?.iter().filter(|counts| counts.leads_on) {
            waiting.push_back(after(&position, counts.mv.legal_in(&position)?));
        }
    }
    Some(positions)
}

fn read_position(place: &mut Place) -> Option<Vec<MoveCounts>> {
    (0..read_number(&mut place.moves)?).map(|_| read_move(place)).collect()
}

fn read_move(place: &mut Place) -> Option<MoveCounts> {
    let code = u16::from_be_bytes(place.moves.split_off(..2)?.try_into().ok()?);
    let mut games = [0.0; BANDS.len()];
    for count in &mut games {
        *count = read_number(&mut place.games)? as f64;
    }
    Some(MoveCounts { mv: PackedMove(code & !LEADS_ON), games, leads_on: code & LEADS_ON != 0 })
}
