//! One source of book moves: the library with its statistics, or a Polyglot file.

use std::path::Path;

use shakmaty::{Move, Position};

use super::candidate::{Candidate, Dropped, Filter, Origin};
use super::weight::weigh;
use crate::chess::{Line, Score, after};
use crate::error::Result;
use crate::format::polyglot::{self, Reader};
use crate::library::Library;

/// From this ply on, a continuation ends without the annotating engine's move. Its short search
/// goes wrong too often in a middlegame, where the playing engine will do better.
const EARLY: u64 = 16;

#[derive(Debug)]
pub(crate) enum Layer {
    Library,
    File(Reader),
}

impl Layer {
    /// The word `library` stands for the library.
    pub(crate) fn open(path: &Path) -> Result<Layer> {
        if path.as_os_str().eq_ignore_ascii_case("library") {
            Ok(Layer::Library)
        } else {
            Reader::open(path).map(Layer::File)
        }
    }

    pub(crate) fn name(&self) -> String {
        match self {
            Layer::Library => "library".into(),
            Layer::File(reader) => reader.path().display().to_string(),
        }
    }

    pub(super) fn candidates(&self, library: &Library, line: &Line, filter: &Filter) -> Vec<Candidate> {
        let Layer::File(reader) = self else { return from_library(library, line, filter) };
        // A book that vanishes in mid-game must not cost the move.
        let entries = reader.find(line.key()).inspect_err(|error| log::warn!("{error}")).unwrap_or_default();
        let moves = polyglot::legal_moves(&entries, line.position());
        let mut candidates: Vec<_> =
            moves.into_iter().map(|(mv, weight)| Candidate::new(mv, weight, Origin::File)).collect();
        filter.apply(line, &mut candidates);
        candidates
    }
}

/// What the library knows a move to be worth, from the mover's side.
pub(crate) fn evaluation(library: &Library, line: &Line, mv: Move) -> Option<Score> {
    assessment(library, line, mv).0
}

/// A move's score, and the balance of the position that it leads to.
fn assessment(library: &Library, line: &Line, mv: Move) -> (Option<Score>, Option<u8>) {
    let (score, balance) = library.assessment(line.key().after(line.position(), mv)).unzip();
    let score = match score.map(|score| score.seen_by(line.position().turn())) {
        // The move itself is one of those that the mate takes.
        Some(Score::Mate(moves @ 0..)) => Some(Score::Mate(moves.saturating_add(1))),
        None if after(line.position(), mv).is_checkmate() => Some(Score::Mate(1)),
        score => score,
    };
    (score, balance.flatten())
}

/// Rows and continuations first; where none is playable the user's lines, then the engine's move.
fn from_library(library: &Library, line: &Line, filter: &Filter) -> Vec<Candidate> {
    let (mut candidates, engine_move) = known_moves(library, line);
    // The engine's move sets the standard even where the book does not play it.
    let best = candidates.iter().chain(&engine_move).filter_map(|candidate| candidate.score).map(Score::value).max();
    weigh(&mut candidates, library.score(line.key()), best);
    // The user's line is played as it is, and takes no share from the book's moves.
    candidates
        .iter_mut()
        .filter(|candidate| candidate.origin == Origin::Own)
        .for_each(|own| (own.weight, own.loss) = (own.count, None));
    filter.apply(line, &mut candidates);
    if candidates.iter().any(|candidate| candidate.is_playable() && candidate.origin != Origin::Own) {
        candidates
            .iter_mut()
            .filter(|candidate| candidate.origin == Origin::Own)
            .for_each(|own| own.dropped = Some(Dropped::Reserve));
    } else if candidates.iter().all(|candidate| matches!(candidate.dropped, Some(Dropped::Loses(_)))) {
        let is_owed = line.game_ply() < EARLY || !candidates.is_empty() || library.has_row_through(line.key());
        let mut answer: Vec<Candidate> = engine_move.into_iter().filter(|_| is_owed).collect();
        filter.apply(line, &mut answer);
        candidates.extend(answer);
    }
    candidates
}

/// The moves with their counts, and the engine's move if it is not among them.
fn known_moves(library: &Library, line: &Line) -> (Vec<Candidate>, Option<Candidate>) {
    let position = line.position();
    let (min_games, record) = library
        .statistics()
        .iter()
        .find_map(|file| Some((file.header.min_games, file.get(line.key())?)))
        .unwrap_or_default();
    let mut candidates: Vec<Candidate> = Vec::new();
    for known in library.row_moves(line.key()) {
        candidates.push(Candidate::new(known.mv, known.rows.into(), Origin::Row));
    }
    let played: Vec<_> =
        record.played.iter().filter_map(|(mv, results)| Some((mv.to_move(position).ok()?, *results))).collect();
    let mut add = |mv: Move, weight: u64, origin: Origin| {
        if candidates.iter().all(|candidate| candidate.mv != mv) {
            candidates.push(Candidate::new(mv, weight, origin));
        }
    };
    played.iter().filter(|(_, results)| results.games() >= min_games).for_each(|&(mv, _)| add(mv, 1, Origin::Games));
    library.own_moves(line.key()).iter().for_each(|known| add(known.mv, known.rows.into(), Origin::Own));

    for candidate in &mut candidates {
        candidate.results = played.iter().find(|(mv, _)| *mv == candidate.mv).map(|(_, results)| *results);
        (candidate.score, candidate.onward_balance) = assessment(library, line, candidate.mv);
        if !played.is_empty() && candidate.origin != Origin::Own {
            candidate.count = candidate.results.map_or(0, |results| results.games()).max(1);
            candidate.weight = candidate.count;
        }
    }
    let engine_move = record
        .best
        .and_then(|mv| mv.to_move(position).ok())
        .filter(|&mv| candidates.iter().all(|known| known.mv != mv));
    let score = record.score.map(|score| score.seen_by(position.turn()));
    (candidates, engine_move.map(|mv| Candidate { score, ..Candidate::new(mv, 1, Origin::Engine) }))
}
