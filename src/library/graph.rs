//! Rows keyed by position, so that transpositions share moves and names.
//!
//! The build script makes the bundled rows' graph with this same code and compiles it in, so the
//! engine reads no row before its first move.

use std::borrow::Cow;

use shakmaty::Move;

use crate::chess::{Key, KeyMap, Label, Line};

/// A move, and how many rows play it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RowMove {
    pub(crate) mv: Move,
    pub(crate) rows: u32,
}

/// Its `Debug` form is Rust source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub(crate) key: Key,
    pub(crate) moves: std::ops::Range<u32>,
    /// The label of the first named row that ends here.
    pub(crate) name: Option<u32>,
    /// The last name on the way of the first row that comes here.
    pub(crate) passed: Option<u32>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Graph {
    /// In the order of their keys.
    pub(crate) nodes: Cow<'static, [Node]>,
    pub(crate) moves: Cow<'static, [RowMove]>,
    pub(crate) labels: Cow<'static, [Label]>,
}

impl Graph {
    /// Each row comes with its label, unless a fault kept it from reaching that position.
    pub(crate) fn new<'a>(rows: impl Iterator<Item = (&'a Line, Option<&'a Label>)> + Clone) -> Graph {
        let (mut labels, mut names) = (Vec::new(), KeyMap::<u32>::default());
        for (line, label) in
            rows.clone().filter_map(|(line, label)| Some((line, label.filter(|&label| *label != Label::default())?)))
        {
            names.entry(line.key()).or_insert_with(|| {
                labels.push(label.clone());
                labels.len() as u32 - 1
            });
        }
        // Each move with the last row that played it, since a row that repeats a position counts once.
        let mut found = KeyMap::<(Option<u32>, Vec<(RowMove, usize)>)>::default();
        for (row, (line, _)) in rows.enumerate() {
            let mut passed = None;
            for (ply, key) in line.keys().iter().enumerate() {
                passed = names.get(key).copied().or(passed);
                let (_, moves) = found.entry(*key).or_insert((passed, Vec::new()));
                let Some(&mv) = line.moves().get(ply) else { break };
                match moves.iter_mut().find(|(known, _)| known.mv == mv) {
                    Some((known, last)) => known.rows += u32::from(std::mem::replace(last, row) != row),
                    None => moves.push((RowMove { mv, rows: 1 }, row)),
                }
            }
        }
        let (mut found, mut nodes, mut moves) = (Vec::from_iter(found), Vec::new(), Vec::new());
        found.sort_unstable_by_key(|(key, _)| *key);
        for (key, (passed, played)) in found {
            let first = moves.len() as u32;
            moves.extend(played.into_iter().map(|(mv, _)| mv));
            nodes.push(Node { key, moves: first..moves.len() as u32, name: names.get(&key).copied(), passed });
        }
        Graph { nodes: nodes.into(), moves: moves.into(), labels: labels.into() }
    }

    fn node(&self, key: Key) -> Option<&Node> {
        self.nodes.binary_search_by_key(&key, |node| node.key).ok().map(|at| &self.nodes[at])
    }

    /// `None` where no row comes; empty where rows only end.
    pub(crate) fn moves(&self, key: Key) -> Option<&[RowMove]> {
        self.node(key).map(|node| &self.moves[node.moves.start as usize..node.moves.end as usize])
    }

    pub(crate) fn name_at(&self, key: Key) -> Option<&Label> {
        self.labels.get(self.node(key)?.name? as usize)
    }

    pub(crate) fn name_on_the_way(&self, key: Key) -> Option<&Label> {
        self.labels.get(self.node(key)?.passed? as usize)
    }
}
