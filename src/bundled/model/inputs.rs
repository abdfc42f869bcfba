//! A position and its moves as the rows of weights that they select, from the mover's side. Training uses this file too.

use shakmaty::{Bitboard, Board, CastlingSide, Chess, Color, Move, Position, Role, Square, attacks};

use super::threats::{Threats, gain, largest, worth};

/// Each step between a rating and the usual one selects a row, so that rare ratings learn from their neighbours.
const RATING_STEP: u32 = 100;
const LOWEST_STEP: usize = 6;
const USUAL_STEP: usize = 15;
const HIGHEST_STEP: usize = 25;

const PLACES: usize = 6 * 64;
/// A lead in pawns counts up to this.
const MAX_LEAD: i32 = 4;
const LEADS: usize = 2 * MAX_LEAD as usize + 1;

pub(super) const POSITION_ROWS: usize = 4 * PLACES + 16 + 2 + LEADS + 8 + HIGHEST_STEP;
pub(super) const PLACE_ROWS: usize = 2 * PLACES;
pub(super) const TACTICS: usize = 11;
pub(super) const TACTIC_ROWS: usize = 1780;

/// Numbers the rows of a table, in which each feature has a row for every one of its values.
#[derive(Default)]
struct RowCounter {
    used: usize,
}

impl RowCounter {
    /// The first row of the next feature.
    fn feature(&mut self, values: usize) -> usize {
        self.used += values;
        self.used - values
    }

    /// The row of the next feature, whose value is a combination of facts.
    fn row<const N: usize>(&mut self, facts: [Input; N]) -> usize {
        let value = facts.iter().fold(0, |value, fact| value * fact.values + fact.value);
        self.feature(facts.iter().map(|fact| fact.values).product()) + value
    }
}

#[derive(Clone, Copy)]
struct Input {
    value: usize,
    values: usize,
}

fn flag(is_set: bool) -> Input {
    Input { value: is_set.into(), values: 2 }
}

fn man(role: Role) -> Input {
    Input { value: role as usize - 1, values: 6 }
}

fn man_or_none(role: Option<Role>) -> Input {
    Input { value: role.map_or(0, |role| role as usize), values: 7 }
}

fn count(men: Bitboard) -> Input {
    Input { value: men.count().min(2), values: 3 }
}

fn lead(pawns: i32) -> Input {
    Input { value: (pawns.clamp(-MAX_LEAD, MAX_LEAD) + MAX_LEAD) as usize, values: LEADS }
}

fn place(role: Role, square: Square, mover: Color) -> Input {
    Input { value: man(role).value * 64 + usize::from(mover.fold_wb(square, square.flip_vertical())), values: PLACES }
}

pub(super) struct MoveInputs {
    /// Its man on the square that it leaves, and on the one that it goes to.
    pub(super) places: [usize; 2],
    pub(super) tactics: [usize; TACTICS],
}

pub(super) struct Inputs<'a> {
    position: &'a Chess,
    ours: Threats,
    theirs: Threats,
    /// In pawns.
    lead: i32,
}

