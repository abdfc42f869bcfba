//! How often club players made each move and how they scored, by rating, as `openings/pack_club.py` has packed it.

use std::sync::LazyLock;

use super::table::{Fields, Table, sections};
use crate::book::PackedMove;
use crate::chess::{Key, Results};

/// The rating in the middle of each band.
pub(super) const BANDS: [u32; 5] = [1100, 1300, 1500, 1700, 1900];

const SHAPE: usize = 0;
const MOVE: usize = 1;
const RESULT_BANDS: usize = 2;
const GAMES: usize = 3;
const DECIDED: usize = 4;
const DRAWS: usize = 5;

pub(super) static TABLE: LazyLock<Table> =
    LazyLock::new(|| Table::new(sections(include_bytes!("../../openings/club.dat"))));

pub(super) type ByBand<T> = [T; BANDS.len()];

#[derive(Default)]
pub(super) struct PositionCounts {
    pub(super) moves: Vec<MoveCounts>,
    /// The games with a move that is too rare to be listed.
    pub(super) rest: ByBand<u32>,
}

pub(super) struct MoveCounts {
    pub(super) mv: PackedMove,
    pub(super) games: ByBand<u32>,
    /// From another sample, and never of more games.
    pub(super) results: ByBand<Results>,
}

pub(super) fn find(key: Key) -> PositionCounts {
    TABLE.find(key, read).and_then(|mut fields| read(&mut fields)).unwrap_or_default()
}

fn read(fields: &mut Fields) -> Option<PositionCounts> {
    let [moves, counted_bands] = fields.next(SHAPE)?;
    let bands = (0..BANDS.len()).filter(|band| counted_bands >> band & 1 == 1);
    let mut position = PositionCounts::default();
    for band in bands.clone() {
        position.rest[band] = fields.count(GAMES)?;
    }
    for _ in 0..moves {
        let mut counts = MoveCounts { mv: fields.mv(MOVE)?, games: ByBand::default(), results: ByBand::default() };
        let result_bands = fields.count(RESULT_BANDS)?;
        for band in bands.clone() {
            counts.games[band] = fields.count(GAMES)?;
            if result_bands >> band & 1 == 1 {
                let wins = fields.count(DECIDED)?;
                counts.results[band] = Results { wins, draws: fields.count(DRAWS)?, losses: fields.count(DECIDED)? };
            }
        }
        position.moves.push(counts);
    }
    Some(position)
}
