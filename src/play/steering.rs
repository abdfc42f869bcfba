//! Steering a game towards the openings that a query selects.

use shakmaty::Move;

use crate::chess::{Key, KeyMap, KeySet};
use crate::library::{Library, Selection};

type Routes = KeyMap<Vec<(Move, u64)>>;

/// Where a game stands with the selected openings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Nothing is selected.
    Free,
    Approaching,
    Inside,
    Lost,
}

#[derive(Debug, Default)]
pub(crate) struct Steering {
    /// The selected rows' moves up to an entrance, by how many rows play them.
    approach: Routes,
    /// The moves of the user's selected rows past an entrance, which the whole book would ignore.
    own: Routes,
    /// Nothing but the user's rows is selected, so their moves take the book's place.
    is_own: bool,
    /// Positions from which the whole book is open.
    entrances: KeySet,
    /// Positions of selected rows at or past the opening.
    reached: KeySet,
}

impl Steering {
    pub(crate) fn new(library: &Library, selection: &Selection) -> Steering {
        let mut steering = Steering::default();
        let rows = || selection.hits.iter().zip(selection.variations(library));
        steering.is_own = rows().all(|(_, variation)| variation.own);
        // 1.e4 is a half-open row, but opening the whole book there would allow 1...e5.
        let mut shared = KeySet::default();
        if selection.hits.iter().any(|hit| hit.by_shelf) {
            let others = library
                .variations()
                .iter()
                .enumerate()
                .filter(|(row, _)| selection.hits.binary_search_by_key(row, |hit| hit.row).is_err());
            shared.extend(others.flat_map(|(_, variation)| variation.line.keys()));
        }
        for (hit, variation) in rows() {
            let keys = &variation.line.keys()[hit.ply..];
            steering.entrances.extend(keys.first().filter(|key| !hit.by_shelf || !shared.contains(key)));
            steering.reached.extend(keys);
        }
        for (_, variation) in rows() {
            let mut inside = false;
            for (key, &mv) in variation.line.keys().iter().zip(variation.line.moves()) {
                inside |= steering.entrances.contains(key);
                if !inside {
                    count(&mut steering.approach, *key, mv);
                    continue;
                }
                steering.reached.insert(*key);
                if variation.own {
                    count(&mut steering.own, *key, mv);
                }
            }
        }
        steering
    }

    /// `keys` are the game's positions, with the present one last.
    pub(crate) fn stage(&self, keys: &[Key]) -> Stage {
        self.route(keys).0
    }

    /// The game's stage, and the moves that keep to the openings. No moves leaves the choice to the book.
    pub(crate) fn route(&self, keys: &[Key]) -> (Stage, &[(Move, u64)]) {
        let Some(&key) = keys.last() else { return (Stage::Lost, &[]) };
        let passed = |positions: &KeySet| keys.iter().any(|key| positions.contains(key));
        let is_inside = passed(&self.reached);
        match self.approach.get(&key) {
            Some(moves) if !passed(&self.entrances) => {
                (if is_inside { Stage::Inside } else { Stage::Approaching }, moves)
            }
            _ => {
                let moves = if self.is_own { self.own_moves(key) } else { &[] };
                (if is_inside { Stage::Inside } else { Stage::Lost }, moves)
            }
        }
    }

    pub(super) fn own_moves(&self, key: Key) -> &[(Move, u64)] {
        self.own.get(&key).map_or(&[], Vec::as_slice)
    }

    /// Whether a position off the selected move orders leads back onto one.
    pub(super) fn is_on_the_way(&self, key: Key) -> bool {
        self.approach.contains_key(&key) || self.reached.contains(&key)
    }
}

fn count(routes: &mut Routes, key: Key, mv: Move) {
    let moves = routes.entry(key).or_default();
    match moves.iter_mut().find(|(known, _)| *known == mv) {
        Some((_, rows)) => *rows += 1,
        None => moves.push((mv, 1)),
    }
}
