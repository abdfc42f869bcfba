//! The layers of a library as one source, and the rule by which the facts of two books are joined.

use std::sync::Arc;

use shakmaty::{Chess, Move};

use super::tbk::BookNotes;
use super::{Collection, Edge, KeyedBook, Node, PackedMove, Record, Source};
use crate::chess::Key;
use crate::error::Result;

/// Whether two books counted different games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counting {
    Add,
    /// They are copies of one book, so the first count stands.
    Once,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Stack {
    /// The bundled lines, or those of a folder.
    pub(super) base: Arc<Collection>,
    /// The user's lines.
    pub(super) own: Option<Arc<Collection>>,
}

impl Stack {
    pub(crate) fn layers(&self) -> impl Iterator<Item = &Collection> {
        [&*self.base].into_iter().chain(self.own.as_deref())
    }

    pub(super) fn books(&self) -> impl Iterator<Item = &dyn KeyedBook> {
        self.layers().filter_map(Collection::book)
    }
}

impl Source for Stack {
    fn record(&self, key: Key, position: &Chess) -> Result<Record> {
        let mut record = self.base.record(key, position)?;
        if let Some(own) = &self.own {
            let mut added = own.record(key, position)?;
            // The user's rows do not add to the weight of a move that people play already.
            for edge in added.edges.iter_mut().filter(|edge| is_played(&record, edge.mv)) {
                edge.rows = None;
            }
            join(&mut record, added, Counting::Add);
        }
        Ok(record)
    }

    fn own_moves(&self, key: Key, position: &Chess) -> Vec<Move> {
        let mut moves = Vec::from_iter(self.own.iter().flat_map(|own| own.row_moves(key)));
        if !moves.is_empty() {
            let base = self.base.record(key, position).unwrap_or_default();
            moves.retain(|&mv| !is_played(&base, mv));
        }
        moves.into_iter().filter_map(|mv| mv.legal_in(position)).collect()
    }

    fn expect_walk(&self) -> Result<()> {
        self.books().try_for_each(|book| book.expect_walk())
    }

    fn expect_look_ups(&self, keys: &[Key]) {
        self.books().for_each(|book| book.expect_look_ups(keys));
    }

    fn answered_moves(&self, key: Key) -> Vec<PackedMove> {
        self.books().flat_map(|book| book.answered_moves(key)).collect()
    }

    fn notes(&self) -> Option<&BookNotes> {
        self.books().find_map(|book| book.notes())
    }

    fn evaluated_books(&self) -> Vec<&dyn KeyedBook> {
        self.books().flat_map(|book| book.evaluated_books()).collect()
    }
}

fn is_played(record: &Record, mv: PackedMove) -> bool {
    record.edge(mv).is_some_and(Edge::is_human)
}

/// Adds what `other` knows: games and weights add up, the deeper search stays, and so do a warning and an edit.
pub(crate) fn join<M: Copy + PartialEq>(node: &mut Node<M>, mut other: Node<M>, counting: Counting) {
    if node.is_empty() {
        *node = other;
        return;
    }
    node.take_searches(&mut other);
    for edge in other.edges {
        join_edge(node, edge, counting);
    }
    if node
        .name
        .as_ref()
        .is_none_or(|name| name.is_inherited && other.name.as_ref().is_some_and(|other| !other.is_inherited))
    {
        node.name = other.name;
    }
}

pub(super) fn join_edge<M: Copy + PartialEq>(node: &mut Node<M>, mut other: Edge<M>, counting: Counting) {
    let Some(edge) = node.edges.iter_mut().find(|edge| edge.mv == other.mv) else {
        node.edges.push(other);
        return;
    };
    // In play a weight replaces a move's games. So where one book gives a weight, the other's games become one.
    if counting == Counting::Add && edge.weight.or(other.weight).is_some() {
        for counted in [&mut *edge, &mut other].into_iter().filter(|counted| counted.games() > 0) {
            counted.weight = counted.weight.or(Some(counted.current_games().ceil() as u64));
        }
    }
    edge.rows = edge.rows.max(other.rows);
    if let Some(results) = other.results.filter(|_| counting == Counting::Add || edge.results.is_none()) {
        *edge.results.get_or_insert_default() += results;
        edge.unfinished = edge.unfinished.saturating_add(other.unfinished);
        edge.old_games = (edge.old_games + other.old_games).min(edge.games());
    }
    match (edge.edit, other.edit, other.weight) {
        (Some(_), ..) | (None, None, None) => {}
        (None, Some(_), _) => {
            edge.edit = other.edit;
            edge.weight = other.weight;
        }
        (None, None, Some(weight)) if counting == Counting::Add || edge.weight.is_none() => {
            edge.weight = Some(edge.weight.unwrap_or(0).saturating_add(weight));
        }
        (None, None, Some(_)) => {}
    }
    if edge.annotation.mark.is_none() || (other.annotation.is_bad() && !edge.annotation.is_bad()) {
        edge.annotation.mark = other.annotation.mark;
    }
    if edge.learn == 0 {
        edge.learn = other.learn;
    }
    edge.take_comment(&other);
    if other.value.is_some_and(|other| edge.value.is_none_or(|known| known.nodes < other.nodes)) {
        edge.value = other.value;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::seeded;
    use crate::formats::tbk::tests::record;

    fn joined(first: &Record, second: &Record, counting: Counting) -> Record {
        let mut node = first.clone();
        join(&mut node, second.clone(), counting);
        node
    }

    proptest! {
        #![proptest_config(seeded(300))]
        #[test]
        fn a_join_loses_no_move_game_warning_or_deeper_search(first in record(), second in record()) {
            let whole = joined(&first, &second, Counting::Add);
            for part in [&first, &second] {
                for edge in &part.edges {
                    let found = whole.edge(edge.mv).unwrap();
                    let wins = |record: &Record| record.edge(edge.mv).and_then(|edge| edge.results).unwrap_or_default().wins;
                    prop_assert_eq!(wins(&whole), wins(&first).saturating_add(wins(&second)));
                    prop_assert!(found.annotation.is_bad() || !edge.annotation.is_bad());
                    prop_assert!(found.value.map(|value| value.nodes) >= edge.value.map(|value| value.nodes));
                }
                let nodes = |record: &Record| record.evaluation.as_ref().map(|evaluation| evaluation.nodes);
                prop_assert!(nodes(&whole) >= nodes(part));
                prop_assert!(part.searches().filter_map(|search| search.best).all(|mv| whole.search_for(mv).is_some()));
            }
        }

        #[test]
        fn a_copy_adds_nothing(record in record()) {
            prop_assert_eq!(joined(&record, &record, Counting::Once), record);
        }
    }
}
