//! Steering a game towards the openings that a query selects.

use shakmaty::{Bitboard, Board, ByColor, ByRole, Chess, Color, Move, Piece, Position, Role};

use crate::book::Library;
use crate::chess::{Key, KeyMap, KeySet};
use crate::names::{Catalog, Hit, Selection};

/// Later moves of a row do not help a game to transpose into it.
const TRANSPOSING_PLIES: usize = 20;

type MoveCounts = KeyMap<Vec<(Move, u64)>>;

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
    approach: MoveCounts,
    /// The moves of the user's selected rows past an entrance, which the whole book would ignore.
    own: MoveCounts,
    /// Nothing but the user's rows is selected, so their moves take the book's place.
    is_own: bool,
    /// Positions from which the whole book is open.
    entrances: KeySet,
    /// Positions of selected rows at or past the opening.
    reached: KeySet,
    /// The squares on which each kind of piece stands early in the selected rows.
    visited_squares: ByColor<ByRole<Bitboard>>,
    /// The query only leaves openings out, so the whole book is open from the start.
    is_open: bool,
    /// The positions of each opening that is left out.
    avoided: Vec<KeySet>,
}

impl Steering {
    pub(crate) fn new(library: &Library, selection: &Selection) -> Steering {
        let avoided = selection.excluded.iter().map(|hits| avoided_positions(library, selection, hits)).collect();
        let mut steering = Steering { avoided, is_open: selection.is_open, ..Steering::default() };
        if selection.is_open {
            return steering;
        }
        let rows = || selection.hits.iter().zip(selection.variations(library));
        steering.is_own = rows().all(|(_, variation)| variation.own);
        // 1.e4 is a half-open row, but opening the whole book there would allow 1...e5.
        let mut shared = KeySet::default();
        if selection.hits.iter().any(|hit| hit.by_category) {
            let others = library
                .variations()
                .iter()
                .enumerate()
                .filter(|(row, _)| selection.hits.binary_search_by_key(row, |hit| hit.row).is_err());
            shared.extend(others.flat_map(|(_, variation)| variation.line.keys()));
        }
        for (hit, variation) in rows() {
            let keys = &variation.line.keys()[hit.ply..];
            steering.entrances.extend(keys.first().filter(|key| !hit.by_category || !shared.contains(key)));
            steering.reached.extend(keys);
            for (position, _) in variation.line.steps().take(TRANSPOSING_PLIES) {
                steering.visit_squares(position.board());
            }
            if variation.line.len() <= TRANSPOSING_PLIES {
                steering.visit_squares(variation.line.position().board());
            }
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

    fn visit_squares(&mut self, board: &Board) {
        for piece in pieces() {
            self.visited_squares[piece.color][piece.role] |= board.by_piece(piece);
        }
    }

    /// Whether every piece stands where some selected row has one, as it must for the game to transpose.
    pub(super) fn is_on_visited_squares(&self, board: &Board) -> bool {
        pieces().all(|piece| board.by_piece(piece).is_subset(self.visited_squares[piece.color][piece.role]))
    }

    /// `keys` are the game's positions, with the present one last.
    pub(crate) fn stage(&self, keys: &[Key]) -> Stage {
        self.route(keys).0
    }

    /// The game's stage, and the moves that keep to the openings. No moves leaves the choice to the book.
    pub(crate) fn route(&self, keys: &[Key]) -> (Stage, &[(Move, u64)]) {
        if self.is_open {
            return (Stage::Inside, &[]);
        }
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

    /// Whether a move enters an opening that is left out. Once the opponent has entered one, the game must go on there.
    pub(crate) fn avoids(&self, keys: &[Key], position: &Chess, mv: Move) -> bool {
        let Some(key) = keys.last().filter(|_| !self.avoided.is_empty()) else { return false };
        let next = key.after(position, mv);
        self.avoided
            .iter()
            .any(|positions| positions.contains(&next) && !keys.iter().any(|key| positions.contains(key)))
    }

    /// Whether a line from the start is in a selected opening. The last position that tells decides.
    pub(crate) fn admits(&self, keys: &[Key]) -> bool {
        keys.iter()
            .rev()
            .find_map(|key| {
                let is_avoided = self.avoided.iter().any(|positions| positions.contains(key));
                (is_avoided || self.reached.contains(key)).then_some(!is_avoided)
            })
            .unwrap_or(self.is_open)
    }

    pub(super) fn own_moves(&self, key: Key) -> &[(Move, u64)] {
        self.own.get(&key).map_or(&[], Vec::as_slice)
    }

    /// Whether a position off the selected move orders leads back onto one.
    pub(super) fn is_on_the_way(&self, key: Key) -> bool {
        self.approach.contains_key(&key) || self.reached.contains(&key)
    }
}

fn pieces() -> impl Iterator<Item = Piece> {
    Color::ALL.into_iter().flat_map(|side| Role::ALL.map(|role| role.of(side)))
}

fn avoided_positions(library: &Library, selection: &Selection, hits: &[Hit]) -> KeySet {
    let mut positions: KeySet =
        hits.iter().flat_map(|hit| &library.variations()[hit.row].line.keys()[hit.ply..]).copied().collect();
    // 1.e4 is a half-open row, and leads to the open games too.
    if hits.iter().any(|hit| hit.by_category) {
        for key in selection.variations(library).flat_map(|variation| variation.line.keys()) {
            positions.remove(key);
        }
    }
    positions
}

fn count(routes: &mut MoveCounts, key: Key, mv: Move) {
    let moves = routes.entry(key).or_default();
    match moves.iter_mut().find(|(known, _)| *known == mv) {
        Some((_, rows)) => *rows += 1,
        None => moves.push((mv, 1)),
    }
}
