//! The books that an engine plays from: steering first, then each book in turn.

use std::path::PathBuf;
use std::sync::Arc;

use shakmaty::{Chess, Move, Position};

use super::pick::strongest;
use super::policy::sort;
use super::transposing::Transposing;
use super::{Candidate, Dropped, Experience, Origin, Ranking, Stage, Steering};
use crate::book::{self, OpenBook, Reached, Source, Stack, Walk};
use crate::chess::{Edge, FIFTY_MOVE_PLIES, Key, Line, Node, Value};
use crate::error::{Error, Result};
use crate::format::kind::FileKind;
use crate::library::{Library, select};
use crate::report::Report;

/// A third occurrence takes eight plies with no capture or pawn move.
const PLIES_BEFORE_REPETITION: u32 = 7;

#[derive(Clone, Debug, Default)]
pub(crate) struct Book {
    /// Names positions and steers, whether or not it is among the books.
    pub(crate) library: Arc<Library>,
    /// What the library knows.
    reference: Stack,
    /// The first with a playable move wins.
    pub(crate) books: Vec<OpenBook>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ProbeOptions<'a> {
    pub(crate) policy: Ranking,
    /// Empty allows every move.
    pub(crate) only: &'a [Move],
    pub(crate) steering: Option<&'a Steering>,
    pub(crate) experience: Option<&'a Experience>,
}

/// The book's moves in one position.
#[derive(Debug)]
pub(crate) struct Probe {
    /// Playable ones first, and the heaviest first.
    pub(crate) candidates: Vec<Candidate>,
    /// The facts that they were ranked from.
    pub(crate) node: Node,
    /// The book that they come from; `None` when steering gave them, or nothing did.
    pub(crate) book: Option<usize>,
    pub(crate) stage: Stage,
    /// A book that could not be read, and was passed over so as not to cost the move.
    pub(crate) error: Option<Error>,
}

/// A position, with the keys of the game so far and its own last.
#[derive(Clone, Copy)]
struct GamePosition<'a> {
    position: &'a Chess,
    key: Key,
    keys: &'a [Key],
}

impl Book {
    pub(crate) fn new(library: Arc<Library>, books: Vec<OpenBook>) -> Book {
        Book { reference: Stack::of(&library), library, books }
    }

    pub(crate) fn of(library: Library) -> Book {
        let books = vec![OpenBook::of(&library)];
        Book::new(library.into(), books)
    }

    /// The files in order, or the library where there are none.
    pub(crate) fn open(library: Library, paths: &[PathBuf], report: &mut dyn Report) -> Result<Book> {
        if paths.is_empty() {
            return Ok(Book::of(library));
        }
        let books = paths.iter().map(|path| book::open(path, &library, report)).collect::<Result<_>>()?;
        Ok(Book::new(library.into(), books))
    }

    /// The same files beside a library that has been read again.
    pub(crate) fn with_library(&self, library: Library) -> Book {
        let renewed =
            |book: &OpenBook| if book.name == OpenBook::LIBRARY { OpenBook::of(&library) } else { book.clone() };
        let books = self.books.iter().map(renewed).collect();
        Book::new(library.into(), books)
    }

    /// For results that must not depend on whose machine made them. A query that only the user's
    /// own lines can meet asks for them.
    pub(crate) fn without_own_lines(&self, query: Option<&str>) -> Book {
        let bundled = Library::bundled();
        let are_unwanted = self.library.has_own() && query.is_none_or(|query| select(&bundled, query).is_ok());
        if are_unwanted { self.with_library(bundled) } else { self.clone() }
    }

    /// The moves under the default options.
    pub(crate) fn moves(&self, line: &Line) -> Probe {
        self.probe(line, ProbeOptions::default())
    }

    pub(crate) fn probe(&self, line: &Line, settings: ProbeOptions) -> Probe {
        self.probe_place(GamePosition { position: line.position(), key: line.key(), keys: line.keys() }, settings)
    }

