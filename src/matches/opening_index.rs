//! Tells the opening of a position that comes without its moves, as those of an EPD suite do.

use std::cmp::Reverse;

use foldhash::HashMap;
use shakmaty::{Bitboard, Board, ByColor, Chess, Color, Position, Role};

use crate::book::{Graph, Library, Source};
use crate::chess::{Key, Line, is_chess960};
use crate::error::Result;

/// Names are settled by here, and suites seldom go further.
const MAX_PLY: usize = 20;
/// A pawn that has moved differs on two squares. Past this, a position is like none in the book.
const MAX_PAWN_SQUARES: usize = 8;

type Pawns = ByColor<Bitboard>;

/// The book's positions that share their pawns, the nearest to the start first.
struct Structure {
    pawns: Pawns,
    members: Vec<(usize, Board)>,
}

pub(super) struct OpeningIndex {
    graph: Graph,
    structures: Vec<Structure>,
    /// For pawns that have been asked about, the structures that are most like them.
    nearest: HashMap<Pawns, Vec<usize>>,
}

/// A way from the start to a position, or to the one in the book that is most like it.
pub(super) struct Placed {
    pub(super) line: Line,
    pub(super) is_guess: bool,
}

impl OpeningIndex {
    pub(super) fn new(library: &Library) -> Result<OpeningIndex> {
        let source = library.stack().clone();
        let mut structures: Vec<Structure> = Vec::new();
        let mut places = HashMap::<Pawns, usize>::default();
        let graph = Graph::explore(vec![Line::default()], |graph, here, onward| {
            let board = here.position.board();
            let place = *places.entry(pawns(board)).or_insert(structures.len());
            if place == structures.len() {
                structures.push(Structure { pawns: pawns(board), members: Vec::new() });
            }
            structures[place].members.push((here.index, board.clone()));
            if graph.ply(here.index) >= MAX_PLY {
                return Ok(());
            }
            // The usual move order comes first, and so gives the name.
            let mut edges = source.node(here.key, &here.position)?.edges;
            edges.sort_by_key(|edge| Reverse(edge.games()));
            onward.moves.extend(edges.iter().map(|edge| edge.mv));
            Ok(())
        })?;
        Ok(OpeningIndex { graph, structures, nearest: HashMap::default() })
    }

    pub(super) fn place(&mut self, position: &Chess) -> Option<Placed> {
        if let Some(index) = self.graph.index(Key::of(position)) {
            return Some(Placed { line: self.graph.line(index), is_guess: false });
        }
        if is_chess960(position) {
            return None;
        }
        let board = position.board();
        let like = self.nearest.entry(pawns(board)).or_insert_with(|| most_like(&self.structures, pawns(board)));
        let members = like.iter().flat_map(|&structure| &self.structures[structure].members);
        let &(index, _) = members.min_by_key(|(_, other)| differences(board, other))?;
        Some(Placed { line: self.graph.line(index), is_guess: true })
    }
}

fn most_like(structures: &[Structure], pawns: Pawns) -> Vec<usize> {
    let mut least = MAX_PAWN_SQUARES;
    let mut found = Vec::new();
    for (index, other) in structures.iter().enumerate() {
        let distance = (pawns.white ^ other.pawns.white).count() + (pawns.black ^ other.pawns.black).count();
        if distance < least {
            least = distance;
            found.clear();
        }
        if distance == least {
            found.push(index);
        }
    }
    found
}

fn pawns(board: &Board) -> Pawns {
    ByColor::new_with(|side| board.by_piece(side.pawn()))
}

fn differences(one: &Board, other: &Board) -> usize {
    let pieces = Color::ALL.into_iter().flat_map(|side| Role::ALL.map(|role| role.of(side)));
    pieces.map(|piece| (one.by_piece(piece) ^ other.by_piece(piece)).count()).sum()
}
