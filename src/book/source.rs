//! From a position to what one book knows of it.

use std::fmt::Debug;
use std::sync::LazyLock;

use shakmaty::{ByColor, Chess, Move};

use super::tbk::BookNotes;
use super::{Node, PackedMove, Record};
use crate::chess::{BACK_RANKS, Key, Line, chess960_start};
use crate::error::Result;

pub(crate) type Records<'a> = Box<dyn Iterator<Item = Result<(Key, Record)>> + 'a>;

pub(crate) trait Source: Debug + Send + Sync {
    /// Empty where the book does not have the position.
    fn record(&self, key: Key, position: &Chess) -> Result<Record>;

    /// The record's legal moves.
    fn node(&self, key: Key, position: &Chess) -> Result<Node> {
        Ok(legal(self.record(key, position)?, position))
    }

    /// Every position in the order of their keys, for a book that can list them without a walk.
    fn records(&self) -> Option<Records<'_>> {
        None
    }

    /// A hint before a walk of the whole book, so that it can be loaded into memory.
    fn expect_walk(&self) -> Result<()> {
        Ok(())
    }

    /// A hint before these positions are looked up, so that their reads from memory can overlap.
    fn expect_look_ups(&self, _: &[Key]) {}

    /// The moves in the whole book, where it keeps a count of them. CTG counts only its positions.
    fn entries(&self) -> Option<u64> {
        None
    }

    /// The set-up positions that its chapters start from.
    fn starts(&self) -> &[Chess] {
        &[]
    }

    /// The moves of a node that only the user's own lines have.
    fn own_moves(&self, _: Key, _: &Chess) -> Vec<Move> {
        Vec::new()
    }

    /// Whether the author wrote out a position's weights, in a format that does not mark edits.
    fn has_written_weights(&self, _: Key) -> bool {
        false
    }

    /// Looks for damage in a book that cannot list its positions, and counts them.
    fn verify(&self) -> Result<u64> {
        Ok(0)
    }

    /// The opponents' moves that it does not list, and yet has answers to. A walk of the whole book follows them.
    fn answered_moves(&self, _: Key) -> Vec<PackedMove> {
        Vec::new()
    }

    /// The part that a walk takes, of a book that has a move nearly everywhere.
    fn counted(&self) -> Option<&dyn Source> {
        None
    }

    /// How it was made, where it says.
    fn notes(&self) -> Option<&BookNotes> {
        None
    }

    /// The parts in which it keeps its searches.
    fn evaluated_books(&self) -> Vec<&dyn KeyedBook> {
        Vec::new()
    }
}

/// A book that needs only a position's key to find it.
pub(crate) trait KeyedBook: Source {
    fn find(&self, key: Key) -> Result<Record>;

    fn has(&self, key: Key) -> bool {
        self.find(key).is_ok_and(|record| !record.is_empty())
    }

    /// Whether to read all its records is quicker than so many look-ups.
    fn is_quicker_whole(&self, _look_ups: usize) -> bool {
        false
    }
}

/// The standard start, and those of Chess960 that a book has.
pub(crate) fn starts(has: impl Fn(&Line) -> bool) -> Vec<Line> {
    static STARTS: LazyLock<Vec<Line>> = LazyLock::new(|| {
        (0..BACK_RANKS).map(|number| Line::new(chess960_start(ByColor { white: number, black: number }))).collect()
    });
    let others = STARTS.iter().filter(|start| start.key() != Key::START && has(start));
    [Line::default()].into_iter().chain(others.cloned()).collect()
}

pub(crate) fn legal(record: Record, position: &Chess) -> Node {
    let mut node = record.convert(|packed| packed.legal_in(position));
    // Castling has two spellings, and some books hold both.
    if node.edges.iter().filter(|edge| edge.mv.is_castle()).count() > 1 {
        for edge in std::mem::take(&mut node.edges) {
            super::stack::join_edge(&mut node, edge, super::Counting::Add);
        }
    }
    node
}

pub(crate) fn packed(node: Node) -> Record {
    node.convert(|mv: Move| Some(PackedMove::of(mv)))
}