    /// As [`Book::probe`] during a walk, which a book that cannot be read ends.
    pub(crate) fn probe_walk(&self, walk: &Walk, here: &Reached, settings: ProbeOptions) -> Result<Probe> {
        // A shortest way repeats nothing, so only steering asks how the game came here.
        let keys = if settings.steering.is_some() { walk.keys(here.index) } else { Vec::new() };
        self.probe_place(GamePosition { position: &here.position, key: here.key, keys: &keys }, settings).checked()
    }

    /// The library alone, whatever files there are.
    pub(crate) fn reference(&self) -> Book {
        Book { books: vec![OpenBook::of(&self.library)], ..self.clone() }
    }

    /// What the first book that has a value for a move says, or else the library.
    pub(crate) fn value(&self, line: &Line, mv: Move) -> Option<Value> {
        self.valued_nodes(line.key(), line.position()).find_map(|node| node.value(mv))
    }

    /// Gives the library's values to the moves of a book that has none in this position.
    pub(crate) fn lend_values(&self, line: &Line, probe: &mut Probe, policy: Ranking) {
        if probe.playable().iter().any(|candidate| candidate.edge.value.is_some()) {
            return;
        }
        let Some(node) = self.valued_nodes(line.key(), line.position()).find(|node| node.best_score().is_some()) else {
            return;
        };
        for candidate in &mut probe.candidates {
            // A move that is known to lose must not rank above one of which nothing is known.
            let is_sound = |value: &Value| policy.judge(Some(value.score), node.best_score()).is_none();
            candidate.edge.value = node.value(candidate.edge.mv).filter(is_sound);
        }
    }

    /// The position in each book that can hold values, and last in the library.
    pub(crate) fn valued_nodes(&self, key: Key, position: &Chess) -> impl Iterator<Item = Node> {
        let books = self.books.iter().filter(|book| book.kind != FileKind::Polyglot).map(|book| &*book.source);
        books.chain([&self.reference as &dyn Source]).filter_map(move |source| source.node(key, position).ok())
    }

    /// A move and the book's best play after it: by value, or else by weight.
    pub(crate) fn best_line(&self, line: &Line, mv: Move, max_plies: usize, settings: ProbeOptions) -> Vec<Move> {
        let mut game = line.with(mv);
        let settings = ProbeOptions { only: &[], ..settings };
        // Mate and stalemate leave no book move, so only the draws by rule need a look.
        while game.len() < line.len() + max_plies
            && game.occurrences(game.key()) == 1
            && game.position().halfmoves() < FIFTY_MOVE_PLIES
        {
            let Some(next) = strongest(self.probe(&game, settings).playable()).map(|best| best.edge.mv) else { break };
            game.push(next);
        }
        game.moves()[line.len()..].to_vec()
    }

    fn probe_place(&self, place: GamePosition, settings: ProbeOptions) -> Probe {
        let mut probe =
            Probe { candidates: Vec::new(), node: Node::default(), book: None, stage: Stage::Free, error: None };
        if let Some(steering) = settings.steering {
            self.steer(place, settings, steering, &mut probe);
        }
        for (index, book) in self.books.iter().enumerate() {
            if probe.candidates.iter().any(Candidate::is_playable) {
                break;
            }
            let node = book.source.node(place.key, place.position).unwrap_or_else(|error| {
                probe.error = Some(error);
                Node::default()
            });
            let found =
                settings.policy.rank(&node, |mv| barred(place, settings, mv).or_else(|| avoided(place, settings, mv)));
            // Where nothing is playable, the first moves that were set aside give the reason.
            if found.iter().any(Candidate::is_playable) || (probe.candidates.is_empty() && !node.is_empty()) {
                probe = Probe { candidates: found, node, book: Some(index), ..probe };
            }
        }
        if probe.book.is_some_and(|index| self.books[index].kind != FileKind::Library) {
            for candidate in probe.candidates.iter_mut().filter(|candidate| candidate.origin != Origin::Engine) {
                candidate.origin = Origin::File;
            }
        }
        if let Some(steering) = settings.steering.filter(|_| probe.stage == Stage::Inside) {
            self.join_own(place, settings, steering.own_moves(place.key), &mut probe.candidates);
        }
        if let Some(experience) = settings.experience {
            experience.apply(place.key, &mut probe.candidates);
        }
        probe
    }

