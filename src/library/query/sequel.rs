//! A name with moves that follow it, as in `najdorf 6.Bg5` or `c3 sicilian`.

use std::cmp::Reverse;

use shakmaty::san::San;

use super::{Hit, Selection, codes, naming};
use crate::chess::{Key, Line, san};
use crate::library::Library;

/// How far past a position a move may come and still name a branch of it.
const MAX_PLIES_AHEAD: usize = 8;

pub(super) fn select(library: &Library, term: &str) -> Option<Selection> {
    let (moves, name): (Vec<&str>, Vec<&str>) = Line::words(term).partition(|word| is_move(word));
    if moves.is_empty() {
        return None;
    }
    let opening = naming::select(library, &name.join(" "), &|_| true)?;
    let mut position = opening.best(library).line.key();
    for typed in moves {
        position = after(library, position, typed)?;
    }
    let branch = Selection::of(library, codes::through(library, position))?;
    Some(Selection { notes: opening.notes, ..branch })
}

fn is_move(word: &str) -> bool {
    let mut capitalised = word.to_owned();
    if let Some(first) = capitalised.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    [word, &capitalised].iter().any(|text| San::from_ascii(text.as_bytes()).is_ok())
}

/// The position after the move, where rows through `start` play it soonest; of several, the best known.
fn after(library: &Library, start: Key, typed: &str) -> Option<Key> {
    let mut arrivals = Vec::new();
    for Hit { row, ply, .. } in codes::through(library, start) {
        let line = &library.variations()[row].line;
        let mut steps = line.steps().skip(ply).take(MAX_PLIES_AHEAD);
        if let Some(wait) = steps.position(|(position, mv)| bare(&san(&position, mv).to_string()) == bare(typed)) {
            arrivals.push((wait, line.keys()[ply + wait + 1]));
        }
    }
    let soonest = arrivals.into_iter().min_by_key(|&(wait, key)| (wait, Reverse(library.familiarity(key))));
    soonest.map(|(_, key)| key)
}

/// A move without what people leave out or type in either case.
fn bare(san: &str) -> String {
    san.to_ascii_lowercase().replace(['x', '+', '#', '!', '?'], "")
}
