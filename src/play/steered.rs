//! A book's candidate moves under steering: those that keep to the opening, or else its lines, or else its set-up.

use shakmaty::Move;

use super::probe::{GamePosition, barred};
use super::ranking::sort;
use super::setup::is_sound;
use super::steering::Course;
use super::{Candidate, Dropped, Origin, Probe, ProbeOptions, Stage, Steering};
use crate::book::{Book, Edge};

pub(super) fn probe_steered(book: &Book, game: GamePosition, options: ProbeOptions, steering: &Steering) -> Probe {
    let course = steering.course(game.keys);
    // The user's lines take the book's place where nothing else is selected.
    let is_open = !steering.target().is_own() || course.selected_moves().is_empty();
    let mut probe = book.probe_books(game, options, |mv| is_open && course.allows(game.position, mv));
    // A rare move order of the opening is no substitute for its main one, which the book may think bad.
    if !probe.playable().iter().any(|candidate| course.keeps(game.position, candidate.edge.mv)) {
        drop_playable(&mut probe, |_| true);
    }
    // What only an engine has played is no part of an opening whose lines go on.
    if probe.playable().iter().any(|known| course.selected_moves().iter().any(|line| line.mv == known.edge.mv)) {
        drop_playable(&mut probe, |candidate| candidate.origin == Origin::Engine);
    }
    course.weigh(game.position, &mut probe.candidates);
    add_own_moves(game, options, course, &mut probe);
    // Inside the opening, the game leaves the book where the book ends.
    if probe.playable().is_empty() && !(course.is_inside() && probe.candidates.is_empty()) {
        add_selected_moves(book, game, options, course, &mut probe);
    }
    if !probe.playable().is_empty() {
        probe.stage = if course.is_inside() { Stage::Inside } else { Stage::Approaching };
        return probe;
    }
    let mut probe = book.probe_books(game, options, |_| true);
    if course.is_inside() {
        probe.stage = Stage::Inside;
    } else if !steering.target().is_open() {
        keep_to_set_up(game, options, course, &mut probe);
    }
    probe
}

/// The moves of the selected lines that the library finds sound. On the way to the opening, even the others.
fn add_selected_moves(book: &Book, game: GamePosition, options: ProbeOptions, course: Course, probe: &mut Probe) {
    let mut selected = course.selected_moves().to_vec();
    if selected.iter().any(|line| course.keeps(game.position, line.mv)) {
        selected.retain(|line| course.keeps(game.position, line.mv));
    }
    if selected.is_empty() {
        return;
    }
    let known = book.library_only().probe_books(game, options, |mv| selected.iter().any(|line| line.mv == mv));
    let sound = known.playable();
    for candidate in sound {
        play(probe, candidate.edge.mv, Origin::Row, candidate.weight);
    }
    if sound.is_empty() && !course.is_inside() {
        for line in selected.iter().filter(|line| barred(game, options, line.mv).is_none()) {
            play(probe, line.mv, Origin::Row, line.lines);
        }
    }
}

/// A selected line of the user's is played however rare or bad, and at least as often as an average move.
fn add_own_moves(game: GamePosition, options: ProbeOptions, course: Course, probe: &mut Probe) {
    let total: u64 = probe.playable().iter().map(|candidate| candidate.weight).sum();
    let average = total.checked_div(probe.playable().len() as u64);
    for own in course.selected_moves().iter().filter(|line| line.is_own && barred(game, options, line.mv).is_none()) {
        if probe.playable().iter().all(|candidate| candidate.edge.mv != own.mv) {
            play(probe, own.mv, Origin::Own, average.unwrap_or(own.lines));
        }
    }
}

/// Plays the first of its sound moves, or the one that leaves the best hope of the name.
fn keep_to_set_up(game: GamePosition, options: ProbeOptions, course: Course, probe: &mut Probe) {
    probe.stage = Stage::Lost;
    let mut moves = course.steering.set_up.remaining(game.position);
    moves.sort_by(|&one, &other| {
        course.chance_after(game.position, other).total_cmp(&course.chance_after(game.position, one))
    });
    let is_fit = |&mv: &Move| barred(game, options, mv).is_none() && is_sound(game.position, probe, mv);
    let Some(mv) = moves.into_iter().find(is_fit) else { return };
    probe.stage = Stage::SetUp;
    drop_playable(probe, |other| other.edge.mv != mv);
    if probe.playable().is_empty() {
        play(probe, mv, Origin::Row, 1);
    }
}

fn drop_playable(probe: &mut Probe, is_unwanted: impl Fn(&Candidate) -> bool) {
    for candidate in probe.candidates.iter_mut().filter(|known| known.is_playable() && is_unwanted(known)) {
        candidate.dropped = Some(Dropped::Avoided);
    }
    sort(&mut probe.candidates);
}

/// Makes a move playable, whatever the book says of it.
fn play(probe: &mut Probe, mv: Move, origin: Origin, weight: u64) {
    let edge = probe.node.edge(mv).cloned().unwrap_or(Edge::new(mv));
    probe.candidates.retain(|candidate| candidate.edge.mv != mv);
    probe.candidates.push(Candidate::fixed(edge, origin, weight, None));
    sort(&mut probe.candidates);
}
