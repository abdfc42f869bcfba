//! A name with moves that go with it, as in `najdorf 6.Bg5` or `c3 sicilian`.

use shakmaty::Position;
use shakmaty::san::San;

use super::{Selection, codes, naming};
use crate::chess::{Key, KeySet, Line, san};
use crate::names::Catalog;

/// How far past a position a move without a number may come, and still name a branch of it.
const MAX_PLIES_AHEAD: usize = 8;
/// A move that comes a ply later must be this many times better known.
const COST_OF_A_PLY: f64 = 2.0;

struct TypedMove {
    number: Option<usize>,
    /// An ellipsis follows its number.
    is_blacks: bool,
    san: String,
}

/// Where a row stands once it has both reached the opening and played the move.
struct Arrival {
    position: Key,
    plies_waited: usize,
}

pub(super) fn select(library: &dyn Catalog, term: &str) -> Option<Selection> {
    let (name, moves) = read(term);
    if moves.is_empty() {
        return None;
    }
    let opening = naming::select(library, &name, &|_| true)?;
    let mut starts: KeySet = opening.hits.iter().map(|hit| hit.position).collect();
    let mut position = None;
    for typed in &moves {
        let next = after(library, &starts, typed)?;
        starts = KeySet::from_iter([next]);
        position = Some(next);
    }
    let branch = Selection::of(library, codes::through(library, position?))?;
    // The row may go on to another opening.
    Some(Selection { notes: opening.notes, best: *branch.heads.first()?, ..branch })
}

/// Parts the name from the moves.
fn read(term: &str) -> (String, Vec<TypedMove>) {
    let mut name = Vec::new();
    let mut moves = Vec::new();
    let mut number = None;
    let mut is_blacks = false;
    for word in term.split_inclusive(['.', '…', ',', ' ']) {
        if !word.contains(char::is_alphanumeric) {
            is_blacks |= word.ends_with(['.', '…']);
            continue;
        }
        let bare = word.trim_end_matches(['.', '…', ',', ' ', '+', '#', '!', '?']);
        if word.ends_with(['.', '…'])
            && let Ok(read) = bare.parse()
        {
            number = Some(read);
            is_blacks = word.ends_with('…');
        } else if is_move(bare) {
            moves.push(TypedMove { number: number.take(), is_blacks, san: loose(bare) });
            is_blacks = false;
        } else {
            name.push(word.trim_end());
        }
    }
    (name.join(" "), moves)
}

fn is_move(word: &str) -> bool {
    let mut capitalised = word.to_owned();
    if let Some(first) = capitalised.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    [word, &capitalised, &word.replace(['0', 'o'], "O")].iter().any(|text| San::from_ascii(text.as_bytes()).is_ok())
}

/// A move without what people leave out or type in either case.
fn loose(san: &str) -> String {
    san.to_ascii_lowercase().replace(['x', '+', '#'], "").replace('0', "o")
}

/// The likeliest position after the move, in the rows through any of `starts`.
fn after(library: &dyn Catalog, starts: &KeySet, typed: &TypedMove) -> Option<Key> {
    let arrivals = library.variations().iter().filter_map(|variation| arrival(&variation.line, starts, typed));
    let likelihood =
        |arrival: &Arrival| library.renown(arrival.position) / COST_OF_A_PLY.powi(arrival.plies_waited as i32);
    arrivals.max_by(|one, other| likelihood(one).total_cmp(&likelihood(other))).map(|arrival| arrival.position)
}

fn arrival(line: &Line, starts: &KeySet, typed: &TypedMove) -> Option<Arrival> {
    let start = line.keys().iter().position(|key| starts.contains(key))?;
    for (ply, (position, mv)) in line.steps().enumerate() {
        let is_in_time = match typed.number {
            Some(number) => ply / 2 + 1 == number,
            None => (start..start + MAX_PLIES_AHEAD).contains(&ply),
        };
        if is_in_time
            && (position.turn().is_black() || !typed.is_blacks)
            && loose(&san(&position, mv).to_string()) == typed.san
        {
            let end = start.max(ply + 1);
            return Some(Arrival { position: line.keys()[end], plies_waited: end - start });
        }
    }
    None
}