    /// Until the opening is on the board, the moves are those of the selected rows.
    fn steer(&self, place: GamePosition, settings: ProbeOptions, steering: &Steering, probe: &mut Probe) {
        let (stage, route) = steering.route(place.keys);
        probe.stage = stage;
        if route.is_empty() && stage != Stage::Lost {
            return;
        }
        let node = self.known(place);
        let mut moves = route.to_vec();
        if stage == Stage::Lost {
            let known = settings.policy.rank(&node, |mv| barred(place, settings, mv));
            moves.extend(Transposing { book: &self.reference, steering }.ways(place.key, place.position, &known));
            if !moves.is_empty() {
                probe.stage = Stage::Approaching;
            }
        }
        probe.candidates = moves.into_iter().map(|(mv, weight)| selected(place, settings, &node, mv, weight)).collect();
        sort(&mut probe.candidates);
    }

    /// The user's selected moves get the share that their rows have among all the rows here.
    fn join_own(
        &self,
        place: GamePosition,
        settings: ProbeOptions,
        own: &[(Move, u64)],
        candidates: &mut Vec<Candidate>,
    ) {
        if own.is_empty() {
            return;
        }
        let node = self.known(place);
        let total: u64 = candidates.iter().filter(|known| known.is_playable()).map(|known| known.weight).sum();
        let all_rows: u64 =
            node.edges.iter().filter(|edge| !edge.is_own).filter_map(|edge| edge.rows).map(u64::from).sum();
        for &(mv, rows) in own {
            if !candidates.iter().any(|known| known.edge.mv == mv && known.is_playable()) {
                candidates.retain(|known| known.edge.mv != mv);
                let weight = (total.saturating_mul(rows) / all_rows.max(1)).clamp(1, total.max(1));
                candidates.push(selected(place, settings, &node, mv, weight));
            }
        }
        sort(candidates);
    }

    /// What the library knows. A fault in it shows when it is played from, and must not stop steering.
    fn known(&self, place: GamePosition) -> Node {
        self.reference.node(place.key, place.position).unwrap_or_default()
    }
}

/// What the user selects is played, however rare or bad.
fn selected(place: GamePosition, settings: ProbeOptions, node: &Node, mv: Move, weight: u64) -> Candidate {
    let edge = node.edge(mv).cloned().unwrap_or(Edge::new(mv));
    let dropped = barred(place, settings, mv);
    Candidate { edge, origin: Origin::Row, popularity: weight as f64, weight, dropped, experience: None }
}

fn avoided(place: GamePosition, settings: ProbeOptions, mv: Move) -> Option<Dropped> {
    settings.steering?.avoids(place.keys, place.position, mv).then_some(Dropped::Avoided)
}

fn barred(place: GamePosition, settings: ProbeOptions, mv: Move) -> Option<Dropped> {
    if !settings.only.is_empty() && !settings.only.contains(&mv) {
        return Some(Dropped::NotSearched);
    }
    if place.position.halfmoves() < PLIES_BEFORE_REPETITION {
        return None;
    }
    let next = place.key.after(place.position, mv);
    (place.keys.iter().filter(|&&key| key == next).count() >= 2).then_some(Dropped::Repetition)
}

impl Probe {
    pub(crate) fn playable(&self) -> &[Candidate] {
        &self.candidates[..self.candidates.partition_point(Candidate::is_playable)]
    }

    /// The chance that weighted play picks this move.
    pub(crate) fn share(&self, candidate: &Candidate) -> f64 {
        let total: u64 = self.playable().iter().map(|playable| playable.weight).sum();
        if candidate.is_playable() { candidate.weight as f64 / total as f64 } else { 0.0 }
    }

    /// For a caller that would rather fail than pass a book over.
    pub(crate) fn checked(mut self) -> Result<Probe> {
        self.error.take().map_or(Ok(self), Err)
    }
}