impl<'a> Inputs<'a> {
    pub(super) fn new(position: &'a Chess) -> Inputs<'a> {
        let board = position.board();
        let mover = position.turn();
        let surplus =
            |role: Role| board.by_piece(role.of(mover)).count() as i32 - board.by_piece(role.of(!mover)).count() as i32;
        let lead = Role::ALL.into_iter().map(|role| worth(role) * surplus(role)).sum();
        let [ours, theirs] = Threats::of(board, mover);
        Inputs { position, ours, theirs, lead }
    }

    pub(super) fn of_position(&self, rating: u32) -> Vec<usize> {
        let position = self.position;
        let mover = position.turn();
        let mut rows = RowCounter::default();
        let mut selected = Vec::with_capacity(64);
        for men in [position.us(), position.them(), self.theirs.hanging, self.ours.hanging] {
            let first = rows.feature(PLACES);
            for role in Role::ALL {
                let squares = (men & position.board().by_role(role)).into_iter();
                selected.extend(squares.map(|square| first + place(role, square, mover).value));
            }
        }
        let rights = |side: Color| CastlingSide::ALL.map(|wing| flag(position.castles().has(side, wing)));
        let ([short, long], [their_short, their_long]) = (rights(mover), rights(!mover));
        selected.extend([
            rows.row([short, long, their_short, their_long]),
            rows.row([flag(mover.is_white())]),
            rows.row([lead(self.lead)]),
            rows.row([flag(position.is_check()), flag(self.ours.has_queen_mate), flag(self.theirs.has_queen_mate)]),
        ]);
        let first = rows.feature(HIGHEST_STEP);
        let step = (rating.saturating_add(RATING_STEP / 2) / RATING_STEP) as usize;
        let step = step.clamp(LOWEST_STEP, HIGHEST_STEP);
        selected.extend(first + step.min(USUAL_STEP)..first + step.max(USUAL_STEP));
        debug_assert_eq!(rows.used, POSITION_ROWS);
        selected
    }

    pub(super) fn of_move(&self, mv: Move) -> MoveInputs {
        let mover = self.position.turn();
        let before = self.position.board();
        let mut next = self.position.clone();
        next.play_unchecked(mv);
        let board = next.board();
        let from = mv.from().unwrap_or(mv.to());
        let to = mv.castling_side().map_or(mv.to(), |wing| wing.king_to(mover));
        let role = man(mv.role());

        let [ours, theirs] = Threats::of(board, mover);
        let taken = mv.capture().map_or(0, worth) + mv.promotion().map_or(0, worth);
        let lost = if theirs.attacked.contains(to) { gain(board, to, !mover) } else { 0 };
        let won = lead(taken - lost);
        let reach = board.attacks_from(to);
        let victims = reach & board.by_color(!mover);
        let near_king = board.king_of(!mover).map_or(Bitboard::EMPTY, attacks::king_attacks);
        let is_check = next.is_check();
        let our_worst = [largest(before, self.theirs.hanging), largest(board, theirs.hanging.without(to))];
        let their_worst = [largest(before, self.ours.hanging), largest(board, ours.hanging)];
        let [attackers, defenders] = [!mover, mover].map(|side| board.attacks_to(to, side, board.occupied()));

        let mut rows = RowCounter::default();
        let places = [from, to].map(|square| rows.row([place(mv.role(), square, mover)]));
        let tactics = [
            places[0],
            places[1],
            rows.row([role, man_or_none(mv.capture()), flag(is_check), flag(is_check && next.is_checkmate())]),
            rows.row([role, won, flag(self.theirs.attacked.contains(from)), flag(self.theirs.hanging.contains(from))]),
            rows.row([lead(self.lead), won, flag(mv.is_capture())]),
            rows.row(our_worst.map(man_or_none)),
            rows.row(their_worst.map(man_or_none)),
            rows.row([role, count(attackers), count(defenders), flag(attackers.intersects(board.pawns()))]),
            rows.row([role, man_or_none(largest(board, victims)), count(victims)]),
            rows.row([
                man_or_none(largest(board, behind(board, to, victims) & board.by_color(!mover))),
                count(reach & near_king),
                count(reach & board.by_color(mover) & theirs.attacked),
                flag(!mv.is_castle() && next.castles().has_color(mover) != self.position.castles().has_color(mover)),
            ]),
            rows.row([self.theirs, theirs, ours].map(|threats| flag(threats.has_queen_mate))),
        ];
        debug_assert_eq!(rows.used, TACTIC_ROWS);
        MoveInputs { places, tactics }
    }
}

/// What the man on a square aims at through its victims, as in a pin.
fn behind(board: &Board, square: Square, victims: Bitboard) -> Bitboard {
    let through = board.piece_at(square).map(|piece| attacks::attacks(square, piece, board.occupied() & !victims));
    through.unwrap_or_default() & !victims
}
