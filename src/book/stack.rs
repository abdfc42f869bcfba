//! Several sources as one, and the rule by which their facts join.

use std::sync::Arc;

use shakmaty::Chess;

use super::Source;
use crate::chess::{Edge, Key, Node};
use crate::error::Result;
use crate::format::packed::Record;
use crate::library::Library;

/// Whether two books counted different games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counting {
    Add,
    /// They are copies of one book, so the first count stands.
    Once,
}

/// Sources in order. Where two are equally good, the earlier one counts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stack(Vec<Arc<dyn Source>>);

impl Stack {
    /// The library's rows and statistics, and then the user's own.
    pub(crate) fn of(library: &Library) -> Stack {
        Stack(library.collections().iter().map(|collection| collection.clone() as Arc<dyn Source>).collect())
    }
}

impl Source for Stack {
    fn record(&self, key: Key, position: &Chess) -> Result<Record> {
        let mut record = Record::default();
        for source in &self.0 {
            join(&mut record, source.record(key, position)?, Counting::Add);
        }
        Ok(record)
    }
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
    if node.name.as_ref().is_none_or(|name| name.is_passed && other.name.as_ref().is_some_and(|other| !other.is_passed))
    {
        node.name = other.name;
    }
}

pub(super) fn join_edge<M: Copy + PartialEq>(node: &mut Node<M>, other: Edge<M>, counting: Counting) {
    let Some(edge) = node.edges.iter_mut().find(|edge| edge.mv == other.mv) else {
        node.edges.push(other);
        return;
    };
    // The user's rows say nothing about a move that people play already.
    let is_own = other.is_own && (edge.is_own || !edge.is_human());
    if is_own || !other.is_own {
        edge.rows = edge.rows.max(other.rows);
    }
    edge.is_own = is_own;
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
    if edge.annotation.comment.is_none() {
        edge.annotation.comment = other.annotation.comment;
    }
    if other.value.is_some_and(|other| edge.value.is_none_or(|known| known.nodes < other.nodes)) {
        edge.value = other.value;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::seeded;
    use crate::format::tbk::tests::record;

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
